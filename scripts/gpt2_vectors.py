"""Write word vectors from GPT-2's token embeddings, in GloVe's text format, for `onword train --vectors`.

Usage: python scripts/gpt2_vectors.py WORK/words.txt vectors.txt
Needs `pip install huggingface_hub "tokenizers>=1"`, and downloads GPT-2 (550 MB) once.
"""

import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

from onword.models.vocabulary import SHAPES
from onword.text.tokens import PLACEHOLDERS

REPOSITORY = "openai-community/gpt2"
WORDS = 32_000


def main(words_file: str, out: str) -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json")).compile()
    with safe_open(hf_hub_download(REPOSITORY, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("wte.weight")
    table = table - table.mean(0)
    with Path(out).open("w", encoding="utf-8") as file:
        for word in Path(words_file).read_text(encoding="utf-8").split()[:WORDS]:
            if word not in SHAPES and word not in PLACEHOLDERS:
                # GPT-2 spells a word in mid-sentence with its space, and a mark without.
                pieces = tokenizer.encode(" " + word if word[0].isalpha() else word).ids
                print(word, *np.char.mod("%.4f", table[pieces].mean(0)), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
