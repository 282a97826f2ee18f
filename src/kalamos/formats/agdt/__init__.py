"""AGDT XML, as Arethusa, Perseus, Pedalion and PapyGreek write it."""

from kalamos.formats.agdt.reader import read
from kalamos.formats.agdt.writer import write

__all__ = ["read", "write"]
