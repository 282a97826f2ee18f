"""Train the shipped cuneiform reader: python recipes/transliterate_akk.py [DATA] [-o FOLDER]"""

import argparse
from pathlib import Path

from cuneiform_data import CREDITS, texts

import kalamos
from kalamos.models.catalogue import BUNDLED

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
parser.add_argument("-o", "--output", type=Path, default=BUNDLED / "transliterate-akk")
parser.add_argument("--device", default="cpu")
arguments = parser.parse_args()

kalamos.train(
    "transliterate",
    texts(arguments.data, "train"),
    arguments.output,
    texts(arguments.data, "dev"),
    device=arguments.device,
    settings={"epochs": 12},
    card={
        "name": "transliterate-akk",
        "description": "Akkadian glyphs to words, from Old Babylonian to Seleucid",
        "licence": "CC BY-SA 4.0",
        "data": CREDITS,
    },
)
