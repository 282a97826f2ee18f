"""The cuneiform reader's speed and memory, beside Akkademia's.

python benchmarks/akkademia.py [DATA] [--peer ENVIRONMENT] [--engine neural|hmm|memm] [--large SIGNS]
"""

import argparse
import json
import tempfile
from itertools import cycle
from pathlib import Path

from measuring import KALAMOS, measure, timed

import kalamos

PEER_ENGINES = {"neural": "bilstm", "hmm": "hmm", "memm": "memm"}
PEER_SIGNS = {"neural": 20_000, "hmm": 300, "memm": 300}
LINE = "𒀀𒈾𒈗𒁁𒉌𒅀"


def glyph_lines(path):
    lines = (line for document in kalamos.read(path) for line in document.lines)
    return list(filter(None, ("".join(getattr(sign, "glyph", "") for sign in line.signs) for line in lines)))


def write_glyphs(lines, signs, path):
    """Write the lines over and over, up to about this many signs. Returns the exact number."""
    written = 0
    with path.open("w", encoding="utf-8") as file:
        for line in cycle(lines):
            written += file.write(line + "\n") - 1
            if written >= signs:
                return written
    return written


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--peer", type=Path, help="a Python 3.7 environment that has akkadian==1.0.12")
    parser.add_argument("--engine", choices=PEER_ENGINES, default="neural")
    parser.add_argument("--large", type=int, default=10_000_000)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    lines = glyph_lines(arguments.data / "akkadian/oracc/test")
    ours = [*KALAMOS, "transliterate", "--engine", arguments.engine]
    ours += ["--model", arguments.model] if arguments.model else []

    cold = measure(*ours, "--text", LINE, repeats=7)
    print(f"one line, cold start: {cold.seconds:.2f} s, {cold.megabytes:.0f} MB")
    pipeline = kalamos.load(arguments.model, "transliterate", arguments.engine)
    print(f"one line in Python, model loaded: {1000 * timed(lambda: str(pipeline(LINE)), 50):.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "glyphs.txt"), Path(folder, "read.txt")
        for size in (100_000, arguments.large):
            signs = write_glyphs(lines, size, source)
            run = measure(*ours, source, "-o", target)
            rate, processor_rate = signs / run.seconds, signs / run.processor
            print(
                f"{signs:,} signs, file to file with start-up: {rate:,.0f} a second "
                f"({processor_rate:,.0f} a processor second), {run.megabytes:.0f} MB"
            )
        if arguments.peer:
            script = Path(__file__).with_name("akkademia_peer.py")
            peer = [arguments.peer / "bin/python", "-Wignore", script, PEER_ENGINES[arguments.engine], source]
            source.write_text(LINE, "utf-8")
            print(f"Akkademia, one line, cold start: {measure(*peer, repeats=3).seconds:.2f} s")
            if arguments.engine != "neural":
                # Outside the corpus that they were trained on, its chains can take minutes for a few lines.
                lines = glyph_lines(arguments.data / "akkadian/oracc/test/rinap.zip")
            signs = write_glyphs(lines[::20], PEER_SIGNS[arguments.engine], source)
            run = measure(*peer)
            theirs = json.loads(run.output.strip().splitlines()[-1])
            print(
                f"Akkademia, model loaded: {signs / theirs['seconds']:,.0f} a second "
                f"({signs / theirs['processor']:,.0f} a processor second), {run.megabytes:.0f} MB"
            )
            print(
                f"kalamos is {rate * theirs['seconds'] / signs:.0f} times as fast "
                f"({processor_rate * theirs['processor'] / signs:.0f} times by processor time)"
            )


if __name__ == "__main__":
    main()
