"""The report's plain words: what was built, how far to trust it, and the methods paragraph."""

from pathlib import PurePath

from genenet.evaluation.results import percent
from genenet.report.contents import Contents
from genenet.scorers.catalogue import BUILT_IN
from genenet.version import __version__

_TITLES = {
    "build": "Gene network from",
    "cluster": "Communities of",
    "compare": "Scorers compared on",
    "combine": "Combined network from",
    "coexpress": "Co-expression network from",
    "evaluate": "Evaluation of",
    "rank-lists": "Lists of pairs:",
    "profiles": "Literature profiles from",
}
LEIDEN = "Traag, Waltman and van Eck 2019, Sci Rep 9:5233"


def title(run: Contents) -> str:
    if run.ranking:
        return f"{len(run.ranking.scores)} lists of pairs, ranked"
    names = [
        PurePath(a.path).name
        for role, a in run.inputs.items()
        if a.path and role not in ("ontology", "reference", "known sets")
    ]
    shown = ", ".join(names[:2]) + (f" and {len(names) - 2} more" if names[2:] else "")
    return f"{_TITLES[run.kind]} {shown or 'your data'}"


def cut_words(parameters: dict[str, object]) -> str:
    parts = []
    if k := parameters.get("top_k"):
        ends = "both genes pick" if parameters.get("mutual") else "either gene picks"
        ends = (
            "a listed gene picks"
            if parameters.get("around") and not parameters.get("mutual")
            else ends
        )
        parts.append(f"{ends} the other among its {k} best partners")
    if (cutoff := parameters.get("cutoff")) is not None:
        parts.append(f"the score is {cutoff:.4g} or more")
    if count := parameters.get("top_edges"):
        parts.append(f"the pair is among the best {count:,}")
    return " and ".join(parts)


def _gene_list(run: Contents) -> list[str]:
    if not (count := run.parameters.get("genes")):
        return []
    ends = "at least one gene" if run.parameters.get("around") else "both genes"
    return [f"Only pairs with {ends} among {count:,} listed ones were considered."]


def headline(run: Contents) -> list[tuple[str, str]]:
    """The few numbers to see first."""
    tiles = []
    if run.network:
        tiles += [(f"{len(run.network.nodes):,}", "genes"), (f"{len(run.network):,}", "edges")]
    if run.communities:
        tiles.append((f"{run.communities.count():,}", "communities"))
        if run.communities.count("module") != run.communities.count():
            tiles.append((f"{run.communities.count('module'):,}", "modules"))
    if run.evaluation and (own := run.evaluation.network) and own.calls:
        tiles.append((percent(own.ppv), f"PPV; chance is {percent(own.base_rate)}"))
    return tiles


def built(run: Contents) -> list[str]:
    lines = []
    if (made := run.annotations) and run.scores:
        lines.append(
            f"All {run.scores.region.pairs:,} pairs were scored with {run.scores.name}, on "
            f"{len(made.terms):,} {'partners' if made.partners else 'terms'}."
        )
    elif run.scores:
        meaning = run.scores.parameters.get("score", run.scores.name)
        lines.append(f"All {run.scores.region.pairs:,} pairs were given a score: {meaning}.")
    lines += _gene_list(run)
    if run.network and (rule := cut_words(dict(run.network.parameters))):
        lines.append(f"Two genes are joined if {rule}.")
        for reason, count in run.network.account.dropped.items():
            lines.append(f"{count:,} of those edges were then dropped ({reason}).")
    if run.communities:
        lines.append(f"The network falls into {run.communities}.")
    if run.comparison:
        curves = run.comparison.evaluation.curves[: len(run.comparison.scorers)]
        best = max(curves, key=lambda curve: curve.average_precision)
        calls = max(
            [n for n in (10, 100, 1000) if n <= best.pairs // 10], default=min(best.pairs, 5)
        )
        sharpest = max(curves, key=lambda curve: curve.ppv_at(calls))
        lines.append(
            f"Of {len(curves)} scorers, {best.scorer} ranks all pairs best (average precision "
            f"{best.average_precision:.3g}). {sharpest.scorer} has the surest top: "
            f"{percent(sharpest.ppv_at(calls))} of its best {calls:,} pairs are in the reference."
        )
    if run.ranking:
        lines.append(
            f"On the {run.ranking.scores.shape[1]} indices that had data, "
            f"{run.ranking.to_pandas()['list'][0]} ranks first."
        )
        lines += [
            f"Index {index} was skipped: {why}." for index, why in run.ranking.skipped.items()
        ]
    return lines + run.notes


def trust(run: Contents) -> list[str]:
    if run.ranking:
        return [f"{note}." for note in run.ranking.notes] + ["A pair that the data lacks scores 0."]
    if "known.tsv" in run.tables:
        table = run.tables["known.tsv"]
        return [
            f"Of the {level} partitions, {best['method']} matches the {best['sets']:,} known sets "
            f"best: it recovers {percent(best['recall'])} of them, with an F1 of {best['f1']:.2g} "
            f"(at random, {best['random_f1']:.2g})."
            for level, rows in table.groupby("level")
            if level in ("community", "module")
            for best in [rows.iloc[rows["f1"].argmax()]]
        ]
    if not (found := run.evaluation):
        return [
            "No reference was given, so nothing here says how many edges are real interactions."
        ]
    lines = []
    if (own := found.network) and own.calls:
        lines.append(
            f"Of the {own.calls:,} edges that the reference can check, {own.true_positives:,} are "
            f"in it: a PPV of {percent(own.ppv)}, {own.ppv / own.base_rate:.3g} times the "
            f"{percent(own.base_rate)} of random pairs. Its well-studied hub genes alone would "
            f"give {percent(own.rewired_ppv)}. The network holds {percent(own.recall)} of the "
            "reference's pairs."
        )
    if run.cut:
        lines.append(f"The network was cut at the {run.cut}.")
    main = max(
        found.curves[: len(run.comparison.scorers) if run.comparison else 1],
        key=lambda c: c.average_precision,
    )
    names = {
        "degree": "merely counting each gene's terms",
        "reference-degree": "counting its partners in the reference, which uses the answers,",
    }
    others = [
        f"{names[c.scorer]} gives {c.average_precision:.3g}"
        for c in found.curves
        if c.scorer in names
    ]
    lines.append(
        f"Over all {found.pairs:,} pairs that can be checked, {main.scorer} has an "
        f"average precision of {main.average_precision:.3g}. Chance gives {found.base_rate:.3g}; "
        f"{'; '.join(others)}."
    )
    lines.append(
        f"{found.match.matched:,} of the reference's {len(found.match.names):,} names were "
        "matched. A pair that the reference lacks counts as false, though it may only be "
        "untested, so PPV tends to understate."
    )
    return lines + list(found.notes)


def methods(run: Contents) -> str:
    """A paragraph to adapt for a paper."""
    sentences = [f"The analysis used genenet {__version__}."]
    for role, account in run.inputs.items():
        release = f", release {account.release}" if account.release else ""
        name = PurePath(account.path).name if account.path else "memory"
        sentences.append(f"The {role} came from {name} ({account.format}{release}).")
    if (made := run.annotations) is not None:
        if codes := [
            r.split()[1] for r in sorted(made.account.dropped) if r.startswith("evidence ")
        ]:
            sentences.append(
                f"Rows with evidence {', '.join(codes)} and negated rows were dropped."
            )
        if made.ontology:
            sentences.append(
                "Terms were from "
                f"{', '.join(sorted(set(made.term_data['aspect']))) or 'the whole ontology'}."
            )
            sentences.append(
                "Annotations were propagated over is_a and part_of within each aspect."
            )
    labels = (
        [s.label for s in run.comparison.scorers]
        if run.comparison
        else [run.scores.name]
        if run.scores
        else []
    )
    for label in labels:
        known = BUILT_IN.get(label.split(":")[0])
        facts = (
            "; ".join(filter(None, [known.summary, known.citation]))
            if known
            else run.parameters.get("sources")
        )
        sentences.append(f"Pairs were scored with {label}{f' ({facts})' if facts else ''}.")
    if run.combination and (model := run.combination.model):
        sentences.append(
            f"The score is from a model ({model.learner}) fitted with scikit-learn on two thirds "
            "of the genes; the learner and its calibration were chosen on inner folds."
        )
    sentences += _gene_list(run)
    if run.network and (rule := cut_words(dict(run.network.parameters))):
        sentences.append(f"An edge was kept if {rule}.")
    if run.communities and (how := run.communities.parameters):
        name = (
            f"the Leiden algorithm ({LEIDEN}) on weighted modularity"
            if how["method"] == "leiden"
            else how["method"]
        )
        sentences.append(
            f"Communities were found with {name}, at resolution {how['resolution']:g} and seed "
            f"{how['seed']}."
        )
        if run.communities.count("module") != run.communities.count():
            sentences.append(
                "They were split into modules on rank-based weights, where their triangles "
                "exceeded those of a rewired copy."
            )
    if "methods.tsv" in run.tables:
        sentences.append(
            f"The methods {', '.join(run.tables['methods.tsv']['method'])} were compared."
        )
    if run.evaluation:
        sentences.append(
            f"Accuracy was computed exactly over the {run.evaluation.pairs:,} pairs of "
            f"{run.evaluation.genes:,} genes that both the scores and the reference hold."
        )
    if run.ranking:
        sentences.append("The indices and overall scores follow PCTFPeval, by Lai, Chang and Wu.")
    return " ".join(sentences)
