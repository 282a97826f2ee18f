"""ORACC's corpus JSON."""

from kalamos.formats.oracc.reader import read

__all__ = ["read"]
