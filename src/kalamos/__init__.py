"""Ancient texts from signs to syntax.

>>> import kalamos
>>> str(kalamos.transliterate("𒀀𒈾𒈗"))
'a-na LUGAL'
"""

from kalamos.api import (
    cuneify,
    evaluate,
    load,
    normalize,
    parse,
    read,
    restore,
    segment,
    sign,
    tag,
    train,
    transliterate,
    write,
)
from kalamos.document import Candidate, Document, Gap, Guess, Line, Sentence, Sign, Token, Word
from kalamos.errors import KalamosError
from kalamos.options import Options
from kalamos.tasks.pipeline import Pipeline

__all__ = [
    "Candidate",
    "Document",
    "Gap",
    "Guess",
    "KalamosError",
    "Line",
    "Options",
    "Pipeline",
    "Sentence",
    "Sign",
    "Token",
    "Word",
    "cuneify",
    "evaluate",
    "load",
    "normalize",
    "parse",
    "read",
    "restore",
    "segment",
    "sign",
    "tag",
    "train",
    "transliterate",
    "write",
]
