"""`convert` adds nothing to a text: it only reads plain lines as deeply as the target format needs."""

from collections.abc import Iterable, Iterator

from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.formats.plain import read_plain_lines
from kalamos.options import Options
from kalamos.writing.cuneiform.tokens import tokenise

_OF_SIGNS = ("atf", "sign-tags")
_OF_WORDS = ("conllu", "cdli-conll")


def converted(documents: Iterable[Document], to: str | None, options: Options) -> Iterator[Document]:
    for document in documents:
        document.language = options.lang or document.language
        try:
            if options.style or to not in (None, "text"):
                read_plain_lines(document, options, cuneiform=to in _OF_SIGNS or options.style is not None)
        except KalamosError as fault:
            fault.file = fault.file or document.origin
            options.report(fault)
            continue
        if to in _OF_WORDS:
            tokenise(document)
        yield document
