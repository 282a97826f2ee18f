"""Readies texts for a format. Plain lines are read as deeply as it needs, and a reader gets glosses."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from kalamos.document import Document
from kalamos.errors import reporting
from kalamos.formats.io.output import encode
from kalamos.formats.table import output_format
from kalamos.languages.meanings import with_glosses
from kalamos.languages.words import read_plain_lines
from kalamos.options import ReadOptions, WriteOptions
from kalamos.pipeline.schemes import change_scheme
from kalamos.scripts.cuneiform.tokens import tokenise

_OF_SIGNS = ("atf", "sign-tags")
_OF_WORDS = ("conllu", "cdli-conll")
_FOR_READERS = ("html", "docx", "latex", "tsv", "xlsx")


def written_for(
    documents: Iterable[Document], path: Path | None, to: str | None, options: WriteOptions
) -> Iterator[bytes]:
    """In the format `to`; else in that of the path's suffix, or the first text's own."""
    stream, options = iter(documents), options.replace(is_file=path is not None)
    first = list(islice(stream, 1))
    to = to or format_of_scheme(options, path) or output_format(None, next(iter(first), None), path)
    return written(chain(first, stream), to, options)


def format_of_scheme(options: WriteOptions, path: Path | None) -> str | None:
    """UD has a format of its own, unless a file's name asks for another."""
    return "conllu" if options.scheme == "ud" and not (path and path.suffix) else None


def written(documents: Iterable[Document], to: str, options: WriteOptions) -> Iterator[bytes]:
    return encode(converted(documents, to, options), to, options)


def converted(documents: Iterable[Document], to: str, options: WriteOptions) -> Iterator[Document]:
    for given in documents:
        # A copy, so that words which only the format needs do not stay in the caller's text.
        document = replace(given, language=options.lang or given.language)
        with reporting(options.report, document.origin) as faults:
            if options.style or to != "text":
                read_plain_lines(
                    document, options.to(ReadOptions), cuneiform=to in _OF_SIGNS or options.style is not None
                )
            change_scheme(document, options.scheme, options.notify)
        if faults:
            continue
        if to in _OF_WORDS:
            tokenise(document)
        yield with_glosses(document, adds=to in _FOR_READERS)
