"""Where an edition's remarks say that lines are lost, so that the text does not run on."""

from kalamos.document import Document
from kalamos.patterns import deferred

_LOSS = deferred(
    r"(?i)br[eo]a?k|lost|missing|destroyed|damaged|effaced|illegible|traces|lacun|gap\b|not preserved"
    r"|br[iou]ch|zerstört|spuren|lücke|cass[ée]|perdu"
)


def after_lost_lines(document: Document) -> set[int]:
    """The indexes of the lines that follow such a remark."""
    return {
        index + (not note.above)
        for index, line in enumerate(document.lines)
        for note in line.notes or ()
        if note.kind == "state" and _LOSS.search(note.text)
    }
