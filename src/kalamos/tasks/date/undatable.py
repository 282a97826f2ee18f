"""Tells the kind of text that a model's dates do not hold for, such as literature among papyri."""

import numpy as np

from kalamos.hashing import Array
from kalamos.tasks.arrays import Stored
from kalamos.tasks.date.tables import known_rows
from kalamos.tasks.date.terms import STEM, kinds_of

FILE = "undatable.npz"


def vocabulary_of(hashes: Array) -> tuple[Array, float]:
    """A text's distinct words and stems, and what each counts for."""
    distinct = np.unique(hashes[kinds_of(hashes) <= STEM])
    return distinct, max(len(distinct), 1) ** -0.5


def undatability(stored: Stored, hashes: Array) -> float:
    """Above 0, a text is not to be dated."""
    distinct, share = vocabulary_of(hashes)
    rows, is_known = known_rows(stored["hashes"], distinct)
    return float(share * stored["weights"][rows[is_known]].sum(dtype=float) - stored["threshold"])
