"""What stays the same of a word, however a dialect or an editor spells it."""

import re
from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import islice
from string import ascii_lowercase

from kalamos.scripts.cuneiform import keys
from kalamos.scripts.cuneiform.signlist import glyphs_of

VOWELS = "aeiuāēīūâêîû"


def letter_table(old: str, new: str, dropped: str = "") -> dict[int, int | None]:
    """For `str.translate`, which is slow on each letter that its table lacks."""
    usual = f"{ascii_lowercase}{VOWELS}šṣṭ-\n"
    return str.maketrans(usual + old, usual + new, dropped)


def in_turn(*tables: dict[int, int | None]) -> dict[int, int | None]:
    """One table that does what these do."""
    spelt = {point: reduce(str.translate, tables, chr(point)) for table in tables for point in table}
    return {point: ord(letter) if letter else None for point, letter in spelt.items()}


SHORT = letter_table("āēīūâêîûḫ", "aeiuaeiuh", "ʾ'’")
VOICELESS = letter_table("bdṭgqzṣe", "pttkkssi", "ʾ")
_DOUBLED = re.compile(r"(\D)\1+")
_REPEATED = re.compile(r"([^\d\n])(?=\1)")
_OLD_SOUNDS = re.compile(r"^w|(?<=..[aiu])m$")  # the w of wardum, and mimation
# Case or mood, mimation or ventive, a pronoun, and -ma, as `dialect_key` spells them.
_ENDINGS = re.compile(
    "(?<=...)[aiu]*(?:m|ni)?(?:[sš]unuti|[sš]unu|[sš]ina|kunu|[sš][uai]|k[ai]|ia|ni)?(?:ma)?$"
)
_SAMPLE = 400  # words
# A long vowel, or more letters than one sign has.
_BOUND = re.compile(r"[^{}₀-₉]*[āēīūâêîû][^{}₀-₉]*|[a-zšṣṭḫʾ]{5,}\W?")
_SIGNS = re.compile(
    r"^[\[⸢]?[a-zšṣṭḫ]{1,3}[\d₀-₉]*[]⸣#]?-[^āēīūâêîû]+$|[A-ZŠ]{2}|[{₀-₉\U00012000-\U0001254f]"
)
_SYLLABLE = re.compile("[^aeiu]?[aeiu]|[^aeiu]")


def short(word: str) -> str:
    """Without vowel length, aleph and capitals."""
    return word.lower().translate(SHORT)


def undoubled(word: str) -> str:
    return _REPEATED.sub("", word)


def voiceless(word: str) -> str:
    """Without voicing and emphasis, and with i for e."""
    return word.translate(VOICELESS)


def dialect_key(key: str) -> str:
    """A spelling without mimation, voicing and emphasis, in which the old dialects agree with later ones."""
    return _OLD_SOUNDS.sub("", undoubled(voiceless(keys.loose_key(key)))).replace("w", "m")


def stem_key(key: str) -> str | None:
    """What a word's forms share: its sounds without ending and suffixes, or its logogram's glyphs."""
    signs = keys.without_determinatives(key).split("-")
    if all(map(str.islower, signs)):
        return _ENDINGS.sub("", dialect_key(key), 1)
    if signs[0].isupper() and not keys.is_name(key):
        return "".join(glyphs_of(sign) or sign for sign in signs if sign.isupper())
    return None


@lru_cache(maxsize=1 << 14)
def shape_of(lemma: str, pos: str, normal: str) -> str:
    """A normalisation's ending, by which words of one case, number and state agree; a verb's prefix too."""
    if normal == lemma:
        return "="
    if not lemma.islower():
        return "name"
    if pos == "V":
        word = normal.removesuffix("ma")
        front, is_doubled = short(word)[:1], _DOUBLED.search(word[2:-2])
        ending = word[-3:] if word.endswith("ni") else word[-1:] * (word[-1:] in VOWELS)
        return f"{front if front in 'aeiultn' else ''}{':' if is_doubled else '-'}{ending}"
    stem = lemma.rstrip(VOWELS)
    if normal.startswith(stem):
        return f"+{normal[len(stem) :]}"
    if stem.endswith("t") and (plural := re.search("[āēâ]t.*", normal[2:])):
        return f"~{plural[0]}"
    return f"-{normal[-1] * (normal[-1] in VOWELS)}"


def are_normalised(words: Iterable[str]) -> bool:
    """Whether a text's first words look like `šarru ṭuppa išpuram` more than like signs."""
    return sum(map(_looks_normalised, islice(words, _SAMPLE))) > 0


@lru_cache(maxsize=1 << 14)
def _looks_normalised(word: str) -> int:
    return bool(_BOUND.fullmatch(word)) - bool(_SIGNS.search(word))


def in_signs(normal: str) -> str:
    """A plain spelling of a normalised word: `iš-pu-ra-am`."""
    if not re.fullmatch(r"[^\W\d_]+(-[^\W\d_]+)*", normal) or normal.isupper() or "x" in normal:
        return normal
    signs = ["{m}"] * normal[0].isupper()
    for piece in _SYLLABLE.findall(short(normal).replace("-", "").replace("y", "i")):
        if piece[-1] in VOWELS or signs[-1:] in ([], ["{m}"]):
            signs.append(piece)
        elif len(signs[-1]) == 1:
            signs[-1] += piece
        elif signs[-1][-1] in VOWELS:
            signs.append(signs[-1][-1] + piece)
    return "-".join(signs)
