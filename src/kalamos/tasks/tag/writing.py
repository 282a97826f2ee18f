"""Writes a prediction into its word. A person's value stays unless it is to be overwritten."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from kalamos.document import Annotated, Candidate, Guess, Word
from kalamos.languages.tagging.base import Tagging
from kalamos.tasks.tag.chunks import Prediction, Ranked
from kalamos.tasks.tag.dictionary import NO_LEMMA, Knowledge
from kalamos.tasks.tag.encoding import FIELD_SEPARATOR
from kalamos.tasks.tag.meanings.loans import borrowed
from kalamos.tasks.tag.settings import TagSettings

_NO_VALUE = ("", NO_LEMMA)


def candidates(ranked: Iterable[tuple[str, float]], top: int) -> tuple[Candidate, ...]:
    return tuple(Candidate(*pair) for pair in islice(ranked, top)) if top > 1 else ()


def is_open(holder: Annotated, field: str, settings: TagSettings) -> bool:
    return settings.overwrite or not (holder.is_given(field) or holder.is_withheld(field))


def put(
    holder: Annotated, field: str, ranked: Ranked, model: str, settings: TagSettings, sure: float = 1.0
) -> None:
    """Give the field the first value, or empty it if there is none. `sure` scales the probabilities."""
    is_set = getattr(holder, field) is not None
    if (is_set or holder.extra) and not is_open(holder, field, settings):
        return
    value, share = ranked[0] if ranked else ("", 0.0)
    if value not in _NO_VALUE:
        guess = Guess(model, share * sure, (), False, value)
        if settings.top > 1:
            guess.candidates = candidates(
                ((v, p * sure) for v, p in ranked if v not in _NO_VALUE), settings.top
            )
        holder.adopt(field, guess)
    elif is_set:
        holder.confirm(field, None)


class Writer:
    def __init__(self, name: str, tagging: Tagging, known: Knowledge) -> None:
        self._name, self._tagging, self._known = name, tagging, known
        self._borrowed = lru_cache(maxsize=1 << 14)(lambda key: borrowed(key, tagging))
        self._marks_new_lemmas = bool(known.dictionary.senses)
        self._has_lemmas, self._has_glosses = bool(known.lexicon.lemmas), bool(known.dictionary.senses)

    def write(self, word: Word, key: str, prediction: Prediction, settings: TagSettings) -> None:
        if self._tagging.least_probability and not (prediction.chosen or word.is_given("lemma")):
            loan = None if self._known.form(key).total else self._borrowed(key)
            if loan or not self._is_likely(word, key, prediction):
                lemma, gloss, share = loan or ("", "", 0.0)
                values = {"lemma": lemma, "gloss": gloss, "tag": "", "pos": ""}
                for field, value in values.items():
                    if value or word.guess(field):
                        put(word, field, [(value, share)], self._name, settings)
                return
        self._write(word, key, prediction, settings)

    def _is_likely(self, word: Word, key: str, prediction: Prediction) -> bool:
        """A broken word gets a tag and no lemma."""
        tagging, is_new = self._tagging, not self._known.form(key).total
        if is_new and prediction.lemma and not tagging.can_have(word.form, prediction.lemma[0][0]):
            return False
        ranked = prediction.tag if tagging.is_broken(key) else prediction.lemma
        return bool(ranked) and ranked[0][1] > tagging.least_probability

    def _write(self, word: Word, key: str, prediction: Prediction, settings: TagSettings) -> None:
        tagging, name, tag, chosen = self._tagging, self._name, prediction.tag, prediction.chosen
        if tag and not tagging.fits(key, tag[0][0]):
            tag = ()
        if chosen:
            word.propose(
                "chosen", [chosen[0][0]], Guess(self._name, chosen[0][1], candidates(chosen, settings.top))
            )
        elif word.chosen is not None and word.guess("chosen"):
            word.confirm("chosen", None)
        # Only an editor can name a broken word, so an editor's name for it is never taken away.
        is_named = bool(chosen) or (self._has_lemmas and self._known.is_nameable(key))
        lemma = prediction.lemma if is_named else ()
        is_put = is_named or (word.lemma is not None and not word.is_given("lemma"))
        if is_put:
            put(word, "lemma", lemma, name, settings)
            is_new = self._marks_new_lemmas and not (chosen or self._known.is_attested(word.lemma or ""))
            if is_new and (guess := word.guess("lemma")):
                guess.unattested = True
        if len(tagging.fields) == 1:
            put(word, tagging.fields[0], tag, name, settings)
        else:
            split = [(value.split(FIELD_SEPARATOR), share) for value, share in tag if value]
            for place, field in enumerate(tagging.fields):
                put(word, field, _summed([(values[place], share) for values, share in split]), name, settings)
        if part_of_speech := tagging.part_of_speech:
            put(
                word,
                "pos",
                _summed([(part_of_speech(value) or "", p) for value, p in tag if value]),
                name,
                settings,
            )
        if (self._has_glosses or chosen) and (is_put or not word.is_given("gloss")):
            glosses = self._glosses(word, key, prediction, settings.top)
            if glosses or self._has_glosses:
                put(word, "gloss", glosses, name, settings)

    def _glosses(self, word: Word, key: str, prediction: Prediction, top: int) -> Ranked:
        """Those of the chosen analyses; or else of the lemma that the word now has."""
        chosen, tag = prediction.chosen, prediction.tag
        if chosen:
            by_key = {analysis.key: analysis.gloss or "" for analysis in word.analyses or ()}
            if by_key[chosen[0][0]]:
                return _summed([(by_key[own], share) for own, share in chosen])
        if not word.lemma:
            return ()
        guess = word.guess("lemma")
        sure, glosses = (
            guess.probability if guess else 1.0,
            self._known.gloss(key, word.lemma, tag[0][0] if tag else ""),
        )
        return [(gloss, sure * share) for gloss, share in glosses[:top]]


def _summed(ranked: list[tuple[str, float]]) -> Ranked:
    if len(ranked) < 2:
        return ranked
    totals: dict[str, float] = {}
    for value, probability in ranked:
        totals[value] = totals.get(value, 0.0) + probability
    return [(value, total if total < 1 else 1.0) for value, total in totals.items()]
