"""The texts that the shipped cuneiform models learn from."""

from pathlib import Path

from shipping import card, command_line, record_test

import kalamos
from kalamos.models import Credit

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


def train_shipped(task: str, description: str, stages: list[dict], figures: tuple[str, ...]) -> None:
    """Each stage starts from the one before."""
    name = f"{task}-akk"
    arguments = command_line(name).parse_args()
    training, dev = texts(arguments.data, "train"), texts(arguments.data, "dev")
    base, about = None, card(name, description, CREDITS)
    for number, settings in enumerate(stages, 1):
        choices = {"base": base, "settings": settings, "device": arguments.device, "card": about}
        model = kalamos.train(task, training, Path("build", f"{name}-{number}"), dev, **choices)
        base = model.folder
    record_test(model, arguments.data / "akkadian/oracc/test", figures, arguments.output)
