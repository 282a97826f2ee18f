"""The later texts of a large file are stored as they are read, and analysed afterwards."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from kalamos.corpus.store.texts import StaleRevisionError, Store, Stored, UnknownTextError
from kalamos.document import Document
from kalamos.tasks.base import batched
from kalamos.workbench.uploads import AT_A_TIME

Analyser = Callable[[list[Document]], object]


class Backlog:
    """A file lists the revisions that wait, so that the work goes on after a restart."""

    def __init__(self, store: Store, file: Path, analyser: Callable[[], Analyser]) -> None:
        self._store, self._file, self._analyser = store, file, analyser
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._is_closing = False
        self._became: dict[int, int] = {}
        listed = set(file.read_text("ascii", "replace").split()) if file.exists() else set()
        self._waiting = {name: own for name, own in store.revisions().items() if str(own) in listed}
        self.start()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, texts: list[Stored]) -> None:
        with self._lock, self._file.open("a", encoding="ascii") as stream:
            stream.writelines(f"{text.revision}\n" for text in texts)
            self._waiting |= {text.name: text.revision for text in texts}

    def start(self) -> None:
        with self._lock:
            if self._waiting and not self._worker:
                self._worker = threading.Thread(target=self._work, daemon=True)
                self._worker.start()

    def close(self) -> None:
        self._is_closing = True
        if worker := self._worker:
            worker.join()

    def settle(self, name: str, revision: int = 0) -> int:
        """Analyse a text now, if it waits. Returns what has become of `revision`, which nobody changed."""
        if name in self._waiting:
            self._analyse([name], self._analyser())
        with self._lock:
            return self._became.get(revision, revision)

    def _work(self) -> None:
        while names := self._next():
            self._analyse(names, self._analyser())

    def _next(self) -> list[str]:
        with self._lock:
            if not self._waiting:
                self._file.unlink(missing_ok=True)
            if self._is_closing or not self._waiting:
                self._worker = None
                return []
            return list(self._waiting)

    def _analyse(self, names: list[str], analyse: Analyser) -> None:
        texts: dict[int, Stored] = {}
        for batch in batched(self._documents(names, texts), AT_A_TIME):
            analyse(batch)
            self._save([texts.pop(id(document)) for document in batch])
            if self._is_closing:
                return

    def _save(self, texts: list[Stored]) -> None:
        """All at once, since each transaction waits for the disk."""
        became = {}
        with self._lock:
            with self._store.database.writing() as connection:
                for text in texts:
                    # If it has changed meanwhile, it has been analysed, or is someone else's.
                    with suppress(StaleRevisionError, UnknownTextError):
                        saved = self._store.update_in(connection, text.name, text.document, text.revision)
                        became[text.revision] = saved.revision
            self._became |= became
            for text in texts:
                self._waiting.pop(text.name, None)

    def _documents(self, names: Iterable[str], texts: dict[int, Stored]) -> Iterator[Document]:
        """Each is also put into `texts`, by its identity."""
        for name in names:
            try:
                text = self._store.get(name, self._waiting.get(name, 0))
            except (StaleRevisionError, UnknownTextError):
                with self._lock:
                    self._waiting.pop(name, None)
                continue
            texts[id(text.document)] = text
            yield text.document
