"""Many strings as NumPy arrays, and a hash index over them: what lets the engines work on whole batches."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kalamos.hashing import BASE, SCRAMBLE

Array = NDArray[Any]
Stored = Mapping[str, Array]

START, END = "\x02", "\x03"
_INVERSE = pow(BASE, -1, 2**64)


def powers(count: int, base: int = BASE) -> Array:
    """base**0 … base**(count-1), modulo 2**64."""
    factors = np.full(count, base, np.uint64)
    factors[:1] = 1
    return np.cumprod(factors)


def starts_of(lengths: Array) -> Array:
    """Where each of a row of consecutive runs begins."""
    starts: Array = np.cumsum(lengths) - lengths
    return starts


def ranges(starts: Array, lengths: Array) -> Array:
    """The concatenation of range(start, start + length) for each pair."""
    spread: Array = np.repeat(starts - starts_of(lengths), lengths) + np.arange(lengths.sum())
    return spread


def rank_in_run(groups: Array) -> Array:
    """Each item's position within its run of equal values."""
    position = np.arange(len(groups))
    opens = np.ones(len(groups), bool)
    opens[1:] = groups[1:] != groups[:-1]
    rank: Array = position - np.maximum.accumulate(position * opens)
    return rank


def best_in_runs(values: Array, sizes: Array) -> Array:
    """The place of each run's first greatest value, within the run."""
    starts = starts_of(sizes)
    best = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), sizes))
    places: Array = best[np.searchsorted(best, starts)] - starts
    return places


def softmax(scores: Array, temperature: float = 1.0) -> Array:
    """Along the last axis."""
    shares: Array = scores - scores.max(-1, keepdims=True)
    shares *= 1 / temperature
    np.exp(shares, out=shares)
    shares *= 1 / shares.sum(-1, keepdims=True)
    return shares


def log_softmax(scores: Array) -> Array:
    """Along the last axis."""
    logs: Array = scores - scores.max(-1, keepdims=True)
    logs -= np.log(np.exp(logs).sum(-1, keepdims=True))
    return logs


def pack(strings: Sequence[str]) -> Array:
    """Strings without line breaks, as bytes to store."""
    return np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8)


def unpack(stored: Array) -> list[str]:
    return stored.tobytes().decode().split("\n")[:-1]


class Strings:
    """Strings laid end to end as code points, with the hash of any slice in constant time."""

    def __init__(self, strings: Sequence[str], before: str = START, after: str = END) -> None:
        self.text = before + (after + before).join(strings) + after if strings else ""
        self.codes = np.frombuffer(self.text.encode("utf-32-le"), np.uint32)
        self.lengths = np.fromiter(map(len, strings), np.int64, len(strings)) + len(before + after)
        self.starts = starts_of(self.lengths)
        self.ends = self.starts + self.lengths
        self._powers = powers(len(self.codes) + 1)
        self._sums = powers(len(self.codes) + 1, _INVERSE)
        self._sums[1:] *= self.codes
        np.cumsum(self._sums, out=self._sums)

    def __len__(self) -> int:
        return len(self.lengths)

    def slice_hashes(self, starts: Array, ends: Array) -> Array:
        """Polynomial hashes: hash(a + b) == hash(a) * BASE**len(b) + hash(b)."""
        hashed: Array = (self._sums[ends] - self._sums[starts]) * self._powers[ends]
        return hashed

    def hashes(self) -> Array:
        return self.slice_hashes(self.starts, self.ends)

    def owners(self) -> Array:
        """For each code point, the string that it belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths)


def hashes(strings: Sequence[str]) -> Array:
    return Strings(strings).hashes()


class Alphabet:
    """Numbers the letters that a model knows from 1; every other letter is 0."""

    def __init__(self, codes: Array) -> None:
        self.codes = codes
        self._numbers = np.zeros(int(codes.max()) + 2, np.int32)
        self._numbers[codes] = np.arange(1, len(codes) + 1)

    def __len__(self) -> int:
        return len(self.codes) + 1

    def __call__(self, codes: Array) -> Array:
        return self._numbers.take(codes, mode="clip")


def _scrambled(hashed: Array) -> Array:
    """Spreads hashes evenly, and keeps distinct ones distinct."""
    folded: Array = hashed >> np.uint64(32)
    folded ^= hashed
    folded *= SCRAMBLE
    return folded


def fingerprints(hashed: Array) -> Array:
    """32 well-mixed bits of each hash; never 0."""
    prints: Array = np.maximum((_scrambled(hashed) >> np.uint64(32)).astype(np.uint32), 1)
    return prints


class Table:
    """A read-only map from hashes to numbers, probed for a whole array at once: quicker than `searchsorted`.

    One made by `of` keeps nearly all 64 bits of a hash. Stored n-gram counts keep only fingerprints,
    to stay small, and a million of those give one absent key in 4,000 a count.
    """

    def __init__(self, keys: Array, values: Array, keyed: Callable[[Array], Array] = fingerprints) -> None:
        """`keys` are what `keyed` makes of hashes, in ascending order. Of equal ones, the first counts."""
        self._keyed = keyed
        bits = max(4, len(keys).bit_length())
        self._shift = keys.dtype.type(8 * keys.itemsize - bits)
        self._keys = np.append(keys, ~keys.dtype.type(0))  # no probe goes past this
        self._values = np.append(values, values.dtype.type(0))
        # Where the keys with each value of the leading bits start.
        self._starts = np.zeros((1 << bits) + 1, np.int32)
        np.add.at(self._starts[1:], self._buckets(keys), np.int32(1))
        np.cumsum(self._starts, out=self._starts)

    @classmethod
    def of(cls, hashed: Array, values: Array) -> "Table":
        """From distinct hashes in any order, and unsigned numbers."""
        # Each value rides in its key's lowest bits, since a plain sort is far quicker than `argsort`.
        spare = np.uint64((1 << int(values.max(initial=0)).bit_length()) - 1)
        keys = _scrambled(hashed)
        keys |= spare
        keys ^= values
        keys.sort()
        ordered = ~keys.astype(values.dtype) & values.dtype.type(spare)
        keys |= spare
        return cls(keys, ordered, lambda asked: _scrambled(asked) | spare)

    def _buckets(self, keys: Array) -> Array:
        buckets: Array = (keys >> self._shift).view(f"i{keys.itemsize}")
        return buckets

    def __getitem__(self, hashed: Array) -> Array:
        """The values; 0 for an absent key."""
        wanted = self._keyed(hashed)
        slots = self._starts.take(self._buckets(wanted))
        slots += self._keys.take(slots) < wanted
        found = self._keys.take(slots)
        pending = np.flatnonzero(found < wanted)
        while len(pending):
            slots[pending] += 1
            met = found[pending] = self._keys.take(slots[pending])
            pending = pending[met < wanted[pending]]
        values: Array = self._values.take(slots) * (found == wanted)
        return values
