"""The `onword` command. Commands import what they need when they run, so that `--help` is instant."""

import errno
import gc
import os
from typing import Any

import click

from onword.errors import OnwordError
from onword_server.commands import memory, models, predicting, training


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OnwordError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="onword", prog_name="onword")
@click.pass_context
def main(context: click.Context) -> None:
    """Offline predictive text for people who write in an editor."""
    if context.invoked_subcommand == "train":
        # On a busy machine, a thread that spins for long keeps the one that it waits for off the core.
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    else:
        # Predicting is too little work to share out, and idle pool threads spin.
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
            os.environ[name] = "1"
        os.environ["NUMPY_MADVISE_HUGEPAGE"] = "0"  # or arrays that are mostly room to grow would be resident whole
        gc.set_threshold(20_000)  # starting makes many objects and little garbage


@main.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted for clients that pass it.")
@click.option("--clientProcessId", hidden=True, expose_value=False)
@predicting.model_option
def serve(model: str | None) -> None:
    """Run the language server on stdio."""
    from onword_server.lsp.main import serve

    serve(model or "")


for command in (*predicting.COMMANDS, *memory.COMMANDS, models.model, training.train):
    main.add_command(command)
