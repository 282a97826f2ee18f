"""The commands that ask a corpus file: `search` and `lemma`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from kalamos.cli import parameters as p
from kalamos.cli.annotate import check_output, emit
from kalamos.cli.corpus import CorpusFile, Destination, ReportFormat, pairs_of
from kalamos.cli.messages import Messages
from kalamos.errors import KalamosError

if TYPE_CHECKING:
    from kalamos.corpus.hits import Count

_FIRST_PAGE = 50

_Filter = Annotated[
    list[str] | None, Option(help="Only texts with this value. Repeatable.", rich_help_panel="Filters")
]
_Where = Annotated[
    list[str] | None,
    Option(metavar="FIELD=VALUE", help="A filter on any field of the metadata.", rich_help_panel="Filters"),
]
_Preserved = Annotated[
    bool, Option("--preserved", help="Leave out editors' restorations.", rich_help_panel="Filters")
]
_Confirmed = Annotated[
    bool, Option("--confirmed", help="Leave out models' guesses.", rich_help_panel="Filters")
]
_Plot = Annotated[Path | None, Option("--plot", "--chart", metavar="FILE.svg", help="Draw the counts.")]
_TimeLimit = Annotated[float, Option(min=0, metavar="SECONDS", help="Stop a query that takes longer.")]


def register(app: typer.Typer) -> None:
    for command in (search, lemma):
        app.command(command.__name__, rich_help_panel="Corpora")(command)


def search(
    query: Annotated[str, Argument(help="Words, signs, a CQL pattern or a Grew pattern.")],
    corpus: CorpusFile,
    signs: Annotated[bool, Option("--signs", help="Find these signs, whatever their reading.")] = False,
    parallels: Annotated[bool, Option("--parallels", help="Find the passages most like this line.")] = False,
    kind: Annotated[
        str | None, Option(help="words, signs, cql or grew, if the query does not show it.")
    ] = None,
    by: Annotated[
        list[str] | None, Option("--by", metavar="FIELD", help="Count by period, lemma, V.lemma… Repeatable.")
    ] = None,
    count: Annotated[bool, Option("--count", help="Give only the number of hits.")] = False,
    plot: _Plot = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="The most hits; in a terminal, 50.")] = None,
    offset: Annotated[int, Option(min=0, metavar="N", help="Skip this many hits.")] = 0,
    context: Annotated[int, Option(min=0, max=200, metavar="N", help="Words on either side.")] = 5,
    to: ReportFormat = None,
    output: p.Output = None,
    period: _Filter = None,
    genre: _Filter = None,
    place: _Filter = None,
    project: _Filter = None,
    where: _Where = None,
    preserved: _Preserved = False,
    confirmed: _Confirmed = False,
    time_limit: _TimeLimit = 30,
) -> None:
    """Search a corpus file by word, sign, lemma or tree."""
    from kalamos.corpus import reports
    from kalamos.corpus.corpus import Corpus

    fields = [field.strip() for given in by or () for field in given.split(",")]
    if (plot and not fields) or (parallels and (fields or count)):
        raise KalamosError("--plot needs --by, and parallels cannot be counted")
    _check_plot(plot, corpus)
    destination = Destination(to, output, [corpus])
    scope = _scope(where, period=period, genre=genre, place=place, project=project)
    scope |= {"preserved": preserved, "confirmed": confirmed, "time_limit": time_limit}
    asked: dict[str, Any] = {"kind": "signs" if signs else kind, **scope}
    with Messages() as messages, Corpus(corpus, notify=messages.notify) as opened:
        if fields or count:
            counts = opened.count(query, fields, **asked)[offset:][:limit]
            _show_counts(query, counts, fields, destination, plot)
        elif parallels:
            destination.write(
                reports.of_hits(opened.parallels(query, offset + (limit or 20), context, **scope)[offset:])
            )
        elif destination.is_terminal and limit is None:
            page = opened.search(query, limit=_FIRST_PAGE + 1, offset=offset, context=context, **asked)
            destination.write(reports.of_hits(page[:_FIRST_PAGE]))
            if not page or page[_FIRST_PAGE:]:
                messages.notify(
                    "there are more hits: see --limit, --offset and --count" if page else "no hits"
                )
        else:
            destination.write(
                reports.of_hits(opened.stream(query, limit=limit, offset=offset, context=context, **asked))
            )


def lemma(
    lemma: Annotated[str, Argument(help="A lemma, as the corpus spells it.")],
    corpus: CorpusFile,
    window: Annotated[int, Option(metavar="N", help="Collocates within N words on either side.")] = 5,
    dependency: Annotated[
        bool, Option("--dependency", help="Collocates as its heads and dependents.")
    ] = False,
    timeline: Annotated[bool, Option("--timeline", help="Its frequency over time.")] = False,
    similar: Annotated[bool, Option("--similar", help="Similar lemmas, by a model's vectors.")] = False,
    model: p.ModelName = None,
    least: Annotated[int, Option(min=1, metavar="N", help="Leave out what stands fewer times.")] = 3,
    limit: Annotated[int, Option(min=1, metavar="N", help="The most rows.")] = 20,
    plot: _Plot = None,
    to: ReportFormat = None,
    output: p.Output = None,
    period: _Filter = None,
    genre: _Filter = None,
    place: _Filter = None,
    project: _Filter = None,
    where: _Where = None,
    preserved: _Preserved = False,
    confirmed: _Confirmed = False,
    time_limit: _TimeLimit = 30,
) -> None:
    """Show a lemma's collocations, its frequency over time, or similar words."""
    from kalamos.corpus import lemmas, reports
    from kalamos.corpus.corpus import Corpus

    if dependency + timeline + similar > 1 or (plot and not timeline):
        raise KalamosError("give one of --dependency, --timeline and --similar; --plot needs --timeline")
    _check_plot(plot, corpus)
    destination = Destination(to, output, [corpus])
    scope = _scope(where, period=period, genre=genre, place=place, project=project)
    scope |= {"preserved": preserved, "confirmed": confirmed, "time_limit": time_limit}
    with Messages() as messages, Corpus(corpus, notify=messages.notify) as opened:
        if timeline:
            _show_counts(lemma, opened.timeline(lemma, **scope), ["time"], destination, plot)
        elif similar:
            destination.write(
                reports.of_records(opened.similar(lemma, model, least, limit, **scope), lemmas.Neighbour)
            )
        else:
            found = opened.collocations(lemma, None if dependency else window, least, limit, **scope)
            destination.write(reports.of_records(found, lemmas.Collocate))


def _scope(where: list[str] | None, **standard: list[str] | None) -> dict[str, Any]:
    filters = {field: list(values) for field, values in standard.items() if values}
    for field, value in pairs_of(where, "--where"):
        filters.setdefault(field, []).append(value)
    return {"where": filters}


def _check_plot(plot: Path | None, corpus: Path) -> None:
    check_output(plot, [corpus])
    if plot and plot.suffix.lower() != ".svg":
        raise KalamosError("a plot is drawn as SVG; name a file that ends in .svg", str(plot))


def _show_counts(
    title: str, counts: "Sequence[Count]", by: Sequence[str], destination: Destination, plot: Path | None
) -> None:
    from kalamos.corpus import reports

    destination.write(reports.of_counts(counts, by))
    if plot:
        emit([reports.chart_of(title, counts).encode()], plot)
