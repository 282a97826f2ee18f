"""Chooses lemmas: from the lexicon where it is clear, and otherwise also from edit scripts."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from kalamos.models import Model
from kalamos.tasks.arrays import softmax
from kalamos.tasks.tag import edits
from kalamos.tasks.tag.features import tag_kinds
from kalamos.tasks.tag.lexicon import NO_TAG
from kalamos.tasks.tag.runner import Floats, Runner

Ranked = list[tuple[str, float]]

_FRONTS, _BACKS = 3, 10  # how many of the likeliest edits are tried
_UNLEARNT = -9.0  # the log probability of an edit that the network does not know
# Log odds for a candidate, chosen on development data.
_KNOWN_LEMMA, _SAME_KIND, _KNOWN_ANALYSIS, _ATTESTED_AS_FORM = 1.5, 2.0, 3.0, 1.5
_NONE_OF_THESE = -2.0


class Lemmatiser:
    def __init__(self, model: Model, runner: Runner) -> None:
        self._lexicon = runner.lexicon
        self._encoder = runner.encoder
        self._values = runner.vocabulary.edits
        self._numbers = [{value: number for number, value in enumerate(part)} for part in self._values]
        self._kinds = dict(enumerate(tag_kinds(runner.vocabulary.tags))) | {NO_TAG: ""}
        self._network = model.session("edits.onnx")
        self._settled = lru_cache(maxsize=1 << 16)(self._settled_by_lexicon)

    def rank(self, keys: Sequence[str], tags: Sequence[int], states: Floats) -> list[Ranked]:
        """For each word, its lemmas with their probabilities, the best first."""
        ranked = list(map(self._settled, keys, tags))
        for row, scores, tried in self.doubtful(keys, tags, states):
            ranked[row] = self._weigh(keys[row], tags[row], scores, tried)
        return ranked

    def doubtful(
        self, keys: Sequence[str], tags: Sequence[int], states: Floats
    ) -> Iterator[tuple[int, list[Floats], list[list[int]]]]:
        """The rows that the lexicon leaves open; for each part of an edit, its scores and the likeliest."""
        rows = [row for row, lemmas in enumerate(map(self._settled, keys, tags)) if not lemmas]
        if rows:
            parts = [np.log(softmax(part) + 1e-12) for part in self._network.run(words=states[rows])]
            likeliest = [
                np.argpartition(-part, min(most, part.shape[1] - 1), axis=1)[:, :most].tolist()
                for part, most in zip(parts, (_FRONTS, _BACKS, 1, 1), strict=True)
            ]
            for i, row in enumerate(rows):
                yield row, [part[i] for part in parts], [part[i] for part in likeliest]

    def likeliest(self, keys: Sequence[str], states: Floats) -> Ranked:
        """For each word, what its likeliest edit script makes of it: "" if that does not fit."""
        parts = self._network.run(words=states)
        chosen = zip(*(part.argmax(1).tolist() for part in parts), strict=True)
        lemmas = []
        for key, numbers in zip(keys, chosen, strict=True):
            front, back, accent, capital = map(list.__getitem__, self._values, numbers)
            bare = edits.edit_letters(edits.letters(self._encoder.letters(key)), front, back)
            lemmas.append(edits.spell_lemma(bare, accent, capital) if bare else "")
        return list(zip(lemmas, np.exp(sum(part.max(1) for part in parts)).tolist(), strict=True))

    def _settled_by_lexicon(self, key: str, tag: int) -> Ranked:
        counts = {lemma: count for lemma, known, count in self._lexicon.analyses(key) if known == tag}
        if len(counts) != 1:
            return []
        return [(lemma, count / (count + self._lexicon.novelty)) for lemma, count in counts.items()]

    def _weigh(self, key: str, tag: int, scores: list[Floats], tried: list[list[int]]) -> Ranked:
        found: dict[str, float] = {}
        for lemma, score in self._generated(key, tag, scores, tried):
            found[lemma] = max(score, found.get(lemma, score))
        seen: Counter[str] = Counter()
        for lemma, known, count in self._lexicon.analyses(key):
            seen[lemma] += count * (100 if known == tag else 10 if self._same_kind(known, tag) else 1)
        for lemma, weight in seen.items():
            edit = edits.edit_between(self._encoder.letters(key), lemma)
            score = max(sum(self._score(part, value, scores) for part, value in enumerate(edit)), _UNLEARNT)
            found[lemma] = max(score, found.get(lemma, score)) + _KNOWN_ANALYSIS + math.log(weight)
        if not found:
            return [(edits.spell_lemma(key, "", ""), 0.0)]
        total = sum(map(math.exp, (_NONE_OF_THESE, *found.values())))
        return [(lemma, math.exp(found[lemma]) / total) for lemma in sorted(found, key=lambda x: -found[x])]

    def _generated(
        self, key: str, tag: int, scores: list[Floats], tried: list[list[int]]
    ) -> Iterator[tuple[str, float]]:
        accents, capitals = self._values[2:]
        [accent], [capital] = tried[2:]
        for bare, score in self._edited_letters(key, scores, tried):
            for lemma, known, _ in self._lexicon.spelt(bare):
                marks = self._score(2, edits.accent_of(lemma), scores)
                marks += self._score(3, edits.capital_of(lemma), scores)
                yield lemma, score + marks + _KNOWN_LEMMA + _SAME_KIND * self._same_kind(known, tag)
            if score > _UNLEARNT:
                new = edits.spell_lemma(bare, accents[accent], capitals[capital])
                marks = float(scores[2][accent] + scores[3][capital])
                yield new, score + marks + _ATTESTED_AS_FORM * self._encoder.is_attested(new)

    def _edited_letters(
        self, key: str, scores: list[Floats], tried: list[list[int]]
    ) -> Iterator[tuple[str, float]]:
        fronts, backs = self._values[:2]
        source = edits.letters(self._encoder.letters(key))
        fitting = [back for back in tried[1] if source.endswith(backs[back].partition(edits.SEPARATOR)[0])]
        for front, back in product(tried[0], fitting):
            if bare := edits.edit_letters(source, fronts[front], backs[back]):
                yield bare, float(scores[0][front] + scores[1][back])

    def _score(self, part: int, value: str, scores: list[Floats]) -> float:
        number = self._numbers[part].get(value)
        return _UNLEARNT if number is None else float(scores[part][number])

    def _same_kind(self, one: int, other: int) -> bool:
        return self._kinds[one] == self._kinds[other]
