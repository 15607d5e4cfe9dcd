"""Commands that teach, show and erase personal memory."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from onword.errors import OnwordError
from onword_server.commands.predicting import EXISTING, json_option, model_option

if TYPE_CHECKING:
    from onword.memory.store import Gram, Store

T = TypeVar("T")
_warn = partial(click.echo, err=True)
place_option = click.option(
    "--place", metavar="PLACE", help="Only this folder's places, or one of: mail, unnamed, learned, earlier."
)


def _in_every_store(action: Callable[["Store"], T]) -> list[T]:
    """Sandboxed editors have memories of their own. A failure in one does not spare the others."""
    from onword.files.home import all_data_folders
    from onword.memory.store import Store

    results, failures = [], []
    for folder in all_data_folders():
        try:
            results.append(action(Store(folder, _warn)))
        except OnwordError as error:
            failures.append(str(error))
    if failures:
        raise OnwordError("\n".join(failures))
    return results


def _places_meant(store: "Store", given: str) -> list[str]:
    """The place of that name; or those in that folder, and the one that the folder lies in."""
    from onword.files import places
    from onword.memory import schema

    known = store.places()
    if given in (places.MAIL, places.UNNAMED, schema.LEARNED, schema.EARLIER):
        return [given] if given in known else []
    folder = places.real(Path(given))
    top = str(places.top_of(folder)) if folder.is_dir() else None  # a slip must not stand for the repository
    return [name for name in known if name == top or Path(name).is_relative_to(folder)]


@click.command()
@click.argument("paths", nargs=-1, required=True, type=EXISTING, metavar="PATH...")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip files that match this .gitignore pattern.")
@model_option
def learn(paths: tuple[Path, ...], exclude: tuple[str, ...], model: str | None) -> None:
    """Teach personal memory your existing writing, to be offered everywhere: files, or the prose files in folders."""
    from onword.files.home import data_folder
    from onword.memory.learning import learn
    from onword.memory.store import Store
    from onword.models import large, manifest
    from onword.models.model import Model

    vocabulary = Model.load(manifest.locate(None if large.locate(model) else model)).vocabulary
    files, words, known = learn(paths, exclude, Store(data_folder(), _warn), vocabulary, _warn)
    click.echo(f"Learned {words:,} words from {files:,} files." + (f" {known:,} were learned before." if known else ""))


@click.command()
@click.argument("word", required=False)
@click.option("--undo", is_flag=True, help="Let WORD be offered again.")
@place_option
@click.option("--all", "everything", is_flag=True, help="Erase all memory, and the list of forgotten words.")
def forget(word: str | None, undo: bool, place: str | None, everything: bool) -> None:
    """Erase WORD from personal memory, and stop it being offered, in running editors too. Or erase a whole place."""
    if [word is not None, bool(place), everything].count(True) != 1 or (undo and word is None):
        raise click.UsageError("Give one of WORD, --place and --all.")
    if word is not None and undo:
        was_forgotten = any(_in_every_store(lambda store: store.allow(word)))
        click.echo(f"{word} can be offered again." if was_forgotten else f"{word} was not forgotten.")
    elif word is not None:
        _in_every_store(lambda store: store.forget(word))
        click.echo(f"Forgot {word}. `onword forget --undo` lets it be offered again.")
    elif place:

        def erase(store: "Store") -> list[str]:
            store.erase(meant := _places_meant(store, place))  # even if none is known, a save may be on its way
            return meant

        if not (erased := {name for names in _in_every_store(erase) for name in names}):
            raise OnwordError(f"Nothing was erased: memory has no place {place}. `onword memory` lists its places.")
        click.echo("\n".join(f"Erased {name}" for name in sorted(erased)))
        left = {gram.place for grams in _in_every_store(lambda store: store.grams()) for gram in grams}
        for name in sorted(left & {"learned", "earlier"}):
            click.echo(
                f"The {name} entries have no place, and were kept. To erase them too: onword forget --place {name}"
            )
    else:
        _in_every_store(lambda store: store.erase())
        click.echo("Erased all personal memory.")


@click.command()
@click.option("-n", type=click.IntRange(0), default=30, help="How many entries to show.")
@place_option
@json_option
def memory(n: int, place: str | None, as_json: bool) -> None:
    """Show what personal memory holds, and where it was typed. --json exports all of it."""

    def read(store: "Store") -> list["Gram"]:
        meant = _places_meant(store, place) if place else None
        grams = [gram for gram in store.grams() if meant is None or gram.place in meant]
        if not as_json:
            click.echo(f"{store.path}: {len(grams):,} entries, {len(store.forgotten().hashes):,} forgotten words")
        return grams

    grams = sorted((gram for grams in _in_every_store(read) for gram in grams), key=lambda gram: -gram.weight)
    if as_json:
        click.echo(json.dumps([gram._asdict() for gram in grams]))
        return
    click.echo("\n entries  place")
    for name, entries in Counter(gram.place for gram in grams).most_common():
        click.echo(f"{entries:8}  {name}")
    click.echo("\n   times  words")
    for gram in grams[:n]:
        click.echo(f"{gram.times:8}  {gram.text:32}  {gram.place}")


COMMANDS = (learn, forget, memory)
