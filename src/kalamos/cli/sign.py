"""`kalamos sign`."""

import click

from kalamos import api
from kalamos.cli import parameters as p
from kalamos.cli.messages import print_json


@click.command()
@click.argument("query", nargs=-1, required=True)
@p.together(p.model, p.as_json)
def sign(query: list[str], model: str | None, as_json: bool) -> None:
    """Show a sign's values, with their frequencies and citations.

    QUERY is a glyph, a value, a name, a code point, or an MZL or HZL number.
    """
    reports = api.sign(" ".join(query), model)
    if as_json:
        print_json(reports)
    else:
        from kalamos.cli.tables import show_signs

        show_signs(reports)
