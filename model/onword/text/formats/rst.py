"""reStructuredText, with Sphinx's directives and roles."""

from onword.text.formats import common
from onword.text.formats.common import BLANK_LINE, LINE, any_of
from onword.text.formats.scanner import Grammar, Rule, Scan
from onword.text.masks import BREAK, CODE, GAP, ITEM

_CODE_DIRECTIVES = any_of(
    "code code-block code-cell sourcecode parsed-literal literalinclude math raw toctree autosummary index doctest "
    "test[a-z]+ ipython jupyter-execute plot graphviz digraph mermaid uml productionlist csv-table"
)
# Directives whose text may start on their first line.
_PROSE_DIRECTIVES = any_of(
    "note warning tip hint important caution danger attention error admonition seealso todo topic sidebar rubric "
    "deprecated version(?:added|changed|removed) epigraph"
)
_OPTIONS = r"(?:\n[ \t\x06]++:[\w-]++(?::.*+|$))*+"
_DIRECTIVE = r"\n([ \t\x06]*+)\.\. "


def _body_end(_: Scan, indent: str) -> str:
    return common.dedent(common.width(indent))


# Docstrings use these too.
MARKUP = [
    Rule(rf"{_DIRECTIVE}{_CODE_DIRECTIVES}::", BREAK, _body_end),
    Rule(rf"{_DIRECTIVE}{_PROSE_DIRECTIVES}::{_OPTIONS}", BREAK),
    Rule(rf"{_DIRECTIVE}(?:\|[^|\n]++\| )?[\w:-]++(?<=::).*+{_OPTIONS}", BREAK),
    Rule(rf"{_DIRECTIVE}\[[^\]\n]++\]", ITEM),
    Rule(r"\n([ \t\x06]*+)\.\.(?!\S)", BREAK, _body_end),  # a comment or a link's target
    common.DOCTEST,
    common.LITERAL_BLOCK,
    Rule(rf"{LINE}:[A-Za-z][^:`\n]*+(?::(?!\S)|$)", ITEM),  # a field
    Rule(r":(?<![\w:]:)[\w:+.-]++(?<=:)`", CODE, rf"`|{BLANK_LINE}"),
]

RST = Grammar(
    [
        common.INDENTED_PROSE,
        *MARKUP,
        common.RULED_LINE,
        Rule(rf"{LINE}[`'\".]{{4,}}+[ \t]*+$", BREAK),
        common.LIST_ITEM,
        Rule(rf"{LINE}#\. ", ITEM),
        Rule(r"`(?<![\w`]`)(?=[^`]++`_)", GAP),  # a link's text is prose
        Rule(r"<[^<>`]*+>`__?", GAP),
        Rule(r"`(?<=[^\s`]`)__?", GAP),
        *common.CODE_SPANS,
        Rule(r"\[[\w#*-]++\]_", GAP),
        Rule(r"\|\w[^|\n]*+(?<! )\|", CODE),
        common.CELL_BORDER,
        common.ESCAPE,
    ]
)
