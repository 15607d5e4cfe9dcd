"""Reads pretrained word vectors in GloVe's or word2vec's text format."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from onword.errors import OnwordError
from onword.files.streams import open_text
from onword.models.vocabulary import Floats


def read_vectors(path: Path, words: list[str]) -> tuple[NDArray[np.intp], Floats]:
    """Which of the words the file has, and their vectors. A word that it lacks takes its lower-case form's."""
    wanted = {*words, *map(str.lower, words)}
    found: dict[str, Floats] = {}
    width = 0
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if not width:
                fields = line.split()
                is_header = len(fields) == 2 and fields[0].isdigit() and fields[1].isdigit()
                width = 0 if is_header else max(len(fields) - 1, 0)
            if not width or not line.strip() or line.split(None, 1)[0] not in wanted:
                continue
            word, *numbers = line.strip().rsplit(None, width)
            try:
                found.setdefault(word, np.array(numbers, np.float32).reshape(width))
            except ValueError:
                raise OnwordError(f"{path}, line {number}: expected a word and {width} numbers.") from None
    ids = [n for n, word in enumerate(words) if word in found or word.lower() in found]
    if not ids:
        raise OnwordError(f"{path} has no vector for any word of the input. Is it a GloVe or word2vec text file?")
    vectors = np.stack([found[words[n] if words[n] in found else words[n].lower()] for n in ids])
    if not np.isfinite(vectors).all():
        raise OnwordError(f"{path} holds a value that is not a finite number.")
    return np.array(ids), vectors


def fit_width(vectors: Floats, width: int) -> Floats:
    """Centred vectors of unit variance, on their principal axes if they are too wide."""
    centred = vectors - vectors.mean(0)
    if centred.shape[1] > width:
        centred = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
    scaled: Floats = centred / max(float(centred.std()), 1e-9)
    return scaled
