"""Reads cuneiform TEI: signs marked with `<g>` as they are, and plain transliteration through the parser."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import cast, get_args
from urllib.parse import unquote

from kalamos.document import Document, Gap, Guess, Line, Role, Sign, State, Word
from kalamos.errors import KalamosError
from kalamos.formats import xml
from kalamos.formats.plain import CUNEIFORM_LANGUAGES
from kalamos.formats.sources import InputFile
from kalamos.formats.tei_cuneiform_writer import (
    DIGEST,
    META,
    MODEL,
    SILENT_JOINERS,
    STATES,
    VERSION,
    WORD_ATTRIBUTES,
    digest,
    unmarked_joiner,
)
from kalamos.formats.xml import XML_LANG, Element, local_name
from kalamos.options import Options
from kalamos.writing.cuneiform import signlist
from kalamos.writing.cuneiform.lines import ABOVE, AHEAD, BELOW, TRAILING, TRANSLATION, add_note
from kalamos.writing.cuneiform.parse import note_fault, parse_signs, settle_spaces
from kalamos.writing.cuneiform.render import render_signs
from kalamos.writing.cuneiform.spelling import reading_of
from kalamos.writing.cuneiform.tokens import Written, is_divided, sentence_of, words_by_sign

_PARTS = "tei-parts"  # the key in `Document.meta` of how many texts the file has, on the first of them
_BLOCKS = ("div", "ab", "p", "lg", "s", "l", "text", "body")
_NOT_TEXT = ("", "note", "head", "certainty", "pb", "cb", "milestone", "sic", "rdg", "desc")
_BRACKETS: dict[State, tuple[str, str]] = {
    "damaged": ("⸢", "⸣"),
    "restored": ("[", "]"),
    "omitted": ("<", ">"),
    "excised": ("<<", ">>"),
}
_JOINERS = {name: joiner for joiner, name in SILENT_JOINERS.items()}
Node = Element | str


@dataclass(slots=True)
class _RawLine:
    start: Element  # the `lb` or `l`, or else the block that the line is in
    nodes: list[Node] = field(default_factory=list)
    span: tuple[int, int] | None = None


def editions(root: Element) -> list[Element]:
    """The part of each text that is in a cuneiform language."""
    found = []
    for text in root.iterfind(".//{*}text"):
        divisions = (div for div in text.iterfind(".//{*}div") if div.get("type") == "edition")
        edition = next(divisions, text)
        is_ours = edition.get("subtype") == "transliteration" and edition.get("rend", "").startswith(
            "kalamos"
        )
        if (is_ours or _language(edition) in CUNEIFORM_LANGUAGES) and text.find("{*}group") is None:
            found.append(edition)
    return found


def parts_in_file(document: Document) -> int:
    """How many texts make up the file that this one begins; 0 if it begins no cuneiform TEI file."""
    count = document.meta.get(_PARTS, "")
    return int(count) if count.isdecimal() and document.source and document.source.text else 0


def read(file: InputFile, text: str, root: Element, options: Options) -> Iterator[Document]:
    positions = xml.Positions(text, root)
    found = editions(root)
    starts = [0, *(positions.outer(edition)[0] for edition in found[1:]), len(text)]
    first_line = 1
    for edition, (start, stop) in zip(found, pairwise(starts), strict=True):
        version = edition.get("rend", "")
        if version.startswith("kalamos") and version != VERSION:
            raise KalamosError(
                f"this edition is in the format {version}; upgrade kalamos", line=_line_number(edition)
            )
        document = Document(edition.get("n") or file.stem, _language(edition), meta=_meta(edition))
        document.source = file.source("tei", text[start:stop], first_line)
        first_line += text.count("\n", start, stop)
        if start == 0:
            document.meta[_PARTS] = str(len(found))
        _read_lines(document, list(_raw_lines(edition, positions, text)), start, options)
        yield document


def _line_number(element: Element) -> int | None:
    return cast(int | None, element.sourceline)


def _language(element: Element) -> str | None:
    tags = (node.get(XML_LANG) for node in (element, *element.iterancestors()))
    return next((xml.language_code(tag) for tag in tags if tag), None)


def _meta(edition: Element) -> dict[str, str]:
    tei = next((node for node in edition.iterancestors() if local_name(node) == "TEI"), edition)
    meta = {"title": tei.findtext("{*}teiHeader//{*}title") or ""}
    meta |= {
        n.get("type", ""): n.text or ""
        for n in tei.iterfind("{*}teiHeader//{*}note")
        if n.get("type") in META
    }
    return {key: value for key, value in meta.items() if value and value != edition.get("n")}


def _nodes(element: Element) -> Iterator[Node]:
    if element.text:
        yield element.text
    for child in element:
        yield child
        if child.tail:
            yield child.tail


def _raw_lines(block: Element, positions: xml.Positions, text: str) -> Iterator[_RawLine]:
    """Cut a block at each `lb`. A line ends with its block."""
    inner = positions.inner(block)
    line, start = _RawLine(block), inner[0]

    def finished(stop: int) -> Iterator[_RawLine]:
        if line.start is not block or any(_flat(node).strip() for node in line.nodes):
            line.span = (start, start + len(text[start:stop].rstrip()))
            yield line

    for node in _nodes(block):
        if isinstance(node, str) or local_name(node) not in ("lb", *_BLOCKS):
            line.nodes.append(node)
            continue
        yield from finished(positions.outer(node)[0])
        if local_name(node) == "lb":
            line, start = _RawLine(node), positions.outer(node)[0]
        else:
            if node.get("type") != "translation":
                yield from _raw_lines(node, positions, text)
            line, start = _RawLine(block), positions.outer(node)[1]
    yield from finished(inner[1])


def _read_lines(document: Document, raw_lines: list[_RawLine], offset: int, options: Options) -> None:
    lemmas = []
    for raw in raw_lines:
        is_numbered = local_name(raw.start) in ("lb", "l")
        line = Line(label=raw.start.get("n") if is_numbered else None, number=_line_number(raw.start))
        line.span = raw.span and (raw.span[0] - offset, raw.span[1] - offset)
        if is_numbered and (tag := raw.start.get(XML_LANG)):
            line.language = xml.language_code(tag)
        reader = _LineReader(line, line.language or document.language)
        try:
            reader.read(raw.nodes)
        except KalamosError as fault:
            line.text = " ".join("".join(map(_flat, raw.nodes)).split())
            located = note_fault(line, fault, document.origin, 0)
            options.report(KalamosError(located.cause, located.file, located.line))
        document.lines.append(line)
        lemmas.append(reader.words)
    settle_spaces(document.lines, options.ignore_spaces)
    if any(lemmas):
        _add_sentences(document, lemmas)
    words = words_by_sign(document)
    for at, line in enumerate(document.lines):
        line.extra = (line.extra or {}) | {DIGEST: digest(line, words[at])}


def _add_sentences(document: Document, lemmas: list[dict[int, Written]]) -> None:
    for at, (line, found) in enumerate(zip(document.lines, lemmas, strict=True)):
        if not line.signs or not (found or is_divided(line.signs)):
            continue
        sentence = sentence_of(line.signs, at, line.label)
        plain, sentence.words = sentence.words, []
        for word in plain:
            token = sentence.tokens[word.token or 0]
            held = found.get(token.signs[0] if token.signs else -1, Written([word]))
            token.normal = held.normal
            for part in held.words:
                part.form, part.token, part.language = word.form, word.token, word.language
            sentence.words += held.words
        document.sentences.append(sentence)


def _guess(element: Element, figure: str = "cert") -> Guess | None:
    model = element.get("resp", "")
    if not model.startswith(MODEL):
        return None
    try:
        probability = min(1.0, max(0.0, float(element.get(figure, "0"))))
    except ValueError:  # `cert` may be a word, such as "low"
        probability = 0.0
    return Guess(unquote(model.removeprefix(MODEL)), probability)


def _state(element: Element) -> State | None:
    name = {"unclear": "damage", "del": "surplus"}.get(local_name(element), local_name(element))
    reason = ("omitted" if element.get("reason") == "omitted" else "lost") if name == "supplied" else None
    return next((state for state, markup in STATES.items() if markup == (name, reason)), None)


def _length(gap: Element) -> int | None:
    quantity = gap.get("quantity", "")
    return int(quantity) if quantity.isdecimal() and 0 < len(quantity) < 4 and int(quantity) else None


def _flat(node: Node) -> str:
    """A node as a typed transliteration, with brackets for its markup."""
    if isinstance(node, str):
        return node
    name = local_name(node)
    if name == "gap":
        text = " ".join("x" * length) if (length := _length(node)) else "..."
        inside = any(_state(outer) == "restored" for outer in node.iterancestors())
        return f"[{text}]" if node.get("reason") == "lost" and not inside else text
    text = "" if name in _NOT_TEXT else "".join(map(_flat, _nodes(node)))
    if name == "hi" and "sup" in node.get("rend", ""):
        return f"{{{text}}}"
    return text.join(_BRACKETS[state]) if (state := _state(node)) else text


def _has_signs(node: Node) -> bool:
    return not isinstance(node, str) and any(
        element.get("type") or element.get("unit") == "character" for element in node.iter("{*}g", "{*}gap")
    )


class _LineReader:
    def __init__(self, line: Line, language: str | None) -> None:
        self.line = line
        self.language = language
        self.signs: list[Sign | Gap] = []
        self.words: dict[int, Written] = {}  # by each word's first sign
        self._joined: set[int] = set()  # the signs whose joiner is stated
        self._ahead: list[str] = []

    def read(self, nodes: list[Node]) -> None:
        elements = [node for node in nodes if not isinstance(node, str)]
        for element in elements:
            if local_name(element) == "note" and element.get("type") in (ABOVE, BELOW, TRANSLATION):
                add_note(self.line, element.get("type", ""), element.text or "")
            if next(element.iterdescendants("{*}lb"), None) is not None:
                raise KalamosError(f"an <lb> inside <{local_name(element)}> cannot be read; close that first")
        is_marked = any(e.find(".//{*}g") is not None or local_name(e) in ("w", "g") for e in elements)
        if is_marked and any(_has_signs(e) or e.get("lemma") for e in elements):
            for node in nodes:
                self._word(node, "preserved")
            self.line.text = render_signs(self.signs)
        else:
            self.line.text = " ".join("".join(map(_flat, nodes)).split())
            if self.language in (None, *CUNEIFORM_LANGUAGES):
                self.signs = parse_signs(self.line.text, self.language)
        self.line.signs = self.signs

    def _word(self, node: Node, state: State) -> None:
        start = len(self.signs)
        if not isinstance(node, str) and local_name(node) != "w" and node.find(".//{*}w") is not None:
            for child in _nodes(node):
                self._word(child, _state(node) or state)
            return
        self._part(node, state)
        if not isinstance(node, str) and _has_signs(node):
            self._join(start)
        if not isinstance(node, str) and local_name(node) == "w" and len(self.signs) > start:
            words = [_analysed(w) for w in node.iter("{*}w") if w is node or w.get("type") == "part"]
            if any(word.lemma or word.pos or word.tag for word in words):
                self.words[start] = Written(words, node.get("norm"))

    def _join(self, start: int) -> None:
        for at in range(start, len(self.signs)):
            if at not in self._joined:
                self.signs[at].after = unmarked_joiner(self.signs[at], at == len(self.signs) - 1)

    def _part(self, node: Node, state: State) -> None:
        if isinstance(node, str):
            self._text(node, state)
        elif (name := local_name(node)) == "note" and node.get("type") == AHEAD:
            self._ahead.append(node.text or "")
        elif name == "note" and node.get("type") == TRAILING and self.signs:
            add_note(self.signs[-1], TRAILING, node.text or "")
        elif name == "pc" and self.signs and not _has_signs(node):
            self._joiner(node)
        elif name in _NOT_TEXT or not _has_signs(node):
            self._text(_flat(node), state)
        elif name in ("g", "gap"):
            self._add(_sign(node, state) if name == "g" else _gap(node, state))
        elif name == "supplied" and (guess := _guess(node)):
            self._proposal(node, guess)
        else:
            for child in _nodes(node):
                self._part(child, _state(node) or state)

    def _add(self, sign: Sign | Gap) -> None:
        if self._ahead:
            add_note(sign, AHEAD, " ".join(self._ahead))
            self._ahead = []
        self.signs.append(sign)

    def _text(self, text: str, state: State) -> None:
        """Text that someone typed among the marked signs."""
        text = text.strip()
        if self.signs and text[:1] in ("-", ".", "+") and not text.startswith(".."):
            self.signs[-1].after, text = text[0], text[1:]
            self._joined.add(len(self.signs) - 1)
        for sign in parse_signs(text, self.language):
            sign.state = state if sign.state == "preserved" else sign.state
            self._joined.add(len(self.signs))
            self._add(sign)

    def _joiner(self, element: Element) -> None:
        last = self.signs[-1]
        last.after = _JOINERS.get(element.get("type", ""), (element.text or " ")[0])
        if guess := _guess(element):
            last.propose("after", last.after, guess)
        self._joined.add(len(self.signs) - 1)

    def _proposal(self, element: Element, guess: Guess) -> None:
        inner = _LineReader(self.line, self.language)
        for child in _nodes(element):
            inner._part(child, "proposed")
        inner._join(0)
        parent = element.getparent()
        if not (
            self.signs
            and isinstance(self.signs[-1], Gap)
            and parent is not None
            and parent.get("type") == "proposal"
        ):
            self._add(Gap(state="restored"))
        self.signs[-1].propose("proposal", [sign for sign in inner.signs if isinstance(sign, Sign)], guess)


def _sign(element: Element, state: State) -> Sign:
    text, kind = "".join(map(str, element.itertext())).strip(), element.get("type")
    tag = element.get(XML_LANG)
    sign = Sign(state=state, flags=element.get("subtype", ""), language=tag and xml.language_code(tag))
    sign.typed = element.get("rend")
    if kind == "glyph":
        sign.glyph = signlist.canonical(text)
        return sign
    sign.reading = text if kind == "punctuation" else reading_of(text)
    sign.role = cast(Role, kind) if kind in get_args(Role) else signlist.role_of(sign.reading)
    sign.glyph = element.get("n", signlist.glyphs_of(sign.reading) or "")
    if guess := _guess(element):
        sign.propose("reading", sign.reading, guess)
    return sign


def _gap(element: Element, state: State) -> Gap:
    is_lost = element.get("reason") == "lost" and state == "preserved"
    return Gap(_length(element), state="restored" if is_lost else state, typed=element.get("rend"))


def _analysed(element: Element) -> Word:
    word = Word()
    doubts = {child.get("match"): _guess(child, "degree") for child in element.iterfind("{*}certainty")}
    found = {name: (element.get(key), doubts.get(f"@{key}")) for name, key in WORD_ATTRIBUTES.items()}
    if (gloss := element.find("{*}note[@type='gloss']")) is not None:
        found["gloss"] = (gloss.text, _guess(gloss))
    for name, (value, guess) in found.items():
        setattr(word, name, value)
        if guess and value:
            word.propose(name, value, guess)
    return word
