"""The one kind of error that users see."""

from typing import NoReturn


class KalamosError(Exception):
    """A fault in what the user gave us, shown as one line: `file:line:column: cause`."""

    def __init__(
        self, cause: str, file: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(cause, file, line, column)
        self.cause = cause
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.cause}" if place else self.cause


def raise_fault(fault: KalamosError) -> NoReturn:
    raise fault
