"""Counts and finds any sequence of symbols, a symbol at a time, for many sequences at once."""

from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Array


class Suffixes(NamedTuple):
    """A row for each place in a text, in the order of what leads up to it, read backwards.

    All places where a sequence ends are then a range of rows: its first, and the one after its last. If the
    text is cut into groups, each has its own rows, and its symbols have an offset that keeps them apart.
    """

    keys: Array  # sorted: a symbol times the number of rows, plus a row that the symbol follows
    following: Array  # the next symbol, by row

    def rows_of(self, offsets: Array, size: int) -> Array:
        """The range of each group: that of the empty sequence."""
        limits = (offsets[:, None] + [0, size]) * len(self.keys)
        rows: Array = self.keys.searchsorted(limits.astype(self.keys.dtype))
        return rows

    def extended(self, ranges: Array, symbols: Array, is_known: Array) -> Array:
        """The ranges [sequence, any, 2] once each sequence has its symbol added."""
        at = np.flatnonzero((ranges[..., 1] > ranges[..., 0]) & is_known[:, None])
        bases = (symbols * len(self.keys)).astype(self.keys.dtype).take(at // ranges.shape[1])
        wanted = bases.repeat(2) + ranges.reshape(-1, 2).take(at, 0).ravel().view(np.uint32)
        longer = np.zeros(ranges.shape, np.int32)
        # Many are the same, and in order they are found several times as fast.
        distinct, which = np.unique(wanted, return_inverse=True)
        found = self.keys.searchsorted(distinct).astype(np.int32).take(which)
        longer.view(np.int64).put(at, found.view(np.int64))  # a range at a time
        return longer


def sort(symbols: Array, offsets: Array, size: int) -> tuple[Suffixes, Array]:
    """With each row's place. `symbols` are below `size`, and begin and end with 0."""
    from pydivsufsort import divsufsort

    total, limit = len(symbols), int(offsets.max()) + size
    shifted = (symbols + offsets).astype(np.min_scalar_type(limit))
    places = (total - 1 - divsufsort(shifted[::-1].copy())).astype(np.int32)
    following = np.roll(shifted, -1)[places]
    rows = np.argsort(following, kind="stable")
    kind = np.uint32 if (limit + 1) * total < 1 << 32 else np.uint64
    keys = following[rows].astype(kind) * kind(total) + rows.astype(kind)
    return Suffixes(keys, (following % size).astype(symbols.dtype)), places


def spread(ranges: Array, count: int) -> Array:
    """So many rows of each range [..., 2], evenly spaced."""
    first, size = ranges[..., :1], ranges[..., 1:] - ranges[..., :1]
    rows: Array = first + (size * ((np.arange(count) + 0.5) / count)).astype(np.int32)
    return rows
