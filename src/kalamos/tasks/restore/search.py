"""Finds the likely completions of breaks: a beam from each side, led by what follows in known texts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Array, rank_in_run
from kalamos.tasks.restore.breaks import LONGEST
from kalamos.tasks.restore.index.texts import DIVIDER
from kalamos.tasks.restore.shape import Shape
from kalamos.tasks.restore.walk import Paths, Walk

_HOPELESS = 11.0  # a path this far behind the best, in log probability, is given up
_WIDE_STEPS = 11  # after these, only a long parallel can be right, and a narrow beam follows it
_COUNTED = 0.6  # the say that counts have in the search, beside a network
_UNLIKELY = -7.0  # a network suggests no symbol of a lower log probability
_WORST = 2000.0  # log probability
_TRIED = 3  # for each path that can be followed, so many are counted
_NO_VOTE = 0.003  # the rough probability of a symbol that no sampled place has
_FIRST_JOIN = 2  # symbols beyond the break that are read before the field is narrowed


class Completions(NamedTuple):
    """A row for each, in the order of their breaks."""

    breaks: Array
    symbols: Array  # filled up with LOST

    @property
    def lengths(self) -> Array:
        lengths: Array = np.count_nonzero(self.symbols, 1)
        return lengths

    def take(self, rows: Array) -> "Completions":
        return Completions(self.breaks[rows], self.symbols[rows])

    def reversed(self) -> "Completions":
        columns = self.lengths[:, None] - 1 - np.arange(self.symbols.shape[1])
        return Completions(self.breaks, np.take_along_axis(self.symbols, columns, 1))

    def beginnings(self) -> Iterator["Beginnings"]:
        """The distinct ones of each length. Those of length 0 are the breaks."""
        nodes, size, lengths = self.breaks.astype(int), int(self.symbols.max()) + 1, self.lengths
        for length, symbols in enumerate(self.symbols.T[: lengths.max()], 1):
            rows = np.flatnonzero(symbols)
            pairs, nodes[rows] = np.unique(nodes[rows] * size + symbols[rows], return_inverse=True)
            ended = np.flatnonzero(lengths == length)
            yield Beginnings(*np.divmod(pairs, size), ended, nodes[ended])


class Beginnings(NamedTuple):
    parents: Array  # of each, among those that are a symbol shorter
    symbols: Array
    ended: Array  # the completions of just this length
    places: Array  # of those, among the beginnings


def best_of(groups: Array, scores: Array, quota: Array | int, margin: float = np.inf) -> Array:
    """The rows of each group's best, in the order of the groups."""
    # One whole number sorts faster than two keys, and is blind to the last digits, which vary by batch.
    costs = (-scores.clip(-_WORST, _WORST) * (1 << 28)).round().astype(np.int64)
    order = np.argsort((groups.astype(np.int64) << 40) + costs, kind="stable")
    ranks = rank_in_run(groups[order])
    is_near = scores[order] >= scores[order][np.arange(len(order)) - ranks] - margin
    best: Array = order[(ranks < np.broadcast_to(quota, len(order))[order]) & is_near]
    return best


def reach(shape: Shape) -> int:
    """The symbols beyond a break that still tell its completions apart."""
    return shape.order // 2 + 1


def search(walks: tuple[Walk, Walk], shape: Shape) -> Completions:
    forward, backward = _beam(walks[0], shape), _beam(walks[1], shape).reversed()
    table = np.unique(np.vstack([np.column_stack(forward), np.column_stack(backward)]), axis=0)
    found = Completions(table[:, 0], table[:, 1:])
    return found._replace(symbols=found.symbols[:, : found.lengths.max(initial=1)])


class _Advice:
    """A network's view of the next symbol, for each path of a beam that has room for one."""

    def __init__(self, walk: Walk) -> None:
        self._guide, self._most, numbers = walk.guide, walk.breaks.most, walk.start.breaks
        self.rows = np.flatnonzero(self._guide.has_view) if self._guide else numbers[:0]
        self._states = self._guide.start.take(self.rows, 1) if self._guide else self.rows
        self._ask(numbers, np.zeros_like(numbers), 0)

    def _ask(self, breaks: Array, units: Array, step: int) -> None:
        self._slots = np.full(len(breaks), -1)
        self._slots[self.rows], self.logs = np.arange(len(self.rows)), np.zeros((0, 1))
        if self._guide and len(self.rows):
            self.logs = self._guide.asked(self._states, breaks[self.rows], units[self.rows], step, False)[0]

    def move(self, parents: Array, breaks: Array, symbols: Array, units: Array, step: int) -> None:
        slots = self._slots[parents]
        self.rows = rows = np.flatnonzero((slots >= 0) & (units < self._most[breaks]))
        if self._guide and len(rows):
            self._states = self._guide.moved(self._states.take(slots[rows], 1), breaks[rows], symbols[rows])
        self._ask(breaks, units, step)

    def mixed(self, rows: Array, symbols: Array, logs: Array) -> Array:
        """With the log probabilities that counts give. Either may be sure where the other is not."""
        own = np.flatnonzero(self._slots[rows] >= 0)
        advised = self.logs[self._slots[rows[own]], symbols[own]]
        logs[own] = np.logaddexp(logs[own] + np.log(_COUNTED), advised + np.log(1 - _COUNTED))
        return logs

    def ends(self) -> Array:
        logs = np.zeros(len(self._slots))
        logs[self.rows] = self.logs[:, 0] * (1 - _COUNTED)
        return logs

    def best(self, count: int) -> tuple[Array, Array]:
        """Rows of paths, and the units that are worth trying after them."""
        logs, rows = self.logs[:, DIVIDER + 1 :].copy(), np.arange(len(self.rows))
        found = [(rows[:0], rows[:0])]
        for _ in range(count if logs.size else 0):  # for so few, far quicker than a partition
            best = logs.argmax(1)
            is_likely, logs[rows, best] = logs[rows, best] > _UNLIKELY, -np.inf
            found.append((self.rows[is_likely], best[is_likely] + DIVIDER + 1))
        paths, units = map(np.concatenate, zip(*found, strict=True))
        return paths, units


def _beam(walk: Walk, shape: Shape) -> Completions:
    breaks, paths = walk.breaks, walk.start
    most = int(breaks.most.max())
    symbols = np.zeros((breaks.count_of, 2 * most + 1 if shape.divider == "words" else most), np.int32)
    units, last = np.zeros(breaks.count_of, int), walk.behind[:, -1]
    finished = [(*paths.take(units[:0]), symbols[:0], units[:0])]
    advice = _Advice(walk)
    for step in range(symbols.shape[1]):
        rows, added, rough = _next_symbols(walk, paths, shape, step, units, last, advice)
        if not len(rows):
            break
        units, owners = units[rows] + (added != DIVIDER), paths.breaks[rows]
        is_last, is_exact = units == breaks.most[owners], (breaks.most == breaks.fewest)[owners]
        # Of a break that may be longer, each length is followed less widely.
        width = np.where(is_exact, shape.beam, shape.beam // 2)
        width = width if step < _WIDE_STEPS else np.maximum(width // 4, 2)
        groups, quota = 2 * owners + is_last, np.maximum(width, 4 * shape.kept * is_last * is_exact)
        # Counting is the slow part, so only the likelier are counted.
        own = best_of(groups, paths.scores[rows] + rough, np.where(is_last & is_exact, 1, _TRIED) * quota)
        rows, added, units, groups, quota = (column[own] for column in (rows, added, units, groups, quota))
        before, symbols = paths.scores[rows], symbols[rows]
        paths = walk.step(paths.take(rows), added, (0 if step else shape.order, 0))
        paths = paths._replace(scores=before + advice.mixed(rows, added, paths.scores - before))
        symbols[:, step] = added
        is_doubled = (added == DIVIDER) & (walk.ahead[paths.breaks, 0] == DIVIDER)
        is_whole = (units >= breaks.fewest[paths.breaks]) & ~is_doubled
        kept = best_of(groups, paths.scores, quota, _HOPELESS)
        paths, symbols, units, last = paths.take(kept), symbols[kept], units[kept], added[kept]
        advice.move(rows[kept], paths.breaks, last, units, step + 1)
        done = np.flatnonzero(is_whole[kept])
        ended = paths._replace(scores=paths.scores + advice.ends())
        finished.append((*ended.take(done), symbols[done], units[done]))
    *columns, symbols, units = map(np.concatenate, zip(*finished, strict=True))
    paths, sizes = Paths(*columns), breaks.most - breaks.fewest + 1
    for first, stop, kept_of in ((0, _FIRST_JOIN, 2 * shape.kept), (_FIRST_JOIN, reach(shape), shape.kept)):
        paths = walk.join(paths, first, stop)
        # Each length keeps its best, since the shortest would else crowd the others out.
        quota = np.maximum(kept_of // sizes, 1)[paths.breaks]
        kept = np.union1d(
            best_of(paths.breaks * (LONGEST + 1) + units, paths.scores, quota, _HOPELESS),
            best_of(paths.breaks, paths.scores, kept_of // 2, _HOPELESS),
        )
        paths, symbols, units = paths.take(kept), symbols[kept], units[kept]
    return Completions(paths.breaks, symbols)


def _next_symbols(
    walk: Walk, paths: Paths, shape: Shape, step: int, units: Array, last: Array, advice: _Advice
) -> tuple[Array, Array, Array]:
    """The row of a path, a symbol that is worth trying after it, and a rough log probability for that."""
    breaks, size = walk.breaks, walk.breaks.own.size
    is_full = units >= breaks.most[paths.breaks]
    going = np.flatnonzero(~is_full)
    samples, branches = (32, 2 * shape.kept) if step < 1 else (8, 8) if step < 3 else (4, 5)
    rows, symbols, weights = walk.sampled(paths.take(going), samples)
    rows = going[rows]
    advised = advice.best(max(branches // 2, 3))
    divided = np.flatnonzero((last != DIVIDER) & (shape.divider == "words"))
    asked = np.concatenate([rows * size + symbols, advised[0] * size + advised[1], divided * size + DIVIDER])
    pairs, which = np.unique(asked, return_inverse=True)
    votes = np.bincount(which[: len(rows)], weights / np.bincount(rows, weights)[rows], len(pairs))
    met = np.flatnonzero((pairs % size > DIVIDER) & (votes > 0))
    tried = np.union1d(met[best_of(pairs[met] // size, votes[met], branches)], which[len(rows) :])
    rows, symbols = np.divmod(pairs[tried], size)
    return rows, symbols, advice.mixed(rows, symbols, np.log(votes[tried] + _NO_VOTE))
