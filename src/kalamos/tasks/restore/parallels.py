"""Where each completion stands in known texts, and how like the break's own context those places are."""

from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.breaks import Breaks
from kalamos.tasks.restore.index.library import Index
from kalamos.tasks.restore.index.suffixes import spread
from kalamos.tasks.restore.index.texts import DIVIDER, LINE_END, LOST, RESTORED, WINDOW
from kalamos.tasks.restore.search import Completions
from kalamos.tasks.restore.walk import Walk

REACHES = np.array([0, 1, 2, 3, 6, 12])  # symbols of context, on either side, with which it is counted
_SAMPLES = 3
_NEARNESS = 1 / np.arange(2, WINDOW + 2)
_NEARNESS /= _NEARNESS.sum()


class Parallels(NamedTuple):
    """A row for each place."""

    completions: Array
    scopes: Array
    places: Array  # where the completion starts
    likeness: Array  # [place, respect]
    similarity: Array  # the share of the known context that it has too, the nearest counting most


def in_context(walk: Walk, found: Completions) -> Array:
    """Ranges [completion, scope, reach before, reach after, 2]."""
    numbers = np.arange(walk.breaks.count_of)
    ranges = walk.start.ranges[:, :, :1].repeat(len(REACHES), 2)
    for distance in range(REACHES[-1], 0, -1):
        first = np.searchsorted(REACHES, distance)
        ranges[:, :, first:] = walk.extended(numbers, ranges[:, :, first:], walk.behind[:, -distance])
    begun, ranges = ranges, ranges[found.breaks]
    for parents, symbols, ended, places in found.beginnings():
        numbers = numbers[parents]
        begun = walk.extended(numbers, begun[parents], symbols)
        ranges[ended] = begun[places]
    table = np.zeros((*ranges.shape[:3], len(REACHES), 2), np.int32)
    table[:, :, :, 0], rows = ranges, np.arange(len(ranges))
    for distance in range(1, REACHES[-1] + 1):
        is_live = (ranges[:, :, 0, 1] > ranges[:, :, 0, 0]).any(1)
        rows, breaks = rows[is_live], found.breaks[rows[is_live]]
        ranges = walk.extended(breaks, ranges[is_live], walk.ahead[breaks, distance - 1])
        if distance in REACHES:
            table[rows, :, :, np.searchsorted(REACHES, distance)] = ranges
    return table


def find_parallels(breaks: Breaks, found: Completions, table: Array) -> Parallels:
    """A few of the places with the most context, for each way to share it between the two sides."""
    reached = (table[..., 1] > table[..., 0]).sum(3)
    is_widest = reached > np.concatenate([reached[..., 1:], np.zeros_like(reached[..., :1])], 2)
    own, lengths, parts = _sides(breaks.own, breaks.starts, breaks.stops), found.lengths, []
    known = ((own[0] != LOST) @ _NEARNESS).sum(1)
    for at, scope in enumerate(breaks.scopes):
        rows, before = np.nonzero(is_widest[:, at])
        after = reached[rows, at, before] - 1
        ends = scope.index.places[spread(table[rows, at, before, after], _SAMPLES)] - REACHES[after, None]
        rows, stops = np.divmod(np.unique((rows[:, None] << 32) + ends + 1), 1 << 32)
        starts, owners = stops - lengths[rows], found.breaks[rows]
        symbols, spellings, edges = _sides(scope.index, starts, stops)
        same = (symbols == own[0][owners]) & (symbols != LOST)
        shares, typed = same @ _NEARNESS, own[2][owners]
        likeness = np.column_stack(
            [
                shares,
                ((spellings == own[1][owners]) & (spellings > 0)) @ _NEARNESS[:4] * 2,
                edges[:, :4],
                edges[:, :2] == typed[:, :2],
                edges[:, 2:4] * (typed[:, 2:4] - typed[:, 4:]),
                scope.index.texts.stream.flags[starts] & RESTORED,
            ]
        )
        parts.append(
            (rows, np.full(len(rows), at), starts, likeness, shares.sum(1) / known[owners].clip(0.1))
        )
    return Parallels(*map(np.concatenate, zip(*parts, strict=True)))


def _sides(index: Index, starts: Array, stops: Array) -> tuple[Array, Array, Array]:
    """Symbols and spellings [passage, side, distance]; and whether a line or word ends at either edge."""
    texts, steps = index.texts, np.arange(WINDOW)
    places = np.stack([starts[:, None] - 1 - steps, stops[:, None] + steps], 1)
    forms = texts.stream.forms.take(places, mode="clip")
    last = np.stack([starts - 1, stops - 1], 1)
    last -= texts.stream.forms[last] == DIVIDER
    at_edge = texts.stream.forms[last]
    edges = texts.stream.flags[last] >= LINE_END, texts.ends_word[at_edge], texts.is_joined[at_edge]
    return index.symbols[forms], texts.spellings[forms[..., :4]], np.hstack(edges).astype(np.int8)


def edges_of(breaks: Breaks) -> Array:
    return _sides(breaks.own, breaks.starts, breaks.stops)[2]
