"""The shipped reader's and restorer's accuracy on the test sets.

python benchmarks/reading.py [DATA] [--only reader|restorer]
"""

import argparse
from pathlib import Path

import kalamos
from kalamos import Document

WITH_GLYPHS = ("rinap", "riao", "ribo", "saao")
READER = (
    "accuracy",
    "reading_accuracy",
    "boundary_f1",
    "unmapped_accuracy",
    "preserved_accuracy",
    "errors_in_least_sure_tenth",
    "calibration_error",
    "signs",
)


def row(name, scores, keys):
    print("|", " | ".join([name, *(str(scores.get(key, "")) for key in keys)]), "|", flush=True)


def report(task, name, gold, keys, groups=(), **options):
    (scores,) = kalamos.evaluate(task, gold, report=lambda fault: None, **options)
    row(name, scores, keys)
    for kind in groups:
        for group, figures in scores["by"][kind].items():
            row(f"{name}: {group}", figures, keys)


def reader(akkadian):
    print("| set |", " | ".join(READER), "|")
    four = [akkadian / f"oracc/test/{project}.zip" for project in WITH_GLYPHS]
    report("transliterate", "oracc/test, four projects", four, READER, ["lines"])
    documents = [document for path in four for document in kalamos.read(path)]
    lines = [Document(text.id, text.language, [line]) for text in documents for line in text.lines]
    report("transliterate", "the same, each line alone", lines, READER)
    report("transliterate", "oracc/test", akkadian / "oracc/test", READER, ["project"])
    letters = akkadian / "ob-letters/test.atf"
    report("transliterate", "ob-letters/test", letters, READER)
    lines = [
        Document(lines=[line])
        for text in kalamos.read(letters, report=lambda fault: None)
        for line in text.lines
    ]
    report("transliterate", "the same, each line alone", lines, READER)
    report(
        "transliterate", "each line alone, with hints", lines, READER, period="Old Babylonian", genre="letter"
    )
    for path in sorted((akkadian / "case-studies").iterdir()):
        report("transliterate", path.stem, path, READER)


def restorer(akkadian):
    keys = ("top1", "top5", "signs")
    print("| set |", " | ".join(keys), "|")
    report("restore", "oracc/test", akkadian / "oracc/test", keys, ["mask", "project"])
    report("restore", "ob-letters/test", akkadian / "ob-letters/test.atf", keys, ["mask"])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
parser.add_argument("--only", choices=["reader", "restorer"])
arguments = parser.parse_args()
for table in (reader, restorer):
    if arguments.only in (None, table.__name__):
        table(arguments.data / "akkadian")
