"""Ranks the signs that could stand in each gap: the network proposes, and phrase counts reweigh."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kalamos.models import Model
from kalamos.tasks.arrays import Array, starts_of
from kalamos.tasks.restore.phrases import COUNTS, GLYPHS, IN_TEXT, Phrases, keys_of, sign_keys
from kalamos.tasks.transliterate.network import SignModel
from kalamos.tasks.transliterate.stream import LINE_END, LOST_SIGN, MASK, UNKNOWN, WORD_END, Stream

SHORTLIST = 128
FEATURES = 1 + 3 * COUNTS
JUDGE = "judge.onnx"


class Shortlists(NamedTuple):
    """For some lost signs of one text, a row each, with a column for each shortlisted sign."""

    units: Array
    tags: Array  # each sign's likeliest reading
    logs: Array  # the network's log probabilities
    counts: Array  # of the sequences through each sign


def features(logs: Array, counts: Array) -> Array:
    """What the judge weighs: each count, its share among the candidates, and their total."""
    counts = counts.astype(np.float32)
    totals = counts.sum(1, keepdims=True)
    sizes = np.broadcast_to(np.log1p(totals) / 4, counts.shape)
    return np.concatenate(
        [logs[..., None] / 4, np.log1p(counts), np.sqrt(counts / (totals + 0.5)), sizes], -1
    )


class Ranker:
    """A model that was trained with too little dev data has no judge, and its network alone decides."""

    def __init__(self, model: Model) -> None:
        self.network = SignModel(model)
        self._phrases = Phrases.load(model.arrays("phrases.npz"))
        self._judge = model.session(JUDGE) if JUDGE in model.manifest.files else None
        inventory = self.network.inventory
        self.keys = np.array([keys_of(tag) for tag in (None, *inventory.tags)], np.uint64)
        readings = inventory.first_tags[1:]
        # The readings of one sign stand together, so that their probabilities can be summed.
        self._tags = readings[np.argsort(self.keys[readings, GLYPHS], kind="stable")]
        self._starts = starts_of(np.unique(self.keys[readings, GLYPHS], return_counts=True)[1])

    def probabilities(self, shortlists: Shortlists) -> Array:
        logs = shortlists.logs
        if self._judge:
            logs = self._judge.run(features=features(logs, shortlists.counts))[0][:, :-1]
        return np.asarray(np.exp(logs))

    def shortlists(
        self, stream: Stream, hint: tuple[int, int], wanted: Array | None = None
    ) -> Iterator[Shortlists]:
        """`stream` holds one text. `wanted` picks some of its lost units."""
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
            picked = (is_lost if wanted is None else wanted)[places]
            if len(units := places[picked]):
                fills = self.network.score(row, own[picked], units).fills
                readings, logs = self._best_signs(fills)
                at, keys = np.searchsorted(sign_units, units), self.keys[readings]
                counts = [phrases.counts(signs, at, keys) for phrases in (self._phrases, own_phrases)]
                yield Shortlists(units, readings, logs, np.concatenate(counts, -1))

    def _best_signs(self, fills: Array) -> tuple[Array, Array]:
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
        return readings, np.log(listed)
