"""Train the shipped restorer, from the shipped reader: python recipes/restore_akk.py [DATA] [-o FOLDER]"""

from cuneiform_data import train_shipped

train_shipped(
    "restore",
    "Signs for the breaks in an Akkadian text",
    [{"epochs": 6, "dropout": 0.05}],
    base="transliterate-akk",
)
