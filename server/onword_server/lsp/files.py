"""The files that the editor has open. pygls's own document class misplaces edits and is slow on large files."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path

from onword.documents.document import Document
from onword.editing.open_documents import OpenDocuments
from onword.text.buffer import Buffer, difference


@dataclass
class OpenFile:
    """The buffer is kept whatever the settings, so that the file can come into play when they change."""

    buffer: Buffer
    language: str
    path: Path | None
    document: Document | None = None  # while Onword speaks in it
    _cursor: tuple[tuple[int, int], int] = ((0, 0), 0)  # a position and its offset, which typing moves along

    def offset(self, position: types.Position) -> int:
        known, offset = self._cursor
        return (
            offset
            if (position.line, position.character) == known
            else self.buffer.offset(position.line, position.character)
        )

    def position(self, offset: int) -> tuple[int, int]:
        if offset != self._cursor[1]:
            self._cursor = self.buffer.position(offset), offset
        return self._cursor[0]

    def change(self, change: types.TextDocumentContentChangeEvent, desk: OpenDocuments | None) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted((self.offset(change.range.start), self.offset(change.range.end)))
            text = change.text
        else:
            start, end, text = difference(self.buffer.text, change.text)
        if text.isprintable() and text and isinstance(change, types.TextDocumentContentChangePartial):
            line, column = self.position(start)
            self._cursor = (line, column + self.buffer.width(text)), start + len(text)
        else:
            self._cursor = (0, 0), 0
        if desk and self.document:
            desk.edit(self.document, start, end, text)
        else:
            self.buffer.replace(start, end, text)


def path_of(uri: str) -> Path | None:
    """Where a document lies, so that exclusions hold for it under any scheme; None for an unnamed one."""
    parts = urlsplit(uri)
    if parts.scheme == "vscode-scm":  # the commit box names its repository in its query
        root = next(map(path_of, parse_qs(unquote(parts.query)).get("rootUri", [])), None)
        return root and root / "COMMIT_EDITMSG"
    if not parts.path.startswith("/"):
        return None
    path = Path(to_fs_path(uri if parts.scheme == "file" else f"file://{parts.path}") or "")  # with its drive, if any
    return path if path.name and "\0" not in str(path) and path.is_absolute() else None
