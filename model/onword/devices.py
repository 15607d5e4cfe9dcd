"""Chooses where the network runs."""

from collections.abc import Callable

import torch

from onword.errors import OnwordError


def choose_device(setting: str) -> torch.device:
    usable: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    for name in usable if setting == "auto" else [setting]:
        if usable[name]():
            return torch.device(name)
    raise OnwordError(f"The device {setting} is not available to torch {torch.__version__}.")
