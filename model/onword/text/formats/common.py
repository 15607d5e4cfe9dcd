"""Rules and pieces of patterns that several formats use."""

import re

from onword.text.formats.scanner import NEST, SKIP, STOP, TOP, Rule, Scan
from onword.text.masks import BREAK, CODE, GAP, HEADING, ITEM, LINK

LINE = r"\n[ \t\x06]*+"  # the start of a line, with its margin and indent
QUOTES = r"(?: {0,3}> ?)++"
BULLET = r"(?:[-*+•]|\d{1,3}[.)])[ \t]"

# Ways to close a region.
LINE_END = rf"\n{STOP}"
BLANK_LINE = rf"{LINE}\n{STOP}"
PARAGRAPH_END = rf"{LINE}(?:\n|{BULLET}|#++ |```|~~~|\|){STOP}"
FILE_END = r"\x00"  # never found in a block
BRACES = rf"\\.{SKIP}|\{{{NEST}|\}}"


def any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


def width(text: str) -> int:
    return len(text.replace(GAP, "").expandtabs(4))


def dedent(column: int) -> str:
    """Closes a region at the first line that is indented by `column` or less."""
    return rf"\n\x06*+(?: {{0,{column}}}|\t{{0,{column // 4}}})[^\s\x06]{STOP}"


def _fence_end(_: Scan, margin: str, indent: str, fence: str) -> str:
    closing = rf"[ \t]{{0,{width(indent) + 3}}}{fence[0]}{{{len(fence)},}}+[ \t]*+$"
    return rf"\n\x06++{closing}|\n[^\x06]{STOP}" if margin else rf"\n{closing}"


def fence(marks: str) -> Rule:
    """Fenced code. In a quote or a comment it also ends where that does."""
    return Rule(rf"\n(\x06*+)([ \t]*+(?:{BULLET}[ \t]*+){{0,4}})({marks})", BREAK, _fence_end)


def set_indent(scan: Scan, marker: str) -> str:
    scan.indent = width(marker)
    return ""


def _leave_items(scan: Scan, indent: str) -> str:
    scan.indent = min(scan.indent, width(indent))
    return ""


def _indented_code(scan: Scan, indent: str) -> str:
    if width(indent) >= scan.indent + 4:
        return dedent(scan.indent + 3)
    return _leave_items(scan, indent)


def _literal_block(scan: Scan) -> str:
    opening = re.match(rf"[ \t\x06]*+(?:{BULLET})?", scan.line())
    return dedent(width(opening[0] if opening else ""))


def _span_end(_: Scan, ticks: str) -> str:
    return rf"`(?<!``)`{{{len(ticks)}}}(?!`)|{PARAGRAPH_END}"


BACKTICK_FENCE = fence(r"`{3,}+(?=[^`\n]*+$)")
INDENTED_CODE = Rule(rf"{LINE}(?=\n\x06*+([ \t]*+)[^\s\x06])", BREAK, _indented_code)
INDENTED_PROSE = Rule(INDENTED_CODE.pattern, "", _leave_items)  # so that the state forgets a list that has ended
LITERAL_BLOCK = Rule(r":(?<=::)[ \t]*+(?=\n[ \t\x06]*+\n)", BREAK, _literal_block)
DOCTEST = Rule(rf"{LINE}>>>(?!\S)", BREAK, BLANK_LINE)
RULED_LINE = Rule(rf"{LINE}[-=*_~^#+|:][-=*_~^#+|: \t]{{2,}}+$", BREAK)  # also underlines and table borders
HASH_HEADING = Rule(r"\n\x06*+ {0,3}#{1,6}[ \t]++", HEADING)
LIST_ITEM = Rule(rf"\n([ \t\x06]*+(?:{BULLET}[ \t]{{0,3}})++)(?:\[[ xX-]\] )?", ITEM, set_indent)
CELL_BORDER = Rule(r"\|", BREAK)
ESCAPE = Rule(r"\\[!-/:-@\[-`{-~]", GAP, keep=1)
FRONT_MATTER = [
    Rule(rf"{TOP}---[ \t]*+(?=\n[ \t]*+\S|\n?\Z)", BREAK, r"\n(?:---|\.\.\.)[ \t]*+$"),
    Rule(rf"{TOP}\+\+\+[ \t]*+$", BREAK, r"\n\+\+\+[ \t]*+$"),
]

# An unclosed span is being typed, unless its backtick stands alone or is an apostrophe.
CODE_SPANS = [
    Rule(r"`(?<!``)[^`\n]++`(?!`)", CODE),
    Rule(r"`(?<![^\W_]`)(?<!``)(`*+)(?=\S|(?<=``) )", CODE, _span_end),
]

TEX_MATHS = [
    Rule(r"\$\$", CODE, rf"\\.{SKIP}|\$\$|{BLANK_LINE}"),
    Rule(r"\\\(", CODE, rf"\\\)|{BLANK_LINE}"),
]
DISPLAY_MATHS = Rule(r"\\\[", CODE, rf"\\\\{SKIP}|\\\]|{BLANK_LINE}")
# Where a dollar may also be money or a shell variable.
DOLLAR_MATHS = [
    Rule(r"\$\$(?:\$++|(?=\d++[ .,]))", ""),
    *TEX_MATHS,
    Rule(r"\$(?<!\w\$)(?!\s|[\d,.]++ [a-z]{2})[^$`\n]++(?<![\s(])\$(?!\w)", CODE),
    Rule(r"\$(?:[A-Za-z_][A-Za-z]\w*+(?! ?[+=<>^\\({])|\{[^{}\n]*+\}|\([^()\n]*+\)(?! ?[+=^\\]))", CODE),
    Rule(r"\$(?<!\w\$)(?=-?[A-Za-z\\({\[|]|\d++[a-z]? ?[\\^_=])", CODE, rf"\\.{SKIP}|\$|{PARAGRAPH_END}"),
]

_TAG_END = rf"""=(?:"[^"<]*+"|'[^'<]*+'|\{{[^{{}}]*+\}}){SKIP}|>|{BLANK_LINE}"""
_BLOCK_TAGS = any_of("p div br hr h[1-6] li ul ol dl dt dd table tr td th blockquote details summary figcaption para")
_ATTRIBUTES = r"(?:\s[^<>]*+)?>"
HTML = [
    Rule(r"<!--", GAP, r"-->"),
    Rule(rf"<(pre|script|style|svg|math|textarea){_ATTRIBUTES}(?<!/>)", BREAK, lambda _, tag: f"</{tag}>"),
    Rule(rf"<(code|kbd|samp|tt|var|c){_ATTRIBUTES}", CODE, lambda _, tag: rf"</{tag}>|{BLANK_LINE}"),
    Rule(r"<(?:[a-zA-Z][\w+.-]++://|[\w.+-]++@)[^\s<>]*+>?", LINK),
    Rule(rf"<h[1-6]{_ATTRIBUTES}", HEADING),
    Rule(rf"<li{_ATTRIBUTES}", ITEM),
    Rule(rf"</?{_BLOCK_TAGS}(?=[\s/>])", BREAK, _TAG_END),
    # Straight after a word, as in "a<b and", only a tag that is whole or has an attribute counts.
    Rule(r"<(?:/|(?<!\w<)[!?]?|(?=[\w-]++(?: ?/?>| [\w-]++=)))[A-Za-z][\w:.-]*+(?![^\s/>])", GAP, _TAG_END),
    Rule(r"&(?:[A-Za-z]\w{1,30}|#\w{1,7});", GAP),
]
LINK_TARGET = Rule(r"\]\(", GAP, rf"\\.{SKIP}|\({NEST}|\)|{PARAGRAPH_END}")
