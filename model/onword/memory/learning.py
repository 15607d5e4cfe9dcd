"""Teaches personal memory from files that the user has already written."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from onword.errors import OnwordError
from onword.files.walking import MAX_FILE_BYTES, Exclusions, prose_files, read_prose
from onword.memory.store import Store
from onword.memory.typing import count_ngrams
from onword.models import manifest
from onword.models.model import Model
from onword.text import formats, tokens


def learn(
    paths: Sequence[Path], exclude: Sequence[str], store: Store, model: str | None = None
) -> tuple[int, int, int]:
    """Returns how many files and words were learned, and how many files had been learned before."""
    vocabulary = Model.load(manifest.locate(model)).vocabulary
    paths = [path.absolute() for path in paths]
    excluded = Exclusions(exclude, [path for path in paths if path.is_dir()])
    named = [_named_file(path, excluded) for path in paths if not path.is_dir()]  # refused before anything is stored
    files = words = known = 0
    for text, format in chain(named, _texts_under(paths, excluded)):
        found = vocabulary.tokenize(formats.mask_text(formats.own_writing(text, format), format))
        if store.add(count_ngrams(found, vocabulary), source=" ".join(found)):
            files, words = files + 1, words + sum(tokens.is_word(token.lstrip(tokens.OPENER)) for token in found)
        else:
            known += 1
    return files, words, known


def _named_file(path: Path, excluded: Exclusions) -> tuple[str, formats.Format]:
    if path in excluded:
        raise OnwordError(f"{path} is excluded, or is a kind of file that usually holds secrets. Nothing was learned.")
    if (format := formats.for_path(path)) is None:
        raise OnwordError(f"{path} is in no format that Onword knows by its name. Nothing was learned.")
    if path.stat().st_size > MAX_FILE_BYTES or (text := read_prose(path)) is None:
        raise OnwordError(
            f"{path} is not readable UTF-8 text of at most {MAX_FILE_BYTES:,} bytes. Nothing was learned."
        )
    return text, format


def _texts_under(paths: Sequence[Path], excluded: Exclusions) -> Iterator[tuple[str, formats.Format]]:
    for folder in filter(Path.is_dir, paths):
        for file in sorted(prose_files(folder, excluded), key=lambda file: file.path):
            if file.size <= MAX_FILE_BYTES and (text := read_prose(file.path)):
                yield text, file.format
