"""Names the class of a text, with a small head on the LSTM's pooled states."""

from collections.abc import Iterable

import numpy as np
from safetensors.numpy import load_file

from onword.errors import OnwordError
from onword.models import manifest
from onword.models.model import CLASSIFIER, Model
from onword.models.vocabulary import Floats, Ids
from onword.network.runner import Runner
from onword.text import formats

PIECE = 128  # tokens pooled at a time
MAX_PIECES = 8
MAX_CHARACTERS = 200_000


def pieces(ids: Ids, most: int = MAX_PIECES) -> list[Ids]:
    """Stretches from all over a text. Its first token is left out: for some kinds it names the answer."""
    ids = ids[1:]
    count = min(most, max(len(ids) // PIECE, 1))
    return [ids[start : start + PIECE] for start in np.linspace(0, max(len(ids) - PIECE, 0), count).astype(int)]


def pooled(vectors: Floats) -> Floats:
    """The mean and spread of a piece's states, and its length."""
    return np.concatenate([vectors.mean(0), vectors.std(0), [np.log(len(vectors))]], dtype=np.float32)


def probabilities(features: Iterable[Floats], weight: Floats, bias: Floats) -> Floats:
    scores = np.mean(list(features), 0) @ weight.T + bias
    odds: Floats = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds


def classify(text: str, format: formats.Format, model: Model, runner: Runner | None) -> list[tuple[str, float]]:
    """Each class with its probability, likeliest first."""
    if runner is None or model.manifest.classifier is None:
        raise OnwordError(f"The model in {model.folder} has no classifier. Train one with --label-column.")
    found = model.vocabulary.tokenize(formats.mask_text(text[:MAX_CHARACTERS], format))
    if not found:
        raise OnwordError("There is no prose to classify.")
    ids = model.vocabulary.narrowed(runner.definition.words)[[0, *map(model.vocabulary.id_of, found)]]
    with manifest.reading(model.folder):
        head = load_file(model.folder / CLASSIFIER)
    chances = probabilities((pooled(runner.read(piece, None)[0]) for piece in pieces(ids)), **head)
    return sorted(zip(model.manifest.classifier["classes"], chances.tolist(), strict=True), key=lambda pair: -pair[1])
