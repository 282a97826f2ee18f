"""A printable edition in one file, with no scripts and nothing to fetch. Notebooks show the same."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import chain, islice

from kalamos.document import Document
from kalamos.formats.html.edition import Edition
from kalamos.formats.plain import read_plain_lines
from kalamos.options import Options


def write(documents: Iterable[Document], options: Options) -> Iterator[str]:
    documents = iter(documents)
    first = list(islice(documents, 2))
    title = (first[0].meta.get("title") or first[0].id) if len(first) == 1 else ""
    style = files(__name__).joinpath("edition.css").read_text("utf-8")
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title or 'Edition')}</title>\n<style>\n{style}</style>\n</head>\n"
        '<body>\n<main class="kalamos">\n'
    )
    edition = Edition(options.style)
    for document in chain(first, documents):
        read_plain_lines(document, options)
        yield edition.article(document)
    yield f"{edition.key()}</main>\n</body>\n</html>\n"
