"""Runs the stages of training in a work folder, and puts the finished model in its place."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from onword.errors import OnwordError
from onword.files.streams import replacing
from onword.models import gate, language, manifest, ngram
from onword.models.manifest import Manifest, Shape
from onword.models.model import CLASSIFIER, MISSPELLINGS, REPORT, Model
from onword.models.vocabulary import Vocabulary
from onword.training.data import reading
from onword.training.data import stage as tokens_stage
from onword.training.data.corpus import CHECKPOINT
from onword.training.ngram import stage as ngram_stage
from onword.training.ngram.arpa import write_arpa
from onword.training.recipes import STAGES, Recipe
from onword.training.report import write_report

_NEEDS = {"tokens": (), "ngram": ("tokens",), "lstm": ("tokens",), "gate": ("tokens", "ngram", "lstm")}
_MODEL_FILES = (
    Vocabulary.FILE,
    Vocabulary.ARRAYS,
    language.FILE,
    MISSPELLINGS,
    ngram.FOLDER,
    manifest.NETWORK_FILE,
    gate.FILE,
    CLASSIFIER,
)
_OPTIONS = "options.json"  # also marks a work folder as ours
SMALL_CORPUS = 10_000_000  # tokens


def work_folder(out: Path) -> Path:
    return out.resolve().with_name(f"{out.resolve().name}.work")


def earlier_options(work: Path) -> dict[str, Any]:
    """The options that the stages so far were run with."""
    return dict(json.loads((work / _OPTIONS).read_bytes())) if (work / _OPTIONS).exists() else {}


def train(
    inputs: Sequence[Path], out: Path, recipe: Recipe, work: Path | None = None, stages: Sequence[str] = (),
    arpa: Path | None = None, options: Mapping[str, Any] | None = None,
) -> None:  # fmt: skip
    """With no `stages`, run all that are not done. The gate's stage ends with the model in `out`.

    `options` are kept in the work folder, for later stages to make their recipe from.
    """
    out = out.resolve()
    folder = _Work(work or work_folder(out), recipe, options or {})
    if not (out / manifest.FILE).exists() and out.exists() and any(out.iterdir()):
        raise OnwordError(f"{out} holds other files and no model. Name a new or empty folder for --out.")
    if "RANK" in os.environ and tuple(stages) != ("lstm",):
        raise OnwordError("Under torchrun, run the network's stage alone: --stage lstm.")

    files = reading.input_files(inputs, recipe.data.column)
    for stage in STAGES:
        if stage in (stages or STAGES) and (stage != "lstm" or recipe.network):
            folder.run(stage, files)
    if "gate" in (stages or STAGES):
        _publish(folder.path, out)
        if not stages and not work:
            shutil.rmtree(folder.path)
        tqdm.write(f"The model is in {out}, and its report in {out / REPORT}.")
    if arpa:
        done = folder.path if folder.record("ngram") else out
        counted = folder.record("ngram").get("result") or Manifest.load(out).ngram  # a blend has its base's order
        write_arpa(Vocabulary.load(done, language.Language()), ngram.NGram.load(done, counted["order"]), arpa)


class _Work:
    """The work folder. Each finished stage leaves its files there, and a record of itself."""

    def __init__(self, path: Path, recipe: Recipe, options: Mapping[str, Any]) -> None:
        self.path, self.recipe, self._options = path, recipe, options

    def record(self, stage: str) -> dict[str, Any]:
        path = self.path / f"{stage}.json"
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    def run(self, stage: str, files: list[Path]) -> None:
        for needed in _NEEDS[stage]:
            if not self.record(needed) and (needed != "lstm" or self.recipe.network):
                raise OnwordError(f"The {stage} stage needs the {needed} stage, which has not been run in {self.path}.")
        choices = self.recipe.choices_of(stage)
        if stage == "tokens":
            if not files:
                raise OnwordError("Name the files or folders to train on.")
            choices["input"] = str([(path.name, path.stat().st_size, path.stat().st_mtime) for path in files])
        if self.record(stage).get("choices") == choices:
            return
        if stage == "tokens" and (self.path / CHECKPOINT).exists():
            raise OnwordError(
                f"{self.path} holds an unfinished run with other input or options. Delete it, or give --work."
            )
        self._claim()
        for outdated in STAGES:
            if outdated == stage or stage in _NEEDS[outdated]:
                (self.path / f"{outdated}.json").unlink(missing_ok=True)
        if (result := self._result(stage, files)) is not None:
            with replacing(self.path / f"{stage}.json") as scratch:
                scratch.write_text(json.dumps({"choices": choices, "result": result}), encoding="utf-8")
            if stage == "lstm":
                (self.path / CHECKPOINT).unlink(missing_ok=True)

    def _claim(self) -> None:
        """The folder is emptied and deleted later, so it must be ours."""
        if self.path.exists() and any(self.path.iterdir()) and not (self.path / _OPTIONS).exists():
            raise OnwordError(f"{self.path} holds other files. Name a new or empty folder with --work.")
        self.path.mkdir(parents=True, exist_ok=True)
        if os.environ.get("LOCAL_RANK", "0") == "0":
            with replacing(self.path / _OPTIONS) as scratch:
                scratch.write_text(json.dumps(self._options, default=str), encoding="utf-8")

    def _result(self, stage: str, files: list[Path]) -> dict[str, Any] | None:
        """None in all but one process of a distributed run."""
        recipe = self.recipe
        if stage == "tokens":
            for name in _MODEL_FILES:
                _remove(self.path / name)
            return tokens_stage.run(
                reading.read_texts(files, recipe.data.column, recipe.data.label_column), self.path, recipe
            )
        if stage == "ngram":
            return ngram_stage.run(self.path, recipe)
        if stage == "lstm":
            from onword.training.network import stage as lstm_stage

            return lstm_stage.run(self.path, recipe)
        return self._finish()

    def _finish(self) -> dict[str, Any]:
        network, corpus = self.record("lstm").get("result", {}), self.record("tokens")["result"]
        shape = Shape(**network["shape"]) if network else None
        described = Manifest(self.record("ngram")["result"], corpus, shape, network.get("runs", []))
        for name in (gate.FILE, CLASSIFIER):
            _remove(self.path / name)
        if self.recipe.mixes:
            from onword.training.gate import classifier as classifier_stage
            from onword.training.gate import stage as gate_stage

            described.save(self.path)
            described = replace(described, gate=gate_stage.run(Model.load(self.path), self.recipe))
            if shape and self.recipe.data.label_column:
                described = replace(described, classifier=classifier_stage.run(self.path, shape))
            if corpus["tokens"] < SMALL_CORPUS:
                # The gate has had its unseen text. A small corpus cannot spare it from the counts.
                (self.path / "ngram.json").unlink()
                described = replace(described, ngram=ngram_stage.run(self.path, self.recipe, with_held_out=True))
        parts = [path for name in _MODEL_FILES for path in (self.path / name, *(self.path / name).glob("*"))]
        parts.remove(self.path / language.FILE)  # its owner may edit it
        sizes = {
            path.relative_to(self.path).as_posix(): path.stat().st_size for path in sorted(parts) if path.is_file()
        }
        replace(described, files=sizes).save(self.path)
        write_report(Model.load(self.path))
        return {}


def _publish(work: Path, out: Path) -> None:
    """Build the new folder beside the old one, and swap them. Files of the user's in the old one stay."""
    new, old = (out.with_name(f".{out.name}.onword-{age}") for age in ("new", "old"))
    _remove(new)
    ours = {*_MODEL_FILES, manifest.FILE, REPORT}
    if out.exists():
        shutil.copytree(out, new, symlinks=True, ignore=lambda folder, _: ours if Path(folder) == out else ())
    shutil.copytree(
        work, new, dirs_exist_ok=True, ignore=lambda folder, names: set(names) - ours if Path(folder) == work else ()
    )
    if out.exists():
        _remove(old)
        out.rename(old)
    new.rename(out)
    _remove(old)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
