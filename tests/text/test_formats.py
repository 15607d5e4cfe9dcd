"""Where each format speaks. In a text, ‸ marks a cursor in prose and ✗ one that must be silent."""

import re
from pathlib import PurePath

import pytest

from onword.text import formats, masks, tokens
from onword.text.blocks import MAX_BLOCK

CURSORS = {
    "markdown": [
        "# Tid‸e tables\nHigh wat‸er",
        "- one‸\n  1. two‸\n\n     still the ite‸m\n\n         code✗\n\n  back‸\n\ntext‸\n\n    code✗",
        "- item\n\n\tprose‸\n\n\t\tcode✗\n\n\tprose‸",
        "- item\n\n      code✗\n\ntext\n\n    code✗",
        "A line\n    that wraps‸",
        "    code✗\n\n    more✗\nprose‸",
        "> quoted‸\n> > twice‸\n>\n>     code✗",
        "| Knot‸ | Use‸ |\n|---|---|\n| `a✗` | moor‸ing |",
        '**bold‸** and [link‸](target✗ "title✗") and ![alt‸](a(b)c✗) and‸ [text‸][key✗]',
        "See [the map](targ✗",
        "[key✗]: https://example.org 'Title✗'\n[^1]: A note‸\n\n    goes on‸",
        "```\ncode✗\n\nmore✗\n```\nprose‸",
        "```py✗",
        "````\n```\ninner✗\n```\nouter✗\n````\nprose‸",
        "~~~\n```\ncode✗\n~~~\nprose‸",
        "```\n> ```\ncode✗",
        "1. ```sh\n   code✗\n\n   ```\n   prose‸",
        "> ```\n> code✗\n> ```\n> prose‸",
        "> ```\n> code✗\n\nprose‸",
        "```inline✗``` and‸",
        "``a ` b✗`` and‸ `open✗",
        "`wrapped\nspan✗` and‸",
        "A stray `tick\n\nis over‸",
        "- a stray `tick\n- is over‸",
        "Press ` and‸\n\ndon`t‸\n\nstop \\`here‸",
        "It costs $5 and ‸ then $10 or‸ US$ 3 and‸ $$$ too‸",
        "Set $HOME and‸ ${PATH✗} and‸",
        "Let $x + ab✗$ be‸ and $2n✗$ and‸ $\\alpha + be✗",
        "$$\nx + ab✗\n$$\nwhere‸ \\(ab✗\\) is‸",
        "\\begin{align}\nab✗\n\ncd✗\n\\end{align}\nso‸",
        "If a < b and ‸ c<d or‸ <3 you‸",
        '<a href="x>y✗" title✗>text‸</a> and <img al✗',
        "<div\n  class✗='a'>text‸</div>",
        "<!-- note✗\n\nmore✗ --> text‸ <pre>\n\ncode✗</pre> <kbd>Ctrl✗</kbd> &nbsp✗; and‸",
        "---\ntitle✗: Tides✗\n\nmore✗: 1\n---\nprose‸\n\n---\nprose‸",
        "---\ntit✗",
        "+++\ntitle✗ = 1\n+++\nprose‸",
        "---\n\nA rule opened this‸",
        "!!! note✗\n\n    prose‸\n\n        code✗",
        "::: {.callout✗}\nprose‸ [@key✗] {{ name✗ }} {% tag✗ %} and‸\n:::",
        "{% highlight c %}\n\ncode✗\n{% endhighlight %}\nprose‸",
        "> [!NOTE✗]\n> prose‸",
    ],
    "mdx": ["import Tab✗ from 'a'\n\n<Tab a={() => b✗}>\n\n    prose‸ {value✗} {/* note✗ */} and‸\n</Tab>"],
    "rst": [
        "Title‸\n=====\n\n* item‸\n\n    a quotation‸",
        "Like this‸::\n\n    code✗\n\n    more✗\n\nprose‸",
        "- Like this::\n\n    code✗\n\n  prose‸",
        ".. code-block:: python✗\n\n   code✗\n\nprose‸",
        ".. note:: Mind‸\n\n   the gap‸\n\n   .. math::\n\n      ab✗\n\n   again‸",
        ".. figure:: name✗\n   :align✗: center✗\n\n   A caption‸",
        ".. a comment✗\n   goes on✗\n\n.. _target✗: there✗\n\nprose‸",
        "``code✗`` and‸ :ref:`key✗` and‸ `text‸ <target✗>`_ and‸ `name‸`_ and‸ |sub✗| :math:`ab✗",
        ">>> code✗\noutput✗\n\nprose‸ ``open✗",
        ":param name✗: the name‸",
    ],
    "asciidoc": [
        "= Title‸\n:toc✗: left✗\n\n* item‸\n// note✗\n\n.Caption‸",
        "[source✗,c]\n----\ncode✗\n\n....\ncode✗\n----\nprose‸\n\n....\nopen✗",
        "[source]\ncode✗\n\n literal✗\n\nprose‸",
        "====\nprose‸\n====\n\n|===\n|cell‸\n|===",
        "`code✗` +code✗+ <<key✗>> <<key✗,text‸>> {name✗} link:target✗[text‸] stem:[ab✗] in C++ and‸ C++",
        "image::name✗[]\nprose‸",
    ],
    "org": [
        "#+title: Tides‸\n#+options✗: toc✗\n* TODO Head‸ing :tag✗:\n:PROPERTIES:\n:ID: a✗\n:END:\n- item‸",
        "#+BEGIN_SRC c\ncode✗\n\ncode✗\n#+end_src\nprose‸\n#+begin_quote\nprose‸\n#+end_quote\n#+begin_src\nopen✗",
        "=code✗= and‸ ~code✗~ and a = b‸ in ~5 min‸ [[target✗][text‸]] $ab✗$ =open✗",
        ": fixed✗\n# note✗\n| cell‸ |\n[[targ✗",
    ],
    "latex": [
        "\\documentclass{article✗}\n\nsetting✗\n\\title{Tides‸}\n\\begin{document}\nprose‸\n\\end{document}\nrest✗",
        "\\section✗{On $ab✗$ and \\emph{tides‸}}\\label{key✗} prose‸",
        "\\section{Tid‸",
        "As \\citep[see✗][]{one✗,two✗} and‸ \\ref{key✗} say‸ \\cite{ke✗",
        "\\cite{open\n\nprose‸",
        "50\\% of‸ \\$5 and‸ % note✗\nprose‸\\\\% note✗",
        "$ab✗$ and‸ \\[ab✗\\] and‸ $$ab✗$$ and‸ \\(ab✗\\) and‸ $ab✗",
        "\\begin{equation*}\nab✗\n\ncd✗\n\\end{equation*}\nwhere‸",
        "\\begin{itemize✗}[label✗]\n\\item one‸ \\item[Term‸] two\n\\end{item✗",
        "\\begin{tabular}{ll✗}\ncell‸ & \\multicolumn{2}{cc✗}{cell‸}",
        "\\href{target✗}{text‸} \\verb|a$b✗| and‸ \\texttt{a{b}c✗} \\footnote{note‸} \\includegraphics[wid✗",
        "\\newcommand{\\name}[1]{body✗ {and} more✗}\nprose‸",
    ],
    "typst": [
        "= Title‸ <label✗>\n- item‸ @key✗ and‸ $ab✗$ `code✗` // note✗\nprose‸ /* a /* b */ c✗ */ and‸",
        "```c\ncode✗\n\n```\nprose‸ $ab✗",
        '#set page(\n  paper✗: ")",\n\n  more✗: 1)\nprose‸\n#let name✗ = 1\nprose‸',
        "#let f(a) = {\n  code✗\n}\nprose‸",
        '#figure(image✗("a"), caption✗: [A view‸ of #emph✗[it‸]]) and‸ #link("a✗")[text‸] too',
        "#name✗ #cite(ke✗",
        "See https://example.org and‸",
    ],
    "text": [
        "    An indented‸ paragraph\n\n\tand a tabbed‸ one, $x and <b and‸",
        "``Quoted‸ speech,'' and `this' and‸ `code✗` too",
        "~~~\n\nA new scene‸\n\n```\ncode✗",
    ],
    "mail": [
        "From: Ada✗\nTo: Bo✗,\n Cy✗\nSubject: Lunch‸\n\n> quoted‸\n\n    Indented‸",
        "A patch‸\n\ndiff --git a b\n\n+code✗",
    ],
    "gitcommit": [
        "Subject‸\n\nBody‸ `code✗`\n# note✗\n\n    code✗\n\n- item‸\n    wrapped‸",
        "Subject\n# ------------------------ >8 ------------------------\n\nrest✗",
        "Subject\n\ndiff --git a b\n\n context✗",
    ],
    "jj": ["Subject‸\nJJ: note✗\nBody‸"],
    "python": [
        '#!/bin/python✗\n# note‸\ncode✗  # note‸\ncode✗ = \'# text✗\' "\\" # text✗"',
        '"""Module‸.\n\n>>> code✗\noutput✗\n\nMore‸ `code✗`\n```\ncode✗\n```\n"""\ncode✗',
        "def f():\n    r'''Open‸\n\n    Args:\n        name: prose‸",
        'text = """\n\n# text✗\n"""\ncall(\n    """text✗""")\n# note‸',
        '"""Stray `tick"""\ncode✗ # note‸',
        '"""Use::\n\n    code✗\n\n:param name✗: prose‸\n"""',
        "code  # noqa✗\ncode  # type: ignore✗\n'open✗\n# note‸",
    ],
    "javascript": [
        "/**\n * Prose‸ {@link name✗}\n * @param {Type✗} name✗ prose‸",
        "/**\n * @example\n * code✗\n * @returns prose‸\n */ a✗",
        "a = `\n\n// text✗`; b = /[/']\\/*/; code✗ // note‸\nc = d / e // note‸",
        "url = 'http://text✗' /* open‸\n\nstill‸",
        "// call✗(it);\n// prose‸\n\ncode✗",
        "/**/ code✗",
    ],
    "rust": [
        "/// Prose‸\n/// ```\n/// code✗\n/// ```\n/// prose‸\nfn f<'a>(a✗: &'a str) // note‸",
        "/// ```\n/// open✗\nfn f() {}\n// note‸",
        '/* a /* b */ still‸ */ r#"" // text✗"#; \'"\' // note‸',
    ],
    "go": ["// Prose‸\n//\n//\tcode✗\n//\n// prose‸\na := `\\` // note‸\n//go:build✗ linux"],
    "cpp": ['#include✗ <a>\nR"x(" // text✗)x" 1\'000 // note‸'],
    "cs": ['/// <summary✗>Prose‸</summary>\n@"a\\" // note‸'],
    "sh": ["echo $# ${#a✗} 'a\n# text✗' # note‸\ncat <<EOF\nit's # text✗\nEOF\n# note‸"],
    "ruby": ['=begin\nprose‸\n=end\n"#{code✗}" # note‸'],
    "lua": ["-- note‸\n--[[ prose‸\n\nprose‸ ]] code✗ [[ -- text✗ ]]"],
    "haskell": ["{-# LANGUAGE✗ #-}\n-- | prose‸\nf' = a --> b✗ {- prose‸ -}"],
    "sql": ["select✗ 'it''s -- text✗' -- note‸"],
    "yaml": ["name✗: it's a#b✗ # note‸"],
    "html": ["<p class✗='a'><!-- note‸ -->"],
    "vim": ['" note‸\nlet a = "text✗"'],
    "clojure": ['(a✗ "; text✗" \\") ;; note‸'],
}


def mask(text: str, language: str) -> str:
    format = formats.for_language(language)
    assert format
    return formats.mask_text(text, format)


def check(marked: str, language: str) -> None:
    """Types a letter at each cursor, and sees whether it survives masking."""
    for cursor in re.finditer("[‸✗]", marked):
        before, after = (re.sub("[‸✗]", "", part) for part in (marked[: cursor.start()], marked[cursor.end() :]))
        typed = before if before[-1:].isalpha() else before + "x"
        speaks = mask(typed + after, language)[len(typed) - 1].isalpha()
        assert speaks == (cursor[0] == "‸"), repr(before[-80:])


@pytest.mark.parametrize(("language", "marked"), [(name, text) for name, texts in CURSORS.items() for text in texts])
def test_speaks_in_prose_alone(language: str, marked: str) -> None:
    for variant in (marked, marked.replace("\n", "\r\n"), marked.replace("\n", "\r"), "\ufeff" + marked):
        check(variant, language)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("markdown", "# tides\nsee `x` and [the map](a.png)\n- one"),
        ("markdown", "\ufeff# tides\r\nsee $x$ and <b>the map</b>\r\n1. [x] one"),
        ("markdown", "> # tides\r> see `x` and\r> the map\r> * one"),
        ("latex", "\\section{tides} see~\\cite{x} and \\emph{the map}\\label{a}\n\\begin{itemize}\\item one"),
        ("org", "* tides\nsee =x= and /the/ [[a][map]]\n- one"),
        ("typst", '= tides\nsee @x and #link("a")[the map]\n+ one'),
        ("asciidoc", "== tides\nsee <<x>> and link:a[the map]\n** one"),
        ("rust", "    /// # tides\n    /// see `x` and\n    /// the map\n    /// - one\n    fn f() {}"),
        ("java", "/**\n * # tides\n * see {@code x} and\n * the map\n * @param a one\n */"),
    ],
)
def test_formats_give_the_same_tokens(language: str, text: str) -> None:
    assert (
        " ".join(tokens.tokenize(mask(text, language)))
        == "<heading> tides <paragraph> see <code> and the map <item> one"
    )


def test_code_parts_two_comments() -> None:
    assert tokens.tokenize(mask("# one\na = 1  # two", "python")) == [tokens.PARAGRAPH, "one", tokens.PARAGRAPH, "two"]


def test_control_characters_are_not_markers() -> None:
    assert mask("a\x00\x01\x03\x05\x07b", "markdown") == f"a{masks.GAP * 5}b"


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("markdown", "{}end‸"),
        ("markdown", "text\n\n    {}end✗\n\nprose‸"),
        ("markdown", "`{}end✗` prose‸"),
        ("python", "{}end✗ # {}end‸\ncode✗"),
        ("python", "a = '{}# end✗"),
        ("gitcommit", "# {}end✗\nprose‸"),
    ],
)
def test_a_line_longer_than_a_block_keeps_its_kind(language: str, marked: str) -> None:
    check(marked.replace("{}", "word " * (MAX_BLOCK // 2)), language)


def test_a_cut_in_a_line_does_not_start_one() -> None:
    check("a" * (MAX_BLOCK - 1) + " # prose‸", "gitcommit")


def test_deep_nesting_is_silent_and_recovers() -> None:
    check("#f([" * 30 + "deep✗" + "])" * 30 + " prose‸", "typst")


@pytest.mark.parametrize("language", ["markdown", "mdx", "latex", "rst", "org", "text", "mail", "python", "gitcommit"])
def test_state_forgets_an_edit_by_the_next_paragraph(language: str) -> None:
    format = formats.for_language(language)
    assert format
    edits = ["plain", "- item", "a `tick", "a $x", "<a b", "# note", "\\cite{a"]
    assert len({format.mask("next\n\n", format.mask(f"{edit}\n\n", None)[1])[1] for edit in edits}) == 1


def test_every_format_is_found_by_its_name() -> None:
    for language in formats.LANGUAGE_IDS:
        format = formats.for_language(language)
        assert format
        assert formats.for_language(format.name) is format
    assert formats.for_language("dotenv") is None


@pytest.mark.parametrize(
    ("path", "name", "start"),
    [
        ("a/README", "plaintext", tokens.DOCUMENT),
        ("README.MD", "markdown", tokens.DOCUMENT),
        ("a.eml", "mail", tokens.DOCUMENT),
        (".git/COMMIT_EDITMSG", "gitcommit", tokens.COMMIT),
        ("a.py", "python", tokens.COMMENT),
        ("CMakeLists.txt", "yaml", tokens.COMMENT),
    ],
)
def test_format_by_file_name(path: str, name: str, start: str) -> None:
    format = formats.for_path(PurePath(path))
    assert format
    assert (format.name, format.start) == (name, start)


def test_unknown_file_has_no_format() -> None:
    assert formats.for_path(PurePath("photo.png")) is None


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        "From: Ada\nTo: Bo,\n Cy\nSubject: Re: theirs\n\nmine",
        "On Monday, Ada\n<ada@example.org> wrote:\n\n> theirs\n>> older\n\nmine",
        "mine\n\n-----Original Message-----\ntheirs",
        "mine\n\nFrom: Ada\nSent: Monday\nTo: Bo\n\ntheirs",
        "From: Bo\nDate: Monday\nTo: Ada\n\nmine",
    ],
)
def test_own_writing_drops_what_others_wrote(text: str, line_end: str) -> None:
    format = formats.for_language("mail")
    assert format
    text = text.replace("\n", line_end)
    own = formats.own_writing(text, format)
    assert (own.split(), len(own)) == (["mine"], len(text))
