"""Asks each lemmatiser for its lemmas, and then has each judge those of the others."""

from collections.abc import Sequence
from math import log, log1p

import numpy as np

from kalamos.models import Model
from kalamos.tasks.tag.choices import OTHER, Values
from kalamos.tasks.tag.deciding import UNLEARNT, Chunk
from kalamos.tasks.tag.dictionary import Knowledge
from kalamos.tasks.tag.lemmas import Lemmatiser
from kalamos.tasks.tag.runner import Runner
from kalamos.tasks.tag.transducer import Transducer

_WORTH_TRYING = log(0.03)
_MOST_SEEN, _MOST_SIMILAR = 6, 2
_UNSPELLABLE = -20.0
_BATCH = 128  # rows of the classifier's large output at a time


class Proposer:
    def __init__(self, model: Model, runner: Runner, known: Knowledge) -> None:
        self._known = known
        self._lemmas = runner.vocabulary.lemmas
        self._classes = {lemma: number for number, lemma in enumerate(self._lemmas, 1)}
        self._classifier = model.session("lemmas.onnx")
        self._transducer = Transducer(model, runner)
        self._scripts = Lemmatiser(model, runner)

    def lemmas(self, chunk: Chunk, rows: list[int], fixed: Sequence[list[str]]) -> Values:
        """For these words of the chunk. One with `fixed` lemmas gets no others."""
        keys, states = [chunk.keys[row] for row in rows], chunk.states[rows]
        forms = list(map(self._known.form, keys))
        offers = [
            dict.fromkeys(own or list(form.lemmas)[:_MOST_SEEN])
            for own, form in zip(fixed, forms, strict=True)
        ]
        unseen = [n for n, form in enumerate(forms) if not form.total and len(fixed[n]) != 1]
        readings = self._transducer.read([keys[n] for n in unseen], states[unseen])
        free = [n for n in unseen if not fixed[n]]
        similar = {n: self._known.similar(keys[n]) for n in unseen}
        scripts = self._scripts.likeliest([keys[n] for n in free], states[free]) if free else []
        scripted = dict(zip(free, scripts, strict=True))
        spelt: dict[tuple[int, str], float] = {}
        for reading in readings:
            for place, (lemma, score) in zip(reading.rows, reading.written(), strict=True):
                spelt[unseen[place], lemma] = max(score, _UNSPELLABLE)
                if not fixed[n := unseen[place]]:
                    near = [
                        *self._known.with_radicals_of(lemma)[:_MOST_SIMILAR],
                        *list(similar[n])[:_MOST_SIMILAR],
                    ]
                    offers[n].update(dict.fromkeys(filter(None, [lemma, *near, scripted[n][0]])))
        classified = self._classify(states, offers, fixed)
        for reading in readings:
            pairs = [
                (form, unseen[place], lemma)
                for form, place in enumerate(reading.rows)
                for lemma in offers[unseen[place]]
                if (unseen[place], lemma) not in spelt
            ]
            scores = reading.score(np.array([pair[0] for pair in pairs], int), [pair[2] for pair in pairs])
            spelt.update(zip((pair[1:] for pair in pairs), scores.clip(_UNSPELLABLE).tolist(), strict=True))
        values: list[str] = []
        owners, features = [], []
        for n, (offer, form) in enumerate(zip(offers, forms, strict=True)):
            for lemma in offer:
                count, total = form.lemmas.get(lemma, 0), sum(self._known.kinds(lemma).values())
                script = scripted[n][1] if n in scripted and scripted[n][0] == lemma else 0.0
                features.append(
                    (
                        0,
                        0,
                        count > 0,
                        log(count / form.total) if count else 0,
                        total > 0,
                        log1p(total),
                        lemma not in self._classes,
                        log1p(similar[n].get(lemma, 0)) ** 0.5 if n in similar else 0,
                        log1p(100 * script),
                        classified[n][lemma],
                        spelt.get((n, lemma), 0),
                    )
                )
            values += offer
            owners += [n] * (len(offer) + (not fixed[n]))
            if not fixed[n]:
                values.append(OTHER)
                features.append((1, log1p(form.total), *[0] * 9))  # type: ignore[arg-type]
        return Values(values, np.array(owners), np.array(features, np.float32))

    def _classify(
        self, states: np.ndarray, offers: list[dict[str, None]], fixed: Sequence[list[str]]
    ) -> dict[int, dict[str, float]]:
        """Add the classifier's likeliest lemmas to the offers, and give its log probability for all."""
        found = {n: dict.fromkeys(own, 0.0) for n, own in enumerate(fixed) if len(own) == 1}
        rows = [n for n in range(len(offers)) if n not in found]
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            scores, likeliest = self._classifier.run(words=states[batch])
            likeliest[np.take_along_axis(scores, likeliest, 1) < _WORTH_TRYING] = 0
            for place, (n, numbers) in enumerate(zip(batch, likeliest.tolist(), strict=True)):
                if not fixed[n]:
                    offers[n].update({self._lemmas[number - 1]: None for number in numbers if number})
                found[n] = {
                    lemma: max(scores.item(place, self._classes.get(lemma, 0)), UNLEARNT)
                    for lemma in offers[n]
                }
        return found
