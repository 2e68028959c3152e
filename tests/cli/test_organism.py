"""`build --organism`, against a mock of the databases. Every run names that mock as its mirror."""

import gzip
import io
import json
import shlex
import zipfile
from functools import cache
from pathlib import Path

import made
import mock_downloads
import pytest

import genenet as gn
from genenet.io.taxa import ORGANISMS, find_organism

OBO = "/obo/go/go-basic.obo"
FLY = "/annotations/gaf/DROME-mod.gaf.gz"
BIOGRID = "/Download/BioGRID/Latest-Release/BIOGRID-ORGANISM-LATEST.tab3.zip"
# Dl and dl are two genes of the fly, here in different groups.
GENES = ["Dl", *(f"g{number}" for number in range(1, 59)), "dl"]
GROUPS = [GENES[start : start + 6] for start in range(0, 60, 6)]
PAIRS = [(group[0], other) for group in GROUPS for other in group[1:]]
# GO's taxon and BioGRID's differ for some organisms, and E. coli has several tables.
TAXON_IN_GAF = {"ecoli": "83333", "pombe": "4896", "dicty": "44689"}
OTHER_STRAINS = {"Escherichia_coli_K12": "83333", "Escherichia_coli_K12_W3110": "316407"}


def ontology():
    terms = [f"[Term]\nid: GO:{100 + n:07}\nis_a: GO:0000001\n" for n in range(len(GROUPS))]
    header = "format-version: 1.2\ndata-version: releases/2026-10-01\n"
    header += "default-namespace: biological_process\n"
    return "\n".join([header, "[Term]\nid: GO:0000001\n", *terms]).encode()


def gaf(taxon):
    rows = [
        made.gaf_row(gene, 100 + number, taxon=f"taxon:{taxon}")
        for number, group in enumerate(GROUPS)
        for gene in group
    ]
    return gzip.compress(made.gaf(*rows).encode())


def biogrid_table(taxon, pairs):
    header = ["Official Symbol Interactor A", "Official Symbol Interactor B"]
    header += ["Experimental System Type", "Organism ID Interactor A", "Organism ID Interactor B"]
    rows = [header, *([a, b, "physical", taxon, taxon] for a, b in pairs)]
    return "".join("\t".join(row + ["x"] * 8) + "\n" for row in rows)


@cache
def published():
    files = {OBO: ontology()}
    tables = {name: biogrid_table(taxon, PAIRS[:20]) for name, taxon in OTHER_STRAINS.items()}
    for name, organism in ORGANISMS.items():
        taxon = organism.taxa[0]
        files[f"/annotations/gaf/{organism.gaf}.gaf.gz"] = gaf(TAXON_IN_GAF.get(name, taxon))
        tables[organism.species] = biogrid_table(taxon, PAIRS)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for species, table in tables.items():
            archive.writestr(f"BIOGRID-ORGANISM-{species}-5.0.256.tab3.txt", table)
    return files | {BIOGRID: packed.getvalue()}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock_downloads.running(published()) as mock:
        yield mock


@pytest.fixture
def build(run, server, tmp_path):
    def build(words, organism="fly"):
        source = ["--cache", tmp_path / "kept", "--mirror", server.address]
        return run("build", "--organism", organism, *source, *f"--no-report -o out {words}".split())

    return build


def summary(folder="out"):
    return json.loads(Path(folder, "summary.json").read_text())


def test_one_command_fetches_records_and_builds(build, server):
    status, printed = build("")
    assert (status, server.asked) == (0, [OBO, FLY, BIOGRID]), printed
    inputs = summary()["inputs"]
    assert {role: record["release"] for role, record in inputs.items()} == {
        "annotations": "2020-02-02",
        "ontology": "releases/2026-10-01",
        "reference": "5.0.256",
    }
    day = json.loads(Path("kept/go-basic.obo.json").read_text())["date"][:10]
    assert f"release releases/2026-10-01, downloaded {day})" in summary()["methods"]
    assert "release 5.0.256, downloaded" in summary()["methods"]
    assert summary()["counts"]["names"]["reference"] == {"by symbol": len(GENES)}
    assert gn.load("out").inputs["ontology"].downloaded == day


def test_a_second_run_needs_no_network_unless_refreshed(build, server):
    build("")
    first = summary()
    server.asked.clear()
    assert (build("")[0], server.asked, summary()) == (0, [], first)
    assert (build("--refresh")[0], len(server.asked)) == (0, 3)


def test_the_repeat_command_uses_the_same_files(build, server, run, tmp_path):
    build("--refresh")
    command = summary()["command"]
    assert str(tmp_path) not in command
    assert server.address in command
    assert (run(*shlex.split(command)[1:])[0], len(server.asked)) == (0, 3)
    assert summary("repeated")["checksums"] == summary()["checksums"]


def test_download_says_what_to_run_next(server, run):
    _, printed = run(
        "download", "D. melanogaster", "--cache", "my cache", "--mirror", server.address
    )
    command = printed.partition("Next: ")[2]
    assert server.address in command
    assert (run(*shlex.split(command)[1:], "--no-report")[0], len(server.asked)) == (0, 3)


@pytest.fixture
def own_files(write):
    write(gaf(7227), "own.gaf.gz")
    write(gaf(9606), "human.gaf.gz")
    write(ontology(), "own.obo")
    write("".join(f"{a}\t{b}\n" for a, b in PAIRS), "own.tsv")
    rows = [f"{gene}\tGO:{100 + place // 6:07}\n" for place, gene in enumerate(GENES)]
    write("".join(rows), "table.tsv")


@pytest.mark.parametrize(
    ("words", "fetched"),
    [
        ("own.gaf.gz", [OBO, BIOGRID]),
        ("table.tsv", [OBO, BIOGRID]),
        ("--ontology own.obo", [FLY, BIOGRID]),
        ("--reference own.tsv", [OBO, FLY]),
        ("table.tsv --reference own.tsv", [OBO]),
    ],
)
def test_own_files_are_not_fetched(build, server, own_files, words, fetched):
    status, printed = build(words)
    assert (status, server.asked) == (0, fetched), printed
    for record in summary()["inputs"].values():
        assert (record["downloaded"] is None) == (record["path"] in words.split())


def test_own_annotations_of_another_organism_are_refused(build, own_files):
    status, printed = build("human.gaf.gz")
    assert (status, "no rows for taxon 7227" in printed) == (2, True), printed


@pytest.mark.parametrize("name", ORGANISMS)
def test_each_organism_gets_its_own_table(build, name):
    status, printed = build("", organism=name)
    assert status == 0, printed
    reference = summary()["inputs"]["reference"]
    assert ORGANISMS[name].species in reference["format"]
    assert reference["kept"] == len(PAIRS)


@pytest.mark.parametrize("words", ["--taxon 316407", "--reference-member W3110"])
def test_another_strain_can_be_chosen(build, words):
    assert build(words, organism="ecoli")[0] == 0
    assert "W3110" in summary()["inputs"]["reference"]["format"]


@pytest.mark.parametrize(
    "name", ["FLY", " Drosophila melanogaster", "d_melanogaster", 7227, "NCBITaxon:7227"]
)
def test_names_are_forgiving(name):
    assert find_organism(name) == ORGANISMS["fly"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--organism axolotl", "dicty, ecoli. For any other, give your own annotations"),
        ("--taxon human", "another organism"),
        ("own.gaf.gz --ontology own.obo --reference own.tsv", "nothing to fetch"),
        ("--genes absent.txt", "absent.txt does not exist"),
        ("-o out.tsv", "Give a folder"),
        ("--cache own.tsv", "Choose another folder with --cache"),
        ("--scorer jacard", "Did you mean 'jaccard'"),
        ("--method leyden", "Did you mean 'leiden'"),
        ("--inflation 3", "has no inflation"),
        ("--fdr 5", "between 0 and 1"),
        ("--cutoff 1 --best-f", "only one of"),
        ("--aspect XY", "Unknown aspect"),
        ("--exclude-evidence XYZ", "Unknown evidence code"),
        ("--universe own.tsv", "give --genes"),
        ("--around", "without --genes"),
        ("--columns 1,2", "to the GAF"),
        ("--channel textmining", "to the BioGRID table"),
    ],
)
def test_mistakes_are_refused_before_any_download(build, server, own_files, words, message):
    status, printed = build(words)
    assert (status, message in printed, server.asked) == (2, True, []), printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "or an organism, as in --organism fly"),
        ("own.gaf.gz --refresh", "--refresh does not apply without --organism"),
        ("own.gaf.gz --cache kept", "--cache does not apply without --organism"),
    ],
)
def test_without_an_organism(run, server, own_files, words, message):
    status, printed = run("build", *words.split(), "-o", "out")
    assert (status, message in printed) == (2, True), printed


def test_python_gives_what_the_command_does(build, server):
    build("")
    annotations, reference = gn.read_organism("fly", cache="kept", mirror=server.address)
    gn.build(annotations, reference=reference).write("python", report=False)
    assert summary("python")["checksums"] == summary()["checksums"]
    assert summary("python")["methods"] == summary()["methods"]
    assert len(server.asked) == 3
