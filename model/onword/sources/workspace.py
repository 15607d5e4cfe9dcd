"""The writer's other text in one place, as a source: its files in the workspace, and its open documents."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from onword.background import Background
from onword.documents.document import REACH_AFTER, Document
from onword.sources import bulk
from onword.sources.counts import Counts
from onword.sources.workspace_files import MAX_TOKENS, WorkspaceFiles

KEPT = 4  # sets of counts, so that going back to a place has them at once


class Audience(NamedTuple):
    """Whom a set of counts is for: a place, or a private document, whose own far text is counted for it alone."""

    place: str
    private: Document | None = None

    @classmethod
    def of(cls, document: Document) -> "Audience":
        return cls(document.place, document if document.private else None)


class _Counted(NamedTuple):
    parts: list[bytes]
    counts: Counts | None = None
    curly: bool = False


class Workspace:
    def __init__(
        self, files: WorkspaceFiles, documents: Collection[Document], place: str, background: Background
    ) -> None:
        """`documents` is a live view of the open ones. The counts of `place` are made ahead of need."""
        self._files, self._documents, self._background = files, documents, background
        self._counted: dict[Audience, _Counted] = {}
        self._focus: tuple[Audience, Document | None, int] = (Audience(place), None, 0)
        self.refresh()

    def counts(self, document: Document, offset: int) -> Counts | None:
        audience, focused, at = self._focus
        if document is not focused or audience != Audience.of(document) or abs(offset - at) > REACH_AFTER:
            self._focus = (Audience.of(document), document, offset)
            self.refresh()
        elif self._files.due:
            self.refresh()
        return self._known(self._focus[0]).counts

    def prefers_curly(self, document: Document) -> bool:
        return self._known(Audience.of(document)).curly

    def refresh(self, files_too: bool = False) -> None:
        """Count anew. The old counts serve meanwhile."""
        self._files.may_have_changed |= files_too
        self._background.start("workspace", self._update)

    def withdraw(self, document: Document) -> None:
        """It has turned out to be private, which its file may not have been when that was read."""
        self._files.read = {path: read for path, read in self._files.read.items() if path != document.real_path}
        self._counted = {}
        self.refresh(files_too=True)

    def _known(self, audience: Audience) -> _Counted:
        return self._counted.get(audience) or self._counted.get(Audience(audience.place)) or _Counted([])

    def _update(self) -> None:
        if self._files.due:
            self._files.scan()
        with self._background.turn():
            (audience, focused, offset), counted, documents = self._focus, self._counted, list(self._documents)
            audience = Audience.of(focused) if focused else audience  # git may have answered since
        here = [
            d for d in reversed(documents) if d.place == audience.place and (not d.private or d is audience.private)
        ]
        parts = [bulk.ids_of_document(d, offset if d is focused else None, self._background) for d in here]
        open_paths = {document.real_path for document in documents}
        files = [read for read in self._files.read.values() if read.file.place == audience.place]
        parts = [*filter(None, parts), *(read.ids for read in files if read.file.path not in open_paths)]
        known = self._known(audience)
        if parts != known.parts:
            stream = np.frombuffer(b"".join(parts), np.int32)[:MAX_TOKENS]
            known = _Counted(parts, Counts.of_stream(stream) if len(stream) else None)
        with self._background.turn():
            counted.pop(audience, None)
            counted[audience] = known._replace(curly=sum(read.curly for read in files) > 0)
            if len(counted) > KEPT:
                del counted[next(iter(counted))]
