"""Hides preserved signs or letters, to be restored: an editor's own restorations are not evidence."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence

from kalamos.document import Document, Gap, Line, Sign
from kalamos.errors import KalamosError
from kalamos.languages import script_of
from kalamos.scripts.base import Unit
from kalamos.scripts.cuneiform.script import CUNEIFORM
from kalamos.scripts.greek.gaps import WHOLE_LINES

SINGLE, OPEN, LETTERS = "single", "open", "letters"
# Keys of `meta`: the kind of mask, the true size of each new gap, and a copy that a table's row prescribes.
MASK, SIZES, PRESCRIBED = "mask", "sizes", "masked"
_LETTERS_APART = 70


def _singly(count: int, chance: random.Random) -> Iterable[range]:
    return (range(place, place + 1) for place in range(chance.randrange(12), count, 12))


def _in_runs(count: int, chance: random.Random) -> Iterable[range]:
    return (range(place, place + chance.randint(2, 5)) for place in range(chance.randrange(24), count, 24))


def _at_line_end(count: int, chance: random.Random) -> Iterable[range]:
    length = chance.randint(1, 3)
    return [range(count - length, count)] if count > length and chance.random() < 0.5 else []


def _openly(count: int, chance: random.Random) -> Iterable[range]:
    length = chance.randint(1, 6)
    start = chance.choice([0, count - length, chance.randrange(count or 1)])
    return [range(start, start + length)] if count > length and chance.random() < 0.3 else []


SIGN_MASKS: dict[str, Callable[[int, random.Random], Iterable[range]]] = {
    SINGLE: _singly,
    "runs": _in_runs,
    "line ends": _at_line_end,
    OPEN: _openly,
}


def kinds_for(gold: Document) -> list[str]:
    if script_of(gold) is CUNEIFORM:
        return list(SIGN_MASKS)
    return [LETTERS] if PRESCRIBED in gold.meta else [LETTERS, OPEN]


def hide(gold: Document) -> list[Document]:
    """A copy for each kind of mask."""
    return [masked(gold, kind) for kind in kinds_for(gold)]


def masked(gold: Document, kind: str, seed: int = 0, varied: bool = False) -> Document:
    """`varied` is for training: the gaps are then typed in all the ways that editors have."""
    chance = random.Random(f"{seed} {gold.id} {kind}")
    if PRESCRIBED in gold.meta:
        return Document(gold.id, gold.language, [Line(gold.meta[PRESCRIBED])], meta=gold.meta | {MASK: kind})
    lines, sizes = (_signs if script_of(gold) is CUNEIFORM else _letters)(gold, kind, chance, varied)
    return Document(gold.id, gold.language, lines, meta={MASK: kind, SIZES: " ".join(map(str, sizes))})


def _signs(gold: Document, kind: str, chance: random.Random, varied: bool) -> tuple[list[Line], list[int]]:
    """The separators around a hidden sign are hidden too."""
    lines, sizes = [], []
    for line in gold.lines:
        signs = [_copy(sign) for sign in line.signs or ()]
        for run in SIGN_MASKS[kind](len(signs), chance):
            if run.stop <= len(signs) and all(_is_preserved(signs[place]) for place in run):
                gaps = [Gap()] if kind == OPEN else [Gap(1) for _ in run]
                if varied and chance.random() < 0.5:
                    for gap in gaps:
                        gap.after = " "
                    gaps[-1].after = signs[run.stop - 1].after if chance.random() < 0.8 else " "
                    if run.start and chance.random() < 0.2:
                        signs[run.start - 1].after = " "
                elif run.start:
                    signs[run.start - 1].after = None
                signs[run.start : run.stop] = gaps
                sizes += [len(run) // len(gaps)] * len(gaps)
        lines.append(Line(label=line.label, signs=signs, language=line.language, notes=line.notes))
    return lines, sizes


def _copy(sign: Sign | Gap) -> Sign | Gap:
    if isinstance(sign, Gap):
        return Gap(sign.length, sign.after, sign.state)
    return Sign(
        sign.glyph, sign.reading, sign.role, sign.after, sign.state, guesses=dict(sign.guesses or {}) or None
    )


def _is_preserved(sign: Sign | Gap) -> bool:
    return (
        isinstance(sign, Sign)
        and sign.state == "preserved"
        and sign.role != "punctuation"
        and bool(sign.glyph)
        and sign.is_given("reading")
    )


def _letters(gold: Document, kind: str, chance: random.Random, varied: bool) -> tuple[list[Line], list[int]]:
    """Runs of 1 to 10 letters. A space at either edge is hidden half the time."""
    units, sizes = script_of(gold).units(gold), []
    is_bare = varied and chance.random() < 0.3
    shown = [WHOLE_LINES if unit.gap else unit.key if is_bare else unit.shown for unit in units]
    spaces = [unit.after or "" for unit in units]
    for start in range(chance.randrange(_LETTERS_APART), len(units), _LETTERS_APART):
        is_long = kind == OPEN or (varied and chance.random() < 0.15)
        size = chance.randint(1, 20 if is_long else 10)
        stop, near = start + size, units[max(start - 1, 0) : start + size + 1]
        if stop > len(units) or any(unit.gap for unit in near):
            continue
        if all(unit.state == "preserved" for unit in units[start:stop]):
            typed = "[- - -]" if kind == OPEN else f"[{'.' * size}]"
            if varied and kind != OPEN and size > 3 and chance.random() < 0.25:
                typed = f"[ca.{size + chance.randint(-(size // 5), size // 5)}]"
            shown[start:stop] = [typed] + [""] * (size - 1)
            spaces[start : stop - 1] = [""] * (size - 1)
            for edge in (start - 1, stop - 1):
                spaces[edge] *= chance.random() < 0.5
            sizes.append(size)
    return [Line("".join(map(str.__add__, shown, spaces)))], sizes


def hidden_units(
    truth: Sequence[Unit], units: Sequence[Unit], predicted: Document
) -> Iterator[tuple[int, Sequence[Unit]]]:
    """The place of each gap that the gold lacks, with what the gold has there."""
    stated, at, found = map(int, predicted.meta.get(SIZES, "").split()), 0, []
    for place, unit in enumerate(units):
        size = 1
        # A table's lacuna may hide no letter at all, but only a mark.
        is_prescribed = PRESCRIBED in predicted.meta and unit.shown != WHOLE_LINES
        if unit.gap and (is_prescribed or (at < len(truth) and not truth[at].gap)):
            size = next(stated, unit.gap.length or 1)
            found.append((place, truth[at : at + size]))
        at += size
    if at != len(truth):
        raise KalamosError(
            "the prediction does not have a unit or a gap for each of the gold", predicted.origin
        )
    return iter(found)
