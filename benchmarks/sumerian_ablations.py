"""What determinatives and the kind of character encoder are worth, on Sumerian."""

import argparse
import tempfile
from pathlib import Path

from tables import print_table

import kalamos

VARIANTS = {
    "Convolutional": {},
    "Recurrent": {"encoder": "recurrent"},
    "Convolutional, no determinatives": {"spelling": "sumerian-bare"},
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--work", type=Path, help="a folder that keeps the models between runs")
arguments = parser.parse_args()
train, *parts = (
    arguments.data / f"sumerian/{name}.zip" for name in ("train", "dev", "test", "out-of-domain")
)

rows = []
with tempfile.TemporaryDirectory() as folder:
    for name, settings in VARIANTS.items():
        model = (arguments.work or Path(folder)) / f"{name}, seed {arguments.seed}"
        if not model.exists():
            kalamos.train("tag", train, model, parts[0], seed=arguments.seed, settings=settings)
        # This engine's tags are the paper's: the slot heads alone, with no lexicon.
        reports = [kalamos.evaluate("tag", part, [model], ["classifier"])[0] for part in parts]
        unseen = [report["by"]["form"]["unseen"]["tag"] for report in reports[1:]]
        rows.append([name, *(report["tag"] for report in reports), *unseen])
header = ["Encoder", "Dev", "Test", "Out of domain", "Test, unseen forms", "Out of domain, unseen forms"]
print_table("Full tag", header, rows)
