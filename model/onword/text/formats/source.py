"""Source files: comments and docstrings are prose. Strings are known only so as not to find comments in them."""

import re
from functools import cache

from onword.text.formats import common, rst
from onword.text.formats.common import FILE_END, LINE, LINE_END, any_of
from onword.text.formats.scanner import NEST, SKIP, STOP, TOP, Grammar, Rule
from onword.text.masks import BREAK, CODE, GAP, HEADING, ITEM

_PRAGMAS = any_of(
    r"noqa\b nolint\b NOLINT type:\s*ig (?:pylint|pyright|mypy|ruff|fmt|isort|pragma|rubocop|vim|go):\s?[a-z] "
    r"eslint- prettier-ignore @ts- shellcheck\s clang-format\s SPDX- -\*- \+build\s frozen_string_literal"
)
_NAMED_TAGS = any_of("t?param arg argument prop property throws exception template typedef")
_TYPE = r"(?: \{[^\n}]*+\}*+)?"

_PROSE = [
    common.BACKTICK_FENCE,
    common.RULED_LINE,
    Rule(rf"{LINE}(?:{_PRAGMAS}|(?=.*+(?:(?<=[{{])|(?<=\);))$))", BREAK, LINE_END),  # or commented-out code
    Rule(rf"{LINE}@examples?\b", BREAK, rf"{LINE}@{STOP}"),
    Rule(rf"{LINE}[@\\](code|verbatim)\b", BREAK, lambda _, tag: rf"[@\\]end{tag}"),
    Rule(rf"{LINE}[@\\](?:{_NAMED_TAGS}\b(?:\[[a-z,]*+\])?{_TYPE}(?: \S++)?|[a-z]\w*+{_TYPE})", ITEM),
    Rule(rf"{LINE}iex>", BREAK, common.BLANK_LINE),
    Rule(r"\n\x06++#{1,6} ", HEADING),
    common.LIST_ITEM,
    *rst.MARKUP,
    *common.CODE_SPANS,
    Rule(r"\{@", CODE, rf"{common.BRACES}|{common.BLANK_LINE}"),
    # Not every rule for HTML: "the <script> element" is ordinary in a comment.
    Rule(r"<(?:script|style|svg|math|textarea)>", CODE),
    *common.HTML,
    common.LINK_TARGET,
]


@cache
def _comment(margin: str, indented_code: bool = False) -> Grammar:
    return Grammar([common.INDENTED_CODE, *_PROSE] if indented_code else _PROSE, margin=margin)


def _lines(marker: str, only: str = "") -> Rule:
    """A run of line comments, read as one text. `only` is a look-behind for where the first may start."""
    inner = _comment(rf"[ \t]*+{marker} ?", indented_code=True)
    return Rule(rf"{only}{marker} ?", GAP, rf"\n(?![ \t]*+{marker}|\Z){STOP}", inner)


def _block(opener: str, closer: str, nests: bool = False) -> Rule:
    until = rf"{opener}{NEST}|{closer}" if nests else closer
    return Rule(rf"{opener}(?:(?!{closer})[*!|])*+", BREAK, until, _comment(r"[ \t]*+\*++ ?"))


def _docstring(opener: str, closer: str) -> Rule:
    return Rule(opener, BREAK, rf"\\.{SKIP}|{closer}", _comment(""))


def _string(quote: str, multiline: bool = False, escapes: bool = True) -> Rule:
    closers = [rf"\\(?s:.){SKIP}"] * escapes + [quote] + [LINE_END] * (not multiline)
    return Rule(quote, BREAK, "|".join(closers))


def _heredoc(opener: str) -> Rule:
    return Rule(rf"""{opener}(?:["'](\w{{1,40}})["']|([A-Z_][A-Z_\d]{{1,40}})\b)""", BREAK, _heredoc_end)


def _heredoc_end(_: object, quoted: str | None, bare: str | None) -> str:
    return rf"\n[ \t]*+{quoted or bare}(?![\w ])"


_SLASHES = _lines(r"//[/!]*+")
_STARS = _block(r"/\*", r"\*/")
_NESTED_STARS = _block(r"/\*", r"\*/", nests=True)
_HASH = _lines(r"#++[':]?")
_SPACED_HASH = _lines(r"#++", only=r"(?<!\S)")
_DASHES = _lines(r"--++(?: [|^])?")
_MARKUP_COMMENT = _block("<!--", "-->")

_DOUBLE, _SINGLE = _string('"'), _string("'")
_LONG_DOUBLE, _LONG_SINGLE = _string('"', multiline=True), _string("'", multiline=True)
_TRIPLE_DOUBLE, _TRIPLE_SINGLE = _string('"""', multiline=True), _string("'''", multiline=True)
_QUOTES = [_DOUBLE, _SINGLE]
_CHARACTER = Rule(r"'(?:\\.[^'\n]{0,9}|[^'\\\n])'", BREAK)  # a lone quote is a lifetime, a prime or a separator
_ESCAPED = Rule(r"\\.", BREAK)
# A slash opens a regular expression where a value is due, and divides anywhere else.
_PATTERN = Rule(
    r"/(?:(?<=[(\[,=:!&|?~;]/)|(?<=[(\[,=:!&|?~;>] /)|(?<=return /)|(?<=\s\s/))"
    r"(?:\\.|\[(?:\\.|[^\]\\\n])*+\]?|[^/\\\[\n])++/?",
    BREAK,
)
_SHEBANG = Rule(rf"{TOP}#!", BREAK, LINE_END)

_C = [
    _SLASHES,
    _STARS,
    Rule(r'"(?<=R")([^\s()\\]{0,16})\(', BREAK, lambda _, tag: rf'\){re.escape(tag)}"'),
    _DOUBLE,
    _CHARACTER,
]
_JAVASCRIPT = [_SLASHES, _STARS, *_QUOTES, _string("`", multiline=True), _PATTERN]
_SHELL = [
    _SPACED_HASH,
    _ESCAPED,
    _heredoc(r"<(?<!<<)<-? ?\\?"),
    _LONG_DOUBLE,
    _string("'", multiline=True, escapes=False),
]
_PYTHON = [
    _HASH,
    # Triple quotes that open a line are a docstring, unless the line before goes on in this one.
    *(
        Rule(rf"\n(?<=[(\[,=+\\]\n)[ \t]*+[rRuU]?{rule.pattern}", BREAK, rule.until)
        for rule in (_TRIPLE_DOUBLE, _TRIPLE_SINGLE)
    ),
    *(_docstring(rf"\n[ \t]*+[rRuU]?{quotes}", quotes) for quotes in ('"""', "'''")),
    _TRIPLE_DOUBLE,
    _TRIPLE_SINGLE,
    *_QUOTES,
]
_LUA_BRACKET = Rule(r"\[(={0,16})\[", BREAK, lambda _, level: rf"\]{level}\]")
_SCRIPT_END = Rule(r"\n__(?:END|DATA)__$", BREAK, FILE_END)

# Language ids (the first is the format's name), file names and extensions, and the rules.
_TABLE: list[tuple[str, str, list[Rule]]] = [
    ("python pyrex cython starlark bzl", ".py .pyi .pyw .pyx .bzl", _PYTHON),
    (
        "c cpp cuda cuda-cpp objc objcpp objective-c objective-cpp glsl hlsl arduino",
        ".c .h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh .m .mm .glsl .hlsl .ino",
        _C,
    ),
    (
        "javascript typescript javascriptreact typescriptreact javascript.jsx typescript.tsx jsonc json5",
        ".js .mjs .cjs .jsx .ts .mts .cts .tsx .jsonc .json5",
        _JAVASCRIPT,
    ),
    (
        "java groovy dart proto proto3 solidity",
        ".java .groovy .gradle .dart .proto .sol",
        [_SLASHES, _STARS, _TRIPLE_DOUBLE, _TRIPLE_SINGLE, *_QUOTES],
    ),
    (
        "kotlin scala swift",
        ".kt .kts .scala .swift",
        [_SLASHES, _NESTED_STARS, _string('"""', multiline=True, escapes=False), _DOUBLE, _CHARACTER],
    ),
    (
        "csharp cs",
        ".cs",
        [_string('"""', multiline=True, escapes=False), Rule(r'@\$?"', BREAK, rf'""{SKIP}|"'), *_C],
    ),
    ("go", ".go", [*_C, _string("`", multiline=True, escapes=False)]),
    (
        "rust",
        ".rs",
        [
            _SLASHES,
            _NESTED_STARS,
            Rule(r'r(?<![^\Wbc]r)(#{0,16})"', BREAK, lambda _, hashes: f'"{hashes}'),
            _LONG_DOUBLE,
            _CHARACTER,
        ],
    ),
    ("zig", ".zig", [_SLASHES, Rule(r"\\\\", BREAK, LINE_END), _DOUBLE, _CHARACTER]),
    ("php", ".php", [_SLASHES, _STARS, _lines(r"#(?!\[)"), _heredoc("<<< ?"), *_QUOTES]),
    ("css", ".css", [_STARS, *_QUOTES]),
    ("scss less sass", ".scss .less .sass", [Rule(r"url\(", BREAK, rf"\)|{LINE_END}"), _SLASHES, _STARS, *_QUOTES]),
    ("html xml xhtml svg", ".html .htm .xml .xhtml", [_MARKUP_COMMENT]),
    (
        "vue svelte astro",
        ".vue .svelte .astro",
        [_MARKUP_COMMENT, Rule(r"<script\b", BREAK, "</script>", Grammar(_JAVASCRIPT, fill=BREAK))],
    ),
    ("shellscript sh bash zsh fish", ".sh .bash .zsh .fish .bashrc .zshrc", _SHELL),
    (
        "powershell ps1",
        ".ps1 .psm1",
        [_block("<#", "#>"), _SPACED_HASH, *(_string(quote, multiline=True, escapes=False) for quote in "\"'")],
    ),
    (
        "ruby",
        ".rb .rake .gemspec gemfile rakefile",
        [_HASH, _docstring(r"\n=begin\b", r"\n=end\b"), _SCRIPT_END, _heredoc("<<[-~]?"), *_QUOTES, _PATTERN],
    ),
    (
        "perl",
        ".pl .pm",
        [_SPACED_HASH, _docstring(r"\n=[a-z]\w*+", r"\n=cut\b"), _heredoc("<<~?"), *_QUOTES, _PATTERN],
    ),
    (
        "lua luau",
        ".lua .luau",
        [
            Rule(rf"--{_LUA_BRACKET.pattern}", BREAK, _LUA_BRACKET.until, _comment("")),
            _lines(r"--++(?!\[=*+\[)"),
            _LUA_BRACKET,
            *_QUOTES,
        ],
    ),
    ("r", ".r", [_HASH, _LONG_DOUBLE, _LONG_SINGLE]),
    (
        "julia",
        ".jl",
        [
            _block("#=", "=#", nests=True),
            _lines("#++(?!=)"),
            _docstring(r'\n"""', '"""'),
            _TRIPLE_DOUBLE,
            _LONG_DOUBLE,
            _CHARACTER,
        ],
    ),
    (
        "elixir",
        ".ex .exs",
        [_HASH, _docstring(r'@(?:module|type)?doc (?:~[sS])?"""', '"""'), _TRIPLE_DOUBLE, *_QUOTES],
    ),
    ("erlang", ".erl .hrl", [_lines("%++"), Rule(r"\$\\?.", BREAK), *_QUOTES]),
    (
        "matlab octave",
        "",
        [_block(r"%\{", r"%\}"), _lines(r"%++(?!\{)"), _DOUBLE, Rule(r"'(?<![\w)\]}.']')[^'\n]*+'?", BREAK)],
    ),
    (
        "haskell elm purescript",
        ".hs .elm .purs",
        [
            Rule(r"\{-#", BREAK, r"#-\}"),
            _block(r"\{-", r"-\}", nests=True),
            _lines(r"--++(?![>|<])(?: [|^])?"),
            _DOUBLE,
            _CHARACTER,
        ],
    ),
    ("ocaml", ".ml .mli", [_block(r"\(\*", r"\*\)", nests=True), _LONG_DOUBLE, _CHARACTER]),
    ("fsharp", ".fs .fsx", [_SLASHES, _block(r"\(\*(?!\))", r"\*\)", nests=True), _LONG_DOUBLE, _CHARACTER]),
    (
        "lisp clojure scheme racket elisp emacs-lisp fennel",
        ".lisp .clj .cljs .cljc .scm .rkt .el .fnl",
        [_lines(";++"), _block(r"#\|", r"\|#", nests=True), _ESCAPED, _LONG_DOUBLE],
    ),
    (
        "sql mysql plsql",
        ".sql",
        [_DASHES, _STARS, _string("'", multiline=True, escapes=False), _string('"', escapes=False)],
    ),
    ("vim viml", ".vim .vimrc", [_lines('"', only=r"\n[ \t]*+")]),
    ("terraform hcl", ".tf .hcl", [_HASH, _SLASHES, _STARS, _heredoc("<<-?"), _DOUBLE]),
    ("nix", ".nix", [_SPACED_HASH, _STARS, Rule("''", BREAK, rf"''['$\\]{SKIP}|''"), _LONG_DOUBLE]),
    ("toml", ".toml", [_HASH, _TRIPLE_DOUBLE, _TRIPLE_SINGLE, _DOUBLE, _string("'", escapes=False)]),
    (
        # Values need no quotes here, so a quote inside a word opens no string.
        "yaml dockercompose yaml.docker-compose github-actions-workflow dockerfile make makefile cmake "
        "pip-requirements requirements",
        ".yaml .yml .mk .cmake dockerfile containerfile makefile cmakelists.txt requirements.txt",
        [_SPACED_HASH, Rule(r"""'(?<!\w')[^'\n]*+'?""", BREAK), _DOUBLE],
    ),
    ("ini dosini", ".ini .cfg", [_lines("[#;]++", only=r"\n[ \t]*+")]),
]

LANGUAGES = [(ids, files, Grammar([_SHEBANG, *rules], fill=BREAK)) for ids, files, rules in _TABLE]
