"""The breaks of some texts, each with what stands around it and the texts in which to look for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from kalamos.document import Gap
from kalamos.scripts.base import Extent, Script, Unit
from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.index.library import Index
from kalamos.tasks.restore.index.texts import EDGE, WINDOW
from kalamos.tasks.restore.shape import Shape

LONGEST = 48  # units; for a longer break nothing is likely
# Counts are kept apart for all known texts, those of the same period and genre, and the text itself.
CHANNELS = ALL, KIND, OWN = range(3)


class Break(NamedTuple):
    """Gaps that stand together in a line, and are restored as one: `[x x]`."""

    text: int
    first: int  # among the text's units
    gaps: list[Gap]
    extents: list[Extent]
    fewest: int
    most: int

    @property
    def is_open(self) -> bool:
        return any(extent.most is None for extent in self.extents)


def find_breaks(
    text: int, units: Sequence[Unit], script: Script, shape: Shape, overwrite: bool
) -> Iterator[Break]:
    runs: list[list[tuple[int, Gap, Extent]]] = []
    for place, unit in enumerate(units):
        if not unit.gap or (unit.gap.is_given("proposal") and not overwrite):
            continue
        if unit.state in ("omitted", "excised"):  # nothing was lost here
            continue
        if (extent := script.extent(unit.gap)).whole_lines or extent.is_impossible:
            continue
        if (unit.gap.length or 0) > LONGEST:
            continue
        before = units[place - 1]
        is_apart = before.line != unit.line or (shape.divider == "words" and before.after == " ")
        if not runs or runs[-1][-1][0] != place - 1 or is_apart:
            runs.append([])
        runs[-1].append((place, unit.gap, extent))
    for run in runs:
        places, gaps, extents = map(list, zip(*run, strict=True))
        fewest, most = sum(own.fewest for own in extents), sum(own.most or shape.longest for own in extents)
        if fewest <= LONGEST:
            yield Break(text, places[0], gaps, extents, fewest, min(most, LONGEST))


class Reading(NamedTuple):
    key: str
    shown: str
    is_sure: bool  # it should be taken over a parallel's


class Guide(Protocol):
    """A network that reads into some breaks from one side. Its states are [part, row, any]."""

    start: Array  # a state for each break
    has_view: Array  # by break, like the next
    is_familiar: Array  # the network learnt from texts of this period

    def asked(
        self, states: Array, breaks: Array, units: Array, step: int, is_blind: bool
    ) -> tuple[Array, Array]:
        """The log probability of each next symbol, with the break's end as symbol 0; and meanings.

        `units` have been read into the break. A blind answer heeds nothing beyond it.
        """

    def moved(self, states: Array, breaks: Array, symbols: Array) -> Array: ...

    def readings(self, meanings: Array, symbols: Array) -> Iterator[Reading]: ...


Guides = tuple[Guide, ...]  # forward and backward, or none


@dataclass(frozen=True)
class Scope:
    index: Index
    groups: Array  # by break: the part of the index to look in; 0 if it has no parts
    channels: tuple[int, ...]


class Breaks(NamedTuple):
    """A row for each. They stand in the last of the `scopes`."""

    starts: Array  # in the stream
    stops: Array
    fewest: Array
    most: Array
    is_open: Array
    scopes: list[Scope]
    guides: Guides = ()

    @property
    def count_of(self) -> int:
        return len(self.starts)

    @property
    def own(self) -> Index:
        return self.scopes[-1].index

    def around(self) -> tuple[Array, Array]:
        """The places before each break and after it, in the order of the text."""
        return self.starts[:, None] + np.arange(-WINDOW, 0), self.stops[:, None] + np.arange(WINDOW)

    def contexts(self) -> tuple[Array, Array]:
        """The symbols in those places."""
        before, after = (
            self.own.symbols[self.own.texts.stream.forms[at]].astype(int) for at in self.around()
        )
        return before, after


def unit_places(index: Index) -> Array:
    """Where the units of all its texts stand in its stream."""
    return np.flatnonzero(index.texts.stream.forms > EDGE)
