"""Scores word boundaries against gold documents."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from kalamos.document import Document, Line
from kalamos.errors import KalamosError
from kalamos.models import Model
from kalamos.tasks.arrays import Array
from kalamos.tasks.base import Evaluation, Scores
from kalamos.tasks.comparison import bootstrap
from kalamos.tasks.segment.metrics import count_by_line, figures
from kalamos.tasks.transliterate.scoring import hide
from kalamos.tasks.transliterate.stream import LINE_END, WORD_END, lay_out


def is_gold(line: Line) -> bool:
    return not any(sign.guess("after") for sign in line.signs or ())


class BoundaryScorer:
    def __init__(self, model: Model | None) -> None:
        self._parts: list[tuple[Array, Array, Array]] = []

    def add(self, gold: Document, predicted: Document) -> None:
        truth, guess = lay_out([gold]), lay_out([predicted], counts=lambda sign, field: True)
        if not np.array_equal(truth.codes, guess.codes):
            raise KalamosError("the prediction does not have the gold's lines and signs", gold.origin)
        is_end = truth.codes == LINE_END
        lengths = np.diff(np.flatnonzero(is_end), prepend=-1)
        # A line in another language is passed over by the model, and so it is here.
        kept = np.array([is_gold(line) and not line.language for line, _ in truth.lines], bool)
        scored = np.repeat(kept, lengths) & ~is_end
        cuts = [(stream.separators[scored] == WORD_END) for stream in (truth, guess)]
        self._parts.append((cuts[0], cuts[1], lengths[kept] - 1))

    @cached_property
    def counts(self) -> Array:
        if not any(len(lengths) for _, _, lengths in self._parts):
            raise KalamosError("the gold holds no word boundaries that a person gave")
        return count_by_line(*map(np.concatenate, zip(*self._parts, strict=True)))

    def scores(self) -> Scores:
        return figures(self.counts.sum(axis=0)) | {"lines": len(self.counts)}


def compare(scorers: Mapping[str, BoundaryScorer]) -> Scores:
    return bootstrap(
        {name: scorer.counts for name, scorer in scorers.items()}, figures, ("word_f1", "boundary_f1")
    )


EVALUATION = Evaluation(hide, BoundaryScorer, compare)
