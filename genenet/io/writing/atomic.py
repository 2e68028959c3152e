"""Writing files so that they appear whole, and together, or not at all."""

import os
import shutil
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import IO

from genenet._utils.signals import stopping_tidily, uninterrupted
from genenet.errors import OutputError
from genenet.io.files import PathLike

Content = Iterable[bytes | memoryview]

LOCK_FILE = ".genenet.lock"
LOCK_PAUSE_SECONDS = 0.05
LOCK_TRIES = 1200  # a minute, while a run holds the lock only to name its files
GZIP_LEVEL = 3  # twice as fast as gzip's default, and a tenth larger
GZIP_HEADER = 31  # zlib's code for a gzip header without a date, so that runs give the same bytes


def write_file(path: PathLike, content: Content) -> None:
    """Write one file. A name that ends in `.gz` is compressed."""
    write_together({os.fspath(path): content})


def write_together(files: Mapping[str, Content], stale: Iterable[PathLike] = ()) -> None:
    """Write the files that one command was asked for, and delete the `stale` ones: all or none."""
    contents = {
        _real_path(path): _gzipped(content) if str(path).lower().endswith(".gz") else content
        for path, content in files.items()
    }
    _write(contents, lambda: [_real_path(path) for path in stale])


def write_files(
    folder: PathLike, files: Mapping[str, Content], stale: Callable[[], Iterable[str]] = list
) -> None:
    """Write files into one folder as they are: all or none.

    `stale` names the files to delete. It is called under the folder's lock, just before anything
    is replaced, so it may also refuse.
    """
    place = Path(folder).expanduser()
    contents = {place / name: content for name, content in files.items()}
    _write(contents, lambda: [place / name for name in stale()])


def _real_path(path: PathLike) -> Path:
    return Path(path).expanduser().resolve()


def _gzipped(content: Content) -> Iterator[bytes]:
    packer = zlib.compressobj(GZIP_LEVEL, wbits=GZIP_HEADER)
    yield from map(packer.compress, content)
    yield packer.flush()


def _write(contents: Mapping[Path, Content], stale: Callable[[], list[Path]]) -> None:
    """Draft every file first, and only then put the drafts in place."""
    folder = next(iter(contents)).parent
    try:
        with ExitStack() as stack:
            handles = {}
            for path, content in contents.items():
                if path.exists() and not path.is_file():
                    raise OutputError(f"{path} exists and is not a file. Choose another name.")
                path.parent.mkdir(parents=True, exist_ok=True)
                handles[path] = stack.enter_context(_open_draft(path.parent))
                handles[path].writelines(content)
                handles[path].flush()
            with _locked(folder):
                unwanted = [path for path in stale() if path not in contents]
                _put_in_place(handles, unwanted)
    except OSError as error:
        raise OutputError(
            f"Could not write in {folder}: {error.strerror or error}. "
            "Earlier results are unchanged."
        ) from error


def _put_in_place(handles: Mapping[Path, IO[bytes]], unwanted: list[Path]) -> None:
    """Name the drafts and swap them in. Only here is there anything to remove after a signal."""
    drafts = {path: _hidden_beside(path, "part") for path in handles}
    with stopping_tidily(), ExitStack() as stack:
        for path, handle in handles.items():
            stack.callback(drafts[path].unlink, missing_ok=True)
            _name_draft(drafts[path], handle)
        with uninterrupted():
            _swap(drafts, unwanted)


def _swap(drafts: Mapping[Path, Path], unwanted: list[Path]) -> None:
    """Replace and delete files. If one of them resists, put back all that went before it."""
    backups = {}
    changed = []
    try:
        for path in [*drafts, *unwanted]:
            if path.exists():
                backups[path] = _hidden_beside(path, "old")
                _back_up(path, backups[path])
            if path in drafts:
                drafts[path].replace(path)
            else:
                path.unlink(missing_ok=True)
            changed.append(path)
    except OSError as error:
        _restore(changed, backups)
        _discard(backups.values())
        raise OutputError(
            f"Could not replace {path}: {error.strerror or error}. If it is open in another "
            "program, close it. Earlier results are unchanged."
        ) from error
    _discard(backups.values())


def _back_up(path: Path, backup: Path) -> None:
    """Keep a file's bytes under a second name: by a hard link, which is free, or else by a copy."""
    if os.name == "posix":  # on Windows, a link to a file that Excel has open could not be removed
        with suppress(OSError):  # memory sticks and some network drives have no hard links
            os.link(path, backup)
            return
    shutil.copy2(path, backup)


def _restore(changed: list[Path], backups: Mapping[Path, Path]) -> None:
    for path in reversed(changed):
        try:
            if path in backups:
                backups[path].replace(path)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise OutputError(
                f"Writing failed, and {path} could not be put back: {error.strerror or error}. "
                "The earlier files are beside it, under names that end in .old."
            ) from error


def _discard(backups: Iterable[Path]) -> None:
    for backup in backups:
        with suppress(OSError):  # a leftover copy does no harm
            backup.unlink()


def _hidden_beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name[:100]}.{token_hex(4)}.{ending}")


def _open_draft(folder: Path) -> IO[bytes]:
    """A file that the system removes when the process ends, so even a kill leaves nothing."""
    if hasattr(os, "O_TMPFILE"):
        with suppress(OSError):  # unlike a TemporaryFile, this kind can be given a name later
            return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return TemporaryFile(dir=folder)


def _name_draft(draft: Path, handle: IO[bytes]) -> None:
    """Give a draft's bytes a name, and close it."""
    with handle:
        try:
            _link_open_file(handle, draft)
        except OSError:  # only Linux can, and not on every file system
            handle.seek(0)
            with draft.open("xb") as named:
                shutil.copyfileobj(handle, named)


def _link_open_file(handle: IO[bytes], name: Path) -> None:
    descriptors = os.open("/proc/self/fd", os.O_RDONLY)
    try:
        os.link(str(handle.fileno()), name, src_dir_fd=descriptors)
    finally:
        os.close(descriptors)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep two runs from mixing their files in one folder."""
    descriptor = _take_lock(folder)
    try:
        yield
    finally:
        os.close(descriptor)


def _take_lock(folder: Path) -> int:
    """Wait for the folder. The lock lasts until the descriptor is closed, or the process ends."""
    if sys.platform == "win32":
        # Windows cannot lock a folder, but it removes such a file when its maker lets go of it.
        lock_file = folder / LOCK_FILE
        for _ in range(LOCK_TRIES):
            with suppress(FileExistsError, PermissionError):
                return os.open(lock_file, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
            time.sleep(LOCK_PAUSE_SECONDS)
        raise OutputError(f"Another run is writing in {folder}. If none is, delete {lock_file}.")
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(OSError):  # some network file systems have no locks
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    return descriptor
