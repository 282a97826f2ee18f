"""Finds the words of a text, in whichever script it is."""

from collections.abc import Callable, Container

from kalamos.document import Document, Word
from kalamos.formats.table import source_format
from kalamos.languages import language_of
from kalamos.languages.tagging.base import Tagging
from kalamos.languages.words import find_words
from kalamos.options import ReadOptions


def prepare(document: Document, options: ReadOptions) -> None:
    language = options.lang or language_of(document)
    is_settled = document.is_given("language") or any(line.language == language for line in document.lines)
    if document.language not in (None, language) and is_settled:
        # `--lang` chooses the model. It overrules neither a stated language nor a bilingual's other.
        for line in document.lines:
            line.language = line.language or document.language
        for sentence in document.sentences:
            for word in sentence.words:
                word.language = word.language or document.language
    split_words(document, language, options)


def split_words(document: Document, language: str | None, options: ReadOptions) -> None:
    if not (document.sentences and source_format(document).words == "editor"):
        find_words(document, language, options)


def split_compounds(
    document: Document, tagging: Tagging, count_parts: Callable[[str], int], lexicon: Container[str]
) -> None:
    """Words that we found ourselves may stand for several; an edition's own are as it gives them."""
    for sentence in document.sentences if source_format(document).words == "spacing" else ():
        tokens = [word.token for word in sentence.words]
        if len(set(tokens)) < len(tokens) or any(word.head is not None for word in sentence.words):
            continue
        words = []
        for word in sentence.words:
            words.append(word)
            parts = count_parts(word.form)
            is_bare = parts > 1 and not (word.lemma or word.pos or tagging.key(word.form) in lexicon)
            if is_bare and tagging.is_own(word, document):
                words += (Word(word.form, word.token, language=word.language) for _ in range(parts - 1))
        sentence.words = words
