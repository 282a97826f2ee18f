"""Surfaces and columns: from `@reverse`, `@column 2` and `3'.` to the label `r ii 3'`, and back."""

import re
from typing import NamedTuple

_SURFACES = {"obverse": "o", "reverse": "r", "edge": "e.", "bottom": "b.e.", "top": "t.e."}
_SURFACES |= {"left": "l.e.", "right": "r.e.", "lower": "b.e.", "upper": "t.e."}
_SURFACE_NAMES = {short: name for name, short in reversed(_SURFACES.items())}
_SURFACE_NAMES |= {"obv.": "obverse", "rev.": "reverse", "obv": "obverse", "rev": "reverse"}
_NAMED_SURFACES = ("surface", "face", "seal", "side")
_OBJECTS = ("tablet", "object", "prism", "bulla", "fragment", "case", "envelope")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + units for tens in ("", "x", "xx", "xxx", "xl") for units in _UNITS]
_TAG = re.compile(r"@([a-z]+)\s*(.*?)\s*([?!*'′’]*)")


class Place(NamedTuple):
    envelope: bool = False
    surface: str = ""
    column: str = ""

    def after(self, line: str) -> "Place":
        """The place once an `@` line has been passed. An unknown line changes nothing."""
        tag = _TAG.fullmatch(line[:200].rstrip())
        if not tag:
            return self
        name, argument, primes = tag[1], tag[2], "'" * len(re.findall("['′’]", tag[3]))
        if name == "column":
            number = int(argument) if argument.isdecimal() and len(argument) < 3 else 0
            return self._replace(column=(_ROMAN[number] if 0 < number < len(_ROMAN) else argument) + primes)
        if name in _SURFACES:
            return Place(
                self.envelope, f"{_SURFACES[name]} {argument.removeprefix('edge')}".rstrip() + primes
            )
        if name in _NAMED_SURFACES:
            return Place(self.envelope, f"{name} {argument}".rstrip())
        return Place(name == "envelope") if name in _OBJECTS else self

    @property
    def prefix(self) -> str:
        return "".join(f"{part} " for part in ("envelope" * self.envelope, self.surface, self.column) if part)

    def lines_from(self, last: "Place") -> list[str]:
        """The `@` lines that lead here."""
        lines = []
        if self.envelope != last.envelope or (
            last.prefix and not self.surface and (last.surface or not self.column)
        ):
            lines.append("@envelope" if self.envelope else "@tablet")
            last = Place(self.envelope)
        if self.surface and (self.surface != last.surface or (last.column and not self.column)):
            name = self.surface.split(" ")[0].rstrip("'?")
            tag = _SURFACE_NAMES.get(
                name, name if name in (*_NAMED_SURFACES, *_SURFACES) else f"surface {name}"
            )
            lines.append(f"@{tag}{self.surface[len(name) :]}")
            last = Place(self.envelope, self.surface)
        if self.column != last.column:
            bare = self.column.rstrip("'?")
            lines.append(f"@column {_ROMAN.index(bare)}{self.column[len(bare) :]}")
        return lines


def place_of(label: str) -> tuple[Place, str]:
    """Split a line's label into its place and its number."""
    *parts, number = label.rstrip(".):").split() or [""]
    envelope = parts[:1] == ["envelope"]
    column = parts.pop() if parts and parts[-1].rstrip("'?") in _ROMAN[1:] else ""
    return Place(envelope, " ".join(parts[envelope:]), column), number
