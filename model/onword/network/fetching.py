"""Adds and removes larger models. This is the only part of Onword that uses the network."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from onword.errors import OnwordError
from onword.files.home import models_folder
from onword.models import large
from onword.models.large import LargeModel
from onword.network import conversion
from onword.network.definition import define_transformer
from onword.network.onnx_runner import OnnxRunner
from onword.network.pieces import Pieces


def add(given: str, report: Callable[[str], None]) -> LargeModel:
    """From a known name, a repository on Hugging Face, or a folder. It replaces its namesake once it works."""
    source, is_local = Path(given).absolute(), Path(given, "config.json").is_file()
    if not (is_local or given.lower() in large.KNOWN or re.fullmatch(r"\w[\w.-]*/[\w.-]+", given)):
        raise OnwordError(f"{given} is not {', '.join(large.KNOWN)}, OWNER/NAME on Hugging Face, or a model's folder.")
    name = re.sub(r"[^\w.-]+", "-", source.name.lower()).strip(".-") or "model"
    home = models_folder()
    home.mkdir(parents=True, exist_ok=True)
    download = home / f".{name}.download"  # it outlives a failure, so that the next try goes on from there
    if not is_local:
        pinned = large.KNOWN.get(name, ("", None))
        repository, revision = pinned if given.lower() in (name, pinned[0].lower()) else (given, None)
        source, given = _download(repository, revision, download), repository
    report("Converting...")
    with tempfile.TemporaryDirectory(prefix=".", dir=home) as scratch:
        (new := Path(scratch, "new")).mkdir()
        conversion.convert(source, given, new)
        _try_out(LargeModel.load(new))
        if (home / name).exists():
            (home / name).rename(Path(scratch, "old"))
        new.rename(home / name)
    shutil.rmtree(download, ignore_errors=True)
    return LargeModel.load(home / name)


def remove(name: str) -> None:
    """Also what a failed download of it has left."""
    names = (name.lower(), f".{name.lower()}.download")
    if not (folders := [path for path in models_folder().glob("*") if path.name in names]):
        raise OnwordError(f"No model named {name} has been added. `onword model list` shows those that have.")
    for folder in folders:
        shutil.rmtree(folder)


def _download(repository: str, revision: str | None, folder: Path) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    try:
        info = hub.model_info(repository, revision=revision)
        names = [file.rfilename for file in info.siblings or ()]
        for name in sorted(set(names) & set(conversion.DESCRIPTIONS)):
            hub.hf_hub_download(repository, name, revision=info.sha, local_dir=folder)
        conversion.read_shape(folder, repository)  # before the large files
        for name in names:
            if "/" not in name and Path(name).match(conversion.WEIGHTS):
                hub.hf_hub_download(repository, name, revision=info.sha, local_dir=folder)
    except OnwordError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise OnwordError(
            f"{repository} could not be downloaded from Hugging Face ({cause}). Nothing was changed."
        ) from error
    return folder


def _try_out(model: LargeModel) -> None:
    try:
        runner = OnnxRunner(define_transformer(model.shape), model.folder / large.NETWORK_FILE)
        ids = np.array([model.start, *Pieces(model).encode("A test")], np.int32)
        if not np.isfinite(runner.probabilities(runner.read(ids, None)[0][-1])).all():
            raise ValueError("it gives no probabilities")
    except Exception as error:
        raise OnwordError(f"Onword cannot run {model.source}: {str(error).partition(chr(10))[0]}") from error
