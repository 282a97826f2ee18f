"""A glossary as it is printed: each language's words and names, and then its logograms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from kalamos.corpus.reports.glossary import Entry, Form, alphabetical
from kalamos.formats.printing.analyses import ONE_H, word_runs
from kalamos.formats.printing.blocks import Block, Run
from kalamos.formats.printing.signs import typed_runs
from kalamos.languages import find_language


def glossary_blocks(entries: Sequence[Entry]) -> Iterator[Block]:
    for code, group in groupby(entries, lambda entry: entry.language):
        own = list(group)
        name = f" ({find_language(code).name})" if code else ""
        for is_name, section in groupby(own, lambda entry: entry.is_name):
            yield Block("section", [Run(("Names" if is_name else "Glossary") + name)])
            yield from (Block("entry", list(_entry(entry))) for entry in section)
        if logograms := list(_logograms(own)):
            yield from (Block("section", [Run(f"Logograms{name}")]), *logograms)
    if any(entry.machine for entry in entries):
        yield Block("key", [Run("‡ read or analysed by a model")])
    if any(cited.restored for entry in entries for form in entry.forms for cited in form.citations):
        yield Block("key", [Run("A reference in square brackets is to a restored word.")])


def _entry(entry: Entry) -> Iterator[Run]:
    yield _headword(entry, is_bold=True)
    gloss = f" “{entry.gloss}”" if entry.gloss and not entry.gloss.isdecimal() else ""
    yield Run(f"{gloss} {entry.pos}".rstrip() + f" ({entry.count}×){' ‡' * (entry.machine == entry.count)}: ")
    for number, form in enumerate(entry.forms):
        yield Run("; " * bool(number))
        if form.is_in_signs:
            yield from word_runs(form.form, entry.language)
        else:
            is_typed = find_language(entry.language).splitter
            yield from typed_runs(form.form) if is_typed else [Run(form.form, italic=True)]
        yield Run(f" {', '.join(_references(form))}".rstrip())


def _headword(entry: Entry, is_bold: bool = False) -> Run:
    is_in_signs = any(form.is_in_signs for form in entry.forms)
    lemma = entry.lemma.translate(ONE_H) if is_in_signs else entry.lemma
    return Run("*" * entry.unattested + lemma, italic=is_in_signs and not is_bold, bold=is_bold)


def _references(form: Form) -> Iterator[str]:
    """A text is named once for a run of its passages."""
    for text, own in groupby(form.citations, lambda cited: cited.text):
        for number, cited in enumerate(own):
            place = cited.passage if number else f"{text} {cited.passage}"
            yield (f"[{place}]" if cited.restored else place) + "‡" * cited.machine
    if len(form.citations) < form.count:
        yield "…" + "‡" * (form.machine > sum(cited.machine for cited in form.citations))


def _logograms(entries: Sequence[Entry]) -> Iterator[Block]:
    readings: defaultdict[str, list[tuple[Entry, bool]]] = defaultdict(list)
    for entry in entries:
        # A logogram that is its own lemma needs no entry.
        for logogram in dict.fromkeys(
            f.logogram for f in entry.forms if f.logogram and f.logogram != entry.lemma
        ):
            is_models = all(form.machine == form.count for form in entry.forms if form.logogram == logogram)
            readings[logogram].append((entry, is_models))
    for logogram in sorted(readings, key=lambda written: (alphabetical(written), written)):
        runs = [*word_runs(logogram, readings[logogram][0][0].language), Run(" = ")]
        for number, (entry, is_models) in enumerate(readings[logogram]):
            runs += Run(", " * bool(number)), _headword(entry), Run(" ‡" * is_models)
        yield Block("entry", runs)
