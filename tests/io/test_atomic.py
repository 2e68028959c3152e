import gzip
import os

import pandas as pd
import pytest

import genenet as gn
from genenet.io.writing.atomic import write_files

OLD = {"a.tsv": b"old a", "b.tsv": b"old b", "stale.tsv": b"old stale"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("hard_links", [True, False])
@pytest.mark.parametrize("open_in_excel", OLD)
def test_a_file_that_resists_leaves_all_as_it_was(tmp_path, monkeypatch, open_in_excel, hard_links):
    write_files(tmp_path, {name: [data] for name, data in OLD.items()})

    def resisting(call, name):
        def guarded(*paths, **options):
            if any(str(path).endswith(name) for path in paths):
                raise PermissionError(13, "Access is denied")
            return call(*paths, **options)

        return guarded

    monkeypatch.setattr(os, "replace", resisting(os.replace, open_in_excel))
    monkeypatch.setattr(os, "unlink", resisting(os.unlink, open_in_excel))
    if not hard_links:
        monkeypatch.setattr(os, "link", resisting(os.link, ".old"))
    new = {name: [b"new"] for name in ("a.tsv", "added.tsv", "b.tsv")}
    with pytest.raises(gn.OutputError, match=f"replace .*{open_in_excel}.*unchanged"):
        write_files(tmp_path, new, lambda: ["stale.tsv"])
    assert contents(tmp_path) == OLD


def test_a_table_is_what_its_name_says(tmp_path):
    table = pd.DataFrame({"a": ["x"], "b": [1]})
    gn.write_table(table, tmp_path / "t.tsv.gz")
    gn.write_table(table, tmp_path / "t.CSV.GZ")
    assert gzip.decompress((tmp_path / "t.tsv.gz").read_bytes()) == b"a\tb\nx\t1\n"
    assert gzip.decompress((tmp_path / "t.CSV.GZ").read_bytes()) == b"a,b\nx,1\n"
    for name in ("t.xlsx", "t.json", "t.tsv.bz2", "t.html"):
        with pytest.raises(gn.OptionError, match="cannot write a table"):
            gn.write_table(table, tmp_path / name)
    assert len(contents(tmp_path)) == 2


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")
@pytest.mark.parametrize("held_open", OLD)
def test_a_file_that_is_really_open_leaves_all_as_it_was(tmp_path, held_open):
    write_files(tmp_path, {name: [data] for name, data in OLD.items()})
    new = {name: [b"new"] for name in ("a.tsv", "added.tsv", "b.tsv")}
    with (
        (tmp_path / held_open).open("rb"),
        pytest.raises(gn.OutputError, match=f"replace .*{held_open}.*unchanged"),
    ):
        write_files(tmp_path, new, lambda: ["stale.tsv"])
    assert contents(tmp_path) == OLD
