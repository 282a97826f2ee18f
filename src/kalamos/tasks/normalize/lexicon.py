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
    Strings,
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
        self.words = unpack_sorted(stored)
        self.levels = stored["levels"]
        self.listed = stored["listed"]
        """Whether a word list vouches for the word; frequency lists hold misspellings too."""
        self._shared = stored["shared"].astype(np.int64)

    @cached_property
    def _table(self) -> Table:
        strings = Strings(self.words, before="")
        # A beginning is entered once, by the first word that has it, with the best level among those that do.
        marked = self.levels * 2 + self.listed
        keys, values = [], []
        rows = np.arange(len(strings))
        for length in range(1, int(strings.lengths.max(initial=0)) + 1):
            rows = rows[strings.lengths[rows] >= length]
            firsts = np.flatnonzero(self._shared[rows] < length)
            starts = strings.starts[rows[firsts]]
            keys.append(strings.slice_hashes(starts, starts + length))
            values.append(np.maximum.reduceat(marked[rows], firsts))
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
