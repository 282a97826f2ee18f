"""Ranks the signs that could stand in each gap: the network proposes, and phrase counts reweigh."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kalamos.models import Model
from kalamos.tasks.arrays import Array, starts_of
from kalamos.tasks.restore.phrases import IN_TEXT, Phrases, sign_key, sign_keys
from kalamos.tasks.transliterate.network import SignModel
from kalamos.tasks.transliterate.stream import LINE_END, LOST_SIGN, MASK, UNKNOWN, WORD_END, Stream

SHORTLIST = 40


class Shortlists(NamedTuple):
    """For some lost signs of one text, a row each, with a column for each shortlisted sign."""

    units: Array
    tags: Array  # each sign's likeliest reading
    features: Array  # the first is the network's log probability
    rest: Array  # not by sign: the log probability of all signs that are not listed


class Ranker:
    def __init__(self, model: Model) -> None:
        self.network = SignModel(model)
        stored = model.arrays("phrases.npz")
        self._phrases = Phrases.load(stored)
        self._weights = stored["weights"]
        inventory = self.network.inventory
        keys = np.array([sign_key(glyphs) for _, _, glyphs in inventory.readings], np.uint64)
        self._signs, sizes = np.unique(keys, return_counts=True)
        # The readings of one sign stand together, so that their probabilities can be summed.
        self._tags = inventory.first_tags[1:][np.argsort(keys, kind="stable")]
        self._starts = starts_of(sizes)

    def probabilities(self, shortlists: Shortlists) -> Array:
        scores = np.column_stack([shortlists.features @ self._weights, shortlists.rest * self._weights[0]])
        weights = np.exp(scores - scores.max(1, keepdims=True))
        probabilities: Array = (weights / weights.sum(1, keepdims=True))[:, :-1]
        return probabilities

    def shortlists(self, stream: Stream, hint: tuple[int, int]) -> Iterator[Shortlists]:
        """`stream` holds one text."""
        is_lost = stream.codes == LOST_SIGN
        codes = np.where(is_lost, MASK, stream.codes).astype(np.int32)
        # Editors set spaces around `x` whether or not a word ends there.
        is_line_end = np.roll(stream.codes, -1) == LINE_END
        is_beside = (is_lost | np.roll(is_lost, -1)) & ~is_line_end
        separators = np.where(is_beside & (stream.separators == WORD_END), UNKNOWN, stream.separators)
        signs, sign_units = sign_keys(stream)
        own_phrases = Phrases.count(signs, IN_TEXT)
        tags = self.network.inventory.number_tags(stream.tags)
        for row, own, places in self.network.rows(
            codes, tags, separators.astype(np.int8), stream.starts, np.array([hint])
        ):
            units = places[is_lost[places]]
            if len(units):
                fills = self.network.score(row, own, places).fills
                best, readings, logs, rest = self._best_signs(fills)
                at = np.searchsorted(sign_units, units)
                counted = [
                    phrases.features(signs, at, self._signs[best]) for phrases in (self._phrases, own_phrases)
                ]
                yield Shortlists(units, readings, np.concatenate([logs[..., None], *counted], -1), rest)

    def _best_signs(self, fills: Array) -> tuple[Array, Array, Array, Array]:
        scores = fills[:, self._tags] / self.network.shape.temperature
        weights = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -50))
        weights /= weights.sum(1, keepdims=True)
        by_sign = np.add.reduceat(weights, self._starts, 1)
        size = min(SHORTLIST, by_sign.shape[1])
        best = np.argpartition(-by_sign, size - 1, 1)[:, :size]
        listed = np.take_along_axis(by_sign, best, 1)
        # Each weight's tag rides in the low bits, since `reduceat` has no argmax.
        marked = weights.astype(np.float32).view(np.int32).astype(np.int64) << 32 | self._tags
        readings = np.take_along_axis(np.maximum.reduceat(marked, self._starts, 1), best, 1) & 0xFFFFFFFF
        return best, readings, np.log(listed), np.log(np.maximum(1 - listed.sum(1), 1e-6))
