"""The settings that readers, tasks and writers share. Each uses those that concern it."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, get_args

from msgspec import Struct, structs

from kalamos.errors import KalamosError, raise_fault

Style = Literal["oracc", "cdli", "print"]

log_notice = logging.getLogger("kalamos").warning


class Options(Struct, frozen=True, kw_only=True):
    # Called for a fault that costs one line, text or file. If it returns, the rest is done.
    report: Callable[[KalamosError], None] = raise_fault
    # Called for what is no fault: lines passed through, values that a format cannot hold.
    notify: Callable[[str], None] = log_notice

    encoding: str | None = None
    lang: str | None = None
    original: bool = False  # of an edition's two layers, read the scribe's and not the editor's
    ignore_spaces: bool = False

    top: int = 1
    overwrite: bool = False
    period: str | None = None
    genre: str | None = None
    lexicon: Path | None = None
    members: Sequence[str] | None = None  # the engines of a spelling ensemble
    normalize: bool = False
    free_readings: bool = False
    longest_break: int = 3  # the most signs that `restore` proposes for a break of unknown length

    style: Style | None = None  # None keeps what was typed, and writes new readings in ORACC style
    colour: bool = False
    notebook: bool = False  # `html` is a part of a page, with no font inside it

    def __post_init__(self) -> None:
        if self.top < 1 or self.longest_break < 1:
            raise KalamosError("`top` and `longest_break` must be at least 1")
        if self.style not in (None, *get_args(Style)):
            raise KalamosError(f"unknown style '{self.style}'; the styles are {', '.join(get_args(Style))}")
        structs.force_setattr(self, "lexicon", Path(self.lexicon) if self.lexicon else None)
        members = [self.members] if isinstance(self.members, str) else self.members
        structs.force_setattr(self, "members", tuple(members) if members else None)

    def replace(self, **changes: Any) -> "Options":
        return Options(**structs.asdict(self) | changes)

    def without_hooks(self) -> dict[str, Any]:
        """What can be sent to another process, or recorded."""
        return {name: value for name, value in structs.asdict(self).items() if not callable(value)}


class Keywords(TypedDict, total=False):
    """The options that the public functions take by name. `Options` says what each does."""

    report: Callable[[KalamosError], None]
    notify: Callable[[str], None]
    encoding: str | None
    lang: str | None
    original: bool
    ignore_spaces: bool
    top: int
    overwrite: bool
    period: str | None
    genre: str | None
    lexicon: str | Path | None
    members: Sequence[str] | None
    normalize: bool
    free_readings: bool
    longest_break: int
    style: Style | None


def options_of(keywords: Keywords) -> Options:
    return Options().replace(**keywords)
