"""Recipes: every choice of a training run, stage by stage, and the presets that name a set of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from onword.errors import OnwordError
from onword.models.manifest import Shape, locate

STAGES = ("tokens", "ngram", "lstm", "gate")
SMOOTHINGS = ("kneser-ney", "stupid-backoff")
_SAME_RESULT = {"same_result": True}  # marks a choice of where or in how much memory to work


@dataclass(frozen=True)
class DataRecipe:
    column: str | None = None
    label_column: str | None = None
    language: Path | None = None  # a file like the bundled model's language.toml
    words: int = 100_000
    coverage: float | None = None  # instead of `words`: the share of tokens to cover
    weights: dict[str, float] = field(default_factory=dict)  # per kind, the share of documents in each pass


@dataclass(frozen=True)
class NGramRecipe:
    order: int = 4
    smoothing: str = "kneser-ney"
    min_count: int = 1
    ngram_megabytes: float = 16
    memory_gigabytes: float = field(default=2, metadata=_SAME_RESULT)
    dictionaries: tuple[Path, ...] = ()


@dataclass(frozen=True)
class NetworkRecipe:
    shape: Shape = Shape(words=32_000, width=384, hidden=640, layers=2)  # noqa: RUF009
    vectors: Path | None = None
    freeze_vectors: bool = False
    device: str = field(default="auto", metadata=_SAME_RESULT)
    lanes: int = 128  # texts read side by side
    steps: int = 32  # tokens of each in a batch
    sample: int | None = 3072  # words in the sampled softmax
    rate: float = 2.5e-3
    weight_decay: float = 0.05
    dropout: float = 0.0
    passes: float = 4
    minutes: float = 60


@dataclass(frozen=True)
class GateRecipe:
    gate_examples: int = 250_000


@dataclass(frozen=True)
class Recipe:
    data: DataRecipe = field(default_factory=DataRecipe)
    ngram: NGramRecipe = field(default_factory=NGramRecipe)
    network: NetworkRecipe | None = field(default_factory=NetworkRecipe)
    gate: GateRecipe = field(default_factory=GateRecipe)
    base: Path | None = None  # a finished model to go on from

    @property
    def mixes(self) -> bool:
        """Whether the model will have a gate, as all but the classic baseline do."""
        return self.network is not None or self.ngram.smoothing != "stupid-backoff"

    def changed(self, **changes: Any) -> "Recipe":
        """With some choices changed, each in the stage that has it."""
        parts = {"base": changes.pop("base", self.base)}
        for name in ("data", "ngram", "network", "gate"):
            if part := getattr(self, name):
                parts[name] = replace(part, **{f.name: changes.pop(f.name) for f in fields(part) if f.name in changes})
        if changes:
            names = ", ".join(f"--{name.replace('_', '-')}" for name in sorted(changes))
            raise OnwordError(f"The ngram preset trains no network, so it cannot take {names}.")
        return replace(self, **parts)

    def choices_of(self, stage: str) -> dict[str, str]:
        """What a stage's result rests on, beside the stages before it."""
        part: Any = dict(zip(STAGES, (self.data, self.ngram, self.network, self.gate), strict=True))[stage]
        choices = {f.name: getattr(part, f.name) for f in fields(part) if f.metadata != _SAME_RESULT}
        if stage == "tokens":
            choices |= {"base": self.base, "shape": self.network and self.network.shape, "mixes": self.mixes}
        return {name: str(value) for name, value in choices.items()}


PRESETS = {
    "tiny": Recipe(
        DataRecipe(words=20_000),
        NGramRecipe(order=3),
        NetworkRecipe(Shape(4000, 32, 64, 1), lanes=16, steps=16, rate=1e-2, minutes=0.5),
        GateRecipe(3000),
    ),
    "cpu": Recipe(),
    "gpu": Recipe(
        network=NetworkRecipe(Shape(32_000, 512, 1024, 2), lanes=512, steps=64, sample=None, dropout=0.1, passes=12)
    ),
    "ngram": Recipe(ngram=NGramRecipe(ngram_megabytes=40), network=None, gate=GateRecipe(15_000)),
    "glove-lstm": Recipe(
        network=NetworkRecipe(
            Shape(20_000, 0, 100, 2, dense=100, window=5),  # a width of 0 is that of the vectors
            freeze_vectors=True,
            lanes=16,
            steps=8,
            sample=None,
            weight_decay=0,
            passes=20,
        ),
        gate=GateRecipe(15_000),
    ),
}
_CONVERTERS: dict[str, Any] = {
    "base": locate,
    "language": Path,
    "vectors": Path,
    "dictionaries": lambda paths: tuple(map(Path, paths)),
}


def recipe_from(options: Mapping[str, Any]) -> Recipe:
    """A preset with some choices changed. Paths may be text, as they are when read back from JSON."""
    preset = PRESETS[options.get("preset", "cpu")]
    ignored = ("preset",) if preset.network else ("preset", "device", "freeze_vectors")
    changes = {name: value for name, value in options.items() if name not in ignored}
    recipe = preset.changed(
        **changes | {name: to(changes[name]) for name, to in _CONVERTERS.items() if name in changes}
    )
    if recipe.base and not recipe.network:
        raise OnwordError("The ngram preset trains no network, so it cannot take --from.")
    if recipe.base and ("vectors" in changes or recipe.ngram.smoothing != "kneser-ney"):
        raise OnwordError("--from keeps that model's embeddings and smoothing: leave out --vectors and --smoothing.")
    if {"words", "coverage"} <= changes.keys():
        raise OnwordError("Give the vocabulary's size with --words or with --coverage, not both.")
    return recipe
