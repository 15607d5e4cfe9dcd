"""The `train` command."""

import math
from pathlib import Path
from typing import Any

import click

from onword.options import DEVICES
from onword.training.recipes import PRESETS, SMOOTHINGS, STAGES, recipe_from
from onword_server.commands.predicting import EXISTING, needing_extra

_POSITIVE = click.FloatRange(0, min_open=True)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _weights(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, float]:
    if not all("=" in pair[1:] for pair in pairs):
        raise click.BadParameter("Write it as KIND=SHARE, such as docs=0.5.")
    share = click.FloatRange(0, 1, min_open=True)
    return {kind: share(value) for kind, _, value in (pair.rpartition("=") for pair in pairs)}


@click.command()
@click.argument("inputs", nargs=-1, type=EXISTING, metavar="INPUT...")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The model's folder.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="The defaults of the other options.  [default: cpu]")
@click.option("--from", "base", metavar="MODEL", help="Go on from a finished model; `english` is the bundled one.")
@click.option("--column", metavar="NAME", help="The column of a CSV or TSV file, or JSON field, that holds the text.")
@click.option("--label-column", metavar="NAME", help="The column or field that names a text's class.")
@click.option("--language", type=_FILE, help="The language's word lists, like the bundled language.toml.")
@click.option(
    "--weight",
    "weights",
    multiple=True,
    metavar="KIND=SHARE",
    callback=_weights,
    help="Use only this share of a class in each pass.",
)
@click.option("--words", type=click.IntRange(10, 1_000_000), help="The vocabulary's size.")
@click.option(
    "--coverage", type=click.FloatRange(0, 1, min_open=True), help="Instead: the share of tokens that it covers."
)
@click.option(
    "--dictionary",
    "dictionaries",
    multiple=True,
    type=_FILE,
    help="A list of rightly spelt words, to tell misspellings by.",
)
@click.option("--order", type=click.IntRange(2, 5), help="The longest n-gram.")
@click.option("--smoothing", type=click.Choice(SMOOTHINGS))
@click.option("--min-count", type=click.IntRange(1), help="Drop n-grams that occur fewer times.")
@click.option(
    "--ngram-size",
    "ngram_megabytes",
    type=_POSITIVE,
    metavar="MB",
    help="Prune the n-gram to this size; inf keeps all.",
)
@click.option(
    "--memory",
    "memory_gigabytes",
    type=click.FloatRange(0.01, 10_000),
    metavar="GB",
    help="Memory for counting n-grams.  [default: 2]",
)
@click.option(
    "--arpa", type=click.Path(dir_okay=False, path_type=Path), help="Also write the n-gram to this ARPA file."
)
@click.option("--vectors", type=_FILE, help="Start the embeddings from a GloVe or word2vec text file.")
@click.option("--freeze-vectors/--train-vectors", default=None, help="Keep those vectors as they are.")
@click.option("--minutes", type=_POSITIVE, help="The network's time budget.")
@click.option("--passes", type=_POSITIVE, help="Its budget of passes over the input.")
@click.option("--rate", type=_POSITIVE, help="Its peak learning rate.")
@click.option("--lanes", type=click.IntRange(1), help="Texts that it reads side by side. Fewer need less memory.")
@click.option("--device", type=click.Choice(DEVICES))
@click.option("--stage", "stages", multiple=True, type=click.Choice(STAGES), help="Run only these stages.")
@click.option(
    "--work", type=click.Path(file_okay=False, path_type=Path), help="The stages' folder.  [default: OUT.work]"
)
def train(
    inputs: tuple[Path, ...], out: Path, arpa: Path | None, stages: tuple[str, ...], work: Path | None, **choices: Any
) -> None:
    """Make a model from prose files, folders, JSON Lines, CSV or TSV, compressed or not.

    If it is stopped, the same command goes on from its last checkpoint. A later stage that is run apart
    has the earlier stages' options.
    """
    with needing_extra("train"):
        from onword.training import pipeline

    options = {name: value for name, value in choices.items() if value not in (None, (), {})}
    if any(isinstance(value, float) and math.isnan(value) for value in options.values()):
        raise click.UsageError("nan is not a number that training can use.")
    if stages and "tokens" not in stages:
        options = pipeline.earlier_options(work or pipeline.work_folder(out)) | options
    with needing_extra("train"):  # the stages import torch when they start
        pipeline.train(inputs, out, recipe_from(options), work, stages, arpa, options)
