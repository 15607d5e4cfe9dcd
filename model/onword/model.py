"""The parts of a model folder that load at once, without torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from onword import gate, manifest
from onword.sources.ngram import NGram
from onword.vocabulary import Vocabulary

MISSPELLINGS, CLASSIFIER, REPORT = "misspellings.txt", "classifier.safetensors", "report.html"


@dataclass(frozen=True)
class Model:
    folder: Path
    manifest: manifest.Manifest
    vocabulary: Vocabulary
    ngram: NGram
    gate: gate.Gate | None  # without one, the n-gram's own scores are the answer
    misspellings: frozenset[str]

    @classmethod
    def load(cls, folder: Path) -> Self:
        described = manifest.Manifest.load(folder)
        with manifest.reading(folder):
            return cls(
                folder,
                described,
                Vocabulary.load(folder),
                NGram.load(folder, described.ngram["order"]),
                gate.Gate.load(folder) if gate.FILE in described.files else None,
                frozenset((folder / MISSPELLINGS).read_text(encoding="utf-8").split()),
            )
