"""The one interface through which any network is run, and the choice of a runtime for it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from onword.models import manifest
from onword.models.vocabulary import Floats, Ids
from onword.network import devices
from onword.network.definition import Definition


class Runner(Protocol):
    definition: Definition
    device: str

    def read(self, ids: Ids, state: Any) -> tuple[Floats, Any]:
        """Read tokens on from a state that this runner returned earlier, or from None at the start of a text.

        Any states that were read on from that one earlier may be spoilt by it. A call takes 128 tokens at most.
        Returns, for each token, the vector that predicts the next one; and the state after the last.
        """

    def probabilities(self, vector: Floats) -> Floats:
        """Of each token coming next."""


def load_runner(definition: Definition, path: Path, device: str, warn: Callable[[str], None]) -> Runner:
    """On the GPU that the `device` setting asks for, if that works; otherwise on the CPU."""
    try:
        if gpu := devices.gpu_for(device):
            from onword.network.torch_runner import TorchRunner

            return TorchRunner(definition, path, gpu)
    except devices.GpuFailed as error:
        warn(str(error))
    from onword.network.onnx_runner import OnnxRunner

    with manifest.reading(path.parent):
        return OnnxRunner(definition, path)
