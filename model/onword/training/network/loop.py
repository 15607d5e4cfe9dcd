"""The training loop: it runs within a budget of time and passes, and resumes from its checkpoint."""

import io
import math
import time
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from tqdm import tqdm

from onword.errors import OnwordError
from onword.files.streams import replacing
from onword.network.torch_network import Network, State
from onword.training.data.corpus import Corpus
from onword.training.network.objective import Objective
from onword.training.network.team import Team
from onword.training.recipes import NetworkRecipe

CHECKPOINT_SECONDS = 120
VALIDATIONS = 20
VALIDATION_TOKENS = 32_768
WARM_UP_STEPS = 100
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"


class Passes(NamedTuple):
    """What each pass is drawn from."""

    corpus: Corpus
    weights: Mapping[str, float]  # per kind, the share of its documents
    seed: int = 0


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
    perplexity: float = math.inf  # of the weights that are kept

    def share_done(self, recipe: NetworkRecipe) -> float:
        # A slow start does not count, so that a run that its passes end gives the same model every time.
        budget, grace = 60 * recipe.minutes, min(10, 20 * recipe.minutes)
        return min(max((self.seconds - grace) / (budget - grace), (self.passes + 1e-9) / recipe.passes), 1)


def train(network: Network, passes: Passes, recipe: NetworkRecipe, checkpoint: Path, team: Team) -> Progress:
    corpus, best = passes.corpus, dict[str, Tensor]()  # the weights that were best on validation
    objective = team.share(Objective(network, torch.from_numpy(corpus.frequencies()), recipe.sample))
    optimizer = _optimizer(network, recipe)
    progress = _resume(checkpoint, network, best, optimizer, recipe, team) or Progress(passes.seed)
    torch.manual_seed(progress.seed + progress.steps + team.rank)
    validation = validation_lanes(corpus).to(team.device)
    half_precision = _half_precision_pays(team.device)
    # Under autocast, cuDNN may run an LSTM in float16, where unscaled gradients would round to nothing.
    scaler = torch.amp.GradScaler(team.device.type, enabled=half_precision and team.device.type == "cuda")

    state: State | None = None
    saved_at, clock, cpu_clock = progress.seconds, time.monotonic(), time.process_time()
    with tqdm(desc="lstm", total=1, bar_format=_BAR, mininterval=1, disable=not team.leads) as bar:
        for batch in _batches(passes, recipe, progress, team):
            optimizer.zero_grad()
            for group in optimizer.param_groups:
                group["lr"] = recipe.rate * _rate_factor(progress, recipe)
            with torch.autocast(team.device.type, torch.bfloat16, enabled=half_precision):
                loss, state = objective(batch[:-1], batch[1:], _carried(state, batch))
            scaler.scale(loss).backward()
            scaler.unscale_(optimizer)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            scaler.step(optimizer)
            scaler.update()

            progress.steps += 1
            progress.tokens += batch[1:].numel() * team.size
            progress.seconds = team.leaders(progress.seconds - clock + (clock := time.monotonic()))
            progress.cpu_seconds += (-cpu_clock + (cpu_clock := time.process_time())) * team.size
            share = progress.share_done(recipe)
            if team.leads and (share * VALIDATIONS >= len(progress.curve) + 1 or share == 1):
                point = {"tokens": progress.tokens, "loss": loss.item(), **validate(network, validation)}
                progress.curve.append(point)
                if point["perplexity"] < progress.perplexity:
                    progress.perplexity, best = point["perplexity"], deepcopy(network.state_dict())
                speed = progress.tokens / progress.seconds
                bar.set_postfix_str(f"{speed:,.0f} tokens/s, validation perplexity {point['perplexity']:.1f}")
            if team.leads and (
                progress.seconds - saved_at >= min(CHECKPOINT_SECONDS, 6 * recipe.minutes) or share == 1
            ):
                _save(checkpoint, network, best, optimizer, progress)
                saved_at = progress.seconds
            bar.update(share - bar.n)
    if progress.curve and 1.01 * progress.perplexity < progress.curve[-1]["perplexity"]:
        tqdm.write(f"lstm: later steps overfitted, so the weights at perplexity {progress.perplexity:.1f} are kept")
        network.load_state_dict(best)
    elif progress.curve:
        progress.perplexity = progress.curve[-1]["perplexity"]
    return progress


@torch.inference_mode()
def validate(network: Network, lanes: Tensor) -> dict[str, float]:
    """Perplexity and top-1 accuracy under the full softmax, rare words counting as their class."""
    network.eval()
    vectors = torch.cat([network(network.embedding(part))[0] for part in lanes[:-1].split(32, 1)], 1)
    loss = right = 0.0
    for part, targets in zip(vectors.flatten(0, 1).split(256), lanes[1:].flatten().split(256), strict=True):
        logits = network.logits(part)
        loss += nn.functional.cross_entropy(logits, targets, reduction="sum").item()
        right += (logits.argmax(1) == targets).sum().item()
    network.train()
    if not loss / lanes[1:].numel() < 100:
        raise OnwordError("Training diverged. Try a lower --rate.")
    return {"perplexity": math.exp(loss / lanes[1:].numel()), "accuracy": right / lanes[1:].numel()}


def validation_lanes(corpus: Corpus) -> Tensor:
    """Stretches from all over the held-out documents, as [time, lanes]."""
    stream = np.concatenate(list(corpus.read(np.random.default_rng(0).permutation(corpus.held_out()))))
    length = min(256, len(stream))
    lanes = stream[: len(stream) // length * length].reshape(-1, length)
    lanes = lanes[:: math.ceil(lanes.size / VALIDATION_TOKENS)]
    return torch.from_numpy(corpus.vocabulary.narrowed(corpus.network_words)[corpus.closed(lanes)].T.copy()).long()


def _half_precision_pays(device: torch.device) -> bool:
    """On a CPU, bfloat16 is four times faster with the instructions for it, and far slower without."""
    if device.type != "cpu":
        return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


def _optimizer(network: Network, recipe: NetworkRecipe) -> Optimizer:
    """Embeddings are spared weight decay, which would wipe out what rare words were given to start with."""
    inner = [p for p in network.parameters() if p.ndim == 2 and p is not network.embedding.weight]
    others = [p for p in network.parameters() if not any(p is matrix for matrix in inner)]
    groups = [{"params": inner, "weight_decay": recipe.weight_decay}, {"params": others, "weight_decay": 0.0}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.995), fused=True)


def _rate_factor(progress: Progress, recipe: NetworkRecipe) -> float:
    """A short rise, then a straight fall to nothing at the end of the budget."""
    share = progress.share_done(recipe)
    return min(max((progress.steps + 1) / WARM_UP_STEPS, 20 * share), 1) * max(1 - share, 0.01)


def _carried(state: State | None, batch: Tensor) -> State | None:
    """Lanes carry their state on, but now and then lose it, as the server does when the cursor jumps."""
    if state is None or state[0][0].shape[1] != batch.shape[1]:
        return None
    keep = torch.rand(batch.shape[1], 1, device=batch.device) > 0.02
    return [tuple(part.detach() * keep for part in layer) for layer in state]


def _batches(passes: Passes, recipe: NetworkRecipe, progress: Progress, team: Team) -> Iterator[Tensor]:
    """Batches of [steps + 1, lanes] tokens, until the budget is spent. A pass lies whole on the device."""
    corpus = passes.corpus
    narrowed = corpus.vocabulary.narrowed(corpus.network_words)
    while progress.share_done(recipe) < 1:
        stream = np.concatenate([narrowed[ids] for ids in corpus.read(corpus.draw(passes.weights, progress.seed))])
        # Small input takes fewer lanes, so that a pass is still many steps.
        count = team.size * max(1, min(recipe.lanes, len(stream) // (50 * recipe.steps * team.size)))
        lanes = torch.from_numpy(stream[: len(stream) // count * count].reshape(count, -1)[team.rank :: team.size])
        lanes = lanes.to(team.device)
        batches = max(1, (lanes.shape[1] - 1) // recipe.steps)
        while progress.batch < batches and progress.share_done(recipe) < 1:
            at = progress.batch * recipe.steps
            progress.batch += 1
            progress.passes += 1 / batches
            yield lanes[:, at : at + recipe.steps + 1].T.contiguous().long()
        progress.seed, progress.batch = progress.seed + 1, 0


def _save(path: Path, network: Network, best: dict[str, Tensor], optimizer: Optimizer, progress: Progress) -> None:
    saved = {"network": network.state_dict(), "best": best, "optimizer": optimizer.state_dict()}
    buffer = io.BytesIO()  # torch reports a full disk as an error of its own
    torch.save(saved | {"progress": asdict(progress)}, buffer)
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.getbuffer())


def _resume(
    path: Path, network: Network, best: dict[str, Tensor], optimizer: Optimizer, recipe: NetworkRecipe, team: Team
) -> Progress | None:
    """Only the leader's disk need hold the checkpoint."""
    saved = team.leaders(torch.load(path, "cpu", weights_only=True) if team.leads and path.exists() else None)
    if saved is None:
        return None
    try:
        network.load_state_dict(saved["network"])
    except RuntimeError:
        raise OnwordError(
            f"{path} is from a run with another network. Give that run's --preset, or delete it."
        ) from None
    best.update(saved.get("best", {}))
    optimizer.load_state_dict(saved["optimizer"])
    progress = Progress(**saved["progress"])
    if team.leads:
        tqdm.write(f"lstm: resuming after {progress.tokens:,} tokens, {progress.share_done(recipe):.0%} of the budget")
    return progress
