"""The parts of a model's folder that load at once: all but the network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from onword.models import language, manifest, migrations
from onword.models.gate import FILE, LARGE_FILE, Gate
from onword.models.language import Language
from onword.models.ngram import NGram
from onword.models.vocabulary import Vocabulary

MISSPELLINGS, CLASSIFIER, REPORT = "misspellings.txt", "classifier.safetensors", "report.html"


@dataclass(frozen=True)
class Model:
    folder: Path
    manifest: manifest.Manifest
    vocabulary: Vocabulary
    ngram: NGram
    gate: Gate | None  # None in a baseline, and in training until it is fitted
    misspellings: frozenset[str]

    @classmethod
    def load(cls, folder: Path) -> Self:
        described = manifest.Manifest.load(folder)
        with manifest.reading(folder):
            if described.format == 1:
                vocabulary = Vocabulary.load(folder, Language())
                vocabulary.language = migrations.language_of_format_1(english(), vocabulary.word_counts())
            else:
                vocabulary = Vocabulary.load(folder)
            return cls(
                folder,
                described,
                vocabulary,
                NGram.load(folder, described.ngram["order"]),
                None if described.gate is None else Gate.load(folder / FILE, described.gate),
                frozenset((folder / MISSPELLINGS).read_text(encoding="utf-8").split()),
            )

    def large_gate(self) -> Gate | None:
        record = self.manifest.large_gate
        with manifest.reading(self.folder):
            return None if record is None else Gate.load(self.folder / LARGE_FILE, record)


def english() -> Language:
    return Language.load(manifest.BUNDLED / language.FILE)
