"""Ranks whole completions by all that speaks for them."""

from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.breaks import CHANNELS, Breaks
from kalamos.tasks.restore.index.texts import DIVIDER
from kalamos.tasks.restore.judge import Perceptron
from kalamos.tasks.restore.network.listening import listen
from kalamos.tasks.restore.parallels import Parallels, edges_of, find_parallels, in_context
from kalamos.tasks.restore.search import Completions, best_of, reach, search
from kalamos.tasks.restore.shape import Shape
from kalamos.tasks.restore.walk import Walk


class Field(NamedTuple):
    """The completions of some breaks, with a row of features for each."""

    walk: Walk
    completions: Completions
    parallels: Parallels
    features: Array
    meanings: Array  # by completion and symbol, to a network


def gather(breaks: Breaks, shape: Shape, step: Perceptron) -> Field | None:
    """None if nothing at all was found."""
    walks = Walk(breaks, False, shape.order, step), Walk(breaks, True, shape.order, step)
    found = search(walks, shape)
    if not len(found.breaks):
        return None
    table = in_context(walks[0], found)
    parallels = find_parallels(breaks, found, table)
    logs = np.column_stack([*_logs(walks[0], found, shape), *_logs(walks[1], found.reversed(), shape)])
    heard = listen(walks[0], found, shape), listen(walks[1], found.reversed(), shape)
    guide, none = walks[0].guide, np.zeros(breaks.count_of)
    has_view, is_familiar = (
        own[found.breaks] for own in ((guide.has_view, guide.is_familiar) if guide else (none, none))
    )
    totals, joined = ([getattr(own, name) for own in heard] for name in ("total", "joined"))
    means = (logs[:, 1] + logs[:, 3]) / 2, sum(totals) / 2, sum(joined) / 2
    logs = np.column_stack(
        [logs, *totals, *joined, *means, sum(means) / (1 + has_view * (1 + (shape.joined > 0)))]
    )
    behind = logs - _over_break(np.maximum, logs, found.breaks)
    counts = walks[0].counts(table).reshape(len(table), -1)
    likeness = _likeness(breaks, found, parallels)
    units, lengths = (found.symbols > DIVIDER).sum(1), found.lengths
    known = [(side != 0).cumprod(1)[:, [0, 1, 3, 7]] for side in (walks[0].ahead, walks[1].ahead)]
    of_break = np.column_stack(
        [breaks.is_open, np.log(breaks.most / breaks.fewest), edges_of(breaks), *known]
    )
    columns = (
        (behind - np.log(_over_break(np.add, np.exp(behind), found.breaks))).clip(-30) / 4,
        np.exp(behind) / _over_break(np.add, np.exp(behind), found.breaks),
        np.sqrt(-logs.clip(max=0)) / 2,
        *(has_view, is_familiar, means[1] / 4, means[1] / 4 * is_familiar),
        *(*(np.exp(own.least) for own in heard), np.exp(means[1])),
        np.log1p(counts) / 4,
        np.sqrt(counts / (_over_break(np.add, counts, found.breaks) + 0.5)),
        likeness,
        likeness[:, :6] - _over_break(np.maximum, likeness[:, :6], found.breaks),
        of_break[found.breaks],
        *(units == 1, np.log(units), units / breaks.most[found.breaks], (lengths - units) / 2),
        *(found.symbols[:, 0] == DIVIDER, found.reversed().symbols[:, 0] == DIVIDER),
    )
    features = np.column_stack([np.asarray(own, np.float32) for own in columns])
    return Field(walks[0], found, parallels, features, heard[0].meanings)


def probabilities(field: Field, judge: Perceptron) -> Array:
    """What is left over of each break's is for the completions that were not found."""
    odds = np.exp(judge(field.features).clip(max=200))
    shares: Array = odds / (_over_break(np.add, odds, field.completions.breaks) + 1)
    return shares


def ranked(found: Completions, shares: Array, top: int) -> tuple[Array, Array]:
    """The rows of each break's best, and their shares with those that only divide their words otherwise."""
    order = np.argsort(found.symbols <= DIVIDER, 1, kind="stable")
    units = np.take_along_axis(found.symbols * (found.symbols > DIVIDER), order, 1)
    which = np.unique(np.column_stack([found.breaks, units]), axis=0, return_inverse=True)[1].ravel()
    rows, totals = best_of(which, shares, 1), np.bincount(which, shares)
    best = best_of(found.breaks[rows], totals, top)
    return rows[best], totals[best]


def _over_break(operation: np.ufunc, values: Array, breaks: Array) -> Array:
    _, starts, which = np.unique(breaks, return_index=True, return_inverse=True)
    spread: Array = operation.reduceat(values, starts)[which]
    return spread


def _logs(walk: Walk, found: Completions, shape: Shape) -> tuple[Array, Array]:
    """The log probability of each completion, and of it with what stands beyond."""
    paths, whole = walk.start, walk.start.take(found.breaks)
    for step, (parents, symbols, ended, places) in enumerate(found.beginnings()):
        paths = walk.step(paths.take(parents), symbols, (0 if step else shape.order, 0))
        _, whole.ranges[ended], whole.scores[ended] = paths.take(places)
    return whole.scores, walk.join(whole, 0, reach(shape)).scores


def _likeness(breaks: Breaks, found: Completions, parallels: Parallels) -> Array:
    """For each channel: of its closest parallel, and of all on average. The similarities come first."""
    table = np.column_stack([parallels.similarity, parallels.likeness[:, :4].sum(1) / 2, parallels.likeness])
    closest, mean = np.zeros((2, len(found.breaks), table.shape[1], len(CHANNELS)), np.float32)
    for channel in CHANNELS:
        rows = np.flatnonzero(np.array([channel in own.channels for own in breaks.scopes])[parallels.scopes])
        rows = rows[np.lexsort((-table[rows, 1].round(9), parallels.completions[rows]))]
        owners, starts, sizes = np.unique(parallels.completions[rows], return_index=True, return_counts=True)
        closest[owners, :, channel] = table[rows[starts]]
        mean[owners, :, channel] = np.add.reduceat(table[rows], starts) / sizes[:, None]
    return np.hstack([own.reshape(len(own), -1) for own in (closest, mean)])
