"""Raw Greek to CoNLL-U, against UDPipe 1; and cold start and peak memory.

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

import udpipe_peer
from measuring import KALAMOS, measure
from tables import print_table

SENTENCES = 2500
UDPIPE_SENTENCES = 1500
REPEATS = 3


def main(
    data: str = "../shared/data", udpipe_model: str = "perseus.udpipe", model: str = "parse-grc"
) -> None:
    greek = Path(data) / "greek"
    if not Path(udpipe_model).exists():
        with zipfile.ZipFile(greek / "ud-perseus/train.zip") as archive:
            conllu = archive.read(archive.namelist()[0]).decode()
        udpipe_peer.train(conllu, Path(udpipe_model), UDPIPE_SENTENCES, parser=True)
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
            "UDPipe 1": udpipe_peer.command(udpipe_model, output, parser=True),
        }
        rows = []
        for name, command in systems.items():
            os.environ.pop("OMP_NUM_THREADS", None)
            by_clock = round(words / measure(*command, long, repeats=REPEATS).seconds)
            os.environ["OMP_NUM_THREADS"] = "1"
            start, run = (measure(*command, text, repeats=REPEATS) for text in (short, long))
            rows.append(
                (name, round(words / run.processor), by_clock, f"{start.processor:.2f}", round(run.megabytes))
            )
    header = "System", "Words a second, one core", "All cores", "Cold start, s", "Peak MB"
    print_table(f"{words} words", header, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
