"""Trains the network within a budget of time and passes, resuming from its checkpoint."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from tqdm import tqdm

from onword.devices import choose_device
from onword.errors import OnwordError
from onword.manifest import Manifest
from onword.network import EMBEDDING_STD, Network, State
from onword.training.corpus import CHECKPOINT, Corpus
from onword.training.files import replacing
from onword.training.objective import Objective
from onword.training.presets import Recipe
from onword.training.vectors import fit_width, read_vectors

CHECKPOINT_SECONDS = 120
VALIDATIONS = 20
VALIDATION_TOKENS = 32_768
WARM_UP_STEPS = 100


@dataclass
class Progress:
    seed: int  # of the current pass
    batch: int = 0  # within that pass
    steps: int = 0
    passes: float = 0
    tokens: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    curve: list[dict[str, float]] = field(default_factory=list)

    def share_done(self, recipe: Recipe) -> float:
        return max(self.seconds / (60 * recipe.minutes), self.passes / recipe.passes)


def run(folder: Path, recipe: Recipe) -> dict[str, Any]:
    """Leave the trained network in the folder, and return what the manifest records of it."""
    corpus = Corpus.load(folder)
    earlier = Manifest.load(recipe.base).runs if recipe.base else []
    network = _extended(recipe.base, corpus, recipe) if recipe.base else new_network(corpus, recipe)
    progress = train(network, corpus, recipe, folder, seed=1000 * len(earlier))
    network.save(folder)
    this = {"device": choose_device(recipe.device).type, **asdict(progress)}
    del this["seed"], this["batch"]
    return {"shape": asdict(network.shape), "runs": [*earlier, this]}


def _extended(base: Path, corpus: Corpus, recipe: Recipe) -> Network:
    """The base model's network, in which each new word starts as a copy of its class."""
    old = Network.load(base, Manifest.load(base).network_shape()).state_dict()
    known, size = len(old["bias"]), corpus.network_words
    classes = torch.from_numpy(corpus.vocabulary.shapes[known:size]).long()
    old["embedding.weight"] = torch.cat([old["embedding.weight"], old["embedding.weight"][classes]])
    old["bias"] = torch.cat([old["bias"], old["bias"][classes] - math.log(len(classes) + 100)])
    network = Network(replace(Manifest.load(base).network_shape(), words=size), recipe.dropout)
    network.load_state_dict(old)
    return network


def new_network(corpus: Corpus, recipe: Recipe) -> Network:
    torch.manual_seed(0)
    network = Network(replace(recipe.shape, words=corpus.network_words), recipe.dropout)
    frequencies = _frequencies(corpus, network.shape.words)
    with torch.no_grad():
        network.bias.copy_((frequencies / frequencies.sum()).log())
        if recipe.vectors:
            ids, vectors = read_vectors(recipe.vectors, corpus.vocabulary.words[: network.shape.words])
            tqdm.write(f"vectors: found {len(ids):,} of {network.shape.words:,} words in {recipe.vectors}")
            fitted = torch.from_numpy(fit_width(vectors, network.shape.width))
            network.embedding.weight[ids, : fitted.shape[1]] = fitted * EMBEDDING_STD
    return network


def train(network: Network, corpus: Corpus, recipe: Recipe, folder: Path, seed: int = 0) -> Progress:
    device = choose_device(recipe.device)
    precision = _fastest_precision(device)
    objective = Objective(network, _frequencies(corpus, network.shape.words), recipe.sample).to(device)
    optimizer = _optimizer(network)
    progress = _resume(folder / CHECKPOINT, network, optimizer) or Progress(seed)
    torch.manual_seed(progress.seed + progress.steps)
    validation = _validation_lanes(corpus, network.shape.words).to(device)

    state: State | None = None
    saved_at, clock, cpu_clock = progress.seconds, time.monotonic(), time.process_time()
    bar = tqdm(desc="lstm", total=1, bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}", mininterval=1)
    for batch in _batches(corpus, recipe, network.shape.words, progress, device):
        optimizer.zero_grad()
        for group in optimizer.param_groups:
            group["lr"] = recipe.rate * _rate_factor(progress, recipe)
        with torch.autocast(device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
            loss, state = objective(batch[:-1], batch[1:], _carried(state, batch))
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()

        progress.steps += 1
        progress.tokens += batch[1:].numel()
        progress.seconds -= clock - (clock := time.monotonic())
        progress.cpu_seconds -= cpu_clock - (cpu_clock := time.process_time())
        share = min(progress.share_done(recipe), 1)
        if share * VALIDATIONS >= len(progress.curve) + 1 or share == 1:
            perplexity, accuracy = validate(network, validation)
            point = {"tokens": progress.tokens, "loss": loss.item(), "perplexity": perplexity, "accuracy": accuracy}
            progress.curve.append(point)
            bar.set_postfix_str(f"{progress.tokens / progress.seconds:,.0f} tokens/s, perplexity {perplexity:.1f}")
        if progress.seconds - saved_at >= min(CHECKPOINT_SECONDS, 6 * recipe.minutes) or share == 1:
            _checkpoint(folder / CHECKPOINT, network, optimizer, progress)
            saved_at = progress.seconds
        bar.update(share - bar.n)
    bar.close()
    return progress


@torch.inference_mode()
def validate(network: Network, lanes: Tensor) -> tuple[float, float]:
    """Perplexity and top-1 accuracy under the full softmax, rare words counting as their class."""
    network.eval()
    vectors, _ = network(network.embedding(lanes[:-1]))
    loss = right = 0.0
    for part, targets in zip(vectors.flatten(0, 1).split(256), lanes[1:].flatten().split(256), strict=True):
        logits = network.logits(part)
        loss += nn.functional.cross_entropy(logits, targets, reduction="sum").item()
        right += (logits.argmax(1) == targets).sum().item()
    network.train()
    if not math.isfinite(loss):
        raise OnwordError("Training diverged. Try a lower --rate.")
    return math.exp(loss / lanes[1:].numel()), right / lanes[1:].numel()


def _frequencies(corpus: Corpus, size: int) -> Tensor:
    return torch.from_numpy(np.bincount(corpus.vocabulary.narrowed(size), corpus.vocabulary.counts) + 1).float()


def _fastest_precision(device: torch.device) -> torch.dtype:
    """On a CPU, bfloat16 is four times faster with the instructions for it and far slower without."""
    if device.type != "cpu":
        return torch.bfloat16 if device.type == "cuda" and torch.cuda.is_bf16_supported() else torch.float32

    def seconds(precision: torch.dtype) -> float:
        matrix, started = torch.ones(512, 512, dtype=precision), time.process_time()
        matrix @ matrix
        return time.process_time() - started

    return min((torch.float32, torch.bfloat16), key=lambda precision: min(seconds(precision) for _ in range(5)))


def _optimizer(network: Network) -> Optimizer:
    """Embeddings are spared weight decay, which would wipe out what rare words were given to start with."""
    inner = [p for p in network.parameters() if p.ndim == 2 and p is not network.embedding.weight]
    others = [p for p in network.parameters() if not any(p is matrix for matrix in inner)]
    groups = [{"params": inner, "weight_decay": 0.05}, {"params": others, "weight_decay": 0.0}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.995), fused=True)


def _rate_factor(progress: Progress, recipe: Recipe) -> float:
    """A short rise, then a straight fall to nothing at the end of the budget."""
    return min((progress.steps + 1) / WARM_UP_STEPS, 1) * max(1 - progress.share_done(recipe), 0.01)


def _carried(state: State | None, batch: Tensor) -> State | None:
    """Lanes carry their state on, but now and then lose it, as the server does when the cursor jumps."""
    keep = torch.rand(batch.shape[1], 1, device=batch.device) > 0.02
    return state and [(hidden.detach() * keep, cell.detach() * keep) for hidden, cell in state]


def _batches(corpus: Corpus, recipe: Recipe, size: int, progress: Progress, device: torch.device) -> Iterator[Tensor]:
    """Batches of [steps + 1, lanes] tokens, until the budget is spent. A pass lies whole on the device."""
    narrowed = corpus.vocabulary.narrowed(size)
    while progress.share_done(recipe) < 1:
        stream = np.concatenate([narrowed[ids] for ids in corpus.read(corpus.draw(recipe.weights, progress.seed))])
        # Small input takes fewer lanes, so that a pass is still many steps.
        count = max(1, min(recipe.lanes, len(stream) // (50 * recipe.steps)))
        lanes = torch.from_numpy(stream[: len(stream) // count * count].reshape(count, -1)).to(device)
        batches = max(1, (lanes.shape[1] - 1) // recipe.steps)
        while progress.batch < batches and progress.share_done(recipe) < 1:
            at = progress.batch * recipe.steps
            progress.batch += 1
            progress.passes += 1 / batches
            yield lanes[:, at : at + recipe.steps + 1].T.contiguous().long()
        progress.seed, progress.batch = progress.seed + 1, 0


def _validation_lanes(corpus: Corpus, size: int) -> Tensor:
    documents = corpus.held_out() if len(corpus.held_out()) else corpus.documents
    stream = np.concatenate(list(corpus.read(np.random.default_rng(0).permutation(documents))))
    length = min(256, len(stream))
    lanes = stream[: len(stream) // length * length].reshape(-1, length)
    lanes = lanes[:: math.ceil(lanes.size / VALIDATION_TOKENS)]
    return torch.from_numpy(corpus.vocabulary.narrowed(size)[corpus.closed(lanes)].T.copy()).long()


def _checkpoint(path: Path, network: Network, optimizer: Optimizer, progress: Progress) -> None:
    saved = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "progress": asdict(progress)}
    with replacing(path) as scratch:
        torch.save(saved, scratch)


def _resume(path: Path, network: Network, optimizer: Optimizer) -> Progress | None:
    if not path.exists():
        return None
    saved = torch.load(path, map_location="cpu", weights_only=True)
    network.load_state_dict(saved["network"])
    optimizer.load_state_dict(saved["optimizer"])
    progress = Progress(**saved["progress"])
    tqdm.write(f"lstm: resuming after {progress.tokens:,} tokens")
    return progress
