"""The count of what a reader or a step kept, mapped and dropped."""

from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from genenet._utils.checksum import checksum

NOT_YET_HASHED = ""


@dataclass
class Account:
    """What became of the input. Every record is either kept or under one reason in `dropped`.

    Attributes
    ----------
    path, format, release, taxon
        The file, how it was read, and what it says of itself.
    rows
        The number of records. A cell that lists three terms makes three.
    dropped
        The records that were left out, by reason.
    mapped
        What was kept in another form, by reason.
    skipped
        What never was a record, such as a title line.
    notes
        Anything else that the user should know.

    Examples
    --------
    >>> import genenet as gn
    >>> gn.toy_data().annotations.account.lines()
    ['kept 216 of 216 rows']
    """

    path: str | None = None
    format: str = "table"
    release: str | None = None
    taxon: str | None = None
    rows: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    mapped: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    """The options that the reader was given."""
    lookups: list["Account"] = field(default_factory=list)
    """The files that were consulted in reading it: name maps, and the GPI of a GPAD."""
    sha256: str | None = NOT_YET_HASHED
    """The checksum of the file as it was read; None if the input was not a file."""
    downloaded: str | None = None
    """The day when genenet fetched the file, if it did."""

    def __post_init__(self) -> None:
        # A reader opens its account as it reads. Later the file may have changed, or be gone.
        if self.sha256 == NOT_YET_HASHED:
            self.sha256 = checksum(self.path) if self.path else None

    @property
    def kept(self) -> int:
        """The number of records that were not dropped."""
        return self.rows - sum(self.dropped.values())

    @property
    def label(self) -> str:
        """What to call the input in a message."""
        return self.path or "the table"

    @property
    def file_name(self) -> str:
        """What to call the input in a report, which must not give away the user's folders."""
        return PurePath(self.path).name if self.path else "memory"

    def with_lookups(self) -> list["Account"]:
        """This account, and those of all the files that were consulted for it."""
        return [self, *(each for lookup in self.lookups for each in lookup.with_lookups())]

    def drop(self, reason: str, count: Any) -> None:
        """Count records that were left out."""
        _add(self.dropped, reason, count)

    def map(self, reason: str, count: Any) -> None:
        """Count what was kept in another form."""
        _add(self.mapped, reason, count)

    def skip(self, reason: str, count: Any) -> None:
        """Count what never was a record."""
        _add(self.skipped, reason, count)

    def note(self, text: str) -> None:
        """Add a note, unless it is there already."""
        if text not in self.notes:
            self.notes.append(text)

    def copy(self) -> "Account":
        """An account that can be added to without changing this one."""
        return deepcopy(self)

    def lines(self) -> list[str]:
        """The account in words."""
        lines = [f"kept {self.kept:,} of {self.rows:,} rows"]
        tallies = {"dropped": self.dropped, "mapped": self.mapped, "skipped": self.skipped}
        for verb, counts in tallies.items():
            ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
            lines += [f"{verb} {count:,}: {reason}" for reason, count in ordered]
        return lines + [f"note: {note}" for note in self.notes]

    def __str__(self) -> str:
        return "\n  ".join([f"{self.label}: read as {self.format}", *self.lines()])


def _add(counts: dict[str, int], reason: str, count: Any) -> None:
    if count:
        counts[reason] = counts.get(reason, 0) + int(count)
