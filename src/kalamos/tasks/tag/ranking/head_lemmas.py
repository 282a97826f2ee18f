"""Asks the lexicon, the classifier, the transducer and the edit scripts for lemmas. Each judges them all."""

from collections.abc import Sequence
from functools import lru_cache
from math import log, log1p

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from kalamos.languages.tagging import edit_scripts
from kalamos.models import Model
from kalamos.tasks.tag.chunks import UNLEARNT, Chunk, Prediction
from kalamos.tasks.tag.dictionary import Knowledge
from kalamos.tasks.tag.network import Floats, Network
from kalamos.tasks.tag.ranking.candidates import Candidates, Doubt, lemma_candidates
from kalamos.tasks.tag.ranking.plain import plain_reading
from kalamos.tasks.tag.ranking.transducer import Transducer

_WORTH_TRYING = log(0.03)
_MOST_SEEN, _MOST_SIMILAR = 6, 2
_UNSPELLABLE = -20.0
_BATCH = 128  # rows of the classifier's large output at a time
_BEYOND_CONTEXT = 0.99  # a word's place in the text seldom overturns a tag of which the network is so sure
_OPEN = Prediction()


class Evidence(Struct, gc=False):
    seen_with_form: float
    share_of_form: float
    known_lemma: float
    lemma_count: float
    no_class: float
    seen_with_similar_form: float
    seen_in_other_dialect: float
    headword: float
    edit_script: float
    classifier: float
    transducer: float


class HeadLemmas:
    def __init__(self, model: Model, network: Network, known: Knowledge, has_tag_features: bool) -> None:
        self._known, self._vocabulary, self._letters = known, network.vocabulary, network.encoder.letters
        self._classes = {lemma: number for number, lemma in enumerate(self._vocabulary.lemmas, 1)}
        self._classifier, self._edits = (
            model.session("lemmas.onnx", by_row=True),
            model.session("edits.onnx", by_row=True),
        )
        self._transducer = Transducer(model, network)
        self._beyond_context = _BEYOND_CONTEXT * has_tag_features
        self._plain = lru_cache(maxsize=1 << 13)(
            lambda key, tag: plain_reading(known.form(key), self._vocabulary.tags[tag], known.lexicon.novelty)
        )

    def settle(self, chunk: Chunk, top: int) -> list[Prediction]:
        readings = map(self._plain, chunk.keys, chunk.tags.argmax(1).tolist())
        return [
            plain.predict(share, top)
            if plain
            and share >= plain.least
            and (plain.is_firm or share > self._beyond_context)
            and row not in chunk.given
            else _OPEN
            for row, (plain, share) in enumerate(zip(readings, chunk.tags.max(1).tolist(), strict=True))
        ]

    def propose(self, chunk: Chunk, doubts: Sequence[Doubt]) -> Candidates:
        known, states = self._known, chunk.states[[doubt.row for doubt in doubts]]
        forms = [known.form(doubt.key) for doubt in doubts]
        offers = [
            dict.fromkeys(doubt.lemmas or list(form.lemmas)[:_MOST_SEEN])
            for doubt, form in zip(doubts, forms, strict=True)
        ]
        unseen = [n for n, form in enumerate(forms) if not form.total and len(doubts[n].lemmas) != 1]
        readings = self._transducer.read([doubts[n].key for n in unseen], states[unseen])
        free = [n for n in unseen if not doubts[n].lemmas]
        similar = {n: known.similar(doubts[n].key) for n in unseen}
        distant = {n: known.distant(doubts[n].key) for n in unseen}
        scripted = dict(zip(free, self._scripted([doubts[n].key for n in free], states[free]), strict=True))
        spelt: dict[int, dict[str, float]] = {}
        for reading in readings:
            best = reading.written()
            alike = known.resembling([lemma for lemma, _ in best])
            for place, (lemma, score), like in zip(reading.rows, best, alike, strict=True):
                spelt[n := unseen[place]] = {lemma: max(score, _UNSPELLABLE)}
                if n in scripted:
                    near = [*like[:_MOST_SIMILAR], *list(similar[n])[:_MOST_SIMILAR]]
                    near += list(distant[n])[:_MOST_SIMILAR]
                    offers[n].update(dict.fromkeys(filter(None, [lemma, *near, *scripted[n]])))
        classified = self._classify(states, offers, doubts)
        for reading in readings:
            others = [
                [lemma for lemma in offers[unseen[p]] if lemma not in spelt[unseen[p]]] for p in reading.rows
            ]
            places = np.repeat(np.arange(len(others)), list(map(len, others)))
            scores = iter(
                reading.score(places, [lemma for own in others for lemma in own]).clip(_UNSPELLABLE).tolist()
            )
            for place, own in zip(reading.rows, others, strict=True):
                spelt[unseen[place]].update(zip(own, scores, strict=False))

        def evidence(n: int) -> dict[str, tuple[float, ...]]:
            form, near, script, written = forms[n], similar.get(n), scripted.get(n), spelt.get(n)
            found, far = {}, distant.get(n)
            for lemma, classifier in classified[n].items():
                count, total = form.lemmas.get(lemma, 0), sum(known.kinds(lemma).values())
                found[lemma] = Evidence(
                    seen_with_form=count > 0,
                    share_of_form=log(count / form.total) if count else 0,
                    known_lemma=total > 0,
                    lemma_count=log1p(total),
                    no_class=lemma not in self._classes,
                    seen_with_similar_form=log1p(near.get(lemma, 0)) ** 0.5 if near else 0,
                    seen_in_other_dialect=log1p(far.get(lemma, 0)) ** 0.5 if far else 0,
                    headword=not total and known.is_attested(lemma),
                    edit_script=log1p(100 * script.get(lemma, 0)) if script else 0,
                    classifier=classifier,
                    transducer=written[lemma] if written else 0,
                )
            return {lemma: astuple(own) for lemma, own in found.items()}

        found = lemma_candidates(doubts, map(evidence, range(len(doubts))), Evidence.__struct_fields__)
        counts = np.log1p([form.total for form in forms])[found.owners]
        found.features["other_lemma_by_form_count"] = found.features["other_lemma"] * counts
        return found

    def _scripted(self, keys: Sequence[str], states: Floats) -> list[dict[str, float]]:
        """For each word, what its likeliest edit script makes of it, if that fits, with its probability."""
        if not keys:
            return []
        parts = self._edits.run(words=states)
        chosen = zip(*(part.argmax(1).tolist() for part in parts), strict=True)
        found = []
        for key, numbers, share in zip(
            keys, chosen, np.exp(sum(p.max(1) for p in parts)).tolist(), strict=True
        ):
            front, back, accent, capital = map(list.__getitem__, self._vocabulary.edits, numbers)
            bare = edit_scripts.edit_letters(edit_scripts.letters(self._letters(key)), front, back)
            found.append({edit_scripts.spell_lemma(bare, accent, capital): share} if bare else {})
        return found

    def _classify(
        self, states: Floats, offers: list[dict[str, None]], doubts: Sequence[Doubt]
    ) -> dict[int, dict[str, float]]:
        """Add the classifier's likeliest lemmas to the offers, and give its log probability for all."""
        found = {n: {doubt.lemmas[0]: 0.0} for n, doubt in enumerate(doubts) if len(doubt.lemmas) == 1}
        rows, lemmas = [n for n in range(len(offers)) if n not in found], self._vocabulary.lemmas
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            scores, likeliest = self._classifier.run(words=states[batch])
            likeliest[np.take_along_axis(scores, likeliest, 1) < _WORTH_TRYING] = 0
            for place, (n, numbers) in enumerate(zip(batch, likeliest.tolist(), strict=True)):
                if not doubts[n].lemmas:
                    offers[n].update({lemmas[number - 1]: None for number in numbers if number})
                found[n] = {
                    lemma: max(scores.item(place, self._classes.get(lemma, 0)), UNLEARNT)
                    for lemma in offers[n]
                }
        return found
