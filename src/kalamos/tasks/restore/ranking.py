"""Ranks the signs that could stand in each gap.

The network proposes. A judge then weighs its view against counts of phrases, and against the signs that stand
in similar places of the same text.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kalamos.models import Model
from kalamos.tasks.arrays import Array, softmax, starts_of
from kalamos.tasks.restore.network import ClozeModel, Window
from kalamos.tasks.restore.phrases import COUNTS, GLYPHS, IN_TEXT, Phrases, keys_of, sign_keys
from kalamos.tasks.restore.signs import signs_of
from kalamos.tasks.transliterate.stream import LOST_SIGN, Stream, Tag

SHORTLIST = 128
_SHARPNESS = (10, 30)  # how much the most similar places count
FEATURES = 3 + 3 * (COUNTS + 1 + len(_SHARPNESS))
JUDGE = "judge.onnx"
_BATCH = 128  # gaps


class Shortlists(NamedTuple):
    """For some lost signs of one text, a row each, with a column for each shortlisted sign."""

    units: Array
    readings: Array  # each sign's likeliest reading
    logs: Array  # the network's log probabilities
    counts: Array  # of the sequences through each sign
    likeness: Array  # of the gap's place to those where the text has each sign


def features(logs: Array, counts: Array, likeness: Array) -> Array:
    """What the judge weighs: each figure, and how it stands among those of all the candidates."""
    counts, logs = counts.astype(np.float32), logs[..., None]
    totals, best = counts.sum(1, keepdims=True), logs.max(1, keepdims=True)
    columns = (
        *(logs / 4, np.exp(logs), best),
        *(np.log1p(counts), np.sqrt(counts / (totals + 0.5)), np.log1p(totals) / 4),
        *(likeness, likeness**4, likeness.max(1, keepdims=True)),
    )
    return np.concatenate([np.broadcast_to(own, (*logs.shape[:2], own.shape[2])) for own in columns], 2)


class Ranker:
    """A model that was trained with too little dev data has no judge, and its network alone decides."""

    def __init__(self, model: Model) -> None:
        self.network = ClozeModel(model)
        self._phrases = Phrases.load(model.arrays("phrases.npz"))
        self._judge = model.session(JUDGE) if JUDGE in model.manifest.files else None
        self.tags = [Tag("", "unread", ""), *(Tag(*reading) for reading in self.network.inventory.readings)]
        self.keys = np.array(list(map(keys_of, self.tags)), np.uint64)
        # The readings of one sign stand together, so that their probabilities can be summed.
        self._readings = np.argsort(self.keys[1:, GLYPHS], kind="stable") + 1
        self._starts = starts_of(np.unique(self.keys[1:, GLYPHS], return_counts=True)[1])

    def probabilities(self, shortlists: Shortlists) -> Array:
        logs = shortlists.logs
        if self._judge:
            logs = self._judge.run(features=features(*shortlists[2:]))[0][:, :-1]
        return np.asarray(np.exp(logs))

    def shortlists(
        self, stream: Stream, hint: tuple[int, int], wanted: Array | None = None
    ) -> Iterator[Shortlists]:
        """`stream` holds one text. `wanted` picks some of its lost units."""
        signs = signs_of(stream, self.network.inventory)
        keys, key_units = sign_keys(stream)
        own_phrases = Phrases.count(keys, IN_TEXT)
        glyph_keys = np.zeros(len(stream.codes), np.uint64)
        glyph_keys[key_units] = keys[:, GLYPHS]
        is_wanted = stream.codes == LOST_SIGN if wanted is None else wanted
        for window in self.network.windows(signs, hint, is_wanted[signs.units]):
            window_units = signs.units[window.places]
            likeness = _Likeness(window, glyph_keys[window_units])
            for start in range(0, len(window.wanted), _BATCH):
                wanted_here = window.wanted[start : start + _BATCH]
                readings, logs = self._best_signs(window.scores[start : start + _BATCH])
                units, offered = window_units[wanted_here], self.keys[readings]
                at = np.searchsorted(key_units, units)
                counts = [phrases.counts(keys, at, offered) for phrases in (self._phrases, own_phrases)]
                alike = likeness.of(wanted_here, offered[..., GLYPHS])
                yield Shortlists(units, readings, logs, np.concatenate(counts, -1), alike)

    def _best_signs(self, scores: Array) -> tuple[Array, Array]:
        weights = softmax(scores[:, self._readings], self.network.shape.temperature) + 1e-20
        by_sign = np.add.reduceat(weights, self._starts, 1)
        size = min(SHORTLIST, by_sign.shape[1])
        best = np.argpartition(-by_sign, size - 1, 1)[:, :size]
        listed = np.take_along_axis(by_sign, best, 1)
        # Each weight's reading rides in the low bits, since `reduceat` has no argmax.
        marked = weights.view(np.int32).astype(np.int64) << 32 | self._readings
        readings = np.take_along_axis(np.maximum.reduceat(marked, self._starts, 1), best, 1) & 0xFFFFFFFF
        return readings, np.log(listed)


class _Likeness:
    """Compares the network's state at a gap with its states where the text has a sign."""

    def __init__(self, window: Window, keys: Array) -> None:
        self._states = window.states / np.linalg.norm(window.states, axis=1, keepdims=True)
        self._order = np.argsort(keys, kind="stable")
        self._keys, self._starts = np.unique(keys[self._order], return_index=True)
        self._is_sign = keys[self._order] > 0

    def of(self, places: Array, offered: Array) -> Array:
        """For each sign on offer: the cosine of its most similar place, and its share of the similar ones."""
        cosines = self._states[places] @ self._states[self._order].T * self._is_sign
        by_sign = [
            np.maximum.reduceat(cosines, self._starts, 1),
            *(np.add.reduceat(softmax(cosines, 1 / sharp), self._starts, 1) ** 0.5 for sharp in _SHARPNESS),
        ]
        columns = np.searchsorted(self._keys, offered) % len(self._keys)
        found = np.take_along_axis(np.stack(by_sign, 2), columns[..., None], 1)
        alike: Array = found * (self._keys[columns] == offered)[..., None]
        return alike
