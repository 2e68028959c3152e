"""Showing a network, or a part of it, in a running Cytoscape desktop."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from genenet.data.network import Network
from genenet.errors import OutputError
from genenet.graph.layout import with_layout
from genenet.graph.overview import is_overview
from genenet.graph.parts import small_overview
from genenet.io.cyrest import send_cx2
from genenet.io.files import PathLike
from genenet.io.formats.cx2 import cx2_bytes
from genenet.options import viewing
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.options.steps import CUT, IMPORTANCE, NODE_COLUMNS, SEED
from genenet.report import file_names
from genenet.workflows.node_columns import names_of, with_users_columns
from genenet.workflows.single_files import communities_of, laid_out, part_of_network

# More than the largest community of a genome, and fewer than the genes of E. coli.
MOST_NODES_UNASKED = 3000
# Whoever gives one of these has said what to show, and gets no overview in its place.
_SAY_WHAT_TO_SHOW = (*viewing.PART, *CUT, IMPORTANCE, *NODE_COLUMNS)
_CHANGE_NO_FILE = {"port", "whole"}
_IMPORT = "choose File > Import > Network from File in Cytoscape"

logger = logging.getLogger(__name__)


class View(NamedTuple):
    """What is to be shown. Any `advice` says that this is less than was given."""

    network: Network
    title: str
    advice: str = ""


@declared((*viewing.PART, viewing.WHOLE, viewing.PORT, SEED))
def to_cytoscape(
    network: Network,
    *,
    genes: Iterable[str] | None = None,
    steps: int | None = None,
    community: int | None = None,
    module: int | None = None,
    overview: Literal["community", "module"] | None = None,
    whole: bool = False,
    title: str = "network",
    port: int = viewing.CYREST_PORT,
    seed: int = 0,
) -> Network:
    """Show a network, laid out and styled, in the Cytoscape that is running on this machine.

    It needs Cytoscape 3.10 or later. If none takes the network, an `OutputError` says why.

    Parameters
    ----------
    network
        A network or a result. Of more than 3,000 nodes, the overview of the communities is sent,
        unless a part or the whole is asked for.
    title
        The network's name in Cytoscape. The name of any part is added to it.

    Returns
    -------
    The network that was sent, with its positions.

    Examples
    --------
    >>> import genenet as gn
    >>> result = gn.build(gn.toy_data().annotations)
    >>> sent = gn.to_cytoscape(result, community=1)  # doctest: +SKIP
    """
    given = GivenOptions(
        genes=None if genes is None else True,  # so that an empty list counts, and is refused
        steps=steps,
        community=community,
        module=module,
        overview=overview,
        whole=whole or None,
        port=port,
        seed=seed,
    )
    view = choose_view(network, names_of(genes), title, given)
    shown, _ = with_users_columns(view.network, genes, None, None)
    shown = with_layout(shown, seed=given.use("seed"))
    by_hand = f'write it with `gn.write_network(network, "network.cx2")`, then {_IMPORT}'
    _send(b"".join(cx2_bytes(shown, view.title)), view.title, given, by_hand)
    new_notes = [note for note in shown.account.notes if note not in network.account.notes]
    for message in filter(None, [*new_notes, view.advice]):
        logger.warning(message)
    return shown


def choose_view(
    network: Network, genes: Iterable[str] | None, name: str, given: GivenOptions
) -> View:
    """The part that the options ask for. With no options, a large network gives its overview."""
    if given.use("whole"):
        given.refuse(viewing.PART, "beside `whole=True`")
        return View(network, name)
    is_large = len(network.nodes) > MOST_NODES_UNASKED and not is_overview(network)
    is_chosen = any(option.name in given for option in _SAY_WHAT_TO_SHOW)
    if is_large and not is_chosen:
        communities = communities_of(network, given)
        if communities.count() > 1:
            overview, holds = small_overview(communities)
            advice = (
                f"The network has {len(network.nodes):,} nodes, so its overview was sent: {holds}. "
                "For more, give `community=`, `module=`, `genes=` or `whole=True`."
            )
            return View(overview, f"{name}: {holds}", advice)
    if genes is None:
        given.refuse((viewing.STEPS,), "without `genes=`")
    given.use("genes")
    return View(part_of_network(network, genes, given), name + _name_of_part(given))


def _name_of_part(given: GivenOptions) -> str:
    for level in ("community", "module"):
        if level in given:
            return f": {level} {given.peek(level)}"
    if "overview" in given:
        return f": {given.peek('overview')} overview"
    return ": listed genes" if "genes" in given else ""


def name_of(path: str) -> str:
    """The name of a folder, or of a file without its extensions."""
    return Path(path).expanduser().resolve().name.partition(".")[0] or "network"


def network_file_at(path: str) -> str:
    """What to read. A folder of themes or of differences has its network only as CX2."""
    has_graphml = Path(path, file_names.GRAPHML).expanduser().is_file()
    return path if has_graphml else str(stored_cx2(path) or path)


def stored_cx2(path: PathLike) -> Path | None:
    """The CX2 file that the path is, or that a results folder has of its whole network."""
    place = Path(path).expanduser()
    file = place / file_names.CX2 if place.is_dir() else place
    return file if file.suffix.lower() == ".cx2" and file.is_file() else None


def stored_view(path: str, view: View, given: GivenOptions) -> Path | None:
    """A file that holds the view already, with the colours that its run was given."""
    if not given.values.keys() <= _CHANGE_NO_FILE:
        return None
    return stored_cx2(Path(path, file_names.OVERVIEW) if view.advice else path)


def send_file(file: Path, title: str, given: GivenOptions) -> str:
    """Send a CX2 file as it is, and return the desktop's version."""
    return _send(file.read_bytes(), title, given, f"{_IMPORT}, and pick {file}")


def send_network(network: Network, title: str, given: GivenOptions) -> str:
    """Send what a command has made, and return the desktop's version."""
    cx2 = b"".join(cx2_bytes(laid_out(network, given), title))
    return _send(cx2, title, given, f"write a .cx2 file with `genenet export`, then {_IMPORT}")


def _send(cx2: bytes, title: str, given: GivenOptions, by_hand: str) -> str:
    """`by_hand` is the other way into Cytoscape, for the message of any failure."""
    port = given.use("port", viewing.CYREST_PORT)
    given.refuse_unused("to this run")
    try:
        return send_cx2(cx2, title, port)
    except OutputError as error:
        raise OutputError(f"{error}\nTo import the network yourself, {by_hand}.") from error
