"""Where results may go. A folder holds one run, and nothing of the user's is written over."""

import os
import zlib
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from genenet.errors import OutputError, examples
from genenet.io.files import PathLike
from genenet.io.stored_runs import StoredRun, stored_run
from genenet.io.writing.atomic import Content

REPORT_FILE = "report.html"
# A name with one of these asks for a file. Any other, such as `cut0.5`, may be a folder's.
FILE_EXTENSIONS = frozenset(
    ".bz2 .csv .cx .cx2 .cys .gexf .gml .gmt .graphml .gz .h5 .htm .html .json .ods .parquet .pdf "
    ".png .rds .sif .svg .tab .tar .tsv .txt .xgmml .xls .xlsx .xml .xz .zip .zst".split()
)


def names_a_file(path: PathLike) -> bool:
    place = Path(path).expanduser()
    is_folder = place.is_dir() or os.fspath(path).endswith(("/", os.sep))
    return place.suffix.lower() in FILE_EXTENSIONS and not is_folder


def claim_folder(
    folder: PathLike, kind: str, names: Iterable[str], inputs: Iterable[PathLike]
) -> list[str]:
    """Refuse a folder unless a run of this kind may write these files there.

    Returns the files of the earlier run that it replaces.
    """
    place = Path(folder).expanduser()
    if names_a_file(folder):
        raise OutputError(
            f"The results of {kind} are several files, but {folder} is the name of one. Give a "
            f"folder, such as {_free_folder(place.with_name(place.name.split('.')[0]), kind)}."
        )
    _refuse_unwritable(place)
    earlier = stored_run(place)
    replaced = earlier.files if earlier else []
    at_stake = [name for name in dict.fromkeys([*names, *replaced]) if (place / name).exists()]
    for name in at_stake:
        _refuse_locked(place / name)
    inputs = list(inputs)
    if _is_among(place, inputs):
        problem = f"Writing to {folder} would replace the input, which is that folder."
    elif lost := [name for name in at_stake if _is_among(place / name, inputs)]:
        problem = f"Writing to {folder} would replace the input {examples(lost)}."
    elif earlier and earlier.kind != kind:
        problem = f"{folder} holds the results of {earlier.kind}, and a folder holds one run."
    elif foreign := [name for name in at_stake if name not in replaced]:
        problem = (
            f"{folder} has {examples(foreign)}, which genenet did not write and would replace."
        )
    elif earlier and (edited := _edited(place, earlier)):
        problem = (
            f"In {folder}, {examples(edited)} changed after genenet wrote it, and would be "
            "replaced. Rename or delete it first."
        )
    else:
        return replaced
    raise OutputError(f"{problem} Choose another folder, such as {_free_folder(place, kind)}.")


def claim_file(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse to write a single file over an input, or over a part of a results folder."""
    place = Path(path).expanduser()
    if place.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise OutputError(f"{path} is a folder, and this output is one file. Give a file's name.")
    _refuse_unwritable(place.parent)
    if _is_among(place, inputs):
        raise OutputError(f"The output {path} is also an input. Choose another name.")
    real = place.resolve()
    earlier = stored_run(real.parent)
    if earlier and real.name in earlier.files:
        raise OutputError(
            f"{path} is part of the results of {earlier.kind} there. Choose another name."
        )
    _refuse_locked(place)


def _edited(folder: Path, run: StoredRun) -> list[str]:
    """The run's files that are no longer what genenet wrote, such as a table with added notes."""
    present = [name for name in run.files if name in run.checksums and (folder / name).is_file()]
    return [name for name in present if _crc32(folder / name) != run.checksums[name]]


def _crc32(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def checksummed(name: str, content: Content, checksums: dict[str, int]) -> Content:
    """The same content. Once it has been read, `checksums` has its CRC-32."""
    checksum = 0
    for block in content:
        checksum = zlib.crc32(block, checksum)
        yield block
    checksums[name] = checksum


def _is_among(path: Path, others: Iterable[PathLike]) -> bool:
    """Links, and letter case on some systems, give one file several names."""
    places = [Path(other).expanduser() for other in others]
    return path.exists() and any(other.exists() and path.samefile(other) for other in places)


def _refuse_unwritable(folder: Path) -> None:
    existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not existing.is_dir():
        raise OutputError(f"Could not write in {folder}: {existing} is a file.")
    if not os.access(existing, os.W_OK):
        raise OutputError(f"Could not write in {folder}: permission is denied.")


def _refuse_locked(path: Path) -> None:
    """On Windows, a table that is open in Excel cannot be opened for writing, nor replaced."""
    if path.is_file():
        try:
            path.open("r+b").close()
        except OSError as error:
            raise OutputError(
                f"Could not replace {path}: {error.strerror}. If it is open in another program, "
                "close it. Earlier results are unchanged."
            ) from error


def _free_folder(taken: Path, kind: str) -> Path:
    """A folder beside this one that does not exist yet."""
    has_own_name = taken.name not in ("", "..")
    stem = taken.with_name(f"{taken.name}-{kind}") if has_own_name else taken / kind
    candidates = (Path(f"{stem}-{number}") if number > 1 else stem for number in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())
