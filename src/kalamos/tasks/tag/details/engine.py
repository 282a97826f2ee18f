"""Gives each word that has a lemma its normalisation, its sense and its features."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from kalamos.document import Annotated, Document, Token, Word
from kalamos.hashing import each_hash
from kalamos.languages.tagging.offers import NOTHING, Offer
from kalamos.models import Model
from kalamos.tasks.arrays import Array, best_in_runs, starts_of
from kalamos.tasks.tag.chunks import UNLEARNT, Ranked
from kalamos.tasks.tag.details import usage
from kalamos.tasks.tag.details.choice import STEP, options_of, scores_of, shares_of
from kalamos.tasks.tag.details.text import Kind, Text
from kalamos.tasks.tag.network import Network
from kalamos.tasks.tag.pieces import Piece, given_normals
from kalamos.tasks.tag.settings import TagSettings
from kalamos.tasks.tag.writing import put

FILE = "details.npz"
FEATURES_FILE = "features.npz"
_BLOCK = 1000  # words whose options are weighed at once
_PRIORS_ALONE = np.array([0, 0, 1 / STEP], np.int8)

States = dict[int, Array]  # the network's, by the word's `id`


class Details:
    def __init__(self, model: Model, network: Network) -> None:
        self._model, self._name, self.tagging = model, model.name, network.tagging
        self.entries = model.tables(usage.FILE, usage.Usage).entries
        self.arrays = model.arrays(FILE) | (model.arrays(FEATURES_FILE) if model.has(FEATURES_FILE) else {})
        self._shapes = {shape: number for number, shape in enumerate(network.vocabulary.shapes)}
        self._network = model.session("shapes.onnx", by_row=True) if self._shapes else None
        self.offers = usage.Offers(self.entries, self.tagging)
        self._grammar = lru_cache(maxsize=1 << 13)(self._grammar_of)

    def annotate(self, documents: Sequence[Document], states: States, settings: TagSettings) -> None:
        text = Text(documents, self.tagging)
        if not text.words:
            return
        context = text.context(text.styles(self.arrays["styles"]))
        sure = [guess.probability if (guess := word.guess("lemma")) else 1.0 for word in text.words]
        normals = self._normalise(documents, text, context, states, sure, settings)
        offers, which = list(map(self.offers.senses, text.kinds)), text.which.copy()
        for row, word in enumerate(text.words if not settings.overwrite else ()):
            if word.gloss and word.is_given("gloss"):
                offers.append(self.offers.senses(text.kinds[which[row]], word.gloss))
                which[row] = len(offers) - 1
        meanings = self._choose("senses", offers, which, context, settings.top)
        for word, ranked, share in zip(text.words, meanings, sure, strict=True):
            self._write_sense(word, ranked, share, settings)
        bundles = self._choose("features", *self._feature_offers(text, normals), settings.top)
        for word, ranked, share in zip(text.words, bundles, sure, strict=True):
            self._put(word, "features", ranked, share, settings)

    def read_normals(
        self, document: Document, pieces: list[Piece], is_normalised: bool, settings: TagSettings
    ) -> None:
        """Show the network a normalised text in its usual spellings, and settle the lemmas that follow."""
        normals: dict[int, str] = {}
        for sentence in document.sentences:
            if is_normalised:
                # A treebank's host is read with its suffixes, as it is written.
                firsts = {word.token: word for word in reversed(sentence.words) if word.token is not None}
                normals |= {id(w): w.form for w in sentence.words}
                normals |= {
                    id(w): sentence.tokens[n].text
                    for n, w in firsts.items()
                    if w.form.isalpha() and sentence.tokens[n].text.isalpha()
                }
            elif not settings.overwrite and any(token.normal for token in sentence.tokens):
                pairs = zip(sentence.words, given_normals(sentence), strict=True)
                normals |= {id(w): normal for w, normal in pairs if normal and not w.is_given("lemma")}
        for number, piece in enumerate(pieces if normals else ()):
            lemmas = []
            for place, word in enumerate(piece.words):
                if word and (normal := normals.get(id(word))):
                    spelling, lemma = self._as_written(normal)
                    piece.forms[place] = spelling if is_normalised else piece.forms[place]
                    lemmas += [(word, lemma)] if lemma else []
            pieces[number] = piece._replace(lemmas=lemmas)

    def _as_written(self, normal: str) -> tuple[str, str | None]:
        """A usual spelling of a normalisation, for the network; and its lemma, if it has but one."""
        found = self._by_normal.get(normal)
        if not found:
            return self.tagging.in_script(normal), normal if normal[:1].isupper() and normal[
                1:2
            ].islower() else None
        lemma, key = found.most_common(1)[0][0]
        return key, lemma if all(other == lemma for other, _ in found) else None

    @cached_property
    def _by_normal(self) -> dict[str, Counter[tuple[str, str]]]:
        found: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for lemma, entry in self.entries.items():
            for key, normals in entry.normals.items():
                for normal, count in normals.items():
                    found[normal][lemma, key] += count
        return dict(found)

    def _normalise(
        self,
        documents: Sequence[Document],
        text: Text,
        context: Array,
        states: States,
        sure: list[float],
        settings: TagSettings,
    ) -> list[str]:
        """Returns each word's normalisation, or ""."""
        is_written = np.repeat([not self.tagging.is_normalised(d) for d in documents], text.sizes).tolist()
        offers = [*map(self.offers.normals, text.kinds), NOTHING]
        which = np.where(is_written, text.which, len(offers) - 1).tolist()
        chosen = self._choose("normals", offers, which, context, settings.top, text, states)
        normals = [
            (ranked[0][0] if ranked else "") if own else word.form
            for word, ranked, own in zip(text.words, chosen, is_written, strict=True)
        ]
        for start, stop in _runs(text.tokens):
            token, ranked, share = text.tokens[start], chosen[start], sure[start]
            if token.normal is not None and token.is_given("normal") and not settings.overwrite:
                parts = token.normal.split() if stop - start > 1 else [token.normal]
                normals[start:stop] = parts if len(parts) == stop - start else normals[start:stop]
            elif is_written[start]:
                if stop - start > 1:
                    parts, shares = normals[start:stop], [own[0][1] for own in chosen[start:stop] if own]
                    ranked = [(" ".join(parts), min(shares))] if all(parts) else ()
                self._put(token, "normal", ranked, share, settings)
        return normals

    def feature_offers(self, text: Text, normals: Sequence[str]) -> tuple[list[Offer], Array]:
        """For each word, with its context."""
        offers, which, context = self._feature_offers(text, normals)
        return [offers[n] for n in which], context

    def _feature_offers(self, text: Text, normals: Sequence[str]) -> tuple[Sequence[Offer], list[int], Array]:
        joined: list[str | None] = [""] * len(normals)
        for start, stop in _runs(text.tokens):
            if stop - start > 1 and text.words[start].form != text.words[start + 1].form:
                joined[start:stop] = ["".join(normals[start + 1 : stop]), *[None] * (stop - start - 1)]
        distinct: dict[tuple[str, int, str | None], int] = {}
        which = [
            distinct.setdefault(own, len(distinct)) for own in zip(normals, text.which, joined, strict=True)
        ]
        kinds = text.kinds
        found = [self._grammar(normal, kinds[n].lemma, kinds[n].tag, rest) for normal, n, rest in distinct]
        offers, cues = zip(*found, strict=True)
        return offers, which, text.grammar_context(*np.array(cues, np.uint64)[which].T)

    def _grammar_of(
        self, normal: str, lemma: str, tag: str, joined: str | None
    ) -> tuple[Offer, tuple[int, ...]]:
        cues = self.tagging.cues(normal, lemma, tag)
        offer = self.tagging.feature_offer(normal, lemma, tag, joined)
        return offer, tuple(each_hash((normal, *cues)))

    def evidence(
        self, name: str, offers: Sequence[Offer], context: Array, shapes: Sequence[tuple[Kind, Array]] = ()
    ) -> tuple[Array, Array]:
        """How many options each word has, and for each option the scores of the weights and the network."""
        weights = self.arrays.get(name, _PRIORS_ALONE)
        options, distinct = options_of(offers, context, weights)
        scores = np.zeros((len(options.priors), 2), np.float32)
        scores[:, 0] = scores_of(options, weights) * STEP
        if shapes and self._network:
            kinds, states = zip(*shapes, strict=True)
            kind_of = dict(zip(map(id, offers), kinds, strict=True))
            columns = [n for offer in distinct for n in self._shape_numbers(offer, kind_of[id(offer)])]
            own = np.array(columns)[options.places]
            found = self._network.run(words=np.stack(states))[0]
            picked = found[np.repeat(np.arange(len(offers)), options.sizes), own]
            scores[:, 1] = np.where(own < 0, UNLEARNT / 2, picked.clip(UNLEARNT))
        return options.sizes, scores

    def _shape_numbers(self, offer: Offer, kind: Kind) -> list[int]:
        shape, numbers = self.tagging.shape, self._shapes
        return [numbers.get(shape(kind.lemma, kind.tag, value) or "", -1) for value in offer.values]

    def _choose(
        self,
        name: str,
        offers: Sequence[Offer],
        which: list[int],
        context: Array,
        top: int,
        text: Text | None = None,
        states: States | None = None,
    ) -> list[Ranked]:
        """`which` gives each word's place among the offers."""
        # For forms that training saw and did not see: how often a lone option is right, and the two weights.
        trust = self.arrays.get(f"{name} trust", np.array([[1, 1, 0]] * 2, np.float32))
        alone = trust[:, 0].tolist()
        firsts = [((o.values[0], alone[o.is_seen]),) if o.values else () for o in offers]
        chosen: list[Ranked] = list(map(firsts.__getitem__, which))
        doubts = np.flatnonzero(np.array([len(offer.values) > 1 for offer in offers])[which]).tolist()
        for start in range(0, len(doubts), _BLOCK):
            rows = doubts[start : start + _BLOCK]
            own = [offers[which[row]] for row in rows]
            shapes = shapes_of(text, states, rows) if text and states else ()
            sizes, scores = self.evidence(name, own, context[rows], shapes)
            factors = trust[np.repeat([int(offer.is_seen) for offer in own], sizes)]
            shares = shares_of((scores * factors[:, 1:]).sum(1), sizes) * factors[:, 0]
            starts, best = starts_of(sizes), best_in_runs(shares, sizes)
            for row, offer, place, share in zip(
                rows, own, best.tolist(), shares[starts + best].tolist(), strict=True
            ):
                chosen[row] = ((offer.values[place], share),)
            for row, offer, at in zip(rows, own, starts.tolist(), strict=True) if top > 1 else ():
                pairs = zip(offer.values, shares[at : at + len(offer.values)].tolist(), strict=True)
                chosen[row] = sorted(pairs, key=lambda pair: -pair[1])
        return chosen

    def _write_sense(self, word: Word, meanings: Ranked, sure: float, settings: TagSettings) -> None:
        senses: Ranked = [(word.gloss, 1.0)] if word.gloss and word.lemma else ()
        if meanings:
            _, gloss, sense = meanings[0][0].split("\t")
            if gloss != word.gloss:
                self._put(word, "gloss", [(gloss, meanings[0][1])], sure, settings)
            senses = ((sense, meanings[0][1]),)
            if len(meanings) > 1:
                shares: defaultdict[str, float] = defaultdict(float)
                for meaning, share in meanings:
                    shares[meaning.rpartition("\t")[2]] += share
                senses = list((shares | {sense: meanings[0][1]}).items())
        self._put(word, "sense", senses, sure, settings)

    def _put(self, holder: Annotated, field: str, ranked: Ranked, sure: float, settings: TagSettings) -> None:
        # Not even --overwrite puts nothing in the place of a person's value.
        if (ranked and ranked[0][0]) or holder.guess(field):
            put(holder, field, ranked, self._name, settings, sure)


def shapes_of(text: Text, states: States, rows: Sequence[int]) -> list[tuple[Kind, Array]]:
    """A word that the network passed over has a state of zeros."""
    blank = np.zeros_like(next(iter(states.values())))
    return [(text.kinds[text.which[row]], states.get(id(text.words[row]), blank)) for row in rows]


def _runs(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Where the words of each token start and stop."""
    starts = np.flatnonzero(np.diff(np.fromiter(map(id, tokens), np.int64), prepend=0)).tolist()
    return zip(starts, [*starts[1:], len(tokens)], strict=True)
