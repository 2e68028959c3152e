"""Rows of other organisms are dropped unsplit, with the same outcome as if they were split."""

import hashlib
import random
from collections import Counter

import pytest

import genenet as gn
from genenet.io.tables import table
from genenet.io.tables.cells import split_lines

TAXA = ["9", "960", "9606", "96060", "4932", "559292", "1234567", "12345678", " 9606", "taxon:9606"]
HEADERS = {
    "gene2go": "#tax_id GeneID GO_ID Evidence Qualifier GO_term PubMed Category",
    "gene2pubmed": "#tax_id GeneID PubMed_ID",
    "gene_info": "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs description",
}
ROWS = {
    "gene2go": "{0}\t{1}\tGO:{1:07}\tIDA\tenables\tβ binding\t-\tFunction\n",
    "gene2pubmed": "{0}\t{1}\t{1}\n",
    "gene_info": "{0}\t{1}\tG{1}\t-\t-\t-\ta gene\n",
}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(table, "SIEVED_CHUNK", 2000)


def lines_of(kind):
    generator = random.Random(0)
    taxa = [taxon for taxon in TAXA * 2 for _ in range(generator.randrange(1, 60))]
    rows = [ROWS[kind].format(taxon, gene) for gene, taxon in enumerate(taxa, 1)]
    return [HEADERS[kind].replace(" ", "\t") + "\n", *rows], Counter(taxa)


def read(kind, path, taxon):
    reader = gn.read_names if kind == "gene_info" else gn.read_annotations
    return reader(path, taxon=taxon)


@pytest.mark.parametrize("kind", HEADERS)
@pytest.mark.parametrize(
    ("taxon", "spellings"),
    [
        (9606, ["9606", " 9606", "taxon:9606"]),
        ("yeast", ["4932", "559292"]),
        (1234567, ["1234567"]),
    ],
)
def test_the_counts(kind, taxon, spellings, tmp_path, monkeypatch):
    lines, counts = lines_of(kind)
    lines[200:200] = ["# a comment\n", "\n"]
    (path := tmp_path / kind).write_text("".join(lines), encoding="utf-8")
    account = read(kind, path, taxon).account
    assert account.rows == counts.total()
    assert account.dropped["another organism"] == account.rows - sum(map(counts.get, spellings))
    assert account.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    monkeypatch.setattr(table, "_has_full_rows", lambda *_: False)
    assert read(kind, path, taxon).account == account


def test_a_broken_row_of_another_organism_is_still_refused(tmp_path):
    lines, _ = lines_of("gene2go")
    lines[300] = "960\t5\n"
    (path := tmp_path / "gene2go").write_text("".join(lines), encoding="utf-8")
    with pytest.raises(gn.InputError, match="line 301"):
        gn.read_annotations(path, taxon=9606)


def test_a_file_cut_off_in_another_organism_is_refused(tmp_path):
    lines, _ = lines_of("gene2go")
    lines += [ROWS["gene2go"].format(960, 1)] * 100
    (path := tmp_path / "gene2go").write_text("".join(lines)[:-15], encoding="utf-8")
    with pytest.raises(gn.InputError, match="cut off"):
        gn.read_annotations(path, taxon=9606)


def test_the_error_lists_organisms_that_were_never_split(tmp_path):
    (path := tmp_path / "gene2go").write_text("".join(lines_of("gene2go")[0]), encoding="utf-8")
    with pytest.raises(gn.InputError, match="1234567, 12345678, 559292, 9, 960, 9606, 96060"):
        gn.read_annotations(path, taxon=7227)


@pytest.mark.parametrize("shortest", [0, 8])
def test_lines_are_split_as_python_does(shortest):
    generator = random.Random(0)
    lines = ["x" * generator.randrange(shortest, 30) + "\n" for _ in range(500)]
    assert split_lines("".join(lines)).to_pylist() == lines
