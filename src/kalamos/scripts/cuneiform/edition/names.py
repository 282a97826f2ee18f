"""Names as print has them. In ATF the same letters mean something else, so it is never read this way."""

import re
import unicodedata

from kalamos.patterns import deferred
from kalamos.scripts.cuneiform import signlist
from kalamos.scripts.cuneiform.spelling import BRACKETS_IN_SIGN, reading_of

_MARKS = f"[{BRACKETS_IN_SIGN}<>#?!]*+"
_SMALL = "[a-zšṣṭḫĝŋáéíúàèìùʾ’']"
_CLASSES = "uru|kur|l(?:ú|u[2₂])|m(?:í|i[2₂])|munus|íd|id[2₂]|i[7₇]|[gĝŋ]iš|iti"
# `uru.ni-nu-a`, or `URU.ni-nu-a` as the State Archives of Assyria have it. Not `kur.kur-šu`.
_BEFORE_A_STOP = deferred(
    rf"^(?P<marks>{_MARKS})(?P<name>(?i:{_CLASSES}))(?P<behind>{_MARKS})\.(?!(?P=name)|(?:meš|me|ki)-[šs])"
    rf"(?!meš)(?={_MARKS}(?:[A-ZŠṢṬḪÌÚ]|{_SMALL}){_SMALL}{{0,2}}[0-9₀-₉]*{_MARKS}-{_MARKS}{_SMALL})"
)
# `URUḪa-at-ti`, where a paste has lowered the determinative.
_LOWERED = deferred(
    rf"^({_MARKS})({_CLASSES.upper()})(?={_MARKS}(?P<next>[A-ZŠṢṬḪ]{_SMALL}++[0-9₀-₉]*){_MARKS}-)"
)
_INITIAL = deferred(
    rf"(?P<before>(?:{_MARKS}(?:\{{[^{{}}]++\}}|[ᵃ-ᵛʰ-ʸᴵˡᶠ¹]))*+{_MARKS})(?P<vowel>[AEIUÌÚ]){_MARKS}-"
    rf"(?P<rest>{_MARKS}{_SMALL}.*)"
)
# What follows a logogram of one letter, as in `A-šú`, `Ú-šu-nu` and Hittite `Ì-an`.
_ENDING = deferred(
    r"(?:(?:[aeiu][^\W\d]?|meš?)-)?(?:(?:[šs][aiu]|k[aiu]|[iy]a)-(?:n[au]-)?|ni-)?(?:ma-)?|(?:t[aiu]m?|mi|x)-"
)
_MAY_BE_ONE = deferred(rf"[AEIUÌÚ\u0300\u0301]{_MARKS}-|(?i:{_CLASSES})|\u0301|\u030c")


def with_names_read(word: str) -> str:
    """With a name's determinative in braces, and its first vowel, a capital only in print, small."""
    if "-" not in word or len(word) > 200 or not _MAY_BE_ONE.search(word):
        return word
    text = composed = unicodedata.normalize("NFC", word)
    if (lowered := _LOWERED.match(text)) and signlist.is_listed(reading_of(lowered["next"]).lower()):
        text = f"{lowered[1]}{{{lowered[2]}}}{text[lowered.end() :]}"
    if (found := _BEFORE_A_STOP.match(text)) and not _is_logogram(text[found.end() :]):
        text = f"{found['marks']}{{{found['name']}}}{found['behind']}{text[found.end() :]}"
    # Whoever types braces and no accents types ATF, whose capitals are logograms.
    is_atf = re.search("[{₂₃]", word) and not re.search("[áéíúàèìùÌÚ]", composed)
    if not is_atf and (initial := _INITIAL.fullmatch(text)) and not _is_logogram(text):
        text = initial["before"] + initial["vowel"].lower() + text[initial.end("vowel") :]
    return word if text == composed else text


def _is_logogram(word: str) -> bool:
    """Whether a lone capital that starts it is one."""
    if not (initial := _INITIAL.fullmatch(word)):
        return False
    is_storm_god = initial["vowel"] == "U" and re.search("[dDᵈᴰ]", initial["before"])
    rest = "".join(
        reading_of(sign.strip("<>⟨⟩‹›")).rstrip("₀₁₂₃₄₅₆₇₈₉") + "-" for sign in initial["rest"].split("-")
    )
    return bool(is_storm_god or _ENDING.fullmatch(rest))
