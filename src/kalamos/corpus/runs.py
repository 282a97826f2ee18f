"""Runs a task on batches of documents, here or in workers.

A quantised network's last digits depend on what else is in the batch. So the batches are cut before the
work is shared out, and the output is the same for any number of workers.
"""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

import msgspec

from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.models import Model, open_model
from kalamos.options import Options
from kalamos.tasks.base import batched
from kalamos.tasks.pipeline import Pipeline

# For each document of a batch, the result; None for one that was too faulty.
Results = list[Document | None]


class Work(msgspec.Struct):
    """All that a worker needs to know. `settings` are those of `Options`, without its two hooks."""

    task: str  # or "convert"
    model: str | None = None
    engine: str | None = None
    to: str | None = None
    settings: dict[str, Any] = {}
    run: bytes = msgspec.field(default_factory=lambda: os.urandom(16))

    def pipeline(self, options: Options) -> Pipeline:
        return Pipeline(self.task, _model(self.model, self.run) if self.model else None, self.engine, options)

    def default_format(self) -> str:
        """Also refuses a wrong model or engine, before any work is done."""
        if self.task == "convert":
            return "text"
        return self.pipeline(Options(**self.settings)).task.default_format


class Run(msgspec.Struct):
    work: Work
    options: Options
    jobs: int = 1  # 0 is one for each core
    scheduler: str | None = None

    def pipe(self, documents: Iterable[Document]) -> Iterator[Document]:
        return filter(None, self.results(batched(documents)))

    def results(self, batches: Iterable[list[Document]]) -> Iterator[Document | None]:
        if self.jobs == 1 and not self.scheduler:
            for batch in batches:
                yield from _annotated(self.work, batch, self.options)
            return
        from kalamos.corpus.executors import cluster_workers, local_workers

        count = self.jobs or os.cpu_count() or 1
        with cluster_workers(self.scheduler) if self.scheduler else local_workers(count) as workers:
            packed = map(msgspec.msgpack.encode, batches)
            for results, messages in workers.map(partial(_in_worker, self.work), packed):
                for message in messages:
                    if isinstance(message, KalamosError):
                        self.options.report(message)
                    else:
                        self.options.notify(message)
                yield from msgspec.msgpack.decode(results, type=Results)


@lru_cache(maxsize=2)
def _model(name: str, run: bytes) -> Model:
    """A cluster's workers outlive a run, and the next may find another model in the same folder."""
    return open_model(name)


def _annotated(work: Work, batch: list[Document], options: Options) -> Results:
    if work.task == "convert":
        from kalamos.tasks.convert import converted

        return [next(converted([document], work.to, options), None) for document in batch]
    done = set(map(id, work.pipeline(options).pipe(batch)))
    return [document if id(document) in done else None for document in batch]


def _in_worker(work: Work, packed: bytes) -> tuple[bytes, list[KalamosError | str]]:
    messages: list[KalamosError | str] = []
    options = Options(**work.settings, report=messages.append, notify=messages.append)
    results = _annotated(work, msgspec.msgpack.decode(packed, type=list[Document]), options)
    return msgspec.msgpack.encode(results), messages
