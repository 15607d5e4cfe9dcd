"""The processes that train one network together: those that torchrun started, or just this one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import distributed, nn

from onword.errors import OnwordError
from onword.network.devices import GpuFailed, gpu_for

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share(self, module: nn.Module) -> nn.Module:
        """The module on this process's device, with its gradients averaged over the team."""
        module = module.to(self.device)
        return nn.parallel.DistributedDataParallel(module, broadcast_buffers=False) if self.size > 1 else module

    def leaders(self, value: T) -> T:
        """The leader's value, so that all take the same rate and stop at the same step."""
        box = [value]
        if self.size > 1:
            distributed.broadcast_object_list(box, device=self.device)
        return box[0]


@contextmanager
def join_team(device_setting: str) -> Iterator[Team]:
    try:
        device = torch.device(gpu_for(device_setting) or "cpu")
    except GpuFailed as error:
        raise OnwordError(error.cause) from error
    if "RANK" not in os.environ:
        yield Team(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device := torch.device("cuda", int(os.environ["LOCAL_RANK"])))
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Team(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
