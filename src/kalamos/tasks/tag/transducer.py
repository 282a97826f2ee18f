"""Runs the character transducer: it writes a lemma for a form, or scores a given one."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kalamos.models import Model
from kalamos.tasks.tag.features import PADDING, UNKNOWN
from kalamos.tasks.tag.runner import Floats, Runner

END = PADDING  # stands before a lemma's first letter, and after its last
LONGEST_LEMMA = 32
_BATCH = 96  # lemmas scored at once; more would leave the processor's cache
_SHORT = 10  # most forms fit into this many characters, and are read without the padding of the rest

Numbers = NDArray[np.int32]


def by_width(characters: Numbers) -> Iterator[tuple[NDArray[np.intp], int]]:
    """The rows of short forms and those of long ones, each with the number of columns to read."""
    is_long = characters[:, -min(_SHORT, characters.shape[1])] != PADDING
    for rows, width in ((np.flatnonzero(~is_long), _SHORT), (np.flatnonzero(is_long), characters.shape[1])):
        if len(rows):
            yield rows, width


class Speller:
    def __init__(self, letters: Sequence[str]) -> None:
        self._letters = ["", "", *letters]
        self._numbers = {letter: number for number, letter in enumerate(letters, UNKNOWN + 1)}

    def encode(self, lemmas: Sequence[str]) -> Numbers:
        """A row for each lemma: END, its letters, END, and then -1."""
        longest = min(max(map(len, lemmas), default=0), LONGEST_LEMMA)
        rows = np.full((len(lemmas), longest + 2), -1, np.int32)
        for row, lemma in zip(rows, lemmas, strict=True):
            numbers = [END, *[self._numbers.get(letter, UNKNOWN) for letter in lemma[:longest]], END]
            row[: len(numbers)] = numbers
        return rows

    def decode(self, numbers: Sequence[int]) -> str:
        return "".join(map(self._letters.__getitem__, numbers))


class Transducer:
    def __init__(self, model: Model, runner: Runner) -> None:
        self._encoder = runner.encoder
        self._speller = Speller(runner.vocabulary.letters)
        self._reader = model.session("reader.onnx")
        self._writer = model.session("writer.onnx")

    def read(self, keys: Sequence[str], states: Floats) -> "list[Reading]":
        characters = self._encoder.spell(keys)
        return [
            Reading(
                self,
                rows.tolist(),
                *self._reader.run(characters=characters[rows, -width:], words=states[rows]),
            )
            for rows, width in by_width(characters)
        ]


class Reading:
    """Forms of one width, as the encoder has read them. `rows` are their places among the keys."""

    def __init__(self, transducer: Transducer, rows: list[int], *encoded: Floats) -> None:
        self.rows = rows
        self._writer, self._speller = transducer._writer, transducer._speller
        self._memory, self._context, self._start = encoded

    def write(self) -> list[tuple[str, float]]:
        """Each form's lemma, by the likeliest letter at each step, and its log probability."""
        count = len(self.rows)
        written, totals = np.full((count, LONGEST_LEMMA + 1), END, np.int32), np.zeros(count)
        going = np.arange(count)
        hidden, cell = np.tanh(self._start), self._start
        for step in range(LONGEST_LEMMA):
            scores, hidden, cell = self._step(going, written[going, step, None], hidden, cell)
            letters = scores[:, 0].argmax(1)
            written[going, step + 1] = letters
            totals[going] += scores[:, 0].max(1)
            going, hidden, cell = (array[letters != END] for array in (going, hidden, cell))
            if not len(going):
                break
        return list(zip(map(self._speller.decode, written.tolist()), totals.tolist(), strict=True))

    def score(self, forms: Sequence[int], lemmas: Sequence[str]) -> Floats:
        """The log probability of each lemma for the form in that place."""
        totals = np.zeros(len(lemmas), np.float32)
        sizes = np.array([len(lemma) // 2 for lemma in lemmas])
        by_size = (np.flatnonzero(sizes == size) for size in np.unique(sizes))
        for chosen in (rows[at : at + _BATCH] for rows in by_size for at in range(0, len(rows), _BATCH)):
            rows, letters = (
                np.array(forms)[chosen],
                self._speller.encode([lemmas[i] for i in chosen.tolist()]),
            )
            start = self._start[rows]
            scores = self._step(rows, letters[:, :-1].clip(0), np.tanh(start), start)[0]
            picked = np.take_along_axis(scores, letters[:, 1:, None].clip(0), 2)[:, :, 0]
            totals[chosen] = (picked * (letters[:, 1:] >= 0)).sum(1)
        return totals

    def _step(self, rows: NDArray[np.intp], previous: Numbers, hidden: Floats, cell: Floats) -> list[Floats]:
        memory, context = self._memory[rows], self._context[rows]
        return self._writer.run(previous=previous, memory=memory, context=context, hidden=hidden, cell=cell)
