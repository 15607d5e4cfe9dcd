"""Finds out whether there is a GPU to use. torch is slow to import, so it is asked only once a card is found."""

import ctypes
import os
from importlib.util import find_spec
from pathlib import Path

from onword.errors import OnwordError

INSTALL = 'In a clone of Onword, run: pipx install --force ".[gpu]"'


class GpuFailed(OnwordError):
    def __init__(self, cause: object) -> None:
        self.cause = str(cause).partition("\n")[0]
        super().__init__(f"The GPU cannot be used, so Onword goes on with the CPU. {self.cause}")


def gpu_for(setting: str) -> str | None:
    """torch's name for the GPU that the `device` setting stands for, or None for the CPU."""
    if setting == "cpu" or (setting == "auto" and not (find_spec("torch") and has_card())):
        return None
    if not find_spec("torch"):
        raise GpuFailed(f"It needs torch. {INSTALL}")
    try:
        import torch
    except Exception as error:
        raise GpuFailed(error) from error
    if setting == "auto":
        return "cuda" if torch.cuda.is_available() else None
    if not getattr(torch, setting).is_available():
        raise GpuFailed(f"The device {setting} is not available to torch {torch.__version__}.")
    return setting


def has_card() -> bool:
    """Whether NVIDIA's driver reports a card, or AMD's is present, which torch also calls CUDA."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return Path("/dev/kfd").exists()
    count = ctypes.c_int()
    return driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value > 0
