"""Results as text, JSON, a spreadsheet or a printed page."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from kalamos.errors import KalamosError
from kalamos.formats.printing.blocks import Block
from kalamos.formats.table import format_of_suffix
from kalamos.formats.tables.rows import Row

if TYPE_CHECKING:
    from kalamos.corpus.query.hits import Count, Hit
    from kalamos.corpus.reports.glossary import Entry
    from kalamos.corpus.store.texts import Correction, Text

REPORT_FORMATS = ("text", "json", "tsv", "xlsx")
GLOSSARY_FORMATS = (*REPORT_FORMATS, "docx", "latex")

_HIT_META = ("period", "genre", "place", "project", "date")
_LATER_META = ("century", "author", "speaker", "hand")
_CITATIONS_IN_A_ROW = 500  # so that a cell stays within what a spreadsheet holds
_PAGE = 200  # lines that are aligned with each other


class Report(NamedTuple):
    items: Iterable[Any]
    header: Sequence[str]
    rows: Callable[[Any], Iterable[Row]]  # of one item
    lines: Callable[[Iterable[Any]], Iterator[str]] | None = None  # where text is no plain table
    blocks: Callable[[], Iterable[Block]] = tuple  # where it can be printed

    def table(self) -> Iterator[Row]:
        return (row for item in self.items for row in self.rows(item))


def report_format(to: str | None, output: Path | None, formats: Sequence[str] = REPORT_FORMATS) -> str:
    """`to`; else by the output's suffix; else text."""
    suffix = output.suffix.lower() if output else ""
    format = to or format_of_suffix(output or "") or suffix[1:] or "text"
    if format not in formats:
        given = to or suffix[1:]
        raise KalamosError(
            f"results cannot be written as '{given}'; the formats of --to are {', '.join(formats)}"
        )
    return format


def encode(report: Report, format: str) -> Iterator[bytes]:
    if format == "json":
        separator = b"[\n"
        for item in report.items:
            yield separator + msgspec.json.encode(item)
            separator = b",\n"
        yield b"[]\n" if separator == b"[\n" else b"\n]\n"
    elif format == "xlsx":
        from kalamos.formats.tables.xlsx import workbook

        yield workbook([(report.header, report.table())])
    elif format == "docx":
        from kalamos.formats.docx import writer

        yield writer.typeset(report.blocks())
    elif format == "latex":
        from kalamos.formats import latex

        yield from map(str.encode, latex.typeset(report.blocks()))
    elif format == "tsv":
        from kalamos.formats.tables.tsv import write_tables

        yield from map(str.encode, write_tables([(report.header, report.table())]))
    else:
        lines = report.lines(report.items) if report.lines else _aligned(list(report.table()), report.header)
        yield from (f"{line}\n".encode() for line in lines)


def of_records(items: Sequence[msgspec.Struct], kind: type[msgspec.Struct]) -> Report:
    return Report(items, kind.__struct_fields__, lambda item: [msgspec.structs.astuple(item)])


def of_texts(texts: "Sequence[Text]") -> Report:
    about = ("period", "genre", "place")
    return Report(
        texts,
        ("name", "language", "size", "corrections", *about),
        lambda text: [(text.name, text.language, text.size, text.corrections, *_marked(text, about))],
    )


def _marked(text: "Text", fields: Sequence[str]) -> list[str | None]:
    return [f"{text.meta[field]} ‡" if field in text.guessed else text.meta.get(field) for field in fields]


def of_corrections(log: "Sequence[Correction]") -> Report:
    header = ("text", "time", "state", "correction")
    rows = ((e.text, e.time, e.state, "; ".join(str(c) for c in e.changes if c.is_decision)) for e in log)
    return Report(
        [dict(zip(header, row, strict=True)) for row in rows], header, lambda row: [[*row.values()]]
    )


def of_counts(counts: "Sequence[Count]", by: Sequence[str]) -> Report:
    figures = ["hits", *(["per_million"] if any(row.per_million is not None for row in counts) else [])]
    items = [
        dict(zip(by, row.values, strict=True)) | {name: getattr(row, name) for name in figures}
        for row in counts
    ]
    return Report(items, [*by, *figures], lambda item: [[item[name] for name in (*by, *figures)]])


def chart_of(title: str, counts: "Sequence[Count]", most: int = 40) -> str:
    from kalamos.formats.tables.chart import bar_chart

    is_rate = all(row.per_million is not None for row in counts)
    bars = [
        (", ".join(row.values) or "unknown", (row.per_million or 0) if is_rate else row.hits)
        for row in counts
    ]
    if bars[most:]:
        title += f" (the first {most} of {len(bars):,})"
    return bar_chart(title, "hits per million" if is_rate else "hits", bars[:most])


def of_hits(hits: "Iterable[Hit]") -> Report:
    header = (
        "text",
        "passage",
        "left",
        "match",
        "right",
        "lemmas",
        "restored",
        "machine",
        "similarity",
        *_HIT_META,
        "reference",
        *_LATER_META,
    )
    return Report(hits, header, _hit_rows, _concordance)


def _hit_rows(hit: "Hit") -> Iterator[Row]:
    lemmas = " ".join(word.lemma for word in hit.words if word.lemma)
    marks = ("yes" * hit.restored, ", ".join(hit.machine + hit.guessed_meta), hit.similarity)
    about = (*map(hit.meta.get, _HIT_META), hit.reference, *map(hit.meta.get, _LATER_META))
    yield hit.text, hit.passage, hit.left, hit.match, hit.right, lemmas, *marks, *about


def _concordance(hits: "Iterable[Hit]") -> Iterator[str]:
    remaining = iter(hits)
    while page := list(islice(remaining, _PAGE)):
        yield from _aligned([row for hit in page for row in _concordance_rows(hit)], right={1})


def _concordance_rows(hit: "Hit") -> Iterator[Row]:
    def row(name: str, found: "Hit") -> Row:
        return name, found.left, f"│ {found.match} │ {found.right}" + "  ‡" * bool(found.machine)

    share = "" if hit.similarity is None else f"{hit.similarity:.0%} ".rjust(5)
    if hit.lines:
        yield share + hit.text, "", ""
        yield from (row(f"       {name} = {found.reference}", found) for name, found in hit.lines.items())
    else:
        yield row(f"{share}{hit.text} {hit.reference}", hit)


def of_glossary(entries: "Sequence[Entry]") -> Report:
    from kalamos.corpus.reports.printed import glossary_blocks

    header = ("section", "language", "lemma", "gloss", "pos", "form", "count", "machine", "citations")
    return Report(entries, header, _entry_rows, _glossary_lines, lambda: glossary_blocks(entries))


def _entry_rows(entry: "Entry") -> Iterator[Row]:
    about = ("names" if entry.is_name else "words", entry.language, entry.lemma, entry.gloss, entry.pos)
    for form in entry.forms:
        for start in range(0, max(len(form.citations), 1), _CITATIONS_IN_A_ROW):
            cited = "; ".join(map(str, form.citations[start : start + _CITATIONS_IN_A_ROW]))
            yield *about, form.form, *((None, None) if start else (form.count, form.machine)), cited


def _glossary_lines(entries: "Iterable[Entry]") -> Iterator[str]:
    has_guesses = False
    for (language, is_name), section in groupby(entries, lambda entry: (entry.language, entry.is_name)):
        yield f"{'Names' if is_name else 'Glossary'}{f' ({language})' * bool(language)}\n"
        for entry in section:
            has_guesses |= bool(entry.machine)
            lemma = "*" * entry.unattested + entry.lemma
            parts = (lemma, entry.gloss and f"[{entry.gloss}]", entry.pos, f"({entry.count}×)")
            yield " ".join(filter(None, parts)) + " ‡" * (entry.machine == entry.count)
            for form in entry.forms:
                more = "…" + "‡" * (form.machine > sum(citation.machine for citation in form.citations))
                cited = [*map(str, form.citations), *[more] * (len(form.citations) < form.count)]
                yield f"    {form.form} ({form.count}×): {'; '.join(cited)}"
        yield ""
    if has_guesses:
        yield "‡ read or analysed by a model"


def _aligned(rows: Sequence[Row], header: Sequence[str] = (), right: set[int] | None = None) -> Iterator[str]:
    if not rows:
        return
    right = right or {n for n, cell in enumerate(rows[0]) if isinstance(cell, int | float)}
    table = [
        ["" if cell is None else str(cell) for cell in row] for row in ([header, *rows] if header else rows)
    ]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    for row in table:
        padding = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (
            pad + cell if n in right else cell + pad
            for n, (cell, pad) in enumerate(zip(row, padding, strict=True))
        )
        yield "  ".join(cells).rstrip()


def _width(text: str) -> int:
    return len(text) - sum(map(bool, map(unicodedata.combining, text)))
