"""Runs the tagger's network: from forms to scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kalamos.languages.tagging import lexicon
from kalamos.languages.tagging.base import tagging_of
from kalamos.models import Model
from kalamos.tasks.arrays import Array
from kalamos.tasks.tag import vectors
from kalamos.tasks.tag.encoding import ROOT, VOCABULARY_FILE, FormEncoder, TaggerSettings, Vocabulary

Floats = NDArray[np.float32]

_MOST_REMEMBERED = 10_000  # encoded forms
_BATCH = 500  # words or forms in one run; more would only leave the processor's cache


class Output(NamedTuple):
    """For sentences of one length. The first two arrays have a row for each word."""

    sentences: list[int]
    tags: Floats
    states: Floats
    # With a parser head: arc scores [sentence, word, head], and the halves of a label, all with the root.
    parsed: list[Floats]


class Network:
    def __init__(self, model: Model) -> None:
        self.settings = model.settings(TaggerSettings)
        self.tagging = tagging_of(model.manifest.language, self.settings.spelling, self.settings.fields)
        self.vocabulary = model.json(VOCABULARY_FILE, Vocabulary)
        self.lexicon = model.tables(lexicon.FILE, lexicon.Lexicon)
        table = vectors.WordVectors(**model.arrays(vectors.FILE))
        self.encoder = FormEncoder(self.tagging.spelling, self.settings, self.vocabulary, self.lexicon, table)
        # A parser reads sentences, whatever its lemmatisers.
        self.reads_passages = self.settings.lemmatisers and not self.vocabulary.labels
        self._encoded: dict[str, bytes] = {}
        self._forms = model.session("forms.onnx", by_row=True)
        self._sentences = model.session("sentences.onnx", by_row=True)

    def run(self, sentences: Sequence[Sequence[str]], hints: dict[int, list[int]]) -> Iterator[Output]:
        """`hints` gives, for some sentences, each word's tag numbered from 1, or 0."""
        distinct = list(dict.fromkeys(chain([ROOT], *sentences)))
        rows = {form: row for row, form in enumerate(distinct)}
        encoded = self._encode(distinct)
        by_length = defaultdict(list)
        for number, sentence in enumerate(sentences):
            by_length[len(sentence)].append(number)
        batches = [
            numbers[start : start + size]
            for length, numbers in by_length.items()
            for size in [max(1, _BATCH // length)]
            for start in range(0, len(numbers), size)
        ]

        def inputs(batch: list[int]) -> dict[str, Array]:
            places = np.array([[0, *map(rows.__getitem__, sentences[number])] for number in batch])
            told = np.zeros(places.shape, np.int32)
            for row, number in enumerate(batch):
                if number in hints:
                    told[row, 1:] = hints[number]
            return {"forms": encoded[places], "hints": told, "sources": np.zeros(len(batch), np.int32)}

        runs = self._sentences.run_each(map(inputs, batches))
        for batch, (tags, states, *parsed) in zip(batches, runs, strict=True):
            yield Output(batch, _without_roots(tags), _without_roots(states), parsed)

    def _encode(self, forms: list[str]) -> Floats:
        """A row for each. Most forms of a text were met in earlier ones."""
        if len(self._encoded) > _MOST_REMEMBERED:
            self._encoded = {}
        known = self._encoded
        new = [form for form in forms if form not in known]
        batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
        runs = self._forms.run_each(self.encoder.encode(batch)._asdict() for batch in batches)
        for batch, (rows,) in zip(batches, runs, strict=True):
            known.update(zip(batch, map(np.ndarray.tobytes, rows), strict=True))
        return np.frombuffer(b"".join(map(known.__getitem__, forms)), np.float32).reshape(len(forms), -1)


def _without_roots(array: Floats) -> Floats:
    return array[:, 1:].reshape(-1, array.shape[2])
