"""Typst: markup holds code after a hash, and code holds markup between square brackets."""

from onword.text.formats import common
from onword.text.formats.common import LINE, LINE_END
from onword.text.formats.scanner import NEST, SKIP, STOP, Grammar, Rule
from onword.text.masks import BREAK, CODE, GAP, HEADING, ITEM

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_BRACKETS = rf"(?:\\.|{_STRING}){SKIP}|[(\[{{]{NEST}|[)\]}}]"
_NAME = r"[A-Za-z_][\w-]*+(?:\.[A-Za-z_][\w-]*+)*+"
_NEXT_HEADING = rf"\n=++ {STOP}"  # so that an unclosed bracket does not silence the whole file
_COMMENTS = [Rule(r"/(?<!:/)/", GAP, LINE_END), Rule(r"/\*", GAP, rf"/\*{NEST}|\*/")]

TYPST = Grammar([])
_CONTENT = Rule(r"\[", BREAK, rf"\\.{SKIP}|\[{NEST}|\]", TYPST)
_ARGUMENTS = Grammar([Rule(_STRING, CODE), *_COMMENTS, _CONTENT], fill=CODE)

TYPST.rules += [
    Rule(r"`(``++)", BREAK, lambda _, ticks: f"`{ticks}"),
    Rule(r"`", CODE, rf"`|{common.BLANK_LINE}"),
    Rule(r"\$", CODE, rf"\\.{SKIP}|\$|{common.BLANK_LINE}"),
    *_COMMENTS,
    common.ESCAPE,
    Rule(r"\\", GAP),
    Rule(rf"{LINE}=++[ \t]++", HEADING),
    Rule(rf"{LINE}(?:[-+/]|\d{{1,3}}\.)[ \t]", ITEM),
    # A statement ends with its line, unless a bracket opens there.
    Rule(
        rf"#(?:let|set|show|import|include)\b(?:{_STRING}|\([^()\n]*+\)|[^(\[{{\n\"])*+[(\[{{]",
        BREAK,
        rf"(?:\\.|{_STRING}|\)[ =>]*+[(\[{{]){SKIP}|[(\[{{]{NEST}|[)\]}}]|{_NEXT_HEADING}",
    ),
    Rule(r"#(?:let|set|show|import|include)\b", BREAK, LINE_END),
    Rule(r"#(?:if|for|while|context)\b[^\[{\n]*+(?!\{)", GAP),
    Rule(r"#(?:(?:if|for|while|context)\b[^\[{\n]*+)?\{", BREAK, rf"{_BRACKETS}|{_NEXT_HEADING}", _ARGUMENTS),
    Rule(rf"#{_NAME}(?:\((?:{_STRING}|[^()\[\]\"\n])*+\))?\[", GAP),  # markup around prose, as in #link("...")[text]
    Rule(rf"#(?:{_NAME})?\(", CODE, rf"{_BRACKETS}|{_NEXT_HEADING}", _ARGUMENTS),
    Rule(rf"#{_NAME}", CODE),
    Rule(r"@(?<!\w@)[\w:.-]*\w", CODE),
    Rule(r"<[A-Za-z][\w:.-]*+>?", GAP),
    Rule("~", GAP),
]
