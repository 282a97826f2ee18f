"""Proposes signs or letters for breaks. A proposal hangs on its gap, which stays in the text as typed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from kalamos.document import Candidate, Document, Evidence, Guess
from kalamos.errors import KalamosError
from kalamos.languages import script_of
from kalamos.models import Model
from kalamos.scripts.base import Proposal, Unit
from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.batch import Batch, Knowledge, judges_of, knowledge_of
from kalamos.tasks.restore.breaks import LONGEST, Break, Breaks, Reading, find_breaks
from kalamos.tasks.restore.citing import cite
from kalamos.tasks.restore.cloze.joints import divide
from kalamos.tasks.restore.cloze.network import ClozeModel
from kalamos.tasks.restore.index.texts import DIVIDER
from kalamos.tasks.restore.ranking import Field, gather, probabilities, ranked
from kalamos.tasks.restore.settings import RestoreSettings
from kalamos.tasks.restore.shape import Shape
from kalamos.tasks.restore.spelling import Spelt, spell

_FIRST = 5  # candidates that are kept, whatever `top` is. A wider search finds any others.
_UNLIKELY = "no completion is likely enough to propose"
_NAMED = 0.05  # the least probability
_MANNER = 40  # units on each side that show how a text is written
_JOINTS = " -.+:"


class _Completion(NamedTuple):
    lead: str  # what joins it to the text before it
    units: list[str]  # each as it is shown, with what follows it
    probability: float
    evidence: tuple[Evidence, ...] = ()
    keys: tuple[int, ...] = ()


class Restorer:
    def __init__(self, model: Model) -> None:
        self._model, self._judges = model, judges_of(model)

    def annotate(self, documents: Sequence[Document], options: RestoreSettings) -> None:
        if options.longest_break is not None and not 1 <= options.longest_break <= LONGEST:
            raise KalamosError(f"--longest-break is from 1 to {LONGEST}")
        knowledge = knowledge_of(self._model, options)
        script, shape = knowledge.script, knowledge.shape
        shape = replace(shape, longest=options.longest_break or shape.longest)
        broken: list[Document] = []
        units: list[list[Unit]] = []
        breaks: list[Break] = []
        for document in documents:
            if script_of(document) is not script:
                raise KalamosError(f"'{self._model.name}' is for {script.name} texts", document.origin)
            own = script.units(document)
            for unit in (unit for unit in own if unit.gap and script.extent(unit.gap).is_impossible):
                line = None if unit.line is None else document.lines[unit.line].number
                cause = f"no break has the size {unit.shown}; a range runs from the fewest to the most"
                options.report(KalamosError(cause, document.origin, line))
            found = find_breaks(len(broken), own, script, shape, options.overwrite)
            if known := [one for one in found if self._knows(document, own[one.first])]:
                broken.append(document)
                units.append(own)
                breaks += known
        if not broken:
            return
        proposals: defaultdict[int, list[Proposal]] = defaultdict(list)
        batch = Batch(knowledge, broken, units, options.period, options.genre)
        for some, arrays in batch.parts(breaks):
            completions = self._completions(
                knowledge, arrays, shape, _FIRST, 1 if options.top == 1 else _FIRST
            )
            if options.top > _FIRST:
                wider = replace(shape, beam=2 * shape.beam, kept=2 * shape.kept)
                for number, more in self._completions(knowledge, arrays, wider, options.top, 0).items():
                    completions[number] = _followed_by(completions[number], more)[: options.top]
            for number, one in enumerate(some):
                stop, own = one.first + len(one.gaps), units[one.text]
                before, after = own[max(one.first - _MANNER, 0) : one.first], own[stop : stop + _MANNER]
                styled = partial(script.written_like, before=before, after=after)
                proposals[one.text] += self._proposals(one, completions[number], shape.threshold, styled)
        if options.top == 1 and not any(own.text for proposed in proposals.values() for own in proposed):
            options.notify(_nothing_likely(proposals[0] if len(breaks) == 1 else ()))
        for text, proposed in proposals.items():
            script.propose(broken[text], proposed)
            # Nameless texts are mere sequences of signs, which do not show where words end.
            if isinstance(knowledge.network, ClozeModel) and "" in knowledge.library.texts.catalogue.names:
                divide(broken[text], knowledge.network, self._model.name)

    def _knows(self, document: Document, unit: Unit) -> bool:
        """A line in another language is left alone."""
        language = None if unit.line is None else document.lines[unit.line].language
        return language in (None, document.language, *self._model.manifest.languages_of_lines)

    def _completions(
        self, knowledge: Knowledge, breaks: Breaks, shape: Shape, count: int, cited: int
    ) -> defaultdict[int, list[_Completion]]:
        found: defaultdict[int, list[_Completion]] = defaultdict(list)
        if not (field := gather(breaks, shape, self._judges.step)):
            return found
        rows, shares = ranked(field.completions, probabilities(field, self._judges.whole), count)
        best, by_word = field.completions.take(rows), knowledge.shape.divider == "words"
        is_cited = np.arange(len(rows)) - np.searchsorted(best.breaks, best.breaks) < cited
        evidence = cite(field, rows[is_cited])
        readings = _readings(field, rows)
        for row, number, symbols, share, spelt in zip(
            *(own.tolist() for own in (rows, *best, shares.round(4))),
            spell(field.walk, best, by_word),
            strict=True,
        ):
            if by_word:
                lead, units = _with_dividers(spelt, symbols)
            else:
                lead, units = _with_joints([_reread(own, next(readings)) for own in spelt])
            keys = tuple(own for own in symbols if own > DIVIDER)
            found[number].append(_Completion(lead, units, share, evidence.get(row, ()), keys))
        return found

    def _proposals(
        self, one: Break, completions: list[_Completion], threshold: float, styled: Callable[[str], str]
    ) -> Iterator[Proposal]:
        """Each gap of a break gets its part of each completion, in the same order."""
        parts = [list(map(styled, _shared_out(one, own))) for own in completions]
        for place, gap in enumerate(one.gaps):
            joints = _JOINTS * (gap is one.gaps[-1])  # inside a break, a part keeps what joins it to the next
            candidates = tuple(
                Candidate(texts[place].lstrip(_JOINTS).rstrip(joints), own.probability, evidence=own.evidence)
                for texts, own in zip(parts, completions, strict=True)
            )
            best = completions[0] if completions else _Completion("", [], 0.0)
            is_likely = best.probability >= threshold and bool(completions)
            guess = Guess(self._model.name, best.probability, candidates, evidence=best.evidence)
            yield Proposal(gap, parts[0][place] if is_likely else "", guess)


def _nothing_likely(proposals: Sequence[Proposal]) -> str:
    """A lone gap's candidates are named."""
    candidates = proposals[0].guess.candidates if len(proposals) == 1 else ()
    if named := [f"{own.value} ({own.probability:.0%})" for own in candidates if own.probability >= _NAMED]:
        return f"{_UNLIKELY}: {', '.join(named)}; `--top 5` adds their parallels"
    return f"{_UNLIKELY}; `--top 5` lists the likeliest"


def _followed_by(first: list[_Completion], more: list[_Completion]) -> list[_Completion]:
    """A second search adds candidates, but overturns none."""
    known, least = {own.keys for own in first}, min((own.probability for own in first), default=0.0)
    others = (own for own in more if own.keys not in known)
    return first + [own._replace(probability=min(own.probability, least)) for own in others]


def _with_dividers(spelt: list[Spelt], symbols: list[int]) -> tuple[str, list[str]]:
    following = (after for own, after in pairwise([*symbols, 0]) if own > DIVIDER)
    units = [
        shown + " " * (after == DIVIDER) for ((_, shown, _), _), after in zip(spelt, following, strict=True)
    ]
    return " " * (symbols[0] == DIVIDER), units


def _readings(field: Field, rows: Array) -> Iterator[Reading | None]:
    """A network's, of each sign of these completions in turn."""
    guide, best = field.walk.guide, field.completions.take(rows)
    if not guide or not field.meanings.size:
        return repeat(None)
    cells = np.nonzero(best.symbols)
    readings = guide.readings(field.meanings[rows][cells], best.symbols[cells])
    seen, familiar = (own[best.breaks[cells[0]]].tolist() for own in (guide.has_view, guide.is_familiar))
    return (
        own._replace(is_sure=own.is_sure and is_familiar) if is_seen else None
        for own, is_seen, is_familiar in zip(readings, seen, familiar, strict=True)
    )


def _reread(spelt: Spelt, view: Reading | None) -> Spelt:
    """A network that is sure of a reading has weighed more of the context than one parallel shows."""
    (key, shown, after), joint = spelt
    if view and view.key == key:
        is_alike = view.shown.startswith("{") == shown.startswith("{")  # or else the joints would not fit
        if after is None or (view.is_sure and is_alike):
            return (key, view.shown, after), joint
    return spelt


def _with_joints(spelt: list[Spelt]) -> tuple[str, list[str]]:
    units = []
    for ((_, shown, after), _), following in zip(spelt, [*spelt[1:], None], strict=True):
        joint = following[1] if following and following[1] is not None else after
        units.append(shown + (" " if joint is None else joint))
    return spelt[0][1] or "", units


def _shared_out(one: Break, completion: _Completion) -> list[str]:
    spare, units, texts = len(completion.units) - one.fewest, completion.units, []
    for extent in one.extents:
        more = spare if extent.most is None else min(spare, extent.most - extent.fewest)
        texts.append("".join(units[: extent.fewest + more]))
        units, spare = units[extent.fewest + more :], spare - more
    return [completion.lead + texts[0], *texts[1:]]
