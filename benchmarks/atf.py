"""The figures in docs/figures/atf.md: round trips, coverage and speed of the ATF reader, and a fuzz."""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from kalamos import formats
from kalamos.document import Document, Sign
from kalamos.errors import KalamosError
from kalamos.formats.output import encode
from kalamos.formats.sources import InputFile, input_files
from kalamos.options import Options
from kalamos.writing.cuneiform.parse import parse_lines, parse_signs
from kalamos.writing.cuneiform.render import render_signs

SETS = {
    "CDLI": ["cdli-2016/*.atf", "ob-letters/*.atf", "formats/cdli-download-*.txt"],
    "ORACC": ["formats/oracc-atf.zip"],
    "eBL": ["formats/ebl-atf.zip"],
}
QUIET = Options(report=lambda fault: None, notify=lambda message: None)
NOISE = [
    *"[]⸢⸣<>{}()|_#?!*%$&@/\\°:;.,-+=x‡ᵈ𒀀 \t\n\"'0",
    "...",
    "<<",
    "{{",
    "($",
    "%sux ",
    "#lem: ",
    "\u0301",
]


def originals(folder: Path, patterns: list[str]) -> dict[str, bytes]:
    paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    return {file.name: b"".join(file.chunks()) for file in input_files(paths, QUIET)}


def read(name: str, data: bytes, format: str = "atf", options: Options = QUIET) -> list[Document]:
    return list(formats.read_file(InputFile.from_bytes(data, name), format, options))


def measure(folder: Path) -> None:
    print("| Dialect | Files | Byte for byte | Text lines | Understood | Reported | Lines a CPU second |")
    print("|---|---|---|---|---|---|---|")
    total: Counter[str] = Counter()
    for dialect, patterns in SETS.items():
        counts: Counter[str] = Counter()
        for name, data in originals(folder, patterns).items():
            faults: list[KalamosError] = []
            start = time.process_time_ns()
            documents = read(name, data, options=QUIET.replace(report=faults.append))
            counts["time"] += time.process_time_ns() - start
            lines = [line for document in documents for line in document.lines]
            counts.update(files=1, lines=len(lines), reported=len(faults))
            counts["understood"] += sum(line.signs is not None for line in lines)
            counts["same"] += b"".join(encode(documents, "atf", QUIET)) == data
        print_row(dialect, counts)
        total += counts
    print_row("All", total)


def print_row(name: str, n: Counter[str]) -> None:
    print(
        f"| {name} | {n['files']} | {n['same']} | {n['lines']:,} | {n['understood'] / n['lines']:.2%} "
        f"| {n['reported']} | {n['lines'] / n['time'] * 1e9:,.0f} |"
    )


def glyph_speed(documents: list[Document]) -> None:
    signs = (
        [s.glyph for s in line.signs or () if isinstance(s, Sign)] for d in documents for line in d.lines
    )
    text = "".join(f"{''.join(glyphs)}\n" for glyphs in signs)
    start, count = time.process_time(), 0
    for document in formats.read_file(InputFile.from_text(text), "text"):
        parse_lines(document, QUIET)
        count += sum(len(line.signs or ()) for line in document.lines)
    print(f"\nPlain glyph lines: {count / (time.process_time() - start):,.0f} signs a CPU second")


def cuneify_agreement(folder: Path) -> None:
    """Write ORACC's lines as text, parse that, and compare each sign with the glyphs that ORACC gives."""
    same = total = 0
    paths = [folder / f"{project}.zip" for project in ("rinap", "riao", "ribo", "saao")]
    for line in (line for document in formats.read(paths, options=QUIET) for line in document.lines):
        theirs = [sign.glyph for sign in line.signs or () if isinstance(sign, Sign)]
        try:
            ours = [
                sign.glyph for sign in parse_signs(render_signs(line.signs or ())) if isinstance(sign, Sign)
            ]
        except KalamosError:
            ours = []
        total += sum(map(bool, theirs))
        if len(ours) == len(theirs):
            same += sum(bool(their) and our == their for our, their in zip(ours, theirs, strict=True))
    print(f"cuneify agrees with ORACC on {same:,} of {total:,} signs: {same / total:.2%}")


def fuzz(documents: list[Document], seconds: float) -> None:
    """Damage real texts at random. Reading and writing them must give a result or a located fault."""
    rng = random.Random(0)
    small = [d for d in documents if d.source and d.lines and len(d.source.text) < 1500]
    start, runs = time.process_time(), 0

    def located(fault: KalamosError) -> None:
        if not fault.line:
            raise AssertionError(f"not located: {fault}")

    while time.process_time() - start < seconds:
        document = rng.choice(small)
        format = rng.choice(["atf", "atf", "tei"])
        text = damaged(formats.render([document], format, QUIET), rng, 2 if format == "tei" else 30)
        try:
            check(text, format, located, rng)
        except Exception:
            print(f"Failed on this {format}:\n{text}")
            raise
        runs += 1
    print(f"Fuzz: {runs:,} damaged texts, no crash")


def damaged(text: str, rng: random.Random, most: int) -> str:
    for _ in range(rng.randint(1, most)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice([*NOISE, ""]) + text[at + rng.choice([0, 0, 1, 3]) :]
    return text


def check(text: str, format: str, report: Callable[[KalamosError], None], rng: random.Random) -> None:
    documents = read("fuzz", text.encode(), format, QUIET.replace(report=report))
    if documents and formats.render(documents, format, QUIET) != text:
        raise AssertionError("the text did not come back")
    options = QUIET.replace(style=rng.choice([None, "oracc", "cdli", "print"]))
    target = rng.choice(["text", "atf", "tei", "html", "tsv"])
    written = formats.render(documents, target, options)
    if target in ("atf", "tei"):
        read("again", written.encode(), target, QUIET.replace(report=report))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument(
        "--fuzz",
        type=float,
        default=0,
        metavar="SECONDS",
        help="also fuzz for this CPU time",
    )
    arguments = parser.parse_args()
    akkadian = arguments.data / "akkadian"
    measure(akkadian)
    texts = [
        text for files in SETS.values() for file in originals(akkadian, files).items() for text in read(*file)
    ]
    glyph_speed(texts)
    cuneify_agreement(akkadian / "oracc" / "test")
    if arguments.fuzz:
        fuzz(texts, arguments.fuzz)
