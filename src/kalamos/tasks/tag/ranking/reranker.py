"""Weighs each pair of a candidate lemma and a candidate tag, with the model's weights for their features."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product, repeat
from math import log, log1p
from typing import NamedTuple

import numpy as np

from kalamos.document import Analysis, Document
from kalamos.models import Model
from kalamos.tasks.arrays import Array, starts_of
from kalamos.tasks.tag.chunks import Chunk, Context, Prediction, Ranked
from kalamos.tasks.tag.dictionary import Knowledge
from kalamos.tasks.tag.given import Constraints
from kalamos.tasks.tag.network import Network
from kalamos.tasks.tag.ranking.candidates import (
    LISTED,
    OTHER,
    SEEN,
    UNSEEN,
    WEIGHTS_FILE,
    Candidates,
    Doubt,
    Features,
    LemmaSource,
    numbered,
)
from kalamos.tasks.tag.ranking.edit_lemmas import EditLemmas
from kalamos.tasks.tag.ranking.head_lemmas import HeadLemmas
from kalamos.tasks.tag.ranking.tags import TagSource, having


class Side(NamedTuple):
    """The lemmas or the tags of some pairs."""

    candidates: Candidates
    places: Array  # each pair's, among the candidates


class Pairs(NamedTuple):
    """Word after word."""

    lemmas: Side
    tags: Side
    sizes: Array  # how many each word has
    analyses: dict[int, Analysis]  # of the pairs that are an analyser's
    features: Features  # with those of each pair's lemma and tag


class Reranker:
    def __init__(self, model: Model, network: Network, known: Knowledge, constraints: Constraints) -> None:
        self._known = known
        self._weights = {
            name: np.array(own) for name, own in model.json(WEIGHTS_FILE, dict[str, list[float]]).items()
        }
        self.tags = TagSource(model, network, known, constraints)
        self._lemmas: LemmaSource = (
            HeadLemmas(model, network, known, self.tags.features is not None)
            if network.settings.lemmatisers
            else EditLemmas(model, network)
        )
        features = network.tagging.analysis_features()
        self._analysis_features = features if features and model.has(features.file) else None
        if self._analysis_features:
            self._analysis_weights = model.arrays(self._analysis_features.file)["weights"].astype(np.float32)
        self._suits = lru_cache(maxsize=1 << 14)(self._suitability)
        self._sense = lru_cache(maxsize=1 << 14)(lambda lemma, gloss: log1p(known.times(lemma, gloss)))

    def context(self, documents: Sequence[Document]) -> Context:
        """What needs whole texts, where a chunk has only some of their words."""
        context = Context()
        if self.tags.features:
            words, features = self.tags.features.features(documents)
            context = context._replace(tag_features=dict(zip(map(id, words), features, strict=True)))
        if self._analysis_features:
            words, numbers = self._analysis_features.features(documents)
            scores = iter(self._analysis_weights.take(numbers).sum(1).tolist())
            by_word = {id(word): tuple(islice(scores, len(word.analyses or ()))) for word in words}
            context = context._replace(analysis_scores=by_word)
        return context

    def predict(self, chunk: Chunk, top: int) -> list[Prediction]:
        predictions, doubts = self.settle(chunk, top)
        if doubts:
            pairs = self.pairs(chunk, doubts)
            for doubt, found in zip(doubts, _best(pairs, self._shares(pairs, doubts)), strict=True):
                found.tag = doubt.tag or found.tag
                predictions[doubt.row] = found
        return predictions

    def settle(self, chunk: Chunk, top: int) -> tuple[list[Prediction], list[Doubt]]:
        """Most words of any text need no weighing. The others are doubts."""
        predictions = self._lemmas.settle(chunk, top) if chunk.words else []
        doubts = []
        for row, settled in enumerate(predictions):
            if row in chunk.offered:
                key, offer = chunk.keys[row], chunk.analyses(row)
                if len(offer) == 1 and self.tags.is_whole((only := offer[0]).tag):
                    predictions[row] = Prediction(
                        ((only.lemma, 1.0),), ((only.tag, 1.0),), ((only.key, 1.0),)
                    )
                else:
                    doubts.append(Doubt(row, key, offer, list({a.lemma: None for a in offer}), (), LISTED))
            elif not settled.lemma:
                key, given = chunk.keys[row], chunk.given.get(row)
                case = SEEN if key in self._known.lexicon.forms else UNSEEN
                doubts.append(
                    Doubt(row, key, [], [given.lemma] if given and given.lemma else [], settled.tag, case)
                )
        return predictions, doubts

    def pairs(self, chunk: Chunk, doubts: Sequence[Doubt]) -> Pairs:
        lemmas, tags = self._lemmas.propose(chunk, doubts), self.tags.propose(chunk, doubts)
        lemma_places: list[int] = []
        tag_places: list[int] = []
        counts: list[int] = []  # of each pair with the form, in training
        analyses: dict[int, Analysis] = {}
        fits, sizes = [], []
        for doubt, own_lemmas, own_tags in zip(doubts, _by_word(lemmas), _by_word(tags), strict=True):
            pairs: list[tuple[str, str]] = [] if doubt.offer else list(product(own_lemmas, own_tags))
            if doubt.offer:
                scores = chunk.context.analysis_scores.get(id(chunk.words[doubt.row]))
                for place, analysis in zip(chunk.offered[doubt.row], doubt.offer, strict=True):
                    # An analysis without a whole tag has all that fit.
                    for tag in (
                        (analysis.tag,)
                        if self.tags.is_whole(analysis.tag)
                        else having(own_tags, analysis.tag)
                    ):
                        analyses[len(counts) + len(pairs)] = analysis
                        pairs.append((analysis.lemma, tag))
                        fits.append(scores[place] if scores else 0.0)
            lemma_places += [own_lemmas[lemma] for lemma, _ in pairs]
            tag_places += [own_tags[tag] for _, tag in pairs]
            seen = doubt.case != UNSEEN and self._known.form(doubt.key).pairs
            counts += map(seen.get, pairs, repeat(0)) if seen else repeat(0, len(pairs))
            sizes.append(len(pairs))
        sides = Side(lemmas, np.array(lemma_places)), Side(tags, np.array(tag_places))
        features = {
            name: own[side.places] for side in sides for name, own in side.candidates.features.items()
        }
        features["pair_count"] = np.log1p(counts)
        if self._known.dictionary.senses:
            features |= self._suitabilities(*sides)
        if analyses:
            listed = {"sense_count": [self._sense(a.lemma, a.gloss) for a in analyses.values()]}
            if self._analysis_features:
                listed[self._analysis_features.name] = fits
            features |= {name: np.bincount(list(analyses), own, len(counts)) for name, own in listed.items()}
        return Pairs(*sides, np.array(sizes), analyses, features)

    def _shares(self, pairs: Pairs, doubts: Sequence[Doubt]) -> Array:
        sizes, starts = pairs.sizes, starts_of(pairs.sizes)
        cases = np.repeat([doubt.case for doubt in doubts], sizes)
        scores = np.zeros(len(cases))
        for name, values in pairs.features.items():
            if name in self._weights:
                scores += values * self._weights[name][cases]
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        shares: Array = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        return shares

    def _suitabilities(self, lemmas: Side, tags: Side) -> Features:
        """Worked out once for each distinct lemma and part of speech."""
        heads, of_lemma = numbered(lemmas.candidates.values)
        kinds, of_tag = numbered(list(map(self._known.kind, tags.candidates.values)))
        both = of_lemma[lemmas.places] * len(kinds) + of_tag[tags.places]
        distinct, which = np.unique(both, return_inverse=True)
        found = [self._suits(heads[n // len(kinds)], kinds[n % len(kinds)]) for n in distinct.tolist()]
        suits_lemma, suits_capital = np.array(found)[which].T
        return {"kind_suits_lemma": suits_lemma, "kind_suits_capital": suits_capital}

    def _suitability(self, lemma: str, kind: str) -> tuple[float, float]:
        """How a part of speech suits a known lemma, and how it suits a new one's first letter."""
        if OTHER in (lemma, kind):
            return 0.0, 0.0
        kinds = self._known.kinds(lemma)
        if tagged := sum(kinds.values()) - kinds.get("", 0):
            return log((kinds.get(kind, 0) + 0.05) / (tagged + 0.05)), 0.0
        share = self._known.dictionary.capitals.get(kind, 0.5)
        return 0.0, log(share if lemma[:1].isupper() else 1 - share)


def _by_word(found: Candidates) -> list[dict[str, int]]:
    """For each word, the places of its values."""
    places: list[dict[str, int]] = [{} for _ in range(found.owners[-1] + 1)]
    for place, (value, owner) in enumerate(zip(found.values, found.owners.tolist(), strict=True)):
        places[owner][value] = place
    return places


def _best(pairs: Pairs, shares: Array) -> Iterator[Prediction]:
    """For each word, the likeliest pair; each value has the probability of all its pairs."""
    sides, starts = (pairs.lemmas, pairs.tags), starts_of(pairs.sizes)
    has_lemma, has_tag = ((np.array(s.candidates.values, object) != OTHER)[s.places] for s in sides)
    owners = np.repeat(np.arange(len(starts)), pairs.sizes)
    order = np.lexsort((-np.where(has_lemma & has_tag, shares, -1), owners))
    lemmas, tags = (_ranked(side, shares, order[starts]) for side in sides)
    for lemma, tag, start, size in zip(lemmas, tags, starts.tolist(), pairs.sizes.tolist(), strict=True):
        if start not in pairs.analyses:
            yield Prediction(lemma, tag)
            continue
        chosen: dict[str, float] = {}
        for pair in order[start : start + size].tolist():
            key = pairs.analyses[pair].key
            chosen[key] = min(chosen.get(key, 0.0) + shares.item(pair), 1.0)
        yield Prediction(lemma, tag, tuple(chosen.items()))


def _ranked(side: Side, shares: Array, best: Array) -> Iterator[Ranked]:
    values, owners, _ = side.candidates
    summed = np.bincount(side.places, shares, len(values))
    merit = summed.copy()
    merit[side.places[best]] = 2
    order = np.lexsort((-merit, owners))
    order = order[np.array(values, object)[order] != OTHER]
    names, probabilities = [values[place] for place in order.tolist()], summed[order].clip(0, 1).tolist()
    ends = np.bincount(owners[order], minlength=len(best)).cumsum().tolist()
    for start, stop in zip([0, *ends], ends, strict=False):
        yield tuple(zip(names[start:stop], probabilities[start:stop], strict=True))
