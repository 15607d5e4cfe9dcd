"""An open file's remembered cursor never disagrees with its buffer."""

from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from onword.text.buffer import Buffer
from onword_server.lsp.files import OpenFile

texts = st.lists(st.sampled_from(["a", "word ", "😀", "é", "\n", "\r\n", "\r", "\n\n", "\ud83d"]), max_size=4).map(
    "".join
)
positions = st.builds(types.Position, st.integers(0, 3), st.integers(0, 8))


@given(st.sampled_from(["utf-8", "utf-16"]), texts, st.lists(st.tuples(positions, positions, texts), max_size=10))
def test_positions_after_any_edits(encoding, text, edits):
    file = OpenFile(Buffer(text, encoding), "markdown", None)
    for start, end, new in edits:
        file.change(types.TextDocumentContentChangePartial(range=types.Range(start, end), text=new), None)
        fresh = Buffer(file.buffer.text, encoding)
        for line, column in ((line, column) for line in range(4) for column in range(20)):
            assert file.offset(types.Position(line, column)) == fresh.offset(line, column)
