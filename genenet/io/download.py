"""Fetching the ontology, annotations and interactions from their official addresses."""

import json
import logging
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from genenet._utils.checksum import checksum
from genenet._utils.signals import stopping_tidily
from genenet.data.account import Account
from genenet.errors import InputError, OptionError, OutputError, unknown
from genenet.io.files import InputFile, PathLike
from genenet.io.formats import detection
from genenet.io.formats.obo import read_obo
from genenet.io.taxa import find_organism
from genenet.io.transfer import BLOCK_BYTES, transfer
from genenet.io.writing.atomic import write_files
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.options.reading import DOWNLOAD

_STRING = "https://stringdb-downloads.org/download/{kind}.v{{version}}/{{string}}.{kind}.v{{version}}.txt.gz"
_BIOGRID = "https://downloads.thebiogrid.org/Download/BioGRID/Latest-Release/"


class Resource(NamedTuple):
    address: str
    format: str


RESOURCES = {
    "ontology": Resource("https://purl.obolibrary.org/obo/go/go-basic.obo", "obo"),
    # GO renamed these files in June 2026; goa_human.gaf.gz and its like are gone.
    "annotations": Resource("https://current.geneontology.org/annotations/gaf/{gaf}.gaf.gz", "gaf"),
    "biogrid": Resource(_BIOGRID + "BIOGRID-ORGANISM-LATEST.tab3.zip", "biogrid"),
    "string": Resource(_STRING.format(kind="protein.physical.links.detailed"), "string"),
    "string-names": Resource(_STRING.format(kind="protein.info"), "string-info"),
}
STRING_VERSION = "12.0"
USUAL = ("ontology", "annotations", "biogrid")

logger = logging.getLogger(__name__)


@declared(DOWNLOAD)
def download(
    organism: str | int,
    resources: Iterable[str] = USUAL,
    *,
    cache: PathLike | None = None,
    refresh: bool = False,
    string_version: str = STRING_VERSION,
    mirror: str | None = None,
) -> dict[str, Path]:
    """Fetch files into a cache, unless it has them whole, and return their paths.

    Beside each file, `NAME.json` records its address, date and checksum. A transfer that
    is cut, or that a busy server turns down, is tried again up to four times.

    Parameters
    ----------
    organism
        A common name such as `fly`, a Latin name, or an NCBI taxon id.
    mirror
        Replaces the scheme and host of every address.

    Returns
    -------
    dict
        The path of each resource, by its name.

    Examples
    --------
    >>> import genenet as gn
    >>> paths = gn.download("yeast", ["ontology"])  # doctest: +SKIP
    >>> ontology = gn.read_ontology(paths["ontology"])  # doctest: +SKIP
    """
    import platformdirs

    codes = find_organism(organism)
    resources = list(resources)
    for name in resources:
        if name not in RESOURCES:
            raise unknown("resource", name, RESOURCES)
    if string_version != STRING_VERSION and not any("string" in name for name in resources):
        raise OptionError("`string_version=` does not apply unless `resources=` names string.")
    folder = Path(cache).expanduser() if cache else platformdirs.user_cache_path("genenet")
    paths = {}
    for name in resources:
        address = RESOURCES[name].address.format(version=string_version, **codes._asdict())
        if mirror:
            address = mirror.rstrip("/") + urlsplit(address).path
        path = folder / _file_name(address)
        if refresh or not _is_whole(path, address):
            logger.info("Fetching %s", address)
            _fetch(address, path, RESOURCES[name].format, codes.taxa[0])
        paths[name] = path
    return paths


def _file_name(address: str) -> str:
    return address.rsplit("/", 1)[-1]


def download_date(account: Account) -> str | None:
    """The day when the file that was read was fetched; None unless it is as `download` left it."""
    record = _record_of(Path(account.path).expanduser()) if account.path else {}
    if "date" not in record or record.get("sha256") != account.sha256:
        return None
    day, _, _time = str(record["date"]).partition("T")
    return day


def _is_whole(path: Path, address: str) -> bool:
    """Whether the cache holds the file from this address, unchanged since it arrived."""
    record = _record_of(path)
    if record.get("address") != address:
        return False
    try:
        return path.is_file() and record.get("sha256") == checksum(path)
    except OSError:
        return False


def _record_of(path: Path) -> dict[str, Any]:
    """What was noted when a file arrived; nothing if the note is missing or spoiled."""
    try:
        return dict(json.loads(Path(f"{path}.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _make_cache(folder: Path) -> None:
    """Find out before the long wait whether the file can be kept."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OutputError(
            f"Could not keep files in {folder}: {error.strerror}. Choose another folder with "
            "`cache=`."
        ) from error


def _fetch(address: str, path: Path, expected: str, taxon: str) -> None:
    """Nothing enters the cache until it has arrived whole and proved to be what was asked for."""
    _make_cache(path.parent)
    with stopping_tidily(), TemporaryDirectory() as scratch:
        draft = Path(scratch, path.name)
        transfer(address, draft, lambda: _check_content(draft, address, expected, taxon))
        record = {
            "address": address,
            "date": datetime.now(UTC).isoformat(timespec="seconds"),
            "sha256": checksum(draft),
            "bytes": draft.stat().st_size,
        }
        with draft.open("rb") as whole:
            blocks = iter(lambda: whole.read(BLOCK_BYTES), b"")
            record_text = json.dumps(record, indent=2).encode()
            write_files(path.parent, {path.name: blocks, f"{path.name}.json": [record_text]})


def _check_content(draft: Path, address: str, expected: str, taxon: str) -> None:
    file = InputFile(draft, taxon=taxon)
    file.label = address
    actual = detection.identify(file, GivenOptions())[0]
    if actual.name != expected:
        raise InputError(f"it holds {actual.title}, not {detection.FORMATS[expected].title}.")
    for _ in file.blocks():  # unpacking to the end checks the archive's own checksum
        pass
    if expected == "obo":  # plain text has no checksum, but a cut ontology lacks parent terms
        read_obo(file)
