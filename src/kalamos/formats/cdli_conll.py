"""Reads CDLI-CoNLL: a word a row, as `ID FORM SEGM XPOSTAG HEAD DEPREL MISC`. Each line is a sentence."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from kalamos.document import Document, Line, Sentence, Token, Word
from kalamos.errors import KalamosError
from kalamos.formats.sources import InputFile
from kalamos.options import Options
from kalamos.writing import sumerian

_NEW_TEXT = re.compile(r"\s*#\s*new_text\s*=\s*(\S*)")
_EMPTY = ("", "_", "?")
_KEPT = {2: "Segments", 4: "Head", 5: "Deprel", 6: "Misc"}


def read(file: InputFile, options: Options) -> Iterator[Document]:
    document = _started(file, file.stem)
    faults: list[KalamosError] = []
    is_conll = False
    for number, raw in enumerate(file.lines(), 1):
        if new := _NEW_TEXT.match(raw):
            if document.lines:
                yield document
            document = _started(file, new[1] or file.stem)
        elif raw.strip() and not raw.lstrip().startswith("#"):
            columns = [column.strip() for column in normalize("NFC", raw).split("\t")]
            if len(columns) > 1 and columns[1]:
                _add_row(document, columns, number)
                is_conll = True
            else:
                faults.append(KalamosError("a CDLI-CoNLL row has an ID, a tab and a form", file.name, number))
    for fault in faults if is_conll else faults[:1]:
        options.report(fault)
    if document.lines:
        yield document


def _started(file: InputFile, name: str) -> Document:
    return Document(name, "sux", source=file.source("cdli-conll"))


def _add_row(document: Document, columns: list[str], number: int) -> None:
    place, form, segments, tag = [*columns, "", ""][:4]
    label = place.rpartition(".")[0].replace(".", " ").strip() or None
    if not document.lines or document.lines[-1].label != label:
        document.lines.append(Line(form, label, number=number))
        document.sentences.append(Sentence(id=label))
    else:
        document.lines[-1].text += f" {form}"
    sentence = document.sentences[-1]
    kept = {name: columns[i] for i, name in _KEPT.items() if i < len(columns) and columns[i] not in _EMPTY}
    word = Word(form, len(sentence.tokens), extra=kept or None)
    if tag not in _EMPTY:
        word.tag, word.pos = tag, sumerian.part_of_speech(tag)
    word.lemma, word.gloss = sumerian.lemma_and_gloss(segments, word.pos)
    sentence.words.append(word)
    sentence.tokens.append(Token(form, line=len(document.lines) - 1))
