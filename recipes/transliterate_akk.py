"""Train the shipped cuneiform reader: python recipes/transliterate_akk.py [DATA] [-o FOLDER]"""

from cuneiform_data import train_shipped

train_shipped(
    "transliterate",
    "Akkadian glyphs to words, from Old Babylonian to Seleucid",
    [
        {"epochs": 12},
        {"epochs": 6, "dropout": 0.2, "rate": 2e-3, "matrix_rate": 1.2e-3, "weight_decay": 0.1},
    ],
    ("accuracy",),
)
