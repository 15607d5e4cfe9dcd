"""Builds a 4-gram with Onword and with KenLM's lmplz from the same tokens, and compares time and probabilities.

Usage: python benchmarks/against_lmplz.py PATH/TO/lmplz INPUT...   (needs `pip install kenlm`)
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import kenlm
import numpy as np

from onword.models.vocabulary import Ids
from onword.training.data.corpus import Corpus
from onword.training.ngram import counting, smoothing

COMPARED_TOKENS = 2_000_000


def measure(what: str, command: list[str | Path]) -> None:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    print(f"{what:34}{time.perf_counter() - started:6.1f} s{usage.ru_maxrss / 1024:7.0f} MB", flush=True)


def write_lines(documents: Iterable[Ids], path: Path) -> None:
    with path.open("w") as file:
        file.writelines(" ".join(map(str, ids.tolist())) + "\n" for ids in documents)


def main(lmplz: str, inputs: list[str], work: Path) -> None:
    train: list[str | Path] = [
        sys.executable,
        "-m",
        "onword_server",
        "train",
        "--preset",
        "ngram",
        "--out",
        work / "model",
    ]
    measure("Onword, raw text to tokens", [*train, *inputs, "--stage", "tokens"])
    measure("Onword, tokens to 4-gram", [*train, "--stage", "ngram"])
    corpus, text, arpa = Corpus.load(work / "model.work"), work / "text", work / "model.arpa"
    theirs: list[str | Path] = [
        lmplz,
        "--order",
        "4",
        "--memory",
        "2G",
        "-T",
        work,
        "--text",
        text,
        "--discount_fallback",
    ]
    write_lines(corpus.read(corpus.draw({}, seed=0)), text)
    measure("lmplz, tokens to 4-gram", [*theirs, "--arpa", os.devnull])
    measure("lmplz, pruning single n-grams", [*theirs, "--arpa", os.devnull, "--prune", "0", "1"])

    # Unpruned, on one long line, as Onword counts across the ends of documents.
    stream = np.concatenate(list(corpus.read(corpus.draw({}, seed=0)[:20_000])))[: COMPARED_TOKENS + 20_000]
    stream = np.unique(stream, return_inverse=True)[1].astype(np.int32)
    seen, unseen = stream[:-20_000], stream[-20_000:]
    write_lines([seen], text)
    subprocess.run([*theirs, "--arpa", arpa], check=True, capture_output=True)
    frequencies = np.bincount(seen, minlength=stream.max() + 1)
    counted = counting.count([seen], frequencies, 4, min_count=1, max_bytes=np.inf, memory=2e9, scratch=work)
    model, words = smoothing.estimate(counted, "kneser-ney", np.inf), unseen.tolist()
    expected = np.array(
        [10**score for score, _, _ in kenlm.Model(str(arpa)).full_scores(" ".join(map(str, words)), False, False)]
    )
    ours = np.array([model.score(words[max(at - 3, 0) : at], word) for at, word in enumerate(words)])
    differences = np.abs(ours / expected - 1)
    print(f"Probabilities of {len(ours):,} unseen tokens differ by {np.median(differences):.3%} at the median,")
    print(f"and by {differences.max():.3%} at most.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], Path(scratch))
