"""CoNLL-U. An AGDT ellipsis node is an empty node, and the arcs that touch one are in DEPS."""

from kalamos.formats.conllu.reader import read
from kalamos.formats.conllu.writer import write

__all__ = ["read", "write"]
