"""Commands that use a model."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onword.options import DEVICES

if TYPE_CHECKING:
    from onword import Predictor

model_option = click.option("--model", metavar="DIR", help="A model folder, instead of the bundled English one.")
device_option = click.option("--device", type=click.Choice(DEVICES), default="auto", help="Where the LSTM runs.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
EXISTING = click.Path(exists=True, path_type=Path)


def load(model: str | None, device: str, memory: bool = False) -> "Predictor":
    from onword import Predictor

    return Predictor(model, device, memory=memory, warn=lambda message: click.echo(message, err=True))


@click.command()
@click.argument("text")
@click.option("-n", type=click.IntRange(1, 1000), default=5, help="How many words.")
@click.option("--language", default="markdown", help="The text's format, as an editor's language id.")
@model_option
@device_option
@json_option
def predict(text: str, n: int, language: str, model: str | None, device: str, as_json: bool) -> None:
    """Print the likeliest words at the end of TEXT.

    End it with a space for the next word, or without for the rest of this one.
    """
    from onword.text import formats

    if formats.for_language(language) is None:
        raise click.BadParameter(f"Onword does not know {language!r}.", param_hint="--language")
    candidates = load(model, device, memory=True).suggest(text, n=n, language=language)
    if as_json:
        click.echo(json.dumps([{"word": c.word, "probability": c.probability} for c in candidates], ensure_ascii=False))
    else:
        width = max((len(candidate.word) for candidate in candidates), default=0)
        for candidate in candidates:
            click.echo(f"{candidate.word:{width}}  {candidate.probability:.4f}")


@click.command()
@click.argument("text")
@click.option("--words", type=click.IntRange(1, 10_000), default=50, help="How many words to add.")
@click.option("--temperature", type=click.FloatRange(0, 10), default=0.0, help="0 is greedy; 1 follows the model.")
@click.option("--seed", type=int, help="Makes a sampled text repeatable.")
@model_option
@device_option
def generate(text: str, words: int, temperature: float, seed: int | None, model: str | None, device: str) -> None:
    """Print TEXT with a continuation."""
    click.echo(text + load(model, device).generate(text, words, temperature, seed))


@click.command()
@model_option
@device_option
def info(model: str | None, device: str) -> None:
    """Show the model, its layers and sizes, the device and the data folder."""
    from onword.home import data_folder
    from onword.summary import describe_model
    from onword_server import version

    predictor = load(model, device)
    rows = [("version", version()), *describe_model(predictor.model)]
    for name, value in [*rows, ("device", predictor.status.device), ("data folder", data_folder())]:
        click.echo(f"{name:28}{value}")


COMMANDS = (predict, generate, info)
