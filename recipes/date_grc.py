"""Trains the shipped model that dates and places Greek papyri.

usage: python recipes/date_grc.py [DATA] [-o FOLDER]

It takes three minutes of one core, so `--effort gpu` is the same as `cpu`.
"""

import csv
import lzma
import re
import tempfile
from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

from greek_literature import undatable
from shipping import card, command_line
from tagger_runs import add_files

import kalamos
from kalamos.models import Credit
from kalamos.tasks.date.undatable import FILE

SETTINGS = {"longest": 2}  # listing the texts of each triple of words would cost 2 MB, and gain little
SAMPLE_ROWS = 2000
CREDITS = [
    Credit("Duke papyri", "CC BY-SA 4.0", "Duke Databank; Keersmaekers, Depauw"),
    Credit("Dates and places", "CC BY 3.0", "Heidelberger Gesamtverzeichnis; tabulated by Cullhed"),
    Credit("GLAUx texts", "CC BY or BY-SA", "GLAUx; Perseus; First1KGreek"),
]


@cache
def as_written(token: str) -> str:
    """Without the marks of the Duke table and its editors, and with `-` for a gap."""
    return re.sub(r"\|[^|]*\||\^\w+\^|[][()?*@-]", "", re.sub(r"\|gap[^|]*\||…", "\0", token)).replace(
        "\0", "-"
    )


def write_tables(greek: Path, folder: Path, most: int | None = None) -> None:
    """The scribes' own spellings, which change with time, beside each text's date."""
    words, names = defaultdict(list), {}
    with lzma.open(greek / "unlabelled/duke-papyri.tsv.xz", "rt", encoding="utf-8") as rows:
        for row in islice(rows, most):
            number, name, regular, original = row.rstrip("\n").split("\t")
            names[number] = name
            pairs = zip(regular.split(" "), original.split(" "), strict=False)
            words[number] += [as_written(usual if own == "=" else own) for usual, own in pairs]
    for split in ("train", "dev"):
        with (greek / f"dates/{split}.tsv").open(encoding="utf-8") as table:
            dated = [row for row in csv.DictReader(table, delimiter="\t") if row["tm"] in words]
        lines = [
            (
                names[row["tm"]],
                "grc",
                row["earliest"],
                row["latest"],
                row["place"],
                " ".join(words[row["tm"]]),
            )
            for row in dated
        ]
        header = ("id", "language", "earliest", "latest", "place", "text")
        (folder / f"{split}.tsv").write_text(
            "".join("\t".join(line) + "\n" for line in (header, *lines)), "utf-8"
        )


def main(data: Path, output: Path, device: str, effort: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, most = Path(name), SAMPLE_ROWS if effort == "sample" else None
        write_tables(data / "greek", folder, most)
        about = card("date-grc", "The years and places of documentary papyri from Egypt", CREDITS)
        model = kalamos.train(
            "date",
            folder / "train.tsv",
            output,
            folder / "dev.tsv",
            device=device,
            card=about,
            settings=SETTINGS,
            report=print,
        )
        add_files(model, {FILE: undatable(data / "greek", folder / "train.tsv", folder / "dev.tsv", most)})


if __name__ == "__main__":
    given = command_line("date-grc").parse_args()
    main(given.data, given.output, given.device, given.effort)
