"""Fits the bundled model's second gate, which is used beside a larger model.

Usage: python scripts/fit_large_gate.py HELD_OUT.jsonl EXAMPLES [MODEL]
HELD_OUT has texts that the LSTM was not trained on, each with its `kind` and `source`. MODEL is an added one.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random

import torch

from onword import Predictor
from onword.models import gate
from onword.training.gate.examples import Example
from onword.training.gate.large import sitting
from onword.training.gate.stage import columns_of, fit

SITTING = 1800  # characters typed at least
LONGEST = 3500


def examples(predictor: Predictor, held_out: Path, seed: int = 0) -> Iterator[Example]:
    """The kinds take turns, and each time one source's texts are drawn."""
    kinds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in map(json.loads, held_out.read_bytes().splitlines()):
        kinds[row["kind"]][row["source"]].append(row["text"])
    random = Random(seed)
    for kind in cycle(kinds):
        (texts,) = random.choices(list(kinds[kind].values()), [sum(map(len, t)) ** 0.5 for t in kinds[kind].values()])
        pieces = [text[at : at + 2 * LONGEST] for text in texts for at in range(0, len(text), 2 * LONGEST)]
        random.shuffle(pieces)
        typed: list[str] = []
        while pieces and sum(map(len, typed)) < SITTING:
            typed.append(pieces.pop()[:LONGEST])
        yield from sitting(predictor, typed, pieces, "gitcommit" if kind == "commit" else "markdown", random)


def main(held_out: Path, count: int, model: str = "smollm2-135m") -> None:
    predictor = Predictor(model, "cpu")
    features, parts, right = map(torch.from_numpy, columns_of(examples(predictor, held_out), count))
    fitted, before, after = fit(features, parts, right, start=predictor.model.gate)
    folder, described = predictor.model.folder, predictor.model.manifest
    record = {"model": model, "examples": count, "loss_before": before, "loss": after}
    record |= fitted.save(folder / gate.LARGE_FILE)
    files = described.files | {gate.LARGE_FILE: (folder / gate.LARGE_FILE).stat().st_size}
    replace(described, large_gate=record, files=files).save(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), *sys.argv[3:])
