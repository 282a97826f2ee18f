"""The Python interface, which the command line and the workbench share."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from kalamos import formats
from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.formats.output import encode, replacing
from kalamos.formats.table import output_format
from kalamos.models import Model, check_destination, open_model
from kalamos.options import Options
from kalamos.tasks.base import Scorer, Scores, check_engine, evaluation_of, find_task, resolve
from kalamos.tasks.pipeline import Pipeline

if TYPE_CHECKING:
    from kalamos.corpus.corpus import Corpus
    from kalamos.corpus.glossary import Entry
    from kalamos.corpus.suspects import Suspect
    from kalamos.tasks.transliterate.signs import SignReport

PathLike = str | Path
Data = PathLike | Document | Iterable[PathLike | Document]

_TRAIN_EXTRA = (
    "torch",
    "onnx",
    "sklearn",
    "skl2onnx",
    "scipy",
    "gensim",
    "pycrfsuite",
    "wordfreq",
    "langcodes",
)


class _TaskFunction(Protocol):
    def __call__(
        self, text: str | Document, model: PathLike | None = None, engine: str | None = None, **options: Any
    ) -> Document: ...


def _task_function(task: str, summary: str) -> _TaskFunction:
    def run(
        text: str | Document, model: PathLike | None = None, engine: str | None = None, **options: Any
    ) -> Document:
        return load(model, task, engine, **options)(text)

    run.__name__ = run.__qualname__ = task
    run.__doc__ = f"{summary}\n\nA Document is annotated in place. `options` are those of `kalamos.Options`."
    return run


transliterate = _task_function("transliterate", "Read cuneiform glyphs into words.")
cuneify = _task_function("cuneify", "Turn a transliteration into glyphs.")
segment = _task_function("segment", "Divide glyphs into words.")
restore = _task_function("restore", "Propose signs for the breaks in a cuneiform text.")
tag = _task_function("tag", "Give each word its lemma and morphology.")
parse = _task_function("parse", "Give each sentence its dependency tree, lemmas and morphology.")
normalize = _task_function("normalize", "Modernise old spelling.")


def sign(query: str, model: PathLike | None = None) -> "list[SignReport]":
    """Look a sign up by glyph, value, name, code point or list number."""
    from kalamos.tasks.transliterate.signs import look_up_sign

    return look_up_sign(query, open_model(model) if model else None)


def load(
    model: PathLike | None = None, task: str | None = None, engine: str | None = None, **options: Any
) -> Pipeline:
    """A pipeline for a model, by name or folder, or for a task with its shipped models."""
    opened = open_model(model) if model else None
    task = task or (opened.manifest.task if opened else None)
    if task is None:
        raise KalamosError("name a model or a task")
    return Pipeline(task, opened, engine, Options(**options))


def read(path: PathLike, format: str | None = None, **options: Any) -> Iterator[Document]:
    """Stream the documents in a file, a folder or a zip."""
    return formats.read([path], format, Options(**options))


def write(
    documents: Document | Iterable[Document], path: PathLike, format: str | None = None, **options: Any
) -> None:
    """Write documents to one file, in the format that `format` or else the suffix names."""
    stream = iter([documents] if isinstance(documents, Document) else documents)
    first = list(islice(stream, 1))
    format = format or output_format("convert", "text", next(iter(first), None), Path(path))
    with replacing(Path(path)) as file:
        file.writelines(encode(chain(first, stream), format, Options(**options)))


def evaluate(
    task: str,
    gold: Data,
    models: Sequence[PathLike] = (),
    engines: Sequence[str] = (),
    predicted: Sequence[PathLike] = (),
    format: str | None = None,
    **options: Any,
) -> list[Scores]:
    """Score each model with each engine, and each file of predictions; by default, the shipped model."""
    from kalamos.tasks.evaluate import reports, score_pipelines, score_predictions

    settings = Options(**options)
    evaluation = evaluation_of(find_task(task))
    items = _listed(gold)
    scorers: dict[str, Scorer] = {}
    if models or engines or not predicted:
        systems = list(product([*models] or [""], [*engines] or [""]))
        pipelines = [load(model, task, engine or None, **options) for model, engine in systems]
        names = [" ".join(str(part) for part in system if part) or "default" for system in systems]
        filled = score_pipelines(pipelines, evaluation.documents(items, format, settings))
        scorers |= zip(names, filled, strict=True)
    for path in predicted:
        truth = evaluation.documents(items, format, settings)
        guesses = formats.read([path], None, settings, evaluation.plain_format)
        scorers[str(path)] = score_predictions(task, truth, guesses, settings)
    return reports(task, scorers)


def train(
    task: str,
    data: Data,
    output: PathLike,
    dev: Data = (),
    *,
    base: PathLike | None = None,
    engine: str | None = None,
    format: str | None = None,
    device: str = "cpu",
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    card: Mapping[str, Any] | None = None,
    progress: Callable[[str, float], None] = lambda phase, done: None,
    **options: Any,
) -> Model:
    """Train a model into the folder `output`. An interrupted run resumes when it is started again."""
    from kalamos.training.job import Job

    found = find_task(task)
    evaluation_of(found)
    check_engine(found, engine)
    check_destination(Path(output))
    base_model = open_model(base) if base else None
    if base_model and base_model.folder.resolve() == Path(output).resolve():
        raise KalamosError("the output is the base model; name a new folder", str(output))
    job = Job(
        task,
        _listed(data),
        Path(output),
        _listed(dev),
        format,
        engine,
        base_model,
        Options(**options),
        device,
        seed,
        settings or {},
        card or {},
        progress,
    )
    try:
        model: Model = resolve(f"kalamos.training.{task}:train")(job)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _TRAIN_EXTRA:
            raise
        cause = f'training needs {error.name}: in the kalamos folder, run `pip install ".[train]"`'
        raise KalamosError(cause) from None
    shutil.rmtree(job.checkpoint, ignore_errors=True)
    return model


def annotate_files(
    task: str,
    inputs: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    to: str | None = None,
    model: PathLike | None = None,
    engine: str | None = None,
    format: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> list[Path]:
    """Run a task on files, folders and zips, into the folder `output`. Returns the files that it wrote."""
    from kalamos.corpus.bulk import FolderRun
    from kalamos.corpus.runs import Run, Work

    settings = {name: value for name, value in options.items() if name not in ("report", "notify")}
    run = Run(
        Work(task, str(model) if model else None, engine, to, settings), Options(**options), jobs, scheduler
    )
    return list(FolderRun(run, [inputs] if isinstance(inputs, str | Path) else inputs, Path(output), format))


def open_corpus(path: PathLike, create: bool = False) -> "Corpus":
    """A corpus file, to index, search and correct."""
    from kalamos.corpus.corpus import Corpus

    return Corpus(path, create)


def glossary(
    data: Data, model: PathLike | None = None, citations: int | None = None, **options: Any
) -> "list[Entry]":
    """The lemmas and names of texts, with their forms and citations."""
    from kalamos.corpus.glossary import glossary

    settings = Options(**options)
    documents = formats.read_all(_listed(data), None, settings, "text")
    return glossary(documents, settings, open_model(model) if model else None, citations)


def suspects(
    data: Data, model: PathLike | None = None, confidence: float = 0.95, **options: Any
) -> "list[Suspect]":
    """Where annotated texts disagree with a confident model, or with themselves."""
    from kalamos.corpus.suspects import suspects

    settings = Options(**options)
    documents = formats.read_all(_listed(data), None, settings, "text")
    return suspects(documents, settings, open_model(model) if model else None, confidence)


def _listed(data: Data) -> list[PathLike | Document]:
    return [data] if isinstance(data, str | Path | Document) else list(data)
