"""Groups a document's signs into the words that lemmas and tags belong to."""

from collections.abc import Iterator, Sequence

from kalamos.document import Document, Gap, Sentence, Sign, Token, Word
from kalamos.writing.cuneiform.render import plain_form, render_signs


def word_spans(signs: Sequence[Sign | Gap]) -> Iterator[tuple[int, int]]:
    """Where each word starts and stops. A gloss in `{{ }}` is a word of its own."""
    start = 0
    for stop, sign in enumerate(signs, 1):
        if (
            sign.after == " "
            or stop == len(signs)
            or (not sign.after and ("}}" in (sign.typed or "") or "{{" in (signs[stop].typed or "")))
        ):
            yield start, stop
            start = stop


def word_form(signs: Sequence[Sign | Gap]) -> str:
    """The corrected word in ORACC's style, without brackets: `<<li>>` is left out, and `<a>` is not."""
    parts: list[str] = []
    for sign in signs:
        if sign.state == "excised":
            continue
        if parts and not parts[-1] and (sign.typed or "").startswith("<("):
            parts = []  # `MIN<(šar-ru)>`: the ditto sign stands for the word
        parts += (plain_form(sign).removeprefix("$"), sign.after or "")
    return "".join(parts[:-1])


def sentence_of(signs: Sequence[Sign | Gap], line: int, label: str | None = None) -> Sentence:
    """The words of one line. A token that the editor struck out whole, or punctuation, has no word."""
    sentence = Sentence(id=label)
    for start, stop in word_spans(signs):
        written = signs[start:stop]
        first = next((sign for sign in written if isinstance(sign, Sign)), None)
        form = word_form(written)
        if form and not (first and first.role == "punctuation"):
            sentence.words.append(
                Word(form, len(sentence.tokens), language=first.language if first else None)
            )
        sentence.tokens.append(Token(_token_text(written), " ", line, (start, stop)))
    if sentence.tokens:
        sentence.tokens[-1].after = "\n"
    return sentence


def tokenise(document: Document) -> None:
    """Give a document with no sentences one for each line: cuneiform marks no others."""
    if document.sentences:
        return
    for index, line in enumerate(document.lines):
        if line.signs:
            sentence = sentence_of(line.signs, index, line.label)
            for word in sentence.words:
                word.language = word.language or line.language
            document.sentences.append(sentence)


def _token_text(signs: Sequence[Sign | Gap]) -> str:
    """A word as typed, without the asides and shifts around it."""
    alone = [sign.__copy__() for sign in signs]
    for sign in alone:
        sign.extra = None
        if isinstance(sign, Sign):
            sign.language = None
    return render_signs(alone)
