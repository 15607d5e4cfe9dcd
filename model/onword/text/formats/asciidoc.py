"""AsciiDoc."""

import re

from onword.text.formats import common
from onword.text.formats.common import BLANK_LINE, LINE_END
from onword.text.formats.scanner import Grammar, Rule
from onword.text.masks import BREAK, CODE, GAP, HEADING, ITEM, LINK

_BRACKET_END = rf"\]|{LINE_END}"
_BULLET = r"(?:\*++|\.++|-|\d{1,3}\.|<\d++>)[ \t]"

ASCIIDOC = Grammar(
    [
        *common.FRONT_MATTER,
        Rule(r"\n(-{4,}+|\.{4,}+|\+{4,}+|/{4,}+)[ \t]*+$", BREAK, lambda _, bar: rf"\n{re.escape(bar)}[ \t]*+$"),
        common.BACKTICK_FENCE,
        # These styles make code of a paragraph that has no delimiters.
        Rule(r"\n\[(?:source|listing|literal|stem|latexmath)\b.*+(?=\n(?![-.+`]{3}|\.\w))", BREAK, BLANK_LINE),
        Rule(r"\n(?://|:!?[\w-]++(?:!?:|$)|\[(?:.*+(?<=\])|[^\]\n]*+)$|[a-z]++::(?! )|[+]$|--$)", BREAK, LINE_END),
        Rule(r"\n(?:={1,6}[ \t]++|\.(?=[^\s.]))", HEADING),
        common.HASH_HEADING,
        common.RULED_LINE,
        Rule(rf"\n[ \t]*+{_BULLET}(?:\[[ x*]\] )?", ITEM),
        Rule(r"\n(?<=\n\n)[ \t]++(?=\S)", BREAK, BLANK_LINE),
        *common.CODE_SPANS,
        Rule(r"\+(?<![\w+]\+)\+{0,2}[^\s+][^+\n]*+(?<! )\+{1,3}(?!\w)", CODE),
        Rule(r"<<[^<>,\n]*+,", GAP, rf">>|{BLANK_LINE}", Grammar(common.CODE_SPANS)),
        Rule(r"<<(?=\w)", CODE, rf">>|{LINE_END}"),
        Rule(r"\[(?:\[|[.#](?=\w))[^\[\]\n]*+\]{0,2}", GAP),
        Rule(r"\{[\w-]++\}?", CODE),
        Rule(r"\b(?:stem|latexmath|asciimath|pass|kbd|btn|menu|image|icon):[^\s\[:]*+\[", CODE, _BRACKET_END),
        Rule(r"\b(?:link:|xref:|mailto:|https?://)[^\s\[]*+(?:\[\]|(?!\[))", LINK),
        Rule(r"(?:\b(?:link:|xref:|mailto:|https?://)|footnote:)[^\s\[]{0,500}+\[", GAP),
        common.CELL_BORDER,
        common.ESCAPE,
    ]
)
