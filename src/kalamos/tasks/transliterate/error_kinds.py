"""Sorts a reader's errors into the kinds that Gordin et al. describe."""

import re
from collections import Counter

from kalamos.tasks.base import Scores, percent

KINDS = ("boundary", "determinative", "logogram or syllable", "compound", "other reading")
_PART = re.compile(r"\(\d+\)$")
_SHOWN = 5


def kind_of(gold: str, predicted: str) -> str:
    """Both are tags such as `{KUR}-` or `IBILA(0)`."""
    first, second = gold.removesuffix("-"), predicted.removesuffix("-")
    if first == second:
        return "boundary"
    if first.startswith("{") != second.startswith("{"):
        return "determinative"
    if _PART.findall(first) != _PART.findall(second):
        return "compound"
    if (first.isupper() and second.islower()) or (first.islower() and second.isupper()):
        return "logogram or syllable"
    return "other reading"


def errors_by_kind(errors: Counter[tuple[str, str]]) -> Scores:
    sorted_out: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for (gold, predicted), count in errors.items():
        sorted_out[kind_of(gold, predicted)][f"{gold} → {predicted}"] = count
    return {
        kind: {
            "count": found.total(),
            "share": percent(found.total(), errors.total()),
            "commonest": dict(found.most_common(_SHOWN)),
        }
        for kind, found in sorted_out.items()
    }
