"""The lemmas and tags that a word may have, and the evidence for each pair of them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Array, starts_of

FILE = "weights.json"
OTHER = "\x05"  # stands for every lemma or tag that is not on offer, so that doubt has somewhere to go

# Evidence counts differently for a form that training saw, for a new one, and among an analyser's candidates.
SEEN, UNSEEN, LISTED = range(3)

# For each feature, its weight in those three cases. Development data, where there is any, moves them.
LEMMA_WEIGHTS = {
    "other lemma": (-3.0, -4.5, 0.0),
    "other lemma, by the form's count": (-0.5, 0.0, 0.0),
    "seen with the form": (1.5, 0.0, 0.0),
    "share of the form": (0.5, 0.0, 0.0),
    "known lemma": (0.0, 0.5, 0.5),
    "count of the lemma": (0.0, 0.0, 0.1),
    "no class": (-1.5, -1.0, -0.5),
    "seen with a similar form": (0.0, 2.0, 0.0),
    "edit script": (0.0, 0.3, 0.0),
    "classifier": (0.6, 0.4, 0.5),
    "transducer": (0.0, 0.5, 0.2),
}
TAG_WEIGHTS = {
    "other tag": (-1.0, -1.0, 0.0),
    "other tag, by the probability left": (0.5, 0.5, 0.0),
    "count with the form": (0.2, 0.0, 0.0),
    "no whole tag": (2.0, 2.0, 2.0),
    "whole tag": (0.4, 0.4, 0.4),
    "slots": (0.3, 0.3, 0.3),
    "layout": (0.5, 0.5, 0.5),
}
PAIR_WEIGHTS = {
    "count of the pair": (0.3, 0.0, 0.5),
    "part of speech suits the lemma": (0.5, 0.5, 0.2),
    "capital suits the part of speech": (0.0, 0.7, 0.0),
    "count of the sense": (0.0, 0.0, 0.1),
    "context": (0.0, 0.0, 1.0),
}
DEFAULT_WEIGHTS = LEMMA_WEIGHTS | TAG_WEIGHTS | PAIR_WEIGHTS

Weights = Mapping[str, Sequence[float]]


class Values(NamedTuple):
    """Lemmas or tags, word after word."""

    values: list[str]
    rows: Array  # each one's word
    features: Array


class Choices(NamedTuple):
    """Pairs of a lemma and a tag, word after word."""

    lemmas: Values
    tags: Values
    lemma: Array  # each pair's place among the lemmas
    tag: Array
    features: Array
    keys: list[str | None]  # of the analysis that a pair is, if it is one
    sizes: Array  # how many pairs each word has
    cases: Array  # each word's: seen, unseen or listed

    def matrix(self) -> Array:
        """A row for each pair, with the columns of `DEFAULT_WEIGHTS`."""
        return np.hstack([self.lemmas.features[self.lemma], self.tags.features[self.tag], self.features])

    def probabilities(self, weights: Array) -> Array:
        scores = np.einsum("pf,pf->p", self.matrix(), weights[np.repeat(self.cases, self.sizes)])
        starts = starts_of(self.sizes)
        shares = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), self.sizes))
        normalised: Array = shares / np.repeat(np.add.reduceat(shares, starts), self.sizes)
        return normalised


def weight_matrix(weights: Weights) -> Array:
    """A row for each case."""
    return np.array([weights[name] for name in DEFAULT_WEIGHTS]).T
