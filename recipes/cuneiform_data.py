"""The texts that the shipped cuneiform models learn from."""

import argparse
from pathlib import Path

import kalamos
from kalamos.models import Credit, Model, open_model, save_model
from kalamos.models.catalogue import BUNDLED
from kalamos.tasks.transliterate import attestations

CREDITS = [
    Credit(
        "ORACC: RINAP, RIAo, RIBo, SAAo, CAMS, CTIJ, DCCMT, OBTA, Glass, Rīm-Anum, Amarna",
        "CC0; the projects ask for CC BY-SA 3.0",
        "Radner, Novotny, the OIMEA and MOCCI teams, and the other projects' editors",
    ),
    Credit("Old Babylonian letters (AbB)", "free use with credit", "CDLI; collected by Dirk Roorda"),
    Credit("Oracc Sign List", "CC0", "Oracc Sign List"),
]

# What a project's name says of texts that its catalogue leaves out.
KNOWN = {
    "rinap": {"period": "Neo-Assyrian", "genre": "royal inscription"},
    "riao": {"genre": "royal inscription"},
    "ribo": {"genre": "royal inscription"},
    "saao": {"period": "Neo-Assyrian"},
    "contrib": {"genre": "letter"},
    "ob-letters": {"period": "Old Babylonian", "genre": "letter"},
}


def texts(data: Path, split: str) -> list[kalamos.Document]:
    documents = []
    for path in (data / "akkadian/oracc" / split, data / f"akkadian/ob-letters/{split}.atf"):
        for document in kalamos.read(path, report=print):
            project = document.meta.get("project", "ob-letters").partition("/")[0]
            document.meta = KNOWN.get(project, {}) | document.meta
            document.sentences = []
            documents.append(document)
    return documents


def train_shipped(task: str, description: str, stages: list[dict], base: str | Path | None = None) -> None:
    """Read the command line that both recipes share, and train. Each stage starts from the one before."""
    name = f"{task}-akk"
    parser = argparse.ArgumentParser(description=f"Train {name}.")
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED / name)
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    card = {"name": name, "description": description, "licence": "CC BY-SA 4.0", "data": CREDITS}
    training, dev = texts(arguments.data, "train"), texts(arguments.data, "dev")
    models = []
    for number, settings in enumerate(stages, 1):
        folder = Path("build", f"{name}-{number}")
        choices = {"base": base, "settings": settings, "device": arguments.device, "card": card}
        models.append(kalamos.train(task, training, folder, dev, **choices))
        base = folder
    ship(
        models[-1], dev, arguments.output, open_model("transliterate-akk") if task == "restore" else models[0]
    )


def ship(model: Model, dev: list[kalamos.Document], output: Path, counted: Model) -> None:
    """Training from a base adds the texts' attestations to the base's, so they come from the first model."""
    (scores,) = kalamos.evaluate(model.manifest.task, dev, [model.folder])
    model.manifest.scores = {
        f"dev {key}": scores[key] for key in ("accuracy", "top1", "top5") if key in scores
    }
    files = {name: model.read(name) for name in model.manifest.files}
    save_model(output, model.manifest, files | {attestations.FILE: counted.read(attestations.FILE)})
