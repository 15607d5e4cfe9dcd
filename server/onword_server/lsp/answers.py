"""Turns the predictor's candidates and phrases into the protocol's items.

They are plain dictionaries: building and unpacking lsprotocol's classes would take longer than predicting.
"""

from typing import Any

from lsprotocol import types

from onword import Candidate, Phrase
from onword_server.lsp.files import OpenFile

Json = dict[str, Any]
NO_WORDS: Json = {"isIncomplete": True, "items": []}


def word_list(file: OpenFile, offset: int, candidates: list[Candidate], insert_and_replace: bool) -> Json:
    """Always incomplete, so that each further letter is ranked anew."""
    items = []
    if candidates:
        start, end = candidates[0].start, candidates[0].end
        typed = file.buffer.slice(start, offset)
        line, column = file.buffer.position(offset)
        first, last = column - file.buffer.width(typed), column + file.buffer.width(file.buffer.slice(offset, end))
        ranges = {"range": _range(line, first, last)}
        if insert_and_replace and end > offset:
            ranges = {"insert": _range(line, first, column), "replace": ranges["range"]}
        items = [
            {
                "label": candidate.word,
                "kind": types.CompletionItemKind.Text.value,
                "sortText": f"{rank:02}",
                # The same for all, so that the editor neither reorders the list nor hides a corrected slip.
                "filterText": typed or candidate.insertion,
                "textEdit": {**ranges, "newText": candidate.insertion},
            }
            for rank, candidate in enumerate(candidates)
        ]
    return {"isIncomplete": True, "items": items}


def ghost(file: OpenFile, offset: int, phrase: Phrase | None, selected: types.SelectedCompletionInfo | None) -> Json:
    """An empty list, never null, which would leave Neovim's old ghost showing."""
    if phrase is None:
        return {"items": []}
    line, column = file.buffer.position(offset)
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
