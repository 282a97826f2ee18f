"""Runs in Akkademia's own Python 3.7: transliterates a file with one of its engines, and prints the time."""

import functools
import json
import sys
import time
from pathlib import Path

from akkadian import transliterate as akkademia

engine, path = sys.argv[1:]
# As released it loads its model for every call; a fair peer loads it once.
akkademia.load_object_from_file = functools.lru_cache(None)(akkademia.load_object_from_file)
read = getattr(akkademia, "transliterate_" + engine)
lines = [line for line in Path(path).read_text("utf-8").splitlines() if akkademia.sanitize(line)]
read(lines[0])
began, processor = time.perf_counter(), time.process_time()
output = [read(line) for line in lines]
print(json.dumps({"seconds": time.perf_counter() - began, "processor": time.process_time() - processor}))
