"""Plain text. Its reader only cuts lines: the task decides what script they are in."""

from collections.abc import Iterable, Iterator, Sequence

from kalamos.document import Document, Line, Token
from kalamos.formats.sources import InputFile
from kalamos.formats.splice import splice
from kalamos.options import Options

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
    name = file.stem.strip("<>")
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
    from kalamos.writing.cuneiform.render import render_line

    return "".join(f"{render_line(line, options.style)}\n" for line in document.lines)


def _prose(document: Document) -> str:
    source = document.source
    tokens = [token for sentence in document.sentences for token in sentence.tokens]
    changed = [token for token in tokens if token.normal not in (None, token.text)]
    if source and source.format == "text" and all(token.span for token in changed):
        return splice(source.text, _respellings(tokens))
    if document.lines and not changed:
        return "".join(
            f"{line.label} {line.text}\n" if line.label else f"{line.text}\n" for line in document.lines
        )
    return "".join(f"{_joined(sentence.tokens).rstrip()}\n" for sentence in document.sentences)


def _respellings(tokens: Sequence[Token]) -> Iterator[tuple[tuple[int, int], str]]:
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.span and token.normal is not None and token.normal != token.text:
            start, stop = token.span
            if not token.normal and previous and previous.span and previous.after.strip(" \t") == "":
                start = previous.span[1]  # joined to the last token, so the space between them goes
            yield (start, stop), token.normal


def _joined(tokens: Sequence[Token]) -> str:
    pieces: list[str] = []
    for token in tokens:
        if token.normal == "" and pieces:
            pieces.pop()
        pieces += (token.text if token.normal is None else token.normal, token.after)
    return "".join(pieces)
