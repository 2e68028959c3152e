"""The run that turns the outcome of `enrich` or `gsa` into a folder with a report and a map."""

from collections.abc import Mapping
from typing import Any

from genenet.genesets.enrichment import Enrichment
from genenet.genesets.gsa_result import GeneSetResult
from genenet.options.arguments import checks_kinds
from genenet.report.sections.input_section import InputSection
from genenet.report.sections.name_section import NameSection
from genenet.report.sections.setting_section import SettingSection
from genenet.report.sections.theme_section import ThemeSection
from genenet.workflows.result import Result, title_from


@checks_kinds
def theme_run(found: Enrichment | GeneSetResult) -> Result:
    """Make the report and the map of significant sets, as `enrich` and `gsa` do for a folder.

    Parameters
    ----------
    found
        From `enrich` or `gsa`.

    Returns
    -------
    A `Result` with the tables `sets.tsv` and `themes.tsv`. Its `network` is the map.

    Examples
    --------
    >>> import genenet as gn
    >>> found = gn.enrich([f"GLY{n}" for n in range(1, 11)], gn.toy_data().annotations)
    >>> gn.theme_run(found).tables["themes.tsv"]["name"].tolist()
    ['glycolysis']
    """
    parameters: Mapping[str, Any] = found.parameters
    names = []
    if isinstance(found, Enrichment):
        kind, title = "enrich", "Themes of a gene list"
        inputs = InputSection({}, {"gene list": found.match, **found.other_matches})
        names.append(NameSection(found.match))
    else:
        kind, title = "gsa", title_from("Themes of", found.accounts[0])
        inputs = InputSection({"expression data": found.accounts[0]}, {"data": found.match})
    return Result(kind, title, (*names, ThemeSection(found), inputs, SettingSection(parameters)))
