"""Tells the language of a transliteration by which values follow which within its words."""

import gzip
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise
from math import exp
from pathlib import Path

import msgspec

from kalamos.document import Document, Guess
from kalamos.patterns import deferred
from kalamos.scripts.cuneiform.keys import LOST, cuneiform_key

PATH = Path(__file__).with_name("sign_pairs.json.gz")  # made by recipes/sign_pairs.py
EDGE, CAPITALS = "#", "*"

_SAMPLE = 300  # words
_MOST_FROM_A_WORD = 6.0  # nats, so that no name or loan settles it alone
_JOINED = deferred(r"[^\W_][\]#?!⸣]*[-.][\[⸢]?[^\W_]|\{\w|\w[₀-₉]")
_HAS_VALUE = deferred(r"[^\W\dxX_]")
_UNDERLINED = deferred(r"_[^_]*_?")
_SHIFT = deferred(r"(?<!\S)%\w.*")
_MARKED_LINE = deferred(r"(?:\S+\s+)?%(akk|sux)\s")
_VALUE = deferred(r"[^\W\d]+[₀-₉]*")


class Profile(msgspec.Struct):
    """Log probabilities of a value after another."""

    pairs: dict[str, float]  # by "ba ab"
    back_off: dict[str, float]  # for a pair that is not listed: that of its first value,
    values: dict[str, float]  # plus that of its second; "" stands for any other

    def score(self, word: tuple[str, ...]) -> float:
        return sum(
            self.pairs.get(f"{first} {second}") or self.back_off.get(first, 0) + self._alone(second)
            for first, second in pairwise((EDGE, *word, EDGE))
        )

    def fit(self, words: list[tuple[str, ...]]) -> float:
        """How much a value tells of the next. Another language may share the values, but not this."""
        gain = sum(self.score(word) - sum(map(self._alone, (*word, EDGE))) for word in words)
        return gain / max(1, sum(len(word) + 1 for word in words))

    def _alone(self, value: str) -> float:
        return self.values.get(value, self.values[""])


class Detector(msgspec.Struct):
    profiles: dict[str, Profile]
    least_lead: float = 0.0
    least_fit: float = 0.0  # a text that fits worse is in none of the languages
    usual_fit: float = 0.0  # one that fits worse may be in a language that shares their values

    def weigh(self, words: Iterable[str]) -> tuple[str, float, float]:
        """The likeliest language, its lead over the next, and how well it fits. Each word counts once."""
        distinct = list(dict.fromkeys(filter(None, map(values_of, words))))
        scores = {code: list(map(profile.score, distinct)) for code, profile in self.profiles.items()}
        best = max(scores, key=lambda code: sum(scores[code]))
        gains = (
            [a - b for a, b in zip(scores[best], own, strict=True)]
            for code, own in scores.items()
            if code != best
        )
        lead = min(
            sum(min(max(gain, -_MOST_FROM_A_WORD), _MOST_FROM_A_WORD) for gain in own) for own in gains
        )
        return best, lead, self.profiles[best].fit(distinct)

    def guess(self, words: Iterable[str]) -> tuple[str, Guess] | None:
        best, lead, fit = self.weigh(words)
        if lead <= self.least_lead or fit < self.least_fit:
            return None
        is_odd = fit < self.usual_fit  # then a language that is not counted is as likely
        return best, Guess("sign-pairs", 0.5 if is_odd else round(1 / (1 + exp(-lead)), 4))


def guess_transliterated(document: Document) -> tuple[str, Guess] | None:
    """None for a text that is no transliteration, or that leaves any doubt."""
    if words := _sample(document):
        return _detector().guess(words)
    # A bilingual may mark every line.
    marked = [found[1] for line in document.lines if (found := _MARKED_LINE.match(line.text))]
    return (min(marked), Guess("sign-pairs", 1.0)) if marked else None


def is_unusual(document: Document) -> bool:
    """Whether it has enough words to tell by, and they are unlike the likeliest language's: as Elamite's."""
    if not (words := _sample(document)):
        return False
    _, lead, fit = _detector().weigh(words)
    return lead > _detector().least_lead and fit < _detector().usual_fit


def _sample(document: Document) -> list[str]:
    """None of a text that is no transliteration."""
    words = list(islice(filter(_HAS_VALUE.search, words_of(document)), _SAMPLE))
    return words if 5 * sum(bool(_JOINED.search(word)) for word in words) > len(words) else []


def likeliest_language(document: Document, among: Iterable[str]) -> str | None:
    """However much doubt a short transliteration leaves. None if it has no value to go by."""
    profiles = _detector().profiles
    words = list(dict.fromkeys(filter(None, map(values_of, islice(words_of(document), _SAMPLE)))))
    known = [code for code in among if words and code in profiles]
    return max(known, key=lambda code: sum(map(profiles[code].score, words)), default=None)


def transliterated_language(document: Document) -> str | None:
    return guessed[0] if (guessed := guess_transliterated(document)) else None


def words_of(document: Document) -> Iterator[str]:
    """As typed, but with CDLI's logograms in capitals, and without what is marked as another language."""
    for line in document.lines:
        if not line.language:
            yield from _UNDERLINED.sub(lambda span: span[0].upper(), _SHIFT.sub("", line.text)).split()
    if not document.lines:
        yield from (word.form for own in document.sentences for word in own.words if not word.language)


def values_of(word: str) -> tuple[str, ...]:
    """Logograms are the same in all these languages, so they count as one value. Numbers count as none."""
    values = (value for value in cuneiform_key(word).split("-") if _VALUE.fullmatch(value) and value != LOST)
    return tuple(CAPITALS if value.isupper() else value for value in values)


@cache
def _detector() -> Detector:
    return msgspec.json.decode(gzip.decompress(PATH.read_bytes()), type=Detector)
