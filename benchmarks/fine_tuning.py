"""What fine-tuning on 500 lines gains, on a collection that the shipped reader was not trained on.

python benchmarks/fine_tuning.py [DATA] [--split test|dev]

The collection is CDLI's Middle Babylonian letters and documents. With `--split dev`, later lines of its
training file are scored, and its test file stays untouched.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measuring import KALAMOS, measure

import kalamos

LINES = 500


def first_lines(documents, count):
    """Take whole texts from a stream, and cut the last one."""
    for document in documents:
        document.lines = [line for line in document.lines if line.signs][:count]
        document.sentences = []
        count -= len(document.lines)
        yield document
        if not count:
            return


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
parser.add_argument("--split", choices=["test", "dev"], default="test")
parser.add_argument("--set", action="append", default=[])
arguments = parser.parse_args()
folder = arguments.data / "akkadian/cdli-2016"
texts = list(kalamos.read(folder / "middle-babylonian.train.atf", report=lambda fault: None))
if arguments.split == "test":
    gold = list(kalamos.read(folder / "middle-babylonian.test.atf", report=lambda fault: None))
else:
    gold = texts[5::10]
with tempfile.TemporaryDirectory() as scratch:
    sample, tuned = Path(scratch, "sample.json"), Path(scratch, "tuned")
    kalamos.write(first_lines(texts[::10], LINES), sample)
    settings = [part for setting in arguments.set for part in ("--set", setting)]
    run = measure(
        *KALAMOS, "train", "transliterate", sample, "--base", "transliterate-akk", "-o", tuned, *settings
    )
    print(f"fine-tuning: {run.seconds:.0f} s, {run.processor:.0f} processor seconds")
    for scores in kalamos.evaluate("transliterate", gold, ["transliterate-akk", tuned]):
        print(Path(scores["system"]).name, scores["accuracy"], json.dumps(scores["by"]["lines"]))
