"""Documents as tables, for `tsv` and `xlsx`: a row for each sign, word or respelt token."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from kalamos.document import Annotated, Document, Guess, Reference, Sentence, Sign, Token, Word, citation
from kalamos.document.parts import with_earlier
from kalamos.document.references import line_number
from kalamos.formats.restorations import cited as parallels
from kalamos.formats.restorations import listed_breaks
from kalamos.formats.table import module_of, report_of
from kalamos.formats.treebank.reading_marks import marked_reader
from kalamos.formats.treebank.rows import reading_model
from kalamos.languages.meanings import morphology
from kalamos.languages.words import read_plain_lines
from kalamos.options import ReadOptions, WriteOptions
from kalamos.scripts.cuneiform.render import pieces, plain_form
from kalamos.scripts.cuneiform.script import is_read_as_signs
from kalamos.scripts.cuneiform.spelling import spell
from kalamos.scripts.cuneiform.tokens import tokenise, words_by_sign

Cell = str | int | float | None
Row = Sequence[Cell]
Table = tuple[Sequence[str], Iterable[Row]]  # the header and the rows

_GUESS = ("probability", "model", "alternatives")
_WORD_FIELDS = ("lemma", "gloss", "pos", "tag", "head", "relation")
_MORE_WORD_FIELDS = ("sense", "features")
_EVERY_WORD_FIELD = (*_WORD_FIELDS, *_MORE_WORD_FIELDS)
_word_values = attrgetter(*_WORD_FIELDS)


class _Kind(NamedTuple):
    header: tuple[str, ...]
    rows: Callable[[Document, WriteOptions], Iterator[Row]]


def tables(documents: Iterable[Document], options: WriteOptions) -> Iterator[Table]:
    """One table, unless the documents are of different kinds."""
    kind: _Kind | None = None
    report = module_of(name) if (name := report_of(options.result)) else None

    def kind_of(document: Document) -> _Kind:
        nonlocal kind
        read_plain_lines(document, options.to(ReadOptions))
        possible = [_Kind(report.HEADER, report.rows)] if report else _kinds(document)
        kind = kind if kind in possible else possible[0]
        return kind

    filled = (d for d in documents if d.sentences or any(line.signs or line.text.strip() for line in d.lines))
    for found, group in groupby(filled, kind_of):
        yield (found.header, _rows(found, group, options))


def _rows(kind: _Kind, documents: Iterable[Document], options: WriteOptions) -> Iterator[Row]:
    """Sentences that have no id count on through the parts of a long text."""
    at = kind.header.index("sentence") if "sentence" in kind.header else 0
    for document, earlier in with_earlier(documents):
        for row in kind.rows(document, options):
            count = row[at]
            yield (*row[:at], count + earlier, *row[at + 1 :]) if earlier and isinstance(count, int) else row


def _kinds(document: Document) -> list[_Kind]:
    """The tables that can show a document, the most fitting first."""
    words = [word for sentence in document.sentences for word in sentence.words]
    is_tagged = any(word.guesses for word in words)
    if is_read_as_signs(document):
        return [_WORDS, _SIGNS] if is_tagged else [_SIGNS, _WORDS]
    if not document.sentences:
        return [_LINES]
    is_respelt = any(token.normal is not None for sentence in document.sentences for token in sentence.tokens)
    has_analysis = any(word.lemma or word.tag or word.pos or word.head is not None for word in words)
    if not has_analysis and not is_respelt and next(listed_breaks(document), None):
        return [_BREAKS]
    if not has_analysis and not is_respelt and words:
        return [_WORDS, _BREAKS]
    return [_TOKENS, _WORDS] if not words or (is_respelt and not has_analysis) else [_WORDS]


def alternatives(guess: Guess | None) -> str | None:
    candidates = guess.candidates if guess else ()
    return "; ".join(f"{candidate.value} {candidate.probability:.3f}" for candidate in candidates) or None


def _guess_cells(guess: Guess | None) -> Row:
    return (round(guess.probability, 4), guess.model, alternatives(guess)) if guess else (None, None, None)


def _place(document: Document, index: int | None) -> Cell:
    if index is None or not 0 <= index < len(document.lines):
        return None
    line = document.lines[index]
    return line.label or (line.reference and line.reference.line) or line_number(document, line, index)


def _models(holders: Iterable[Annotated]) -> str:
    return ", ".join({g.model: None for holder in holders if holder.guesses for g in holder.guesses.values()})


def _sign_rows(document: Document, options: WriteOptions) -> Iterator[Row]:
    words = words_by_sign(document)
    for index, line in enumerate(document.lines):
        start, cited = (document.id, _place(document, index)), citation(document, line) or None
        if not line.signs and line.text.strip():
            yield (*start, None, None, None, line.text, None, "not read", *[None] * 9, cited, None)
        signs = line.signs or []
        number = 1
        for piece in pieces(signs, options.style):
            sign = piece.sign
            origin = signs[piece.place]  # the gap, for a proposed sign
            held = words[index].get(piece.place)
            found = held.words if held else []
            written = f"{piece.before}{piece.text}{piece.behind}{piece.joiner}".strip()
            if isinstance(sign, Sign):
                what: Row = (
                    sign.glyph,
                    sign.reading and spell(sign.reading, options.style),
                    written,
                    sign.role,
                )
            else:
                what = (None, plain_form(sign), written, "gap")
            boundary = sign.guess("after")
            guess = sign.guess("reading") or origin.guess("proposal")
            yield (
                *start,
                number,
                *what,
                sign.state,
                round(guess.probability, 4) if guess else None,
                round(boundary.probability, 4) if boundary else None,
                _models([sign, origin]),
                alternatives(origin.guess("proposal")) or alternatives(guess),
                *(
                    " & ".join(getattr(word, name) or "" for word in found)
                    for name in ("lemma", "gloss", "pos")
                ),
                _models(found),
                (sign.language if isinstance(sign, Sign) else None) or line.language or document.language,
                cited,
                parallels(whole.evidence) if (whole := origin.guess("proposal")) else None,
            )
            number += piece.joiner.endswith(" ") or sign.after == " "


def _token_of(word: Word, sentence: Sentence) -> Token:
    return Token() if word.token is None else sentence.tokens[word.token]


def _word_rows(document: Document, options: WriteOptions) -> Iterator[Row]:
    tokenise(document)
    for count, sentence in enumerate(document.sentences, 1):
        places: dict[tuple[int | None, Reference | None], tuple[Cell, Cell]] = {}
        for number, word in enumerate(sentence.words, 1):
            token = _token_of(word, sentence)
            reader = reading_model(document, token)
            if not reader and (token.extra or word.extra):
                reader = marked_reader(token, word)
            if (at := (token.line, token.reference)) not in places:
                line = _place(document, token.line) or str(token.reference or "") or None
                places[at] = line, citation(document, sentence, token) or None
            line, cited = places[at]
            yield (
                *(document.id, line, sentence.id or count, number, token.text, word.form, token.normal),
                *_word_values(word),
                *_predicted(word, token, reader),
                *(cited, word.sense, word.features, morphology(document, word) or None),
                "yes" if word.is_unattested else None,
            )


def _predicted(word: Word, token: Token, reader: str | None) -> Row:
    """Which values are a model's, the least of their probabilities, the models, and the alternatives."""
    if not (word.guesses or token.guesses or reader):
        return "", None, "", ""
    names, least, others, guessed = ["reading"] * bool(reader), None, [], word.guesses or ()
    for name in _EVERY_WORD_FIELD:
        if name in guessed and (guess := word.guess(name)):
            names.append(name)
            least = guess.probability if least is None or guess.probability < least else least
            if guess.candidates:
                others.append(f"{name}: {alternatives(guess)}")
    names += ["normal"] * bool(token.guess("normal"))
    models = ", ".join(filter(None, (reader, _models([word, token]))))
    return " ".join(names), least and round(least, 4), models, " | ".join(others)


def _token_rows(document: Document, options: WriteOptions) -> Iterator[Row]:
    for count, sentence in enumerate(document.sentences, 1):
        for token in sentence.tokens:
            place = (document.id, _place(document, token.line), sentence.id or count)
            cited = citation(document, sentence, token) or None
            yield (*place, token.text, token.normal, *_guess_cells(token.guess("normal")), cited)


def _break_rows(document: Document, options: WriteOptions) -> Iterator[Row]:
    for listed in listed_breaks(document):
        cited = None if listed.line is None else citation(document, document.lines[listed.line]) or None
        for rank, own in enumerate(listed.candidates, 1):
            is_proposed = "yes" if listed.is_proposed and rank == 1 else "no"
            yield (
                *(document.id, _place(document, listed.line), listed.typed, rank, own.value, is_proposed),
                *(own.probability, listed.model, cited, parallels(own.evidence)),
            )


def _line_rows(document: Document, options: WriteOptions) -> Iterator[Row]:
    for index, line in enumerate(document.lines):
        yield (document.id, _place(document, index), line.text, citation(document, line) or None)


_SIGNS = _Kind(
    (
        *("text", "line", "word", "glyph", "reading", "written", "role", "state"),
        *("probability", "boundary_probability", "model", "alternatives"),
        *("lemma", "gloss", "pos", "lemma_model", "language", "reference", "parallels"),
    ),
    _sign_rows,
)
_WORDS = _Kind(
    (
        *(
            "text",
            "line",
            "sentence",
            "word",
            "written",
            "form",
            "normal",
            *_WORD_FIELDS,
            "predicted",
            *_GUESS,
        ),
        *("reference", *_MORE_WORD_FIELDS, "morphology", "unattested"),
    ),
    _word_rows,
)
_TOKENS = _Kind(("text", "line", "sentence", "written", "normal", *_GUESS, "reference"), _token_rows)
_BREAKS = _Kind(
    (
        *("text", "line", "break", "rank", "completion", "proposed"),
        *("probability", "model", "reference", "parallels"),
    ),
    _break_rows,
)
_LINES = _Kind(("text", "line", "written", "reference"), _line_rows)
