"""Edit scripts: how a form becomes its lemma, in four parts that the network predicts separately."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

SEPARATOR = "\t"  # between the letters that an edit cuts and those that it adds
_VOWEL, _MARK, _ACCENT = "[αεηιουωΑΕΗΙΟΥΩ]", "[\u0313\u0314\u0308]", "[\u0301\u0342]"
_VOWELS = re.compile(f"{_VOWEL}{_MARK}*({_ACCENT}?)")
# The accent comes first, since the search for a set of characters is quick.
_ACCENTS = re.compile(f"{_ACCENT}(?:(?<={_VOWEL}.)|(?<={_VOWEL}{_MARK}.)|(?<={_VOWEL}{_MARK}{{2}}.))")


class Edit(NamedTuple):
    front: str
    back: str
    accent: str  # a Greek accent, and on which vowel from the end it stands
    capital: str


def decomposed(form: str) -> str:
    return unicodedata.normalize("NFD", form)


def unaccented(decomposed_form: str) -> str:
    """Without Greek accents; breathings and other scripts' marks stay."""
    return _ACCENTS.sub("", decomposed_form)


def letters(word: str) -> str:
    """What the front and back edits work on."""
    return unaccented(decomposed(word))


@lru_cache(maxsize=1 << 16)
def lemma_letters(lemma: str) -> str:
    return letters(lemma[:1].lower() + lemma[1:])


def vowel_accents(word: str) -> list[str]:
    """For each Greek vowel, its accent or ""."""
    return _VOWELS.findall(decomposed(word))


@lru_cache(maxsize=1 << 16)
def accent_of(lemma: str) -> str:
    for place, accent in enumerate(reversed(vowel_accents(lemma)), 1):
        if accent:
            return f"{accent}{place}"
    return ""


def capital_of(lemma: str) -> str:
    return "A" if lemma[:1].istitle() else "a"


@lru_cache(maxsize=1 << 14)
def edit_between(key: str, lemma: str) -> Edit:
    source, target = letters(key), lemma_letters(lemma)
    start, target_start, size = SequenceMatcher(None, source, target, autojunk=False).find_longest_match()
    if size < 2 and (start or target_start):  # no common stem: replace the whole form
        start = target_start = size = 0
    return Edit(
        source[:start] + SEPARATOR + target[:target_start],
        source[start + size :] + SEPARATOR + target[target_start + size :],
        accent_of(lemma),
        capital_of(lemma),
    )


def edit_letters(source: str, front: str, back: str) -> str | None:
    """The lemma's letters, or None if the edits do not fit this form."""
    (cut_front, add_front), (cut_back, add_back) = front.split(SEPARATOR), back.split(SEPARATOR)
    stem = source[len(cut_front) :]
    if not (source.startswith(cut_front) and stem.endswith(cut_back)):
        return None
    return add_front + stem[: len(stem) - len(cut_back)] + add_back or None


@lru_cache(maxsize=1 << 14)
def spell_lemma(bare: str, accent: str, capital: str) -> str:
    if accent and (ends := [vowel.end() for vowel in _VOWELS.finditer(bare)]):
        end = ends[max(-int(accent[1:]), -len(ends))]
        bare = bare[:end] + accent[0] + bare[end:]
    return unicodedata.normalize("NFC", bare[0].upper() + bare[1:] if capital == "A" else bare)
