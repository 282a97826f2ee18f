"""Makes a step's edits, and re-reads the passages around them."""

from collections.abc import Container, Sequence

from kalamos.document import Document, Gap, Line, Sign, Token
from kalamos.document.edits import item_at
from kalamos.errors import KalamosError
from kalamos.models import Model
from kalamos.options import Options
from kalamos.workbench.edits import REARRANGING, Edit, make
from kalamos.workbench.intake import kind_of
from kalamos.workbench.passages import SIGN_TASKS, copied, reread, run_on, word_task
from kalamos.workbench.shelf import Shelf
from kalamos.writing.cuneiform.edits import fit_joiners, retokenise
from kalamos.writing.cuneiform.render import render_signs

# Accepting what is shown must leave what is shown. A gloss or a spelling says nothing of its neighbours.
_WITHOUT_REREADING = ("accept", "gloss", "normal")


def correct(document: Document, edits: Sequence[Edit], shelf: Shelf, options: Options) -> set[int] | None:
    """Returns the rows that changed, or None if any may have."""
    if len(edits) > 1 and any(edit.action in REARRANGING for edit in edits):
        raise KalamosError("splitting, merging and removing are each a step of their own")
    count = len(document.sentences)
    lines: dict[int, list[Sign | Gap]] = {}
    sentences: set[int] = set()
    # From the end, since a compound or a restoration renumbers the signs after it.
    for edit in sorted(edits, key=lambda edit: -edit.place.index):
        unit = edit.place.unit
        item_at(document, edit.place)
        if edit.action not in _WITHOUT_REREADING:
            if edit.place.part == "sign":
                lines.setdefault(unit, list(document.lines[unit].signs or ()))
            else:
                sentences |= {unit, unit + 1} if edit.action == "split_sentence" else {unit}
        make(document, edit)
    for number, before in lines.items():
        _reread_line(document, number, before, shelf, options)
    sentences |= {n for n, s in enumerate(document.sentences) if lines and _is_on(s.tokens, lines)}
    for unit in sorted(sentences):
        reread(document, word_task(document, shelf), unit, shelf, options)
    if count != len(document.sentences):
        return None
    sentences |= {edit.place.unit for edit in edits if edit.place.part != "sign"}
    if kind_of(document) != "cuneiform":
        return sentences
    under = {token.line for unit in sentences for token in document.sentences[unit].tokens}
    return {edit.place.unit for edit in edits if edit.place.part == "sign"} | {
        n for n in under if n is not None
    }


def _is_on(tokens: Sequence[Token], lines: Container[int | None]) -> bool:
    return any(token.line in lines for token in tokens)


def _reread_line(
    document: Document, number: int, before: list[Sign | Gap], shelf: Shelf, options: Options
) -> None:
    reread(document, "transliterate", number, shelf, options)
    fit_joiners(document.lines[number])
    retokenise(document, number, before)


def run_again(document: Document, task: str, model: Model, shelf: Shelf, options: Options) -> None:
    """Run a model on a whole text. What a person decided stays."""
    before = copied(document.lines, list[Line])
    shelf.run(task, model, document, options)
    if task not in SIGN_TASKS:
        return
    for number, (old, line) in enumerate(zip(before, document.lines, strict=True)):
        if line.signs and old.signs and render_signs(old.signs) != render_signs(line.signs):
            retokenise(document, number, old.signs)
    run_on(document, document, "tag", shelf, options)
