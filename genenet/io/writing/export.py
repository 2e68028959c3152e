"""Writing a network in the format that its file name asks for."""

from collections.abc import Callable
from pathlib import Path

from genenet.community.communities import Communities
from genenet.data.network import Network
from genenet.errors import OptionError
from genenet.graph.layout import with_layout
from genenet.io.files import PathLike
from genenet.io.formats.cx2 import cx2_bytes
from genenet.io.formats.graphml import graphml_bytes
from genenet.io.formats.sif import sif_bytes
from genenet.io.writing.atomic import Content, write_file
from genenet.io.writing.tsv import format_extension, table_bytes
from genenet.options.declaration import declared
from genenet.options.steps import THREADS


def _tsv_bytes(network: Network, name: str) -> Content:
    return table_bytes(network.to_pandas(), "\t")


def _csv_bytes(network: Network, name: str) -> Content:
    return table_bytes(network.to_pandas(), ",")


# Each takes the network and its name, which only GraphML and CX2 have a place for.
WRITERS: dict[str, Callable[[Network, str], Content]] = {
    ".graphml": graphml_bytes,
    ".cx2": cx2_bytes,
    ".tsv": _tsv_bytes,
    ".csv": _csv_bytes,
    ".sif": sif_bytes,
}
OTHER_SPELLINGS = {".txt": ".tsv", ".xml": ".graphml"}


@declared((THREADS,))
def write_network(
    network: Network,
    path: PathLike,
    *,
    communities: Communities | None = None,
    threads: int | None = None,
) -> None:
    """Write a network for Cytoscape, a spreadsheet or another program.

    Parameters
    ----------
    network
        The network, with all the columns of its nodes and edges that the format can hold.
    path
        Its extension chooses GraphML, CX2, TSV, CSV or SIF; `.gz` after it compresses. CX2 always
        gets positions and a style.
    communities
        Gives each node its levels, and a position that keeps its community together.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> gn.write_network(network, "network.graphml")
    >>> len(gn.read_network("network.graphml")) == len(network)
    True
    """
    if communities is not None:
        network = communities.label(network)
        if network_extension(path) == ".graphml":
            network = with_layout(network)
    write_file(path, network_content(network, path))


def network_content(network: Network, path: PathLike) -> Content:
    """The bytes of the file, before any compression."""
    extension = network_extension(path)
    if extension == ".cx2":
        network = with_layout(network)
    name = Path(path).name.partition(".")[0]
    return network_bytes(network, extension, name or "network")


def network_extension(path: PathLike) -> str:
    """The key in `WRITERS` that a file's name asks for. A name that asks for none is refused."""
    extension = format_extension(path)
    extension = OTHER_SPELLINGS.get(extension, extension)
    if extension not in WRITERS:
        raise OptionError(f"The name {path} does not say a format. End it in {', '.join(WRITERS)}.")
    return extension


def network_bytes(network: Network, extension: str, name: str = "network") -> Content:
    return WRITERS[extension](network, name)
