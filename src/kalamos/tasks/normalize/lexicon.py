"""What a model knows of whole words: modern words with their frequencies, and the pairs seen in training."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kalamos.tasks.arrays import (
    BASE,
    END,
    Array,
    Stored,
    Table,
    hashes,
    pack,
    ranges,
    starts_of,
    unpack,
)

SEPARATORS = " -"
"""What parts a spelling into words that are looked up one by one."""

_MARKS = re.compile("[\u0300-\u036f]")
_SEPARATOR = re.compile(f"[{SEPARATORS}]")


def parts(spelling: str) -> list[str]:
    return _SEPARATOR.split(spelling)


def pack_sorted(words: Sequence[str]) -> dict[str, Array]:
    """Sorted words, each stored as what it does not share with the word before it."""
    from rapidfuzz.distance import Prefix

    shared = [Prefix.similarity(word, before) for word, before in zip(words, ["", *words], strict=False)]
    rests = [word[count:] for word, count in zip(words, shared, strict=True)]
    return {"shared": np.array(shared, np.uint8), "rests": pack(rests)}


def unpack_sorted(stored: Stored) -> list[str]:
    word = ""
    pairs = zip(stored["shared"].tolist(), unpack(stored["rests"]), strict=True)
    return [word := word[:count] + rest for count, rest in pairs]


class Lexicon:
    """Modern words. A word's level is ten times its Zipf frequency; 0 means absent."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored
        self.levels = stored["levels"]
        self.listed = stored["listed"]
        """Whether a word list vouches for the word; frequency lists hold misspellings too."""

    @cached_property
    def words(self) -> list[str]:
        return unpack_sorted(self._stored)

    @cached_property
    def _table(self) -> Table:
        """Hashes every beginning straight from the packed words: unpacking them takes longer than this."""
        shared = self._stored["shared"].astype(np.int64)
        letters = np.frombuffer(self._stored["rests"].tobytes().decode().encode("utf-32-le"), np.uint32)
        ends = np.flatnonzero(letters == ord("\n")) + 1
        letters = np.where(letters == ord("\n"), ord(END), letters)
        lengths = np.diff(ends, prepend=0) + shared
        # A beginning is entered once, by the first word that has it, with the best level among those that do.
        marked = self.levels * 2 + self.listed
        keys, values = [], []
        rows, hashed = np.arange(len(ends)), np.zeros(len(ends), np.uint64)
        for length in range(1, int(lengths.max(initial=0)) + 1):
            goes_on = lengths[rows] >= length
            rows, hashed = rows[goes_on], hashed[goes_on]
            firsts = np.flatnonzero(shared[rows] < length)
            places = ends[rows[firsts]] - lengths[rows[firsts]] + length - 1
            keys.append(hashed[firsts] * np.uint64(BASE) + letters[places])
            values.append(np.maximum.reduceat(marked[rows], firsts))
            hashed = np.repeat(keys[-1], np.diff(firsts, append=len(rows)))
        return Table.of(
            np.concatenate([np.zeros(1, np.uint64), *keys]), np.concatenate([[np.uint8(255)], *values])
        )

    def level(self, hashed: Array) -> Array:
        """For the hash of a word with END, its level; without END, the best of the words that begin so."""
        return self._table[hashed] >> 1

    def is_listed(self, hashed: Array) -> Array:
        return self._table[hashed] & 1


def best_level(lexicons: Sequence[Lexicon], hashed: Array) -> Array:
    level = np.zeros(len(hashed), np.uint8)
    for lexicon in lexicons:
        np.maximum(level, lexicon.level(hashed), out=level)
    return level


def ended(hashed: Array) -> Array:
    """From the hash of a word's letters, that of the finished word."""
    return hashed * np.uint64(BASE) + np.uint64(ord(END))


def without_marks(spelling: str) -> str:
    """A key, or lines of keys, with no accents and with one shape for each letter (ſ and s)."""
    return _MARKS.sub("", spelling).casefold()


class Memory:
    """How often each old spelling was given each modern one."""

    def __init__(self, stored: Stored) -> None:
        self.olds = unpack_sorted(stored)
        self._sizes = np.append(stored["sizes"].astype(np.int64), 0)
        self._starts = starts_of(self._sizes)
        self._numbers = dict(zip(self.olds, range(len(self.olds)), strict=True))
        self._news = unpack(stored["news"])  # an empty string stands for the old spelling itself
        self._counts = stored["counts"]
        self.joins = frozenset(unpack(stored["joins"]))
        """Neighbouring words, with a space between them, that were mostly made into one."""

    def __contains__(self, old: str) -> bool:
        return old in self._numbers

    def recall(self, olds: Sequence[str]) -> list[dict[str, int]]:
        """For each old spelling, its modern ones with their counts, the commonest first."""
        numbers = np.array([self._numbers.get(old, -1) for old in olds], np.int64)
        return self._gather(len(olds), np.arange(len(olds)), numbers)

    def recall_loosely(self, olds: Sequence[str]) -> list[dict[str, int]]:
        """The same, summed over all old spellings that differ only in their marks; in no order."""
        known, order = self._unmarked
        wanted = unmarked_hashes(olds)
        starts = np.searchsorted(known, wanted)
        sizes = np.searchsorted(known, wanted, "right") - starts
        return self._gather(len(olds), np.repeat(np.arange(len(olds)), sizes), order[ranges(starts, sizes)])

    @cached_property
    def _unmarked(self) -> tuple[Array, Array]:
        hashed = unmarked_hashes(self.olds)
        order = np.argsort(hashed, kind="stable")
        return hashed[order], order

    def _gather(self, size: int, owners: Array, numbers: Array) -> list[dict[str, int]]:
        sizes = self._sizes[numbers]
        entries = ranges(self._starts[numbers], sizes)
        rows = np.column_stack(
            [np.repeat(owners, sizes), np.repeat(numbers, sizes), entries, self._counts[entries]]
        )
        recalled: list[dict[str, int]] = [{} for _ in range(size)]
        for owner, number, entry, count in rows.tolist():
            new = self._news[entry] or self.olds[number]
            recalled[owner][new] = recalled[owner].get(new, 0) + count
        return recalled


def unmarked_hashes(keys: Sequence[str]) -> Array:
    return hashes(without_marks("\n".join([*keys, ""])).split("\n")[:-1])
