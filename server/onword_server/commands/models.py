"""Commands that add, list and remove larger models."""

from functools import partial

import click


@click.group()
def model() -> None:
    """Add a larger model, which saves more keys and takes more time and memory."""


@model.command()
@click.argument("name")
def add(name: str) -> None:
    """Fetch and convert NAME: smollm2-135m, smollm2-360m, OWNER/NAME on Hugging Face, or a folder of that family."""
    from onword.network import fetching

    added = fetching.add(name, partial(click.echo, err=True))
    click.echo(
        f'Added {added.name}. To use it, set "model" to {added.name} in your editor, or give --model {added.name}.'
    )


@model.command("list")
def list_models() -> None:
    """Show the bundled model, those that were added, and those that can be."""
    from onword.files.home import models_folder
    from onword.models import large

    rows = {"english": "bundled, and the default"} | dict.fromkeys(large.KNOWN, "not added")
    for name in large.added():
        size = sum(path.stat().st_size for path in (models_folder() / name).iterdir())
        rows[name] = f"added: {size / 1e6:,.0f} MB in {models_folder() / name}"
    for name, state in rows.items():
        click.echo(f"{name:16}  {state}")


@model.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete a model that was added."""
    from onword.network import fetching

    fetching.remove(name)
    click.echo(f"Removed {name}.")
