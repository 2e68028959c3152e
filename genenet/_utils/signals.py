"""Ctrl-C and SIGTERM.

Python runs a signal's handler only between two of its own steps, so one long call into igraph,
NumPy or a kernel puts it off for minutes. The command therefore has no handler: the system ends
it at once. Only while it has files to remove does it turn signals into exceptions.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from types import FrameType

Handler = Callable[[int, FrameType | None], None] | signal.Handlers

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
SIGNAL_STATUS = 128  # a shell shows this plus the number of the signal that ended a command

# False in the library, where signals are the host program's business.
_IS_COMMAND: ContextVar[bool] = ContextVar("is the command", default=False)


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """Within this block a signal ends the process, wherever it is. For the command only."""
    # The system never ends a container's first process for a signal that has no handler.
    handler = _raise_stop if os.getpid() == 1 else signal.SIG_DFL
    token = _IS_COMMAND.set(True)
    try:
        with _handled_by(handler):
            yield
    finally:
        _IS_COMMAND.reset(token)


def stopping_tidily() -> AbstractContextManager[None]:
    """Within this block a signal to the command is an exception, so that files can be removed.

    The signal waits for the call under way, so the block must make no long one.
    """
    return _handled_by(_raise_stop) if _IS_COMMAND.get() else nullcontext()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off signals until this block ends, and then let them act as they would have."""
    caught: list[int] = []
    try:
        with _handled_by(lambda number, _: caught.append(number)):
            yield
    finally:
        for number in caught:
            signal.raise_signal(number)


def _raise_stop(number: int, _: FrameType | None) -> None:
    if number == signal.SIGINT:
        raise KeyboardInterrupt
    sys.exit(SIGNAL_STATUS + number)


@contextmanager
def _handled_by(handler: Handler) -> Iterator[None]:
    earlier = {}
    try:
        if threading.current_thread() is threading.main_thread():  # no other may handle signals
            for number in STOP_SIGNALS:
                # A job in the background ignores Ctrl-C, and should go on doing so. A handler
                # that was set outside Python (None) could not be put back.
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    earlier[number] = signal.signal(number, handler)
        yield
    finally:
        for number, earlier_handler in earlier.items():
            signal.signal(number, earlier_handler)
