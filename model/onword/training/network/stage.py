"""Sets the network up, from nothing, from word vectors or from a finished model, and trains it."""

import ctypes
import math
import platform
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from onword.errors import OnwordError
from onword.models.manifest import NETWORK_FILE, Manifest, Shape
from onword.network.definition import define_lstm
from onword.network.torch_network import EMBEDDING_STD, Network
from onword.training.data.corpus import CHECKPOINT, Corpus
from onword.training.network import loop
from onword.training.network.team import join_team
from onword.training.network.vectors import fit_width, read_vectors
from onword.training.recipes import NetworkRecipe, Recipe

FINE_TUNING_RATE = 0.05  # of the usual rate, for a corpus far smaller than the one that the base model saw
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from malloc.h


def run(folder: Path, recipe: Recipe) -> dict[str, Any] | None:
    """Leave the network in the folder and return what the manifest records of it; None in a helping process."""
    corpus = Corpus.load(folder)
    earlier = Manifest.load(recipe.base).runs if recipe.base else []
    choices = recipe.network
    assert choices
    if corpus.much_larger_base(recipe.base):
        choices = replace(choices, rate=choices.rate * FINE_TUNING_RATE)
    with join_team(choices.device) as team:
        _keep_freed_memory()
        torch.manual_seed(0)
        network, shape = _extended(recipe.base, corpus) if recipe.base else new_network(corpus, choices)
        network.dropout.p = choices.dropout
        passes = loop.Passes(corpus, recipe.data.weights, seed=1000 * len(earlier))
        progress = loop.train(network, passes, choices, folder / CHECKPOINT, team)
    if not team.leads:
        return None
    network.save(folder / NETWORK_FILE)
    this = {"device": team.device.type, **asdict(progress)}
    del this["seed"], this["batch"]
    return {"shape": asdict(shape), "runs": [*earlier, this]}


def _keep_freed_memory() -> None:
    """glibc hands large blocks back at once, and a third of each step on a CPU would go on getting them again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, -1)


def new_network(corpus: Corpus, recipe: NetworkRecipe) -> tuple[Network, Shape]:
    shape = recipe.shape.with_words(corpus.network_words)
    if recipe.vectors:
        ids, vectors = read_vectors(recipe.vectors, corpus.vocabulary.words[: shape.words])
        tqdm.write(f"vectors: found {len(ids):,} of {shape.words:,} words in {recipe.vectors}")
        shape = replace(shape, width=shape.width or vectors.shape[1])
    elif recipe.freeze_vectors or not shape.width:
        raise OnwordError("This recipe needs word vectors. Name a GloVe or word2vec text file with --vectors.")
    network = Network(define_lstm(shape))
    frequencies = corpus.frequencies()
    with torch.no_grad():
        network.get_parameter("bias").copy_(torch.from_numpy(frequencies / frequencies.sum()).log())
        table = network.embedding.weight
        if not shape.tied:
            table *= 0.5 / EMBEDDING_STD  # nothing normalises them, so they are as large as GloVe's
        if recipe.vectors:
            as_given = not shape.tied and vectors.shape[1] == shape.width
            fitted = vectors if as_given else fit_width(vectors, shape.width) * float(table.std())
            table[ids, : fitted.shape[1]] = torch.from_numpy(fitted)
    if recipe.freeze_vectors:
        # Words that the file lacks still learn, or they would stay noise.
        frozen = torch.from_numpy(ids)
        table.register_hook(lambda gradient: gradient.index_fill(0, frozen.to(gradient.device), 0))
    return network, shape


def _extended(base: Path, corpus: Corpus) -> tuple[Network, Shape]:
    """The base model's network, in which each new word starts as a copy of its class."""
    shape = Manifest.load(base).network_shape()
    tensors = Network.load(define_lstm(shape), base / NETWORK_FILE).state_dict()
    classes = torch.from_numpy(corpus.vocabulary.shapes[shape.words : corpus.network_words]).long()
    for name in tensors.keys() & {"embedding.weight", "output.weight", "bias"}:
        tensors[name] = torch.cat([tensors[name], tensors[name][classes]])
    tensors["bias"][shape.words :] -= math.log(len(classes) + 100)
    shape = shape.with_words(corpus.network_words)
    network = Network(define_lstm(shape))
    network.load_state_dict(tensors)
    return network, shape
