"""The key of a cuneiform word, which is the same in every project's conventions: `{m}-{d}-AMAR-UTU-ba-ni`."""

import re
import unicodedata
from functools import lru_cache

from kalamos.patterns import deferred
from kalamos.scripts.cuneiform.conventions import harmonise
from kalamos.scripts.cuneiform.edition.determinatives import apart
from kalamos.scripts.cuneiform.edition.notation import in_atf
from kalamos.scripts.cuneiform.spelling import reading_of

LOST = "x"
MOST_DETERMINATIVES = 4
_LONGEST = 200  # characters; the rest of a longer word is not looked at

_RAISED = deferred("[ᴬ-ᵛᶜᶠᶻʰʲʳʷʸˡˢⁱⁿᵑ][ᴬ-ᵛᶜᶠᶻʰʲʳʷʸˡˢⁱⁿᵑ⁰¹²³⁴-⁹˙\u0300-\u036f]*|°[^°\\s]+°")
_NOT_WRITTEN = deferred(r"<<[^<>]*>>|[][⸢⸣<>$_#?!*]")
_PIECE = deferred(r"\{(\+?)([^{}]*)\}|((?:\|[^|]*\||\([^()]*\)|[^\s{}.:+=˽–—(|-])+)")
_LOST_SIGNS = deferred(r"\.\.\.|[…▒]|^[-.](?=.)|(?<=.)-$")
_PLURAL = deferred(r"(?<![^-])(?:(MEŠ)₄?|HI-A|HA₂)(?![^-])")
_INDEX = deferred("[₀-₉ₓ]")
_PART = deferred(r"\{&\d+\}")
_NAME_MARKS = frozenset(("{m}", "{MUNUS}", "{URU}", "{KUR}"))


def later_part(form: str, number: int) -> str:
    """Marks the second or third word that one written word stands for, as DUMU-LUGAL does for šarru."""
    return f"{form}{{&{number}}}"


@lru_cache(maxsize=1 << 14)
def cuneiform_key(form: str) -> str:
    text = _RAISED.sub(_in_braces, unicodedata.normalize("NFC", in_atf(form[:_LONGEST], is_sumerian=True)))
    text = _LOST_SIGNS.sub(f"-{LOST}-", _NOT_WRITTEN.sub("", text))
    pieces: list[str] = []
    for is_complement, braced, sign in _PIECE.findall(text):
        if sign:
            pieces.append(_sign(sign, is_determinative=False))
        else:
            pieces += (_sign(part[2], not is_complement) for part in _PIECE.findall(braced))
    key = "-".join(filter(None, pieces))
    return _PLURAL.sub(lambda mark: "{MEŠ}" if mark[1] else "{HI.A}", key) or form[:_LONGEST]


def _in_braces(raised: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKC", raised[0].strip("°").replace("˙", "."))
    return "".join(f"{{{name}}}" for name in apart(plain))


@lru_cache(maxsize=1 << 14)
def _sign(typed: str, is_determinative: bool) -> str:
    reading = reading_of(typed).replace("-", "")
    if is_determinative or reading in ("d", "D", "m", "f"):  # no syllable lacks a vowel
        name, role = harmonise(reading, "determinative")
        return f"{{{name}}}" if role == "determinative" else name
    if reading[:1].isdecimal():
        return harmonise(reading, "number")[0]
    if "ₓ" not in reading and not reading.startswith("|"):
        reading = reading.partition("(")[0]  # ka(SAG) is read ka
    if reading in ("X", "o", "%"):
        return LOST
    if reading.istitle() and not reading.isupper():
        reading = reading.lower()  # the capital of a name
    return harmonise(reading.replace("ya", "ia").replace("YA", "IA"), "syllable")[0]


@lru_cache(maxsize=1 << 14)
def sumerian_key(form: str) -> str:
    """Capitals say only that an editor doubts a reading."""
    return cuneiform_key(form).lower()


def without_determinatives(key: str) -> str:
    return "-".join(sign for sign in key.split("-") if not sign.startswith("{")) or key


def determinatives(key: str) -> list[str]:
    """Those that follow a sign are marked, since their place tells their use."""
    found, mark = [], ""
    for sign in key.split("-"):
        if sign.startswith("{"):
            found.append(mark + sign)
        else:
            mark = "-"
    return found if len(found) <= MOST_DETERMINATIVES else [*found[: MOST_DETERMINATIVES - 1], found[-1]]


@lru_cache(maxsize=1 << 14)
def joined_syllables(key: str) -> str:
    """The word as it sounds, without determinatives: `ta-aq-bi₂` is taqbi. Logograms stay apart."""
    text, in_syllables = "", False
    for sign in without_determinatives(key).split("-"):
        if not sign.islower():
            text += f"-{sign}"
        elif in_syllables:
            sound = _INDEX.sub("", sign)
            text += sound[1:] if len(sound) > 1 and sound[0] == text[-1] and sound[0] in "aeiu" else sound
        else:
            text += f"-{_INDEX.sub('', sign)}"
        in_syllables = sign.islower()
    return text[1:]


def loose_key(key: str) -> str:
    """The same for a word's variants in determinatives, indices, capitals, doubling and e for i."""
    sound = joined_syllables(key.lower()).replace("-", "").replace("e", "i")
    return re.sub(r"(\D)\1+", r"\1", sound) + "".join(_PART.findall(key))


def is_illegible(key: str) -> bool:
    """Whether lost signs leave the word for an editor to name. What remains of a name is still a name."""
    if LOST not in key:
        return False
    return LOST in key.split("-") and not (has_legible_sign(key) and is_name(key))


def is_name(key: str) -> bool:
    return key.partition("-")[0] in _NAME_MARKS


def has_legible_sign(key: str) -> bool:
    return any(sign != LOST and not sign.startswith("{") for sign in key.split("-"))
