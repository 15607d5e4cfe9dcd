"""After any edits, a document is what a plain string and a fresh opening would give."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from onword.documents.document import Document
from onword.text import blocks, buffer, formats
from onword.text.buffer import Buffer, difference

PIECES = ["a", "the ", "Word. ", "\n", "\n\n", "\r\n", "\r", " ", "😀", "é", "\ud83d", "\u2028", "\f", "\0", "```\n"]
PIECES += ["`", "$", "# ", "/*", "*/", '"""', "<!--", "-->", "---\n", "\\begin{verbatim}", "long words in a line " * 3]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
positions = st.tuples(st.integers(0, 12), st.integers(0, 40))
edits = st.lists(st.tuples(positions, positions, texts), max_size=8)
# Tokens were once kept that had been made under a guessed state.
STALE_GUESS = [
    ((0, 0), "\n\nthe "),
    ((2, 0), '"""\naa\\begin{verbatim}'),
    ((3, 0), "aa"),
    ((3, 0), "aa"),
    ((4, 0), ""),
    ((3, 0), "the "),
]


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        for module in (blocks, buffer):
            patch.setattr(module, "MAX_BLOCK", 24)
        yield


def plain_offset(text, line, column, encoding):
    starts = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]
    if line >= len(starts):
        return len(text)
    offset = starts[line]
    while offset < len(text) and text[offset] not in "\r\n":
        size = len(text[offset].encode(encoding.replace("16", "16-le").replace("32", "32-le"), "surrogatepass"))
        column -= size * 8 // int(encoding[4:])
        if column < 0:
            break
        offset += 1
    return offset


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@given(texts, edits)
def test_text_and_positions_match_a_plain_string(encoding, text, changes):
    held = Buffer(text, encoding)
    for first, second, new in changes:
        start, end = sorted(plain_offset(text, *position, encoding) for position in (first, second))
        assert sorted((held.offset(*first), held.offset(*second))) == [start, end]
        assert plain_offset(text, *held.position(start), encoding) == start
        held.replace(start, end, new)
        text = text[:start] + new + text[end:]
        assert [block.text for block in held.blocks] == [block.text for block in Buffer(text).blocks]
        assert held.text == text


@pytest.mark.parametrize("language", ["markdown", "latex", "python", "c", "rst"])
@given(texts, edits, st.integers(0, 300))
@example("", [(at, at, new) for at, new in STALE_GUESS], 1)
def test_prose_and_tokens_match_a_fresh_opening(predictor, language, text, changes, budget):
    def settled(document):
        document.settle(10**9)
        indices = range(len(document.buffer.blocks))
        return [(document.masked(n), document.ids(n), document.surroundings(n, widen=True)) for n in indices]

    edited = Document(Buffer(text), formats.for_language(language), predictor.lexicon)
    settled(edited)
    for first, second, new in changes:
        start, end = sorted((edited.buffer.offset(*first), edited.buffer.offset(*second)))
        edited.edit(start, end, new)
        edited.settle(budget)  # sometimes too little to finish
        edited.surroundings(edited.buffer.index_at(start))
    assert settled(edited) == settled(Document(Buffer(edited.buffer.text), edited.format, predictor.lexicon))


@given(texts, texts)
def test_difference_turns_one_text_into_the_other(old, new):
    start, end, text = difference(old, new)
    assert old[:start] + text + old[end:] == new


@given(texts, st.sampled_from(["", "th", "We’", "ex", "the "]), texts, st.sampled_from(["markdown", "text", "python"]))
def test_every_edit_holds_the_cursor_and_stays_on_its_line(predictor, before, typed, after, language):
    text, cursor = before + typed + after, len(before + typed)
    for candidate in predictor.suggest(text, cursor, language=language):
        assert candidate.start <= cursor <= candidate.end
        assert not re.search(r"[\r\n]", text[candidate.start : candidate.end] + candidate.insertion)
        assert 0 <= candidate.probability <= 1
    phrase = predictor.phrase(text, cursor, language=language)
    assert phrase is None or phrase.text.isprintable()


@pytest.mark.parametrize("paragraphs", [100, 5000])
def test_a_file_that_was_just_opened_is_silent_in_a_fence_that_began_far_up(predictor, paragraphs):
    text = "```\n" + "some code\n\n" * paragraphs + "let me kn"
    document = Document(Buffer(text), formats.for_language("markdown"), predictor.lexicon)
    assert document.cursor(len(text)) is None
    assert predictor.suggest(text + "\n```\nlet me kn")[0].word == "know"
