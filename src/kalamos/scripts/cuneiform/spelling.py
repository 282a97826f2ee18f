"""The three spellings of a reading: ORACC's `ša₂`, CDLI's `sza2` and print's `šá`.

Each function leaves alone whatever is not a letter or an index, so brackets may stand inside a reading.
"""

import re
import unicodedata
from functools import lru_cache

from kalamos.options import Style
from kalamos.patterns import deferred

BRACKETS_IN_SIGN = r"\[\]⸢⸣˹˺⌈⌉⌜⌝"
LETTER = r"(?:[A-Za-zÀ-ÖØ-öù-ɏḀ-ỿ\u0300-\u036fʾʿ'’‘ʼ]|(?<=[stST]),)"
# The x of `LUGAL[x]` is a lost sign. Only before a sign's name is it an index: `[al]x(AN)`.
_LOST = rf"[xX]++(?!{LETTER}|\()"
VALUE = rf"{LETTER}(?:(?:[{BRACKETS_IN_SIGN}]++(?!{_LOST}))?+{LETTER})*+(?:[{BRACKETS_IN_SIGN}]*+[0-9₀-₉ₓ])*+"
# Signs with no name go by their number in a printed list.
LIST_NUMBER = r"[A-Z]{2,4}[0-9]{3}[a-z]?"
# Other names for the determinative `m`, the upright wedge before a man's name.
NAME_WEDGES = ("I", "p", "P")
MODIFIER = r"[@~][a-zš0-9]++"

_PLAIN = "abdefghijklmnoprstuwyzI0123456789+-"
_RAISED = "ᵃᵇᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘʷʸᶻᴵ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
SUPERSCRIPT = rf"[{_RAISED}ᵑ][{_RAISED}ᵑ\u0300-\u036f]*+"
_RAISE = str.maketrans(_PLAIN + "ŋ₀₁₂₃₄₅₆₇₈₉", _RAISED + "ᵑ⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWER = str.maketrans(_RAISED + "ᵑ", _PLAIN + "ŋ")

_ACUTE, _GRAVE = "\u0301", "\u0300"
_ACCENT = deferred(rf"(?<=[aeiuAEIU])[{_ACUTE}{_GRAVE}]")
_FIRST_VOWEL = deferred(r"[aeiuAEIU]")
_ASCII = {"š": "sz", "ṣ": "s,", "ṭ": "t,", "ś": "s'", "ŋ": "g"}
_TO_ASCII = str.maketrans(
    _ASCII
    | {letter.upper(): spelt.upper() for letter, spelt in _ASCII.items()}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉ₓ×ʾḫḪ", "0123456789xx'hH", strict=True))
)
_DIGRAPHS = {"sz": "š", "s,": "ṣ", "t,": "ṭ", "s'": "ś", "g\u0303": "ŋ"}
_DIGRAPH = deferred("|".join(_DIGRAPHS), re.IGNORECASE)
_TO_ORACC = str.maketrans("0123456789'’‘ʼʿḫḪĝĜșȘşŞțȚţŢ", "₀₁₂₃₄₅₆₇₈₉ʾʾʾʾʾhHŋŊṣṢṣṢṭṬṭṬ")
_LONG_VOWELS = dict(
    zip([mark + vowel for mark in "=^" for vowel in "aeiuAEIU"], "āēīūĀĒĪŪâêîûÂÊÎÛ", strict=True)
)
_LONG_IN_ASCII = str.maketrans({vowel: spelt for spelt, vowel in _LONG_VOWELS.items()})
_ASCII_IN_WORD = deferred(r"(?<=[a-zšṣṭŋ])[0-9]++|(?<=\w)'")
_TO_PRINT = str.maketrans("hH", "ḫḪ")
_FRACTIONS = str.maketrans({"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "⅙": "1/6", "⅚": "5/6"})
_TIMES = deferred(r"(?<=[^\s|(.+&%×/a-zšṣṭ\[])x(?=[(\[0-9A-ZŠṢṬÀ-Þ])|(?<=@[a-z])x(?=[(A-Z])")
_AS_IN_ORACC = deferred("[a-ik-wyšṣṭA-IK-WYŠṢṬ]++[₀-₉]*+|[0-9]++")  # most readings, which need no change
_NOT_READING = deferred(f"[{BRACKETS_IN_SIGN}#?!*]")
_PART = deferred(rf"{MODIFIER}|{LIST_NUMBER}|(?P<value>{VALUE})")


@lru_cache(maxsize=1 << 14)
def normalise(text: str) -> str:
    """Respell the readings in a sign, typed in any style, as ORACC does."""
    text = _TIMES.sub("×", unicodedata.normalize("NFC", text.translate(_FRACTIONS)))
    return _PART.sub(lambda part: _normal_value(part[0]) if part["value"] else part[0], text)


@lru_cache(maxsize=1 << 14)
def spell(text: str, style: Style | None) -> str:
    """Respell a sign, given in ORACC's spelling."""
    if style == "cdli":
        return text.translate(_TO_ASCII)
    if style == "print":
        return _PART.sub(lambda part: _printed_value(part[0]) if part["value"] else part[0], text)
    return text


@lru_cache(maxsize=1 << 14)
def recase(reading: str, capitals: bool) -> str:
    """Change the case of a value, but not of the sign name or modifier that may follow it."""
    value = _PART.match(reading)
    if not value or not value["value"]:
        return reading
    return (value[0].upper() if capitals else value[0].lower()) + reading[value.end() :]


def ascii_word(text: str) -> str:
    """A lemma or a normalisation in CDLI's spelling, which has `=e` for `ē` and `^e` for `ê`."""
    return text if text.isascii() else text.translate(_TO_ASCII).translate(_LONG_IN_ASCII)


@lru_cache(maxsize=1 << 14)
def unicode_word(text: str, has_long_vowels: bool = False) -> str:
    """A lemma or a normalisation in ORACC's spelling. CDLI's `g` does not say where `ŋ` is meant."""
    text = _DIGRAPH.sub(_letter_of_digraph, text).replace("ĝ", "ŋ").replace("Ĝ", "Ŋ")
    if has_long_vowels:
        text = re.sub("[=^][aeiuAEIU]", lambda found: _LONG_VOWELS[found[0]], text)
    return _ASCII_IN_WORD.sub(lambda found: found[0].translate(_TO_ORACC), text)


def superscript(text: str) -> str | None:
    """Raise a determinative, if Unicode has raised forms of all its letters."""
    raised = unicodedata.normalize("NFD", text.lower()).translate(_RAISE)
    return raised if re.fullmatch(SUPERSCRIPT, raised) else None


def from_superscript(text: str) -> str:
    return text.translate(_LOWER).removeprefix("+")


@lru_cache(maxsize=1 << 14)
def reading_of(typed: str) -> str:
    """A sign as typed, in ORACC's spelling and without its brackets and flags."""
    if _AS_IN_ORACC.fullmatch(typed):
        return typed
    reading = normalise(_NOT_READING.sub("", from_superscript(typed)))
    return f"|{reading}|" if "×" in reading and reading[0] not in "|(" else reading


def _normal_value(value: str) -> str:
    value = _DIGRAPH.sub(_letter_of_digraph, value)
    decomposed = unicodedata.normalize("NFD", value)
    if len(accents := _ACCENT.findall(decomposed)) == 1:
        index = "2" if accents[0] == _ACUTE else "3"
        value = unicodedata.normalize("NFC", _ACCENT.sub("", decomposed)) + index
    if len(value) > 1 and value.endswith("x"):
        value = value[:-1] + "ₓ"
    if value.lower() not in ("ja", "je", "ji", "ju"):  # otherwise j is ORACC's ASCII for ŋ
        value = value.replace("j", "ŋ").replace("J", "Ŋ")
    return value.translate(_TO_ORACC)


def _letter_of_digraph(digraph: re.Match[str]) -> str:
    letter = _DIGRAPHS.get(digraph[0].lower(), digraph[0])
    return letter.upper() if digraph[0][0].isupper() else letter


def _printed_value(value: str) -> str:
    index = value[len(value.rstrip("₀₁₂₃₄₅₆₇₈₉")) :]
    vowel = _FIRST_VOWEL.search(value)
    if vowel and index in ("₂", "₃") and value[-2].isalpha():
        accent = _ACUTE if index == "₂" else _GRAVE
        value = unicodedata.normalize("NFC", value[: vowel.end()] + accent + value[vowel.end() : -1])
    return value.translate(_TO_PRINT)
