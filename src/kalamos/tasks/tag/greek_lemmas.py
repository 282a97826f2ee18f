"""For Greek, the lemmatiser also weighs analogies, and tries several accents on a new lemma."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from kalamos.models import Model
from kalamos.tasks.arrays import Array
from kalamos.tasks.tag import accents, edits, paradigms
from kalamos.tasks.tag.features import tag_slots
from kalamos.tasks.tag.lemmas import Lemmatiser, Ranked
from kalamos.tasks.tag.lexicon import NO_TAG, Lexicon
from kalamos.tasks.tag.runner import Floats, Runner
from kalamos.tasks.tag.spelling import decomposed

_FLOOR = -10.0  # the least that the network's log probability counts for
_ANALOGIES, _KNOWN_LEMMAS, _NEW_LEMMAS = 5, 8, 3  # how many of each are weighed
_LONG_STEM = 7
_SAME_TAG = 100
_CLEAR = math.log(0.8)
_UNDER_A_NEW_TAG = 0.9
# Slots of AGDT's tags and of UD's.
_VERB, _NOUN, _GENDER = ("0:0v", "0:0VERB", "0:0AUX"), ("0:0n", "0:0NOUN", "0:0PROPN"), ("0:6", "2:Gender")
_OBLIQUE = {"0:7g", "0:7d", "2:Case=Gen", "2:Case=Dat"}


class Evidence(NamedTuple):
    network: float
    unlearnt: float  # no likely edit gives it
    seen_with_form: float
    form_count: float
    known: float
    same_kind: float
    lemma_count: float
    attested: float
    analogy: float
    share: float
    stem: float
    new_compound: float
    is_form: float
    keeps_accent: float
    wrong_kind: float  # a verb's lemma for what is no verb, or the reverse
    other_gender: float
    unaccented: float
    capital: float
    nominal_network: float
    name_analogy: float
    odd_accent: float
    usual_accent: float  # among known lemmas that end alike
    ending: float
    new_attested: float
    oblique_form: float  # it is the form itself, though the tag has a genitive or a dative


# Log odds, fitted on the development sets by recipes/greek_lemma_weights.py.
WEIGHTS = Evidence(
    network=0.3,
    unlearnt=1.84,
    seen_with_form=1.0,
    form_count=0.56,
    known=2.32,
    same_kind=1.44,
    lemma_count=0.11,
    attested=0.2,
    analogy=-0.84,
    share=0.75,
    stem=0.49,
    new_compound=-0.08,
    is_form=0.5,
    keeps_accent=0.45,
    wrong_kind=-0.51,
    other_gender=-0.9,
    unaccented=-0.23,
    capital=0.45,
    nominal_network=0.05,
    name_analogy=-0.86,
    odd_accent=-1.34,
    usual_accent=0.53,
    ending=0.33,
    new_attested=0.98,
    oblique_form=1.19,
)
NONE_OF_THESE = 0.98


def learn_tables(lexicon: Lexicon, tags: Sequence[str]) -> dict[str, Array]:
    return paradigms.learn_paradigms(lexicon) | accents.learn_endings(lexicon, _classes(tags))


def _classes(tags: Sequence[str]) -> dict[int, str]:
    """By tag number: the part of speech, with a noun's gender."""
    classes = (
        kind + "".join(slot for slot in slots if slot.startswith(_GENDER) and kind in _NOUN)
        for kind, *slots in tag_slots(tags)
    )
    return dict(enumerate(classes)) | {NO_TAG: ""}


class GreekLemmatiser(Lemmatiser):
    def __init__(self, model: Model, runner: Runner) -> None:
        super().__init__(model, runner)
        tables = model.arrays(paradigms.FILE)
        self._paradigms = paradigms.Paradigms(tables, runner.lexicon.lemmas)
        self._endings = accents.Endings(tables)
        self._classes = _classes(runner.vocabulary.tags)
        self._oblique = {
            n for n, slots in enumerate(tag_slots(runner.vocabulary.tags)) if _OBLIQUE & set(slots)
        }
        self._about = lru_cache(maxsize=1 << 15)(self._about_lemma)

    def _settled_by_lexicon(self, key: str, tag: int) -> Ranked:
        """A form with one lemma keeps it under a new tag of the same kind, such as another case."""
        if settled := super()._settled_by_lexicon(key, tag):
            return settled
        analyses = list(self._lexicon.analyses(key))
        if len({lemma for lemma, _, _ in analyses}) == 1 and self._same_kind(analyses[0][1], tag):
            return [(analyses[0][0], _UNDER_A_NEW_TAG)]
        return []

    def _weigh(self, key: str, tag: int, scores: list[Floats], tried: list[list[int]]) -> Ranked:
        odds = {
            lemma: math.exp(sum(map(mul, WEIGHTS, own)))
            for lemma, own in self.evidence(key, tag, scores, tried)
        }
        total = sum(odds.values()) + math.exp(NONE_OF_THESE)
        ranked = [(lemma, odds[lemma] / total) for lemma in sorted(odds, key=lambda lemma: -odds[lemma])]
        return ranked or [(edits.spell_lemma(key, "", ""), 0.0)]

    def evidence(
        self, key: str, tag: int, scores: list[Floats], tried: list[list[int]]
    ) -> Iterator[tuple[str, Evidence]]:
        seen: Counter[str] = Counter()
        for lemma, met, count in self._lexicon.analyses(key):
            seen[lemma] += count * (_SAME_TAG if met == tag else 10 if self._same_kind(met, tag) else 1)
        edited = self._edited(key, scores, tried)
        accent, kind, own_class = _accented_vowel(key), self._kinds[tag], self._classes[tag]
        verbal, is_met = kind in _VERB, any(met == tag for _, met, _ in self._lexicon.analyses(key))
        known = (
            []
            if is_met
            else [
                lemma
                for letters in list(edited)[:_KNOWN_LEMMAS]
                for lemma, _, _ in self._lexicon.spelt(letters)
            ]
        )
        # Most doubt is between known lemmas, and the search for new ones is slow.
        is_clear = is_met or any(self._is_clear(lemma, tag, edited, scores) for lemma in known[:2])
        analogies = {} if is_clear else self._analogies(key, tag)
        new = () if is_clear else self._new_spellings(key, own_class, edited, tried)
        for lemma in dict.fromkeys((*seen, *analogies, *known, *new)):
            letters, own_accent, count, kinds, attested, own_key, vowel = self._about(lemma)
            capital = max(self._score(3, edits.capital_of(lemma), scores), _FLOOR)
            network = max(edited.get(letters, _FLOOR), _FLOOR) + max(
                self._score(2, own_accent, scores), _FLOOR
            )
            is_verb = paradigms.is_verb(lemma)
            analogy = analogies.get(lemma)
            usual = (
                accents.Usual() if count else self._endings.usual(letters, own_class, edits.capital_of(lemma))
            )
            yield (
                lemma,
                Evidence(
                    network,
                    letters not in edited,
                    lemma in seen,
                    math.log(seen[lemma] or 1),
                    count > 0,
                    kind in kinds,
                    math.log1p(count),
                    attested,
                    analogy is not None,
                    math.log(analogy.share) if analogy else 0,
                    min(analogy.stem, _LONG_STEM) if analogy else 0,
                    bool(analogy and analogy.preverbs and not count),
                    own_key == key,
                    vowel == accent and not is_verb,
                    is_verb != verbal,
                    kinds.get(kind, own_class) != own_class,
                    not own_accent,
                    capital,
                    0 if verbal else network,
                    bool(analogy) and lemma[0].isupper(),
                    not count and accents.breaks_rules(lemma),
                    usual.share * (usual.accent == own_accent),
                    usual.ending,
                    attested and not count and own_key != key,
                    own_key == key and tag in self._oblique,
                ),
            )

    def _edited(self, key: str, scores: list[Floats], tried: list[list[int]]) -> dict[str, float]:
        """The letters that the likeliest edits give, the best first."""
        found: dict[str, float] = {}
        for letters, score in sorted(self._edited_letters(key, scores, tried), key=lambda pair: -pair[1]):
            if not found or score > _FLOOR:
                found.setdefault(letters, score)
        return found

    def _analogies(self, key: str, tag: int) -> dict[str, paradigms.Analogy]:
        def strength(analogy: paradigms.Analogy) -> float:
            return math.log(analogy.share) + 0.5 * (min(analogy.stem, _LONG_STEM) + len(analogy.preverbs))

        return {
            found.lemma: found
            for found in sorted(self._paradigms.analogies(key, tag), key=strength)[-_ANALOGIES:]
        }

    def _is_clear(self, lemma: str, tag: int, edited: dict[str, float], scores: list[Floats]) -> bool:
        """Whether the network is sure of this known lemma, and it suits the tag."""
        letters, accent, _, kinds, *_ = self._about(lemma)
        marks = self._score(2, accent, scores) + self._score(3, edits.capital_of(lemma), scores)
        return self._classes[tag] in kinds.values() and edited[letters] + marks > _CLEAR

    def _new_spellings(
        self, key: str, own_class: str, edited: dict[str, float], tried: list[list[int]]
    ) -> Iterator[str]:
        """Accented as the network says, as the form is, as is usual, or as in the unlabelled text."""
        capital = self._values[3][tried[3][0]]
        for letters in list(edited)[:_NEW_LEMMAS]:
            place = len(edits.VOWEL.findall(letters)) - _accented_vowel(key)
            kept = (f"\u0301{place}", f"\u0342{place}") if 0 < place <= 4 else ()
            usual = self._endings.usual(letters, own_class, capital).accent
            attested = (
                accent
                for accent in accents.ACCENTS[1:8]
                if self._encoder.has_vector(edits.with_accent(letters, accent))
            )
            for accent in dict.fromkeys(
                filter(None, (self._values[2][tried[2][0]], *kept, usual, *attested))
            ) or [""]:
                yield edits.spell_lemma(letters, accent, capital)

    def _about_lemma(self, lemma: str) -> tuple[str, str, int, dict[str, str], bool, str, int]:
        letters, key = edits.lemma_letters(lemma), decomposed(lemma.lower())
        entries = [(tag, count) for known, tag, count in self._lexicon.spelt(letters) if known == lemma]
        kinds = {self._kinds[tag]: self._classes[tag] for tag, _ in entries}
        count = sum(count for _, count in entries)
        attested = self._encoder.has_vector(key)
        return letters, edits.accent_of(lemma), count, kinds, attested, key, _accented_vowel(lemma)


def _accented_vowel(word: str) -> int:
    """Counted from the start, where a noun's accent tends to stay; -1 if there is none."""
    vowels = edits.VOWEL.findall(decomposed(word))
    return next((place for place, (_, accent) in enumerate(vowels) if accent), -1)
