"""For Greek, the lemmatiser also weighs analogies, and tries several accents on a new lemma."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from kalamos.models import Model
from kalamos.tasks.tag import edits, paradigms
from kalamos.tasks.tag.features import tag_slots
from kalamos.tasks.tag.lemmas import Lemmatiser, Ranked
from kalamos.tasks.tag.lexicon import NO_TAG
from kalamos.tasks.tag.runner import Floats, Runner
from kalamos.tasks.tag.spelling import decomposed

_FLOOR = -10.0  # the least that the network's log probability counts for
_ANALOGIES, _KNOWN_LEMMAS, _NEW_LEMMAS = 5, 8, 2  # how many of each are weighed
_LONG_STEM = 7
_UNDER_A_NEW_TAG = 0.9
# Slots of AGDT's tags and of UD's.
_VERB, _NOUN, _GENDER = ("0:0v", "0:0VERB", "0:0AUX"), ("0:0n", "0:0NOUN", "0:0PROPN"), ("0:6", "2:Gender")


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


# Log odds, fitted by multinomial regression on the development sets.
WEIGHTS = Evidence(
    network=0.3,
    unlearnt=1.58,
    seen_with_form=1.1,
    form_count=0.39,
    known=0.87,
    same_kind=1.07,
    lemma_count=0.08,
    attested=0.59,
    analogy=-0.17,
    share=0.84,
    stem=0.41,
    new_compound=0.18,
    is_form=0.54,
    keeps_accent=0.4,
    wrong_kind=-0.99,
    other_gender=-1.07,
    unaccented=-0.34,
    capital=0.39,
    nominal_network=0.05,
    name_analogy=-0.97,
)
_NONE_OF_THESE = -0.52


class GreekLemmatiser(Lemmatiser):
    def __init__(self, model: Model, runner: Runner) -> None:
        super().__init__(model, runner)
        self._paradigms = paradigms.Paradigms(model.arrays(paradigms.FILE), runner.lexicon.lemmas)
        genders = (
            "".join(slot for slot in slots if slot.startswith(_GENDER))
            for slots in tag_slots(runner.vocabulary.tags)
        )
        self._genders = dict(enumerate(genders)) | {NO_TAG: ""}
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
        total = sum(odds.values()) + math.exp(_NONE_OF_THESE)
        ranked = [(lemma, odds[lemma] / total) for lemma in sorted(odds, key=lambda lemma: -odds[lemma])]
        return ranked or [(edits.spell_lemma(key, "", ""), 0.0)]

    def evidence(
        self, key: str, tag: int, scores: list[Floats], tried: list[list[int]]
    ) -> Iterator[tuple[str, Evidence]]:
        seen: Counter[str] = Counter()
        for lemma, known, count in self._lexicon.analyses(key):
            seen[lemma] += count * (100 if known == tag else 10 if self._same_kind(known, tag) else 1)
        edited = self._edited(key, scores, tried)
        analogies = self._analogies(key, tag)
        accent, kind, gender = _accented_vowel(key), self._kinds[tag], self._genders[tag]
        verbal = kind in _VERB
        for lemma in dict.fromkeys((*seen, *analogies, *self._spellings(key, edited, scores, tried))):
            letters, own_accent, count, kinds, attested, own_key, vowel = self._about(lemma)
            capital = max(self._score(3, edits.capital_of(lemma), scores), _FLOOR)
            network = max(edited.get(letters, _FLOOR), _FLOOR) + max(
                self._score(2, own_accent, scores), _FLOOR
            )
            is_verb = paradigms.is_verb(lemma)
            analogy = analogies.get(lemma)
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
                    kinds.get(kind, gender) != gender and kind in _NOUN,
                    not own_accent,
                    capital,
                    0 if verbal else network,
                    bool(analogy) and lemma[0].isupper(),
                ),
            )

    def _edited(self, key: str, scores: list[Floats], tried: list[list[int]]) -> dict[str, float]:
        """The letters that the likeliest edits give, the best first."""
        found: dict[str, float] = {}
        for letters, score in sorted(self._edited_letters(key, scores, tried), key=lambda pair: -pair[1]):
            found.setdefault(letters, score)
        return found

    def _analogies(self, key: str, tag: int) -> dict[str, paradigms.Analogy]:
        def strength(analogy: paradigms.Analogy) -> float:
            return math.log(analogy.share) + 0.5 * (min(analogy.stem, _LONG_STEM) + len(analogy.preverbs))

        return {
            found.lemma: found
            for found in sorted(self._paradigms.analogies(key, tag), key=strength)[-_ANALOGIES:]
        }

    def _spellings(
        self, key: str, edited: dict[str, float], scores: list[Floats], tried: list[list[int]]
    ) -> Iterator[str]:
        """Known lemmas with those letters; and new ones, accented as the network says or as the form is."""
        for letters in list(edited)[:_KNOWN_LEMMAS]:
            yield from (lemma for lemma, _, _ in self._lexicon.spelt(letters))
        accents, capital = self._values[2], self._values[3][tried[3][0]]
        for letters in list(edited)[:_NEW_LEMMAS]:
            place = len(edits.VOWEL.findall(letters)) - _accented_vowel(key)
            kept = (f"\u0301{place}", f"\u0342{place}") if 0 < place <= 4 else ()
            for accent in dict.fromkeys((accents[tried[2][0]], *kept)):
                yield edits.spell_lemma(letters, accent, capital)

    def _about_lemma(self, lemma: str) -> tuple[str, str, int, dict[str, str], bool, str, int]:
        letters, key = edits.lemma_letters(lemma), decomposed(lemma.lower())
        entries = [(tag, count) for known, tag, count in self._lexicon.spelt(letters) if known == lemma]
        kinds = {self._kinds[tag]: self._genders[tag] for tag, _ in entries}
        count = sum(count for _, count in entries)
        attested = self._encoder.has_vector(key)
        return letters, edits.accent_of(lemma), count, kinds, attested, key, _accented_vowel(lemma)


def _accented_vowel(word: str) -> int:
    """Counted from the start, where a noun's accent tends to stay; -1 if there is none."""
    vowels = edits.VOWEL.findall(decomposed(word))
    return next((place for place, (_, accent) in enumerate(vowels) if accent), -1)
