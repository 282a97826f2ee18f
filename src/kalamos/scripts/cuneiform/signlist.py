"""The Oracc Sign List: from readings to glyphs, and from glyphs to names and values."""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from kalamos.document import Role
from kalamos.patterns import deferred

INDEX_PATH = Path(__file__).with_name("signlist.json")
GLYPHS = deferred("[\U00012000-\U0001254f]+")

# Later versions of Unicode gave these sequences a code point of their own.
_SEQUENCES = {"𒎌": "𒈨𒌍", "𒎙": "𒌋𒌋", "𒎎": "𒉌𒌓", "𒍴": "𒉌𒌓", "𒎏": "𒊩𒌆", "𒎐": "𒊩𒆪"}
_SEQUENCES |= {"𒍼": "𒈪𒉭", "𒍽": "𒄭𒄊"}
# Pairs that the sign list keeps apart, though the corpora write both signs alike.
_MERGED = {"𒂃": "𒃮", "𒎗": "𒄭", "𒎕": "𒂟", "𒌧": "𒌦", "𒌘": "𒉠", "𒍗": "𒌀"}
_MERGED |= {"𒐂": "𒇹", "𒅓": "𒐌", "𒐎": "𒑆"}
# ORACC's fonts keep a variant of LU₂ in the private use area.
_PRIVATE = {"\ue001": "𒇽"}
# The ligature joiner and the variation selectors only choose a shape in the font.
_FONT_HINTS = dict.fromkeys(map(chr, [0x200D, *range(0xE0100, 0xE01F0)]), "")
_CANONICAL = str.maketrans(_SEQUENCES | _MERGED | _PRIVATE | _FONT_HINTS)

_PLACES = [(36000, "šarʾu"), (3600, "šar₂"), (600, "gešʾu"), (60, "geš₂"), (10, "u"), (1, "diš")]
_COUNT = deferred(r"([0-9]{1,6})(?:\((diš|aš)\))?")
_FRACTION = deferred(r"[0-9]/[0-9]")
_QUALIFIED = deferred(r"([^\W\d][^(|]*)\((.+)\)")
# An allograph, a curved or variant shape, or a form: all still the same sign.
_LAST_VARIANT = deferred(r"(?:~[a-z0-9]+|@[vc]|\\[a-z0-9]+)(?=[)|]*$)")
_SIGN_IN_COMPOUND = deferred(r"[0-9/]+\([^()]+\)|[^|.+×&%()]+")
_CODE_POINT = deferred(r"(?:U\+|0?x)([0-9a-f]{5})", re.IGNORECASE)
_LIST_NUMBER = deferred(r"([a-zš]+)[\s.,]*(?:n[or°]\.?\s*)?0*([0-9].*)", re.IGNORECASE)
_NAME_BY_NUMBER = deferred(r"(?:abz|bau|hzl|kwu|lak|mea|mzl|rec|rsp|zatu)[0-9₀-₉]{2,3}[a-z]?")
# Labat's Manuel and Borger's ABZ follow Deimel's numbers, and the sign list has one series for them.
_LISTS = dict.fromkeys(("abz", "labat", "mea", "deimel", "šl", "sl"), "SLLHA") | {"meszl": "MZL"}
# Measures go by the unit's name in print, and by the shape of their numerals in the sign list.
_UNITS = {"pi": "barig", "bariga": "barig", "nigida": "barig", "gur": "aš", "sila₃": "diš", "qa": "diš"}
_MEASURE = deferred(rf"([0-9]+)\(({'|'.join(_UNITS)})\)")
# Values that editions use and the list lacks, with its value for the same sign where that is certain.
_OTHER_VALUES = {"geme": "geme₂", "saga": "saga₁₀", "šeṭ": "šet", "taṭ": "tat"}
_OTHER_VALUES |= dict.fromkeys(("zubi", "zub", "zubu"), "|PAP.NA₂|")  # the one form of ZUBI that Unicode has
_OTHER_VALUES |= dict.fromkeys(("muru₁₃", "mudra", "agar", "is₄", "ša₂₅"), "")
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_LONGEST_READING = 120


@dataclass(frozen=True, slots=True)
class SignEntry:
    """One sign of the list. `glyphs` is None where Unicode has no encoding for it."""

    name: str
    glyphs: str | None
    values: tuple[str, ...]
    numbers: tuple[str, ...]


def canonical(glyphs: str) -> str:
    """Give each sign with two encodings the one that the corpora use. Other text is kept."""
    return glyphs.translate(_CANONICAL)


@lru_cache(maxsize=1 << 16)
def glyphs_of(reading: str) -> str | None:
    """The canonical glyphs of one value, sign name, compound or number in ORACC's spelling."""
    if len(reading) > _LONGEST_READING:
        return None
    key = reading.lower().replace("@45", "@t")  # CDLI's name for a slanted sign
    if glyphs := _index()["readings"].get(key):
        return str(glyphs)
    if other := _OTHER_VALUES.get(key):
        return glyphs_of(other)
    if _NAME_BY_NUMBER.fullmatch(key):
        found = {entry.glyphs for entry in _numbered(key.translate(_DIGITS))}
        return found.pop() if len(found) == 1 else None
    if measure := _MEASURE.fullmatch(key):
        return glyphs_of(f"{measure[1]}({_UNITS[measure[2]]})")
    if count := _COUNT.fullmatch(key):
        return _glyphs_of_count(int(count[1]))
    if _FRACTION.fullmatch(key):
        return glyphs_of(f"{key}(diš)")
    if key.startswith("|") and (glyphs := _glyphs_of_compound(key.strip("|"))):
        return str(glyphs)
    if qualified := _QUALIFIED.fullmatch(key):
        # In `alₓ(AN)` the name in brackets says which sign stands on the tablet.
        return None if qualified[1] == "n" else glyphs_of(qualified[2]) or glyphs_of(f"|{qualified[2]}|")
    plain = _LAST_VARIANT.sub("", key)
    return glyphs_of(plain) if plain != key else None


def written_glyphs(reading: str, stated: str) -> str:
    """The glyphs that a corpus states for a reading; where it has only a placeholder, the list's or none."""
    glyphs = canonical(stated)
    return glyphs if GLYPHS.fullmatch(glyphs) else glyphs_of(reading) or ""


def role_of(reading: str) -> Role:
    """The role that a reading's spelling shows in ORACC style, outside braces."""
    first = reading.lstrip("|ʾ")[:1]
    if first.isdigit():
        return "number"
    return "logogram" if first.isupper() else "punctuation" if first in (":", "*") else "syllable"


def is_listed(reading: str) -> bool:
    """Whether the reading names a sign at all, even one that Unicode lacks."""
    key = reading.lower()
    is_named = key in _index()["readings"] or key in _OTHER_VALUES or _NAME_BY_NUMBER.fullmatch(key)
    return bool(is_named or glyphs_of(reading))


def values_of(glyphs: str) -> tuple[str, ...]:
    """The lower-case values of the sign written with exactly these glyphs."""
    entries = _by_glyphs().get(canonical(glyphs), ())
    return tuple(dict.fromkeys(value for entry in entries for value in entry.values))


def name_of(glyphs: str) -> str | None:
    """The name of the sign written with exactly these glyphs."""
    entries = _by_glyphs().get(canonical(glyphs))
    return entries[0].name if entries else None


def look_up(query: str) -> list[SignEntry]:
    """The signs with this glyph, value, name, code point (`U+12000`) or number (`MZL 839`)."""
    query = query.strip()
    if code_point := _CODE_POINT.fullmatch(query):
        query = chr(int(code_point[1], 16))
    if entries := _by_glyphs().get(canonical(query)):
        return list(entries)
    key = query.lower()
    named = [e for e in _entries() if key == e.name.lower() or key in e.values]
    return named or _numbered(query) or list(_by_glyphs().get(glyphs_of(query) or "", ()))


def near_values(value: str, limit: int = 5) -> list[str]:
    """The known values spelt most like an unknown one, in the same case."""
    from rapidfuzz import fuzz, process

    matches = process.extract(value.lower(), _plain_values(), scorer=fuzz.ratio, limit=limit, score_cutoff=60)
    return [match.upper() if value.isupper() else match for match, _, _ in matches]


def list_number(text: str) -> str:
    """One spelling for a number in a printed sign list: `MZL 010` is `MZL10`."""
    number = _LIST_NUMBER.fullmatch(text)
    return _LISTS.get(number[1].lower(), number[1]) + number[2] if number else text


def _numbered(name: str) -> list[SignEntry]:
    number = list_number(name).lower()
    return [entry for entry in _entries() if number in map(str.lower, entry.numbers)]


def _glyphs_of_count(count: int) -> str | None:
    """Write a whole number in the sexagesimal counting system."""
    parts = []
    for size, unit in _PLACES:
        times, count = divmod(count, size)
        if times:
            parts.append(_index()["readings"].get(f"{times}({unit})"))
    return "".join(parts) if parts and all(parts) else None


def _glyphs_of_compound(compound: str) -> str | None:
    """Find a compound whose parts are spelt by any of their values, or else join its parts."""
    renamed = _SIGN_IN_COMPOUND.sub(lambda part: _listed_name(part[0]), compound)
    if glyphs := _index()["readings"].get(f"|{renamed}|".lower()):
        return str(glyphs)
    parts, depth = [""], 0
    for char in compound:
        depth += (char == "(") - (char == ")")
        if char in ".+" and depth == 0:
            parts.append("")
        else:
            parts[-1] += char
    if len(parts) == 1:
        return glyphs_of(compound) if _SIGN_IN_COMPOUND.fullmatch(compound) else None
    found = [glyphs_of(f"|{part}|") or "" for part in parts]
    return "".join(found) if all(found) else None


def _listed_name(reading: str) -> str:
    name = name_of(_index()["readings"].get(reading) or "")
    return name.strip("|") if name else reading


@cache
def _index() -> dict[str, Any]:
    return dict(json.loads(INDEX_PATH.read_bytes()))


@cache
def _entries() -> list[SignEntry]:
    rows = (row.split("\t") for row in _index()["signs"])
    return [
        SignEntry(name, glyphs or None, tuple(values.split()), tuple(numbers.split()))
        for name, glyphs, values, numbers in rows
    ]


@cache
def _by_glyphs() -> dict[str, list[SignEntry]]:
    groups: dict[str, list[SignEntry]] = {}
    for entry in _entries():
        if entry.glyphs:
            groups.setdefault(entry.glyphs, []).append(entry)
    return groups


@cache
def _plain_values() -> list[str]:
    values = {value for entry in _entries() if entry.glyphs for value in entry.values}
    return sorted((v for v in values if v[0].isalpha() and "ₓ" not in v), key=lambda v: (len(v), v))
