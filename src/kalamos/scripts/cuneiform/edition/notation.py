"""Rewrites the conventions of print as ATF has them, so that one parser serves both."""

import re
import unicodedata

from kalamos.patterns import deferred
from kalamos.scripts.cuneiform import marks
from kalamos.scripts.cuneiform.edition.determinatives import (
    RAISED_LETTER,
    is_determinative,
    with_degrees_as_braces,
    with_lost_in_braces,
    with_raised_in_braces,
)
from kalamos.scripts.cuneiform.spelling import reading_of

_RAISED = deferred(RAISED_LETTER)
_RAISED_REMARKS = {"ˢⁱᶜ": "!", "ꜝ": "!", "⁈": "?!", "⁉": "!?"}
_OTHER_BRACKETS = str.maketrans(dict(zip("┌┐˻˼⸤⸥", "⸢⸣" * 3, strict=True)) | {"⟦": "<<", "⟧": ">>"})
_FLAG = deferred(r"(?<=\S)\(([?!]{1,2})\)")
# A change between small letters and capitals, or a lone letter that marks a name.
_LOST_RAISING = deferred(
    r"[a-zß-öø-ÿšṣṭḫĝŋ][^-{}()|@~]{0,3}?[A-ZÀ-ÖŠṢṬḪĜŊ]"
    r"|[A-ZÀ-ÖŠṢṬḪĜŊ][^-.{}()|@~]{0,3}?[a-zḫ]|\b[mfpI1]?[dmfp][.+1-6]"
)
_DUAL = deferred(r"(?<=[A-ZÀ-ÖŠ₀-₉\]⸣#?!])(?:[-.]([\[⸢]?)II|\{II\}|(?<=[UI])II)(?!\w)")
_GODS_NUMBER = deferred(r"((?:\{[dD]\}|ᵈ)[\[⸢]?)(VII|XV|XXX|XX|XL|LX|L)(?![\]⸣]?\w)")
_NUMBERS = {"VII": "7", "XV": "15", "XX": "20", "XXX": "30", "XL": "40", "L": "50", "LX": "60"}
# Kor, PI, BÁN and SÌLA. A number in base 60 has commas, or places of two digits.
_CAPACITY = deferred(
    r"(?<![\w.,;])(?:([0-9]{1,3});|0\.(?=[0-5]\.[0-5](?:\.|$)))([0-5])\.([0-5])(?:\.([0-9]))?(?![\w(]|\.\w)"
)
_SPACED_MEASURE = deferred(r"(?<=[0-9]) (?=\()")
# Where nothing can be raised: `(d)UTU`, `KIŠ(ki)`.
_BRACKETED_BEFORE = deferred(
    r"(?<![^-\[⸢)}])\((?:([dmf])\)(?=\w|\()|([^\W\dA-ZŠ]++[0-9]?)\)(?=[A-ZÀ-ÖŠṢṬḪ]))"
)
_BRACKETED_AFTER = deferred(r"(?<=[A-ZÀ-ÖŠṢṬḪ])\((ki|meš|mušen)\)")
# ETCSL's half brackets, `/da\`. In ATF, `/` stands between readings, and `\` before a variant's letter.
_SLANTED_PAIR = deferred(r"(?<![^-.}\[])/([^/\\]++)\\")
_SLANTED_OPENING = deferred(r"(?<![^-.}\[])/(?=[^\W\d])")
_SLANTED_CLOSING = deferred(r"(?<=\w)\\(?=-|$)")
# `den` is a value, so no fault would show that this determinative has lost its raising.
_DIVINE_EN = deferred(r"(?<![^-\[⸢])den(?=-[\[⸢]?(?:l[ií]l|ki\b))")
_LIST_NUMBER = deferred(r"\b(LAK|KWU|REC|ZATU|MZL|RSP)-([0-9]{3})(?![0-9(])")
_CAN_DIFFER = deferred(
    rf"{RAISED_LETTER}|den-|[˽°/\\ꜝ⁈⁉┌┐˻˼⸤⸥⟦⟧;(A-ZÀ-ÖŠṢṬḪĜŊ]|[dmfp0][.+1-6]|h,|\[\[|\]\]|^\{{\w{{5}}"
)


def in_atf(word: str, is_sumerian: bool = False) -> str:
    """A word, or a remark in brackets, as ATF would have it. Most come back unchanged."""
    if not _CAN_DIFFER.search(word) or len(word) > 400:
        return word
    if word[0] + word[-1] == "{}" and marks.is_remark(f"({word[1:-1]})"):
        return f"($ {word[1:-1]} $)"
    if word[0] == "(":
        if marks.is_remark(word):
            return f"($ {word[1:-1]} $)"
        if re.fullmatch(marks.COMMENT, word):
            return word
    text = composed = unicodedata.normalize("NFC", word)
    if "(" in text:
        text = _SPACED_MEASURE.sub("", _FLAG.sub(r"\1", text))
        text = _BRACKETED_BEFORE.sub(_in_braces, _BRACKETED_AFTER.sub(_in_braces, text))
    text = with_degrees_as_braces(text.replace("[[", "<<").replace("]]", ">>"))
    text = _SLANTED_CLOSING.sub("⸣", _SLANTED_OPENING.sub("⸢", _SLANTED_PAIR.sub(r"⸢\1⸣", text)))
    text = _LIST_NUMBER.sub(r"\1\2", _DIVINE_EN.sub("{d}en", text))
    if not text.isascii():
        text = text.translate(_OTHER_BRACKETS).replace("˽", ".")  # TLHdig's space inside a logogram
        for raised, flag in _RAISED_REMARKS.items():
            text = text.replace(raised, flag)
        if _RAISED.search(text):
            text = with_raised_in_braces(text)
    if _LOST_RAISING.search(text):
        # Braces and bars hold names of signs, in which nothing was raised.
        parts = re.split(r"(\{[^{}]*+\}|\|[^|]*+\||(?<=\w)\([^()]*+\))", text)
        parts[::2] = [with_lost_in_braces(part, is_sumerian) for part in parts[::2]]
        text = "".join(parts)
    if "I" in text or "X" in text or "L" in text:
        text = _GODS_NUMBER.sub(lambda found: found[1] + _NUMBERS[found[2]], _DUAL.sub(r".\1MIN", text))
    if ";" in text or "0." in text:
        text = _CAPACITY.sub(_in_measures, text)
    text = text.replace("h,", "h")
    return word if text == composed else text


def _in_braces(found: re.Match[str]) -> str:
    name = found[found.lastindex or 0]
    return f"{{{name}}}" if name not in ("a", "i") and is_determinative(reading_of(name)) else found[0]


def _in_measures(found: re.Match[str]) -> str:
    sixties, kor = divmod(int(found[1] or 0), 60)
    counts = (sixties, kor // 10, kor % 10, *(int(place or 0) for place in found.groups()[1:]))
    units = ("geš₂", "u", "aš", "barig", "ban₂", "diš")
    return (
        ".".join(f"{count}({unit})" for count, unit in zip(counts, units, strict=True) if count) or found[0]
    )
