"""Build each disease's profile from half of its genes, and rank the others.

    python examples/profiles_study.py DATA

GO terms stand in for MeSH; see `inputs.literature`.
"""

import sys
from pathlib import Path

import inputs

import genenet as gn

SCORERS = (
    "combined-p fisher l2-log-p cosine morisita-horn manhattan euclidean jaccard resnik".split()
)


def main(data: Path) -> None:
    links, corpus, known = inputs.literature(data)
    known = known[known.groupby("term")["gene"].transform("size").between(10, 100)]
    shuffled = known.sample(frac=1, random_state=0)
    seeds = shuffled[shuffled.groupby("term").cumcount() % 2 == 0]
    genes = gn.build_profiles(links, corpus)
    diseases = gn.build_profiles(
        links, corpus, through=gn.Annotations.from_pandas(seeds).transpose()
    )
    reference, used, curves = gn.Network.from_pandas(known), gn.Network.from_pandas(seeds), {}
    for name in SCORERS:
        found = gn.evaluate(gn.score_profiles(genes, diseases, scorer=name), reference, ignore=used)
        curves[name] = found.curves[0]
    curves["volume alone"] = found["degree"]
    rows = [
        {"score": name, "AUROC": curve.auroc, "AP": curve.average_precision}
        | {
            f"found in {calls:,}": round(float(curve.found_in(calls)))
            for calls in (1000, 10_000, 100_000)
        }
        for name, curve in curves.items()
    ]
    inputs.show(
        f"{len(diseases.articles)} diseases; {found.positives:,} links among {found.pairs:,} pairs",
        rows,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
