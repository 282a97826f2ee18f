"""A text as the page shows it: rows of cells, a cell for each written word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kalamos.corpus.store.texts import Stored
from kalamos.document import Annotated, Document, Gap, Guess, Line, Sentence, Sign, citation
from kalamos.languages.meanings import is_meaning, meaning, morphology
from kalamos.languages.years import shown_fact
from kalamos.schemes import scheme_of
from kalamos.scripts.cuneiform.lines import UNKNOWN
from kalamos.scripts.cuneiform.parse import FAULT
from kalamos.scripts.cuneiform.render import pieces, without_braces
from kalamos.scripts.cuneiform.tokens import word_spans
from kalamos.scripts.latin.prose import modern_text, modern_words
from kalamos.workbench.editing.choices import Parallel, parallels_of
from kalamos.workbench.editing.passages import sentences_on
from kalamos.workbench.editing.rewriting import typed_text
from kalamos.workbench.kinds import (
    Kind,
    formats_of,
    has_trees,
    kind_of,
    tag_places,
    tasks_of,
)
from kalamos.workbench.library import ABOUT, RANGE
from kalamos.workbench.models import AvailableModels


@dataclass(slots=True)
class SignView:
    index: int  # in its line; the signs proposed for a gap share its index
    glyph: str
    before: str
    text: str
    behind: str  # closing marks, and the joiner
    role: str | None  # "gap" for a gap
    state: str
    sure: float | None  # the least of a model's probabilities; None where every value is a person's


@dataclass(slots=True)
class WordView:
    unit: int
    index: int
    form: str
    lemma: str | None
    unattested: bool  # a lemma that the model made up
    normal: str | None
    gloss: str | None
    grammar: str  # in plain words where the tag set is known
    head: int | None
    relation: str | None
    function: str | None  # the relation in plain words
    sure: float | None
    sure_of_head: float | None


@dataclass(slots=True)
class Cell:
    text: str = ""  # empty for an ellipsis node
    after: str = " "
    label: str | None = None  # of the line that starts here
    token: int | None = None
    normal: str | None = None
    sure: float | None = None  # of `normal`
    original: str | None = None  # the scribe's spelling, where `text` is an editor's
    modern: str = ""  # with the space after it; empty for a token that is joined to the last
    signs: list[SignView] = field(default_factory=list)
    words: list[WordView] = field(default_factory=list)


@dataclass(slots=True)
class Remark:
    kind: str  # "state" (a `$` line), "heading", "note" or "translation"
    text: str
    above: bool


@dataclass(slots=True)
class Row:
    """A cuneiform line, or else a sentence."""

    number: int
    label: str
    cells: list[Cell]
    text: str = ""  # of a line that has no signs
    fault: str | None = None
    remarks: list[Remark] = field(default_factory=list)


@dataclass(slots=True)
class Fact:
    value: str
    sure: float | None
    shares: list[tuple[str, float]]  # the values that the model weighed; years are in their order
    evidence: list[Parallel]  # words of the text, and then texts like it


@dataclass
class TextView:
    """After an edit, `rows` and `trees` may hold only those that changed."""

    name: str
    revision: int
    language: str | None
    kind: Kind
    about: dict[str, Fact]
    remarks: list[Remark]
    tag_places: Sequence[tuple[str, dict[str, str]]]  # where a tag has a letter for each
    relations: dict[str, str]  # its scheme's, in plain words
    can_undo: bool
    can_redo: bool
    can_rewrite: bool
    tasks: list[str]
    formats: list[str]
    count: int
    rows: list[Row]
    # The sentences of a text that is shown by line and has trees too.
    tree_count: int
    trees: list[Row]
    notices: list[str]


def view_of(
    stored: Stored,
    models: AvailableModels,
    notices: list[str],
    lines: set[int] | None,
    sentences: set[int] | None,
) -> TextView:
    """`lines` and `sentences` are those to show, or None for all."""
    document, kind = stored.document, kind_of(stored.document)
    by_line, total = kind == "cuneiform", len(document.sentences)
    units = range(total) if sentences is None else sorted(sentences)
    trees = [_sentence_row(document, unit) for unit in units] if not by_line or has_trees(document) else None
    guesses = {key: document.guess(key) for key in (*ABOUT, RANGE) if document.meta.get(key)}
    return TextView(
        stored.name,
        stored.revision,
        document.language,
        kind,
        {key: _fact(shown_fact(key, document.meta[key]), guess) for key, guess in guesses.items()},
        _remarks(document),
        tag_places(document),
        dict(scheme_of(document).relations),
        stored.can_undo,
        stored.can_redo,
        typed_text(document) is not None,
        [task.name for task in tasks_of(document, models)],
        formats_of(document),
        len(document.lines) if by_line else total,
        _line_rows(document, None if sentences is None else lines) if by_line else trees or [],
        total if by_line and trees is not None else 0,
        trees or [] if by_line else [],
        notices,
    )


def sureness(*items: Annotated) -> float | None:
    """A word has many meanings, so doubt about its gloss counts only where nothing else is guessed."""
    guesses = [
        (field, guess) for item in items for field in item.guesses or () if (guess := item.guess(field))
    ]
    counted = [one for one in guesses if one[0] not in ("gloss", "sense")] or guesses
    return round(min(guess.probability for _, guess in counted), 4) if counted else None


def _fact(value: str, guess: Guess | None) -> Fact:
    if guess is None:
        return Fact(value, None, [], [])
    return Fact(
        value, guess.probability, [(c.value, c.probability) for c in guess.candidates], parallels_of(guess)
    )


def _remarks(holder: Document | Line) -> list[Remark]:
    return [Remark(note.kind, note.text, note.above) for note in holder.notes or ()]


def _line_rows(document: Document, numbers: set[int] | None) -> list[Row]:
    wanted = range(len(document.lines)) if numbers is None else sorted(numbers)
    units = range(len(document.sentences)) if numbers is None else sentences_on(document, numbers)
    words = _words_by_start(document, units)
    return [_line_row(document, number, words) for number in wanted]


def _words_by_start(document: Document, units: Iterable[int]) -> dict[tuple[int, int], list[WordView]]:
    found = defaultdict(list)
    for unit in units:
        sentence = document.sentences[unit]
        for index, word in enumerate(sentence.words):
            token = None if word.token is None else sentence.tokens[word.token]
            if token and token.signs and token.line is not None:
                found[token.line, token.signs[0]].append(_word_view(document, unit, index))
    return found


def _line_row(document: Document, number: int, words: dict[tuple[int, int], list[WordView]]) -> Row:
    line = document.lines[number]
    label = citation(document, line) or str(number + 1)
    if not line.signs:
        return Row(number, label, [], line.text, (line.extra or {}).get(FAULT), _remarks(line))
    views = _sign_views(line.signs)
    unknown = [
        sign.extra[UNKNOWN]
        for sign in line.signs
        if UNKNOWN in (sign.extra or ()) and isinstance(sign, Sign) and not sign.glyph and sign.extra
    ]
    cells = [
        Cell(signs=[v for own in views[start:stop] for v in own], words=words.get((number, start), []))
        for start, stop in word_spans(line.signs)
    ]
    return Row(number, label, cells, "", "; ".join(unknown) or None, _remarks(line))


def _sign_views(signs: list[Sign | Gap]) -> list[list[SignView]]:
    written = iter(pieces(signs, "oracc"))
    views = []
    for index, sign in enumerate(signs):
        own = []
        for shown in sign.proposal if isinstance(sign, Gap) and sign.proposal else (sign,):
            piece = next(written)
            before, behind = piece.ahead + piece.before, piece.behind + piece.joiner
            glyph, text, role = "", piece.text, "gap"
            if isinstance(shown, Sign):
                glyph, text, role = shown.glyph, text if shown.reading else "", shown.role or ""
                if role in ("determinative", "complement"):  # the page raises these
                    before, behind = without_braces(before), without_braces(behind)
            behind = behind.rstrip() if shown is sign else behind
            own.append(SignView(index, glyph, before, text, behind, role, shown.state, sureness(sign, shown)))
        views.append(own)
    return views


def _sentence_row(document: Document, unit: int) -> Row:
    sentence = document.sentences[unit]
    cells = [
        Cell(token.text, token.after, None, index, token.normal, sureness(token), token.original)
        for index, token in enumerate(sentence.tokens)
    ]
    # The very pieces that a file is made of, so that the page cannot show another text.
    start = 0
    for joined in modern_words(sentence.tokens):
        cells[start].modern = modern_text(joined)
        start += len(joined)
    last = _last_line(document.sentences[unit - 1]) if unit else None
    remarks = []
    for cell, token in zip(cells, sentence.tokens, strict=True):
        if token.line not in (None, last) and token.line is not None:
            cell.label, last = document.lines[token.line].label, token.line
            remarks += _remarks(document.lines[token.line])
    for index, word in enumerate(sentence.words):
        if word.token is None:
            cells.append(Cell())
        cells[-1 if word.token is None else word.token].words.append(_word_view(document, unit, index))
    label = citation(document, sentence) if sentence.reference else ""
    return Row(unit, label or str(unit + 1), cells, remarks=remarks)


def _last_line(sentence: Sentence) -> int | None:
    return sentence.tokens[-1].line if sentence.tokens else None


def _word_view(document: Document, unit: int, index: int) -> WordView:
    sentence = document.sentences[unit]
    word = sentence.words[index]
    token = None if word.token is None else sentence.tokens[word.token]
    own = [token] if token and token.signs else []  # a normalisation goes with its word's analysis
    head = word.guess("head")
    gloss = meaning(document, word)
    grammar = morphology(document, word)
    return WordView(
        unit,
        index,
        word.form,
        word.lemma,
        word.is_unattested,
        own[0].normal if own else None,
        gloss if is_meaning(gloss, word) else None,
        grammar if word.tag or word.pos in (None, grammar) else f"{word.pos} {grammar}",
        word.head,
        word.relation,
        word.relation and scheme_of(document).describe_relation(word.relation),
        sureness(word, *own),
        round(head.probability, 4) if head else None,
    )
