"""`kalamos sign`."""

from typing import Annotated

import typer

from kalamos import api
from kalamos.cli import parameters as p
from kalamos.cli.messages import print_json


def register(app: typer.Typer) -> None:
    app.command()(sign)


def sign(
    query: Annotated[
        list[str], typer.Argument(help="A glyph, value, name, code point, or MZL or HZL number.")
    ],
    model: p.ModelName = None,
    as_json: p.AsJson = False,
) -> None:
    """Show a sign's values, with their frequencies and citations."""
    reports = api.sign(" ".join(query), model)
    if as_json:
        print_json(reports)
        return
    from kalamos.cli.tables import show_table

    for report in reports:
        print(*filter(None, (report.glyph, report.name, *report.code_points, *report.numbers)), sep="  ")
        rows = [
            [value.value, value.count, value.periods, value.citations]
            for value in report.values
            if value.count
        ]
        if rows:
            show_table(["value", "count", "by period", "for example"], rows)
        if others := [value.value for value in report.values if not value.count]:
            print(f"Not attested in the training texts: {', '.join(others)}\n")
