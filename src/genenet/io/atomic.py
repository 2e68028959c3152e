"""Writing files so that they appear whole or not at all."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import IO

from genenet.errors import OutputError
from genenet.io.files import PathLike

Content = Iterable[bytes | memoryview]


def write_file(path: PathLike, content: Content) -> None:
    target = Path(path).expanduser().resolve()
    write_files(target.parent, {target.name: content})


def write_files(folder: PathLike, files: Mapping[str, Content], remove: Iterable[str] = ()) -> None:
    """Write all the files, and only then put them in place of any earlier ones.

    `remove` names files to delete at that moment. It is read under the folder's lock.
    """
    folder = Path(folder).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            drafts = {}
            for name, content in files.items():
                if (folder / name).exists() and not (folder / name).is_file():
                    raise OutputError(
                        f"{folder / name} exists and is not a file. Choose another name."
                    )
                draft = folder / f".{name[:100]}.{token_hex(4)}.part"
                stack.callback(draft.unlink, missing_ok=True)
                drafts[name] = draft, stack.enter_context(_open_draft(draft))
                drafts[name][1].writelines(content)
                drafts[name][1].flush()
            with _locked(folder), _uninterrupted():
                stale = [name for name in remove if name not in files]
                for draft, handle in drafts.values():
                    _name_draft(draft, handle)
                for name, (draft, _) in drafts.items():
                    draft.replace(folder / name)
                for name in stale:
                    (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(
            f"Could not write {', '.join(files)} in {folder}: {error.strerror or error}. "
            "Earlier results are unchanged."
        ) from error


def _open_draft(draft: Path) -> IO[bytes]:
    """Where the system allows, a file with no name yet: even a kill then leaves nothing behind."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            return open(os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return draft.open("xb")


def _name_draft(draft: Path, handle: IO[bytes]) -> None:
    if not draft.exists():
        descriptors = os.open("/proc/self/fd", os.O_RDONLY)
        try:
            os.link(str(handle.fileno()), draft, src_dir_fd=descriptors)
        finally:
            os.close(descriptors)
    handle.close()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep two runs from mixing their files in one folder."""
    with ExitStack() as stack:
        if os.name == "posix":
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            with suppress(OSError):  # some network file systems have no locks
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C and a polite kill for the moment that the renames take."""
    caught: list[int] = []
    main = threading.current_thread() is threading.main_thread()
    numbers = [
        n for n in (signal.SIGINT, signal.SIGTERM) if main and signal.getsignal(n) is not None
    ]
    handlers = [signal.signal(number, lambda n, _: caught.append(n)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
        for received in caught:
            signal.raise_signal(received)
