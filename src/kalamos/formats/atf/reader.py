"""Reads ATF. Text lines are understood down to their signs; all else stays in the source."""

import re
from collections.abc import Iterable, Iterator

from kalamos.document import Document, Source
from kalamos.errors import KalamosError
from kalamos.formats.atf import language_marks, lemmas
from kalamos.formats.atf.attribution import read_marks
from kalamos.formats.atf.scanner import CATALOGUE_START, STRAY_LEMMAS, Entry, Scanner, Text, starts_text
from kalamos.formats.io.losses import UNREAD_LEMMAS
from kalamos.formats.io.sources import InputFile
from kalamos.options import ReadOptions
from kalamos.patterns import deferred
from kalamos.scripts.cuneiform.parse import has_underscores, parse_line, settle_spaces
from kalamos.scripts.cuneiform.tokens import is_divided, sentence_of_line, written_in

USE_UNICODE = deferred(
    r"^[ \t]*+#atf:[ \t]*use[ \t]+(?:unicode|legacy)\b[^\r\n]*(?:\r\n?|\n|\Z)", re.MULTILINE
)

_ASCII_SPELLING = deferred(r"sz|SZ|[st],|[a-z][0-9]")
_UNICODE_SPELLING = deferred("[₀-₉]")
_FIRST_LEMMA_MARK = deferred(r"kalamos 1: *lemma")


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    first_line = 1
    for lines in _texts(file.lines()):
        document = read_text(file.source("atf", "".join(lines), first_line), options).document
        document.id = document.id or file.stem
        first_line += len(lines)
        yield document


def read_text(source: Source, options: ReadOptions) -> Text:
    """Read one text of a file."""
    text = Scanner(source, options).scan()
    document = text.document
    language_marks.read_marks(text, source)
    text.cdli = _is_cdli(text, source)
    if not (document.language or options.lang) and _has_sumerian_lemmas(text, source):
        document.language = "sux"
    language = document.language or options.lang
    for entry in text.entries:
        for fault in parse_line(entry.line, language, source.file, entry.start, text.cdli):
            options.report(fault)
    settle_spaces(document.lines, options.ignore_spaces)
    if any(entry.lemmas for entry in text.entries):
        _read_lemmas(text, source, language or lemmas.NORMALISED)
    if any(entry.marks for entry in text.entries):
        read_marks(text, source, language or lemmas.NORMALISED, options)
        _settle_lemmas(text, source, language or lemmas.NORMALISED)
    _tell_of_unread_lemmas(text, source, options)
    if not all(entry.aligned for entry in text.entries if entry.line.signs):
        text.unread.add(UNREAD_LEMMAS)
    source.unread = tuple(sorted(text.unread))
    return text


def _texts(lines: Iterable[str]) -> Iterator[list[str]]:
    """Cut a file before each `&` line, or before the catalogue block that leads up to it."""
    text: list[str] = []
    has_body = False
    for line in lines:
        is_header = "&" in line and starts_text(line)
        if is_header or line.startswith(CATALOGUE_START):
            if has_body:
                yield text
                text = []
            has_body = is_header
        elif not has_body:
            has_body = (first := line.lstrip()[:1]) == "@" or first.isdigit()
        text.append(line)
    if text:
        yield text


def _is_cdli(text: Text, source: Source) -> bool:
    typed = "\n".join(entry.line.text for entry in text.entries)
    if has_underscores(typed):
        return True
    if text.header_end is None or "project" in text.document.meta or USE_UNICODE.search(source.text):
        return False
    return typed.isascii() or bool(_ASCII_SPELLING.search(typed) and not _UNICODE_SPELLING.search(typed))


def _has_sumerian_lemmas(text: Text, source: Source) -> bool:
    """ORACC's default language is Sumerian, whose entries alone go without a part of speech."""
    typed = " ".join([source.text[slice(*entry.lemmas)] for entry in text.entries if entry.lemmas])
    return "project" in text.document.meta and 2 * len(re.findall(r"\](?![A-Z'$])", typed)) > typed.count("]")


def _read_lemmas(text: Text, source: Source, language: str) -> None:
    for index, entry in enumerate(text.entries):
        line = entry.line
        if line.signs and is_divided(line.signs):
            entry.sentence = sentence_of_line(line, index)
            text.document.sentences.append(entry.sentence)
        if entry.lemmas and line.signs:
            entry.aligned = entry.sentence is not None and lemmas.read_lemmas(
                source.text[slice(*entry.lemmas)],
                entry.sentence,
                language,
                line.signs,
                short_is_lemma=bool(_first_version_marks(entry, source)),
            )
        elif entry.lemmas:
            entry.aligned = False
            typed = source.text[slice(*entry.lemmas)]
            if line.signs == [] and (sentence := lemmas.read_signless(line, index, typed, language)):
                text.document.sentences.append(sentence)


def _tell_of_unread_lemmas(text: Text, source: Source, options: ReadOptions) -> None:
    for stray in (each for entry in text.entries for each in entry.lemma_lines[1:] if not each.is_reseated):
        options.notify(str(KalamosError(STRAY_LEMMAS, source.file, stray.number)))
    if unaligned := [entry.line.number for entry in text.entries if entry.line.signs and not entry.aligned]:
        more = f" and {len(unaligned) - 1} more" if len(unaligned) > 1 else ""
        options.notify(
            f"{source.file}:{unaligned[0]}: the #lem of this line{more} does not match its words one to one,"
            " so it is kept but not read"
        )


def _first_version_marks(entry: Entry, source: Source) -> str:
    marks = (source.text[start:stop] for (start, stop), _ in entry.marks)
    return "".join(filter(_FIRST_LEMMA_MARK.search, marks))


def _settle_lemmas(text: Text, source: Source, language: str) -> None:
    for entry in text.entries:
        if entry.sentence and (entry.marks or entry.is_displaced):
            if marked := _first_version_marks(entry, source):
                lemmas.read_short_entries(entry.sentence, language, marked)
            for held in written_in(entry.sentence):
                lemmas.drop_implied_senses(held.words)
