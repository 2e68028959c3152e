"""The kernels' cache saves time when it works, and does no harm when it does not."""

import errno
import runpy
from pathlib import Path

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

SOURCE = "from genenet._utils.compiled import kernel\n@kernel\ndef times(x): return {} * x\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    Path("kernels.py").write_text(SOURCE.format(2))


def new_run():
    """The kernel's answer for 3, and whether the kernel came from the cache."""
    times = runpy.run_path("kernels.py", run_name="__main__")["times"]
    return times(3), bool(times.stats.cache_hits)


def zeroed_in_the_middle(content):
    middle = len(content) // 4
    return content[:middle] + bytes(middle) + content[2 * middle :]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:50], zeroed_in_the_middle])
def test_a_damaged_cache_is_written_afresh(pattern, damage):
    new_run()
    (file,) = Path("cache").rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert new_run() == (6, False)
    assert new_run() == (6, True)


def test_a_cache_that_can_be_neither_read_nor_written():
    new_run()
    (index,) = Path("cache").rglob("*.nbi")
    index.unlink()
    index.mkdir()
    assert new_run() == (6, False)


def test_a_full_disk_does_not_bring_back_an_older_kernel(monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    new_run()
    Path("kernels.py").write_text(SOURCE.format(10))
    monkeypatch.setattr(IndexDataCacheFile, "_save_data", no_room)
    assert [new_run(), new_run()] == [(30, False), (30, False)]
