"""Runs the network on the chosen device, and on the CPU if that fails. Importing this imports torch."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch

from onword import manifest
from onword.devices import choose_device
from onword.errors import OnwordError
from onword.network import Network, State
from onword.sources import int8
from onword.vocabulary import Floats, Ids

T = TypeVar("T")


class Runner:
    def __init__(self, folder: Path, shape: manifest.Shape, device: str, warn: Callable[[str], None]) -> None:
        self.shape = shape
        self._folder, self._warn = folder, warn
        self.device = torch.device("cpu")
        try:
            self.device = choose_device(device)
            self.network = self._load()
        except (OnwordError, RuntimeError) as error:
            if device == "cpu" or (device == "auto" and self.device.type == "cpu"):
                raise
            self._fall_back(error)
        self.probabilities(self.read(torch.zeros(1, dtype=torch.int32).numpy(), None)[0][0])  # the first call is slow

    def read(self, ids: Ids, state: State | None) -> tuple[Floats, State]:
        """Step through tokens. Returns the vector that predicts each one's successor, and the last state."""

        def step() -> tuple[Floats, State]:
            here = state and [tuple(part.to(self.device) for part in layer) for layer in state]
            vectors, after = self.network(self.network.embedding(torch.tensor(ids[:, None], device=self.device)), here)
            # States are kept on the CPU, where they outlive a failing GPU.
            return vectors[:, 0].cpu().numpy(), [tuple(part.cpu() for part in layer) for layer in after]

        return self._guarded(step)

    def probabilities(self, vector: Floats) -> Floats:
        return self._guarded(
            lambda: self.network.logits(torch.from_numpy(vector).to(self.device)).softmax(0).cpu().numpy()
        )

    def _guarded(self, work: Callable[[], T]) -> T:
        # A step is too small to share out, and on a busy machine its threads would wait for each other.
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            with torch.inference_mode():
                return work()
        except RuntimeError as error:
            if self.device.type == "cpu":
                raise
            self._fall_back(error)
            return self._guarded(work)
        finally:
            torch.set_num_threads(threads)

    def _fall_back(self, error: Exception) -> None:
        self.device = torch.device("cpu")
        self.network = self._load()
        self._warn(f"The GPU cannot be used, so Onword goes on with the CPU. {str(error).partition(chr(10))[0]}")

    def _load(self) -> Network:
        with manifest.reading(self._folder):
            network = (int8.load if self.device.type == "cpu" else Network.load)(self._folder, self.shape)
        return network.to(self.device).eval()
