"""A model folder's `model.json`: its format version, its parts, and how it was trained."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from onword.errors import OnwordError
from onword.models import migrations

FORMAT = 2
FILE = "model.json"
NETWORK_FILE = "lstm.safetensors"
BUNDLED = Path(__file__).parents[1] / "english"


def locate(model: str | Path | None) -> Path:
    """The folder of a model; `english`, or none, names the bundled one. `~nobody` is left as it is."""
    return BUNDLED if model in (None, "", "english") else Path(os.path.expanduser(model or ""))  # noqa: PTH111


@contextmanager
def reading(folder: Path, remedy: str = "Copy or train it again.") -> Iterator[None]:
    """Turns whatever a damaged model makes its readers raise into one message."""
    try:
        yield
    except OnwordError:
        raise
    except Exception as error:
        remedy = "Install Onword again." if folder == BUNDLED else remedy
        raise OnwordError(f"The model in {folder} is damaged ({error}). {remedy}") from error


def check_sizes(folder: Path, files: dict[str, int]) -> None:
    for name, size in files.items():
        if (folder / name).stat().st_size != size:
            raise ValueError(f"{name} should have {size:,} bytes")


@dataclass(frozen=True)
class Shape:
    """The sizes of the network."""

    words: int
    width: int
    hidden: int
    layers: int
    dense: int = 0  # a plain stack that ends in a ReLU layer of this size, instead of the residual one
    window: int = 0  # read only this many words back

    @property
    def tied(self) -> bool:
        """Whether the embeddings also score the next word."""
        return not self.dense

    def with_words(self, words: int) -> Self:
        return replace(self, words=words)


@dataclass(frozen=True)
class Manifest:
    ngram: dict[str, Any]
    corpus: dict[str, Any]
    shape: Shape | None = None  # None in a model that has no network
    runs: list[dict[str, Any]] = field(default_factory=list)  # of the network's training, oldest first
    gate: dict[str, Any] | None = None  # the names of its features and sources, and how it was fitted
    large_gate: dict[str, Any] | None = None  # the same, of the gate that is used beside a larger model
    classifier: dict[str, Any] | None = None
    files: dict[str, int] = field(default_factory=dict)  # name and size in bytes
    format: int = FORMAT  # as it is stored; the other fields are always those of today's format

    @property
    def mixes(self) -> bool:
        """Stupid Back-off on its own is the classic baseline, so nothing is mixed into it."""
        return self.shape is not None or self.ngram["smoothing"] != "stupid-backoff"

    def network_shape(self) -> Shape:
        if self.shape is None:
            raise OnwordError("This model has no network; it was trained with the ngram preset.")
        return self.shape

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps({"format": FORMAT} | asdict(self), indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not os.path.isfile(folder / FILE):  # noqa: PTH113 (pathlib raises for some bad names)
            raise OnwordError(f"There is no model in {folder}: {FILE} is missing. `onword train` makes one.")
        with reading(folder):
            fields = json.loads((folder / FILE).read_bytes())
            if (format := fields["format"]) > FORMAT:
                raise OnwordError(
                    f"The model in {folder} has format {format}; this Onword reads {FORMAT}. Upgrade Onword."
                )
            if format == 1:
                fields = migrations.manifest_of_format_1(fields)
            manifest = cls(**{**fields, "shape": fields["shape"] and Shape(**fields["shape"])})
            check_sizes(folder, manifest.files)
            return manifest
