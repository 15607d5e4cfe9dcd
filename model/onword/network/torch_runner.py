"""Runs a network on a GPU, with torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from onword.models import manifest
from onword.models.vocabulary import Floats, Ids
from onword.network.definition import Definition
from onword.network.devices import GpuFailed
from onword.network.torch_network import Network


class TorchRunner:
    """Raises GpuFailed whenever the device does not do its work."""

    def __init__(self, definition: Definition, path: Path, device: str) -> None:
        self.definition, self.device = definition, device
        with manifest.reading(path.parent):
            network = Network.load(definition, path)
        with _on_device():
            self._network = network.to(device).eval()
        self.probabilities(self.read(np.zeros(1, np.int32), None)[0][0])  # the first call is slow

    def read(self, ids: Ids, state: Any) -> tuple[Floats, Any]:
        with _on_device():
            embedded = self._network.embedding(torch.tensor(ids[:, None], device=self.device))
            vectors, state = (self._network.attend if self.definition.attention else self._network)(embedded, state)
            return vectors[:, 0].cpu().numpy(), state

    def probabilities(self, vector: Floats) -> Floats:
        with _on_device():
            return self._network.logits(torch.tensor(vector, device=self.device)).softmax(0).cpu().numpy()


@contextmanager
def _on_device() -> Iterator[None]:
    try:
        with torch.no_grad():
            yield
    except RuntimeError as error:
        raise GpuFailed(error) from error
