"""A network that reads the signs around a break. It generalises where no parallel is close."""

import math
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kalamos.document import Document, Gap, Line
from kalamos.models import Model
from kalamos.scripts.cuneiform.edition.lost_lines import after_lost_lines
from kalamos.tasks.arrays import Array, best_in_runs, ranges, softmax, starts_of
from kalamos.tasks.restore.breaks import Break, Breaks, Guides, Reading
from kalamos.tasks.restore.cloze.signs import RestorerShape, Signs, network_inputs, signs_of
from kalamos.tasks.restore.index.library import Alphabet, Kind
from kalamos.tasks.restore.index.texts import DIVIDER
from kalamos.tasks.transliterate.hints import Hints
from kalamos.tasks.transliterate.inventory import Inventory
from kalamos.tasks.transliterate.stream import Stream, Tag, lay_out

NETWORK = "network.onnx"
BLOCK = 2500  # units of a text that are dealt with together
_SURE, _LEAST_TRUSTED = 0.8, 0.3  # a reading's share of its sign's probability; and that probability
_CONTEXT = 20  # signs that are read on each side of a wanted one
_LEAST = 1e-6  # the probability of any sign
_CACHED = 32  # places whose scores fit the processor's cache
_ROW = 250  # a longer stretch is read as several rows at once, which is nearly twice as fast


class Scores(NamedTuple):
    """A row for each place."""

    scores: Array  # of every reading
    ends: Array  # scores of the separators from a word's end on


class _Guide:
    """This network sees each lost sign by itself, so it needs no state, and a break of a stated size."""

    def __init__(
        self, views: Sequence[list[Array]], network: "ClozeModel", alphabet: Alphabet, is_familiar: Array
    ) -> None:
        self.is_familiar = is_familiar
        self._sizes, self._tags, self.is_backward = np.array(list(map(len, views))), network.tags, False
        self.start, self.has_view = np.zeros((1, len(views), 0)), self._sizes > 0
        symbols = np.array([alphabet.get(tag.glyphs, 0) for tag in self._tags])
        # The readings, symbol by symbol.
        self._order = np.argsort(symbols, kind="stable")
        self._counts = np.bincount(symbols, minlength=len(alphabet) + DIVIDER + 1)
        self._firsts, found = starts_of(self._counts), np.flatnonzero(self._counts)
        rows = list(chain(*views))
        self._shares = np.empty((len(rows), len(symbols)), np.float32)
        self._logs = np.full((len(rows), len(self._counts)), math.log(_LEAST), np.float32)
        for own in (slice(start, start + _CACHED) for start in range(0, len(rows), _CACHED)):
            self._shares[own] = shares = softmax(
                np.stack(rows[own]).take(self._order, 1), network.shape.temperature
            )
            self._logs[own, found] = np.log(np.add.reduceat(shares, self._firsts[found], 1) + _LEAST)

    def asked(
        self, states: Array, breaks: Array, units: Array, step: int, is_blind: bool
    ) -> tuple[Array, Array]:
        slots = starts_of(self._sizes)[breaks] + (
            self._sizes[breaks] - 1 - units if self.is_backward else units
        )
        return self._logs[slots], slots[:, None]

    def moved(self, states: Array, breaks: Array, symbols: Array) -> Array:
        return states

    def readings(self, meanings: Array, symbols: Array) -> Iterator[Reading]:
        sizes = self._counts[symbols].clip(1)
        columns = ranges(self._firsts[symbols], sizes).clip(max=len(self._order) - 1)
        shares, tags = self._shares[meanings[:, 0].astype(int).repeat(sizes), columns], self._order[columns]
        best = starts_of(sizes) + best_in_runs(shares, sizes)
        is_sure = shares[best] > _SURE * np.add.reduceat(shares, starts_of(sizes)).clip(_LEAST_TRUSTED)
        for number, own in zip(
            (tags[best] * (self._counts[symbols] > 0)).tolist(), is_sure.tolist(), strict=True
        ):
            yield Reading(self._tags[number].glyphs, self._tags[number].shown, own and number > 0)


def by_block(signs: Signs, places: Array) -> Iterator[tuple[int, Array]]:
    """The number of each block that has any of these places, and those places."""
    blocks, starts = np.unique(signs.units[places] // BLOCK, return_index=True)
    return zip(blocks.tolist(), np.split(places, starts[1:]), strict=False)


class ClozeModel:
    files = NETWORK, "signs.json"

    def __init__(self, model: Model) -> None:
        self.languages = model.manifest.languages_of_lines
        self.hints = Hints.of_model(model)
        self.shape = model.settings(RestorerShape)
        self.inventory = Inventory.load(model)
        self.tags = [Tag("", "unread", ""), *(Tag(*reading) for reading in self.inventory.readings)]
        self._session = model.session()

    def read(self, signs: Signs, hint: tuple[int, int], places: Array, scored: bool = True) -> Scores:
        """`places` lie in one block. What is far from all of them is left out."""
        # -1 and the place after the last stand for the text's edges.
        edges = np.concatenate([places - _CONTEXT, places + _CONTEXT + 1]).clip(-1, len(signs.units) + 1)
        changes = np.bincount(edges - edges[0], np.repeat([1, -1], len(places)))
        kept = np.flatnonzero(changes.cumsum()) + edges[0]
        is_sign = (kept >= 0) & (kept < len(signs.units))
        inputs = network_inputs(*(column.take(kept, mode="clip") * is_sign for column in signs[1:4]))
        step = math.ceil(len(kept) / max(1, len(kept) // _ROW))
        length = min(step + 2 * _CONTEXT, len(kept))
        firsts = (np.arange(0, len(kept), step) - _CONTEXT).clip(0, len(kept) - length)
        grid = firsts + np.arange(length)[:, None]
        at = np.searchsorted(kept, places)
        cells = (at - firsts[at // step] - 1) * len(firsts) + at // step
        _, scores, ends = self._session.run(
            **{name: column[grid] for name, column in inputs.items()},
            hints=np.tile(np.array(hint, np.int64), (*grid.shape, 1)),
            wanted=cells if scored else cells[:1],
        )
        return Scores(scores, ends.reshape(-1, ends.shape[2])[cells])

    def stream(self, document: Document) -> Stream:
        """With every reading, a model's too."""
        lines = list(document.lines)
        for index in sorted(after_lost_lines(document), reverse=True):
            lines.insert(index, Line(signs=[Gap(after=" ")]))
        return lay_out([Document(lines=lines)], languages=self.languages, counts=lambda sign, field: True)

    def guides(
        self,
        documents: Sequence[Document],
        breaks: Sequence[Break],
        alphabet: Alphabet,
        kinds: Sequence[Kind],
        *hints: str | None,
    ) -> Callable[[Breaks], Guides]:
        """For one part of the breaks after another. No part changes how a text's breaks are seen."""
        views = self._views(documents, breaks, *hints)
        is_known = np.array([period in ("", *self.hints.periods) for period, _ in kinds])

        def guides(part: Breaks) -> Guides:
            own = list(islice(views, part.count_of))
            is_familiar = is_known[part.own.texts.text_at(part.starts)]
            backward = copy(forward := _Guide(own, self, alphabet, is_familiar))
            backward.is_backward = True
            return forward, backward

        return guides

    def _views(
        self, documents: Sequence[Document], breaks: Sequence[Break], period: str | None, genre: str | None
    ) -> Iterator[list[Array]]:
        """For each break, the scores of all readings in each of its places; an open one has none."""
        for text, group in groupby(breaks, attrgetter("text")):
            stream = self.stream(documents[text])
            signs, units = (
                signs_of(stream, self.inventory),
                {id(own): at for at, own in stream.placed_signs()},
            )
            wanted = []
            for own in group:
                first = units.get(id(own.gaps[0]))
                size = own.most * (own.most == own.fewest)
                start = 0 if first is None else int(signs.units.searchsorted(first))
                wanted.append(range(start, start + size * (first is not None)))
            places = np.array([place for own in wanted for place in own], int)
            hint = self._hint(documents[text], period, genre)
            rows = (row for _, own in by_block(signs, places) for row in self.read(signs, hint, own).scores)
            for slots in wanted:
                yield list(islice(rows, len(slots)))

    def _hint(self, document: Document, period: str | None, genre: str | None) -> tuple[int, int]:
        """What it does not know is no hint to it."""
        stated = {name: value for name, value in (("period", period), ("genre", genre)) if value}
        return self.hints.numbers(Document(meta=document.meta | stated))
