"""Reads lines as typed, and finds their words, in the way of the text's language and script."""

from kalamos.document import Document
from kalamos.languages.detection import script_of
from kalamos.languages.table import find_language
from kalamos.options import ReadOptions
from kalamos.scripts.cuneiform.parse import tell_of_counting
from kalamos.scripts.cuneiform.script import CUNEIFORM, is_read_as_signs
from kalamos.scripts.cuneiform.tokens import has_bare_glyphs
from kalamos.scripts.greek.script import GREEK


def read_plain_lines(document: Document, options: ReadOptions, cuneiform: bool = False) -> None:
    """Split unread lines into signs if cuneiform, or into words if Greek. Other prose stays whole."""
    if document.sentences or is_read_as_signs(document):
        return
    script = CUNEIFORM if cuneiform else script_of(document, options.lang)
    script.read_lines(document, options)
    if script is GREEK:
        script.split_words(document)


def find_words(document: Document, code: str | None, options: ReadOptions) -> None:
    """Does nothing until the language is known, and glyphs have been read."""
    language = find_language(code) if code else None
    if language and language.split_normalised and not document.sentences:
        language.split_normalised(document)
    if language and not language.splitter and not document.sentences:
        language.script.read_lines(document, options)
    if any(line.signs for line in document.lines):
        if not has_bare_glyphs(document):
            CUNEIFORM.split_words(document)
    elif language:
        is_new = not document.sentences
        (language.splitter or language.script.split_words)(document)
        if is_new and language.splitter and language.script is CUNEIFORM:
            tell_of_counting(document, document.lines, options)
