"""The passages most like a line, by aligning it with every place in the corpus.

Units are signs for cuneiform, whatever their reading, and words otherwise. A rare unit weighs more than a
common one, and the similarity is the share of the line's weight that a passage has, less what it costs to
skip units on either side. A fragment's lines are aligned one by one, and add up where they lie close.
"""

import heapq
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from kalamos.corpus.query.hits import Hit, Matches, shown
from kalamos.corpus.query.parsing import check_length, query_signs
from kalamos.corpus.query.patterns import Layer, QueryError
from kalamos.corpus.query.scan import Scan
from kalamos.corpus.store import columns
from kalamos.corpus.store.index import Block, Numbers
from kalamos.corpus.store.texts import numbered
from kalamos.corpus.store.words import line_name, sentence_name, word_key
from kalamos.document import Document, Gap, Line, Sign, citation
from kalamos.errors import KalamosError
from kalamos.languages import script_of
from kalamos.scripts.base import Script
from kalamos.scripts.cuneiform.lines import split_label
from kalamos.scripts.cuneiform.script import CUNEIFORM, is_read_as_signs

LONGEST_LINE = 200  # signs or words
LONGEST_FRAGMENT = 2000
LEAST_SIMILARITY = 0.2
_SHARED_LINE = 0.5  # the similarity at which one line is enough

_COLUMNS = {"signs": "signs.glyph", "words": "words.key"}
_WHOLE = 100_000  # the weight of the whole line
_SKIP, _SKIP_IN_BREAK = 0.3, 0.02  # of a unit's mean weight
_LEAST_LIKENESS = 70  # percent, of two spellings
_LINE = 20  # units that a whole line may have had, of which a fragment keeps a few
_SHIFT = 24  # a cell holds its score above these bits, and its start in them


class _Unit(NamedTuple):
    key: str | None  # None for what is lost
    is_break: bool = False


class _Line(NamedTuple):
    units: list[_Unit]
    gains: list[tuple[NDArray[np.int64], NDArray[np.int64]]]  # the codes like each unit, and what each earns
    weight: float


class _Rows(NamedTuple):
    """Those of a block that are aligned with."""

    numbers: Numbers
    codes: Numbers
    stretches: Numbers


_Passage = tuple[int, int, int]  # its score, first row and last row


def parallels(scan: Scan, line: str, limit: int, context: int) -> list[Hit]:
    check_length(line)
    script = script_of(Document(lines=[Line(line)]))
    layer: Layer = "signs" if script is CUNEIFORM else "words"
    start = 0 if re.match(r"\d+\s", line) else split_label(line)[1]
    units = _legible(
        _sign_units(query_signs(" " * start + line[start:]))
        if layer == "signs"
        else _word_units(line, script)
    )
    if not 0 < len(units) <= LONGEST_LINE:
        raise QueryError(f"expected a line with 1 to {LONGEST_LINE} legible {layer}", column=1)
    (weighed,) = _weighed(scan, layer, [units])
    best: list[tuple[int, int, _Passage]] = []
    for order, block in enumerate(scan.blocks()):
        rows = _rows(scan, block, layer)
        found = islice(_passages(rows, *_aligned(scan, layer, rows, weighed)), limit)
        best = heapq.nsmallest(limit, [*best, *((-passage[0], order, passage) for passage in found)])
    hits: dict[object, Hit] = {}
    for order, block in enumerate(scan.blocks()):
        hits |= {entry: _hit(scan, block, layer, entry[2], context) for entry in best if entry[1] == order}
    return [hits[entry] for entry in best]


def texts_like(scan: Scan, fragment: Document, limit: int, context: int) -> list[Hit]:
    """For each text, its passage that is most like a line, with the similarity of the whole fragment."""
    script = script_of(fragment)
    layer: Layer = "signs" if script is CUNEIFORM else "words"
    named = _fragment_lines(fragment, script)
    if not 0 < sum(map(len, named.values())) <= LONGEST_FRAGMENT:
        raise KalamosError(
            f"expected a fragment with 1 to {LONGEST_FRAGMENT:,} legible {layer}", fragment.origin
        )
    lines = _weighed(scan, layer, list(named.values()))
    shares = np.array([line.weight for line in lines]) / sum(line.weight for line in lines)
    reach = sum(max(len(line.units), _LINE) for line in lines)
    best: list[tuple[float, int, tuple[_Passage, ...]]] = []
    for order, block in enumerate(scan.blocks()):
        rows = _rows(scan, block, layer)
        if len(rows.numbers):
            texts = block["parts.text"][block[f"{layer}.part"][rows.numbers]]
            found = islice(_windows(scan, layer, rows, texts, lines, shares, reach), limit)
            best = heapq.nsmallest(limit, [*best, *((-score, order, passages) for score, passages in found)])
    hits = {}
    for order, block in enumerate(scan.blocks()):
        for entry in (entry for entry in best if entry[1] == order):
            score, _, passages = entry
            pairs = zip(named, passages, strict=True)
            own = {name: _hit(scan, block, layer, passage, context) for name, passage in pairs if passage[0]}
            strongest = list(named)[np.argmax(shares * [passage[0] for passage in passages])]
            hits[entry] = replace(own[strongest], similarity=round(-score / _WHOLE, 3), lines=own)
    return [hits[entry] for entry in best]


def _fragment_lines(fragment: Document, script: Script) -> dict[str, list[_Unit]]:
    found: list[tuple[str, Iterator[_Unit]]] = []
    for place, line in enumerate(fragment.lines):
        units = (
            _sign_units(line.signs or ()) if is_read_as_signs(fragment) else _word_units(line.text, script)
        )
        found.append((citation(fragment, line) or line_name(fragment, line, place), units))
    if not is_read_as_signs(fragment) and (script is CUNEIFORM or not fragment.lines):
        found = []  # a treebank has only words
        for place, sentence in enumerate(fragment.sentences):
            text = " ".join(token.text for token in sentence.tokens)
            units = _sign_units(query_signs(text)) if script is CUNEIFORM else _word_units(text, script)
            found.append((citation(fragment, sentence) or sentence_name(sentence, place), units))
    named: dict[str, list[_Unit]] = {}
    for name, units in found:
        if legible := _legible(units):
            named[next(free for free in numbered(name) if free not in named)] = legible
    return named


def _windows(
    scan: Scan,
    layer: Layer,
    rows: _Rows,
    texts: Numbers,
    lines: list[_Line],
    shares: NDArray[np.float64],
    reach: int,
) -> Iterator[tuple[float, tuple[_Passage, ...]]]:
    """Each text's best stretch of twice `reach` rows, so that a long text gains nothing by its length."""
    places = np.arange(len(texts))
    opens_text = np.diff(texts.astype(int), prepend=-1) != 0
    cuts = np.flatnonzero((places - np.maximum.accumulate(places * opens_text)) % reach == 0)
    runs_on = np.append(~opens_text[cuts[1:]], False)
    scores, starts, ends = np.zeros((3, len(lines), len(cuts)), np.int64)
    for number, line in enumerate(lines):
        at_end, from_start = _aligned(scan, layer, rows, line)
        top = np.maximum.reduceat(at_end << _SHIFT | places, cuts)
        top = np.maximum(top, np.roll(top, -1) * runs_on)
        ends[number] = top & ((1 << _SHIFT) - 1)
        scores[number], starts[number] = top >> _SHIFT, from_start[ends[number]]
    scores[scores < LEAST_SIMILARITY * _WHOLE] = 0
    totals = shares @ scores
    # A long letter has no twin, but may share a line with many.
    found = np.flatnonzero((totals >= LEAST_SIMILARITY * _WHOLE) | (scores.max(0) >= _SHARED_LINE * _WHOLE))
    order = found[np.argsort(-totals[found], kind="stable")]
    for window in order[np.sort(np.unique(texts[cuts[order]], return_index=True)[1])]:
        first, last = rows.numbers.take(starts[:, window], mode="clip"), rows.numbers[ends[:, window]]
        passages = zip(scores[:, window].tolist(), first.tolist(), last.tolist(), strict=True)
        yield float(totals[window]), tuple(passages)


def _hit(scan: Scan, block: Block, layer: Layer, passage: _Passage, context: int) -> Hit:
    matches = Matches(layer, np.array(passage[1:2]), np.array(passage[2:]), {})
    return replace(next(shown(scan.index, block, matches, context)), similarity=round(passage[0] / _WHOLE, 3))


def _legible(units: Iterable[_Unit]) -> list[_Unit]:
    """From the first that can be read to the last."""
    listed = list(units)
    legible = [place for place, unit in enumerate(listed) if unit.key]
    return listed[legible[0] : legible[-1] + 1] if legible else []


def _sign_units(signs: Iterable[Sign | Gap]) -> Iterator[_Unit]:
    for sign in (sign for sign in signs if sign.state != "omitted"):
        yield from (_Unit(glyph, columns.is_break(sign)) for glyph in columns.glyphs_of(sign))


def _word_units(line: str, script: Script) -> Iterator[_Unit]:
    for word in map(script.without_proposals, script.typed_words(line)):
        # A bracket that stays open marks where the word breaks off.
        key = word_key(re.sub(r"^\]|\[$", script.lost, word), script)
        if key:
            yield _Unit(None, True) if key == script.lost else _Unit(key)


def _weighed(scan: Scan, layer: Layer, lines: list[list[_Unit]]) -> list[_Line]:
    column = _COLUMNS[layer]
    terms = scan.index.vocabulary(column)
    frequency = np.zeros(len(terms))
    for block in scan.blocks():
        frequency += np.bincount(block[column], minlength=len(terms))
    total, weighed = frequency.sum(), []
    likeness = {key: _likeness(scan, column, key, terms) for key in {u.key for line in lines for u in line}}
    for units in lines:
        alike = [likeness[unit.key] for unit in units]
        same = [sum(frequency[code] for code, like in codes.items() if like == 1) for codes in alike]
        rarities = np.log((total + 2) / np.add(same, 1)) * [bool(unit.key) for unit in units]
        gains = [
            (np.array(list(codes), int), (np.array(list(codes.values())) * share * _WHOLE).astype(int))
            for codes, share in zip(alike, rarities / rarities.sum(), strict=True)
        ]
        weighed.append(_Line(units, gains, rarities.sum()))
    return weighed


def _likeness(scan: Scan, column: str, key: str | None, terms: list[str]) -> dict[int, float]:
    scan.check_time()
    if key is None:
        return {}
    if column == "signs.glyph":
        return dict.fromkeys(scan.index.codes(column, [key]).values(), 1.0)
    near = process.extract(key, terms, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=None)
    found = {code: (score / 100) ** 2 for _, score, code in near}
    if Script.lost in key:
        found |= dict.fromkeys(
            scan.index.glob(column, re.sub(r"[*?[]", "", key).replace(Script.lost, "*")), 1.0
        )
    return found


def _rows(scan: Scan, block: Block, layer: Layer) -> _Rows:
    flags = block[f"{layer}.flags"]
    rows = np.flatnonzero(flags & columns.SILENT == 0)
    rows = rows[scan.in_scope(block, layer, rows)]
    codes = block[_COLUMNS[layer]][rows]
    if scan.scope.preserved:
        codes = np.where(flags[rows] & columns.RESTORED, 0, codes)
    if scan.scope.confirmed and layer == "words":  # a sign is the same whoever read it
        codes = np.where(scan.guessed(block, layer, ["key"])[rows], 0, codes)
    return _Rows(rows, codes, block.stretches(layer)[rows].astype(np.int64))


def _aligned(scan: Scan, layer: Layer, rows: _Rows, line: _Line) -> tuple[Numbers, Numbers]:
    """For each row, the score and the start of the best passage that ends there."""
    units, gains, _ = line
    _, codes, parts = rows
    places = np.arange(len(codes))
    mean = _WHOLE / sum(unit.key is not None for unit in units)
    skip, skip_in_break = int(mean * _SKIP) << _SHIFT, int(mean * _SKIP_IN_BREAK) << _SHIFT
    opens_part = np.flatnonzero(np.diff(parts, prepend=-1))
    # Smith and Waterman's local alignment, a row of the table at a time. Its floor is a fresh start.
    fresh = places + 1
    cells, best = fresh.copy(), fresh.copy()
    table = np.zeros(scan.index.size(_COLUMNS[layer]), np.int64)
    for unit, (alike, earned) in zip(units, gains, strict=True):
        scan.check_time()
        if not unit.is_break:
            table[alike] = earned << _SHIFT
            diagonal = np.roll(cells, 1)
            diagonal[opens_part] = opens_part
            diagonal += table.take(codes)
            table[alike] = 0
            np.maximum(best, diagonal, out=best)
            cells = np.maximum(np.maximum(diagonal, cells - skip), fresh)
        cost = places * (skip_in_break if unit.is_break else skip) + (parts * _WHOLE << _SHIFT)
        cells = np.maximum.accumulate(cells + cost) - cost
    return best >> _SHIFT, best & ((1 << _SHIFT) - 1)


def _passages(rows: _Rows, scores: Numbers, starts: Numbers) -> Iterator[_Passage]:
    """The best first, of those that do not overlap."""
    taken = np.zeros(len(scores), bool)
    ends = np.flatnonzero(scores >= LEAST_SIMILARITY * _WHOLE)
    for end in ends[np.argsort(-scores[ends], kind="stable")].tolist():
        if not taken[starts[end] : end + 1].any():
            taken[starts[end] : end + 1] = True
            yield int(scores[end]), int(rows.numbers[starts[end]]), int(rows.numbers[end])
