"""Fills runs of lost signs so that they fit each other: the surest first, and then the rest in its light."""

from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.phrases import GLYPHS
from kalamos.tasks.restore.ranking import Ranker, Text
from kalamos.tasks.restore.signs import Signs

_PASSES = 4  # the last decides all that is left
_SURE = 0.8  # such a sign is decided without waiting for its neighbours
_HOPELESS = 0.15  # signs that are together less likely than this tell nothing of the rest
_KEPT = 12  # candidates that go on from pass to pass


class Filling(NamedTuple):
    """A row for each lost sign, with its best candidate first."""

    units: Array
    readings: Array
    probabilities: Array
    given_others: Array  # the best one's probability, if the signs that were decided before it are right


def fill(ranker: Ranker, text: Text, signs: Signs, is_lost: Array, top: int, to_beat: Array) -> Filling:
    """A run that cannot reach its unit's probability in `to_beat` gets no further pass."""
    signs = Signs(*(column.copy() for column in signs))
    places = np.flatnonzero(is_lost)
    runs = np.cumsum(np.diff(places, prepend=-2) > 1) - 1
    alone = ranker.best(text, signs, places, max(top, _KEPT))
    readings, probabilities = (array.copy() for array in alone)
    given_others = np.ones(len(places))
    so_far = np.ones(len(places))  # by run: the probability of its decided signs together
    waiting, latest = np.arange(len(places)), alone
    for left in reversed(range(_PASSES)):
        own_runs, best = runs[waiting], latest[1][:, 0]
        surest = np.zeros(len(so_far))
        np.maximum.at(surest, own_runs, best)
        is_hopeless = (so_far * surest)[own_runs] < to_beat[signs.units[places[waiting]]].clip(_HOPELESS)
        is_due = (best >= np.minimum(surest[own_runs], _SURE)) | is_hopeless | (not left)
        due, waiting = waiting[is_due], waiting[~is_due]
        now, first = (latest[0][is_due], latest[1][is_due]), (alone[0][due], alone[1][due])
        readings[due], probabilities[due], given_others[due] = _mixed(
            ranker.keys, now, first, so_far[runs[due]]
        )
        np.multiply.at(so_far, runs[due], given_others[due])
        if not len(waiting):
            break
        chosen, at = readings[due, 0], places[due]
        signs.readings[at] = chosen
        signs.glyphs[at], signs.keys[at] = ranker.glyphs[chosen], ranker.keys[chosen]
        latest = ranker.best(text, signs, places[waiting], readings.shape[1])
    return Filling(signs.units[places], readings[:, :top], probabilities[:, :top], given_others)


def _mixed(
    keys: Array, now: tuple[Array, Array], first: tuple[Array, Array], trust: Array
) -> tuple[Array, ...]:
    """The latest ranking counts as far as the signs that it rests on are right; the first, for the rest."""
    is_same = keys[now[0], GLYPHS][:, :, None] == keys[first[0], GLYPHS][:, None]
    earlier = first[1] * (1 - trust[:, None])
    in_both = now[1] * trust[:, None] + np.einsum("snf,sf->sn", is_same, earlier)
    only_first = np.where(is_same.any(1), -1, earlier)
    order = np.argsort(-np.hstack([in_both, only_first]), 1, kind="stable")[:, : now[0].shape[1]]
    readings, mixed, latest = (
        np.take_along_axis(np.hstack(pair), order, 1)
        for pair in ((now[0], first[0]), (in_both, only_first), (now[1], earlier))
    )
    return readings, mixed, latest[:, 0]
