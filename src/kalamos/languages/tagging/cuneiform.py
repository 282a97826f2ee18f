"""What the tagging of all languages in cuneiform has in common."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from kalamos.document import Sentence, Word
from kalamos.languages.tagging.base import Tagging
from kalamos.languages.tagging.lexicon import Lexicon
from kalamos.scripts.cuneiform import keys

_NO_RADICALS = list(map(ord, "aeiuyʾ\u0300\u0301\u0302\u0303\u0304\u032e-"))


class CuneiformTagging(Tagging):
    lemmatisers = True
    numeral_tag = "n"  # ORACC's
    lost_word = keys.LOST

    def forms(self, sentence: Sentence, words: Sequence[Word], as_written: bool) -> list[str]:
        """As written. Where one written word stands for several, the later ones are marked."""
        forms, previous, part = [], None, 1
        for word in words:
            is_later = previous is not None and previous.token == word.token and previous.form == word.form
            part = part + 1 if is_later else 1
            forms.append(keys.later_part(word.form, part) if is_later else word.form)
            previous = word
        return forms

    def part_counter(self, lexicon: Lexicon) -> Callable[[str], int]:
        @lru_cache(maxsize=1 << 14)
        def count(form: str) -> int:
            key, parts, times = self.key(form), 1, lexicon.times
            while (later := times(f"{key}-{keys.later_part('', parts + 1)}")) and 2 * later > times(key):
                parts += 1
            return parts

        return count

    def is_broken(self, key: str) -> bool:
        return keys.is_illegible(key)

    def is_lost(self, key: str) -> bool:
        return not keys.has_legible_sign(key)

    def loose_key(self, key: str) -> str:
        return keys.loose_key(key)

    def skeletons(self, lemmas: list[str]) -> list[str]:
        """Without vowels and doubling."""
        text = unicodedata.normalize("NFD", "\0".join(lemmas))
        points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        is_kept = ~np.isin(points, _NO_RADICALS)
        is_kept[:-1] &= (points[:-1] != points[1:]) | (points[1:] == 0)
        return points[is_kept].tobytes().decode("utf-32-le").split("\0")[: len(lemmas)]
