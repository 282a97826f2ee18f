"""The texts of a corpus file, with their revisions and their log of corrections."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from typing import Literal, NamedTuple, Self

import msgspec

from kalamos.corpus.store.bodies import (
    LaterParts,
    body_of,
    pack,
    parts_of,
    size_of,
    unpack,
    write_bodies,
    write_patch,
)
from kalamos.corpus.store.changes import (
    Change,
    Outcome,
    Wordings,
    apply,
    changes_between,
    unshared,
    whole_change,
)
from kalamos.corpus.store.database import VERSION, Database
from kalamos.corpus.store.parts import joined
from kalamos.document import Document
from kalamos.document.ownership import settle_units
from kalamos.errors import KalamosError
from kalamos.options import log_notice
from kalamos.scripts.cuneiform.by_hand import follow_edits
from kalamos.scripts.cuneiform.tokens import is_divided, tokenise

# Texts are searched in blocks of about this many words and signs.
BLOCK_SIZE = 40_000

# "detached": its passage is no longer in the text. It is tried again on each new version.
State = Literal["done", "undone", "detached"]
RUN = "a run of a model"  # a step that can be undone, but is no correction
Notify = Callable[[str], None]

CHANGES = msgspec.msgpack.Decoder(list[Change])


class StaleRevisionError(KalamosError):
    """The text was saved by someone else since it was read."""


class UnknownTextError(KalamosError):
    """The corpus has no text of this name."""


class Text(msgspec.Struct):
    name: str
    revision: int
    language: str | None
    meta: dict[str, str]
    size: int  # words and signs
    corrections: int
    guessed: list[str] = []  # the fields of `meta` that a model gave


class Stored(msgspec.Struct):
    name: str
    revision: int
    document: Document
    can_undo: bool
    can_redo: bool


class Correction(msgspec.Struct):
    number: int
    text: str
    state: State
    time: str
    note: str
    changes: list[Change]


class _Row(NamedTuple):
    number: int
    name: str
    revision: int


def name_of(document: Document) -> str:
    """Projects edit the same tablet differently, so the project is part of a text's name."""
    project = document.meta.get("project")
    return f"{project}/{document.id}" if project else document.id or "text"


def describe(document: Document, fields: Mapping[str, str]) -> None:
    """Set a person's metadata. An empty value takes the field away."""
    for field, value in fields.items():
        document.confirm(field, value or None)


class Store:
    """Threads and processes may share a file. A method that has returned has written to disk."""

    def __init__(self, path: str | Path, create: bool = False, notify: Notify = log_notice) -> None:
        self.database = Database(Path(path), create)
        self.notify = notify
        self._worded: tuple[int, Wordings] = 0, {}  # of the revision that was last corrected
        if self.database.version < VERSION:
            from kalamos.corpus.store.migration import migrate

            try:
                migrate(self.database, notify)
            except BaseException:
                self.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def texts(self, *names: str) -> list[Text]:
        """The named texts; by default all, in the order in which they were first added."""
        with self.database.reading() as connection:
            query = (
                "SELECT name, revision, language, meta, size,"
                " (SELECT count(*) FROM corrections WHERE text = texts.number AND state = 'done'"
                f" AND note != '{RUN}'),"
                " guessed FROM texts"
            )
            rows = [
                connection.execute(f"{query} WHERE number = ?", self._row(connection, name)[:1]).fetchone()
                for name in names
            ] or connection.execute(f"{query} ORDER BY number")
            return [
                Text(name, revision, language, msgspec.json.decode(meta), size, done, guessed.split())
                for name, revision, language, meta, size, done, guessed in rows
            ]

    def revisions(self) -> dict[str, int]:
        """The quick way to see what has changed."""
        with self.database.reading() as connection:
            return dict(connection.execute("SELECT name, revision FROM texts"))

    def documents(self, *names: str) -> Iterator[Document]:
        """The named texts, or all, with their corrections."""
        with self.database.reading() as connection:
            for row in [self._row(connection, name) for name in names]:
                yield body_of(connection, row.number)
            for (number,) in () if names else connection.execute("SELECT number FROM texts ORDER BY number"):
                yield body_of(connection, number)

    def parts(self, name: str) -> Iterator[Document]:
        """A text as it is stored, for a pass over it in little memory."""
        with self.database.reading() as connection:
            yield from parts_of(connection, self._row(connection, name).number)

    def get(self, name: str, revision: int | None = None) -> Stored:
        with self.database.reading() as connection:
            row = self._row(connection, name, revision)
            return _stored(connection, row, body_of(connection, row.number))

    def add(self, *documents: Document) -> list[Stored]:
        """Store new texts: all of them, or none. One whose name is taken gets a number: `letter (2)`."""
        untried = {name: numbered(name) for name in map(name_of, documents)}
        added = []
        with self.database.writing() as connection:
            for document in documents:
                free = next(name for name in untried[name_of(document)] if not _find(connection, name))
                self.put_in(connection, document, free)
                added.append(_stored(connection, self._row(connection, free), document))
        return added

    def put_in(
        self,
        connection: sqlite3.Connection,
        document: Document,
        name: str,
        file: str = "",
        later: LaterParts | None = None,
    ) -> bool:
        """Store a text in place of any of its name. That one's corrections are carried into `document`.

        Says whether the text differs from the version that was last put.
        """
        body = pack(document)
        digest = hashlib.sha256(body + (later.hash.digest() if later else b"")).digest()
        row = _find(connection, name)
        if row is None:
            last = connection.execute(
                "SELECT number, size FROM blocks ORDER BY number DESC LIMIT 1"
            ).fetchone()
            block = 0 if last is None else last[0] + (last[1] >= BLOCK_SIZE)
            connection.execute("INSERT OR IGNORE INTO blocks VALUES (?, 0, 1)", (block,))
            insert = "INSERT INTO texts VALUES (NULL, ?, 0, NULL, '', 0, ?, ?, ?, ?, '{}', '')"
            number = connection.execute(insert, (name, file, digest, block, document.id)).lastrowid
            row = _Row(number or 0, name, 0)
        else:
            update = "UPDATE texts SET file = ?, digest = ?2 WHERE number = ? AND digest != ?2"
            if not connection.execute(update, (file, digest, row.number)).rowcount:
                return False
            if has_corrections(connection, row.number):
                # A correction may now lie in any part. Whoever made it has had the whole text in memory.
                document, later = joined(chain([document], map(unpack, later or ()))), None
                self._carry_corrections(connection, row, document)
                body = pack(document)
        _write(connection, row, document, body, later)
        return True

    def correct(
        self, name: str, document: Document, revision: int, note: str = "", before: Document | None = None
    ) -> Stored:
        """Save a person's edit of the lines and sentences at `revision`, as one step that can be undone.

        A caller that has kept the unedited document saves time by passing it as `before`.
        """
        with self.database.writing() as connection:
            row = self._row(connection, name, revision)
            before = before or body_of(connection, row.number)
            _, lines = unshared(before.lines, document.lines)
            _, sentences = unshared(before.sentences, document.sentences)
            follow_edits(document, range(lines.start, lines.stop))
            settle_units([*document.lines[lines], *document.sentences[sentences]])
            known, wordings = self._worded
            wordings = dict(wordings) if known == revision else {}
            if changes := changes_between(before, document, wordings):
                _forget(connection, row, "undone")
                _log(connection, row, "done", note, changes)
            _keep_metadata(connection, row, document)
            row = _write(connection, row, document, before=before)
            stored = _stored(connection, row, document)
        self._worded = row.revision, wordings
        return stored

    def update_in(
        self, connection: sqlite3.Connection, name: str, document: Document, revision: int
    ) -> Stored:
        """Save a model's run on the text at `revision`. Any correction that it overwrote is put back."""
        row = self._row(connection, name, revision)
        self._carry_corrections(connection, row, document)
        return _stored(connection, _write(connection, row, document), document)

    def revise(self, name: str, document: Document, revision: int, note: str, new_name: str = "") -> Stored:
        """Save a change to the whole text at `revision`, as one step that can be undone. A new name stays.

        The note of a model's run is `RUN`.
        """
        with self.database.writing() as connection:
            row = self._row(connection, name, revision)
            if new_name not in ("", name):
                if _find(connection, new_name):
                    raise KalamosError(f"another text is called '{new_name}'")
                connection.execute("UPDATE texts SET name = ? WHERE number = ?", (new_name, row.number))
                row = row._replace(name=new_name)
            if (before := body_of(connection, row.number)) != document:
                _forget(connection, row, "undone")
                _log(connection, row, "done", note, [whole_change(before, document)])
            _keep_metadata(connection, row, document)
            return _stored(connection, _write(connection, row, document), document)

    def undo(self, name: str, revision: int) -> Stored:
        return self._step(name, revision, "done", "undone")

    def redo(self, name: str, revision: int) -> Stored:
        return self._step(name, revision, "undone", "done")

    def corrections(self, *names: str) -> list[Correction]:
        """The log of the named texts or of all, oldest first."""
        with self.database.reading() as connection:
            rows: list[_Row | None] = [self._row(connection, name) for name in names]
            return [entry for row in rows or [None] for entry in _corrections(connection, row)]

    def remove(self, *names: str, force: bool = False, revision: int | None = None) -> None:
        """Take texts out of the corpus: all of them, or none. One that has corrections needs `force`.

        Nothing of them stays in the file, which may then be passed on.
        """
        from kalamos.corpus.store.index import forget_unused_terms

        with self.database.writing() as connection:
            for name in dict.fromkeys(names):
                row = self._row(connection, name, revision)
                if not force and has_corrections(connection, row.number):
                    raise KalamosError(f"'{name}' has corrections; add --force to remove them with it")
                remove_text(connection, row.number)
        forget_unused_terms(self.database)
        self.database.compact()

    def _row(self, connection: sqlite3.Connection, name: str, revision: int | None = None) -> _Row:
        row = _find(connection, name)
        if row is None:
            raise UnknownTextError(f"the corpus has no text '{name}'", str(self.database.path))
        if revision not in (None, row.revision):
            raise StaleRevisionError(f"'{name}' was changed elsewhere; load it again, and repeat the edit")
        return row

    def _step(self, name: str, revision: int, state: State, new_state: State) -> Stored:
        is_undo = state == "done"
        with self.database.writing() as connection:
            row = self._row(connection, name, revision)
            found = connection.execute(
                "SELECT number, changes FROM corrections WHERE text = ? AND state = ?"
                f" ORDER BY number {'DESC' if is_undo else 'ASC'} LIMIT 1",
                (row.number, state),
            ).fetchone()
            if found is None:
                raise KalamosError(f"there is nothing to {'undo' if is_undo else 'redo'}")
            document = body_of(connection, row.number)
            changes = [change.reversed() if is_undo else change for change in CHANGES.decode(found[1])]
            for change, outcome in zip(changes, apply(document, changes), strict=True):
                if outcome is Outcome.LOST and (change.is_decision or change.part == "document"):
                    self.notify(f"{name}: this step's passage is no longer in the text: {change}")
            connection.execute("UPDATE corrections SET state = ? WHERE number = ?", (new_state, found[0]))
            return _stored(connection, _write(connection, row, document), document)

    def _carry_corrections(self, connection: sqlite3.Connection, row: _Row, document: Document) -> None:
        log = _corrections(connection, row)
        if not log:
            return
        # Only the sum of the corrections is carried, so that one which a later one replaced cannot fail.
        uncorrected = body_of(connection, row.number)
        for correction in reversed(log):
            if correction.state == "done":
                apply(uncorrected, [change.reversed() for change in correction.changes])
        current = changes_between(uncorrected, body_of(connection, row.number))
        detached = [correction.changes for correction in log if correction.state == "detached"]
        _forget(connection, row, "detached")
        is_of_words = any(change.part == "sentences" for correction in log for change in correction.changes)
        if is_of_words and all(is_divided(line.signs or ()) for line in document.lines):
            tokenise(document)  # a corrected lemma needs its word
        for changes in (*detached, [change for change in current if change.is_decision]):
            for change, outcome in zip(changes, apply(document, changes), strict=True):
                if outcome is Outcome.LOST:
                    _log(connection, row, "detached", str(change), [change])
                    self.notify(f"{row.name}: a correction no longer fits, and is kept aside: {change}")
                elif outcome is Outcome.OVERRULED:
                    self.notify(
                        f"{row.name}: the new version differs from a correction, which stays: {change}"
                    )


def numbered(name: str) -> Iterator[str]:
    return (name if number == 1 else f"{name} ({number})" for number in count(1))


def has_corrections(connection: sqlite3.Connection, number: int) -> bool:
    return bool(connection.execute("SELECT 1 FROM corrections WHERE text = ?", (number,)).fetchone())


def added_metadata(connection: sqlite3.Connection, name: str) -> dict[str, str]:
    """What a person has said of a text beside its file. It outlasts the versions of that file."""
    found = connection.execute("SELECT added FROM texts WHERE name = ?", (name,)).fetchone()
    return msgspec.json.decode(found[0], type=dict[str, str]) if found else {}


def add_metadata(connection: sqlite3.Connection, name: str, fields: Mapping[str, str]) -> None:
    added = msgspec.json.encode({**added_metadata(connection, name), **fields}).decode()
    connection.execute("UPDATE texts SET added = ? WHERE name = ?", (added, name))


def _keep_metadata(connection: sqlite3.Connection, row: _Row, document: Document) -> None:
    meta, guessed = connection.execute("SELECT meta, guessed FROM texts WHERE number = ?", row[:1]).fetchone()
    old = {key: value for key, value in msgspec.json.decode(meta).items() if key not in guessed.split()}
    if new := {k: v for k, v in document.meta.items() if document.is_given(k) and old.get(k) != v}:
        add_metadata(connection, row.name, new)


def remove_text(connection: sqlite3.Connection, number: int) -> None:
    _resize(connection, number, 0)
    connection.execute("DELETE FROM texts WHERE number = ?", (number,))


def _find(connection: sqlite3.Connection, name: str) -> _Row | None:
    found = connection.execute("SELECT number, name, revision FROM texts WHERE name = ?", (name,)).fetchone()
    return _Row(*found) if found else None


def _resize(connection: sqlite3.Connection, number: int, size: int) -> None:
    """Also marks the text's block, which the next search builds anew."""
    block, old = connection.execute("SELECT block, size FROM texts WHERE number = ?", (number,)).fetchone()
    connection.execute("UPDATE blocks SET stale = 1, size = size + ? WHERE number = ?", (size - old, block))


def _write(
    connection: sqlite3.Connection,
    row: _Row,
    document: Document,
    body: bytes = b"",
    later: LaterParts | None = None,
    before: Document | None = None,
) -> _Row:
    """With `before`, the stored text, only what differs from it may be written."""
    growth = write_patch(connection, row.number, before, document) if before else None
    if growth is None:
        write_bodies(connection, row.number, chain([body or pack(document)], later or ()))
        size = size_of(document) + (later.size if later else 0)
    else:
        size = growth + connection.execute("SELECT size FROM texts WHERE number = ?", row[:1]).fetchone()[0]
    _resize(connection, row.number, size)
    # One clock for all texts, so that a revision of a removed text is never valid again.
    connection.execute("UPDATE clock SET revision = revision + 1")
    (revision,) = connection.execute("SELECT revision FROM clock").fetchone()
    meta, guessed = msgspec.json.encode(document.meta).decode(), filter(document.guess, document.meta)
    connection.execute(
        "UPDATE texts SET revision = ?, language = ?, meta = ?, guessed = ?, size = ? WHERE number = ?",
        (revision, document.language, meta, " ".join(guessed), size, row.number),
    )
    return row._replace(revision=revision)


def _stored(connection: sqlite3.Connection, row: _Row, document: Document) -> Stored:
    query = "SELECT DISTINCT state FROM corrections WHERE text = ?"
    states = {state for (state,) in connection.execute(query, (row.number,))}
    return Stored(row.name, row.revision, document, "done" in states, "undone" in states)


def _corrections(connection: sqlite3.Connection, row: _Row | None) -> list[Correction]:
    rows = connection.execute(
        "SELECT c.number, name, state, time, note, changes FROM corrections c JOIN texts t ON t.number = text"
        f" {'WHERE text = ?' if row else ''} ORDER BY c.number",
        row[:1] if row else (),
    )
    return [
        Correction(n, name, state, time, note, CHANGES.decode(c)) for n, name, state, time, note, c in rows
    ]


def _log(connection: sqlite3.Connection, row: _Row, state: State, note: str, changes: list[Change]) -> None:
    time = datetime.now(UTC).isoformat(timespec="seconds")
    values = (row.number, state, time, note, msgspec.msgpack.encode(changes))
    connection.execute("INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?, ?)", values)


def _forget(connection: sqlite3.Connection, row: _Row, state: State) -> None:
    connection.execute("DELETE FROM corrections WHERE text = ? AND state = ?", (row.number, state))
