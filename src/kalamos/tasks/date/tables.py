"""What a dating model holds beside its network: a vector for each term, and the texts that it learnt from."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from kalamos.hashing import Array
from kalamos.tasks.arrays import Stored, ranges, starts_of
from kalamos.tasks.date.terms import STEM, kinds_of

TERMS, TEXTS, CATALOGUE = "terms.npz", "texts.npz", "catalogue.json.gz"
LABELS = ("place", "period", "genre", "language")
SHORTNESS = 8.0  # added to the length of a text's vector, so that a few words make a weak claim
SCRAP = 20.0  # the same for its rare terms, or a scrap with one shared word would be the closest
_POWERS = np.array([[1], [2], [4]])  # of the likeness; the higher, the more the very closest text decides
_FEW = 4  # texts
BALLOTS = len(_POWERS) + 4


class Shape(Struct, kw_only=True):
    """The `settings` of the manifest."""

    first_year: int = 0
    step: int = 5  # years in a bin
    bins: int = 0  # none, for a model that learnt no dates
    labels: dict[str, list[str]] = {}
    level: float = 0.8  # the share of the distribution that makes a range which holds four texts in five

    @property
    def years(self) -> Array:
        """The middle of each bin."""
        return self.first_year + self.step * np.arange(self.bins) + self.step // 2

    @property
    def fields(self) -> list[str]:
        return ["date"] * bool(self.bins) + list(self.labels)

    @property
    def sizes(self) -> list[int]:
        """How many values each field has."""
        return [self.bins] * bool(self.bins) + [len(values) for values in self.labels.values()]

    def nearness(self, earliest: Array, latest: Array) -> Array:
        """[text, bin]: 1 within each range of years, and fading beside it."""
        outside = np.maximum(earliest[:, None] - self.years, self.years - latest[:, None]).clip(0)
        near: Array = np.exp(-outside / (0.8 * self.step)).astype(np.float32)
        return near


def as_steps(numbers: Array) -> Array:
    """Unsigned numbers that mostly rise by little, as byte planes of their differences, which pack well."""
    steps = np.diff(numbers, prepend=np.zeros(1, numbers.dtype))
    return steps.astype(f"<u{steps.itemsize}").view(np.uint8).reshape(-1, steps.itemsize).T.copy()


def from_steps(planes: Array) -> Array:
    steps = np.column_stack(list(planes)).view(f"<u{len(planes)}").ravel()
    return np.cumsum(steps, dtype=steps.dtype)


def known_rows(known: Array, hashes: Array) -> tuple[Array, Array]:
    """The row of each hash among the sorted `known`, and whether it is there."""
    rows = np.searchsorted(known, hashes) % len(known)
    return rows, known[rows] == hashes


class TermTable:
    """The terms that training met. The commoner have a vector."""

    def __init__(self, stored: Stored) -> None:
        self.hashes, self.rarity = from_steps(stored["hashes"]), stored["rarity"]
        self._with_vectors = np.flatnonzero(stored["has_vector"])
        self._codes = stored["codes"]  # [vector, part]: which centre stands for that part of its direction
        self._centres = stored["centres"]  # [part, centre, dimension]
        self._lengths = stored["lengths"]

    def rows(self, hashes: Array) -> Array:
        """Those of the terms that are known, each once."""
        rows, is_known = known_rows(self.hashes, hashes)
        return np.unique(rows[is_known])

    def vectors(self, rows: Array) -> tuple[Array, Array]:
        """Each weighted by its term's rarity, and the square of that weight; zeros for a rare term."""
        own, has_vector = known_rows(self._with_vectors, rows)
        parts = self._centres[np.arange(len(self._centres)), self._codes[own]]
        weights = self.rarity[rows].astype(np.float32) * has_vector
        directions = parts.reshape(len(rows), self._centres[:, 0].size)
        return directions * (self._lengths[own] * weights)[:, None], weights**2


class Neighbours(NamedTuple):
    texts: Array
    likeness: Array
    votes: Array  # [ballot, value]: the values of all fields, end to end


class Index:
    """The training texts, by their rare terms: shared names say most of where a text belongs."""

    def __init__(self, stored: Stored, table: TermTable, shape: Shape) -> None:
        self._table, self._shape = table, shape
        self._counts = stored["counts"].astype(np.intp)  # for each term, how many texts are listed
        self._starts = starts_of(self._counts)
        self._listed = from_steps(stored["listed"])  # those texts, term after term
        self.lengths = stored["lengths"]  # of each text's vector of rare terms
        self.years = stored["years"]  # [text, 2]; both 0 for an undated one
        self.labels = stored["labels"]  # [text, field of `Shape.labels`]; -1 where unknown

    def neighbours(self, rows: Array) -> Neighbours:
        """The texts that share a rare term with one that has these.

        In the first ballots they vote by their likeness. In the others each term has one vote, which its
        texts share: a ballot for words and one for runs, among the rarest terms and among the rest.
        """
        rows = rows[self._counts[rows] > 0]
        counts, squares = self._counts[rows], np.square(self._table.rarity[rows], dtype=np.float64)
        texts, places = np.unique(self._listed[ranges(self._starts[rows], counts)], return_inverse=True)
        shared = np.bincount(places, np.repeat(squares, counts), len(texts))
        likeness = shared / (self.lengths[texts] * (np.sqrt(squares.sum()) + SCRAP))
        ballots = 2 * (kinds_of(self._table.hashes[rows]) > STEM) + (counts > _FEW)
        cells = np.repeat(ballots * len(texts), counts) + places
        by_term = np.bincount(cells, np.repeat(1 / counts, counts), 4 * len(texts)).reshape(4, len(texts))
        weights = np.concatenate([(10 * likeness) ** _POWERS, by_term])
        return Neighbours(texts, likeness, self._votes(texts, weights))

    def _votes(self, texts: Array, weights: Array) -> Array:
        shape, votes = self._shape, []
        if shape.bins:
            years = self.years[texts].astype(np.intp)
            first, last = ((years - shape.first_year) // shape.step).clip(0, shape.bins - 1).T
            # A text's vote is spread over its range: it rises at the first bin, and falls after the last.
            heights = weights * years.any(1) / (last - first + 1)
            changes = _tally(first, heights, shape.bins + 1) - _tally(last + 1, heights, shape.bins + 1)
            votes.append(np.cumsum(changes[:, :-1], 1).clip(0))
        for labels, values in zip(self.labels[texts].T, shape.labels.values(), strict=True):
            votes.append(_tally(labels + 1, weights, len(values) + 1)[:, 1:])
        return np.concatenate(votes, 1, dtype=np.float32)


def _tally(values: Array, weights: Array, size: int) -> Array:
    return np.array([np.bincount(values, ballot, size) for ballot in weights])
