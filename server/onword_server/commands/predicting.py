"""Commands that use a model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onword.options import DEVICES

if TYPE_CHECKING:
    from onword import Predictor

model_option = click.option("--model", metavar="MODEL", help="A model's folder, or the name of an added one.")
device_option = click.option("--device", type=click.Choice(DEVICES), default="auto", help="Where the LSTM runs.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
EXISTING = click.Path(exists=True, path_type=Path)


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f'This command needs {error.name}. In a clone of Onword, run: pip install ".[{extra}]"'
        raise click.ClickException(message) from error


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
    from onword.files.home import data_folder
    from onword.models.summary import describe_model
    from onword.network import devices
    from onword_server import version

    predictor, asked = load(model, device), device
    device = predictor.status.device
    if device == "cpu" and asked == "auto" and devices.has_card():
        device += f". To use this computer's GPU, Onword needs a torch built for it. {devices.INSTALL}"
    rows = [("version", version()), *describe_model(predictor.model)]
    rows += [("larger model", predictor.status.large)] if predictor.status.large else []
    for name, value in [*rows, ("device", device), ("data folder", data_folder())]:
        click.echo(f"{name:28}{value}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@model_option
@device_option
def classify(file: Path, model: str | None, device: str) -> None:
    """Print each class of text with the probability that FILE is of it, likeliest first."""
    from onword.files.streams import open_text
    from onword.text import formats

    format = formats.for_path(file)
    with open_text(file) as opened:
        text = opened.read(1_000_000)
    for name, probability in load(model, device).classify(text, language=format.name if format else "plaintext"):
        click.echo(f"{name} {probability:.4f}")


@click.command("eval")
@click.argument("inputs", nargs=-1, required=True, type=EXISTING, metavar="INPUT...")
@click.option("--workspace", type=click.Path(exists=True, file_okay=False), help="The writer's other files.")
@click.option("--column", metavar="NAME", help="The column of a CSV or TSV file that holds the text.")
@click.option("--words", type=click.IntRange(1), default=3000, help="Stop after this many words.")
@model_option
@device_option
@json_option
def evaluate(
    inputs: tuple[Path, ...], workspace: str | None, column: str | None, words: int, model: str | None, device: str,
    as_json: bool,
) -> None:  # fmt: skip
    """Show what Onword would save on your own texts, and what each source adds."""
    from onword.editing.evaluation import evaluate
    from onword.training.data.reading import input_files, read_texts

    files = input_files(inputs, column)
    predictor = load(model, device)
    predictor.desk.set_workspace([Path(workspace).resolve()] if workspace else [])
    texts = ((text.text, text.format, path.resolve()) for path in files for text in read_texts([path], column))
    tallies = evaluate(predictor, texts, words)
    if not tallies or not tallies["n-gram"].words:
        raise click.ClickException("The input holds no prose.")
    rows = {name: tally.figures() for name, tally in tallies.items()}
    if as_json:
        click.echo(json.dumps(rows))
        return
    click.echo(f"{tallies['n-gram'].words:<12,}words" + "".join(f"{name:>12}" for name in rows["n-gram"]))
    for name, figures in rows.items():
        click.echo(
            f"{name:17}" + "".join(f"{value:12.1f}" if value is not None else " " * 12 for value in figures.values())
        )
    click.echo(
        "\nAll but perplexity are percentages. saved@5: keys saved with a list of 5. top-3: next word in the first 3."
    )


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="0 takes any free one.")
@click.option("--open/--no-open", "open_browser", default=True, help="Open the page in your browser.")
@model_option
@device_option
def playground(port: int, open_browser: bool, model: str | None, device: str) -> None:
    """Try a model in a web page that only this computer can reach."""
    from onword import Predictor

    with needing_extra("playground"):
        from onword_server.playground.app import serve

    serve(Predictor(model, device, background=True), port, open_browser)


COMMANDS = (predict, generate, info, classify, evaluate, playground)
