"""All fitting of models. Only this package needs the `train` extra."""

import os

# Torch compiles a kernel for each shape that it meets, and by default keeps too few for a run's batches.
for _variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_variable, "20000")
