"""Every option of every command changes the result or is refused, and the methods say so."""

import io
import json
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from typing import NamedTuple

import made
import mock_cytoscape
import pytest

import genenet as gn
from genenet._utils import threads
from genenet.cli import cli, main

GO = "go.gaf --ontology go.obo"
QUIET = "--no-report -o out"
# Each command is tried on all of these, so that an option which acts on one kind of input or
# output cannot be ignored on another.
BASES = {
    "build": [f"{GO} --reference ref.tsv {QUIET}", f"terms.tsv {QUIET}"],
    "project": [f"{GO} -o out.tsv", "terms.tsv -o out.sif", "terms.tsv --pairs ref.tsv -o out.tsv"],
    "explain": [f"{GO} G000 G001"],
    "coexpress": [f"expr.tsv --reference ref.tsv {QUIET}", "expr.tsv -o out.tsv"],
    "combine": [f"{GO} expr.tsv {QUIET}"],
    "evaluate": [f"net.tsv --reference ref.tsv {QUIET}"],
    "compare": [f"{GO} --reference ref.tsv {QUIET}"],
    "cluster": [f"net.tsv {QUIET}", f"net.tsv --sweep 0.2,1 --annotations {GO} {QUIET}"],
    "diff": [f"net.tsv ref.tsv {QUIET}"],
    "rank-lists": [f"list1.tsv list2.tsv --interactions ref.tsv {QUIET}"],
    "rank-genes": [f"{GO} --genes genes.txt {QUIET}", "net.tsv --sets terms.tsv -o out.tsv"],
    "enrich": [f"genes.txt --sets {GO} -o out.tsv"],
    "gsa": ["expr.tsv --classes classes.tsv --sets terms.tsv --min-size 5 -o out.tsv"],
    "profiles": [f"terms.tsv --articles articles.tsv {QUIET}"],
    "export": ["net.tsv -o out.tsv", "net.tsv -o out.cx2"],
    "open": ["net.tsv"],
    "inspect": [GO, "net.tsv", "expr.tsv"],
}
WORDS = {
    "absolute": "",
    "against": "terms2.tsv",
    "all": "",
    "alpha": "2",
    "annotations": "go.gaf",
    "around": "",
    "articles": "articles2.tsv",
    "aspect": "CC",
    "background": "5000",
    "benchmark": "list1.tsv",
    "best-f": "",
    "bins": "5",
    "cache": "cache",
    "calls": "7",
    "channel": "textmining",
    "class-column": "batch",
    "classes": "classes2.tsv",
    "colour-by": "terms",
    "columns": "2,3",
    "combine": "max",
    "community": "2",
    "contrast": "b,a",
    "cutoff": "6",
    "disease-genes": "diseases.tsv",
    "diseases": "disease_articles.tsv",
    "exclude-evidence": "IEA",
    "exclude-terms": "GO:0000100",
    "expression": "expr.tsv",
    "fdr": "0.01",
    "format": "gaf",
    "genes": "genes.txt",
    "genetic": "",
    "gmt-descriptions": "",
    "gpi": "terms.tsv",
    "importance": "",
    "indices": "1",
    "inflation": "4",
    "interactions": "net.tsv",
    "keep-evidence": "IPI",
    "keep-rna": "",
    "keep-vague": "",
    "known": "terms.tsv",
    "level": "module",
    "list-separator": "0",
    "max-size": "8",
    "max-term-share": "0.01",
    "max-term-size": "8",
    "member": "sheet",
    "method": "fast-greedy",
    "min-overlap": "5",
    "min-ppv": "0.3",
    "min-score": "6",
    "min-size": "9",
    "min-term-size": "9",
    "mirror": "nowhere",
    "model": "terms.tsv",
    "module": "2",
    "mutual": "",
    "names": "names.tsv",
    "negative": "absolute",
    "no-header": "",
    "node-data": "expr.tsv",
    "nodes": "terms",
    "only-evidence": "IEA",
    "ontology": "flat.obo",
    "order": "2",
    "organism": "unicorn",  # a real one would be fetched; see test_organism.py
    "orthologs": "ref.tsv",
    "overview": "community",
    "pairs": "list1.tsv",
    "partners": "",
    "permutations": "50",
    "permute": "genes",
    "plot": "out.svg",
    "probes": "names.tsv",
    "random": "2",
    "rank-by": "oscal",
    "reference": "net.tsv",
    "reference-columns": "1,3",
    "reference-format": "gaf",
    "no-reference-header": "",
    "reference-member": "sheet",
    "reference-separator": ",",
    "refresh": "",
    "regulation": "regulation.tsv",
    "regulators": "",
    "report": "",
    "resolution": "9",
    "scorer": "jaccard",
    "seed": "5",
    "separator": ",",
    "sets": "terms2.tsv",
    "no-split": "",
    "stability": "2",
    "statistic": "t",
    "steps": "2",
    "sweep": "0.5",
    "taxon": "10090",
    "top": "3",
    "top-edges": "9",
    "top-k": "2",
    "top-terms": "2",
    "transpose": "",
    "universe": "half.txt",
    "weights": "2",
    "write-profiles": "",
}
# A value may state what is so already. Then one of these others must act.
OTHER_TRIES = {
    "annotations": ["--annotations terms.tsv"],
    "format": ["--format gpad"],
    "keep-evidence": ["--keep-evidence ND"],
    "min-overlap": ["--min-overlap 50"],
    "no-header": ["--header"],
    "separator": ["--separator 0"],
}
# Where an option needs another value, or other inputs, to have anything to act on.
OWN_WORDS = {
    ("coexpress", "scorer"): "--scorer pearson",
    ("rank-genes", "genes"): "--genes half.txt",
    ("rank-genes", "method"): "--method walk",
    ("rank-genes", "min-size"): "--min-size 12",
    ("diff", "level"): "--level community",
    ("gsa", "method"): "--method page",
    ("cluster", "against"): "--against groups.tsv",
    ("profiles", "reference"): "--reference diseases.tsv",
}
OWN_BASES = {
    ("build", "seed"): [f"noise.tsv --scorer jaccard {QUIET}"],
    ("combine", "seed"): [f"terms.tsv --reference ref.tsv {QUIET}"],
    ("cluster", "seed"): [f"noise.tsv {QUIET}"],
    ("export", "seed"): ["noise.tsv -o out.tsv", "noise.tsv -o out.cx2"],
    ("open", "seed"): ["noise.tsv"],
    ("project", "seed"): ["terms.tsv -o out.tsv", "noise.tsv --scorer jaccard -o out.cx2"],
    ("compare", "seed"): [f"ref.tsv --reference ref.tsv {QUIET}"],
    ("explain", "all"): [f"{GO} RICH1 RICH2"],
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    made.write_study(folder)
    return folder


@pytest.fixture
def small_terms(monkeypatch):
    """So that even this small genome has vague edges."""
    monkeypatch.setattr("genenet.engine.threshold.SPECIFIC_GENES", 9)


class Outcome(NamedTuple):
    status: int
    printed: str
    files: dict
    methods: str | None

    @property
    def result(self):
        """The files, and the accounts of what was read."""
        return self.status, self.files, self.printed


@cache
def outcome(folder, words):
    if not words.startswith("open "):
        return outcome_of_run(folder, words)
    with mock_cytoscape.running() as desktop:  # never the port of a real one
        ran = outcome_of_run(folder, f"{words} --port {desktop.port}")
    return ran._replace(files={"sent": desktop.body} if desktop.body else {})


def outcome_of_run(folder, words):
    printed = io.StringIO()
    with chdir(folder), redirect_stdout(printed), redirect_stderr(printed):
        with pytest.raises(SystemExit) as stopped:
            main(words.split())
        paths = [*folder.glob("out.*"), *folder.glob("out/*")]
        files = {path.name: path.read_bytes() for path in paths}
        shutil.rmtree("out", ignore_errors=True)
        for path in paths:
            path.unlink(missing_ok=True)
    methods = json.loads(files.pop("summary.json", "{}")).get("methods")
    return Outcome(stopped.value.code or 0, printed.getvalue(), files, methods)


def flags(command):
    for option in cli.commands[command].params:
        if (
            option.param_type_name == "option"
            and option.name not in ("output", "threads", "port", "whole")  # see test_open.py
            and not option.hidden
        ):
            spellings = [flag[2:] for flag in [*option.opts, *option.secondary_opts]]
            yield next(flag for flag in spellings if flag in WORDS)


def test_no_command_is_left_out():
    assert set(cli.commands) - set(BASES) == {"scorers", "download"}  # see test_download.py


@pytest.mark.parametrize(
    ("command", "flag"), [(command, flag) for command in BASES for flag in flags(command)]
)
def test_an_option_acts_or_is_refused(inputs, small_terms, command, flag):
    usual = OWN_WORDS.get((command, flag), f"--{flag} {WORDS[flag]}")
    for base in OWN_BASES.get((command, flag), BASES[command]):
        before = outcome(inputs, f"{command} {base}")
        assert before.status == 0, before.printed
        tries = [usual, *OTHER_TRIES.get(flag, [])]
        afters = (outcome(inputs, f"{command} {base} {words}") for words in tries)
        after = next((one for one in afters if one.result != before.result), None)
        assert after, f"ignored beside {base}"
        if after.status:
            assert (after.status, after.files) == (2, {}), after.printed
            assert "=`" not in after.printed
        elif before.methods and flag != "report":
            assert after.methods != before.methods


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        (name, one.opts[0])
        for name in BASES
        for one in cli.commands[name].params
        if getattr(one, "hidden", False)
    ],
)
def test_the_table_options_of_other_files_act_or_are_refused(inputs, command, flag):
    """Without its file, such an option is refused. With it, a wrong value is noticed."""
    file, _, what = flag[2:].rpartition("-")
    tries = [f"{flag} 7,8"] if what == "columns" else [flag, f"--no-{flag[2:]}"]
    named = OWN_WORDS.get((command, file), f"--{file} {WORDS[file]}")
    base = f"{command} {BASES[command][0]}"
    if f"--{file}" not in base:
        assert outcome(inputs, f"{base} {tries[0]}").status == 2
    before = outcome(inputs, f"{base} {named}")
    afters = [outcome(inputs, f"{base} {named} {words}") for words in tries]
    assert before.status or any(after.result != before.result for after in afters)


@pytest.mark.parametrize("command", ["build", "project", "cluster", "gsa"])
def test_threads_reach_readers_and_writers(inputs, command, monkeypatch):
    sizes, pool = [], threads.ThreadPoolExecutor
    monkeypatch.setattr(threads, "ThreadPoolExecutor", lambda n: sizes.append(n) or pool(n))
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    assert outcome(inputs, f"{command} {BASES[command][0]} --threads 1")[0] == 0
    assert set(sizes) == {1}


def test_threads_in_the_library(inputs, tmp_path, monkeypatch):
    sizes, pool = [], threads.ThreadPoolExecutor
    monkeypatch.setattr(threads, "ThreadPoolExecutor", lambda n: sizes.append(n) or pool(n))
    gn.read_annotations(inputs / "go.gaf", ontology=inputs / "go.obo", threads=3)
    network = gn.read_network(inputs / "net.tsv", threads=3)
    gn.write_network(network, tmp_path / "a.graphml", threads=3)
    gn.write_table(network.to_pandas(), tmp_path / "a.tsv", threads=3)
    gn.cluster_run(network, threads=3).write(tmp_path / "out", report=False, threads=3)
    assert set(sizes) == {3}


def test_the_library_refuses_what_it_cannot_use(inputs):
    with pytest.raises(TypeError, match="ontolgy"):
        gn.read_annotations(inputs / "go.gaf", ontolgy="go.obo")
    with pytest.raises(TypeError, match="cutoff"):
        gn.read_network(inputs / "net.tsv", cutoff=0.5)
    with pytest.raises(gn.OptionError, match="`taxon=` does not apply"):
        gn.read_annotations(inputs / "terms.tsv", taxon="human")
    with pytest.raises(gn.OptionError, match="`channel=` does not apply"):
        gn.read_network(inputs / "net.tsv", channel="textmining")


def test_a_taxon_may_be_for_the_reference_alone(run, inputs, write, tmp_path):
    header = "Official Symbol Interactor A,Official Symbol Interactor B,Experimental System Type,"
    header += "Organism ID Interactor A,Organism ID Interactor B" + ",x" * 8
    rows = [f"G000,G00{n},physical,{t},{t}" + ",x" * 8 for n, t in ((1, 1), (2, 1), (3, 2))]
    biogrid = write("\n".join([header, *rows, ""]))
    words = ("build", inputs / "terms.tsv", "--reference", biogrid, "-o", tmp_path / "out")
    status, printed = run(*words, "--taxon", 2, "--no-report")
    assert (status, "dropped 2: another organism" in printed) == (0, True)


def test_a_universe_holds_when_edges_are_held_out():
    reference = made.planted()[1]
    scores = gn.project(gn.Annotations.from_network(reference), "jaccard")
    evaluation = gn.evaluate(scores, reference, universe=reference.nodes[:90])
    assert (evaluation.genes <= 90, "held out" in evaluation.notes[0]) == (True, True)


def test_studies_describe_the_partition_that_was_written():
    layers = [made.planted(seed)[1] for seed in (0, 1)]
    result = gn.cluster_run(layers, max_size=9, sweep=[0.1, 1], stability_runs=2, random_runs=2)
    tables = result.tables
    assert tables["sweep.tsv"]["largest"].max() <= 9
    assert tables["gene_stability.tsv"]["community"].equals(tables["communities.tsv"]["community"])
    assert tables["random.tsv"]["modularity"][0] == result.communities.modularity


def test_a_shared_scorer_is_for_annotations(inputs):
    sources, _ = gn.read_sources([inputs / "terms.tsv", inputs / "expr.tsv"], scorer="jaccard")
    assert [scores.name for scores in sources.values()] == ["jaccard", "clr"]


def test_the_methods_state_the_vague_rule_and_no_rewiring(human):
    result = gn.build(human[0].only_aspect("MF"), scorer="oscal")
    (vague,) = result.network.account.dropped.values()
    assert f"{vague + len(result.network):,} edges picked, {vague:,} were dropped" in result.methods
    assert "rewired" not in result.methods
