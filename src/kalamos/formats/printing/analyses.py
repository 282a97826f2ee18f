"""What is printed of a text's words: its normalisation, its apparatus, or an interlinear analysis."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from kalamos.document import Document, Guessed, Token, Word, citation
from kalamos.errors import KalamosError
from kalamos.formats.printing.blocks import Block, Run, Slot
from kalamos.formats.printing.signs import sign_runs, typed_runs
from kalamos.formats.printing.texts import cited_lines, is_counted
from kalamos.languages import find_language, language_of, script_of
from kalamos.languages.meanings import morphology
from kalamos.options import Style
from kalamos.scripts.cuneiform.bound import marks_around
from kalamos.scripts.cuneiform.parse import has_underscores, parse_signs
from kalamos.scripts.cuneiform.script import CUNEIFORM
from kalamos.scripts.cuneiform.tokens import (
    NOT_LEMMATISED,
    Written,
    is_rest_of_a_word,
    signs_of_word,
    written_in,
)
from kalamos.scripts.greek.apparatus import is_editors
from kalamos.scripts.greek.script import GREEK
from kalamos.scripts.latin.prose import is_respelt, modern_spelling

NO_VALUE = "–"
ONE_H = str.maketrans("hH", "ḫḪ")


def tokens_of(document: Document) -> list[tuple[Token, list[Word]]]:
    """In the order by which a `Slot` counts them."""
    return [(held.token, held.words) for s in document.sentences for held in written_in(s) if held.token]


def word_runs(written: str, language: str | None, style: Style = "print") -> list[Run]:
    """A transliterated word in type; any other as it is."""
    with suppress(KalamosError):
        if signs := parse_signs(written, language, has_underscores(written)):
            return list(sign_runs(signs, language, style))
    return [Run(written)]


class Analyses:
    def __init__(self, document: Document, style: Style) -> None:
        self._document, self._style = document, style
        self._script, self._language = script_of(document), language_of(document)
        self._tokens = tokens_of(document)
        has_counts = is_counted(document)
        self._labels = [
            cited if has_counts else citation(document, line) for cited, line in cited_lines(document)
        ]
        self._spelling = ONE_H if self._script is CUNEIFORM and style == "print" else {}
        self._is_italic = self._script is CUNEIFORM and self._language != "sux"

    def normalisation(self) -> Iterator[Block]:
        numbered = [(number, token) for number, (token, _) in enumerate(self._tokens)]
        if self._script is GREEK:
            # The text's own apparatus is among its notes.
            numbered = [(n, token) for n, token in numbered if is_respelt(token) and not is_editors(token)]
        if not any(is_respelt(token) for _, token in numbered):
            return
        title = {GREEK: "Apparatus", CUNEIFORM: "Normalisation"}.get(self._script, "Modern spelling")
        yield Block("section", [Run(title)])
        around = (
            list(marks_around(self._document, [t for _, t in numbered])) if self._script is CUNEIFORM else []
        )
        for line, group in groupby(numbered, lambda pair: pair[1].line):
            own = list(group)
            label = "" if line is None else self._labels[line]
            if self._script is GREEK:
                yield Block("normalisation", list(self._apparatus(own)), label)
            elif self._script is not CUNEIFORM or any(token.normal for _, token in own):
                yield Block("normalisation", list(self._running(own, around)), label)

    def _apparatus(self, tokens: Sequence[tuple[int, Token]]) -> Iterator[Run]:
        for place, (number, token) in enumerate(tokens):
            if token.normal:
                written = [token.text]
                while number + len(written) < len(self._tokens):
                    if (joined := self._tokens[number + len(written)][0]).normal != "":
                        break
                    written.append(joined.text)
                yield Run(f"{'; ' * bool(place)}{' '.join(written)}: l. ")
            yield self._normal(number, token)

    def _running(
        self, tokens: Sequence[tuple[int, Token]], around: Sequence[tuple[str, str]]
    ) -> Iterator[Run]:
        for place, (number, token) in enumerate(tokens, 1):
            if self._script is CUNEIFORM and token.normal is None:
                is_number = token.text[:1].isdecimal()
                yield Run(token.text if is_number else "…", slot=Slot(number, "normal"))
            else:
                before, after = around[number] if around else ("", "")
                yield from [Run(before)] * bool(before)
                yield self._normal(number, token)
                yield from [Run(after)] * bool(after)
            if place < len(tokens) and tokens[place][1].normal != "" and (place > 1 or token.normal != ""):
                yield Run(" " if token.after or modern_spelling(token).endswith(" ") else "")

    def _normal(self, number: int, token: Token) -> Run:
        text = token.text if token.normal is None else token.normal.translate(self._spelling)
        run = Run(text, self._is_italic, slot=Slot(number, "normal"))
        return _marked(run, token, "normal") if is_respelt(token) or self._script is CUNEIFORM else run

    def interlinear(self) -> Iterator[Block]:
        done = 0
        for sentence in self._document.sentences:
            written = written_in(sentence)
            table = [
                self._rows(n, held) for n, held in enumerate(written, done) if not is_rest_of_a_word(held)
            ]
            done += len(written)
            shown = [
                row
                for row, cells in enumerate(zip(*table, strict=True))
                if any(run.text.strip(f"{NO_VALUE} +") for cell in cells for run in cell)
            ]
            if len(shown) > 1:
                columns = [[column[row] for row in shown] for column in table]
                first = sentence.tokens[0].line
                label = citation(self._document, sentence) or ("" if first is None else self._labels[first])
                yield Block("interlinear", (), label, columns)

    def _rows(self, number: int, held: Written) -> list[list[Run]]:
        token = held.token or Token()
        has_letters = not self._script.is_punctuation(token.text)
        nothing = [Run(NO_VALUE, slot=Slot(number, "normal"))] * has_letters
        is_normalised = token.normal is not None and (has_letters or is_respelt(token))
        rows = [self._written(token, held.words), [self._normal(number, token)] if is_normalised else nothing]
        for field in ("lemma", "meaning", "grammar"):
            cell: list[Run] = []
            for place, word in enumerate(held.words if has_letters else ()):
                star = "*" * (field == "lemma" and word.is_unattested)
                cell += (Run(" + " * bool(place) + star), self._value(word, field, number, place))
            rows.append(cell)
        return rows

    def _written(self, token: Token, words: Sequence[Word]) -> list[Run]:
        if self._script is not CUNEIFORM:
            return [Run(token.text)]
        line = None if token.line is None else self._document.lines[token.line]
        if line and line.signs and token.signs:
            language = line.language or self._language
            runs = sign_runs(signs_of_word(self._document, token, words), language, self._style)
            return [run for run in runs if run.role != "markup"]
        if find_language(self._language or "").splitter:
            return list(typed_runs(token.text, line))
        return word_runs(token.text, self._language, self._style)

    def _value(self, word: Word, row: str, token: int, place: int) -> Run:
        if row == "grammar":
            text = morphology(self._document, word)
            field = next(
                (name for name in ("tag", "features") if word.guess(name)), "tag" if word.tag else "pos"
            )
            return _marked(Run(NO_VALUE if text in NOT_LEMMATISED else text), word, field)
        field = row if row == "lemma" else "sense" if word.sense else "gloss"
        text = getattr(word, field) or ""
        if row == "lemma":
            text = text.translate(self._spelling)
        elif text.isdecimal():  # ORACC numbers its names where other words have a gloss
            text = ""
        is_italic = row == "lemma" and self._is_italic
        return _marked(Run(text or NO_VALUE, is_italic, slot=Slot(token, field, place)), word, field)


def _marked(run: Run, holder: Guessed, field: str) -> Run:
    is_models = holder.guess(field) and run.text != NO_VALUE
    return Run(run.text, run.italic, role="model" if is_models else None, slot=run.slot)
