import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor

import made
import pytest

import genenet as gn


def test_summary(files, tmp_path):
    result = gn.build(
        gn.read_annotations(files / "terms.tsv"), reference=gn.read_network(files / "reference.tsv")
    )
    names = result.write(tmp_path, report=False)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["files"] == names == sorted(os.listdir(tmp_path))
    assert (summary["format_version"], summary["parameters"]["top_k"]) == (1, 10)
    assert (
        summary["inputs"]["annotations"]["sha256"]
        == hashlib.sha256((files / "terms.tsv").read_bytes()).hexdigest()
    )
    assert (
        summary["evaluation"]["network"]["ppv"] == result.network.edge_data["in_reference"].mean()
    )


def test_stale_results_go_and_other_files_stay(tmp_path):
    annotations, reference = made.planted()
    gn.build(annotations, reference=reference).write(tmp_path, report=False)
    (tmp_path / "mine.txt").write_text("notes")
    names = gn.build(annotations).write(tmp_path, report=False)
    assert "metrics.tsv" not in names
    assert set(os.listdir(tmp_path)) == {*names, "mine.txt"}
    with pytest.raises(gn.OutputError, match="replace the input"):
        gn.cluster_run(gn.read_network(tmp_path / "network.graphml")).write(tmp_path)


def test_two_runs_at_once_do_not_mix(tmp_path):
    results = [gn.build(made.planted()[0], top_k=k) for k in (2, 9)]
    with ThreadPoolExecutor(2) as threads:
        for _ in range(5):
            list(threads.map(lambda result: result.write(tmp_path, report=False), results))
            edges = json.loads((tmp_path / "summary.json").read_text())["counts"]["edges"]
            assert (
                len(gn.read_network(tmp_path / "edges.tsv"))
                == len(gn.read_network(tmp_path / "network.cx2"))
                == edges
            )


def test_sources_from_toml(files, write):
    text = f'[terms]\npath = "{files.as_posix()}/terms.tsv"\nscorer = "jaccard"\nbackground = 999\n'
    text += (
        "[arrays]\n"
        f'path = "{files.as_posix()}/expression.tsv"\n'
        'scorer = "spearman"\n'
        "[known]\n"
        'path = "edges.tsv"\n'
    )
    write("G000\tG001\t0.5\n", "edges.tsv")
    sources, _ = gn.read_sources([write(text, "sources.toml")])
    assert (sources["terms"].name, sources["terms"].parameters["background"]) == ("jaccard", 999)
    assert (sources["arrays"].name, len(sources["known"])) == ("spearman", 1)
    with pytest.raises(gn.OptionError, match="Did you mean 'scorer'"):
        gn.read_sources([write(text.replace("scorer", "scorr"), "sources.toml")])
