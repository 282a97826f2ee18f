"""Proposes signs for gaps. A proposal hangs on its gap, which stays in the text as the evidence."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

import msgspec
import numpy as np

from kalamos.document import Candidate, Document, Gap, Guess, Line, Sign
from kalamos.errors import KalamosError
from kalamos.models import Model
from kalamos.options import Options
from kalamos.tasks.arrays import softmax
from kalamos.tasks.restore.ranking import Ranker
from kalamos.tasks.restore.signs import last_units, signs_of
from kalamos.tasks.transliterate.attestations import load_attestations, tag_candidate
from kalamos.tasks.transliterate.decisions import Decisions, write_boundaries
from kalamos.tasks.transliterate.decode import likeliest_joints
from kalamos.tasks.transliterate.hints import hint_of
from kalamos.tasks.transliterate.stream import LINE_END, UNKNOWN, WORD_END, Stream, lay_out, width

MAX_BREAK = 12
_LEAST_CANDIDATES = 5


def whole_text(document: Document, languages: Sequence[str] | None = None) -> Stream:
    """A stream with every reading, a model's too."""
    return lay_out([document], languages=languages, counts=lambda sign, field: True)


class Restorer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._ranker = Ranker(model)

    def annotate(self, documents: Sequence[Document], options: Options) -> None:
        if options.longest_break > MAX_BREAK:
            raise KalamosError(f"--longest-break is at most {MAX_BREAK}")
        for document in documents:
            gaps = [gap for gap in _gaps(document) if width(gap)]
            if gaps:
                self._restore(document, gaps, options)
                self._join_words(document, options)

    def _restore(self, document: Document, gaps: list[Gap], options: Options) -> None:
        # Each length of `[...]` is tried in turn, and all are taken as equally likely beforehand.
        lengths = range(1, options.longest_break + 1) if any(gap.length is None for gap in gaps) else ()
        trials = [self._fill(document, length, options) for length in lengths]
        known = self._fill(document, None, options) if any(gap.length for gap in gaps) else {}
        for number, gap in enumerate(_gaps(document)):
            fills = [fill[number] for fill in ([known] if gap.length else trials) if number in fill]
            if not fills or (gap.is_given("proposal") and not options.overwrite):
                continue
            ranked = sorted(
                ((_probability(signs) / len(fills), signs) for signs in fills), key=lambda fill: -fill[0]
            )
            probability, best = ranked[0]
            candidates = tuple(Candidate(" ".join(map(_shown, signs)), round(p, 4)) for p, signs in ranked)
            if gap.length == 1:
                candidates = _guess(best[0]).candidates
            gap.propose("proposal", best, Guess(self._model.name, round(probability, 4), candidates))

    def _fill(self, document: Document, length: int | None, options: Options) -> dict[int, list[Sign]]:
        """Signs for each gap, by its number, if breaks of unknown length are `length` signs long."""
        trial = _with_signs(document, lambda gap: [Gap(gap.length or length, gap.after, gap.state)])
        stream = whole_text(trial, self._ranker.network.languages)
        top = max(options.top, _LEAST_CANDIDATES)
        tags, attested = self._ranker.tags, load_attestations(self._model)
        proposed = {}
        for shortlists in self._ranker.shortlists(stream, hint_of(document, options)):
            probabilities = self._ranker.probabilities(shortlists)
            order = np.argsort(-probabilities, 1)[:, :top]
            numbers = np.take_along_axis(shortlists.readings, order, 1).tolist()
            figures = np.take_along_axis(probabilities, order, 1).astype(float).round(4).tolist()
            for unit, row, shares in zip(shortlists.units.tolist(), numbers, figures, strict=True):
                readings = [tags[number] for number in row]
                candidates = tuple(
                    tag_candidate(tag, share, attested) for tag, share in zip(readings, shares, strict=True)
                )
                guess = Guess(self._model.name, shares[0], candidates)
                best = readings[0]
                proposed[unit] = Sign(
                    best.glyphs, best.reading, best.role, state="proposed", guesses={"reading": guess}
                )
        number_of = {id(gap): number for number, gap in enumerate(_gaps(trial))}
        return {
            number_of[id(sign)]: [proposed[unit + step] for step in range(width(sign))]
            for unit, sign in stream.placed_signs()
            if unit in proposed
        }

    def _join_words(self, document: Document, options: Options) -> None:
        """Find the word boundaries in and around the proposals, where the editor gave none."""
        for line in document.lines:
            signs = line.signs or []
            for sign, following in zip_longest(signs, signs[1:]):
                if isinstance(following, Gap) and following.proposal and sign and not sign.is_given("after"):
                    sign.confirm("after", None)
                if isinstance(sign, Gap) and sign.proposal and sign.is_given("after"):
                    sign.proposal[-1].after = sign.after
        filled = _with_signs(document, lambda gap: gap.proposal or [gap])
        stream = whole_text(filled, self._ranker.network.languages)
        write_boundaries(stream, self._separators(stream, hint_of(document, options)), self._model.name)
        for gap in _gaps(document):
            if gap.proposal and (guess := gap.proposal[-1].guess("after")):
                gap.propose("after", gap.proposal[-1].after, guess)

    def _separators(self, stream: Stream, hint: tuple[int, int]) -> Decisions:
        network = self._ranker.network
        signs = signs_of(stream, network.inventory)
        ends = last_units(signs.units, stream)
        separators, probabilities = stream.separators.astype(int), np.ones(len(stream.codes))
        is_determinative = np.array([bool(tag and tag.role == "determinative") for tag in stream.tags])
        for window in network.windows(
            signs, hint, (signs.separators == UNKNOWN) & (signs.glyphs != LINE_END)
        ):
            units, shares = ends[window.places[window.wanted]], softmax(window.ends)
            joints = likeliest_joints(shares[:, 1:], is_determinative[units] | is_determinative[units + 1])
            separators[units] = np.where(shares[:, 0] > 0.5, WORD_END, joints)
            probabilities[units] = np.maximum(shares[:, 0], 1 - shares[:, 0])
        return Decisions([], [], separators.tolist(), probabilities.round(4).tolist())


def _gaps(document: Document) -> Iterator[Gap]:
    return (sign for line in document.lines for sign in line.signs or () if isinstance(sign, Gap))


def _with_signs(document: Document, replace: Callable[[Gap], Sequence[Sign | Gap]]) -> Document:
    """A copy with each gap replaced. It shares the other signs."""
    lines = [
        Line(
            signs=[
                new
                for sign in line.signs or ()
                for new in (replace(sign) if isinstance(sign, Gap) else [sign])
            ],
            language=line.language,
        )
        for line in document.lines
    ]
    return msgspec.structs.replace(document, lines=lines)


def _guess(sign: Sign) -> Guess:
    return (sign.guesses or {})["reading"]


def _shown(sign: Sign) -> str:
    return _guess(sign).candidates[0].value


def _probability(signs: Sequence[Sign]) -> float:
    return math.prod(_guess(sign).probability for sign in signs)
