"""Running tasks on threads, in order, with a bounded number under way."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from genenet.errors import check_counts

Task = TypeVar("Task")
Result = TypeVar("Result")

TASKS_PER_THREAD = 2  # under way at once: enough to keep each busy, while few results wait

# The `threads=` of the public call under way. It reaches readers and writers deep inside it.
_LIMIT: ContextVar[int | None] = ContextVar("thread limit", default=None)


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """Within this block, use so many threads unless told otherwise. None changes nothing."""
    token = _LIMIT.set(threads or _LIMIT.get())
    try:
        yield
    finally:
        _LIMIT.reset(token)


def thread_count(threads: int | None) -> int:
    """The given number, else the limit in force, else the cores that this process may use."""
    check_counts(threads=threads)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or _LIMIT.get() or usable or 1


def stream(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int | None = None
) -> Iterator[Result]:
    """Yield `work(task)` for each task.

    The pool lives for one call, so a forked process inherits no dead threads, and the caller's
    thread only waits, so in a notebook Ctrl-C stops it once the tasks under way have ended.
    """
    count = thread_count(threads)
    pool = ThreadPoolExecutor(count)
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(copy_context().run, work, task))
            if len(pending) > TASKS_PER_THREAD * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def run(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    threads: int | None = None,
    label: str | None = None,
) -> list[Result]:
    """All results. With a label, a terminal shows a bar once the work has taken a second."""
    if len(tasks) == 1:
        return [work(tasks[0])]
    results = stream(work, tasks, threads)
    if label and sys.stderr and sys.stderr.isatty():
        from tqdm import tqdm

        results = iter(tqdm(results, label, len(tasks), leave=False, delay=1, unit="block"))
    with _ONE_BLAS_THREAD if label else nullcontext():
        return list(results)


class _OneBlasThread:
    """While any long pass runs, BLAS uses one thread in each of ours, not all cores in each."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.users = 0

    def __enter__(self) -> None:
        with self.lock:
            if not self.users:
                self.limit = _blas().limit(limits=1)
            self.users += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.users -= 1
            if not self.users:
                self.limit.restore_original_limits()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


_ONE_BLAS_THREAD = _OneBlasThread()


def slices(length: int, step: int) -> list[slice]:
    """Consecutive slices that cover `length` items; one empty slice if there are none."""
    return [slice(start, min(start + step, length)) for start in range(0, max(length, 1), step)]
