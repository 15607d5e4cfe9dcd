"""The training loss: a full softmax, or one over a sample of the vocabulary."""

import torch
from torch import Tensor, nn

from onword.network.torch_network import Network, State


class Objective(nn.Module):
    def __init__(self, network: Network, frequencies: Tensor, sample: int | None) -> None:
        super().__init__()
        self.network = network
        self.sample = sample if sample and network.definition.tied and 2 * sample < len(frequencies) else 0
        chance = _inclusion_chances(frequencies.double() ** 0.75, self.sample or len(frequencies))
        self.cumulative = nn.Buffer(chance.cumsum(0).float(), persistent=False)
        self.log_chance = nn.Buffer(chance.log().float(), persistent=False)

    def forward(self, inputs: Tensor, targets: Tensor, state: State | None) -> tuple[Tensor, State]:
        targets = targets.flatten()
        if not self.sample:
            vectors, state = self.network(self.network.embedding(inputs), state)
            return nn.functional.cross_entropy(self.network.logits(vectors.flatten(0, 1)), targets), state

        device = targets.device
        marks = torch.arange(self.sample, device=device) + torch.rand((), device=device)
        drawn = torch.searchsorted(self.cumulative, marks).clamp(max=len(self.cumulative) - 1)
        # One lookup, because each costs a gradient as large as the whole table.
        rows = self.network.embedding(torch.cat([inputs.flatten(), targets, drawn]))
        embedded, target_rows, drawn_rows = rows.split([len(targets), len(targets), self.sample])
        vectors, state = self.network(embedded.unflatten(0, inputs.shape), state)
        vectors = vectors.flatten(0, 1)

        # Dividing by the chance of being drawn makes the sample's posterior that of the full softmax.
        bias = self.network.get_parameter("bias") - self.log_chance
        logits = nn.functional.linear(vectors, drawn_rows, bias[drawn])
        column = torch.searchsorted(drawn, targets).clamp(max=self.sample - 1)
        missing = drawn[column] != targets
        # A target that was not drawn takes the last column, the rarest word's, in its own row.
        own = ((vectors * target_rows).sum(1) + bias[targets]).to(logits.dtype)
        logits = logits.index_put((missing.nonzero()[:, 0], column.new_tensor(self.sample - 1)), own[missing])
        log_p = logits.log_softmax(1).gather(1, column.masked_fill(missing, self.sample - 1)[:, None])
        return -log_p.float().mean(), state


def _inclusion_chances(weights: Tensor, total: int) -> Tensor:
    """Chances in proportion to the weights, at most 1 each, that add up to `total`."""
    chance = torch.zeros_like(weights)
    for _ in range(30):
        sure = chance >= 1
        chance = (
            (weights * (total - sure.sum()) / weights[~sure].sum().clamp(min=1e-30)).masked_fill(sure, 1).clamp(max=1)
        )
    return chance
