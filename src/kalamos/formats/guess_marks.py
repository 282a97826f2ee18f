"""How a treebank file marks a model's values.

A mark repeats the value that the model gave: `λέγω:0.98,λήγω:0.01`. So a value that someone has since
changed in another program no longer matches its mark, and is read as that person's.
"""

import re
from collections.abc import Callable, Mapping, MutableMapping
from functools import lru_cache
from urllib.parse import unquote

from kalamos.document import Annotated, Candidate, Guess

_RESERVED = re.compile(r"[%,:@]")

Rename = Callable[[str], str]


def write_marks(
    holder: Annotated, keys: Mapping[str, str], model_key: str, head_id: Rename
) -> dict[str, str]:
    """The marks for `holder`. `keys` names the mark of each field; `head_id` turns a position into an id."""
    marks: dict[str, str] = {}
    for field, guess in (holder.guesses or {}).items():
        value = getattr(holder, field, None)
        if field not in keys or value is None:
            continue
        model = marks.setdefault(model_key, guess.model)
        rename, text = head_id if field == "head" else _protect, str(value)
        mark = _ranked(rename(text), guess.probability)
        if guess.candidates:
            others = {c.value: c.probability for c in guess.candidates if c.value != text}
            mark = ",".join([mark, *(_ranked(rename(other), p) for other, p in others.items())])
        marks[keys[field]] = mark if guess.model == model else f"{mark}@{_protect(guess.model)}"
    return marks


def read_marks(
    holder: Annotated,
    found: MutableMapping[str, str],
    keys: Mapping[str, str],
    model_key: str,
    position: Rename,
) -> None:
    """Turn the marks in `found` into guesses, and take them out. A mark that no longer fits stays."""
    guesses = {}
    for field, key in keys.items():
        value = getattr(holder, field)
        if key not in found or value is None:
            continue
        mark, _, model = found[key].partition("@")
        ranked = _candidates(mark, position if field == "head" else unquote)
        if ranked and ranked[0].value != str(value):
            continue
        # A mark that cannot be read still says that the value is a machine's.
        probability = ranked[0].probability if ranked else 0.0
        model = unquote(model) or found.get(model_key, "unknown")
        guesses[field] = Guess(model, probability, ranked if len(ranked) > 1 else ())
        del found[key]
    holder.guesses = guesses or None
    if guesses and not any(key in found for key in keys.values()):
        found.pop(model_key, None)


def _candidates(mark: str, rename: Rename) -> tuple[Candidate, ...]:
    try:
        if "," not in mark:  # nearly all marks, and a parsed corpus has several for each word
            value, probability = mark.split(":")
            return (Candidate(rename(value), float(probability)),)
        pairs = [part.split(":") for part in mark.split(",")]
        return tuple(Candidate(rename(value), float(probability)) for value, probability in pairs)
    except ValueError:
        return ()


def _ranked(value: str, probability: float) -> str:
    return f"{value}:{probability:.4f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=1 << 15)
def _protect(value: str) -> str:
    return _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", value)
