"""Train the shipped restorer: python recipes/restore_akk.py [DATA] [-o FOLDER]"""

from cuneiform_data import train_shipped

train_shipped("restore", "Signs for the breaks in an Akkadian text", [{}], ("top1", "top5"))
