"""Teaches personal memory from files that the user has already written."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from onword.errors import OnwordError
from onword.files import places
from onword.files.exclusions import Exclusions
from onword.files.walking import Walk, read_prose
from onword.memory.store import Store
from onword.memory.typing import count_ngrams
from onword.models.vocabulary import Vocabulary
from onword.text import formats, masks, tokens

_Text = tuple[Path, str, formats.Format]


def learn(
    paths: Sequence[Path], exclude: Sequence[str], store: Store, vocabulary: Vocabulary, warn: Callable[[str], None]
) -> tuple[int, int, int]:
    """Returns how many files and words were learned, and how many files had been learned before."""
    paths = [path.absolute() for path in paths]
    folders = [path for path in paths if path.is_dir()]
    excluded = Exclusions(exclude, folders)
    named = [_named_file(path, excluded) for path in paths if not path.is_dir()]  # refused before anything is stored
    learned = [_learn_text(*text, store, vocabulary) for text in chain(named, _texts_under(folders, excluded, warn))]
    return len(learned) - learned.count(None), sum(filter(None, learned)), learned.count(None)


def _learn_text(path: Path, text: str, format: formats.Format, store: Store, vocabulary: Vocabulary) -> int | None:
    """How many words were new; None if none was. A file that has grown counts only for its new lines."""
    lines = formats.mask_text(formats.own_writing(text, format), format).split("\n")
    prose = {n: " ".join(words) for n, line in enumerate(lines) if (words := tokens.WORD.findall(line))}
    seen: Counter[str] = Counter()
    parts = []
    for line in prose.values():
        seen[line] += 1
        parts.append(f"{places.real(path)}\n{seen[line]}\n{line}")
    found: list[Counter[str]] = []

    def count(is_new: list[bool]) -> Counter[str]:
        new = {n for n, verdict in zip(prose, is_new, strict=True) if verdict}
        old = [masks.CODE if n in new else line for n, line in enumerate(lines)] if len(new) < len(prose) else []
        now, before = (count_ngrams(vocabulary.tokenize("\n".join(part)), vocabulary) for part in (lines, old))
        found.append(now - before)
        return found[0]

    if not store.learn(" ".join(prose.values()), parts, count):
        return None if prose else 0
    return sum(times for gram, times in found[0].items() if " " not in gram and tokens.is_word(gram))


def _named_file(path: Path, excluded: Exclusions) -> _Text:
    try:
        if path in excluded or places.private_among([path], ()):
            raise OnwordError(f"{path} is excluded, is ignored by git, or has a name that suggests secrets.")
        if (format := formats.for_path(path)) is None:
            raise OnwordError(f"{path} is in no format that Onword knows by its name.")
        return path, read_prose(path), format
    except OnwordError as error:
        raise OnwordError(f"{error} Nothing was learned.") from None


def _texts_under(folders: Sequence[Path], excluded: Exclusions, warn: Callable[[str], None]) -> Iterator[_Text]:
    walk = Walk(excluded, on_error=lambda error: warn(f"Skipped: {error.filename} cannot be read: {error.strerror}."))
    for file in (file for folder in folders for file in walk.prose_files(folder)):
        try:
            yield file.path, read_prose(file.path), file.format
        except OnwordError as error:
            warn(f"Skipped: {error}")
