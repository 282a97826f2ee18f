"""The texts that the shipped cuneiform models learn from."""

import argparse
from pathlib import Path

import kalamos
from kalamos.models import Credit, Model, save_model
from kalamos.models.catalogue import BUNDLED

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


def train_shipped(task: str, description: str, **choices) -> None:
    """Read the command line that both recipes share, and train."""
    name = f"{task}-akk"
    parser = argparse.ArgumentParser(description=f"Train {name}.")
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED / name)
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    card = {"name": name, "description": description, "licence": "CC BY-SA 4.0", "data": CREDITS}
    training, dev = texts(arguments.data, "train"), texts(arguments.data, "dev")
    model = kalamos.train(
        task, training, arguments.output, dev, device=arguments.device, card=card, **choices
    )
    note_scores(model, dev)


def note_scores(model: Model, dev: list[kalamos.Document]) -> None:
    (scores,) = kalamos.evaluate(model.manifest.task, dev, [model.folder])
    model.manifest.scores = {
        f"dev {key}": scores[key] for key in ("accuracy", "top1", "top5") if key in scores
    }
    save_model(model.folder, model.manifest, {name: model.read(name) for name in model.manifest.files})
