"""The body of the HTML edition: glyphs over readings over lemmas, or words over their analyses."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from kalamos.document import (
    SURE,
    Annotated,
    Document,
    Gap,
    Guess,
    Line,
    Note,
    Sentence,
    Sign,
    Token,
    Word,
    citation,
)
from kalamos.document.notes import runs_of
from kalamos.formats.dating.picture import dating_html
from kalamos.formats.restorations import listed_breaks
from kalamos.formats.tables.rows import alternatives
from kalamos.formats.treebank.reading_marks import marked_reader
from kalamos.languages.meanings import morphology
from kalamos.languages.years import shown_fact
from kalamos.options import Style
from kalamos.scripts.cuneiform.render import Piece, pieces, without_braces
from kalamos.scripts.cuneiform.spelling import SUPERSCRIPT
from kalamos.scripts.cuneiform.tokens import Written, word_spans, words_by_sign

_FACTS = ("author", "project", "object", "period", "date", "genre", "place", "dialect")
_KEY = {
    "restored": "[a] lost, and restored by the editor",
    "damaged": "⸢a⸣ partly preserved",
    "omitted": "&lt;a&gt; left out by the scribe",
    "excised": "&lt;&lt;a&gt;&gt; written in error",
    "unread": '<span class="unread">AD</span> a sign that is named but not read',
    "proposed": '<span class="proposed">‡a</span> lost, and proposed by a model: not evidence',
    "machine": '<span class="machine">a</span> given by a model, not by the editor',
    "divided": "Word divisions that the input lacked are a model's",
    "unsure": '<span class="unsure">a</span><span class="chance">62%</span> given by a model that is unsure',
}


class Edition:
    """Writes articles, and remembers which marks and models the key must explain."""

    def __init__(self, style: Style | None) -> None:
        self._style: Style = style or "oracc"
        self.has_glyphs = False
        self._document = Document()
        self._used: set[str] = set()
        self._models: dict[str, None] = {}

    def article(self, document: Document) -> str:
        self._document = document
        if any(line.signs for line in document.lines):
            words = words_by_sign(document)
            body = "".join(
                self._line(line, citation(document, line), words[index])
                for index, line in enumerate(document.lines)
            )
        elif document.sentences:
            body = "".join(self._sentences(document))
        else:
            body = "".join(self._line(line, citation(document, line), {}) for line in document.lines)
        body += self._completions(document)
        language = f' lang="{escape(document.language)}"' if document.language else ""
        head = _heading(document) + dating_html(document)
        return f"<article{language}>\n{head}{body}{_notes(document.notes)}</article>\n"

    def _completions(self, document: Document) -> str:
        """A model's completions of each break, as far as they have parallels."""
        rows = []
        for listed in listed_breaks(document):
            line = None if listed.line is None else document.lines[listed.line]
            place = (line and citation(document, line)) or ("" if listed.line is None else listed.line + 1)
            for rank, own in enumerate(own for own in listed.candidates if own.evidence):
                is_proposed = listed.is_proposed and own is listed.candidates[0]
                text = self._of_model(escape(own.value), "proposed", listed.model, listed.model)
                cited = (f"<cite>{escape(one.source)}</cite> {escape(one.passage)}" for one in own.evidence)
                cells = ("", "") if rank else (escape(str(place)), escape(listed.typed))
                chance = f"{own.probability:.0%}{'' if is_proposed else ', not proposed'}"
                rows.append(
                    "".join(f"<td>{cell}</td>" for cell in (*cells, text, chance, "<br>".join(cited)))
                )
        caption = "<caption>A model's completions, and their parallels</caption>"
        table = "".join(f"<tr>{row}</tr>\n" for row in rows)
        return f'<table class="completions">{caption}\n{table}</table>\n' if rows else ""

    def key(self) -> str:
        entries = [text for name, text in _KEY.items() if name in self._used]
        if self._models:
            entries.append(f"Models: {escape(', '.join(self._models))}")
        return f"<footer>{''.join(f'<p>{entry}</p>' for entry in entries)}</footer>\n" if entries else ""

    def _line(self, line: Line, label: str, words: dict[int, Written]) -> str:
        if line.signs:
            row = _row(label, "".join(self._words(line.signs, words)))
        else:
            row = _row(label, _prose(line.text)) if line.text.strip() else ""
        return _notes(line.notes, above=True) + row + _notes(line.notes, above=False)

    def _sentences(self, document: Document) -> Iterator[str]:
        """The notes of a line go with the first sentence that reaches it."""
        done = 0
        for number, sentence in enumerate(document.sentences, 1):
            stop = max([done, *(token.line + 1 for token in sentence.tokens if token.line is not None)])
            lines = document.lines[done : stop if number < len(document.sentences) else None]
            notes, done = [note for line in lines for note in line.notes or ()], stop
            row = self._sentence(sentence, citation(document, sentence) or sentence.id or str(number))
            yield _notes(notes, above=True) + row + _notes(notes, above=False)

    def _words(self, signs: Sequence[Sign | Gap], words: dict[int, Written]) -> Iterator[str]:
        stacks: list[str] = []
        held: Written | None = None
        written = pieces(signs, self._style, half_brackets=True)
        stops = {stop for _, stop in word_spans(signs)}
        for piece in written:
            if piece.ahead:
                yield f'<div class="word">{_stack("", "", escape(piece.ahead.strip()))}</div>'
            stacks.append(self._sign(piece, signs[piece.place]))
            held = held or words.get(piece.place)
            ends_word = piece.place + 1 in stops and isinstance(signs[piece.place], Sign)
            if ends_word or piece.joiner.endswith(" ") or piece is written[-1]:
                analysis = self._analysis(held.words, held.token) if held else ""
                yield f'<div class="word"><div class="signs">{"".join(stacks)}</div>{analysis}</div>'
                stacks, held = [], None

    def _sign(self, piece: Piece, origin: Sign | Gap) -> str:
        sign = piece.sign
        self._used.add(sign.state)
        self.has_glyphs = True
        if (boundary := sign.guess("after")) and not sign.guess("reading"):
            self._used.add("divided")
            self._models[boundary.model] = None
        before, text, behind = (piece.before.replace("$", ""), escape(piece.text), piece.behind)
        if isinstance(sign, Gap):
            return _stack(sign.state, "", f"{escape(before)}{text}{escape(behind + piece.joiner.rstrip())}")
        if sign.reading is None:
            text = ""
        elif sign.role:
            self._used.add(sign.role)
            text = f'<span class="{sign.role}">{text}</span>'
        text = self._marked(text, sign.guess("reading") or origin.guess("proposal"))
        if sign.role in ("determinative", "complement") and not re.match(SUPERSCRIPT, piece.text):
            before, behind, text = (without_braces(before), without_braces(behind), f"<sup>{text}</sup>")
        # A sign that the scribe left out is not on the tablet.
        glyph = "" if sign.state == "omitted" else sign.glyph
        return _stack(sign.state, glyph, f"{escape(before)}{text}{escape(behind + piece.joiner.rstrip())}")

    def _sentence(self, sentence: Sentence, label: str) -> str:
        has_tree = any(word.head is not None for word in sentence.words)
        numbers = {id(word): place for place, word in enumerate(sentence.words, 1)}
        held: list[list[Word]] = [[] for _ in sentence.tokens]
        elided: list[Word] = []
        for word in sentence.words:
            (elided if word.token is None else held[word.token]).append(word)
        columns = [*zip(sentence.tokens, held, strict=True), *((Token(word.form), [word]) for word in elided)]
        cells = []
        for token, words in columns:
            places = " ".join(str(numbers[id(word)]) for word in words) if has_tree else ""
            place = f' <span class="grammar">{places}</span>' if places else ""
            analysis = self._analysis(words, token)
            written = escape(token.text)
            if reader := marked_reader(token, *words):
                written = self._of_model(written, "machine", reader, reader)
            cells.append(f'<div class="word"><span>{written}{place}</span>{analysis}</div>')
        return _row(label, "".join(cells))

    def _analysis(self, words: Sequence[Word], token: Token | None) -> str:
        """The rows under a written word. Its clitics share each row."""
        rows = []
        if token and token.normal not in (None, token.text):
            rows.append(("normal", self._value(token, "normal") or "←"))
        meaning = ["gloss", "sense"] if any(word.sense != word.gloss for word in words) else ["gloss"]
        for kind, fields in (("lemma", ["lemma"]), ("gloss", meaning), ("grammar", ["pos", "tag"])):
            space = " · " if kind == "gloss" else " "
            values = (
                space.join(filter(None, (self._value(word, name) for name in fields))) for word in words
            )
            rows.append((kind, " + ".join(filter(None, values))))
        rows.append(("grammar morphology", " + ".join(filter(None, map(self._morphology, words)))))
        arcs = (
            f"{self._value(w, 'relation')} → {self._value(w, 'head')}" for w in words if w.head is not None
        )
        rows.append(("grammar", " + ".join(arcs)))
        return "".join(f'<span class="{kind}">{text}</span>' for kind, text in rows if text)

    def _morphology(self, word: Word) -> str:
        """Its chance stands beside the tag."""
        described = morphology(self._document, word)
        if described in ("", word.tag, word.pos) or not any(map(str.isalnum, word.form)):
            return ""
        guess = word.guess("tag") or word.guess("features")
        return (
            self._of_model(escape(described), "machine", guess.model, guess.model)
            if guess
            else escape(described)
        )

    def _value(self, holder: Annotated, field: str) -> str:
        value = getattr(holder, field)
        # ORACC numbers its names where other words have a gloss.
        is_empty = value in (None, "") or (field in ("gloss", "sense") and value.isdecimal())
        return "" if is_empty else self._marked(escape(str(value)), holder.guess(field))

    def _marked(self, text: str, guess: Guess | None) -> str:
        if guess is None:
            return text
        kind = "unsure" if guess.probability < SURE else "machine"
        title = f"{guess.model}: {alternatives(guess) or f'{guess.probability:.3f}'}"
        if guess.unattested:
            text, title = f"*{text}", f"{title}; no dictionary has this lemma"
        chance = f'<span class="chance">{int(100 * guess.probability)}%</span>' if kind == "unsure" else ""
        return self._of_model(text, kind, guess.model, title) + chance

    def _of_model(self, text: str, kind: str, model: str, title: str) -> str:
        self._used.add(kind)
        self._models[model] = None
        return f'<span class="{kind}" title="{escape(title)}">{text}</span>'


def _heading(document: Document) -> str:
    meta = document.meta
    title = meta.get("title") or ("" if document.source and document.source.format == "text" else document.id)
    facts = [document.id] * (title not in ("", document.id))
    facts += [shown_fact(key, meta[key]) for key in _FACTS if meta.get(key)]
    about = f'<p class="about">{escape(" · ".join(facts))}</p>\n' if facts else ""
    return (f"<h2>{escape(title)}</h2>\n" if title else "") + about


def _notes(notes: Sequence[Note] | None, above: bool | None = None) -> str:
    return "".join(_note(note) for note in notes or () if above in (None, note.above))


def _note(note: Note) -> str:
    text = "".join(f"<i>{escape(run)}</i>" if is_italic else escape(run) for run, is_italic in runs_of(note))
    until = f' <span class="grammar">(to {escape(note.until)})</span>' if note.until else ""
    language = f' lang="{escape(note.language)}"' if note.language else ""
    return f'<p class="{note.kind}"{language}>{text}{until}</p>\n'


def _row(label: str | None, words: str) -> str:
    margin = f'<div class="label">{escape(label or "")}</div>'
    return f'<div class="line">{margin}<div class="words">{words}</div></div>\n'


def _prose(text: str) -> str:
    return f'<p class="prose">{escape(text)}</p>'


def _stack(state: str, glyph: str, reading: str) -> str:
    kind = "" if state in ("", "preserved") else f" {state}"
    return (
        f'<span class="sign{kind}"><span class="glyph">{escape(glyph)}</span>'
        f'<span class="reading">{reading}</span></span>'
    )
