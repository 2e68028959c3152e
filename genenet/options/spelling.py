"""How messages name an option.

The library writes an option as Python spells it, in backticks: `top_k=`, `header=False` or
`scorer="jaccard"`. The command line shows the same as --top-k, --no-header and --scorer jaccard.
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Mapping

_MENTION = re.compile(r"`([a-z_]+)=([^`]*)`")


def command_line(words: list[str]) -> str:
    """Words quoted for this system's shell. That of Windows knows only double quotes."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def as_flags(text: str, flags: Mapping[str, str] | None = None) -> str:
    """The text with its options as the command line spells them.

    `flags` gives the flag of each option whose flag is not simply its name.

    >>> as_flags('Give `top_k=`, `header=False` or `scorer="jaccard"`.')
    'Give --top-k, --no-header or --scorer jaccard.'
    """

    def respell(mention: re.Match[str]) -> str:
        name, value = mention.groups()
        flag = (flags or {}).get(name, "--" + name.replace("_", "-"))
        if value == "False":
            return flag.replace("--", "--no-", 1)
        if value in ("", "True"):
            return flag
        return flag + " " + command_line([value.strip('"')])

    return _MENTION.sub(respell, text)


def renamed(text: str, names: Mapping[str, str]) -> str:
    """The text with some options under other names, for a file that has options of its own."""
    return _MENTION.sub(lambda found: f"`{names.get(found[1], found[1])}={found[2]}`", text)
