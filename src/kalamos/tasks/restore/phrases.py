"""Counts of sign sequences. The network generalises; these remember the exact formula, name or duplicate."""

import zlib
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from kalamos.tasks.arrays import Array, Stored, Table, fingerprints, mix
from kalamos.tasks.transliterate.stream import LINE_END, Stream, Tag

# A sign has two keys: one for its glyphs, and one for its reading.
GLYPHS, READING = range(2)
# The sequences that are counted, by kind of key and length, each with the least count worth keeping.
Kinds = Mapping[tuple[int, int], int]
IN_CORPUS: Kinds = {
    **{(GLYPHS, length): 1 for length in (1, 2, 3, 4, 5)},
    (GLYPHS, 7): 2,
    **{(READING, length): 1 for length in (1, 2, 3, 5)},
}
IN_TEXT: Kinds = {(GLYPHS, 1): 1, (GLYPHS, 2): 1, (GLYPHS, 3): 1, (GLYPHS, 4): 1, (READING, 2): 1}
COUNTS = sum(length for kinds in (IN_CORPUS, IN_TEXT) for _, length in kinds)
_REACH = max(length for _, length in IN_CORPUS)


@lru_cache(maxsize=1 << 14)
def keys_of(tag: Tag | None) -> tuple[int, int]:
    """Both are 0 for a gap."""
    return (zlib.crc32(tag.glyphs.encode()) + 1, zlib.crc32(tag.shown.encode()) + 1) if tag else (0, 0)


def sign_keys(stream: Stream) -> tuple[Array, Array]:
    """The keys of each sign, and the unit where it starts.

    Line ends are left out, since duplicates break their lines in other places.
    """
    is_start = np.array([not tag or not tag.part for tag in stream.tags], bool) & (stream.codes != LINE_END)
    units = np.flatnonzero(is_start)
    return np.array([keys_of(stream.tags[unit]) for unit in units.tolist()], np.uint64).reshape(-1, 2), units


class Phrases:
    def __init__(self, keys: Array, counts: Array, kinds: Kinds) -> None:
        self._keys, self._kinds = keys, kinds
        self._counts = np.minimum(counts, 0xFFFF).astype(np.uint16)
        self._table = Table(keys, self._counts)

    @classmethod
    def count(cls, signs: Array, kinds: Kinds) -> "Phrases":
        kept = [np.zeros(0, np.uint32)]
        for (kind, length), least in kinds.items():
            if len(signs) >= length:
                runs = np.lib.stride_tricks.sliding_window_view(signs[:, kind], length)
                found = fingerprints(_hashed(kind, list(runs.T))[runs.all(1)])
                keys, counts = np.unique(found, return_counts=True)
                kept.append(np.repeat(keys, counts * (counts >= least)))
        return cls(*np.unique(np.concatenate(kept), return_counts=True), kinds)

    @classmethod
    def load(cls, stored: Stored) -> "Phrases":
        steps = np.ascontiguousarray(stored["steps"].T).view("<u4").ravel()
        return cls(np.cumsum(steps, dtype=np.uint32), stored["counts"], IN_CORPUS)

    def stored(self) -> dict[str, Array]:
        # The steps between sorted keys are small, so their bytes, taken plane by plane, pack well.
        steps = np.diff(self._keys, prepend=np.uint32(0)).astype("<u4")
        return {"steps": np.ascontiguousarray(steps.view(np.uint8).reshape(-1, 4).T), "counts": self._counts}

    def joined(self, other: "Phrases") -> "Phrases":
        keys, which = np.unique(np.concatenate([self._keys, other._keys]), return_inverse=True)
        return Phrases(keys, np.bincount(which, np.concatenate([self._counts, other._counts])), self._kinds)

    def counts(self, signs: Array, places: Array, candidates: Array) -> Array:
        """For each place and candidate sign, the count of each sequence that would run through it."""
        padded = np.pad(signs, ((_REACH, _REACH), (0, 0)))
        around = [
            padded[places + _REACH + step, None] if step else candidates
            for step in range(-_REACH, _REACH + 1)
        ]
        hashes = [
            _hashed(kind, [keys[..., kind] for keys in around[start : start + length]])
            for kind, length in self._kinds
            for start in range(_REACH - length + 1, _REACH + 1)
        ]
        return np.stack([self._table[hashed.ravel()].reshape(hashed.shape) for hashed in hashes], -1)


def _hashed(kind: int, columns: list[Array]) -> Array:
    hashed = np.full(1, 2 * len(columns) + kind, np.uint64)
    for column in columns:
        hashed = mix(hashed, column)
    return hashed
