"""Turns the predictor's candidates and phrases into the protocol's items.

They are plain dictionaries: building and unpacking lsprotocol's classes would take longer than predicting.
"""

from typing import Any

from lsprotocol import types

from onword import Candidate, Phrase
from onword_server.lsp.files import OpenFile

Json = dict[str, Any]
_TEXT = types.CompletionItemKind.Text.value
NO_WORDS: Json = {"isIncomplete": True, "items": []}


def word_list(file: OpenFile, offset: int, candidates: list[Candidate]) -> Json:
    """Always incomplete, so that each further letter is ranked anew."""
    items = []
    if candidates:
        typed = file.buffer.slice(candidates[0].start, offset)
        line, column = file.position(offset)
        first = column - file.buffer.width(typed)
        # One range, never an insert and a replace range: the editor must not choose what becomes of the text.
        ends = {candidate.end for candidate in candidates}
        ranges = {end: _range(line, first, column if end == offset else file.buffer.position(end)[1]) for end in ends}
        items = [
            {
                "label": candidate.word,
                "kind": _TEXT,
                "sortText": f"{rank:02}",
                # The same for all, so that the editor neither reorders the list nor hides a corrected slip.
                "filterText": typed or candidate.insertion,
                "textEdit": {"range": ranges[candidate.end], "newText": candidate.insertion},
            }
            for rank, candidate in enumerate(candidates)
        ]
    return {"isIncomplete": True, "items": items}


def ghost(file: OpenFile, offset: int, phrase: Phrase | None, selected: types.SelectedCompletionInfo | None) -> Json:
    """An empty list, never null, which would leave Neovim's old ghost showing."""
    if phrase is None:
        return {"items": []}
    line, column = file.position(offset)
    if selected is None:
        return {"items": [{"insertText": phrase.text, "range": _range(line, column, column)}]}
    # VS Code shows it only if it has the selected item's range, and begins with its text.
    start = min(file.offset(selected.range.start), offset)
    text = file.buffer.slice(start, offset) + phrase.text
    if selected.range.start.line != line or not text.startswith(selected.text):
        return {"items": []}
    return {"items": [{"insertText": text, "range": _range(line, file.buffer.position(start)[1], column)}]}


def _range(line: int, start: int, end: int) -> Json:
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
