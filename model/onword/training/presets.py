"""Recipes: every choice of a training run, and the presets that name a set of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from onword.errors import OnwordError
from onword.manifest import Shape, locate

STAGES = ("tokens", "ngram", "lstm", "gate")
SMOOTHINGS = ("kneser-ney", "stupid-backoff")


@dataclass(frozen=True)
class Recipe:
    column: str | None = None
    label_column: str | None = None
    base: Path | None = None  # a finished model to go on from
    words: int = 100_000
    coverage: float | None = None  # instead of `words`: the share of tokens to cover
    weights: dict[str, float] = field(default_factory=dict)  # per kind, the share of documents in each pass
    dictionaries: tuple[Path, ...] = ()

    order: int = 4
    smoothing: str = "kneser-ney"
    min_count: int = 1
    ngram_megabytes: float = 16
    memory_gigabytes: float = 2

    shape: Shape | None = Shape(words=32_000, width=384, hidden=640, layers=2)  # noqa: RUF009
    vectors: Path | None = None
    freeze_vectors: bool = False
    device: str = "auto"
    lanes: int = 128  # texts read side by side
    steps: int = 32  # tokens of each in a batch
    sample: int | None = 3072  # words in the sampled softmax
    rate: float = 2.5e-3
    weight_decay: float = 0.05
    dropout: float = 0.0
    keep_best: bool = True  # by validation, instead of the last weights
    passes: float = 4
    minutes: float = 60

    gate_examples: int = 250_000

    @property
    def gated(self) -> bool:
        """Stupid Back-off on its own is the classic baseline, so nothing is mixed into it."""
        return self.shape is not None or self.smoothing != "stupid-backoff"


PRESETS = {
    "tiny": Recipe(
        words=20_000,
        order=3,
        shape=Shape(4000, 32, 64, 1),
        lanes=16,
        steps=16,
        rate=1e-2,
        minutes=0.5,
        gate_examples=3000,
    ),
    "cpu": Recipe(),
    "gpu": Recipe(shape=Shape(32_000, 512, 1024, 2), lanes=512, steps=64, sample=None, dropout=0.1, passes=12),
    "ngram": Recipe(shape=None, ngram_megabytes=40, gate_examples=15_000),
    # A width of 0 is that of the vectors.
    "glove-lstm": Recipe(
        shape=Shape(20_000, 0, 100, 2, dense=100, window=5),
        freeze_vectors=True,
        lanes=16,
        steps=8,
        sample=None,
        weight_decay=0,
        keep_best=False,
        passes=20,
        gate_examples=15_000,
    ),
}


def recipe_from(options: Mapping[str, Any]) -> Recipe:
    """A preset with some choices changed. Paths may be text, as they are when read back from JSON."""
    changes = {name: value for name, value in options.items() if name != "preset"}
    for name, convert in (("base", locate), ("vectors", Path), ("dictionaries", lambda paths: tuple(map(Path, paths)))):
        if name in changes:
            changes[name] = convert(changes[name])
    recipe = replace(PRESETS[options.get("preset", "cpu")], **changes)
    if recipe.shape is None and (unused := changes.keys() & {"base", "vectors", "minutes", "passes", "rate", "lanes"}):
        names = ", ".join(f"--{'from' if name == 'base' else name}" for name in sorted(unused))
        raise OnwordError(f"The ngram preset trains no network, so it cannot take {names}.")
    if recipe.base and (recipe.vectors or recipe.smoothing != "kneser-ney"):
        raise OnwordError("--from keeps that model's embeddings and smoothing: leave out --vectors and --smoothing.")
    if {"words", "coverage"} <= changes.keys():
        raise OnwordError("Give the vocabulary's size with --words or with --coverage, not both.")
    return recipe
