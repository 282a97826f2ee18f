"""What a task is. Each has a module `kalamos.tasks.<name>.task` that defines `TASK`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from kalamos import formats
from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.models import Model
from kalamos.options import Options

TASKS = ("transliterate", "cuneify", "segment", "restore", "tag", "parse", "normalize")

# Figures in percent and counts, with breakdowns under "by": {"by": {"project": {"saao": {...}}}}.
Scores = dict[str, Any]


class Engine(Protocol):
    def annotate(self, documents: Sequence[Document], options: Options) -> None:
        """Write predictions into prepared documents. A given value stays unless `options.overwrite`."""


class Scorer(Protocol):
    def add(self, gold: Document, predicted: Document) -> None:
        """Count one document. Both are prepared; a machine's value in the gold is not scored."""

    def scores(self) -> Scores: ...


class Evaluation(NamedTuple):
    # Copies of a prepared gold document without any field that is scored; one, unless masks differ.
    hide: Callable[[Document], list[Document]]
    # Takes the model under test, to tell seen from unseen; None when a file of predictions is scored.
    scorer: Callable[[Model | None], Scorer]
    # Sets the filled scorers of several systems side by side, and gives more figures for each by its name.
    compare: Callable[[Mapping[str, Any]], Mapping[str, Scores]] | None = None
    plain_format: str = "text"  # how to read gold and training files that show no format
    # Reads gold and training data in place of `formats.read_all`, where files must be seen together.
    read: Callable[[Sequence[str | Path | Document], str | None, Options], Iterator[Document]] | None = None

    def documents(
        self, items: Sequence[str | Path | Document], format: str | None, options: Options
    ) -> Iterator[Document]:
        if self.read:
            return self.read(items, format, options)
        return formats.read_all(items, format, options, self.plain_format)


class Task(NamedTuple):
    name: str
    # How to start each engine from a model, as `module:callable`, so that only the one in use is imported.
    engines: Mapping[str, str]
    # Splits raw lines into signs or tokens, and reports what is faulty. Running it twice changes nothing.
    prepare: Callable[[Document, Options], None]
    # Imported only by `evaluate` and `train`: `module:attribute` of the task's Evaluation.
    evaluation: str | None = None
    # The language of an unprepared document that does not state one, where its script settles it.
    language_of: Callable[[Document], str | None] = lambda document: None
    # The tasks that must run on a prepared document first.
    needs: Callable[[Document, Options], Sequence[str]] = lambda document, options: ()
    default_format: str = "text"
    needs_model: bool = True  # if not, its one engine is started with no argument


def resolve(reference: str) -> Any:
    module, _, attribute = reference.partition(":")
    return getattr(import_module(module), attribute)


def find_task(name: str) -> Task:
    if name not in TASKS:
        raise KalamosError(f"unknown task '{name}'; the tasks are {', '.join(TASKS)}")
    task: Task = resolve(f"kalamos.tasks.{name}.task:TASK")
    return task


def check_engine(task: Task, engine: str | None) -> None:
    if engine is not None and engine not in task.engines:
        raise KalamosError(f"`{task.name}` has no engine '{engine}'; it has {', '.join(task.engines)}")


def start_engine(task: Task, model: Model, engine: str | None = None) -> Engine:
    name = engine or model.manifest.engine
    check_engine(task, name)
    started: Engine = resolve(task.engines[name])(model)
    return started


def evaluation_of(task: Task) -> Evaluation:
    if task.evaluation is None:
        raise KalamosError(f"`{task.name}` has no model to train or evaluate")
    evaluation: Evaluation = resolve(task.evaluation)
    return evaluation


def batched(documents: Iterable[Document], size: int = 1000) -> Iterator[list[Document]]:
    """Group documents into batches of about `size` lines or sentences."""
    batch: list[Document] = []
    filled = 0
    for document in documents:
        batch.append(document)
        filled += max(len(document.lines), len(document.sentences), 1)
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def notify_passed_over(
    options: Options, count: int, unit: str, language: str = "another language", why: str = ""
) -> None:
    if count:
        options.notify(f"{count} {unit}{'s' * (count > 1)} in {language} left unanalysed{why and ': '}{why}")


def percent(right: float, total: float) -> float:
    return round(100 * right / total, 2) if total else 0.0
