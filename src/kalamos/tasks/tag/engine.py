"""The tagger: it reads texts with the network, predicts each word's lemma and tag, and writes them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from kalamos.document import Document, Word
from kalamos.errors import reporting
from kalamos.languages import find_language
from kalamos.languages.tagging.lexicon import NO_TAG
from kalamos.models import Model
from kalamos.tasks.arrays import softmax
from kalamos.tasks.base import notify_passed_over
from kalamos.tasks.tag.analyser import Analyser, user_lexicon
from kalamos.tasks.tag.chunks import Chunk, Context, Prediction
from kalamos.tasks.tag.details import usage
from kalamos.tasks.tag.details.engine import Details, States
from kalamos.tasks.tag.dictionary import Knowledge
from kalamos.tasks.tag.given import Constraints, Given, fitting_analyses
from kalamos.tasks.tag.meanings.looking_up import LookUp
from kalamos.tasks.tag.network import Floats, Network, Output
from kalamos.tasks.tag.pieces import Piece, passages, sentence_pieces, with_given_normals
from kalamos.tasks.tag.ranking.reranker import Reranker
from kalamos.tasks.tag.settings import TagSettings
from kalamos.tasks.tag.words import split_compounds, split_words
from kalamos.tasks.tag.writing import Writer

# Words that are ranked at once. A transducer is slow on few; for the rest, more only leave the cache.
_CHUNK, _TRANSDUCED_CHUNK = 1000, 2000
_RULED_OUT = 1e4


class _Part(NamedTuple):
    """The words that are to be tagged, of one run of the network."""

    output: Output
    words: list[Word]
    keys: list[str]
    tags: Floats
    states: Floats


class Tagger:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.network = network = Network(model)
        self.tagging = tagging = network.tagging
        self.known = Knowledge.of(model, network)
        self._constraints = Constraints(network)
        self.reranker = Reranker(model, network, self.known, self._constraints)
        self.details = Details(model, network) if model.has(usage.FILE) else None
        self._analyser = Analyser(model, tagging.key)
        self._writer = Writer(model.name, tagging, self.known)
        self._respell = tagging.respeller(network.lexicon, network.encoder.is_attested)
        # A model that learnt glosses of its own keeps to them.
        dictionary = None if self.known.dictionary.senses else find_language(tagging.code).open_dictionary()
        self._look_up = LookUp(model.name, dictionary, network.lexicon) if dictionary else None
        self._count_parts = tagging.part_counter(network.lexicon) if network.settings.lemmatisers else None
        self._reweigh = tagging.agreement(network.vocabulary.tags) if network.vocabulary.labels else None
        # The suffixes of a broken word may still be read, but not by a model that ties tags to lemmas.
        self._tags_broken_words = bool(network.vocabulary.slots) or not network.settings.lemmatisers
        self._is_legible = lru_cache(maxsize=1 << 14)(self._has_enough_left)
        self._seen_tags = lru_cache(maxsize=1 << 16)(
            lambda key: (*{*network.lexicon.tags_with(key)} - {NO_TAG},)
        )

    def annotate(self, documents: Sequence[Document], settings: TagSettings) -> None:
        states: States = {}
        for chunk in self.chunks(documents, self.pieces(documents, settings), settings):
            self.apply(chunk, self.predict(chunk, settings), settings)
            if self.network.vocabulary.shapes:
                states.update(zip(map(id, chunk.words), chunk.states, strict=True))
        if self.details:
            self.details.annotate(documents, states, settings)

    def predict(self, chunk: Chunk, settings: TagSettings) -> Sequence[Prediction]:
        """For each word. The papers' engines do this in their own ways."""
        return self.reranker.predict(chunk, settings.top)

    def apply(self, chunk: Chunk, predictions: Sequence[Prediction], settings: TagSettings) -> None:
        write = self._writer.write
        for word, key, prediction in zip(chunk.words, chunk.keys, predictions, strict=True):
            write(word, key, prediction, settings)
        if self._look_up:
            self._look_up.annotate(chunk.words, settings)

    def pieces(self, documents: Sequence[Document], settings: TagSettings) -> list[Piece]:
        """Find the words, and give each the analyses that a lexicon offers for it."""
        tagging, lexicon = self.tagging, user_lexicon(settings, self.tagging.key)
        cut = passages if self.network.reads_passages else sentence_pieces
        pieces: list[Piece] = []
        foreign = 0
        for document in documents:
            with reporting(settings.report, document.origin) as faults:
                split_words(document, tagging.code, settings.reading)
                tagging.check(document)
            if faults:
                continue
            is_normalised = tagging.is_normalised(document)
            if self._count_parts and not is_normalised:
                split_compounds(document, tagging, self._count_parts, lexicon)
            foreign += sum(not tagging.is_own(w, document) for s in document.sentences for w in s.words)
            own = list(cut(document, tagging, settings.original and not settings.normalize))
            if self._respell:
                for piece, forms in zip(own, self._respell([piece.forms for piece in own]), strict=True):
                    piece.forms[:] = forms
            if self.details and tagging.learns_normals:
                self.details.read_normals(document, own, is_normalised, settings)
            elif self.details and not settings.overwrite:
                own = with_given_normals(document, own)
            self._analyser.offer(document, own, lexicon)
            pieces += own
        if not tagging.reads_analyses:  # or the tagger that made them has said so
            notify_passed_over(settings, foreign, "word")
        return pieces

    def chunks(
        self, documents: Sequence[Document], pieces: Sequence[Piece], settings: TagSettings
    ) -> Iterator[Chunk]:
        """Run the network over the documents' pieces. It changes no document."""
        context = self.reranker.context(documents)
        given: dict[int, Given] = {}  # by the word's `id`
        hints, nothing = {}, Given(None, (None,) * len(self.tagging.fields), None)
        for number, piece in enumerate(pieces):
            kept = () if settings.overwrite else piece.words
            own = {id(w): said for w in kept if w and (said := self._constraints.given(w))}
            for word, lemma in piece.lemmas:
                said = own.get(id(word), nothing)
                own[id(word)] = said._replace(lemma=said.lemma or lemma)
            for word, normal in piece.normals:
                own[id(word)] = own.get(id(word), nothing)._replace(normal=normal)
            if own:
                hints[number] = [self._constraints.hint(own.get(id(word))) for word in piece.words]
                given |= own
        least = _TRANSDUCED_CHUNK if self.network.settings.lemmatisers else _CHUNK
        size, parts = 0, []
        for output in self.network.run([piece.forms for piece in pieces], hints):
            words = [word for number in output.sentences for word in pieces[number].words]
            keys = list(map(self.tagging.key, chain(*(pieces[number].forms for number in output.sentences))))
            shares = self._tag_shares(output, words, keys, given)
            found = {n: w for n, w in enumerate(words) if w and self._is_open(w, keys[n], settings)}
            rows, own_keys = list(found), [keys[n] for n in found]
            parts.append(
                _Part(output, list(found.values()), own_keys, _rows(shares, rows), _rows(output.states, rows))
            )
            size += len(rows)
            if size >= least:
                yield _joined(parts, given, context)
                size, parts = 0, []
        if parts:
            yield _joined(parts, given, context)

    def _tag_shares(
        self, output: Output, words: Sequence[Word | None], keys: list[str], given: dict[int, Given]
    ) -> Floats:
        scores, settings = output.tags, self.network.settings
        if settings.seen_tag_odds:
            seen = list(map(self._seen_tags, keys))
            rows = np.repeat(np.arange(len(seen)), list(map(len, seen)))
            scores[rows, np.fromiter(chain.from_iterable(seen), int)] += settings.seen_tag_odds
        for row, word in enumerate(words if given else ()):
            if id(word) in given and (allowed := self._constraints.allowed(given[id(word)])):
                kept = scores[row, allowed]
                scores[row] = -_RULED_OUT
                scores[row, allowed] = kept
        shares = softmax(scores, settings.temperatures.get("tag", 1.0))
        if self._reweigh:
            self._reweigh(shares, output.parsed[0])
        return shares

    def _is_open(self, word: Word, key: str, settings: TagSettings) -> bool:
        if word.chosen is not None and word.is_given("chosen"):
            # An editor who rejected the word is never overruled.
            return bool(word.chosen) and settings.overwrite
        return self._is_legible(key) or bool(word.analyses)

    def _has_enough_left(self, key: str) -> bool:
        return self.known.is_nameable(key) or (self._tags_broken_words and not self.tagging.is_lost(key))


def _rows(array: Floats, rows: list[int]) -> Floats:
    return array if len(rows) == len(array) else array[rows]


def _joined(parts: list[_Part], given: dict[int, Given], context: Context) -> Chunk:
    outputs, own_words, keys, tags, states = zip(*parts, strict=True)
    words = list(chain(*own_words))
    offered = {
        row: list(range(len(word.analyses)))
        if id(word) not in given
        else fitting_analyses(word, word.analyses)
        for row, word in enumerate(words)
        if word.analyses
    }
    return Chunk(
        words,
        list(chain(*keys)),
        {row: given[id(word)] for row, word in enumerate(words if given else ()) if id(word) in given},
        {row: places for row, places in offered.items() if places},
        np.concatenate(tags) if len(parts) > 1 else tags[0],
        np.concatenate(states) if len(parts) > 1 else states[0],
        context,
        list(outputs),
    )
