"""What holds for every format on any text."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from onword.text import formats, masks

MASKS = {masks.CODE, masks.LINK, masks.HEADING, masks.ITEM, masks.BREAK, masks.GAP}
NAMES = sorted({format.name for language in formats.LANGUAGE_IDS if (format := formats.for_language(language))})
PIECES = [
    *"\n\n\n\r\t  `$\\{}[]()<>#*-+=~|:;'\"/%@!&_.a1é\x00\x03\x06\x07\ufeff\ud800İ",
    *["\n\n", "\r\n", "    ", "```", "---", "# ", "- ", "> ", ".. ", "::", "word", '"""', "/*", "*/", "//", "<!--"],
    *["\\section{", "\\cite{", "\\begin{align}", "\\documentclass", "#f(", "#let ", "#+begin_src", "<<EOF", "<pre>"],
    *["password: ", "-----BEGIN KEY-----\n", "-----END KEY-----", "From: ", "<h1>", "](", "@param ", "----"],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join)
LANGUAGES = st.sampled_from(["markdown", "latex", "rst", "typst", "python"]) | st.sampled_from(NAMES)
QUICK = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def check_masking(language: str, blocks: list[str]) -> None:
    format = formats.for_language(language)
    assert format
    state = None
    for block in blocks:
        masked, after = format.mask(block, state)
        assert format.mask(block, state) == (masked, after)
        hash(state := after)
        for old, new in zip(block, masked, strict=True):
            if old in "\r\n":
                assert new in (old, masks.BREAK)  # a heading's end
            else:
                assert new in MASKS or (new == old and old > "\x08")
        assert len(formats.own_writing(block, format)) == len(block)


@QUICK
@given(LANGUAGES, st.lists(TEXTS, max_size=3))
def test_masking_only_overwrites(language: str, blocks: list[str]) -> None:
    check_masking(language, blocks)


@QUICK
@given(LANGUAGES, TEXTS)
def test_line_ends_do_not_matter_and_are_kept(language: str, text: str) -> None:
    format = formats.for_language(language)
    assert format
    text = text.replace("\r", "")
    masked = formats.mask_text(text, format)
    assert formats.mask_text(text.replace("\n", "\r\n"), format).replace("\r", "") == masked
    assert formats.mask_text(text.replace("\n", "\r"), format).replace("\r", "\n") == masked
    if masks.HEADING not in masked:
        assert re.sub(".", "x", masked) == re.sub(".", "x", text)
