"""What a command says on standard error."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import msgspec
import typer

from kalamos.errors import KalamosError

T = TypeVar("T")


def show_error(error: KalamosError) -> None:
    print(" ".join(str(error).splitlines()), file=sys.stderr)


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value)).decode())


class Messages:
    """Shows faults as they come, and makes the command fail at its end if there were any."""

    def __init__(self) -> None:
        self.faults = 0
        self._noted: set[str] = set()
        self._counts: Counter[str] = Counter()

    def __enter__(self) -> "Messages":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        for what, count in self._counts.items():
            print(count, what, file=sys.stderr)
        if kind is None and self.faults:
            raise typer.Exit(1)

    @property
    def hooks(self) -> dict[str, Any]:
        """The `report` and `notify` options."""
        return {"report": self.report, "notify": self.notify}

    def report(self, fault: KalamosError) -> None:
        self.faults += 1
        show_error(fault)

    def notify(self, message: str) -> None:
        if counted := re.fullmatch(r"(\d+) (.+)", message):
            self._counts[counted[2]] += int(counted[1])  # each batch counts its own; the sum comes last
        elif message not in self._noted:
            self._noted.add(message)
            print(message, file=sys.stderr)


def with_progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
    """Count items on a terminal's standard error."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), f"{{task.completed:,.0f}} {unit}", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        bar = display.add_task(unit, total=total)
        for item in items:
            yield item
            display.advance(bar)
