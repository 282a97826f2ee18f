"""Hashes that models store, and so must never change."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BASE = 0x9E3779B97F4A7C15
SCRAMBLE = np.uint64(0xBF58476D1CE4E5B9)


def mix(first: Array, second: Array | int) -> Array:
    """The hash of an ordered pair of hashes."""
    scrambled = (first ^ (first >> np.uint64(29))) * SCRAMBLE
    mixed: Array = scrambled + np.asarray(second, np.uint64) * np.uint64(BASE)
    return mixed


def hash_key(key: str) -> int:
    return crc32(key.encode())


hash_feature = lru_cache(maxsize=1 << 14)(hash_key)  # for strings that recur


def each_hash(keys: Iterable[str]) -> Iterator[int]:
    """`hash_key` of each, with no Python call for any."""
    return map(crc32, map(str.encode, keys))


def hash_keys(keys: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter(each_hash(keys), np.uint32)


class SortedHashes:
    """Finds single keys among the sorted results of `hash_keys`. A dictionary would be slow to load."""

    def __init__(self, hashed: NDArray[np.uint32]) -> None:
        # For one item at a time, a memoryview is far quicker than an array.
        self._hashes = hashed.data
        self._starts = np.append(0, np.bincount(hashed >> 16, minlength=1 << 16).cumsum()).data

    def rows(self, key: str) -> range:
        wanted = hash_key(key)
        stop = self._starts[(wanted >> 16) + 1]
        start = bisect_left(self._hashes, wanted, self._starts[wanted >> 16], stop)
        return range(start, bisect_right(self._hashes, wanted, start, stop))
