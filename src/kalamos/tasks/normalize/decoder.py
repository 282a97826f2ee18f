"""Letter-level phrase translation: a monotone beam search that advances many words together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.tasks.arrays import (
    START,
    Array,
    Stored,
    Strings,
    Table,
    powers,
    ranges,
    rank_in_run,
    starts_of,
    unpack,
)
from kalamos.tasks.normalize.lexicon import SEPARATORS, Lexicon, best_level, ended
from kalamos.tasks.normalize.ngrams import LetterModel

LONGEST_PHRASE = 6
PHRASE_FEATURES = ("direct", "inverse", "edits", "rarity", "phrases", "letters")
FEATURES = (*PHRASE_FEATURES, "language_model", "in_lexicon", "frequency")

_BATCH = 1024
_NO_LIMIT = 127
_HYPOTHESIS = np.dtype(
    [
        ("score", "f4"),  # without the lexicon's share, which is replaced at every step
        ("language_model", "f4"),
        ("state", "i4"),
        ("phrase", "i4"),
        ("previous", "i4"),
        ("ceiling", "u1"),  # the lowest level among the finished words of the output
        ("level", "u1"),
        ("output", "u8"),
        ("last_word", "u8"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Beam:
    """How many hypotheses to keep that may become lexicon words, how many others, and within what score."""

    inside: int
    outside: int
    margin: float


@dataclass(frozen=True)
class Translations:
    """Rows in the order of the words, each word's best first."""

    owners: Array
    texts: list[str]
    scores: Array
    features: Array


class PhraseTable:
    """Phrase 0 is empty, and stands for a letter that is copied because no phrase covers it."""

    def __init__(self, stored: Stored) -> None:
        self.texts = unpack(stored["targets"])
        self.targets = Strings(self.texts, "", "")
        sizes = stored["sizes"].astype(np.int64)
        self.sizes, self.starts = np.append(0, sizes), np.append(0, starts_of(sizes) + 1)
        sources = Strings(unpack(stored["sources"]), "", "")
        self.numbers = Table.of(sources.hashes(), np.arange(1, len(sizes) + 1, dtype=np.uint32))
        lengths = self.targets.lengths
        self.features = np.column_stack([stored["features"], np.ones(len(lengths)), lengths]).astype(
            np.float32
        )
        self.hashes = self.targets.hashes()
        self.powers = powers(int(lengths.max()) + 2)
        # A phrase holds at most one separator: its head ends one word, and its tail begins the next.
        self.separator = np.full(len(lengths), -1)
        places = np.flatnonzero(np.isin(self.targets.codes, [ord(mark) for mark in SEPARATORS]))
        self.separator[self.targets.owners()[places]] = places
        # Lexicon hashes leave START out.
        self.word_starts = self.targets.starts + np.array([text[:1] == START for text in self.texts])
        self.word_hashes = self.targets.slice_hashes(self.word_starts, self.targets.ends)
        self.word_powers = self.powers[self.targets.ends - self.word_starts]


class Decoder:
    def __init__(self, phrases: PhraseTable, letters: LetterModel, lexicons: Sequence[Lexicon]) -> None:
        self._phrases, self._letters, self._lexicons = phrases, letters, lexicons

    def translate(self, words: Sequence[str], weights: Array, beam: Beam) -> Translations:
        """The best spellings of each word; every word gets at least one."""
        weights = weights.astype(np.float32)
        batches = [
            (first, self._search(Strings(words[first : first + _BATCH]), weights, beam))
            for first in range(0, max(len(words), 1), _BATCH)
        ]
        return Translations(
            np.concatenate([found.owners + first for first, found in batches]),
            [text for _, found in batches for text in found.texts],
            np.concatenate([found.scores for _, found in batches]),
            np.concatenate([found.features for _, found in batches]),
        )

    def _options(self, words: Strings) -> tuple[Array, Array, Array]:
        """Every phrase that fits somewhere: its first and last letter and its number, by last letter."""
        last = np.repeat(np.arange(len(words.codes)), LONGEST_PHRASE)
        first = last - np.tile(np.arange(LONGEST_PHRASE), len(words.codes))
        within = first >= words.starts[words.owners()[last]]
        first, last = first[within], last[within]
        sources = self._phrases.numbers[words.slice_hashes(first, last + 1)]
        sizes = np.maximum(self._phrases.sizes[sources], first == last)
        return np.repeat(first, sizes), np.repeat(last, sizes), ranges(self._phrases.starts[sources], sizes)

    def _search(self, words: Strings, weights: Array, beam: Beam) -> Translations:
        width = beam.inside + beam.outside
        owners = words.owners()
        # One stack for each letter, holding the hypotheses that end with it, and a last one to start from.
        stacks = np.zeros((len(words.codes) + 1) * width, _HYPOTHESIS)
        scores = np.full((len(words.codes) + 1, width), -np.inf, np.float32)
        origin = len(words.codes)
        scores[origin, 0], stacks["ceiling"][origin * width] = 0, _NO_LIMIT
        first, last, phrases = self._options(words)
        sources = np.where(first == words.starts[owners[first]], origin, first - 1)
        gains = self._phrases.features[phrases] @ weights[: len(PHRASE_FEATURES)]
        steps = (last - words.starts[owners[last]]).astype(np.int16)
        order = np.argsort(steps, kind="stable")
        for options in np.split(order, np.flatnonzero(np.diff(steps[order])) + 1) if len(order) else ():
            hoped = scores[sources[options]] + gains[options, None]
            opens = np.flatnonzero(rank_in_run(last[options]) == 0)
            best = np.repeat(
                np.maximum.reduceat(hoped.ravel(), opens * width), np.diff(opens, append=len(options))
            )
            rows, slots = np.nonzero(hoped > best[:, None] - beam.margin)
            chosen = options[rows]
            grown = self._extend(
                stacks, sources[chosen] * width + slots, phrases[chosen], words.codes[last[chosen]]
            )
            grown["score"] = hoped[rows, slots] + weights[-3] * (
                grown["language_model"] - stacks["language_model"][grown["previous"]]
            )
            kept, places = _prune(grown, last[chosen], _totals(grown, weights), beam)
            places += last[chosen[kept]] * width
            stacks[places] = grown.take(kept)
            scores.ravel()[places] = grown["score"][kept]
        finished, slots = np.nonzero(np.isfinite(scores[words.ends - 1]))
        places = (words.ends[finished] - 1) * width + slots
        totals = _totals(stacks[places], weights)
        order = np.lexsort((-totals, finished))
        return Translations(finished[order], *self._trace(words, stacks, places[order], totals[order], width))

    def _extend(self, stacks: Array, previous: Array, phrases: Array, letters: Array) -> Array:
        table = self._phrases
        grown = stacks.take(previous)
        grown["previous"], grown["phrase"] = previous, phrases
        gained, grown["state"] = self._letters.read(grown["state"], table.targets, phrases)
        grown["language_model"] += gained
        copied = np.where(phrases == 0, letters, 0).astype(np.uint64)
        grown["output"] = (
            grown["output"] * table.powers[table.targets.lengths[phrases]] + table.hashes[phrases] + copied
        )
        last_word = grown["last_word"] * table.word_powers[phrases] + table.word_hashes[phrases]
        parted = np.flatnonzero(table.separator[phrases] >= 0)
        if len(parted):
            starts, marks = table.word_starts[phrases[parted]], table.separator[phrases[parted]]
            head = grown["last_word"][parted] * table.powers[marks - starts] + table.targets.slice_hashes(
                starts, marks
            )
            level = best_level(self._lexicons, ended(head))
            grown["ceiling"][parted] = np.minimum(grown["ceiling"][parted], level)
            last_word[parted] = table.targets.slice_hashes(marks + 1, table.targets.ends[phrases[parted]])
        grown["last_word"] = last_word
        grown["ceiling"][phrases == 0] = 0
        grown["level"] = np.minimum(grown["ceiling"], best_level(self._lexicons, last_word))
        return grown

    def _trace(
        self, words: Strings, stacks: Array, places: Array, totals: Array, width: int
    ) -> tuple[list[str], Array, Array]:
        """Follow finished hypotheses back to their texts and features."""
        features = np.zeros((len(places), len(FEATURES)), np.float32)
        finished = stacks[places]
        features[:, -3:] = np.column_stack(
            [finished["language_model"], finished["level"] > 0, finished["level"] / 10]
        )
        texts = [""] * len(places)
        targets = self._phrases.texts
        rows = np.arange(len(places))
        while len(rows):
            phrases = stacks["phrase"][places]
            features[rows, : len(PHRASE_FEATURES)] += self._phrases.features[phrases]
            for row, phrase, letter in zip(
                rows.tolist(), phrases.tolist(), (places // width).tolist(), strict=True
            ):
                texts[row] = (targets[phrase] if phrase else words.text[letter]) + texts[row]
            places = stacks["previous"][places]
            going = places < len(words.codes) * width
            rows, places = rows[going], places[going]
        return [text[1:-1] for text in texts], totals, features


def _totals(hypotheses: Array, weights: Array) -> Array:
    level = hypotheses["level"]
    totals: Array = hypotheses["score"] + weights[-2] * (level > 0) + weights[-1] / 10 * level
    return totals


def _prune(grown: Array, stacks: Array, totals: Array, beam: Beam) -> tuple[Array, Array]:
    """The best distinct outputs of each stack, and their slots in it."""
    outside = (grown["level"] == 0) if beam.inside else np.ones(len(grown), bool)
    groups = stacks * 2 + outside
    order = np.argsort(groups * 4096.0 - np.clip(totals, -2000, 2000))
    _, firsts = np.unique(
        grown["output"][order] + stacks[order].astype(np.uint64) * np.uint64(2**40 + 1), True
    )
    order = order[np.sort(firsts)]
    ranks = rank_in_run(groups[order])
    fits = ranks < np.where(outside[order], beam.outside, beam.inside)
    return order[fits], (ranks + outside[order] * beam.inside)[fits]
