"""`kalamos serve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The corpus file; by default, one in your data folder."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any port that is free.")] = 8457,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="FOLDER", help="A model to use in place of the shipped one. May be repeated."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    host: Annotated[
        str, typer.Option(help="The address to listen at. Beyond loopback it needs --token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="KALAMOS_TOKEN", help="A secret that every request must carry.")
    ] = None,
) -> None:
    """Read, correct and retrain in the browser."""
    from kalamos.web import server

    server.serve(
        corpus, host, port, token, model or (), browser, lambda text: print(text, file=sys.stderr, flush=True)
    )
