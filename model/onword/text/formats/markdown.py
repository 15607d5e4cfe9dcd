"""Markdown, with the additions of GitHub, Pandoc, Quarto, MyST and the common site generators; and MDX."""

from onword.text.formats import common
from onword.text.formats.common import BLANK_LINE, LINE, LINE_END, PARAGRAPH_END
from onword.text.formats.latex import CODE_ENVIRONMENT
from onword.text.formats.scanner import Grammar, Rule, Scan
from onword.text.masks import BREAK, CODE, GAP, ITEM


def _indented_body(scan: Scan, indent: str) -> str:
    """The text of an admonition, tab or footnote is indented by four columns, and is not code."""
    return common.set_indent(scan, indent + "    ")


_RULES = [
    *common.FRONT_MATTER,
    common.fence(r"`{3,}+(?=[^`\n]*+$)|~{3,}+"),
    common.HASH_HEADING,
    common.RULED_LINE,
    common.LIST_ITEM,
    Rule(rf"{LINE}:::++ ?\{{(?:admonition|dropdown|tab-item|card)\}}", BREAK),  # a title follows
    Rule(r"\n([ \t\x06]*+)(?:(?:!!!|\?\?\?\+?) [\w-]*+|===(?= \"))", BREAK, _indented_body),
    Rule(r"\n([ \t\x06]*+)(?:\[\^[^\]\s]++\]:|: )", ITEM, _indented_body),
    Rule(
        rf"{LINE}(?:\[[^\]\n]++\]:(?= *+(?:\S*+ *+(?:$|[\"'(])))|:::|:[\w-]++:(?= |$)|\([\w-]++\)=$)", BREAK, LINE_END
    ),
    Rule(rf"{LINE}\\\[[ \t]*+$", BREAK, rf"\\\]|{BLANK_LINE}"),
    Rule(rf"{LINE}>[> ]*+", GAP),  # a quote deep in a list
    CODE_ENVIRONMENT,
    *common.CODE_SPANS,
    *common.DOLLAR_MATHS,
    common.ESCAPE,
    Rule(r"\\$", GAP),
    Rule(r"\\[A-Za-z](?<![\w:.]\\.)[A-Za-z]++(?:\{[^{}\n]*+\}?)*+", CODE),
    *common.HTML,
    common.LINK_TARGET,
    Rule(r"\]\[[^\[\]\n]*+\]?", GAP),
    Rule(r"!(?=\[)", GAP),
    Rule(r"\[[\^!][\w-]*+(?:\]|$|(?= ))", GAP),  # a footnote's mark, or [!NOTE]
    Rule(r"\[-?@[^\[\]\n]*+(?:\](?!\())?", CODE),
    common.CELL_BORDER,
    Rule(r"\{(?:%-?|\{[<%]) *+(highlight|comment)\b", BREAK, lambda _, tag: rf"(?:end|/){tag} *+[-%>}}]*+"),
    Rule(r"\{\{", CODE, rf"\}}\}}|{BLANK_LINE}"),
    Rule(r"\{%", GAP, rf"%\}}|{BLANK_LINE}"),
    Rule(r"\{(?:[#.:=]|[\w-]++=|[\w:-]++(?=\}`))", GAP, rf"\}}|{PARAGRAPH_END}"),  # attributes, or a MyST role
]

MARKDOWN = Grammar([common.INDENTED_CODE, *_RULES], margin=common.QUOTES)
MDX = Grammar(
    [
        Rule(r"\n(?:(?<=\n\n)|(?<=---\n))(?:import|export) ", BREAK, BLANK_LINE),
        Rule(r"\{/\*", GAP, r"\*/\}?"),
        Rule(r"\{", CODE, rf"{common.BRACES}|{BLANK_LINE}"),
        common.INDENTED_PROSE,
        *_RULES,
    ],
    margin=common.QUOTES,
)
