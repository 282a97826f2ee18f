"""Train the shipped cuneiform reader: python recipes/transliterate_akk.py [DATA] [-o FOLDER]"""

from cuneiform_data import train_shipped

train_shipped(
    "transliterate",
    "Akkadian glyphs to words, from Old Babylonian to Seleucid",
    settings={"epochs": 12},
)
