"""Timing a call or a command, with its peak memory. Memory needs Linux."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

_SCRATCH = tempfile.TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)
# A child inherits its parent's peak, so commands start from this small process.
_LAUNCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds = time.perf_counter() - start
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(done.stderr if done.returncode else 0)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    result: Any = None


def call(work: Callable[[], Any], repeats: int = 5, patience: float = 4) -> Run:
    """The quickest of some runs, stopping once `patience` seconds are spent on two or more."""
    Path("/proc/self/clear_refs").write_text("5")
    times: list[float] = []
    while len(times) < repeats and (len(times) < 2 or sum(times) < patience):
        result, start = None, time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return Run(min(times), int(peak) / 1000, result)


def process(*words: object, repeats: int = 3) -> Run:
    """The quickest of some runs of a whole Python process."""
    launch = [sys.executable, "-S", "-c", _LAUNCH, sys.executable, *map(str, words)]
    runs = [subprocess.check_output(launch, text=True).split() for _ in range(repeats)]
    seconds, peak = min(runs, key=lambda run: float(run[0]))
    return Run(float(seconds), int(peak) / 1000)


def command(*words: object, repeats: int = 3) -> Run:
    return process("-m", "genenet", *words, repeats=repeats)


def row(
    work: str, ours: Run, peer: str = "", theirs: float = float("nan"), target: str = ""
) -> dict:
    """A line of a table: `ratio` is how many times faster we are."""
    figures = {"seconds": ours.seconds, "MB": round(ours.megabytes), "peer": peer}
    return {
        "work": work,
        **figures,
        "peer seconds": theirs,
        "ratio": theirs / ours.seconds,
        "target": target,
    }
