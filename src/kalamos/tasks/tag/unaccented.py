"""Greek in capitals, without accents, or monotonic, is analysed as the commonest words so spelt."""

import re
from functools import cached_property

from kalamos.tasks.tag.lexicon import Lexicon
from kalamos.tasks.tag.spelling import greek_key
from kalamos.writing.greek.forms import ACUTE, CIRCUMFLEX, ROUGH, SMOOTH, has_greek, without_accents

_SUBSCRIPT = "\u0345"
_POLYTONIC = re.compile(f"[{SMOOTH}{ROUGH}{CIRCUMFLEX}]")
_VOWELS = tuple("αεηιουω")


class Accenter:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def forms(self, written: list[str]) -> list[str]:
        """For the words of one sentence."""
        if _lacks_diacritics(list(map(greek_key, written))):
            return list(map(self._usual, written))
        return [self._usual(form) if form.isupper() and len(form) > 1 else form for form in written]

    def _usual(self, form: str) -> str:
        key = greek_key(form)
        if not has_greek(key):
            return form
        found = self._keys.get(_monotonic(key)) or self._keys.get(without_accents(key))
        return found or (form.lower() if form.isupper() else form)

    @cached_property
    def _keys(self) -> dict[str, str]:
        """The commonest key for each poorer spelling."""
        keys = sorted(self._lexicon.forms, key=self._lexicon.times)
        text = "\n".join(keys)
        found: dict[str, str] = {}
        for spelt in (
            _monotonic(text),
            without_accents(text.replace(_SUBSCRIPT, "ι")),
            without_accents(text),
        ):
            found.update(zip(spelt.split("\n"), keys, strict=True))
        return found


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
