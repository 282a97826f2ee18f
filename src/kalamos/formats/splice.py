"""Puts edits into a source text, so that all else comes back as it was."""

from collections.abc import Iterable

from kalamos.document import Span


def splice(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """Replace each span. Empty spans insert; those at one place keep the order they were given in."""
    pieces: list[str] = []
    done = 0
    for (start, stop), replacement in sorted(edits, key=lambda edit: edit[0]):
        if start < done:
            raise ValueError(f"two edits overlap at offset {start}")
        pieces += (text[done:start], replacement)
        done = stop
    pieces.append(text[done:])
    return "".join(pieces)


def line_end(text: str) -> str:
    """The line end to use for lines added to this text."""
    return "\r\n" if "\r\n" in text else "\r" if "\r" in text and "\n" not in text else "\n"
