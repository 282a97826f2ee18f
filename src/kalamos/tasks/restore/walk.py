"""Reads into breaks from one side, and says how likely each next symbol is."""

from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.breaks import CHANNELS, OWN, Breaks
from kalamos.tasks.restore.index.suffixes import spread
from kalamos.tasks.restore.index.texts import DIVIDER, LOST
from kalamos.tasks.restore.judge import Perceptron

_GOLDEN = 0.618034


class Paths(NamedTuple):
    """Sequences that go on from a break's context, a row each."""

    breaks: Array
    ranges: Array  # [path, scope, length, 2]: the rows of its last symbols, from none of them on
    scores: Array

    def take(self, rows: Array) -> "Paths":
        return Paths(*(column.take(rows, 0) for column in self))


class Walk:
    def __init__(self, breaks: Breaks, is_backward: bool, order: int, judge: Perceptron | None) -> None:
        self.breaks, self.is_backward, self.order, self._judge = breaks, is_backward, order, judge
        self.guide = breaks.guides[is_backward] if breaks.guides else None
        before, after = breaks.contexts()
        self.behind, self.ahead = (after[:, ::-1], before[:, ::-1]) if is_backward else (before, after)
        self._suffixes = [own.index.backward if is_backward else own.index.forward for own in breaks.scopes]
        self._offsets = [scope.groups * scope.index.size for scope in breaks.scopes]
        self._channels = [c for c in CHANNELS if any(c in scope.channels for scope in breaks.scopes)]
        numbers = np.arange(breaks.count_of)
        ranges = np.zeros((len(numbers), len(breaks.scopes), order + 1, 2), np.int32)
        for at, scope in enumerate(breaks.scopes):
            ranges[:, at, 0] = self._suffixes[at].rows_of(self._offsets[at], scope.index.size)
        self.start = Paths(numbers, ranges, np.zeros(len(numbers)))
        for symbols in self.behind.T[-order:]:
            self.start = self.moved(self.start, symbols)

    def extended(self, breaks: Array, ranges: Array, symbols: Array) -> Array:
        """Ranges [sequence, scope, any, 2], once each sequence has its symbol added."""
        longer = np.empty_like(ranges)
        for at, scope in enumerate(self.breaks.scopes):
            is_known = (symbols != LOST) & (symbols < scope.index.size)
            shifted = symbols + self._offsets[at][breaks]
            longer[:, at] = self._suffixes[at].extended(ranges[:, at], shifted, is_known)
        return longer

    def moved(self, paths: Paths, symbols: Array) -> Paths:
        longer = self.extended(paths.breaks, paths.ranges[:, :, :-1], symbols)
        return paths._replace(ranges=np.concatenate([paths.ranges[:, :, :1], longer], 2))

    def counts(self, ranges: Array) -> Array:
        """[sequence, channel, ...] of ranges [sequence, scope, ..., 2]."""
        sizes = ranges[..., 1] - ranges[..., 0]
        counts = np.zeros((len(sizes), len(CHANNELS), *sizes.shape[2:]), np.float32)
        for at, scope in enumerate(self.breaks.scopes):
            for channel in scope.channels:
                counts[:, channel] += sizes[:, at]
        return counts

    def features(self, paths: Paths, moved: Paths, symbols: Array, seen: tuple[int, Array | int]) -> Array:
        """`seen` is how many last symbols of each stand so in the text itself, where they are no parallel."""
        before, after = self.counts(paths.ranges[:, :, :-1]), self.counts(moved.ranges[:, :, 1:])
        before[:, OWN, 1 : seen[0] + 1] -= 1
        after[:, OWN] -= np.arange(self.order) < np.reshape(seen[1], (-1, 1))
        before, after = before.clip(0), after.clip(0)
        columns = np.log1p(before) / 4, np.log1p(after) / 4, np.sqrt(after / (before + 0.3))
        return np.column_stack([*(own.reshape(len(own), -1) for own in columns), symbols == DIVIDER])

    def step(self, paths: Paths, symbols: Array, seen: tuple[int, int] = (0, 0)) -> Paths:
        assert self._judge
        if not len(symbols):
            return paths
        moved = self.moved(paths, symbols)
        odds = self._judge(self.features(paths, moved, symbols, seen))
        return moved._replace(scores=paths.scores - np.logaddexp(0, -odds))

    def join(self, paths: Paths, first: int, last: int) -> Paths:
        """Goes on through these places of what stands on the break's other side, as far as it is known."""
        ranges, scores = paths.ranges.copy(), paths.scores.copy()
        for place in range(first, last):
            rows = np.flatnonzero(self.ahead[paths.breaks, : place + 1].all(1))
            own = Paths(paths.breaks, ranges, scores).take(rows)
            _, ranges[rows], scores[rows] = self.step(own, self.ahead[own.breaks, place], (place, place + 1))
        return Paths(paths.breaks, ranges, scores)

    def sampled(self, paths: Paths, count: int) -> tuple[Array, Array, Array]:
        """Symbols that follow each path somewhere, each with the path's row and a weight."""
        found = []
        for at, suffixes in enumerate(self._suffixes):
            ranges = paths.ranges[:, at]
            is_live = ranges[..., 1] > ranges[..., 0]
            rows, lengths = np.nonzero(is_live)
            own = ranges[rows, lengths]
            # Each length samples at other points, since their ranges are often the same.
            shift = ((own[:, 1] - own[:, 0]) * (lengths * _GOLDEN % 1 - 0.5) / count).astype(np.int32)
            places = (spread(own, count) + shift[:, None]).clip(own[:, :1], own[:, 1:] - 1)
            found.append(
                (rows.repeat(count), suffixes.following[places].ravel(), (lengths + 1).repeat(count))
            )
        rows, symbols, weights = map(np.concatenate, zip(*found, strict=True))
        return rows, symbols.astype(int), weights
