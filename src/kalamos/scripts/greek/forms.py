"""From a word as an edition prints it to the form that is analysed."""

import re
import unicodedata
from functools import lru_cache
from operator import itemgetter

from kalamos.patterns import deferred
from kalamos.scripts.greek.lookalikes import from_old_fonts, mended

GAP = "…"  # in a plain form, and so in the keys of a model or an index. A text has `Token.gaps`
PROPOSED = "‡"
ELISION = "’"

SMOOTH, ROUGH = "\u0313", "\u0314"
ACUTE, GRAVE, CIRCUMFLEX = "\u0301", "\u0300", "\u0342"
UNDERDOT = "\u0323"

# Pieces of regular expressions. The letters are those of both NFC and NFD text.
GREEK_LETTER = "[\u0386\u0388-\u03ff\u1f00-\u1fbc\u1fc2-\u1fcc\u1fd0-\u1fdb\u1fe0-\u1fec\u1ff2-\u1ffc]"
APOSTROPHE = "['’ʼ\u1fbd\u1fbf]"
# As a German word processor or keyboard gives it. No word ends in these letters.
MISTYPED_APOSTROPHE = "(?<=[βγδζθλμπτφχ])[‘`]"
_DASHES = r"\-‐‑‒–—"
_EXTENT = r"(?:ca?\.?\s*|±\s*)?(?:\d+(?:[-–]\d+)?\??|\?)(?:lin)?"
GAP_MARK = "|".join(
    (
        rf"_\.(?:[a-z]+\.)*{_EXTENT}",  # PapyGreek
        rf"vestig(?:\.{_EXTENT}(?:char)?)?|lost\.{_EXTENT}",  # Leiden+
        rf"\[[\s.․_{UNDERDOT}{_DASHES}]*+{_EXTENT}[\s.․{UNDERDOT}{_DASHES}]*+\]",
        rf"\[․++\]|․++(?:{_EXTENT}․++)?",  # the epigraphers' dot
        rf"\[[\s.…_{UNDERDOT}{_DASHES}]*[.…_{UNDERDOT}{_DASHES}]\s*[.…_{UNDERDOT}{_DASHES}]\s*\]",
        rf"\[\s*[…{UNDERDOT}{_DASHES}]?\s*\]",
        rf"(?:[{_DASHES}]\s?)?(?<![a-z])ca\.\s?(?:\d+(?:[-–]\d+)?|\?)(?:\s?[{_DASHES}])?",
        r"±\s?\d+",
        r"(?:[‒–—×]\s?){0,8}[⏑-⏖⏤](?:\s?[‒–—×⏑-⏖⏤])++|(?:[‒–—×]\s?){1,8}[⏑-⏖⏤]",  # the metre of lost words
        r"(?<!\d)\.(?:\d+(?:-\d+)?|\?)(?:lin)?",
        # Dots for illegible letters stand under spaces. They join no word that has plainly ended.
        rf"(?:(?<![ςὰὲὴὶὸὺὼ,.·])(?<![ὰὲὴὶὸὺὼ][νρξψ])(?:\s\s?|\.){UNDERDOT}+)+",
        rf"\.{{2,}}|\.(?:\s\.(?!\d)){{2,}}|(?<=\[)\.\s\.|[{_DASHES}](?:\s?[{_DASHES}]){{2,}}|…",
    )
)
# A model's text follows its gap: `κα[ca.5]‡[ὶ τοῦ]`. The words that it makes are `κα[‡ὶ]` and `[‡τοῦ]`.
PROPOSAL = rf"{PROPOSED}\[[^][{PROPOSED}]{{1,400}}+\]"

_GREEK = deferred(f"{GREEK_LETTER}|[\uf041-\uf05a\uf061-\uf07a]")  # or in Word's Symbol font
_NEEDS_NO_CLEANING = deferred(f"(?:(?![ςϐ-ϿͰ-ͳῤῥ]){GREEK_LETTER})*[αειηοωυςνάέήίόύώὰὲὴὶὸὺὼῦῶῇῷῖ]")
_EARLY_BREATHING = deferred("[ἐἑἔἕὀὁὄὅ][ιυίύὶὺῖῦ]|[ἀἁ][υύὺῦ]")
_GAPS = deferred(f"{GAP_MARK}|^{UNDERDOT}+(?:\\s{UNDERDOT}+)*")
_LOST_LETTER = deferred(r"\[\.\]|(?<=\w)\.(?=\w)|(?<=\[)\.(?=\w)")
_LEUVEN_GAP = deferred(r"G(?:\?|\d*)")
_ONLY_LEUVEN_GAPS = deferred(r"G[G?\d]*")
_ANY_GAP = f"{_GAPS.pattern}|{_LOST_LETTER.pattern}|{_LEUVEN_GAP.pattern}|[][](?={PROPOSED}\\[)"
_NOT_LETTERS = deferred(r"\[\d\]|vac\.\S*")  # an ellipsis node; a space left blank
_DELETED = deferred(r"⟦[^⟧]*(?:⟧|$)|^[^⟦]*⟧|\{[^}]*(?:\}|$)|^[^{]*\}")
_DELETION_BRACKETS = (("〚", "⟦"), ("〛", "⟧"), ("[[", "⟦"), ("]]", "⟧"), ("｛", "{"), ("｝", "}"))
_NESTED_BRACKETS = deferred(r"(?<!\[)(?:(\[[^][]*+\])\]|(\[)\[([^][]*+)\])(?!\])")
_UNEXPANDED = deferred(r"(?<=[\w\u0300-\u036f\]])\(\s*\)")  # an abbreviation: Σαραπ( )
_REMARKS = deferred(r"\(\s*(?:\?|!|sic|[¨´`^῾᾿,\s\u0300-\u0345]+)\)|\*[^*]+\*|⧙\[\]⧘")
_PROPOSED_LETTERS = deferred(rf"\[{PROPOSED}([^][]*)\]")
_WRITTEN_GAP = deferred(rf"{_DELETED.pattern}|(?P<gap>{_ANY_GAP})(?P<proposal>{PROPOSAL})?")
_MARKS = deferred(
    r"\|+[\d⁰¹²³⁴-⁹]+|[][()<>⟨⟩〈〉‹›《》⟪⟫˹˺⌞⌟⌜⌝⌊⌋⸤⸥⌈⌉⸢⸣\\⸌⸍|^¯⧙⧘❛❜†‡*?\s\u00ad\u200b-\u200f\u2060\ufeff"
    rf"{UNDERDOT}\u0304\u0305\u0306\u0331\u0332]|/(?!\d)"
)
_INNER_HYPHEN = deferred(r"[-‐‑](?=.)")
_BREATHING_FIRST = deferred(
    rf"^([\u1fbf\u1fbd\u1ffe'’ʼ‘ʽ{SMOOTH}{ROUGH}])([{ACUTE}{GRAVE}{CIRCUMFLEX}]?)"
    rf"([ΑΕΗΙΟΥΩΡ])(?![ιυΙΥ]?[{SMOOTH}{ROUGH}])"
)
_ELIDED = deferred(rf"(?:{APOSTROPHE}|{MISTYPED_APOSTROPHE})$|^{APOSTROPHE}(?=.)")
# A final smooth breathing is an apostrophe, except on a word that is one vowel sound (οὐ, κεἰ).
_ONE_VOWEL = deferred(rf"[κχ]?(?:[αεηιουω]|[αεου]ι|[αεηοω]υ){SMOOTH}", re.IGNORECASE)
# An acute typed for an apostrophe looks like the numeral sign, but a numeral has no breathing.
_NO_NUMERAL = deferred(rf"(?:\w\w?[{SMOOTH}{ROUGH}].*[^\W\d]|κα[τθ]|με[τθ]|παρ|δι)ʹ", re.IGNORECASE)
_INNER_SIGMA = deferred(rf"ς(?=[α-ω{ELISION}])")
_FINAL_SIGMA = deferred(r"(?<=[\w\u0300-\u0345])σ$")
_ENCLITIC_ACCENT = deferred(rf"([{ACUTE}{CIRCUMFLEX}].{{1,12}}){ACUTE}")
_DIACRITICS = deferred("[\u0300-\u036f]")
_PUNCTUATION = {":": "·", "‧": "·", "∙": "·", "⋅": "·", "•": "·", "?": ";", "–": "—", "―": "—"}
_PUNCTUATION |= {"˙": "·", "⸱": "·", "・": "·", "；": ";"}
_PUNCTUATION |= dict.fromkeys(("“", "”", "„", "«", "»", "‘", "``", "''"), '"')
# Besides letters: digits only in fractions, the signs for numbers, and what editors use as punctuation.
_KNOWN = deferred(
    rf"(?:{GREEK_LETTER}|[\u0300-\u0375\U00010140-\U0001018e{GAP}{ELISION}ʹ'ʼ′″.,\-‐])+|\d+/\d+|[½⅓¼⅔¾⅛]"
    r"|[][(){}<>⟨⟩〈〉‹›⟦⟧〚〛⌊⌋⸤⸥⌈⌉⸢⸣\\/|*†⁂^¯×⏑⏓‖+=_.,;:·!?\"'`“”„«»‘’‚ʼ᾽᾿\-‐‑‒–—―‧∙⋅•˙⸱・；]+"
)
_HALF_CRASIS = {"κ-": "καί", "χ-": "καί"}


def has_greek(text: str) -> bool:
    return _GREEK.search(text) is not None


@lru_cache(maxsize=1 << 16)
def plain_form(written: str) -> str:
    """The word in NFC without editorial marks, with its own capitals and accents.

    Elision is always ELISION and each stretch of lost letters one GAP. What the scribe or the
    editor deleted is left out, so a wholly deleted word gives "".
    """
    if _NEEDS_NO_CLEANING.fullmatch(written) and not _EARLY_BREATHING.match(written):
        return unicodedata.normalize("NFC", written)
    text = unicodedata.normalize("NFD", from_old_fonts(written).replace("´", "ʹ"))
    if (len(text) == 1 and text not in ("G", UNDERDOT)) or _NOT_LETTERS.fullmatch(text):
        return text
    if PROPOSED in text:
        text = _WRITTEN_GAP.sub(
            lambda found: found["proposal"][2:-1] if found["proposal"] else found[0], text
        )
        text = _PROPOSED_LETTERS.sub(r"\1", text)
    text, deletions = _DELETED.subn("", with_plain_deletions(text))
    bare = _MARKS.sub("", _mark_gaps(_REMARKS.sub("", _UNEXPANDED.sub(GAP, text))))
    if has_greek(bare):
        bare = _settle_letters(bare)
    if not bare and not deletions:
        return written  # nothing but marks, such as a cross or a bracket
    return unicodedata.normalize("NFC", re.sub(f"{GAP}+", GAP, bare))


def with_plain_deletions(written: str) -> str:
    """`[[` is `⟦`, unless one restoration was typed inside another, as in `ἀπό[δ[ος]]`."""
    text = _NESTED_BRACKETS.sub(r"\1\2\3", written) if "[" in written else written
    for other, bracket in _DELETION_BRACKETS:
        text = text.replace(other, bracket)
    return text


def without_proposals(written: str) -> str:
    if PROPOSED not in written:
        return written
    return _PROPOSED_LETTERS.sub(f"[{GAP}]", re.sub(PROPOSAL, "", written))


def _mark_gaps(text: str) -> str:
    text = _GAPS.sub(GAP, text)
    if has_greek(text):
        return _LEUVEN_GAP.sub(GAP, _LOST_LETTER.sub(GAP, text))
    return GAP if _ONLY_LEUVEN_GAPS.fullmatch(text) else text


def gap_marks(written: str) -> list[re.Match[str]]:
    """Where a token has lost letters: the groups are `gap` and `proposal`."""
    if not (has_gap(written) or PROPOSED in written):
        return []
    return [found for found in _WRITTEN_GAP.finditer(written) if found["gap"]]


def _settle_letters(text: str) -> str:
    """Give one spelling to what is typed in many ways. Takes and returns NFD."""
    text = mended(_INNER_HYPHEN.sub("", text)).removesuffix(".")
    if early := _BREATHING_FIRST.match(text):
        breathing = ROUGH if early[1] in f"\u1ffe‘ʽ{ROUGH}" else SMOOTH
        text = early[3] + breathing + early[2] + text[early.end() :]
    if (text.endswith(SMOOTH) and not _ONE_VOWEL.fullmatch(text)) or _NO_NUMERAL.fullmatch(text):
        text = text[:-1] + ELISION
    return _FINAL_SIGMA.sub("ς", _INNER_SIGMA.sub("σ", _ELIDED.sub(ELISION, text)))


@lru_cache(maxsize=1 << 16)
def analysis_form(written: str) -> str:
    """The plain form in lower case, with the accent that the word has when it stands alone.

    Two spellings that must get the same analysis have the same analysis form.
    """
    plain = plain_form(written)
    if not has_greek(plain):
        return _PUNCTUATION.get(plain, plain.lower())
    text = unicodedata.normalize("NFD", plain.lower()).replace(GRAVE, ACUTE)
    # Only in the old Attic alphabet do these two stand for long vowels.
    text = text.replace(f"ε{CIRCUMFLEX}", f"η{CIRCUMFLEX}").replace(f"ο{CIRCUMFLEX}", f"ω{CIRCUMFLEX}")
    text = unicodedata.normalize("NFC", _ENCLITIC_ACCENT.sub(itemgetter(1), text))
    return _HALF_CRASIS.get(text, text)


def without_accents(form: str) -> str:
    """The bare letters: no accents, breathings or iota subscript."""
    return _DIACRITICS.sub("", unicodedata.normalize("NFD", form))


def has_gap(written: str) -> bool:
    return GAP in plain_form(written)


def is_gap(written: str) -> bool:
    return plain_form(written) == GAP


def is_punctuation(written: str) -> bool:
    plain = plain_form(written)
    return plain not in ("", GAP) and not any(c.isalnum() for c in plain)


def is_foreign(written: str) -> bool:
    """Whether it holds something that is neither Greek nor a known mark."""
    plain = plain_form(written)
    return bool(plain) and not _KNOWN.fullmatch(plain)


@lru_cache(maxsize=1 << 16)
def plain_lemma(lemma: str) -> str:
    """A treebank's lemma in NFC, without the digit that tells homonyms apart (λέγω3)."""
    lemma = unicodedata.normalize("NFC", lemma)
    return lemma.rstrip("0123456789") if has_greek(lemma) else lemma
