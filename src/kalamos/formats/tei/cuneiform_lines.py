"""Reads one line of cuneiform TEI: `<g>` signs as they are, and plain transliteration through the parser."""

from collections.abc import Iterator
from typing import cast, get_args

from kalamos.document import Gap, Guess, Line, Role, Sign, State, Word
from kalamos.errors import KalamosError
from kalamos.formats import xml
from kalamos.formats.plain import CUNEIFORM_LANGUAGES
from kalamos.formats.tei.markup import SILENT_JOINERS, STATES, WORD_ATTRIBUTES, guess_of, unmarked_joiner
from kalamos.formats.xml import XML_LANG, Element, local_name
from kalamos.writing.cuneiform import signlist
from kalamos.writing.cuneiform.lines import ABOVE, AHEAD, BELOW, TRAILING, TRANSLATION, add_note
from kalamos.writing.cuneiform.parse import parse_signs
from kalamos.writing.cuneiform.render import render_signs
from kalamos.writing.cuneiform.spelling import reading_of
from kalamos.writing.cuneiform.tokens import Written

_NOT_TEXT = ("", "note", "head", "certainty", "pb", "cb", "milestone", "sic", "rdg", "desc")
_BRACKETS: dict[State, tuple[str, str]] = {
    "damaged": ("⸢", "⸣"),
    "restored": ("[", "]"),
    "omitted": ("<", ">"),
    "excised": ("<<", ">>"),
}
_JOINERS = {name: joiner for joiner, name in SILENT_JOINERS.items()}
Node = Element | str


def nodes_in(element: Element) -> Iterator[Node]:
    """Its text and children. Of a `<choice>`, only the correction or else the first."""
    if local_name(element) == "choice":
        yield from [child for child in element if local_name(child) not in (*_NOT_TEXT, "reg")][:1]
        return
    if element.text:
        yield element.text
    for child in element:
        yield child
        if child.tail:
            yield child.tail


def _state(element: Element) -> State | None:
    name = {"unclear": "damage", "del": "surplus"}.get(local_name(element), local_name(element))
    reason = ("omitted" if element.get("reason") == "omitted" else "lost") if name == "supplied" else None
    return next((state for state, markup in STATES.items() if markup == (name, reason)), None)


def _length(gap: Element) -> int | None:
    quantity = gap.get("quantity", "")
    return int(quantity) if quantity.isdecimal() and 0 < len(quantity) < 4 and int(quantity) else None


def flat_text(node: Node) -> str:
    """A node as a typed transliteration, with brackets for its markup."""
    if isinstance(node, str):
        return node
    name = local_name(node)
    if name == "gap":
        text = " ".join("x" * length) if (length := _length(node)) else "..."
        inside = any(_state(outer) == "restored" for outer in node.iterancestors())
        return f"[{text}]" if node.get("reason") == "lost" and not inside else text
    text = "" if name in _NOT_TEXT else "".join(map(flat_text, nodes_in(node)))
    if name == "hi" and "sup" in node.get("rend", ""):
        return f"{{{text}}}"
    return text.join(_BRACKETS[state]) if (state := _state(node)) else text


def _has_signs(node: Node) -> bool:
    return not isinstance(node, str) and any(
        element.get("type") or element.get("unit") == "character" for element in node.iter("{*}g", "{*}gap")
    )


class LineReader:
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
            self.line.text = " ".join("".join(map(flat_text, nodes)).split())
            if self.language in (None, *CUNEIFORM_LANGUAGES):
                self.signs = parse_signs(self.line.text, self.language)
        self.line.signs = self.signs

    def _word(self, node: Node, state: State) -> None:
        start = len(self.signs)
        if not isinstance(node, str) and local_name(node) != "w" and node.find(".//{*}w") is not None:
            for child in nodes_in(node):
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
            self._text(flat_text(node), state)
        elif name in ("g", "gap"):
            self._add(_sign(node, state) if name == "g" else _gap(node, state))
        elif name == "supplied" and (guess := guess_of(node)):
            self._proposal(node, guess)
        else:
            for child in nodes_in(node):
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
        if guess := guess_of(element):
            last.propose("after", last.after, guess)
        self._joined.add(len(self.signs) - 1)

    def _proposal(self, element: Element, guess: Guess) -> None:
        inner = LineReader(self.line, self.language)
        for child in nodes_in(element):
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
    if guess := guess_of(element):
        sign.propose("reading", sign.reading, guess)
    return sign


def _gap(element: Element, state: State) -> Gap:
    is_lost = element.get("reason") == "lost" and state == "preserved"
    return Gap(_length(element), state="restored" if is_lost else state, typed=element.get("rend"))


def _analysed(element: Element) -> Word:
    word = Word()
    doubts = {child.get("match"): guess_of(child, "degree") for child in element.iterfind("{*}certainty")}
    found = {name: (element.get(key), doubts.get(f"@{key}")) for name, key in WORD_ATTRIBUTES.items()}
    if (gloss := element.find("{*}note[@type='gloss']")) is not None:
        found["gloss"] = (gloss.text, guess_of(gloss))
    for name, (value, guess) in found.items():
        setattr(word, name, value)
        if guess and value:
            word.propose(name, value, guess)
    return word
