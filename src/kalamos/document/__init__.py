"""The document model that every reader, task and writer shares."""

from kalamos.document.model import (
    SURE,
    Analysis,
    Annotated,
    Candidate,
    Document,
    Gap,
    Guess,
    Line,
    Role,
    Sentence,
    Sign,
    Source,
    Span,
    State,
    Token,
    Word,
)

__all__ = [
    "SURE",
    "Analysis",
    "Annotated",
    "Candidate",
    "Document",
    "Gap",
    "Guess",
    "Line",
    "Role",
    "Sentence",
    "Sign",
    "Source",
    "Span",
    "State",
    "Token",
    "Word",
]
