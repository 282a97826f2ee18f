"""Raw Greek to CoNLL-U on one core, against UDPipe 1; and cold start and peak memory.

usage: python benchmarks/greek_speed.py [DATA] [UDPIPE_MODEL] [MODEL]

Needs `pip install ufal.udpipe`. UDPIPE_MODEL is trained first if the file is not there: one pass over
the start of ud-perseus, with the default sizes.
"""

import lzma
import os
import sys
import tempfile
import zipfile
from itertools import islice
from pathlib import Path

from measuring import KALAMOS, measure
from tables import print_table
from ufal import udpipe

SENTENCES = 2500
UDPIPE_SENTENCES = 1500
REPEATS = 2
RUN_UDPIPE = """
import sys, pathlib
from ufal.udpipe import Model, Pipeline
model, output, text = sys.argv[1:]
loaded = Model.load(model)
pipeline = Pipeline(loaded, "tokenize", Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu")
pathlib.Path(output).write_text(pipeline.process(pathlib.Path(text).read_text("utf-8")), "utf-8")
"""


def train_udpipe(greek: Path, path: Path) -> None:
    with zipfile.ZipFile(greek / "ud-perseus/train.zip") as archive:
        reader = udpipe.InputFormat.newConlluInputFormat()
        reader.setText(archive.read(archive.namelist()[0]).decode())
    sentences = udpipe.Sentences()
    while len(sentences) < UDPIPE_SENTENCES and reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    options = "epochs=1", "iterations=1", "iterations=1"
    path.write_bytes(udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options))


def main(
    data: str = "../shared/data", udpipe_model: str = "perseus.udpipe", model: str = "parse-grc"
) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    greek = Path(data) / "greek"
    if not Path(udpipe_model).exists():
        train_udpipe(greek, Path(udpipe_model))
    with lzma.open(greek / "unlabelled/glaux-text.tsv.xz", "rt", encoding="utf-8") as rows:
        lines = [
            row.split("\t")[1].replace(" -", "").replace("- ", "")
            for row in islice(rows, 0, 40 * SENTENCES, 40)
        ]
    words = sum(len(line.split()) for line in lines)
    with tempfile.TemporaryDirectory() as folder:
        long, short, output = (Path(folder, name) for name in ("long.txt", "short.txt", "out.conllu"))
        long.write_text("".join(lines), "utf-8")
        short.write_text(lines[0], "utf-8")
        systems = {
            "kalamos": [*KALAMOS, "parse", "--model", model, "-o", output],
            "UDPipe 1": [sys.executable, "-c", RUN_UDPIPE, udpipe_model, output],
        }
        rows = []
        for name, command in systems.items():
            start, run = (measure(*command, text, repeats=REPEATS) for text in (short, long))
            rows.append((name, round(words / run.processor), f"{start.processor:.2f}", round(run.megabytes)))
    print_table(f"{words} words", ("System", "Words per CPU second", "Cold start, CPU s", "Peak MB"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
