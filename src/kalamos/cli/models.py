"""The commands about models: `train`, `evaluate` and `models`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kalamos import api
from kalamos.cli import parameters as p
from kalamos.cli.messages import Messages, print_json
from kalamos.errors import KalamosError
from kalamos.models import open_model, shipped_models

TaskName = Annotated[str, Argument(help="transliterate, segment, restore, tag, parse or normalize.")]


def register(app: typer.Typer) -> None:
    for command in (train, evaluate, models):
        app.command()(command)


def train(
    task: TaskName,
    data: Annotated[list[str], Argument(help="Annotated files, folders or zips.")],
    output: Annotated[Path, Option("-o", "--output", help="The folder for the new model.")],
    dev: Annotated[list[str] | None, Option(help="Data for choosing when to stop. Repeatable.")] = None,
    base: Annotated[str | None, Option(help="Fine-tune this model, by name or folder.")] = None,
    engine: p.EngineName = None,
    lang: p.Lang = None,
    source_format: p.From = None,
    encoding: p.Encoding = None,
    lexicon: p.Lexicon = None,
    device: Annotated[str, Option(help="cpu, cuda or mps.")] = "cpu",
    seed: Annotated[int, Option(min=0, help="Seeds every random choice.")] = 0,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A setting, such as epochs=5. Repeatable."),
    ] = None,
) -> None:
    """Train a model on your own texts. An interrupted run resumes."""
    if any("=" not in setting for setting in settings or []):
        raise KalamosError("--set takes NAME=VALUE")
    with Messages() as messages:
        model = api.train(
            task,
            data,
            output,
            dev or [],
            base=base,
            engine=engine,
            format=source_format,
            device=device,
            seed=seed,
            settings=dict(setting.split("=", 1) for setting in settings or []),
            lang=lang,
            encoding=encoding,
            lexicon=lexicon,
            **messages.hooks,
        )
        messages.notify(f"saved the model in {model.folder}")


def evaluate(
    task: TaskName,
    gold: Annotated[list[str], Argument(help="Annotated files, folders or zips.")],
    model: Annotated[list[str] | None, Option(help="A model's name or folder. Repeatable.")] = None,
    engine: Annotated[list[str] | None, Option(help="An engine. Repeatable.")] = None,
    predicted: Annotated[list[str] | None, Option(help="Score this finished output. Repeatable.")] = None,
    lang: p.Lang = None,
    source_format: p.From = None,
    encoding: p.Encoding = None,
    period: p.Period = None,
    genre: p.Genre = None,
    free_readings: p.FreeReadings = False,
    lexicon: p.Lexicon = None,
    members: p.Members = None,
    normalize: p.Normalize = False,
    original: p.Original = False,
    as_json: p.AsJson = False,
    chart: Annotated[Path | None, Option(help="Also draw the scores in this .svg file.")] = None,
) -> None:
    """Score models against annotated texts."""
    if chart and chart.suffix.lower() != ".svg":
        raise KalamosError("the chart is SVG; give it a name that ends in .svg", str(chart))
    with Messages() as messages:
        reports = api.evaluate(
            task,
            gold,
            model or [],
            engine or [],
            predicted or [],
            source_format,
            lang=lang,
            encoding=encoding,
            period=period,
            genre=genre,
            free_readings=free_readings,
            lexicon=lexicon,
            members=members,
            normalize=normalize,
            original=original,
            **messages.hooks,
        )
        if as_json:
            print(json.dumps(reports if len(reports) > 1 else reports[0], ensure_ascii=False, indent=2))
        else:
            from kalamos.cli.tables import show_scores

            show_scores(reports)
        if chart:
            from kalamos.formats.chart import score_chart
            from kalamos.formats.output import replacing

            with replacing(chart) as stream:
                stream.write(score_chart(reports).encode())


def models(
    names: Annotated[
        list[str] | None, Argument(help="Models' names or folders; by default, all shipped.")
    ] = None,
    as_json: p.AsJson = False,
) -> None:
    """List models, with their data and scores."""
    chosen = [open_model(name) for name in names] if names else shipped_models()
    if as_json:
        print_json([model.manifest for model in chosen])
    else:
        from kalamos.cli.tables import show_models

        show_models(chosen)
