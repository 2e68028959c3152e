"""Standard output and standard error, made safe to print to.

What a command prints is only an account of its work. So a full disk or a closed pipe behind either
stream does not stop the work: the results are written, and the failure is reported at the end.
"""

import errno
import os
from io import TextIOBase, TextIOWrapper
from typing import TextIO

CLOSED = (errno.EBADF, errno.EPIPE)  # the system's words for these would puzzle a user


class GuardedStream(TextIOBase):
    """A stream that never fails. `failure` says why text was lost, if any was."""

    def __init__(self, stream: TextIO | None) -> None:
        self.failure = ""
        self._stream = stream or _closed_stream()
        if isinstance(self._stream, TextIOWrapper):
            # Windows gives a file or a pipe an encoding without the Greek letters of fly genes.
            # They get UTF-8, as all our files do. A terminal knows what it can show.
            encoding = self._stream.encoding if self._stream.isatty() else "utf-8"
            self._stream.reconfigure(encoding=encoding, errors="backslashreplace")

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self.failure = "it is closed" if error.errno in CLOSED else error.strerror or str(error)
            self._discard_the_rest()
        return len(text)

    def _discard_the_rest(self) -> None:
        """Otherwise Python would try the unwritten text again as it exits, and complain."""
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self.fileno())

    # Progress bars ask these three of a stream.

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._stream.encoding


def _closed_stream() -> TextIO:
    """Python has None for a stream that was closed at the start. This one refuses to be written."""
    return open(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8", closefd=False)
