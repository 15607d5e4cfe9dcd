"""Recipes: every choice of a training run, and the presets that name a set of them."""

from dataclasses import dataclass, field
from pathlib import Path

from onword.manifest import Shape


@dataclass(frozen=True)
class Recipe:
    words: int
    coverage: float | None = None  # instead of `words`: the share of tokens to cover
    base: Path | None = None  # a finished model to go on from
    weights: dict[str, float] = field(default_factory=dict)  # per kind, the share of documents in each pass

    order: int = 4
    ngram_megabytes: float = 20

    shape: Shape | None = Shape(words=32_000, width=384, hidden=640, layers=2)
    vectors: Path | None = None
    device: str = "auto"
    lanes: int = 128  # texts read side by side
    steps: int = 32  # tokens of each in a batch
    sample: int | None = 3072  # words in the sampled softmax
    rate: float = 2.5e-3
    dropout: float = 0.0
    passes: float = 4
    minutes: float = 60


PRESETS = {
    "tiny": Recipe(words=5000, order=3, shape=Shape(2000, 32, 64, 1), lanes=16, steps=16, rate=1e-2, minutes=0.5),
    "cpu": Recipe(words=100_000),
    "gpu": Recipe(
        words=100_000,
        ngram_megabytes=18,
        shape=Shape(32_000, 512, 1024, 2),
        lanes=512,
        steps=64,
        sample=None,
        dropout=0.1,
        passes=12,
    ),
}
