"""Trains our LSTM and a transformer of equal size through the same loop, on three sizes of corpus.

Usage: python benchmarks/why_lstm.py INPUT...
"""

import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from onword.models.manifest import Shape
from onword.network.torch_network import Network, State
from onword.training import pipeline
from onword.training.data.corpus import Corpus
from onword.training.network import loop
from onword.training.network.stage import new_network
from onword.training.network.team import Team
from onword.training.recipes import PRESETS, NetworkRecipe

SHAPE = Shape(words=8000, width=128, hidden=192, layers=2)
RECIPE = PRESETS["cpu"].changed(
    words=SHAPE.words, shape=SHAPE, lanes=32, steps=32, sample=1024, dropout=0.1, minutes=600
)
BUDGETS = {100_000: 4, 500_000: 3, 2_500_000: 2}  # tokens, and passes over them
RATES = (2e-3, 6e-3)  # each network gets its better one, judged on the smallest corpus
HEADS, FEED_FORWARD, MEMORY, CONTEXT = 4, 800, 64, 60


class Attention(nn.Module):
    """A pre-norm transformer block with ALiBi. Its state is the last keys and values, so it steps like the LSTM."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, FEED_FORWARD), nn.GELU(), nn.Linear(FEED_FORWARD, width)
        )
        self.slopes = nn.Buffer(4.0 ** -torch.arange(HEADS)[:, None, None])

    def forward(self, x: Tensor, state: tuple[Tensor, ...] | None) -> tuple[Tensor, tuple[Tensor, ...]]:
        queries, keys, values = self.attend(x).chunk(3, 2)
        if state:
            keys, values = torch.cat([state[0], keys]), torch.cat([state[1], values])
        distance = torch.arange(len(keys) - len(x), len(keys))[:, None] - torch.arange(len(keys))
        bias = (-self.slopes * distance).masked_fill((distance < 0) | (distance > MEMORY), -torch.inf)
        q, k, v = (part.unflatten(2, (HEADS, -1)).permute(1, 2, 0, 3) for part in (queries, keys, values))
        y = self.merge(
            nn.functional.scaled_dot_product_attention(q, k.to(q), v.to(q), bias[None]).permute(2, 0, 1, 3).flatten(2)
        )
        return y + self.feed(x + y), (keys[-MEMORY:], values[-MEMORY:])


class Transformer(Network):
    """The LSTM's embeddings and outer layers, around attention blocks."""

    def __init__(self, lstm: Network) -> None:
        super().__init__(lstm.definition)
        self.load_state_dict(lstm.state_dict())
        self.layers = nn.ModuleList(Attention(SHAPE.width) for _ in range(SHAPE.layers))

    def forward(self, embedded: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        x, after = self.dropout(self.get_submodule("norm_in")(embedded)), []
        for n, layer in enumerate(self.layers):
            y, layer_state = layer(x, state[n] if state else None)
            x = x + self.dropout(y)
            after.append(layer_state)
        return self.get_submodule("mix_out")(self.dropout(self.get_submodule("norm_out")(x))), after


def make(kind: str, corpus: Corpus, recipe: NetworkRecipe) -> Network:
    torch.manual_seed(0)
    network, _ = new_network(corpus, recipe)
    network = Transformer(network) if kind == "transformer" else network
    network.dropout.p = recipe.dropout
    return network


def first(corpus: Corpus, tokens: int) -> Corpus:
    """The same held-out documents, and only so many tokens of the others."""
    documents = corpus.draw({}, seed=0)
    documents = documents[np.cumsum(documents["end"] - documents["start"]) <= tokens]
    return replace(corpus, documents=np.concatenate([documents, corpus.held_out()]))


@torch.inference_mode()
def accuracy_ahead(network: Network, lanes: Tensor) -> list[float]:
    """How often the first, second and third token are right, when the network goes on from its own guesses."""
    right = []
    for window in lanes.unfold(0, CONTEXT + 3, 8).permute(0, 2, 1):
        vectors, state = network(network.embedding(window[:CONTEXT]))
        for target in window[CONTEXT:]:
            guess = network.logits(vectors[-1]).argmax(1)
            right.append((guess == target).float().mean().item())
            vectors, state = network(network.embedding(guess[None]), state)
    return [100 * statistics.mean(right[ahead::3]) for ahead in range(3)]


@torch.inference_mode()
def milliseconds_per_word(network: Network, tokens: Tensor) -> float:
    state: State | None = None
    times = []
    with torch.backends.mkldnn.flags(enabled=False):  # it repacks an LSTM's weights at every call
        for token in tokens:
            started = time.perf_counter()
            vectors, state = network(network.embedding(token.view(1, 1)), state)
            network.logits(vectors).softmax(2)
            times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def main(inputs: list[Path], work: Path) -> None:
    pipeline.train(inputs, work / "unused", RECIPE, work / "tokens", ["tokens"])
    torch.set_num_threads(1)
    whole = Corpus.load(work / "tokens")
    lanes = loop.validation_lanes(whole)
    rates = {kind: list(RATES) for kind in ("LSTM", "transformer")}
    print("| Tokens | Network | Parameters | Perplexity | 1 ahead | 2 ahead | 3 ahead | ms a word |")
    print("|---|---|---|---|---|---|---|---|")
    for tokens, passes in BUDGETS.items():
        corpus = first(whole, tokens)
        for kind in rates:
            runs = []
            for rate in rates[kind]:
                recipe = RECIPE.changed(rate=rate, passes=passes).network
                assert recipe
                network = make(kind, corpus, recipe)
                loop.train(
                    network,
                    loop.Passes(corpus, {}),
                    recipe,
                    work / f"{kind}-{tokens}-{rate}",
                    Team(torch.device("cpu")),
                )
                runs.append((loop.validate(network, lanes)["perplexity"], rate, network.eval()))
            perplexity, rate, network = min(runs, key=lambda run: run[0])
            rates[kind] = [rate]
            size = sum(parameter.numel() for parameter in network.parameters())
            ahead = " | ".join(f"{share:.1f}%" for share in accuracy_ahead(network, lanes))
            speed = milliseconds_per_word(network, lanes[:, 0])
            print(f"| {tokens:,} | {kind} | {size:,} | {perplexity:.1f} | {ahead} | {speed:.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main([Path(name) for name in sys.argv[1:]], Path(scratch))
