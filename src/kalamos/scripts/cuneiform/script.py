"""Cuneiform as a `Script`, in glyphs or in transliteration."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse, islice

from kalamos.document import Document, Gap, Guess, Sign
from kalamos.errors import KalamosError
from kalamos.options import ReadOptions
from kalamos.patterns import deferred
from kalamos.scripts.base import Proposal, Script, Unit
from kalamos.scripts.cuneiform.edition.lost_lines import after_lost_lines
from kalamos.scripts.cuneiform.keys import cuneiform_key
from kalamos.scripts.cuneiform.marks import GLYPH
from kalamos.scripts.cuneiform.parse import FAULT, parse_lines, parse_signs
from kalamos.scripts.cuneiform.render import plain_form
from kalamos.scripts.cuneiform.signlist import GLYPHS
from kalamos.scripts.cuneiform.tokens import tokenise

_SAMPLE = 200
_LOST_LINES = Unit("", "...", "restored", " ", None)
_JOINTS = " -.+:"
_CUNEIFORM_WORD = deferred(rf"{GLYPH}|\w[\]#?⸣]*-[\[⸢]?\w|\{{\w|[₀-₉ᵈ]")
# Escapes, classes and counts stay as they are.
_IN_AN_EXPRESSION = deferred(
    r"\\\{(?P<determinative>\w+)\\\}|\\[pPN]\{[^}]*\}|\\.|\[\^?\]?[^]]*\]|\{[\d,]*\}|\(\?i\)"
    r"|(?P<sign>(?:[sStT],|[^\W_])+)"
)
_HAS_LETTER = deferred(r"[^\W\d]")


class Cuneiform(Script):
    name = "cuneiform"

    def read_lines(self, document: Document, options: ReadOptions) -> None:
        parse_lines(document, options)

    def split_words(self, document: Document) -> None:
        tokenise(document)

    def word_key(self, form: str) -> str:
        return cuneiform_key(form).lower()

    def units(self, document: Document) -> list[Unit]:
        found, cuts = [], after_lost_lines(document)
        for index, line in enumerate(document.lines):
            found += [_LOST_LINES] * (index in cuts)
            found += [
                Unit("", plain_form(sign), sign.state, sign.after, index, sign)
                if isinstance(sign, Gap)
                else Unit(sign.glyph or plain_form(sign), plain_form(sign), sign.state, sign.after, index)
                for sign in line.signs or ()
                if sign.role != "punctuation"
            ]
        return found

    def propose(self, document: Document, proposals: Iterable[Proposal]) -> None:
        by_gap = {id(proposal.gap): proposal for proposal in proposals}
        for line in document.lines:
            signs = line.signs or []
            for place, gap in enumerate(signs):
                if proposal := by_gap.get(id(gap)):
                    following = by_gap.get(id(signs[place + 1])) if place + 1 < len(signs) else None
                    _hang(proposal, signs[place - 1] if place else None, following, document.language)

    def key_pattern(self, expression: str) -> str:
        return _IN_AN_EXPRESSION.sub(self._as_in_keys, expression)

    def _as_in_keys(self, found: re.Match[str]) -> str:
        if found["determinative"]:
            key = self.word_key(f"{{{found['determinative']}}}")
            return re.escape(key.replace("}-", "}"))
        return (
            self.word_key(found[0]).strip("{}") if found["sign"] else "-" if found[0] == r"\." else found[0]
        )

    def spellings(self, written: str) -> tuple[str, ...]:
        key = self.word_key(written).replace("{hi.a}", "{hi-a}")
        if "{" not in key:
            return written, key
        plural = key.replace("{meš}", "meš").replace("{hi-a}", "hi-a")
        return written, *(spelt.replace("-{", "{").replace("}-", "}") for spelt in (key, plural))

    def typed_words(self, phrase: str) -> list[str]:
        return [word for word in phrase.replace('"', " ").split() if re.search(r"\w|\.\.\.|…", word)]

    def is_punctuation(self, written: str) -> bool:
        """Dividers are signs, and get no word."""
        return False


CUNEIFORM = Cuneiform()


def _hang(
    proposal: Proposal, before: Sign | Gap | None, following: Proposal | None, language: str | None
) -> None:
    """The joints that a person typed around the break stand."""
    gap, text, guess = proposal
    signs = [
        sign for sign in parse_signs(text.strip(_JOINTS), language, unknown=[]) if isinstance(sign, Sign)
    ]
    if not signs:
        proposal.withdraw()
        return
    bare = Guess(guess.model, guess.probability)
    joint = text[-1] if text[-1] in _JOINTS else "" if signs[-1].role == "determinative" else gap.after
    # Editors set a space in `[x x]` whether or not a word ends there.
    is_inside = gap.after == " " and following is not None and bool(following.text)
    if is_inside and text[-1] not in _JOINTS:
        joint = ""
    signs[-1].after = gap.after if gap.is_given("after") and not is_inside else joint
    if not gap.is_given("after") and joint is not None:
        gap.propose("after", joint, bare)
    if isinstance(before, Sign) and not before.is_given("after") and text[0] in _JOINTS:
        before.propose("after", text[0], bare)
    for sign in signs:
        sign.state, sign.typed = "proposed", None
        sign.propose("reading", sign.reading, bare)
    gap.propose("proposal", signs, guess)


def is_read_as_signs(document: Document) -> bool:
    """Whether the lines have been read as cuneiform, with or without success."""
    return any(line.signs is not None or FAULT in (line.extra or ()) for line in document.lines)


def has_glyphs(document: Document) -> bool:
    return any(GLYPHS.search(line.text) for line in document.lines)


def looks_cuneiform(document: Document) -> bool:
    every = (word for line in document.lines for word in line.text.split() if _HAS_LETTER.search(word))
    words = list(islice(every, _SAMPLE))
    if 3 * sum(bool(_CUNEIFORM_WORD.search(word)) for word in words) >= len(words):
        return bool(words)
    # Many short words of other languages are sign values too, so nine in ten must be.
    others = filterfalse(_is_transliteration, words)
    return next(islice(others, len(words) // 10, None), None) is None


@lru_cache(maxsize=1 << 12)  # a fault is slow, since it looks for near matches
def _is_transliteration(word: str) -> bool:
    try:
        return bool(parse_signs(word))
    except KalamosError:
        return False
