"""Org mode."""

from onword.text.formats import common
from onword.text.formats.common import LINE, LINE_END
from onword.text.formats.latex import CODE_ENVIRONMENT
from onword.text.formats.scanner import STOP, Grammar, Rule
from onword.text.masks import BREAK, CODE, GAP, HEADING, LINK

_NEXT_HEADING = rf"\n\*++ {STOP}"  # ends any block or drawer

ORG = Grammar(
    [
        Rule(
            rf"{LINE}#\+(?i:begin_(src|example|export|comment))",
            BREAK,
            lambda _, kind: rf"{LINE}#\+(?i:end_{kind.lower()}).*|{_NEXT_HEADING}",
        ),
        Rule(rf"{LINE}:(?i:properties|logbook):", BREAK, rf"{LINE}:(?i:end):|{_NEXT_HEADING}"),
        Rule(rf"{LINE}#\+(?i:title|subtitle|caption|description):", HEADING),
        Rule(rf"{LINE}(?:#\+|[#:](?!\S)|:[\w-]++:|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):)", BREAK, LINE_END),
        Rule(r"\n\*++ ++(?:(?:TODO|DONE|NEXT|WAITING) )?(?:\[#\w\] )?", HEADING),
        common.INDENTED_PROSE,
        common.RULED_LINE,
        common.LIST_ITEM,
        Rule(r":(?<=[ \t]:)[\w@:]++(?<=:)[ \t]*+$", GAP),  # a heading's tags
        Rule(r"=(?<![^\s('\"{]=)(?=[^\s=>])", CODE, rf"=(?<!\s=)(?!\w)|{LINE_END}"),
        Rule(r"~(?<![^\s('\"{]~)(?:[^\s~][^~\n]*+(?<! )~|(?![\s\d/])[^~\n]*+)", CODE),  # but not "~5 minutes"
        Rule(r"\[\[[^\[\]\n]*+\]\[", GAP),
        Rule(r"\[\[[^\[\]\n]*+\]{0,2}", LINK),
        Rule(r"\[fn:[\w-]*+[:\]]?", GAP),
        Rule(r"\[(?:cite[:/]|\d{4}-\d\d-\d\d)[^\[\]\n]*+\]?", CODE),
        Rule(r"<(?:<|\d{4}-\d\d-\d\d)[^<>\n]*+>*+", CODE),
        Rule(r"\{\{\{", CODE, rf"\}}\}}\}}|{LINE_END}"),
        Rule(r"src_\w{1,20}+(?:\[[^\[\]\n]*+\])?\{", CODE, rf"{common.BRACES}|{LINE_END}"),
        # The slashes of /emphasis/ would read as a path.
        Rule(r"/(?<![^\s(]/)(?=\w[^/\n]*+(?<! )/(?![\w/]))", GAP),
        Rule(r"/(?<=\w/)(?![^\s.,;:!?)])", GAP),
        CODE_ENVIRONMENT,
        common.DISPLAY_MATHS,
        *common.DOLLAR_MATHS,
        Rule(r"\\[A-Za-z]++", CODE),
        common.CELL_BORDER,
    ]
)
