"""A larger model's folder: a pretrained transformer, converted, that works beside the bundled model."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from onword.errors import OnwordError
from onword.files.home import models_folder
from onword.models import manifest

FORMAT = 1
FILE, NETWORK_FILE, TOKENIZER_FILE = "large.json", "network.safetensors", "tokenizer.json"
# Names, with their repositories and revisions on Hugging Face.
KNOWN = {
    "smollm2-135m": ("HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"),
    "smollm2-360m": ("HuggingFaceTB/SmolLM2-360M", "f8027fd0eaeea54caa13c31d31b9fdc459c38b49"),
}


@dataclass(frozen=True)
class TransformerShape:
    """The sizes of a network of Llama's family."""

    pieces: int
    width: int
    hidden: int
    layers: int
    heads: int
    groups: int  # of heads that share their keys and values
    head_size: int
    rotation_base: float
    epsilon: float
    tied: bool


@dataclass(frozen=True)
class LargeModel:
    folder: Path
    source: str
    shape: TransformerShape
    start: int  # the piece that comes before a text
    files: dict[str, int]  # name and size in bytes

    @property
    def name(self) -> str:
        return self.folder.name

    def save(self) -> None:
        fields = {name: value for name, value in asdict(self).items() if name != "folder"}
        (self.folder / FILE).write_text(json.dumps({"format": FORMAT, **fields}, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / FILE).is_file():
            raise OnwordError(f"The model {folder.name} has not been added. Run: onword model add {folder.name}")
        with manifest.reading(folder, "Add it again with `onword model add`."):
            fields = json.loads((folder / FILE).read_bytes())
            if fields.pop("format") > FORMAT:
                raise OnwordError(f"The model in {folder} was added by a newer Onword. Upgrade, or add it again.")
            manifest.check_sizes(folder, fields["files"])
            return cls(folder, **fields | {"shape": TransformerShape(**fields["shape"])})


def locate(model: str | Path | None) -> Path | None:
    """The folder of the larger model that a name or a path stands for, if it stands for one."""
    folder, name = manifest.locate(model), str(model).lower()
    if os.path.isfile(folder / manifest.FILE):  # noqa: PTH113 (pathlib raises for some bad names)
        return None
    if name in KNOWN or name in added():
        return models_folder() / name
    return folder if os.path.isfile(folder / FILE) else None  # noqa: PTH113


def added() -> list[str]:
    return sorted(path.parent.name for path in models_folder().glob(f"[!.]*/{FILE}"))
