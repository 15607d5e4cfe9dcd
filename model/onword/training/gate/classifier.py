"""Fits the classifier's head, and tests it on sources that it never saw."""

import math
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save
from torch import nn
from tqdm import tqdm

from onword.models.manifest import NETWORK_FILE, Shape
from onword.models.model import CLASSIFIER
from onword.models.vocabulary import Floats
from onword.network.classifier import MAX_PIECES, PIECE, pieces, pooled, probabilities
from onword.network.definition import define_lstm
from onword.network.torch_network import Network
from onword.training.data.corpus import Corpus

LEARN_FROM, TEST_ON = 700, 100  # documents of each class
PENALTY = 0.01


def run(folder: Path, shape: Shape) -> dict[str, Any]:
    corpus, network = Corpus.load(folder), Network.load(define_lstm(shape), folder / NETWORK_FILE).eval()
    classes = sorted({kind for kind, _ in corpus.groups if kind})
    random = np.random.default_rng(0)
    unseen = {source for kind in classes for source in _sources_to_test(corpus, kind)}
    learning, testing = zip(*(_split(corpus, kind, unseen, random) for kind in classes), strict=True)
    head = _fit([np.concatenate(_features(network, corpus, documents, 1)) for documents in tqdm(learning, "classes")])
    (folder / CLASSIFIER).write_bytes(save(head))

    confusion = np.zeros((len(classes), len(classes)), int)
    for row, documents in zip(confusion, testing, strict=True):
        for features in _features(network, corpus, documents, MAX_PIECES):
            row[probabilities(features, **head).argmax()] += 1
    tested = confusion.sum(1) > 0
    accuracy = float((confusion.diagonal()[tested] / confusion.sum(1)[tested]).mean()) if tested.any() else 0.0
    tqdm.write(f"classes: {accuracy:.1%} of {confusion.sum():,} held-out texts right, classes weighing the same")
    for name, row in zip(classes, confusion, strict=True):
        tqdm.write(f"{name:>16}" + "".join(f"{times:6}" for times in row))
    return {"classes": classes, "accuracy": accuracy, "confusion": confusion.tolist()}


def _sources_to_test(corpus: Corpus, kind: str) -> list[str]:
    """A fifth of a class's sources, if it has more than one."""
    sources = sorted((source for own, source in corpus.groups if own == kind), key=lambda s: zlib.crc32(s.encode()))
    return sources[: math.ceil(len(sources) / 5)] if len(sources) > 1 else []


def _split(
    corpus: Corpus, kind: str, unseen: set[str], random: np.random.Generator
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """A class's documents to learn from and to test on. Sources take turns, so that none stands for the class."""
    documents = random.permutation(corpus.documents)
    documents = documents[np.array([own == kind for own, _ in corpus.groups])[documents["group"]]]
    aside = np.array([source in unseen for _, source in corpus.groups])[documents["group"]]
    if aside.all() or not aside.any():
        aside = np.arange(len(documents)) % 5 == 4

    def evenly(side: NDArray[np.void], most: int) -> NDArray[np.void]:
        order = side["group"].argsort(kind="stable")
        turn = np.arange(len(side)) - side["group"][order].searchsorted(side["group"][order])
        return side[order[turn.argsort(kind="stable")[:most]]]

    return evenly(documents[~aside], LEARN_FROM), evenly(documents[aside], TEST_ON)


@torch.inference_mode()
def _features(network: Network, corpus: Corpus, documents: NDArray[np.void], most: int) -> list[Floats]:
    """For each document, its pieces' features."""
    narrowed = corpus.vocabulary.narrowed(network.definition.words)
    texts = [pieces(narrowed[corpus.closed(ids)], most) for ids in corpus.read(documents)]
    flat = [piece for text in texts for piece in text]
    found = []
    for at in range(0, len(flat), 64):
        batch = flat[at : at + 64]
        ids = torch.from_numpy(np.stack([np.pad(piece, (0, PIECE - len(piece))) for piece in batch], 1))
        vectors = network(network.embedding(ids))[0].numpy()
        found += [pooled(vectors[: len(piece), n]) for n, piece in enumerate(batch)]
    return np.split(np.array(found), np.cumsum([len(text) for text in texts])[:-1]) if found else []


def _fit(by_class: list[Floats]) -> dict[str, Floats]:
    """Logistic regression in which the classes weigh the same."""
    x = torch.from_numpy(np.concatenate(by_class))
    sizes = torch.tensor([len(features) for features in by_class])
    y = torch.arange(len(sizes)).repeat_interleave(sizes)
    mean, spread = x.mean(0), x.std(0) + 1e-3
    scaled = (x - mean) / spread
    head = nn.Linear(x.shape[1], len(sizes))
    optimizer = torch.optim.LBFGS(head.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = nn.functional.cross_entropy(head(scaled), y, 1 / sizes) + PENALTY * head.weight.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    weight = head.weight.detach() / spread
    return {"weight": weight.numpy(), "bias": (head.bias.detach() - weight @ mean).numpy()}
