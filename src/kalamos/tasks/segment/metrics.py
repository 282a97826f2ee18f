"""Boundary and word precision, recall and F; Pk, WindowDiff and WinPR."""

import numpy as np

from kalamos.tasks.arrays import Array, starts_of
from kalamos.tasks.base import Scores, percent

_MATCHED = ("word", "boundary", "inner_boundary", "winpr")


def count_by_line(gold: Array, predicted: Array, lengths: Array) -> Array:
    """One row of counts for each line, to be summed for `figures`. Windows run on across line ends."""
    inner = np.ones(len(gold), bool)
    inner[np.cumsum(lengths) - 1] = False
    size = max(2, round(len(gold) / gold.sum() / 2))  # half the mean word, as in segeval
    columns = [
        *(whole_words(gold, predicted), predicted, gold),
        *(gold & predicted, predicted, gold),
        *(gold & predicted & inner, predicted & inner, gold & inner),
        *_winpr(gold, predicted, size),
        *_window_errors(gold, predicted, size),
    ]
    starts = starts_of(lengths)
    return np.column_stack([np.add.reduceat(column.astype(np.int32), starts) for column in columns])


def figures(counts: Array) -> Scores:
    totals = counts.tolist()
    scores: Scores = {}
    for number, name in enumerate(_MATCHED):
        right, predicted, gold = totals[3 * number : 3 * number + 3]
        scores[f"{name}_f1"] = percent(2 * right, predicted + gold)
        scores[f"{name}_precision"] = percent(right, predicted)
        scores[f"{name}_recall"] = percent(right, gold)
    pk, windowdiff, windows = totals[-3:]
    return scores | {"pk": percent(pk, windows), "windowdiff": percent(windowdiff, windows)}


def whole_words(gold: Array, predicted: Array) -> Array:
    """True at the end of each word that is right: the cut before it is shared too, with none between."""
    either = np.flatnonzero(gold | predicted)
    shared = (gold & predicted)[either]
    right = np.zeros(len(gold), bool)
    right[either] = shared & np.append(True, shared[:-1])
    return right


def _window_sums(cuts: Array, size: int) -> Array:
    """The cuts in every window that touches the text. The end of the text is no cut."""
    return np.convolve(np.append(cuts[:-1], False), np.ones(size, int))


def _window_errors(gold: Array, predicted: Array, size: int) -> list[Array]:
    """Pk's and WindowDiff's errors, and the windows, each at its last sign."""
    true, found = (_window_sums(cuts, size)[: len(gold)] for cuts in (gold, predicted))
    whole = np.zeros(len(gold), bool)
    whole[size - 1 : -1] = True
    return [whole & ((true > 0) != (found > 0)), whole & (true != found), whole]


def _winpr(gold: Array, predicted: Array, size: int) -> list[Array]:
    """Scaiano and Inkpen's windows span size + 1 places, and overhang both ends of the text."""
    true, found = (_window_sums(cuts, size + 1) for cuts in (gold, predicted))
    signs = np.arange(len(gold))
    return [np.add.reduceat(sums, signs) for sums in (np.minimum(true, found), found, true)]
