"""Bringing one file over HTTP, and trying again where that may help."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING

from genenet.errors import GenenetError, InputError
from genenet.io.writing.atomic import write_files
from genenet.version import __version__

if TYPE_CHECKING:
    import requests

# GO's servers answer 403 to the default agents of HTTP libraries.
USER_AGENT = f"Mozilla/5.0 (compatible; genenet/{__version__})"
BLOCK_BYTES = 1 << 20
SILENCE_SECONDS = 60  # a server that sends nothing for this long has dropped the transfer
WAITS = (2, 4, 8, 16)  # seconds before each further try: half a minute in all
LONGEST_WAIT = 60  # seconds; a server may ask for hours, and the user is waiting
PASSING_STATUSES = (429, 500, 502, 503, 504)  # the server is busy or briefly out of order

logger = logging.getLogger(__name__)


class _PassingError(Exception):
    """A failure that another try may not meet. `retry_after` is the wait that was asked for."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


def transfer(address: str, draft: Path, check: Callable[[], None]) -> None:
    """Save what the address gives as `draft`. `check` raises if that is not what was wanted."""
    for wait in (*WAITS, None):
        try:
            _try_once(address, draft, check)
            return
        except _PassingError as error:
            if wait is None:
                raise InputError(
                    f"Could not fetch {address} in {len(WAITS) + 1} tries: {error}. Try again "
                    "later; the files that have arrived are kept."
                ) from error
            seconds = min(max(wait, error.retry_after), LONGEST_WAIT)
            logger.warning("%s: %s. Trying again in %.0f seconds.", draft.name, error, seconds)
            sleep(seconds)


def _try_once(address: str, draft: Path, check: Callable[[], None]) -> None:
    with _ask(address) as answer:
        _require_success(address, answer)
        write_files(draft.parent, {draft.name: _blocks(answer, draft.name)})
    try:
        check()
    except GenenetError as error:
        # Without either header, an answer ends when the connection does, just as a cut one.
        if "Content-Length" not in answer.headers and "Transfer-Encoding" not in answer.headers:
            raise _PassingError(f"the transfer may have been cut ({error})") from error
        raise InputError(f"What arrived from {address} was not kept: {error}") from error


def _ask(address: str) -> "requests.Response":
    import requests

    headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}
    try:
        return requests.get(address, headers=headers, stream=True, timeout=SILENCE_SECONDS)
    except requests.RequestException as error:
        if _was_connected(error):
            raise _PassingError("the connection was lost") from error
        raise InputError(
            f"Could not fetch {address}: {_first_cause(error)}. Check the connection, or fetch "
            "the file in a browser."
        ) from error


def _was_connected(error: Exception) -> bool:
    """Whether a server had taken the call. An unknown host or a refusal will not mend soon."""
    from urllib3.exceptions import ProtocolError, ReadTimeoutError

    return any(isinstance(cause, ProtocolError | ReadTimeoutError) for cause in error.args)


def _first_cause(error: BaseException) -> BaseException:
    """The system's own words, such as "Connection refused", from under the libraries' wrapping."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return error


def _require_success(address: str, answer: "requests.Response") -> None:
    reason = f"the server answered {answer.status_code} {answer.reason}"
    if answer.status_code in PASSING_STATUSES:
        raise _PassingError(reason, _retry_after(answer))
    if not answer.ok:
        raise InputError(
            f"Could not fetch {address}: {reason}. The file may have moved: fetch it from its "
            "makers' site in a browser."
        )


def _retry_after(answer: "requests.Response") -> float:
    """The seconds that the server asks us to wait. It may state a number, a date, or nothing."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        return Retry().parse_retry_after(answer.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _blocks(answer: "requests.Response", name: str) -> Iterator[bytes]:
    import requests
    from tqdm import tqdm

    size = int(answer.headers.get("Content-Length", 0)) or None
    with tqdm(desc=name, total=size, unit="B", unit_scale=True, disable=None) as bar:
        try:
            # This raises if fewer bytes come than were promised.
            for block in answer.iter_content(BLOCK_BYTES):
                bar.update(len(block))
                yield block
        except requests.RequestException as error:
            raise _PassingError("the transfer was cut") from error
