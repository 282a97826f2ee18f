"""Times a command, and finds its peak memory."""

import subprocess
import sys
import time
from typing import NamedTuple

KALAMOS = [sys.executable, "-m", "kalamos"]

# A small process in between, since a child's peak memory starts at its parent's.
_WATCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print("\\n", time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Run(NamedTuple):
    seconds: float
    processor: float
    megabytes: float
    output: str


def measure(*command, repeats=1):
    """The quickest of several runs. Needs Linux, for the memory."""
    runs = []
    for _ in range(repeats):
        watched = [sys.executable, "-S", "-c", _WATCHER, *map(str, command)]
        printed = subprocess.run(watched, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        output, _, figures = printed.rstrip().rpartition("\n")
        runs.append(Run(*map(float, figures.split()), output))
    return min(runs)


def timed(work, repeats=1):
    """The least seconds that a function takes."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return min(seconds)
