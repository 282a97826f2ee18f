"""The commands that keep a corpus file, and those that report on texts: `glossary` and `suspects`."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from kalamos.cli import parameters as p
from kalamos.cli.annotate import check_output, emit, read_inputs
from kalamos.cli.messages import Messages, with_progress
from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.models import open_model
from kalamos.options import Options

if TYPE_CHECKING:
    from kalamos.corpus.reports import Report

CorpusFile = Annotated[Path, Option("--corpus", metavar="FILE", help="The corpus file.")]
ReportFormat = Annotated[str | None, Option("--to", metavar="FORMAT", help="text, json, tsv or xlsx.")]
_OrCorpus = Annotated[Path | None, Option("--corpus", metavar="FILE", help="Use this corpus's texts.")]


def register(app: typer.Typer) -> None:
    for command in (index, texts, glossary, suspects):
        app.command(command.__name__, rich_help_panel="Corpora")(command)


class Destination:
    """Where a report goes, and in which format. A wrong choice is refused before the work is done."""

    def __init__(self, to: str | None, output: Path | None, inputs: Sequence[str | Path | None]) -> None:
        from kalamos.corpus import reports

        check_output(output, inputs)
        suffix = output.suffix.lower()[1:] if output else ""
        self.format = to or (suffix if suffix in (*reports.REPORT_FORMATS, "csv") else "text")
        self.output = output
        self.is_terminal = output is None and sys.stdout.isatty()
        reports.check_format(self.format)
        if self.format == "xlsx" and self.is_terminal:
            raise KalamosError("a workbook cannot be shown in a terminal; name a file with -o")

    def write(self, report: "Report") -> None:
        from kalamos.corpus.reports import encode

        emit(encode(report, self.format), self.output)


def pairs_of(settings: Sequence[str] | None, option: str) -> list[tuple[str, str]]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(name and value for name, _, value in pairs):
        raise KalamosError(f"{option} takes FIELD=VALUE")
    return [(name.lower(), value) for name, _, value in pairs]


def index(
    corpus: CorpusFile,
    inputs: p.Inputs = None,
    text: p.Text = None,
    source_format: p.From = None,
    encoding: p.Encoding = None,
    lang: p.Lang = None,
    original: p.Original = False,
    meta: Annotated[
        list[str] | None, Option(metavar="FIELD=VALUE", help="Metadata for all these texts. Repeatable.")
    ] = None,
    catalogue: Annotated[Path | None, Option(help="A CSV or TSV table of metadata, with ids first.")] = None,
) -> None:
    """Put texts into a corpus file. A text that is there already is replaced, and keeps its corrections."""
    from kalamos.corpus.indexing import Indexing, read_others
    from kalamos.corpus.store import Store

    given = dict(pairs_of(meta, "--meta"))
    if inputs and not any(path == "-" or Path(path).exists() for path in inputs):
        raise KalamosError("no such file or folder", inputs[0])
    with Messages() as messages, Store(corpus, create=True, notify=messages.notify) as store:
        options = Options(encoding=encoding, lang=lang, original=original, **messages.hooks)
        if text is None:
            documents = read_others(store, inputs or ["-"], source_format, options)
        else:
            documents = read_inputs(inputs, text, source_format, options)
        indexing = Indexing(store, documents, options, given, catalogue)
        deque(with_progress(indexing, "texts"), maxlen=0)
        messages.notify("texts: " + ", ".join(f"{count:,} {kind}" for kind, count in indexing.counts.items()))


def texts(
    corpus: CorpusFile,
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all.")] = None,
    corrections: Annotated[bool, Option("--corrections", help="List their corrections.")] = False,
    export: Annotated[bool, Option("--export", help="Write the texts out, with their corrections.")] = False,
    remove: Annotated[bool, Option("--remove", help="Take the named texts out of the corpus.")] = False,
    force: Annotated[bool, Option("--force", help="Remove a text even if it has corrections.")] = False,
    to: p.To = None,
    output: p.Output = None,
) -> None:
    """List, export or remove the texts of a corpus file."""
    from kalamos.corpus.reports import Report
    from kalamos.corpus.store import Store

    if corrections + export + remove > 1 or (remove and not names):
        raise KalamosError("give one of --corrections, --export, and --remove with the texts' names")
    check_output(output, [corpus])
    with Messages() as messages, Store(corpus) as store:
        log = [entry for name in names for entry in store.corrections(name)] if names else store.corrections()
        if remove:
            if log and not force:
                raise KalamosError(f"'{log[0].text}' has corrections; add --force to remove them with it")
            for name in dict.fromkeys(names or ()):
                store.remove(name)
        elif export:
            from kalamos.formats.output import encode
            from kalamos.formats.table import format_of_suffix

            documents = (store.get(name).document for name in names) if names else store.documents()
            format = to or (output and format_of_suffix(output)) or "json"
            emit(encode(documents, format, Options(**messages.hooks)), output)
        elif corrections:
            header = ("text", "time", "state", "correction")
            rows = [
                (e.text, e.time, e.state, "; ".join(str(c) for c in e.changes if c.is_decision)) for e in log
            ]
            records = [dict(zip(header, row, strict=True)) for row in rows]
            Destination(to, output, []).write(Report(records, header, lambda row: [list(row.values())]))
        else:
            listed = [entry for entry in store.texts() if not names or entry.name in names]
            columns = ("name", "language", "size", "corrections", "period", "genre", "place")
            report = Report(
                listed,
                columns,
                lambda t: [(t.name, t.language, t.size, t.corrections, *map(t.meta.get, columns[4:]))],
            )
            Destination(to, output, []).write(report)


def glossary(
    inputs: p.Inputs = None,
    corpus: _OrCorpus = None,
    text: p.Text = None,
    source_format: p.From = None,
    to: ReportFormat = None,
    output: p.Output = None,
    encoding: p.Encoding = None,
    lang: p.Lang = None,
    model: p.ModelName = None,
    citations: Annotated[
        int | None, Option(min=0, metavar="N", help="The most citations for a form.")
    ] = None,
) -> None:
    """Make a glossary and an index of names, with citations. A text with no lemmas is tagged first."""
    from kalamos.corpus import glossary, reports

    destination = Destination(to, output, [*(inputs or ()), corpus])
    with Messages() as messages:
        options = Options(encoding=encoding, lang=lang, **messages.hooks)
        documents = _documents(inputs, corpus, text, source_format, options)
        entries = glossary.glossary(documents, options, open_model(model) if model else None, citations)
        if entries or not messages.faults:
            destination.write(reports.of_glossary(entries))


def suspects(
    inputs: p.Inputs = None,
    corpus: _OrCorpus = None,
    text: p.Text = None,
    source_format: p.From = None,
    to: ReportFormat = None,
    output: p.Output = None,
    encoding: p.Encoding = None,
    lang: p.Lang = None,
    model: p.ModelName = None,
    confidence: Annotated[float, Option(min=0, max=1, help="How sure the model must be to object.")] = 0.95,
) -> None:
    """List where an edition or treebank disagrees with a confident model, or with itself."""
    from kalamos.corpus import reports, suspects

    destination = Destination(to, output, [*(inputs or ()), corpus])
    with Messages() as messages:
        options = Options(encoding=encoding, lang=lang, **messages.hooks)
        documents = _documents(inputs, corpus, text, source_format, options)
        found = suspects.suspects(documents, options, open_model(model) if model else None, confidence)
        if found or not messages.faults:
            destination.write(reports.of_records(found, suspects.Suspect))


def _documents(
    inputs: list[str] | None, corpus: Path | None, text: str | None, format: str | None, options: Options
) -> Iterator[Document]:
    if corpus is None:
        yield from with_progress(read_inputs(inputs, text, format, options), "texts")
        return
    if inputs or text:
        raise KalamosError("give either --corpus or input files, not both")
    from kalamos.corpus.store import Store

    with Store(corpus) as store:
        yield from with_progress(store.documents(), "texts")
