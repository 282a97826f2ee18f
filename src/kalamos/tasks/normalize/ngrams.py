"""Smoothed n-gram probabilities: hashed ones for any outcome, and an automaton for letters."""

from typing import NamedTuple

import numpy as np

from kalamos.tasks.arrays import Alphabet, Array, Stored, Strings, Table, mix

STEPS_PER_NAT = 12
"""A probability p is stored in one byte, as 1 - log(p) * STEPS_PER_NAT; 0 stands for an absent entry."""

_PROBABILITIES = np.exp((1 - np.arange(256)) / STEPS_PER_NAT).astype(np.float32)
_PROBABILITIES[0] = 0


class Events(NamedTuple):
    """Outcomes with their contexts, as hashes. Each context narrows the one before it."""

    outcomes: Array
    contexts: list[Array]


def narrowing(view: int, *clues: Array) -> list[Array]:
    """Contexts that each add one clue. The view's number keeps them apart from others in the same table."""
    contexts = [mix(clues[0], view)]
    for clue in clues[1:]:
        contexts.append(mix(contexts[-1], clue))
    return contexts


def event_keys(contexts: Array, outcomes: Array) -> Array:
    return mix(~contexts, outcomes)


class Ngrams:
    """Interpolated Kneser-Ney: a context's entry is the share that it leaves to the wider one."""

    def __init__(self, stored: Stored) -> None:
        gaps = np.ascontiguousarray(stored["gaps"].T).view("<u4").ravel()
        self._table = Table(np.cumsum(gaps, dtype=np.uint32), stored["steps"])

    def probabilities(self, events: Events, base: Array | float) -> Array:
        result = np.full(len(events.outcomes), base, np.float32)
        rows = np.arange(len(result))
        for contexts in events.contexts:
            left = self._table[contexts[rows]]
            known = np.flatnonzero(left)
            rows = rows[known]
            own = self._table[event_keys(contexts[rows], events.outcomes[rows])]
            result[rows] = _PROBABILITIES.take(own) + _PROBABILITIES.take(left[known]) * result[rows]
        return np.maximum(result, 1e-20)


class LetterModel:
    """A Witten-Bell language model of modern words, unfolded so that a letter costs one look-up.

    State 0 is the empty context. Every other state is an earlier one (`parents`) and a letter.
    """

    def __init__(self, stored: Stored) -> None:
        self.alphabet = Alphabet(stored["alphabet"])
        counts = stored["counts"].astype(np.float32)
        parents, letters, depths = stored["parents"], stored["letters"], stored["depths"]
        kinds = np.count_nonzero(counts, axis=1)[:, None].astype(np.float32) * 2 + 1e-3
        totals = counts.sum(axis=1, keepdims=True) + kinds
        chances = np.empty_like(counts)
        chances[0] = (counts[0] + kinds[0] / len(self.alphabet)) / totals[0]
        moves = np.zeros(counts.shape, np.int32)
        for depth in range(1, int(depths.max()) + 1):
            states = np.flatnonzero(depths == depth)
            shorter = moves[parents[states], letters[states]]
            moves[parents[states], letters[states]] = states
            moves[states] = moves[shorter]
            chances[states] = (counts[states] + kinds[states] * chances[shorter]) / totals[states]
        self._scores = np.log(chances).ravel()
        self._moves = moves.ravel() * len(self.alphabet)

    def read(self, states: Array, strings: Strings, chosen: Array) -> tuple[Array, Array]:
        """The log probability of each chosen string after its state, and the state that it leads to."""
        states, scores = states.copy(), np.zeros(len(chosen), np.float32)
        places, ends = strings.starts[chosen], strings.ends[chosen]
        rows = np.flatnonzero(places < ends)
        places = places[rows]
        while len(rows):
            cells = states[rows] + self.alphabet(strings.codes.take(places))
            scores[rows] += self._scores.take(cells)
            states[rows] = self._moves.take(cells)
            going = np.flatnonzero(places + 1 < ends[rows])
            rows, places = rows[going], places[going] + 1
        return scores, states
