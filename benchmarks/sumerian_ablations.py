"""What determinatives and the kind of character encoder are worth, on Sumerian."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from tables import print_table

import kalamos

VARIANTS = {
    "Convolutional": {},
    "Convolutional, no determinatives": {"spelling": "sumerian-bare"},
    "Recurrent": {"encoder": "recurrent"},
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
parser.add_argument("--seeds", type=int, default=2)
parser.add_argument("--epochs", type=int, default=15)
arguments = parser.parse_args()
sumerian = arguments.data / "sumerian"

rows = []
for name, settings in VARIANTS.items():
    runs = []
    for seed in range(arguments.seeds):
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model")
            kalamos.train(
                "tag",
                sumerian / "train.zip",
                model,
                seed=seed,
                settings=settings | {"epochs": arguments.epochs},
            )
            # The paper's tagger: the slot heads alone, with no lexicon.
            [test], [foreign] = (
                kalamos.evaluate("tag", sumerian / part, [model], ["classifier"])
                for part in ("test.zip", "out-of-domain.zip")
            )
        runs.append(
            (test["tag"], test["by"]["form"]["unseen"]["tag"], test["pos"], foreign["tag"], foreign["pos"])
        )
    rows.append(
        [name, *(f"{mean(own):.1f} ± {(max(own) - min(own)) / 2:.1f}" for own in zip(*runs, strict=True))]
    )
header = [
    "Encoder",
    "Test, tag",
    "Unseen forms, tag",
    "Test, part of speech",
    "Out of domain, tag",
    "Out of domain, part of speech",
]
print_table("Mean and half the range over the seeds", header, rows)
