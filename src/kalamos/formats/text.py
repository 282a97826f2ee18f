"""Plain text. Its reader only cuts lines: the task decides what script they are in."""

from collections.abc import Iterable, Iterator, Sequence

from kalamos.document import Document, Line, Span, Token
from kalamos.formats.sources import InputFile
from kalamos.formats.splice import splice
from kalamos.options import Options
from kalamos.writing.prose import respell_broken

# A long file is read as several documents of about this many characters, so that memory stays flat.
PART = 16_000


def read(file: InputFile, options: Options) -> Iterator[Document]:
    part: list[str] = []
    size, first_line = 0, 1
    for line in file.lines():
        part.append(line)
        size += len(line)
        # Cut where a paragraph or a sentence ends, if one does in time.
        if size >= PART and (line.rstrip()[-1:] in ".!?\u037e" or size >= 2 * PART):
            yield document_of(file, part, first_line)
            first_line += len(part)
            part, size = [], 0
    if part:
        yield document_of(file, part, first_line)


def document_of(file: InputFile, raw_lines: Sequence[str], first_line: int = 1) -> Document:
    lines = []
    offset = 0
    for number, raw in enumerate(raw_lines, first_line):
        text = raw.rstrip("\r\n")
        lines.append(Line(text, number=number, span=(offset, offset + len(text))))
        offset += len(raw)
    name = file.stem
    source = file.source("text", "".join(raw_lines), first_line)
    return Document(name if first_line == 1 else f"{name}:{first_line}", lines=lines, source=source)


def write(documents: Iterable[Document], options: Options) -> Iterator[str]:
    is_open = False
    for document in documents:
        text = (
            _cuneiform(document, options) if any(line.signs for line in document.lines) else _prose(document)
        )
        if text:
            yield "\n" + text if is_open else text
            is_open = text[-1] not in "\r\n"


def _cuneiform(document: Document, options: Options) -> str:
    from kalamos.formats.cuneiform_text import write_lines

    return "".join(write_lines(document, options))


def _prose(document: Document) -> str:
    source = document.source
    changed = [token for sentence in document.sentences for token in sentence.tokens if is_respelt(token)]
    if source and source.format == "text" and all(token.span for token in changed):
        return splice(source.text, _respellings(document, source.text))
    if document.lines and not changed:
        return "".join(
            f"{line.label} {line.text}\n" if line.label else f"{line.text}\n" for line in document.lines
        )
    return "".join(f"{_joined(sentence.tokens).rstrip()}\n" for sentence in document.sentences)


def modern_lines(document: Document) -> list[str]:
    """Each line in its modern spelling. A word that runs on is whole in the line where it starts."""
    tokens: list[list[Token]] = [[] for _ in document.lines]
    for sentence in document.sentences:
        for token in sentence.tokens:
            if token.line is not None:
                tokens[token.line].append(token)
    return [
        _joined(own).strip() if any(map(is_respelt, own)) else line.text
        for line, own in zip(document.lines, tokens, strict=True)
    ]


def is_respelt(token: Token) -> bool:
    return token.normal is not None and token.normal != token.text


def modern_words(tokens: Sequence[Token]) -> list[list[Token]]:
    """Each token, with those that are joined to it."""
    words: list[list[Token]] = []
    for token in tokens:
        if token.normal == "" and words:
            words[-1].append(token)
        else:
            words.append([token])
    return words


def modern_spelling(token: Token) -> str:
    """What to write for a token. An elided word that is written out needs the space that it lacked."""
    if token.normal is None:
        return token.text
    written_out = not token.after and token.text[-1:] in ("'", "’") and token.normal[-1:].isalpha()
    return f"{token.normal} " if written_out else token.normal


def _respellings(document: Document, source: str) -> Iterator[tuple[Span, str]]:
    for sentence in document.sentences:
        for place, token in enumerate(sentence.tokens):
            if token.span and is_respelt(token):
                (start, stop), normal = token.span, modern_spelling(token)
                previous = sentence.tokens[place - 1].span
                if not normal and place and previous and not source[previous[1] : start].strip(" \t"):
                    start = previous[1]  # joined to the last token, so the space between them goes
                elif stop - start > len(token.text):
                    normal = respell_broken(source[start:stop], token.text, normal)
                yield (start, stop), normal


def _joined(tokens: Sequence[Token]) -> str:
    return "".join(modern_spelling(word[0]) + word[-1].after for word in modern_words(tokens))
