"""How long a Greek letter takes to restore and to date, and whether the test passages are indexed."""

import lzma
import os
import random
import re
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import results

import kalamos
from kalamos.models import open_model
from kalamos.tasks.restore.index.library import open_library
from kalamos.tasks.restore.index.texts import DIVIDER

MODEL = "restore-grc"
SHINGLE = 30  # letters and spaces
LINES, WORDS = 30, 6


def broken_letter(data):
    """Each line has a break of 3 to 12 characters: one in four of a known size, and one in four open."""
    chance = random.Random(0)
    texts = kalamos.read(data / "greek/papygreek/dev.zip", lang="grc")
    forms = (
        [word.form for own in text.sentences for word in own.words if word.form.isalpha()] for text in texts
    )
    words = [word for own in forms if "χαίρειν" in own for word in own]
    for number in range(LINES):
        line, size = " ".join(words[number * WORDS :][:WORDS]), chance.randint(3, 12)
        start = chance.randrange(max(len(line) - size, 1))
        lost = len(line[start : start + size].replace(" ", ""))
        gap = (f"[{'.' * lost}]", f"[ca.{lost}]", f"[ca.{lost}]", "[- - -]")[number % 4]
        yield line[:start] + gap + line[start + size :]


def seconds(task, text, expected):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "kalamos", task, "--text", text]
    run = subprocess.run(command, env=os.environ | {"OMP_NUM_THREADS": "1"}, capture_output=True, check=True)
    assert expected.encode() in run.stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def overlaps(library, table):
    """For each passage of the test, the greatest percentage of its sequences that one indexed text has."""
    rows = [row.split("\t") for row in lzma.decompress(table.read_bytes()).decode().splitlines()[1:]]
    passages = {re.sub(r"\s", "", row[0] + row[2] + row[3]): row[0] + row[2] + row[3] for row in rows}
    for passage in passages.values():
        symbols = np.array([DIVIDER if c == " " else library.alphabet.get(c, 0) for c in passage])
        windows = np.lib.stride_tricks.sliding_window_view(symbols, SHINGLE)
        windows = windows[windows.all(1)]
        ranges = np.tile(np.array([[[0, len(library.whole.places)]]], np.int32), (len(windows), 1, 1))
        for column in windows.T:
            ranges = library.whole.forward.extended(ranges, column, column > 0)
        texts = [np.unique(library.texts.text_at(library.whole.places[a:b])) for a, b in ranges[:, 0]]
        yield 100 * np.bincount(np.concatenate(texts), minlength=1).max() / len(windows)


def main(data="../shared/data"):
    library = open_library(open_model(MODEL), print)
    overlap = max(overlaps(library, Path(data, "greek/lacunae/test.tsv.xz")))
    results.record(
        MODEL, "New papyri", "greatest overlap with an indexed text", round(overlap, 1), models=[MODEL]
    )
    letter = "\n".join(broken_letter(Path(data)))
    for task, expected in (("restore", "‡"), ("date", "80% likely")):
        best = round(min(seconds(task, letter, expected) for _ in range(3)), 2)
        results.record(f"{task}-grc", "A letter with 30 breaks", "processor seconds from a cold start", best)


if __name__ == "__main__":
    main(*sys.argv[1:])
