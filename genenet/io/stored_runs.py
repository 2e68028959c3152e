"""Telling a results folder from any other, by its summary."""

import json
from pathlib import Path
from typing import NamedTuple

SUMMARY_FILE = "summary.json"


class StoredRun(NamedTuple):
    """What a folder's `summary.json` says of the run in it."""

    kind: str
    files: list[str]
    checksums: dict[str, int]
    """The CRC-32 of each file as it was written. The first release recorded none."""


def stored_run(folder: Path) -> StoredRun | None:
    """The run that genenet wrote to a folder, if any."""
    try:
        summary = json.loads((folder / SUMMARY_FILE).read_bytes())
        if "format_version" not in summary:
            return None
        # A name with a folder in it could reach files elsewhere.
        files = [name for name in summary["files"] if Path(name).name == name]
        return StoredRun(str(summary["kind"]), files, dict(summary.get("checksums", {})))
    except (OSError, ValueError, KeyError, TypeError):
        return None
