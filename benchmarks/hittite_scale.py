"""The time and memory of hittite_paper.py on a synthetic release. Its scores there mean nothing."""

import argparse
import random
import re
import sys
import tempfile
import zipfile
from pathlib import Path

from hittite_paper import DIVINATION, FESTIVALS
from measuring import KALAMOS, measure
from tables import print_table

WORDS_IN_A_FILE = 60  # as in the festival rituals
SYLLABLES = [consonant + vowel for consonant in "kptmnlršḫzw" for vowel in "aiu"]
SLOTS = (
    ("CNJctr", "CNJadd"),
    ("QUOT",),
    ("PPRO.3SG.C.ACC", "PPRO.3PL.N.ACC"),
    ("PPRO.3SG.D/L",),
    ("REFL",),
    ("OBPk", "OBPs"),
)


def varied(word, generator):
    """A real word with a new stem or new enclitics, so that the vocabulary grows as a corpus's does."""
    start, _, written = word.removesuffix("</w>").partition(">")
    if "CONN" not in start and (rank := int(20_000 ** generator.random() ** 3) - 1):
        stem = [SYLLABLES[rank // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(2)]
        start = re.sub(r'(mrp\d+=")', rf"\1{''.join(stem)}{rank // 1089 % 2 or ''}", start)
        written = "-".join([*stem, written])
    if "+=" not in start and generator.random() < 0.1:
        chain = [generator.choice(slot) for slot in SLOTS if generator.random() < 0.25] or ["CNJctr"]
        start = re.sub(r'(mrp\d+="[^"]*)', rf"\1 += x@{'='.join(chain)}@", start)
        written += "".join(f"-{SYLLABLES[sum(tag.encode()) % len(SYLLABLES)]}" for tag in chain)
    return f"{start}>{written}</w>"


def write_release(tablet, path, words):
    generator = random.Random(0)
    stream = re.findall(
        r'<clb[^>]*>|<w trans="[^"]*" mrp0sel=" *\d.*?</w>', tablet.read_text(encoding="utf-8")
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(words // WORDS_IN_A_FILE):
            groups, project = (FESTIVALS, "HFR") if number % 10 == 0 else (map(str, range(300, 400)), "HFR")
            groups, project = (DIVINATION, "HDivT") if number % 50 == 1 else (groups, project)
            place, body, count = generator.randrange(len(stream)), [], 0
            while count < WORDS_IN_A_FILE:
                item = stream[(place := place + 1) % len(stream)]
                count += (is_word := item.startswith("<w"))
                body += ['<lb lnr="1" lg="Hit"/>'] * (is_word and count % 4 == 1)
                body.append(varied(item, generator) if is_word else item)
            text = f"<AOxml><body><div1><text>{' '.join(body)}</text></div1></body></AOxml>"
            archive.writestr(f"CTH {generator.choice(sorted(groups))}_XML_{project}/{number}.xml", text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--words", type=int, default=500_000)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="as for training")
    arguments = parser.parse_args()
    passed_on = [f"--set={setting}" for setting in arguments.set]
    with tempfile.TemporaryDirectory() as folder:
        release, model = Path(folder, "release.zip"), Path(folder, "model")
        write_release(
            arguments.data / "hittite/tlhdig/CTH 789_XML_TLH/KBo 32.14.xml", release, arguments.words
        )
        run = measure(
            sys.executable, Path(__file__).with_name("hittite_paper.py"), release, "-o", model, *passed_on
        )
        print(run.output, measure(*KALAMOS, "models", model).output, sep="\n")
    row = [f"{arguments.words:,}", run.processor / 60, round(run.megabytes)]
    print_table("The paper's command at scale", ["Words", "Processor minutes", "Peak MB"], [row])


if __name__ == "__main__":
    main()
