"""Dates texts: a network's opinion, blended with the votes of the texts that share their rare terms."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kalamos.document import Candidate, Document, Evidence, Guess
from kalamos.errors import KalamosError
from kalamos.hashing import Array
from kalamos.languages.periods import span_of
from kalamos.languages.years import RANGE, name_of_years
from kalamos.models import Model
from kalamos.tasks.arrays import softmax
from kalamos.tasks.date import undatable
from kalamos.tasks.date.scoring import given_years, years_apart
from kalamos.tasks.date.settings import DateSettings
from kalamos.tasks.date.tables import (
    CATALOGUE,
    TERMS,
    TEXTS,
    Index,
    Neighbours,
    Shape,
    TermTable,
    known_rows,
)
from kalamos.tasks.date.terms import LETTERS, PAIR, WORD, Terms, kinds_of, terms_of

_SHOWN_WORDS, _WEIGHED_WORDS = 8, 2000
_LEAST_SHOWN = 0.0005  # the probability of a bin
# A text is unfamiliar if the model knows less than these shares of its words, and of their pairs.
_USUAL_SHARES = {WORD: 0.95, PAIR: 0.45}
_NEARLY_UNDATABLE, _LEAST_REFUSED = -2.5, 6  # the second counts words
_SLIGHT = 150.0  # a much shorter text is alike by chance, and is seldom named
_LEAST_JUDGED = 20  # words or pairs


class Opinion(NamedTuple):
    scores: dict[str, Array]  # by field
    neighbours: Neighbours


def quantiles(shares: Array, shape: Shape, *levels: float) -> list[int]:
    """The years that have these shares of the distribution before them. There is no year 0."""
    edges = shape.first_year - 0.5 + shape.step * np.arange(shape.bins + 1)
    return [round(year) or 1 for year in np.interp(levels, np.append([0], np.cumsum(shares)), edges)]


def central_range(shares: Array, shape: Shape, level: float) -> list[int]:
    return quantiles(shares, shape, (1 - level) / 2, (1 + level) / 2)


class Dater:
    def __init__(self, model: Model) -> None:
        self._model, self.shape = model, model.settings(Shape)
        self._table = TermTable(model.arrays(TERMS))
        self._index = Index(model.arrays(TEXTS), self._table, self.shape)
        self._network = model.session()
        self._undatable = model.arrays(undatable.FILE) if model.has(undatable.FILE) else None

    @cached_property
    def _names(self) -> list[str]:
        return self._model.json(CATALOGUE, list[str])

    def annotate(self, documents: Sequence[Document], settings: DateSettings) -> None:
        # The first part of a long text has thousands of words, and speaks for the rest.
        for document in (document for document in documents if not document.continues):
            terms = terms_of(document)
            odds = undatable.undatability(self._undatable, terms.hashes) if self._undatable else -np.inf
            if odds > 0 and len(terms.words) >= _LEAST_REFUSED:
                cause = f"this reads like literature, and '{self._model.name}' can date only documents"
                settings.report(KalamosError(cause, document.origin))
            elif opinion := self.predict(terms.hashes):
                self._apply(document, terms, opinion, settings)
                if document.guess("date") and (odds > _NEARLY_UNDATABLE or self._is_unfamiliar(terms.hashes)):
                    settings.notify(
                        f"{document.origin}: its wording is unlike the dated texts of '{self._model.name}', "
                        "so the date may lie far outside its range"
                    )
            else:
                cause = f"'{self._model.name}' knows none of this text's words, so it cannot be dated"
                settings.report(KalamosError(cause, document.origin))

    def predict(self, hashes: Array) -> Opinion | None:
        rows = self._table.rows(hashes)
        if not (kinds_of(self._table.hashes[rows]) != LETTERS).any():
            return None
        vectors, squares = self._table.vectors(rows)
        neighbours = self._index.neighbours(rows)
        scores = self._scores(vectors.sum(0, keepdims=True), squares.sum(keepdims=True), neighbours)
        return Opinion({field: own[0] for field, own in scores.items()}, neighbours)

    def _is_unfamiliar(self, hashes: Array) -> bool:
        is_known, kinds = known_rows(self._table.hashes, hashes)[1], kinds_of(hashes)
        found = ((is_known[kinds == kind], usual) for kind, usual in _USUAL_SHARES.items())
        return all(len(own) >= _LEAST_JUDGED and own.mean() < usual for own, usual in found)

    def _scores(self, sums: Array, squares: Array, neighbours: Neighbours) -> dict[str, Array]:
        outputs = self._network.run(sums=sums, squares=squares, votes=neighbours.votes[None])
        return {field: own.astype(np.float64) for field, own in zip(self.shape.fields, outputs, strict=True)}

    def _apply(self, document: Document, terms: Terms, opinion: Opinion, settings: DateSettings) -> None:
        shape, name = self.shape, self._model.name
        wanted = [field for field in shape.fields if settings.overwrite or not document.is_given(field)]
        if settings.lang and "language" in wanted:
            wanted.remove("language")
        possible = {field: self._possible(document, field, wanted) for field in wanted}
        wanted = [field for field in wanted if possible[field].any()]
        # An earlier run's guess must not outlive a date that a person has given since.
        for field in (RANGE, *(field for field in possible if field not in wanted)):
            if document.guess(field) and (field != RANGE or document.is_given("date")):
                document.confirm(field, None)
        chief = next((field for field in wanted if field != "language"), None)
        for field in wanted:
            shares = softmax(np.where(possible[field], opinion.scores[field], -np.inf))
            if field == "date":
                earliest, latest = central_range(shares, shape, shape.level)
                document.propose(RANGE, name_of_years(earliest, latest), Guess(name, 0.8))
                (year,) = quantiles(shares, shape, 0.5)
                value, chosen = (
                    name_of_years(year, year),
                    shape.nearness(*np.array([[earliest], [latest]]))[0],
                )
                guess = Guess(name, _rounded(shares[abs(shape.years - year) <= 25].sum()), self._bins(shares))
            else:
                values, best = shape.labels[field], np.argsort(-shares, kind="stable")[: settings.top]
                best = best[possible[field][best]]
                candidates = tuple(Candidate(values[number], _rounded(shares[number])) for number in best)
                value, chosen = candidates[0].value, np.arange(len(values)) == best[0]
                guess = Guess(name, candidates[0].probability, candidates)
            if field == chief:
                guess.evidence = (
                    *self._words(terms, opinion, field, chosen),
                    *self._closest(opinion.neighbours, settings.top),
                )
            document.propose(field, value, guess)

    def _possible(self, document: Document, field: str, wanted: list[str]) -> Array:
        """For each value, whether it agrees with the date or period that a person gave."""
        shape = self.shape
        if field == "period" and "date" not in wanted and (years := given_years(document)):
            spans = map(span_of, shape.labels[field])
            return np.array([not span or not years_apart(span, years) for span in spans])
        is_period_given = "period" not in wanted and document.is_given("period")
        if field == "date" and is_period_given and (span := span_of(document.meta["period"])):
            within: Array = (shape.years >= span[0]) & (shape.years <= span[1])
            return within
        return np.ones(shape.sizes[shape.fields.index(field)], bool)

    def _bins(self, shares: Array) -> tuple[Candidate, ...]:
        """The distribution, in the order of time."""
        step = self.shape.step
        starts = (self.shape.years - step // 2).tolist()
        return tuple(
            Candidate(name_of_years(start or 1, start + step - 1 or -1), _rounded(share))
            for start, share in zip(starts, shares, strict=True)
            if share >= _LEAST_SHOWN
        )

    def _words(self, terms: Terms, opinion: Opinion, field: str, chosen: Array) -> list[Evidence]:
        """Those without which the network's odds on its answer would fall most."""
        rows, is_known = known_rows(self._table.hashes, terms.hashes)
        rows, firsts = np.unique(rows[is_known], return_index=True)
        first, last = terms.first[is_known][firsts], terms.last[is_known][firsts]
        vectors, squares = self._table.vectors(rows)
        own_sums = np.zeros((min(len(terms.words), _WEIGHED_WORDS) + 1, vectors.shape[1]), np.float32)
        own_squares = np.zeros(len(own_sums), np.float32)
        for offset in range(int((last - first).max()) + 1):
            held = (first + offset <= last) & (first + offset < len(own_sums) - 1)
            np.add.at(own_sums, first[held] + offset, vectors[held])
            np.add.at(own_squares, first[held] + offset, squares[held])
        # The last row leaves nothing out.
        scores = self._scores(vectors.sum(0) - own_sums, squares.sum() - own_squares, opinion.neighbours)
        shares = softmax(scores[field])
        odds = np.log(shares @ chosen + 1e-30) - np.log(shares @ (1.0 - chosen) + 1e-30)
        falls = odds[-1] - odds[:-1]
        best = (number for number in np.argsort(-falls, kind="stable") if falls[number] > 0)
        weights: dict[str, float] = {}
        for number in best:
            if any(map(str.isalnum, terms.words[number])):  # a run may reach over punctuation
                weights.setdefault(terms.words[number], _rounded(falls[number]))
        return [Evidence(word, weight) for word, weight in list(weights.items())[:_SHOWN_WORDS]]

    def _closest(self, neighbours: Neighbours, top: int) -> list[Evidence]:
        found: dict[str, Evidence] = {}  # a long text is indexed in pieces
        lengths = self._index.lengths[neighbours.texts].astype(float)
        closeness = neighbours.likeness * lengths / (lengths + _SLIGHT)
        for place in np.argsort(-closeness, kind="stable"):
            if len(found) == top:
                break
            text = neighbours.texts[place]
            years, name = self._index.years[text].tolist(), self._names[text]
            facts = [name_of_years(*years)] if any(years) else []
            named = zip(self.shape.labels.items(), self._index.labels[text], strict=True)
            facts += [values[n] for (field, values), n in named if n >= 0 and field != "language"]
            found.setdefault(name, Evidence(", ".join(facts), _rounded(closeness[place]), name))
        return list(found.values())


def _rounded(figure: float) -> float:
    return round(float(figure), 4)
