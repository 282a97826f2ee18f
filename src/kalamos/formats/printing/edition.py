"""An edition as a journal prints it: the text, then its normalisation, its translation and its notes."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from kalamos.document import Document, Line, Note, Reference
from kalamos.document.notes import runs_of
from kalamos.document.ownership import holders
from kalamos.errors import KalamosError
from kalamos.formats.printing.analyses import Analyses
from kalamos.formats.printing.blocks import Block, Run
from kalamos.formats.printing.signs import sign_runs, typed_runs
from kalamos.formats.printing.texts import COUNTED, cited_lines, is_counted, is_tablet
from kalamos.languages import find_language, language_of
from kalamos.languages.years import shown_fact
from kalamos.options import Style, WriteOptions
from kalamos.scripts.cuneiform.render import render_glyphs, shows_glyphs
from kalamos.scripts.greek.forms import PROPOSAL, PROPOSED

FACTS = ("author", "project", "object", "period", "date", "genre", "place", "dialect")
BETWEEN_FACTS, BETWEEN_CITATIONS = " · ", " – "
KEY_STARTS = ("Dotted underline", f"{PROPOSED}: lost,")

_SIDES = {"o": "obv.", "r": "rev.", "b.e.": "lo.e.", "t.e.": "u.e."}
_SIDES_OF_SHEETS = {"r": "recto", "v": "verso"}
_UNNAMED = ("", "text", "stdin")
_PROPOSAL = re.compile(f"({PROPOSAL})")


class Edition:
    """Lays out texts, and remembers what the key must explain."""

    def __init__(self, options: WriteOptions) -> None:
        if options.style == "cdli":
            raise KalamosError(
                "an edition is set in the style print or oracc; cdli is for ATF and plain text"
            )
        self._style: Style = options.style or "print"
        self._is_interlinear = options.interlinear
        self._is_first = True
        self._models: dict[str, None] = {}
        self._has_guesses = self._has_proposals = self._has_stars = False

    def blocks(self, document: Document) -> list[Block]:
        """Of a text from `whole_texts`."""
        analyses = Analyses(document, self._style)
        interlinear = list(analyses.interlinear()) if self._is_interlinear else []
        blocks = [*self._head(document), *self._text(document)]
        blocks += _section("Interlinear analysis", interlinear) or analyses.normalisation()
        blocks += _section("Translation", _notes(document, "translation"))
        blocks += _section("Notes", _notes(document, "note"))
        runs = (run for b in blocks for cell in (b.runs, *(c for w in b.columns for c in w)) for run in cell)
        if marked := [run.text for run in runs if run.role == "model"]:
            self._has_guesses = True
            self._has_proposals |= any(PROPOSED in text for text in marked)
            words = (word for sentence in document.sentences for word in sentence.words)
            self._has_stars |= self._is_interlinear and any(word.is_unattested for word in words)
            # The language is not printed, so neither is what guessed it.
            guessed = (guess for field, guess in (document.guesses or {}).items() if field != "language")
            self._models |= {guess.model: None for guess in guessed}
            for holder in holders([*document.lines, *document.sentences]):
                self._models |= {guess.model: None for guess in (holder.guesses or {}).values()}
        return blocks

    def key(self) -> Iterator[Block]:
        if self._has_guesses:
            names = ", ".join(name for name in self._models if name != "unknown")
            said = f": given by a model{f' ({names})' * bool(names)}, not by the editor."
            said += " No dictionary has a lemma with *." * self._has_stars
            yield Block("key", [Run(KEY_STARTS[0], role="model"), Run(said)])
        if self._has_proposals:
            yield Block("key", [Run(f"{KEY_STARTS[1]} and proposed by a model. It is not evidence.")])

    def _head(self, document: Document) -> Iterator[Block]:
        title = document.meta.get("title") or document.id
        if title not in _UNNAMED or not self._is_first:
            yield Block("title", [Run("Text" if title in _UNNAMED else title)])
        self._is_first = False
        runs: list[Run] = []
        for key in FACTS:
            if value := document.meta.get(key):
                runs.append(Run(f"{BETWEEN_FACTS * bool(runs)}{key.capitalize()}: "))
                runs.append(Run(shown_fact(key, value), role="model" if document.guess(key) else None))
        yield from [Block("facts", runs)] if runs else ()

    def _text(self, document: Document) -> Iterator[Block]:
        place, section, speaker, is_parted = Reference(), None, None, False
        has_signs = any(line.signs for line in document.lines)
        has_counts, language = is_counted(document), language_of(document)
        is_on_clay = is_tablet(document)
        is_cited = any(note.kind in ("translation", "note") for x in document.lines for note in x.notes or ())
        for cited, line in cited_lines(document):
            at = Reference(line=cited) if has_counts else line.reference or Reference()
            has_text = bool(line.signs or line.text.strip())
            if line.reference and has_text and place_of(at) != place:
                place = place_of(at)
                yield Block("place", [Run(place_name(place, is_on_clay))])
            yield from _remarks(line.notes, above=True)
            if has_text or line.label:
                runs = list(self._line(line, language))
                if line.speaker and line.speaker != speaker:
                    runs[:0] = Run(line.speaker, role="speaker"), Run(" ")
                if at.line or (line.label and not at.section):
                    yield Block("line", runs, at.line or (line.label or "").strip("().:"))
                else:
                    label = at.section if at.section != section else None
                    label = cited if is_cited and cited.startswith(COUNTED) else label
                    yield Block("line" if has_signs and not at.section else "passage", runs, label or "")
                section, speaker, is_parted = at.section, line.speaker, False
            elif not (is_parted or has_signs or line is document.lines[-1]):
                is_parted = True  # a blank line ends a sentence or a stanza
                yield Block("passage")
            yield from _remarks(line.notes, above=False)
        yield from _remarks(document.notes)

    def _line(self, line: Line, language: str | None) -> Iterator[Run]:
        if line.signs and shows_glyphs(line):
            yield Run(render_glyphs(line.signs))
        elif line.signs:
            yield from sign_runs(line.signs, line.language or language, self._style)
        elif find_language(language or "").splitter:
            yield from typed_runs(line.text, line)
        else:
            for number, part in enumerate(_PROPOSAL.split(line.text.strip())):
                yield Run(part, role="model" if number % 2 else None)


def place_of(at: Reference) -> Reference:
    """What a heading says of a reference. The margin has the rest: the line, or else the section."""
    return replace(at, section=at.section if at.line else None, line=None)


def place_name(place: Reference, is_on_clay: bool) -> str:
    side = (place.side or "").rstrip("'")
    name = (_SIDES if is_on_clay else _SIDES_OF_SHEETS).get(side, side) + (place.side or "")[len(side) :]
    return " ".join(filter(None, (place.section, name, place.column and f"col. {place.column}")))


def _section(title: str, blocks: Iterable[Block]) -> list[Block]:
    own = list(blocks)
    return [Block("section", [Run(title)]), *own] if own else []


def _note_runs(note: Note) -> list[Run]:
    return [Run(text, is_italic) for text, is_italic in runs_of(note)]


def _remarks(notes: Iterable[Note] | None, above: bool | None = None) -> Iterator[Block]:
    for note in notes or ():
        if note.kind == "heading" and above in (None, note.above):
            yield Block("heading", _note_runs(note))
        elif note.kind == "state" and above in (None, note.above):
            yield Block("state", [Run("("), *_note_runs(note), Run(")")])


def _notes(document: Document, kind: Literal["translation", "note"]) -> Iterator[Block]:
    cited = [(label, line.notes) for label, line in cited_lines(document)]
    for label, notes in (("", document.notes), *cited):
        for note in notes or ():
            if note.kind == kind:
                until = BETWEEN_CITATIONS + note.until if label and note.until else ""
                yield Block(kind, _note_runs(note), label + until)
