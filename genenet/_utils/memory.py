"""How much memory a job may plan to use."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def budget() -> int:
    """Half of the least of: the machine's memory, a container's limit and `ulimit -v`."""
    limits: list[int] = [psutil.virtual_memory().total]
    with suppress(OSError, ValueError):  # no container, or its limit is "max"
        limits.append(int(CONTAINER_LIMIT.read_bytes()))
    if sys.platform != "win32":
        import resource

        ulimit, _ = resource.getrlimit(resource.RLIMIT_AS)  # -1 if there is none
        limits.append(ulimit)
    return min(limit for limit in limits if limit > 0) // 2
