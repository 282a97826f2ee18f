"""Marks a language that a model guessed, under `#atf: lang` or a line that starts with a shift.

# kalamos 2: language by transliterate-akk: 0.97~k3fa
"""

import re
from collections.abc import Iterator

from kalamos.document import Document, Guess, Line, Source
from kalamos.formats.atf.machine import VERSION
from kalamos.formats.atf.scanner import Entry, Text
from kalamos.formats.io.digests import digest
from kalamos.formats.io.splice import Edit, line_end
from kalamos.formats.treebank.guess_marks import probability_of
from kalamos.patterns import deferred

_MARK = deferred(r"# *kalamos 2: *language by (\S+): *([0-9.]++)~([\w-]++)")
_SHIFT = deferred(r"%([a-z]{3})\s++")


def write_mark(holder: Document | Line) -> list[str]:
    if not (holder.language and (guess := holder.guess("language"))):
        return []
    model = "_".join(guess.model.split())
    return [f"# kalamos {VERSION}: language by {model}: {guess.probability:.3f}~{digest(holder.language)}"]


def header_edits(document: Document, header_end: int, source: Source) -> Iterator[Edit]:
    """For a text that had no language, or only a guess at it."""
    lines = [f"#atf: lang {document.language}", *write_mark(document)]
    guessed = re.search(rf"#atf: lang (\w+)((?:\s*#atf: use unicode)?)\s*{_MARK.pattern}", source.text)
    if guessed and any(line.language == guessed[1] for line in document.lines):
        return  # those lines have no shift to say so
    if guessed and guessed[1] != document.language:
        yield guessed.span(1), str(document.language)
        yield (guessed.end(2), guessed.end()), "".join(line_end(source.text) + mark for mark in lines[1:])
    elif not guessed and document.guess("language") and "#atf: lang" not in source.text:
        yield (header_end, header_end), "".join(line_end(source.text) + line for line in lines)


def line_edits(line: Line, entry: Entry, source: Source) -> Iterator[Edit]:
    """For a line whose guessed language is new, other or withdrawn."""
    if not line.span or line.language == entry.line.language:
        return
    start = line.span[0]
    if entry.line.guess("language") and (old := _MARK.search(source.text, entry.end)):
        yield (source.text.rindex("%", 0, start), start), ""
        yield (len(source.text[: old.start()].rstrip()), old.end()), ""
    for mark in write_mark(line):
        yield (start, start), f"%{line.language} "
        yield (entry.end, entry.end), line_end(source.text) + mark


def read_marks(text: Text, source: Source) -> None:
    """Before the signs are read. The marks and the shifts then stay in the file as they are."""
    if " language by " not in source.text:
        return
    start = text.entries[0].end if text.entries else len(source.text)
    if found := _MARK.search(source.text, 0, start):
        _propose(text.document, text.document.language, found)
    for entry in text.entries:
        line = entry.line
        for mark in list(entry.marks):
            if found := _MARK.search(source.text, *mark[0]):
                entry.marks.remove(mark)
                if (shift := _SHIFT.match(line.text)) and line.span and _propose(line, shift[1], found):
                    line.text, line.span = (
                        line.text[shift.end() :],
                        (line.span[0] + shift.end(), line.span[1]),
                    )
                    entry.start += shift.end()


def _propose(holder: Document | Line, language: str | None, mark: re.Match[str]) -> bool:
    if fits := language is not None and digest(language) == mark[3]:
        holder.propose("language", language, Guess(mark[1], probability_of(mark[2])))
    return fits
