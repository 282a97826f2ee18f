"""The bundles of UD features that a normalised word may have."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import astuple, replace

from kalamos.languages.akkadian.sounds import VOWELS, short, undoubled
from kalamos.languages.akkadian.suffixes import CLITICS, POSSESSORS, PRONOUNS, Reading, person
from kalamos.languages.akkadian.verbs import finite_readings, nominal_stems
from kalamos.languages.tagging.offers import NOTHING, Offer, offer_of, only

_DECLINED = ("N", "AJ", "DP", "QP", "XP", "PP", "RP", "IP", "NU")
_OF_UD = {"NOUN": "N", "VERB": "V", "ADJ": "AJ", "PRON": "IP", "ADP": "PRP"}
_SUBJUNCTIONS = ("SBJ", "REL")
_MARGIN = 4.0  # a reading that costs so much more than the best is not offered
_UNMARKED_FEMININES = """ummu ēkallu qātu īnu uznu šēpu idu harrānu nāru abullu eleppu abnu ṣēnu ummānu
    imnu mātu qarnu šinnu ubānu kussû haṭṭu urhu būru gerru napištu enzu lahru atānu"""
_FEMININE = frozenset(_UNMARKED_FEMININES.split())
_RADICAL_T = frozenset(("bītu", "mūtu", "mutu", "mītu"))
_ATTRIBUTIVE = re.compile("t[uiae]m?$|[uia]m$")
_ENDING = re.compile(f"([āēâ]t|[ūû]t|[āē]n)?([{VOWELS}]?)(m?)$")
# By ending: the costs of Nom, Gen and Acc in the singular, then in the plural; and of the bound state.
_COSTS = {
    "u": ((0, 3, 1.5, 2.5, 5, 5), 3),
    "i": ((2.5, 0, 2.5, 3.5, 2.5, 2.5), 1.5),
    "a": ((3.5, 3.5, 0, 5, 5, 5), 3),
    "ū": ((4, 7, 6, 0, 3, 2.5), 1),
    "ī": ((4.5, 3, 4.5, 1.5, 0, 0), 1),
    "û": ((0, 3, 1.5, 1.5, 5, 4), 2),
    "î": ((2.5, 0, 2.5, 2, 1, 1), 1),
    "â": ((3, 3, 0, 3, 3, 3), 2),
    "ā": ((4, 4, 2, 0, 2, 2), 1),
    "": ((0, 0, 0, 3, 3, 3), -5),
    "plural u": ((9, 9, 9, 0, 3, 2.5), 2),
    "plural i": ((9, 9, 9, 1, 0, 0), 2),
    "plural ": ((9, 9, 9, 0, 0, 0), -5),
    "name": ((0, 0, 1, 3.5, 3.5, 4), 9),
}
_AS_I = str.maketrans("eēê", "iīî")
_PLACES = list(product(("Sing", "Plur"), ("Nom", "Gen", "Acc")))


class _Declension(Struct, frozen=True, gc=False):
    """All that the readings of a noun or an adjective depend on. Many words share one."""

    kind: str  # a key of _COSTS
    suffix: str
    role: str
    cost: float
    extra: str  # features


def feature_offer(normal: str, lemma: str, pos: str, joined: str | None) -> Offer:
    """`joined` is what a treebank has split off the word, and None for a word that is itself split off."""
    if joined is None:
        if normal == "ni":
            return only("Subordinative=Yes")
        return only(person(CLITICS[normal])) if normal in CLITICS else NOTHING
    pos = _OF_UD.get(pos, pos)
    if pos == "n" or normal[:1].isdecimal():
        return NOTHING
    word = normal.rpartition(" ")[2] + joined
    has_pronoun = joined.removesuffix("ma") not in ("", "ni")
    return _offer(tuple(_readings(word, lemma, pos)), bool(joined), has_pronoun)


def cues(normal: str, lemma: str, pos: str) -> tuple[str, str, str]:
    """A word's ending, and what it says for the words after it: of their clause, and of their subject."""
    is_opening = pos in _SUBJUNCTIONS or lemma in ("ša", "šumma", "mā", "kīma", "kī", "adi", "ašar")
    subject = short(normal)[:1] if pos == "V" and short(normal)[:1] in "ait" else "a" * (lemma == "anāku")
    return f"{pos} {normal[-1:]}", "verb" if pos == "V" else lemma * is_opening, subject


@lru_cache(maxsize=1 << 11)
def _offer(found: tuple[Reading | _Declension, ...], is_split: bool, has_pronoun: bool) -> Offer:
    readings = [
        r for own in found for r in (_declined(*astuple(own)) if isinstance(own, _Declension) else [own])
    ]
    readings = [r for r in readings if has_pronoun and "[" in r.features] or readings
    if not readings:
        return NOTHING
    readings.sort(key=attrgetter("cost"))
    least = readings[0].cost
    options: dict[str, tuple[str, float, tuple[str, ...]]] = {}
    for reading in readings:
        if reading.cost <= least + _MARGIN:
            value, *kinds = _bundle(reading.features, is_split)
            options.setdefault(value, (value, least - reading.cost, (*kinds, *reading.traits, value)))
    return offer_of(options.values())


@lru_cache(maxsize=1 << 13)
def _bundle(features: str, is_split: bool) -> tuple[str, str, str, str]:
    """As UD writes it; and three groups of features, each of which the context may favour."""
    pairs = dict(
        sorted((f.partition("=")[::2] for f in features.split("|") if f), key=lambda p: p[0].lower())
    )
    if is_split:
        pairs = {name: value for name, value in pairs.items() if "[" not in name and name != "MaParticle"}

    def group(*names: str) -> str:
        return f"{names[0]} {[pairs.get(name) for name in names]}"

    value = "|".join(f"{name}={value}" for name, value in pairs.items())
    if "Person" in pairs:
        subject, mode = group("Person", "Gender", "Number"), group("Subordinative", "Ventive")
        return value, subject, mode, group("VerbForm", "VerbStem", "Mood", "Tense", "Aspect")
    return value, group("Case"), group("NounBase", "Number", "VerbForm", "Person[psor]"), group("Gender")


def _readings(word: str, lemma: str, pos: str) -> Iterator[Reading | _Declension]:
    has_ma = (
        word.endswith("ma") and len(word) > 3 and (not lemma.endswith(("ma", "mu")) or "mma" in word[-3:])
    )
    has_ma &= not lemma.endswith("mma")
    bare, ma = (word[:-2], "|MaParticle=Yes") if has_ma else (word, "")
    if pos == "V":
        yield from finite_readings(word, lemma)
    if not lemma[:1].islower():
        yield _Declension("name", "", "name", 0.0, ma if not lemma.endswith("ma") else "")
    elif bare in PRONOUNS and pos != "V":
        cases = {"Nom": 0.0} if len(short(bare)) < 4 or bare[0] in "an" else {"Gen": 0.0, "Acc": 0.0}
        for case, cost in ({"Nom": 1.0, "Gen": 1.0, "Acc": 1.0} | cases).items():
            yield Reading(f"Case={case}|{person(PRONOUNS[bare])}{ma}", cost, (f"{bare} {case}", "pronoun"))
    elif pos in _DECLINED or pos == "V":
        for host, suffix, cost in _hosts(bare, lemma):
            yield from _nominal(host, suffix, lemma, pos, cost, ma)
        if (pos == "AJ" and not _ATTRIBUTIVE.search(word)) or word.endswith(("āku", "āta")):
            statives = (r for r in finite_readings(word, lemma) if "Stat" in r.features and r.cost < 4)
            yield from (replace(r, cost=r.cost + (1.5 if word[-1] in "uiaeûê" else -1.5)) for r in statives)
    else:
        owners = [
            s for _, s, _ in _hosts(bare, lemma[:2]) if s and pos == "PRP" and len(bare) > len(lemma) + 1
        ]
        features = (person(POSSESSORS[owners[0]], "[psor]") if owners else "") + ma
        yield from [Reading(features, 0.0, ("", ""))] * bool(features)


def _hosts(word: str, lemma: str) -> Iterator[tuple[str, str, float]]:
    """The ways to take a possessive suffix off, and to leave it on."""
    radicals, is_split = _radicals(lemma), False
    for size in (4, 3, 2, 1):
        host, suffix = word[:-size], word[-size:]
        if suffix in POSSESSORS and len(host) > 1 and _radicals(host) >= radicals - host.endswith(("s", "š")):
            if suffix == "ī":
                yield host, suffix, 0.3
            elif suffix == "ni" and host[-1] in "āē":
                yield host, suffix, 3.0  # mostly the plural in -āni
            elif size > 1 or (suffix == "a" and host[-1] in "ūā") or (suffix == "š" and host[-1] == "u"):
                is_split = not lemma.endswith(suffix) or (
                    _radicals(host) >= radicals and len(word) > len(lemma)
                )
                yield from [(host, suffix, 0.0)] * is_split
                break
    yield word, "", 3.5 * is_split


@lru_cache(maxsize=1 << 14)
def _radicals(word: str) -> int:
    return sum(letter not in "aeiuyw" for letter in undoubled(short(word)))


def _nominal(host: str, suffix: str, lemma: str, pos: str, cost: float, ma: str) -> Iterator[_Declension]:
    ending = _ENDING.search(host)
    assert ending
    mark, vowel, mimation = (part or "" for part in ending.groups())
    stem = lemma.rstrip(VOWELS)
    if mimation and (not vowel or (stem.endswith("m") and _radicals(host) <= _radicals(lemma))):
        mark = vowel = mimation = ""
    if _radicals(host.removesuffix(mimation)) <= _radicals(lemma) and stem[-2:-1] in "āēīūâ":
        mark = ""  # it belongs to the lemma, as in mātu
    vowel = vowel.translate(_AS_I)
    is_feminine = (stem.endswith("t") and lemma not in _RADICAL_T) or lemma in _FEMININE
    if pos != "N":
        is_feminine = host.rstrip(VOWELS + "m").endswith("t") and not stem.endswith("t")
    is_feminine = mark[:1] in "āēâ" if mark.endswith("t") else is_feminine
    kind = f"plural {short(vowel).replace('a', 'u')}" if mark else vowel
    if suffix and not mark and vowel in ("ī", "a", "ā"):
        kind = {"ī": "î", "a": "", "ā": ""}[vowel]  # lengthened, or only a helping vowel
    gender = "Fem" if is_feminine else "Masc"
    extras = [("", 0.0)] if pos != "V" else nominal_stems(host[: len(host) - len(vowel + mimation)], lemma)
    for extra, more in extras:
        role = "noun" if pos in ("N", "V") else "adjective"
        state = suffix or ("free" if mimation else "")
        yield _Declension(kind, state, f"{role} {gender}", cost + more, f"{ma}|{extra}")


def _declined(kind: str, suffix: str, role: str, cost: float, extra: str) -> list[Reading]:
    costs, bound = _COSTS[kind]
    states = {"": 0.0}
    if suffix in POSSESSORS:
        states = {
            "|NounBase=Suffixal" * role.startswith("noun") + "|" + person(POSSESSORS[suffix], "[psor]"): 0.0
        }
    elif role.startswith("noun"):
        states = {"|NounBase=Free": max(0, -bound), "|NounBase=Bound": 9 if suffix else max(0, bound)}
    usual = "Fem" if role.endswith("Fem") else "Masc"
    genders = {"Masc": 3.0, "Fem": 3.0} | {usual: 0.0}
    return [
        Reading(
            f"Case={case}|Gender={gender}|Number={number}{state}{extra}",
            total,
            (f"{kind} {case} {number} {state[:15]} {role[:4]}", f"{role} {gender} {suffix} {number} {kind}"),
        )
        for ((number, case), own), (state, more), (gender, most) in product(
            zip(_PLACES, costs, strict=True), states.items(), genders.items()
        )
        if (total := cost + own + more + most) < 2 * _MARGIN
    ]
