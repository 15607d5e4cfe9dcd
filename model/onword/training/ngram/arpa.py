"""Writes the n-gram model in the ARPA text format, which KenLM, SRILM and most speech tools read."""

import math
from pathlib import Path

from onword.files.streams import replacing
from onword.models.ngram import NGram
from onword.models.vocabulary import Vocabulary

# Readers insist on these. Our model has a class for each shape of unknown word, and no sentence marks.
_REQUIRED = ("<unk>", "<s>", "</s>")


def write_arpa(vocabulary: Vocabulary, model: NGram, path: Path) -> None:
    scores: list[dict[tuple[int, ...], float]] = []
    backoffs: dict[tuple[int, ...], float] = {}
    for level in range(model.order):
        listed = model.listed(level)
        rows = list(map(tuple, listed.grams.tolist()))
        scores.append(dict(zip(rows, listed.probabilities.tolist(), strict=True)))
        backoffs.update(zip((row[:-1] for row in rows), listed.backoffs.tolist(), strict=True))
    # ARPA keeps a back-off weight on the context's own line, which pruning may have taken, like its parts'.
    for length in range(model.order - 1, 0, -1):
        for gram in list(scores[length]):
            for part in (gram[:-1], gram[1:]):
                if part not in scores[length - 1]:
                    scores[length - 1][part] = model.score(part[:-1], part[-1])

    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(grams) + len(_REQUIRED) * (n == 1)}\n" for n, grams in enumerate(scores, 1))
        for n, grams in enumerate(scores, 1):
            file.write(f"\n\\{n}-grams:\n")
            file.writelines(f"-99\t{word}\n" for word in _REQUIRED if n == 1)
            for gram, score in grams.items():
                backoff = f"\t{math.log10(backoffs[gram]):.6f}" if gram in backoffs else ""
                file.write(f"{math.log10(score):.6f}\t{' '.join(vocabulary.words[word] for word in gram)}{backoff}\n")
        file.write("\n\\end\\\n")
