"""Runs the restorer's network over one text, in overlapping windows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kalamos.models import Model
from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.signs import RestorerShape, Signs, network_inputs
from kalamos.tasks.transliterate.inventory import Inventory

_WINDOW, _OVERLAP = 1500, 250


class Window(NamedTuple):
    places: Array  # of its signs in the text
    states: Array  # for each of them
    wanted: Array  # among those; never in the overlap
    scores: Array  # for each wanted one: every reading
    ends: Array  # for each wanted one: the separators from a word's end on


class ClozeModel:
    def __init__(self, model: Model) -> None:
        self.languages = (model.manifest.language, *model.manifest.other_languages)
        self.shape = model.settings(RestorerShape)
        self.inventory = Inventory.load(model)
        self._session = model.session()

    def windows(self, signs: Signs, hint: tuple[int, int], is_wanted: Array) -> Iterator[Window]:
        rows = network_inputs(*(np.pad(column, 1)[:, None] for column in signs[1:]))
        for start in range(0, len(is_wanted), _WINDOW):
            first, last = max(0, start - _OVERLAP), min(len(is_wanted), start + _WINDOW + _OVERLAP)
            wanted = np.flatnonzero(is_wanted[start : start + _WINDOW]) + start - first
            if len(wanted):
                states, scores, ends = self._session.run(
                    **{name: row[first : last + 2] for name, row in rows.items()},
                    hints=np.tile(np.array(hint, np.int64), (last - first + 2, 1, 1)),
                    wanted=wanted,
                )
                yield Window(np.arange(first, last), states[:, 0], wanted, scores, ends[wanted, 0])
