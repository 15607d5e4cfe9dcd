"""LaTeX. The arguments of a command are prose unless a table here says otherwise."""

import re

from onword.text.formats import common
from onword.text.formats.common import BLANK_LINE, BRACES, FILE_END, LINE_END, any_of
from onword.text.formats.scanner import NEST, SKIP, Grammar, Rule
from onword.text.masks import BREAK, CODE, GAP, HEADING, ITEM, LINK

_CODE_ENVIRONMENTS = any_of(
    "equation align alignat flalign gather multline eqnarray displaymath math dmath IEEEeqnarray [pbvBV]?matrix "
    "[BL]?[vV]erbatim alltt lstlisting minted comment filecontents tikzpicture tikzcd picture algorithmic "
    "thebibliography"
)
_HEADINGS = any_of("part chapter (?:sub){0,2}section (?:sub)?paragraph (?:sub|frame)?title")
# Commands whose arguments are keys or code, and that read as one word of the sentence.
_WORDS = any_of(
    r"[A-Za-z]*[cC]ite[a-z]* [a-zA-Z]*ref(?:range)? texttt lstinline mintinline code SI si qty num unit ensuremath "
    r"[gG]ls[a-z]* ac[slfp]? acr[a-z]+"
)
# Commands whose arguments are keys or settings, and that the reader does not see.
_SETTINGS = any_of(
    "label index input[a-z]* include[a-z]* subfile import usepackage RequirePackage use[a-z]+(?:library|theme) "
    "bibliography[a-z]* addbibresource bibitem [hv]space (?:set|addto)(?:length|counter) [a-z]+(?:setup|set|style) "
    "lstinputlisting graphicspath geometry color definecolor pagenumbering cline cmidrule rule fontsize "
    "selectlanguage addcontentsline"
)
_DEFINITIONS = any_of("[gex]?def (?:re)?new(?:command|environment|theorem) providecommand Declare[A-Za-z]+")
# Commands whose last argument alone is prose, by the number of arguments before it.
_SECOND_IS_PROSE = any_of("href hyperlink hypertarget textcolor colorbox foreignlanguage parbox scalebox raisebox")
_THIRD_IS_PROSE = any_of("multicolumn multirow resizebox")
_DECLARATIONS = any_of(
    "em it bf sc sl rm sf tt [a-z]{2}(?:shape|series|family) normal(?:font|size) tiny small (?:script|footnote)size "
    "[lL]arge LARGE [hH]uge centering ragged[a-z]+ (?:no)?indent (?:small|med|big)skip [hv]fill q?quad protect xspace "
    "(?:line|page)break (?:new|clear)page maketitle tableofcontents appendix hline (?:top|mid|bottom)rule relax"
)

_OPTIONS = r"(?![A-Za-z])\*?(?:\[[^\[\]\n]*+\]?)*+"
_ARGUMENT = rf"{BRACES}|{BLANK_LINE}"
_NEXT_ARGUMENT = r"\}(?:\[[^\[\]\n]*+\])*+\{"
_ARGUMENTS = rf"(?:\\.|{_NEXT_ARGUMENT}){SKIP}|\{{{NEST}|\}}(?:\[[^\[\]\n]*+\]?)?|{BLANK_LINE}"
_COMMENT = Rule("%", GAP, LINE_END)

CODE_ENVIRONMENT = Rule(
    rf"\\begin\{{({_CODE_ENVIRONMENTS}\*?)\}}", BREAK, lambda _, name: rf"\\end\{{{re.escape(name)}\}}"
)

_INLINE = [
    _COMMENT,
    Rule(r"\\\\\*?(?:\[[^\[\]\n]*+\]?)?", BREAK),
    *common.TEX_MATHS,
    common.DISPLAY_MATHS,
    Rule(r"\$", CODE, rf"\\.{SKIP}|\$|{BLANK_LINE}"),
    Rule(r"\\(?:verb\*?|lstinline)(?P<verb>[^\sA-Za-z\[{])(?:(?!(?P=verb)).)*+.?", CODE),
    Rule(rf"\\(?:url|path|email|doi){_OPTIONS}\{{", LINK, _ARGUMENT),
    Rule(rf"\\{_SECOND_IS_PROSE}{_OPTIONS}\{{", GAP, _ARGUMENT),
    Rule(rf"\\{_THIRD_IS_PROSE}{_OPTIONS}(?:\{{[^{{}}\n]*+\}})?\{{", GAP, _ARGUMENT),
    Rule(rf"\\(?!hyperref){_WORDS}{_OPTIONS}\{{", CODE, _ARGUMENTS),
    Rule(rf"\\{_SETTINGS}{_OPTIONS}\{{", GAP, _ARGUMENTS),
    Rule(rf"\\{_DECLARATIONS}(?![A-Za-z])", GAP),
    Rule(rf"\\[A-Za-z@]++{_OPTIONS}\{{(?!\}})", GAP),
    Rule(rf"\\[A-Za-z@]++{_OPTIONS}", CODE),  # most often a macro for a name or symbol
    Rule(r"\\[%&]", GAP, keep=1),
    Rule(r"""\\['"`^~=.]\{?[A-Za-z]\}?[A-Za-z]*+""", CODE),  # an accent: the rest of its word is no word
    Rule(r"\\.?", GAP),
    Rule("~", GAP),
    Rule("&", BREAK),
]
_HEADING = Rule(rf"\\{_HEADINGS}{_OPTIONS}\{{", HEADING, _ARGUMENT, Grammar(_INLINE), close=BREAK)
_PREAMBLE = Grammar([_COMMENT, _HEADING], fill=BREAK)

LATEX = Grammar(
    [
        Rule(r"\\documentclass(?![A-Za-z])", BREAK, r"\\begin\{(?:document|abstract)\}", _PREAMBLE),
        Rule(r"\\end\{document\}", BREAK, FILE_END),
        CODE_ENVIRONMENT,
        Rule(r"\\begin\{frame\}(?:\[[^\[\]\n]*+\])?\{", HEADING, _ARGUMENT, _HEADING.inner, close=BREAK),
        Rule(r"\\(?:begin|end)\{", BREAK, _ARGUMENTS),
        Rule(rf"\\{_DEFINITIONS}(?![A-Za-z])[^{{\n]{{0,80}}+\{{", BREAK, _ARGUMENTS),
        _HEADING,
        Rule(r"\\item(?![A-Za-z])", ITEM),
        Rule(rf"\\caption{_OPTIONS}\{{", BREAK),
        Rule(r"\\par(?![A-Za-z])", BREAK),
        *_INLINE,
    ]
)
