"""Ranks the signs that could stand in each gap.

The network proposes. A judge then weighs its view against counts of phrases, and against the signs that stand
in similar places of the same text.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kalamos.models import Model
from kalamos.tasks.arrays import Array, softmax, starts_of
from kalamos.tasks.restore.network import BLOCK, ClozeModel, by_block
from kalamos.tasks.restore.phrases import COUNTS, GLYPHS, IN_TEXT, Phrases, keys_of
from kalamos.tasks.restore.signs import Signs
from kalamos.tasks.transliterate.stream import Tag

SHORTLIST = 128
_SHARPNESS = (10, 30)  # how much the most similar places count
FEATURES = 3 + 3 * (COUNTS + 1 + len(_SHARPNESS))
JUDGE = "judge.onnx"
_BATCH = 128  # gaps


class Text:
    """What one text says of itself. A model's trial signs are no part of that."""

    def __init__(self, signs: Signs, hint: tuple[int, int], network: ClozeModel) -> None:
        self.hint, self._signs, self._network = hint, signs, network
        self.phrases = Phrases.count(signs.keys[signs.in_phrases], IN_TEXT)
        self._likeness: dict[int, _Likeness] = {}

    def likeness(self, block: int) -> "_Likeness":
        if block not in self._likeness:
            places = np.arange(*np.searchsorted(self._signs.units, [block * BLOCK, (block + 1) * BLOCK]))
            states = self._network.read(self._signs, self.hint, places, scored=False).states
            self._likeness[block] = _Likeness(states, self._signs.keys[places, GLYPHS])
        return self._likeness[block]


class Shortlists(NamedTuple):
    """For some lost signs of one text, a row each, with a column for each shortlisted sign."""

    places: Array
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
        self.glyphs = self.network.inventory.first_glyphs
        # The readings of one sign stand together, so that their probabilities can be summed.
        self._readings = np.argsort(self.keys[1:, GLYPHS], kind="stable") + 1
        self._starts = starts_of(np.unique(self.keys[1:, GLYPHS], return_counts=True)[1])

    def best(self, text: Text, signs: Signs, places: Array, top: int) -> tuple[Array, Array]:
        """For each of these places, the readings of its likeliest signs and their probabilities."""
        readings, probabilities = [], []
        for shortlists in self.shortlists(text, signs, places):
            logs = shortlists.logs
            if self._judge:
                logs = self._judge.run(features=features(*shortlists[2:]))[0][:, :-1]
            order = np.argsort(-logs, 1)[:, :top]
            readings.append(np.take_along_axis(shortlists.readings, order, 1))
            probabilities.append(np.exp(np.take_along_axis(logs, order, 1), dtype=float))
        return np.concatenate(readings), np.concatenate(probabilities)

    def shortlists(self, text: Text, signs: Signs, wanted: Array) -> Iterator[Shortlists]:
        """`signs` are those of the text, perhaps with trial signs in its breaks."""
        in_phrases = signs.in_phrases
        keys = signs.keys[in_phrases]
        for block, own in by_block(signs, wanted):
            states, scores, _ = self.network.read(signs, text.hint, own)
            for batch in (slice(start, start + _BATCH) for start in range(0, len(own), _BATCH)):
                readings, logs = self._best_signs(scores[batch])
                at, offered = np.searchsorted(in_phrases, own[batch]), self.keys[readings]
                counts = [phrases.counts(keys, at, offered) for phrases in (self._phrases, text.phrases)]
                alike = text.likeness(block).of(states[batch], offered[..., GLYPHS])
                yield Shortlists(own[batch], readings, logs, np.concatenate(counts, -1), alike)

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

    def __init__(self, states: Array, keys: Array) -> None:
        order = np.argsort(keys, kind="stable")
        self._states = (_directions(states) * (keys > 0)[:, None])[order].T
        self._keys, self._starts = np.unique(keys[order], return_index=True)

    def of(self, states: Array, offered: Array) -> Array:
        """For each sign on offer: the cosine of its most similar place, and its share of the similar ones."""
        cosines = _directions(states) @ self._states
        by_sign = [
            np.maximum.reduceat(cosines, self._starts, 1),
            *(np.add.reduceat(softmax(cosines, 1 / sharp), self._starts, 1) ** 0.5 for sharp in _SHARPNESS),
        ]
        columns = np.searchsorted(self._keys, offered) % len(self._keys)
        found = np.take_along_axis(np.stack(by_sign, 2), columns[..., None], 1)
        alike: Array = found * (self._keys[columns] == offered)[..., None]
        return alike


def _directions(states: Array) -> Array:
    directions: Array = states / np.linalg.norm(states, axis=1, keepdims=True)
    return directions
