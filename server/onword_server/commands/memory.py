"""Commands that teach, show and erase personal memory."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onword_server.commands.predicting import EXISTING, json_option, model_option

if TYPE_CHECKING:
    from onword.memory.store import Store


def _store() -> "Store":
    from onword.files.home import data_folder
    from onword.memory.store import Store

    return Store(data_folder(), lambda message: click.echo(message, err=True))


@click.command()
@click.argument("paths", nargs=-1, required=True, type=EXISTING, metavar="PATH...")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip files that match this .gitignore pattern.")
@model_option
def learn(paths: tuple[Path, ...], exclude: tuple[str, ...], model: str | None) -> None:
    """Teach personal memory your existing writing: files, or the prose files in folders."""
    from onword.memory.learning import learn

    files, words, known = learn(paths, exclude, _store(), model)
    click.echo(f"Learned {words:,} words from {files:,} files." + (f" {known:,} were learned before." if known else ""))


@click.command()
@click.argument("word", required=False)
@click.option("--undo", is_flag=True, help="Let WORD be offered again.")
@click.option("--all", "everything", is_flag=True, help="Erase all memory, and the list of forgotten words.")
def forget(word: str | None, undo: bool, everything: bool) -> None:
    """Erase WORD from personal memory, and stop it being offered, in running editors too."""
    if everything == (word is not None) or (everything and undo):
        raise click.UsageError("Give a WORD, or --all alone.")
    if word is None:
        _store().erase()
        click.echo("Erased all personal memory.")
    elif undo:
        click.echo(f"{word} can be offered again." if _store().allow(word) else f"{word} was not forgotten.")
    else:
        _store().forget(word)
        click.echo(f"Forgot {word}. `onword forget --undo` lets it be offered again.")


@click.command()
@click.option("-n", type=click.IntRange(0), default=30, help="How many entries to show.")
@json_option
def memory(n: int, as_json: bool) -> None:
    """Show what personal memory holds. --json exports all of it."""
    store = _store()
    grams = sorted(store.grams(), key=lambda gram: -gram.weight)
    if as_json:
        click.echo(json.dumps([gram._asdict() for gram in grams], ensure_ascii=False))
        return
    click.echo(f"{store.path}: {len(grams):,} entries, {len(store.forgotten().hashes):,} forgotten words")
    for gram in grams[:n]:
        click.echo(f"{gram.times:8}  {gram.text}")


COMMANDS = (learn, forget, memory)
