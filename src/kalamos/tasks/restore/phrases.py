"""Counts of sign sequences. The network generalises; these remember the exact formula, name or duplicate."""

import zlib
from functools import lru_cache

import numpy as np

from kalamos.tasks.arrays import Array, Stored, Table, fingerprints, mix
from kalamos.tasks.transliterate.stream import LINE_END, Stream

# The lengths of sequence that are counted, each with the least count that is worth keeping.
IN_CORPUS = {3: 1, 4: 1, 5: 2, 7: 2}
IN_TEXT = {1: 1, 2: 1, 3: 1, 4: 1}
FEATURES = 2 * (sum(IN_CORPUS) + sum(IN_TEXT))
_REACH = max(IN_CORPUS)


@lru_cache(maxsize=1 << 14)
def sign_key(glyphs: str) -> int:
    return zlib.crc32(glyphs.encode()) + 1


def sign_keys(stream: Stream) -> tuple[Array, Array]:
    """A key for each sign, whatever its reading, or 0 for a gap; and the unit where each starts.

    Line ends are left out, since duplicates break their lines in other places.
    """
    is_start = np.array([not tag or not tag.part for tag in stream.tags], bool) & (stream.codes != LINE_END)
    units = np.flatnonzero(is_start)
    keys = [sign_key(tag.glyphs) if (tag := stream.tags[unit]) else 0 for unit in units.tolist()]
    return np.array(keys, np.uint64), units


class Phrases:
    def __init__(self, keys: Array, counts: Array, lengths: dict[int, int]) -> None:
        self._keys, self._counts, self._lengths = keys, counts, lengths
        self._table = Table(keys, counts)

    @classmethod
    def count(cls, signs: Array, lengths: dict[int, int]) -> "Phrases":
        kept = [np.zeros(0, np.uint32)]
        for length, least in lengths.items():
            if len(signs) >= length:
                runs = np.lib.stride_tricks.sliding_window_view(signs, length)
                found = fingerprints(_hashed(list(runs.T))[runs.all(1)])
                _, which, counts = np.unique(found, return_inverse=True, return_counts=True)
                kept.append(found[counts[which] >= least])
        keys, counts = np.unique(np.concatenate(kept), return_counts=True)
        return cls(keys, np.minimum(counts, 255).astype(np.uint8), lengths)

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
        counts = np.bincount(which, np.concatenate([self._counts, other._counts]))
        return Phrases(keys, np.minimum(counts, 255).astype(np.uint8), self._lengths)

    def features(self, signs: Array, places: Array, candidates: Array) -> Array:
        """For each place and candidate sign: whether, and how often, each sequence through it is known."""
        padded = np.pad(signs, _REACH)
        around = [
            padded[places + _REACH + step, None] if step else candidates
            for step in range(-_REACH, _REACH + 1)
        ]
        counts = np.stack(
            [
                self._table[_hashed(around[start : start + length]).ravel()].reshape(candidates.shape)
                for length in self._lengths
                for start in range(_REACH - length + 1, _REACH + 1)
            ],
            -1,
        )
        return np.concatenate([counts > 0, np.log1p(counts, dtype=np.float32)], -1)


def _hashed(columns: list[Array]) -> Array:
    hashed = np.full(1, len(columns), np.uint64)
    for column in columns:
        hashed = mix(hashed, column)
    return hashed
