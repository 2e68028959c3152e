"""Talking to the Cytoscape desktop on this machine, through its CyREST service.

`http.client` takes no proxy from the environment and follows no redirect, so a network never
leaves the machine.
"""

import json
import re
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from genenet.errors import OutputError
from genenet.graph.labels import printable

THIS_MACHINE = "127.0.0.1"
FIRST_WITH_CX2 = (3, 10)
CHECK_SECONDS = 3.0  # a running desktop tells its version at once
LOAD_SECONDS = 600.0  # it answers only when the network is drawn, and may ask the user first
COLLECTION = "genenet"

_LONGEST_ANSWER = 1 << 20  # bytes; CyREST's answers to these requests are a few lines
_LONGEST_QUOTE = 200  # characters of an answer that a message repeats


class _Answer(NamedTuple):
    status: int
    fields: dict[str, Any]
    """Empty unless the answer is a JSON object."""


def send_cx2(cx2: bytes, title: str, port: int) -> str:
    """Load a network into the desktop, and return the desktop's version."""
    version = _desktop_version(port)
    query = urlencode({"format": "cx2", "title": title, "collection": COLLECTION}, quote_via=quote)
    try:
        answer = _request(port, f"/v1/networks?{query}", LOAD_SECONDS, cx2)
    except (OSError, HTTPException) as error:
        raise OutputError(
            f"Cytoscape {version} stopped answering while it loaded the network. Look at its "
            "window, which may be asking a question."
        ) from error
    is_success = HTTPStatus.OK <= answer.status < HTTPStatus.MULTIPLE_CHOICES
    if not is_success or answer.fields.get("errors"):
        raise OutputError(f"Cytoscape {version} did not load the network ({_complaint(answer)}).")
    return version


def _desktop_version(port: int) -> str:
    """The version of the Cytoscape on this port. Anything that cannot load CX2 is refused."""
    not_cytoscape = f"The program on port {port} does not answer as Cytoscape does"
    other_port = "If Cytoscape uses another port, give `port=`."
    try:
        answer = _request(port, "/v1/version", CHECK_SECONDS)
    except OSError as error:
        raise OutputError(
            f"No Cytoscape answers on port {port} of this machine. Start it, wait for its window, "
            f"and try again. {other_port}"
        ) from error
    except HTTPException as error:
        raise OutputError(f"{not_cytoscape}. {other_port}") from error
    if answer.status != HTTPStatus.OK:
        raise OutputError(f"{not_cytoscape} ({_complaint(answer)}). {other_port}")
    version = re.match(r"(\d{1,4})\.(\d{1,4})(\.\d+)?", str(answer.fields.get("cytoscapeVersion")))
    if version is None:
        raise OutputError(f"{not_cytoscape}. {other_port}")
    if (int(version[1]), int(version[2])) < FIRST_WITH_CX2:
        raise OutputError(
            f"Cytoscape {version[0]} is too old for CX2, which needs 3.10 or later. Update it, or "
            "import a .graphml file, which has the columns but no style."
        )
    return version[0]


def _request(port: int, path: str, seconds: float, body: bytes | None = None) -> _Answer:
    """A GET, or with a body a POST."""
    method = "GET" if body is None else "POST"
    headers = {"Accept": "application/json", "Content-Type": "application/json"}
    with closing(HTTPConnection(THIS_MACHINE, port, timeout=seconds)) as connection:
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            text = response.read(_LONGEST_ANSWER)
    try:
        fields = json.loads(text)
    except ValueError:
        fields = {}
    return _Answer(response.status, fields if isinstance(fields, dict) else {})


def _complaint(answer: _Answer) -> str:
    """The status, and CyREST's own words if it gave any."""
    match answer.fields:
        case {"errors": [{"message": message}, *_]}:
            return f"HTTP {answer.status}: {printable(message)[:_LONGEST_QUOTE]}"
    return f"HTTP {answer.status}"
