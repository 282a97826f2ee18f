"""The record, in an output folder, of which inputs are done."""

from collections.abc import Container
from contextlib import suppress
from pathlib import Path

import msgspec

from kalamos.errors import KalamosError
from kalamos.formats.output import replacing

FILE = ".kalamos-run"
VERSION = 1


class Entry(msgspec.Struct):
    """One line of JSON. It is added only after its output is whole."""

    version: int
    input: str
    digest: str  # of the input, the settings and the models
    output: str | None  # None for an input that holds no text


class Journal:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self._entries: dict[str, Entry] = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(msgspec.DecodeError):  # the last line of a killed run may be cut short
                entry = msgspec.json.decode(line, type=Entry)
                self._entries[entry.input] = entry
        if any(entry.version > VERSION for entry in self._entries.values()):
            raise KalamosError("a newer kalamos wrote this folder; upgrade, or name another", str(folder))

    def has(self, input: str, digest: str) -> bool:
        entry = self._entries.get(input)
        if entry is None or entry.digest != digest:
            return False
        return entry.output is None or (self._path.parent / entry.output).is_file()

    def add(self, input: str, digest: str, output: str | None) -> None:
        self._entries[input] = entry = Entry(VERSION, input, digest, output)
        with self._path.open("ab") as stream:
            stream.write(msgspec.json.encode(entry) + b"\n")

    def rewrite(self, without: Container[str] = ()) -> None:
        """Write the file anew, in an order that does not depend on how often the run was broken off."""
        self._entries = {name: entry for name, entry in sorted(self._entries.items()) if name not in without}
        with replacing(self._path) as stream:
            stream.write(msgspec.json.Encoder().encode_lines(self._entries.values()))
