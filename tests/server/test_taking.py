"""Taking a suggestion never destroys text."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import Wire

WORDS = ["response", "question", "the", "a", "is", "Okonkwe", "42", "information", "know", "very", "don't", "naïve"]
PIECES = [*WORDS, *(f" {word}" for word in WORDS), " ", ", ", ". ", "**", "_", "(", ")", "😀", "-", "maton", "tant"]
lines = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
beginnings = st.sampled_from(["", "imm", "impor", "infor", "th", "k", "Qu", "w", "infro"])


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Wire(options={"model": str(model)}, env={"ONWORD_HOME": str(tmp_path_factory.mktemp("home"))}) as wire:
        wire.ready()
        yield wire


def edits(server, before, after):
    """For each list item and ghost: what it keeps before itself, its text, and what it keeps after."""
    units = (before + after).encode("utf-16-le")
    server.open("untitled:1", before + after)
    position = {"line": 0, "character": len(before.encode("utf-16-le")) // 2}
    params = {"textDocument": {"uri": "untitled:1"}, "position": position, "context": {"triggerKind": 1}}
    found = [item["textEdit"] for item in server.request("textDocument/completion", params)["result"]["items"]]
    found += server.request("textDocument/inlineCompletion", params)["result"]["items"]
    for edit in found:
        start, end = (2 * edit["range"][side]["character"] for side in ("start", "end"))
        yield (
            units[:start].decode("utf-16-le"),
            edit.get("newText") or edit["insertText"],
            units[end:].decode("utf-16-le"),
        )


@given(lines, beginnings, lines)
def test_all_but_the_word_being_completed_is_still_there(server, before, typed, after):
    for head, text, tail in edits(server, f"{before} {typed}", after):
        assert head.startswith(f"{before} ")
        assert after.endswith(tail)
        assert not re.match(r"[^\W_]{2}", text[-1] + tail[:1]), "it does not run into the next word"
        if replaced := after[: len(after) - len(tail)]:
            assert typed and re.fullmatch(r"\w+", replaced)
            assert text.lower().endswith(replaced) or replaced in ("maton", "tant")


def test_each_item_has_its_own_range(server):
    taken = ["".join(parts) for parts in edits(server, "It is very im", "tant.")]
    assert {"It is very important.", "It is very immediate tant."} <= set(taken)
