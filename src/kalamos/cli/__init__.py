"""The command line. It holds no logic: each command reads its options and calls the API."""

import copy
import io
import os
import sys
from typing import Annotated

import typer

from kalamos.cli import annotate, corpus, corpus_search, models, serve, sign
from kalamos.cli.messages import show_error
from kalamos.errors import KalamosError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
annotate.register(app)
sign.register(app)
models.register(app)
serve.register(app)
corpus.register(app)
corpus_search.register(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kalamos {version('kalamos')}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Ancient texts from signs to syntax, offline."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # NumPy's own threads only slow the start: the networks run in ONNX Runtime.
    if "train" not in sys.argv[1:2]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Building every command's options takes a tenth of a cold start, so only the one in use is built.
    chosen = copy.copy(app)
    named = [entry for entry in app.registered_commands if entry.name in sys.argv[1:2]]
    chosen.registered_commands = named or app.registered_commands
    try:
        chosen(prog_name="kalamos")
    except KalamosError as error:
        show_error(error)
        sys.exit(1)
