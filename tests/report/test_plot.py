import made
import pytest
from matplotlib.figure import Figure

import genenet as gn
from genenet.report.figures.legends import legend_above


@pytest.fixture(scope="module")
def parts():
    annotations, reference = made.planted()
    result, compared = (
        gn.build(annotations, reference=reference),
        gn.compare(annotations, reference),
    )
    ranks = made.expression(annotations.genes)["s0"]
    return {
        "ppv_and_f precision_recall ppv_by_calls recovery": result.evaluation,
        "plane response": compared,
        "term_sizes terms_per_gene": annotations,
        "scores degrees network": result.network,
        "community_sizes community_map": result.communities,
        "running_sum": gn.gsa(ranks, annotations, permutations=20),
        "dot_plot": gn.enrich(annotations.genes[:15], annotations),
        "list_scores": gn.rank_lists({"a": reference}, annotations=annotations),
        "": result,
    }


def test_every_figure_draws_on_given_axes(parts, tmp_path):
    starts = {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}
    for at, (name, part) in enumerate(
        (name, part) for names, part in parts.items() for name in names.split()
    ):
        ax, kind = Figure().add_subplot(), list(starts)[at % 3]
        assert getattr(gn.plot, name)(part, ax=ax) is ax
        assert ax.has_data()
        gn.plot.save(ax, path := tmp_path / f"{name}.{kind}")
        assert path.read_bytes().startswith(starts[kind])


def test_notebook_display(parts):
    assert all(
        "<table" in part._repr_html_()
        for part in parts.values()
        if not isinstance(part, gn.Annotations)
    )
    assert "&lt;b&gt;" in made.network([("<b>", "c")])._repr_html_()


@pytest.mark.parametrize("label", ["a", "mutual-information", "W" * 150, "a long label " * 10])
@pytest.mark.parametrize("curves", [1, 6, 18])
def test_a_legend_is_whole_and_no_wider_than_its_axes(label, curves):
    ax = Figure((3.3, 2.3)).add_subplot()
    for _ in range(curves):
        ax.plot([0, 1], label=label)
    legend_above(ax, note=label)
    legend = ax.get_legend()
    assert legend.get_window_extent().width <= 1.05 * ax.bbox.width  # hinting widens text a little
    shown = ["".join(text.get_text().split()) for text in legend.get_texts()]
    assert shown == ["".join(label.split())] * curves
