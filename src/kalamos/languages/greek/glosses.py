"""Short English glosses of Greek lemmas, from the Perseus and Logeion short definitions.

Those give a word's oldest sense first, and are often cut short. A model-written list replaces them for common
words where that misleads, and adds common words that they lack.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import msgspec

from kalamos.languages.base import Dictionary, Lexeme, Meaning
from kalamos.languages.greek import dictionary
from kalamos.languages.greek.headwords import headword_key
from kalamos.languages.greek.spelling import greek_key
from kalamos.languages.tagging.edit_scripts import lemma_letters
from kalamos.schemes.agdt.harmonise import usual_tag
from kalamos.scripts.greek.forms import analysis_form, has_greek, plain_form, plain_lemma

GLOSSES, HOMONYMS, COMMONEST = "glosses.marisa", "homonyms.json", "commonest.txt"
_REVISED = "revised-glosses.tsv"

Homonyms = Mapping[str, Mapping[str, Mapping[str, int]]]  # by lemma and context: each homonym's count

_VOICE = 5
_NUMERAL = "\u02b9"
_DIGITS = {
    letter: digit * 10**power
    for power, row in enumerate(("αβγδεϛζηθ", "ικλμνξοπϟ", "ρστυφχψωϡ"))
    for digit, letter in enumerate(row, 1)
}
# The treebanks put these under δέω.
_IMPERSONAL = frozenset(
    ("δεῖ", "ἔδει", "δεῖν", "δέον", "δέῃ", "δέοι", "δεήσει", "δεήσοι", "ἐδέησε", "ἐδέησεν")
)
_NECESSARY = Meaning("(δεῖ) one must; there is need of (+ gen.)", 0.95)
# They also write these as two words, so that their counts are far too low.
_SPLIT, _RANK_OF_SPLIT = ("οὐδέ", "οὔτε", "μηδέ", "μήτε", "εἴτε"), 90
_SLIP = 16  # times rarer than a form's usual lemma
_NEAR = 0.5  # for the gloss of a headword that has another accent, capital or voice


class GreekDictionary(Dictionary):
    def meanings(self, lemma: str, form: str, tag: str) -> Sequence[Meaning]:
        if lemma.endswith(_NUMERAL):
            return (Meaning(_number(form), 1.0),)
        if lemma.startswith("δέω") and lemma[3:] in ("", "2") and analysis_form(form) in _IMPERSONAL:
            return (_NECESSARY,)
        senses = _senses(lemma, tag[:1])
        return _weighed(lemma, form, tag) if len(senses) > 1 else tuple(senses.values())

    def look_up(self, query: str) -> list[Lexeme]:
        if not has_greek(typed := plain_lemma(query.strip())):
            return []
        uses = sorted(dictionary.uses(greek_key(typed)), key=lambda use: -use.times)
        # A machine's analysis of a form counts only for want of a treebank's, and a rare one may be a slip.
        uses = [use for use in uses if use.in_treebank] or uses
        lemmas = [use.lemma for use in uses if use.times * _SLIP >= uses[0].times]
        if not self.lacks(typed):
            lemmas.insert(0, typed)
        alike = sorted(dictionary.spelt(lemma_letters(typed)).values(), key=lambda word: -word.times)
        return [
            Lexeme(lemma, [meaning.gloss for meaning in self.meanings(lemma, lemma, "")])
            for lemma in dict.fromkeys(lemmas or (word.lemma for word in alike))
        ]

    def lacks(self, lemma: str) -> bool:
        is_word = has_greek(lemma) and not lemma.endswith(_NUMERAL)
        return is_word and not (dictionary.headword(lemma) or _definitions(lemma))

    def commonest(self) -> list[str]:
        listed = (dictionary.FOLDER / COMMONEST).read_text("utf-8").split()
        return list(dict.fromkeys([*listed[:_RANK_OF_SPLIT], *_SPLIT, *listed]))


@lru_cache(maxsize=1 << 15)
def _definitions(lemma: str) -> Sequence[str]:
    return tuple(dictionary.rows(GLOSSES, lemma) or dictionary.rows(GLOSSES, headword_key(lemma)))


def _number(form: str) -> str:
    """With a stroke it may be a fraction, and with its letters in another order a date or a thousand."""
    values = [_DIGITS.get(letter, 0) for letter in plain_form(form).lower()]
    is_falling = all(len(str(first)) > len(str(second)) for first, second in pairwise(values))
    return f"(the number {sum(values)})" if values and all(values) and is_falling else "(a number)"


@cache
def _revised() -> dict[tuple[str, str], str]:
    """By headword key and the first letter of a tag, or "" for any."""
    _, *rows = (row.split("\t") for row in (dictionary.FOLDER / _REVISED).read_text("utf-8").splitlines())
    return {(headword_key(lemma), kind): gloss for lemma, kind, gloss in rows}


@lru_cache(maxsize=1 << 15)
def _senses(name: str, kind: str) -> dict[str, Meaning]:
    """By homonym. A lemma that has its number, such as δέω2, has only that."""
    lemma = plain_lemma(name)
    if not has_greek(lemma):
        return {}
    found = {row[0]: Meaning(row[1:], 1.0) for row in _definitions(lemma)}
    if len(found) > 1 and name[-1] in found:
        return {name[-1]: found[name[-1]]}
    key = headword_key(lemma)
    if revised := _revised().get((key, kind)) or _revised().get((key, "")):
        return {"1": Meaning(revised, 1.0)}
    if found:
        return found
    if near := _near(lemma, kind):
        return {number: Meaning(gloss, _NEAR) for number, (gloss, _) in _senses(near, kind).items()}
    return {"1": Meaning("(a name)", 1.0)} if lemma[0].isupper() else {}


def _near(lemma: str, kind: str) -> str | None:
    """The one defined headword that may be the same word. κάλως "rope" is not, for the adverb καλῶς."""
    near = [
        other.lemma
        for other in dictionary.spelt(lemma_letters(lemma)).values()
        if (lemma[0].islower() or other.lemma[0].isupper()) and _may_be(other, kind)
    ]
    if lemma.endswith("ω"):
        near.append(f"{lemma[:-1]}ομαι")
    elif lemma.endswith("ομαι"):
        near.append(f"{lemma[:-4]}ω")
    near = list(filter(_definitions, near))
    return near[0] if len(near) == 1 else None


def _may_be(headword: dictionary.Headword, kind: str) -> bool:
    """Nouns and adjectives pass for each other. A name that no text has is hardly the common word."""
    if not headword.kinds:
        return headword.lemma.islower()
    return not kind.isalpha() or bool(set(headword.kinds) & set("an" if kind in "an" else kind))


def contexts(form: str, tag: str) -> tuple[str, str, str]:
    """What tells homonyms apart, from general to particular: nothing, part of speech and voice, the form."""
    tag = usual_tag(tag)
    return "", tag[0] + ("a" if tag[_VOICE] in "a-" else "m"), greek_key(form)


@cache
def _homonyms() -> Homonyms:
    return msgspec.json.decode((dictionary.FOLDER / HOMONYMS).read_bytes(), type=Homonyms)


@lru_cache(maxsize=1 << 14)
def _weighed(lemma: str, form: str, tag: str) -> list[Meaning]:
    senses, counts = _senses(lemma, tag[:1]), _homonyms().get(plain_lemma(lemma), {})
    shares = dict.fromkeys(senses, 1 / len(senses))
    for context in contexts(form, tag):
        seen = counts.get(context, {})
        shares = {n: (seen.get(n, 0) + share) / (sum(seen.values()) + 1) for n, share in shares.items()}
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    return [Meaning(senses[n].gloss, shares[n] * senses[n].probability) for n in ranked]


DICTIONARY = GreekDictionary()
