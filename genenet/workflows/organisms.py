"""Starting from an organism's name: its files are fetched, unless the user has their own."""

from collections.abc import Iterable
from pathlib import Path

from genenet._utils.pipes import is_pipe
from genenet.data.annotations import Annotations
from genenet.data.network import Network
from genenet.data.ontology import aspect_names
from genenet.errors import InputError, OptionError
from genenet.io.download import download, download_date
from genenet.io.files import PathLike
from genenet.io.formats.annotation_files import read_annotations
from genenet.io.formats.evidence_codes import evidence_choice
from genenet.io.formats.network_files import read_network
from genenet.io.taxa import find_organism, taxon_option
from genenet.options import reading
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.report.sections.input_section import accounts_of
from genenet.workflows.build import check_choices

# The options that only other formats have a use for.
_NOT_FOR_GAF = (
    *reading.TABLE,
    *(
        one
        for one in reading.ANNOTATION_FILE
        if one.name not in ("keep_rna", "background", "transpose")
    ),
)
_NOT_FOR_BIOGRID = tuple(
    one for one in reading.REFERENCE if one.name not in ("genetic", "reference_member")
)


@declared(reading.CACHE)
def read_organism(
    organism: str | int,
    *,
    cache: PathLike | None = None,
    refresh: bool = False,
    mirror: str | None = None,
) -> tuple[Annotations, Network]:
    """Fetch and read all that `build` needs for a model organism. The files are fetched once.

    To choose how they are read, give the paths from `download` to `read_annotations` and
    `read_network` instead.

    Parameters
    ----------
    organism
        A common name such as `fly`, a Latin name, or an NCBI taxon id.

    Returns
    -------
    Its GO annotations, propagated over the ontology, and its physical interactions in BioGRID.

    Examples
    --------
    >>> import genenet as gn
    >>> annotations, reference = gn.read_organism("fly")  # doctest: +SKIP
    >>> gn.build(annotations, reference=reference).write("results")  # doctest: +SKIP
    """
    taxon = find_organism(organism).taxa[0]
    paths = download(organism, cache=cache, refresh=refresh, mirror=mirror)
    annotations = read_annotations(paths["annotations"], ontology=paths["ontology"], taxon=taxon)
    reference = read_network(paths["biogrid"], taxon=taxon)
    note_download_dates(annotations, reference)
    return annotations, reference


def note_download_dates(annotations: Annotations, reference: Network | None) -> None:
    """Put in each account the day when genenet fetched its file, if it did."""
    accounts = list(accounts_of(annotations).values())
    if reference is not None:
        accounts.append(reference.account)
    for account in accounts:
        account.downloaded = download_date(account)


def complete_inputs(given: GivenOptions, annotations: str | None, own_files: Iterable[str]) -> str:
    """Fetch the files that a command's `organism=` stands for, and return the annotations' path.

    The other files join the given options. A download is long, so mistakes are refused first.
    """
    if "organism" not in given:
        given.refuse(reading.CACHE, "without `organism=`")
        if annotations is None:
            raise OptionError('Give a file of annotations, or an organism, as in `organism="fly"`.')
        return annotations

    organism = given.use("organism")
    taxon = find_organism(organism).taxa[0]
    if taxon_option(given.peek("taxon")) not in (None, taxon):
        raise OptionError(f"`taxon=` names another organism than {organism}. Leave it out.")
    resources = _missing_resources(given, annotations)
    _refuse_mistakes(given, own_files)

    paths = download(organism, resources, **given.use_all(reading.CACHE))
    given.supply("taxon", taxon)
    for option, resource in (("ontology", "ontology"), ("reference", "biogrid")):
        if resource in paths:
            given.supply(option, str(paths[resource]))
    return str(paths["annotations"]) if annotations is None else annotations


def _missing_resources(given: GivenOptions, annotations: str | None) -> list[str]:
    """What has to be fetched. Options that the fetched files have no use for are refused."""
    resources = []
    if "ontology" not in given:
        resources.append("ontology")
    if annotations is None:
        given.refuse(_NOT_FOR_GAF, "to the GAF that `organism=` fetches")
        resources.append("annotations")
    if "reference" not in given:
        given.refuse(_NOT_FOR_BIOGRID, "to the BioGRID table that `organism=` fetches")
        resources.append("biogrid")
    if not resources:
        raise OptionError(
            "`organism=` has nothing to fetch, since the annotations, the ontology and the "
            "reference are all given. Leave it out."
        )
    return resources


def _refuse_mistakes(given: GivenOptions, own_files: Iterable[str]) -> None:
    """Make those of the run's checks that need no data."""
    for path in own_files:
        is_cache = path == given.peek("cache")  # which is made if need be
        if not (is_cache or is_pipe(path) or Path(path).expanduser().exists()):
            raise InputError(f"{path} does not exist.")
    choices = GivenOptions(**given.values)  # a copy, since a check does not count as a use
    evidence_choice(choices)
    if "ontology" not in choices:
        aspect_names(choices.use("aspect", ()), ())
    check_choices(choices)
