"""Prose finders: one per format, each of which masks all that is not prose."""

from collections.abc import Hashable
from pathlib import PurePath

from onword.text import tokens
from onword.text.blocks import split_blocks
from onword.text.formats import asciidoc, latex, markdown, org, plain, rst, source, typst
from onword.text.formats.format import Format, make_format, without_secrets

__all__ = [
    "LANGUAGE_IDS",
    "Format",
    "for_language",
    "for_path",
    "is_in_language",
    "mask_text",
    "own_writing",
    "without_secrets",
]

# Language ids (the first is the format's name), file names and extensions in lower case, and the grammar.
_DOCUMENTS = [
    (
        "markdown quarto rmd rmarkdown pandoc markdown.pandoc markdown.gfm",
        ".md .markdown .mdown .mkd .qmd .rmd",
        markdown.MARKDOWN,
    ),
    ("mdx markdown.mdx", ".mdx", markdown.MDX),
    ("restructuredtext rst", ".rst .rest", rst.RST),
    ("asciidoc asciidoctor", ".adoc .asciidoc", asciidoc.ASCIIDOC),
    ("org", ".org", org.ORG),
    ("latex tex plaintex", ".tex .ltx", latex.LATEX),
    ("typst", ".typ", typst.TYPST),
    ("plaintext text", ".txt .text readme changelog changes news notes todo contributing", plain.TEXT),
    ("mail email", ".eml .mbox", plain.MAIL),
]
_COMMITS = [
    (
        "gitcommit git-commit scminput jj jjdescription jj-commit hgcommit NeogitCommitMessage",
        "commit_editmsg merge_msg squash_msg tag_editmsg .jjdescription",
        plain.COMMIT,
    )
]

_ONE_SUFFIX = {"quarto": ".qmd", "rmd": ".rmd", "rmarkdown": ".rmd"}  # ids for only some of a format's files
_BY_LANGUAGE: dict[str, Format] = {}
_BY_FILE: dict[str, Format] = {}
for _start, _table in ((tokens.DOCUMENT, _DOCUMENTS), (tokens.COMMIT, _COMMITS), (tokens.COMMENT, source.LANGUAGES)):
    for _ids, _files, _grammar in _table:
        _format = make_format(_ids.split()[0], _grammar, _start)
        _BY_LANGUAGE |= dict.fromkeys(_ids.split(), _format)
        _BY_FILE |= dict.fromkeys(_files.split(), _format)

LANGUAGE_IDS = tuple(sorted(_BY_LANGUAGE))


def for_language(language_id: str) -> Format | None:
    return _BY_LANGUAGE.get(language_id) or _BY_LANGUAGE.get(language_id.lower())


def for_path(path: PurePath) -> Format | None:
    return _BY_FILE.get(path.name.lower()) or _BY_FILE.get(path.suffix.lower())


def is_in_language(path: PurePath, language_id: str) -> bool:
    """Whether an editor might open a file of this name under this id."""
    if suffix := _ONE_SUFFIX.get(language_id):
        return path.suffix.lower() == suffix
    return for_path(path) is for_language(language_id) is not None


def mask_text(text: str, format: Format) -> str:
    pieces = []
    state: Hashable = None
    for block in split_blocks(text):
        masked, state = format.mask(block, state)
        pieces.append(masked)
    return "".join(pieces)


def own_writing(text: str, format: Format) -> str:
    """`text` with spaces in place of what others wrote, so that offsets carry over."""
    return plain.without_quoted_mail(text) if format.name in ("mail", "plaintext", "gitcommit") else text
