"""Writes AGDT XML: into a treebank's own text where there is one, and otherwise anew."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from string import ascii_lowercase

from kalamos.document import Document, Sentence, Span, Token, Word
from kalamos.formats import xml
from kalamos.formats.agdt.names import (
    ELLIPSIS,
    LAYERS,
    MARKS,
    MODEL,
    TOKEN_MARKS,
    TOKEN_MODEL,
    TOKEN_PREFIX,
    Layer,
    name_of,
)
from kalamos.formats.guess_marks import write_marks
from kalamos.formats.splice import line_end, splice
from kalamos.formats.treebank import Row, line_label, rows_of, usual_spacing, with_sentences
from kalamos.options import Options
from kalamos.writing.greek.sentences import DELETED, is_greek
from kalamos.writing.greek.tags import tag_of

Attributes = dict[str, str | None]

_INDENT = re.compile(r"\s*\Z")
_ANNOTATION = ("lemma", "postag", "relation", "head")
_SENTENCE_META = ("genre", "author", "place", "period", "date")


def write(documents: Iterable[Document], options: Options) -> Iterator[str]:
    documents = iter(documents)
    first = list(islice(documents, 2))
    if len(first) == 1 and (edited := _edited_source(first[0])) is not None:
        yield edited
    elif first:
        yield from _new_treebank(chain(first, documents), first[0], options)


def _own_text(document: Document) -> str:
    return document.source.text if document.source and document.source.format == "agdt" else ""


def _new_treebank(documents: Iterable[Document], first: Document, options: Options) -> Iterator[str]:
    encoding = first.source.encoding if first.source and _own_text(first) else "utf-8"
    scheme = first.meta.get("scheme", "agdt")
    root = {
        "version": "1.5",
        "xml:lang": first.language or ("grc" if is_greek(first) else None),
        "format": "aldt",
        "direction": "ltr",
        "scheme": None if scheme == "agdt" else scheme,
    }
    yield f'<?xml version="1.0" encoding="{re.sub("-[lb]e$", "", encoding).upper()}"?>\n'
    yield f"<treebank{xml.format_attributes(root)}>\n"
    layer = LAYERS.get(first.meta.get("layer"), LAYERS[None])
    number = 0
    merged = mixed = False
    for document in map(with_sentences, documents):
        merged |= bool(_own_text(document))
        mixed |= document.meta.get("scheme", scheme) != scheme
        for sentence in document.sentences:
            # Arethusa needs each sentence to have a number of its own.
            own = sentence.id or ""
            number = int(own) if own.isascii() and own.isdecimal() and int(own) > number else number + 1
            yield _new_sentence(document, sentence, str(number), layer)
    yield "</treebank>\n"
    if merged:
        options.notify("one AGDT file cannot hold the headers of several; write to a folder to keep them")
    if mixed:
        options.notify(f"the documents have different relation schemes, and the file is marked as {scheme}")


def _new_sentence(document: Document, sentence: Sentence, number: str, layer: Layer) -> str:
    rows = rows_of(sentence)
    first = sentence.tokens[0] if sentence.tokens else Token()
    own: Attributes = {"id": number, "sent_id": None if sentence.id in (None, number) else sentence.id}
    if "document_id" not in (sentence.extra or ()):
        own |= {"document_id": document.id, "subdoc": line_label(document, first) or "", "span": ""}
    own |= {key: document.meta.get(key) for key in _SENTENCE_META}
    extra = {name_of(key): value for key, value in (sentence.extra or {}).items()}
    lines = [f"  <sentence{xml.format_attributes(own | extra | {'id': number})}>"]
    known = [row.word.extra.get("id") if row.word and row.word.extra else None for row in rows]
    words = _Words(document, sentence, rows, _ids(known), layer)
    lines += (f"    <word{xml.format_attributes(words.new(i))}/>" for i in range(len(rows)))
    return "\n".join([*lines, "  </sentence>\n"])


def _ids(known: Sequence[str | None], reserved: Iterable[str] = ()) -> list[str]:
    """A row keeps the id it had. Another takes its position, or else the next number that is free."""
    taken = {*filter(None, known), *reserved}
    spare = (id for id in map(str, count(len(known) + 1)) if id not in taken)
    return [
        id if id is not None else str(position) if str(position) not in taken else next(spare)
        for position, id in enumerate(known, 1)
    ]


class _Words:
    """Gives the attributes of each row of one sentence."""

    def __init__(
        self, document: Document, sentence: Sentence, rows: list[Row], ids: list[str], layer: Layer
    ) -> None:
        self.document, self.rows, self.ids, self.layer = document, rows, ids, layer
        self.word_ids = ["0", *(id for id, row in zip(ids, rows, strict=True) if row.word)]
        self.is_parsed = any(word.head is not None for word in sentence.words)
        self.following = {id(a): b.text for a, b in zip(sentence.tokens, sentence.tokens[1:], strict=False)}
        self.mark_keys = {field: layer.mark(key) for field, key in MARKS.items()}

    def new(self, index: int) -> Attributes:
        row, layer = self.rows[index], self.layer
        word = row.word or Word(row.token.text if row.token else "")
        found: Attributes = {"id": self.ids[index], **self.annotation(word)}
        if layer.other_field:
            found[layer.other_form] = word.form
            found |= {name + layer.other_suffix: "" for name in _ANNOTATION}
        if row.token:
            found |= self._token(row.token, word, row.size)
        if row.is_deleted:
            found |= {DELETED: "yes"} | ({layer.relation: "AuxG", layer.head: "0"} if self.is_parsed else {})
        if row.is_ellipsis:
            found |= self._ellipsis(index, word)
        found["lang"] = word.language
        for key, value in (word.extra or {}).items():
            name = name_of(key)
            if key not in _ANNOTATION and (not found.get(name) or self._is_default(name)):
                found[name] = value
        return found

    def _is_default(self, name: str) -> bool:
        return name in ("artificial", "insertion_id", "lang", self.layer.other_form)

    def annotation(self, word: Word) -> Attributes:
        """All that a model or an editor may change."""
        layer, extra = self.layer, word.extra or {}
        derived = None
        if word.tag is None and word.pos and self.document.language == "grc":
            pairs = (feature.partition("=") for feature in (word.features or "").split("|"))
            derived = tag_of(word.pos, {name: value for name, _, value in pairs})
        found: Attributes = {
            layer.form: word.form,
            layer.lemma: word.lemma or extra.get("lemma", ""),
            layer.tag: word.tag or derived or extra.get("postag", ""),
            layer.relation: word.relation or extra.get("relation", ""),
            layer.head: extra.get("head", "") if word.head is None else self._head_id(str(word.head)),
            "gloss": word.gloss,
            "upos": word.pos,
            "feats": word.features,
            "postag_from_upos": derived,
        }
        marks = write_marks(word, self.mark_keys, layer.mark(MODEL), self._head_id)
        for key in (layer.mark(MODEL), *self.mark_keys.values()):
            found[key] = marks.get(key, extra.get(key))
        return found

    def _head_id(self, position: str) -> str:
        return self.word_ids[int(position)] if int(position) < len(self.word_ids) else position

    def _token(self, token: Token, word: Word, size: int) -> Attributes:
        spaced = bool(token.after)
        usual = bool(usual_spacing(self.following.get(id(token), "")))
        is_plain = size == 1 and token.text == word.form and not ELLIPSIS.fullmatch(token.text)
        own = {key: value for key, value in (token.extra or {}).items() if key != DELETED}
        found: Attributes = {
            "token": token.text if own or not is_plain else None,
            "token_words": str(size) if size > 1 else None,
            "space_after": None if spaced == usual else "yes" if spaced else "no",
            "line": line_label(self.document, token),
            "original": token.original,
            "normal": token.normal,
            **write_marks(token, TOKEN_MARKS, TOKEN_MODEL, str),
        }
        if self.layer.other_field and (other := found.pop(self.layer.other_field)) is not None:
            found[self.layer.other_form] = other
        return found | {TOKEN_PREFIX + name_of(key): value for key, value in own.items()}

    def _ellipsis(self, index: int, word: Word) -> Attributes:
        """Arethusa places an ellipsis node by the id of the word before it and a letter."""
        real = next((i for i in range(index, -1, -1) if not self.rows[i].is_ellipsis), -1)
        rank = index - real - 1
        letters = "z" * (rank // 22) + ascii_lowercase[4 + rank % 22]
        return {
            self.layer.form: word.form or f"[{rank}]",
            "insertion_id": (self.ids[real] if real >= 0 else "0").zfill(4) + letters,
            "artificial": "elliptic",
        }


def _edited_source(document: Document) -> str | None:
    """The document's own file with its changes, or None if its sentences are not that file's."""
    text = _own_text(document)
    if not text:
        return None
    root = xml.parse(text)
    positions = xml.Positions(text, root)
    elements = list(root.iter("{*}sentence"))
    if [positions.outer(element) for element in elements] != [s.span for s in document.sentences]:
        return None
    layer = LAYERS[document.meta.get("layer")]
    edits: list[xml.Edit] = []
    for element, sentence in zip(elements, document.sentences, strict=True):
        nodes = {positions.outer(node): node for node in element.iter("{*}word")}
        if sentence.words and not nodes:
            return None
        edits += _sentence_edits(text, document, sentence, nodes, layer)
    return splice(text, edits)


def _sentence_edits(
    text: str, document: Document, sentence: Sentence, nodes: dict[Span, xml.Element], layer: Layer
) -> Iterator[xml.Edit]:
    rows = rows_of(sentence)
    spans = [holder.span if (holder := row.word or row.token) else None for row in rows]
    dropped = nodes.keys() - set(spans)
    # An ellipsis node that only the other layer still uses stays, and so does its id.
    shared = {span for span in dropped if layer.suffix and nodes[span].get("head" + layer.other_suffix)}
    known = [nodes[span].get("id", "") if span in nodes else None for span in spans]
    words = _Words(document, sentence, rows, _ids(known, (nodes[s].get("id", "") for s in shared)), layer)
    for span in shared:
        yield from _changes(text, span, nodes[span], words.annotation(Word(nodes[span].get(layer.form, ""))))
    for start, stop in dropped - shared:
        yield (start - len(_indent(text, start)), stop), ""
    if not nodes:
        return
    first = min(nodes)[0]
    indent = _indent(text, first) or line_end(text)
    place = first - len(_indent(text, first))
    for index, (row, own) in enumerate(zip(rows, spans, strict=True)):
        if own not in nodes:
            yield (place, place), f"{indent}<word{xml.format_attributes(words.new(index))}/>"
            continue
        place = own[1]
        if row.word:
            yield from _changes(text, own, nodes[own], words.annotation(row.word))


def _changes(text: str, span: Span, node: xml.Element, wanted: Attributes) -> list[xml.Edit]:
    """An attribute that is absent and one that is empty mean the same, so neither is a change."""
    changed = {name: value for name, value in wanted.items() if (value or "") != node.get(name, "")}
    return xml.set_attributes(text, span[0], changed) if changed else []


def _indent(text: str, offset: int) -> str:
    found = _INDENT.search(text[max(offset - 80, 0) : offset])
    return found[0] if found else ""
