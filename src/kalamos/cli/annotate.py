"""The commands that take text in and give text out: one for each task, and `convert`."""

import inspect
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from kalamos import api, formats
from kalamos.cli import parameters as p
from kalamos.cli.messages import Messages, with_progress
from kalamos.corpus.runs import Run, Work
from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.formats.output import encode, replacing
from kalamos.formats.table import format_of_suffix, output_format, writer
from kalamos.options import Options

_Output = Annotated[
    str | None,
    typer.Option(
        "-o", "--output", metavar="PATH", help="A file, or a folder for one result for each input file."
    ),
]
_Jobs = Annotated[
    int,
    typer.Option("--jobs", min=0, max=256, metavar="N", help="Work in N processes; 0 is one for each core."),
]
_Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Work on this dask scheduler's cluster.")
]

_PARAMETERS: dict[str, tuple[Any, Any]] = {
    "inputs": (p.Inputs, None),
    "text": (p.Text, None),
    "source_format": (p.From, None),
    "to": (p.To, None),
    "output": (_Output, None),
    "jobs": (_Jobs, 1),
    "scheduler": (_Scheduler, None),
    "encoding": (p.Encoding, None),
    "lang": (p.Lang, None),
    "model": (p.ModelName, None),
    "engine": (p.EngineName, None),
    "top": (p.Top, 1),
    "overwrite": (p.Overwrite, False),
    "style": (p.Style, None),
    "ignore_spaces": (p.IgnoreSpaces, False),
    "period": (p.Period, None),
    "genre": (p.Genre, None),
    "free_readings": (p.FreeReadings, False),
    "longest_break": (p.LongestBreak, Options().longest_break),
    "lexicon": (p.Lexicon, None),
    "members": (p.Members, None),
    "normalize": (p.Normalize, False),
    "original": (p.Original, False),
}
_SHARED = ("inputs", "text", "source_format", "to", "output", "encoding", "lang", "jobs", "scheduler")
_MODEL = ("model", "engine", "top", "overwrite")
_CUNEIFORM = ("style", "ignore_spaces", "period", "genre")
_COMMANDS = {
    "transliterate": (*_MODEL, *_CUNEIFORM, "free_readings"),
    "cuneify": (),
    "segment": (*_MODEL, "ignore_spaces"),
    "restore": (*_MODEL, *_CUNEIFORM, "longest_break"),
    "tag": (*_MODEL, *_CUNEIFORM, "lexicon", "normalize", "original"),
    "parse": (*_MODEL, "normalize", "original"),
    "normalize": (*_MODEL, "lexicon", "members", "original"),
    "convert": ("style", "original"),
}


def register(app: typer.Typer) -> None:
    for name, own in _COMMANDS.items():

        def command(_task: str = name, **given: Any) -> None:
            _run(_task, **given)

        keyword = inspect.Parameter.KEYWORD_ONLY
        command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [
                inspect.Parameter(key, keyword, annotation=_PARAMETERS[key][0], default=_PARAMETERS[key][1])
                for key in (*_SHARED, *own)
            ]
        )
        summary = "Write a text in another format." if name == "convert" else getattr(api, name).__doc__
        app.command(name, help=summary.splitlines()[0])(command)


def _run(
    task: str,
    inputs: list[str] | None,
    text: str | None,
    source_format: str | None,
    to: str | None,
    output: str | None,
    jobs: int,
    scheduler: str | None,
    model: str | None = None,
    engine: str | None = None,
    **settings: Any,
) -> None:
    if to:
        writer(to)
    path = Path(output) if output else None
    check_output(path, [*(inputs or []), settings.get("lexicon")])
    with Messages() as messages:
        settings["colour"] = path is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        options = Options(**settings, **messages.hooks)
        is_folder = bool(output and _is_folder(output, inputs or []))
        target = to or (format_of_suffix(path) if path and not is_folder else None)
        run = Run(Work(task, model, engine, target, settings), options, jobs, scheduler)
        documents = read_inputs(inputs, text, source_format, options)
        if path and is_folder:
            from kalamos.corpus.bulk import FolderRun

            files = FolderRun(run, inputs or [], path, source_format)
            deque(with_progress(files, "files", files.pending), maxlen=0)
            return
        default = run.work.default_format()
        documents = run.pipe(documents)
        if inputs and not (path is None and sys.stdout.isatty()):
            documents = with_progress(documents, "texts")
        first = list(islice(documents, 1))
        if not first and messages.faults:
            return  # an earlier output is worth more than an empty one
        to = to or output_format(task, default, next(iter(first), None), path)
        emit(encode(chain(first, documents), to, options) if first or path else (), path)


def _is_folder(output: str, inputs: Sequence[str]) -> bool:
    path = Path(output)
    if path.exists():
        return path.is_dir()
    has_many = any(Path(given).is_dir() or given.lower().endswith(".zip") for given in inputs)
    return output.endswith(("/", os.sep)) or (has_many and not path.suffix)


def emit(pieces: Iterable[bytes], output: Path | None) -> None:
    if output:
        with replacing(output) as file:
            file.writelines(pieces)
    else:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()


def read_inputs(
    inputs: Sequence[str] | None, text: str | None, format: str | None, options: Options
) -> Iterator[Document]:
    if text is None:
        return formats.read(inputs or ["-"], format, options)
    if inputs:
        raise KalamosError("give either --text or input files, not both")
    file = formats.InputFile.from_text(text if text.endswith("\n") or not text else f"{text}\n")
    return formats.read_file(file, format, options)


def check_output(output: Path | None, inputs: Sequence[str | Path | None]) -> None:
    """Refuse an output that is an input, or a file in an input folder."""
    if output is None or not output.is_file():
        return
    for path in (Path(given) for given in inputs if given):
        if path.exists() and (output.samefile(path) or output.resolve().is_relative_to(path.resolve())):
            raise KalamosError("the output would overwrite an input; name another file", str(output))
