"""Greek in capitals, without accents, or monotonic, is analysed as the commonest words so spelt."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kalamos.tasks.tag.runner import Runner
from kalamos.tasks.tag.spelling import greek_key
from kalamos.writing.greek.forms import ACUTE, CIRCUMFLEX, ROUGH, SMOOTH, has_greek, without_accents

_SUBSCRIPT = "\u0345"
_POLYTONIC = re.compile(f"[{SMOOTH}{ROUGH}{CIRCUMFLEX}]")
_VOWELS = tuple("αεηιουω")
_NUCLEUS = re.compile("[αεου]ι|[αεηο]υ|[αεηιουω]")
_MAY_HAVE_SUBSCRIPT = re.compile("[αηω](?=ς?$)")


class Accenter:
    def __init__(self, runner: Runner) -> None:
        self._times, self._is_attested = runner.lexicon.times, runner.encoder.is_attested
        self._usual = lru_cache(maxsize=1 << 15)(self._usual_form)

    def forms(self, written: list[str]) -> list[str]:
        """For the words of one sentence."""
        if _lacks_diacritics(list(map(greek_key, written))):
            return list(map(self._usual, written))
        return [self._usual(form) if form.isupper() and len(form) > 1 else form for form in written]

    def _usual_form(self, form: str) -> str:
        key = greek_key(form)
        if not has_greek(key):
            return form
        keys = list(_with_marks(without_accents(key)))
        if ACUTE in key:  # the typed accent stands on the right vowel
            keys = [other for other in keys if _monotonic(other) == _monotonic(key)] + [key]
        if self._times(usual := max(keys, key=self._times)):
            return usual
        usual = next(filter(self._is_attested, keys), key)
        return usual.capitalize() if form.istitle() else usual


def _with_marks(letters: str) -> Iterator[str]:
    """Each way to give the letters a breathing, an accent and an iota subscript; the unaccented last."""
    ends = [nucleus.end() for nucleus in _NUCLEUS.finditer(letters)]
    breathings = [(0, "")]
    if letters.startswith(_VOWELS):
        breathings = [(ends[0], SMOOTH), (ends[0], ROUGH)]
    elif letters.startswith("ρ"):
        breathings = [(1, ROUGH)]
    subscripts = [(0, ""), *((vowel.end(), _SUBSCRIPT) for vowel in _MAY_HAVE_SUBSCRIPT.finditer(letters))]
    for accent in [*((end, mark) for end in ends[-3:] for mark in (ACUTE, CIRCUMFLEX)), (0, "")]:
        for breathing in breathings:
            for subscript in subscripts:
                marked = ["", *letters]
                for place, mark in (breathing, accent, subscript):
                    marked[place] += mark
                yield "".join(marked)


def _monotonic(key: str) -> str:
    return _POLYTONIC.sub("", key.replace(CIRCUMFLEX, ACUTE)).replace(_SUBSCRIPT, "")


def _lacks_diacritics(keys: list[str]) -> bool:
    """Whether there is no breathing or circumflex, though the words call for more marks than they have."""
    if _POLYTONIC.search("".join(keys)):
        return False
    greek = list(filter(has_greek, keys))
    if any(key.startswith(_VOWELS) and len(key) > 2 for key in greek):
        return True
    return sum(ACUTE not in key for key in greek) > len(greek) // 3
