"""Sets several systems side by side, with a paired bootstrap over the lines of the gold."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from kalamos.errors import KalamosError
from kalamos.tasks.arrays import Array
from kalamos.tasks.base import Scores

_SAMPLES = 1000


def bootstrap(
    counts: Mapping[str, Array], figures: Callable[[Array], Scores], keys: Sequence[str]
) -> dict[str, Scores]:
    """95% intervals for each system's figures, and for its lead over the first system in the first figure.

    `counts` has a row for each line; `figures` turns a sum of rows into scores.
    """
    tables = list(counts.values())
    lines = len(tables[0])
    if any(len(table) != lines for table in tables):
        raise KalamosError("these systems were scored on different lines, so they cannot be compared")
    if not lines:
        return {}
    together = np.hstack(tables).astype(float)
    generator = np.random.default_rng(0)
    draws = (np.bincount(generator.integers(lines, size=lines), minlength=lines) for _ in range(_SAMPLES))
    sums = np.split(np.array([draw @ together for draw in draws]), len(tables), axis=1)
    samples = [np.array([[s[key] for key in keys] for s in map(figures, rows)]) for rows in sums]
    results = {}
    for name, sample in zip(counts, samples, strict=True):
        results[name] = {f"{key}_interval": _interval(sample[:, n]) for n, key in enumerate(keys)}
        if sample is not samples[0]:
            results[name][f"{keys[0]}_lead_interval"] = _interval(sample[:, 0] - samples[0][:, 0])
    return results


def _interval(sample: Array) -> list[float]:
    return [round(bound, 2) for bound in np.percentile(sample, [2.5, 97.5]).tolist()]
