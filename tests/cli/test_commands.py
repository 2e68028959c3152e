import json
import shutil
import signal
import subprocess
import sys
import time

import made
import pandas as pd
import pytest

import genenet as gn


def table(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False)


@pytest.fixture(autouse=True)
def here(tmp_path, files, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in files.iterdir():
        shutil.copy(path, tmp_path)
    (tmp_path / "genes.txt").write_text("G000\ng001\nG002\nnobody\n")


def test_build_then_evaluate_cluster_and_export(run, tmp_path):
    status, printed = run(
        "build", "terms.tsv", "--reference", "reference.tsv", "-o", "out", "--threads", 1
    )
    assert (status, "PPV" in printed, "by chance" in printed) == (0, True, True)
    starts = {
        "edges": "source target weight",
        "nodes": "gene terms degree",
        "communities": "gene community module",
    }
    starts |= {
        "metrics": "scorer pairs positives average_precision auroc best_f",
        "curve": "scorer cutoff calls true_positives ppv recall f",
    }
    for name, columns in starts.items():
        assert " ".join(table(f"out/{name}.tsv")).startswith(columns)
    run("build", "terms.tsv", "--reference", "reference.tsv", "-o", "again", "--threads", 3)
    assert all(
        path.read_bytes() == (tmp_path / "again" / path.name).read_bytes()
        for path in (tmp_path / "out").iterdir()
    )

    run(
        "evaluate",
        "out/edges.tsv",
        "--reference",
        "reference.tsv",
        "--universe",
        "out/nodes.tsv",
        "-o",
        "judged",
    )
    built, judged = (
        json.loads((tmp_path / folder / "summary.json").read_text())["evaluation"]
        for folder in ("out", "judged")
    )
    assert (built["network"], built["metrics"][1:]) == (judged["network"], judged["metrics"][1:])
    run(
        "cluster",
        "out/edges.tsv",
        "--against",
        "out/communities.tsv",
        "--known",
        "terms.tsv",
        "--stability",
        2,
        "--random",
        2,
        "-o",
        "groups",
    )
    assert table("groups/agreement.tsv")["ari"].tolist() == [1]
    run("export", "out/network.graphml", "--community", 2, "-o", "two.cx2")
    assert (
        gn.read_network("two.cx2").nodes.tolist()
        == table("out/communities.tsv").query("community == 2")["gene"].tolist()
    )
    assert (
        "1 not found"
        in run(
            "export", "out/network.cx2", "--genes", "genes.txt", "--steps", 0, "-o", "near.graphml"
        )[1]
    )
    run("export", "out/edges.tsv", "--overview", "community", "-o", "overview.cx2")
    assert gn.read_network("overview.cx2").node_data["genes"].sum() == 300


def test_project(run, write):
    run(
        "project",
        "terms.tsv",
        "--scorer",
        "glass",
        "--alpha",
        2,
        "--genes",
        "genes.txt",
        "--around",
        "--top-k",
        3,
        "-o",
        "a.graphml",
    )
    scores = gn.project(
        gn.read_annotations("terms.tsv"),
        "glass:alpha=2",
        genes=["G000", "G001", "G002"],
        around=True,
    )
    assert made.edges_of(gn.read_network("a.graphml")) == made.edges_of(
        gn.threshold(scores, top_k=3)
    )
    run(
        "project",
        "terms.tsv",
        "--pairs",
        write("G001\tG000\nG000\tG000\nG001\tG000\nG000\tnobody\n"),
        "--scorer",
        "count",
        "-o",
        "a.tsv",
    )
    assert (table("a.tsv")["weight"] > 0).tolist() == [True, False, True, False]
    assert "d = " in run("explain", "terms.tsv", "G000", "G001")[1]


def test_the_other_commands(run, write):
    assert "reconstruction" in run("scorers")[1]
    assert "300 genes, 24 samples" in run("inspect", "expression.tsv")[1]
    run(
        "compare",
        "terms.tsv",
        "--reference",
        "reference.tsv",
        "--scorer",
        "dice",
        "--scorer",
        "glass:alpha=1,2",
        "-o",
        "compared",
    )
    assert len(table("compared/metrics.tsv")) == 5
    run("coexpress", "expression.tsv", "--top-edges", 7, "-o", "clr.tsv")
    assert len(table("clr.tsv")) == 7
    run("combine", "terms.tsv", "expression.tsv", "--reference", "reference.tsv", "-o", "learned")
    assert table("learned/metrics.tsv")["scorer"].tolist()[:3] == [
        "combined",
        "terms",
        "expression",
    ]
    assert (
        "uncalibrated"
        in run(
            "combine",
            "terms.tsv",
            "expression.tsv",
            "--model",
            "learned/model.json",
            "-o",
            "applied",
        )[1]
    )
    run(
        "enrich", "genes.txt", "--sets", "terms.tsv", "-o", "enriched.tsv", "--plot", "enriched.svg"
    )
    assert table("enriched.tsv")["overlap"][0] == 3
    classes = write("24 2 1\n# a b\n" + "0 1 " * 12)
    assert (
        "permuted samples"
        in run(
            "gsa",
            "expression.tsv",
            "--classes",
            classes,
            "--sets",
            "learned/communities.tsv",
            "-o",
            "sets.tsv",
        )[1]
    )
    assert (
        "index 4 skipped"
        in run(
            "rank-lists", "clr.tsv", "reference.tsv", "--annotations", "terms.tsv", "-o", "lists"
        )[1]
    )
    articles = write("".join(f"term{at:03}\tword{at // 6}\n" for at in range(120)), "articles.tsv")
    diseases = write("gene\tdisease\nG000\tflu\nG001\tflu\n", "diseases.tsv")
    run(
        "profiles",
        "terms.tsv",
        "--articles",
        articles,
        "--disease-genes",
        diseases,
        "--top-k",
        5,
        "-o",
        "profiles",
    )
    assert table("profiles/candidates.tsv")["gene"].max() < "G015"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("build missing.gaf -o out", "missing.gaf does not exist"),
        ("build terms.tsv --reference genes.txt -o out", "only one column"),
        ("build terms.tsv --reference other.tsv -o out", "names like YAL1"),
        ("build terms.tsv --min-ppv 0.2 -o out", "--reference"),
        ("build terms.tsv --top-k 0 -o out", "--top-k"),
        ("build terms.tsv --method best -o out", "Unknown method"),
        ("build terms.tsv -o terms.tsv/out", "Could not write"),
        ("project terms.tsv -o out.xyz", "does not say a format"),
        ("project terms.tsv -o terms.tsv", "also an input"),
        ("evaluate reference.tsv -o out", "--reference"),
    ],
)
def test_mistakes(run, write, tmp_path, command, message):
    write("YAL1\tYAL2\n", "other.tsv")
    status, printed = run(*command.split())
    assert (status, message in printed) == (2, True)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c(write, tmp_path):
    write(
        "import pathlib, time\ndef slow(d, m, n, N):\n    pathlib.Path('begun').touch()\n    "
        "time.sleep(0.5)\n    return d\n",
        "slow.py",
    )
    command = [
        sys.executable,
        "-m",
        "genenet",
        "build",
        made.DATA / "human.gaf.gz",
        "--scorer",
        "slow:slow",
        "--min-overlap",
        "1",
        "-o",
        "out",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        while process.poll() is None and not (tmp_path / "begun").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == -signal.SIGINT  # which a shell shows as 130
    assert not (tmp_path / "out").exists()
