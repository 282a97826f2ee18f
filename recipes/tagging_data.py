"""What the recipes of the cuneiform taggers share."""

import argparse
from pathlib import Path

from msgspec import structs

from kalamos.models import Model, save_model
from kalamos.models.catalogue import BUNDLED


def command_line(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=f"Train {name}.")
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED / name)
    return parser


def record_scores(model: Model, scores: dict[str, float]) -> None:
    files = {name: model.read(name) for name in model.manifest.files}
    save_model(model.folder, structs.replace(model.manifest, scores=scores), files)
