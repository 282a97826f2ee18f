"""ATF, in the dialects of CDLI, ORACC and eBL."""

from kalamos.formats.atf.reader import read
from kalamos.formats.atf.writer import write

__all__ = ["read", "write"]
