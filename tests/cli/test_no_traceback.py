"""Whatever goes wrong round the command, its user gets words and a status, not a traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import genenet as gn
from genenet.cli import SHOW_TRACEBACK, main

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a shell")

PATIENCE = 300  # seconds; only a failing test waits for them
GREEK = "gene\tterm\n\u03b1Tub84B\tT1\n\u03b2Tub56D\tT1\n\u03b1Tub84B\tT2\nAct5C\tT3\n"
EXPORT = ["export", "edges.tsv", "--top-edges", "2", "-o", "out.tsv"]
FAULTY = "import genenet as gn\ndef fail(): raise {}\ngn.list_scorers = fail"


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(SHOW_TRACEBACK)
    Path("edges.tsv").write_text("source\ttarget\tweight\nA\tB\t3\nB\tC\t2\nA\tC\t1\n")
    Path("greek.tsv").write_text(GREEK, encoding="utf-8")


def command(*words, before="", redirect="", stdout=subprocess.PIPE):
    """Run the command in a process of its own, after the code `before`."""
    line = [sys.executable, "-c", f"{before}\nfrom genenet.cli import main; main()", *words]
    if redirect:
        line = ["sh", "-c", f'exec "$@" {redirect}', "sh", *line]
    done = subprocess.run(
        line, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", timeout=PATIENCE
    )
    assert "Traceback" not in done.stderr or SHOW_TRACEBACK in os.environ
    assert "Exception ignored" not in done.stderr
    return done


@on_linux
@pytest.mark.parametrize(("redirect", "why"), [(">/dev/full", "No space"), (">&-", "it is closed")])
def test_lost_output_is_reported(redirect, why):
    done = command("--help", redirect=redirect)
    assert done.returncode == 2
    assert done.stderr.startswith(f"Error: Could not print to standard output: {why}")


@on_linux
def test_a_broken_pipe_is_reported():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = command("build", "--help", stdout=pipe)
    assert (done.returncode, "it is closed" in done.stderr) == (2, True)


@on_linux
@pytest.mark.parametrize("redirect", [">/dev/full 2>&1", ">&- 2>&-"])
def test_results_are_written_though_nothing_can_be_printed(redirect):
    assert command(*EXPORT, redirect=redirect).returncode == 2
    assert len(gn.read_network("out.tsv")) == 2


@on_linux
@pytest.mark.parametrize("redirect", ["2>/dev/full", "2>&-"])
def test_the_status_stands_without_standard_error(redirect):
    assert command("no-such-command", redirect=redirect).returncode == 2
    assert command("--version", redirect=redirect).returncode == 0


def test_redirected_output_keeps_greek_names(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = command("explain", "greek.tsv", "\u03b1Tub84B", "\u03b2Tub56D")
    assert (done.returncode, "\u03b1Tub84B" in done.stdout) == (0, True)


@pytest.mark.parametrize("error", ["KeyError('x')", "EOFError()", "ValueError('two\\nlines')"])
def test_a_fault_is_one_line(error):
    done = command("scorers", before=FAULTY.format(error))
    (line,) = done.stderr.strip().splitlines()
    assert done.returncode == 1
    assert "a fault in genenet" in line and SHOW_TRACEBACK in line


def test_the_traceback_of_a_fault_can_be_asked_for(monkeypatch):
    monkeypatch.setenv(SHOW_TRACEBACK, "1")
    done = command("scorers", before=FAULTY.format("KeyError('x')"))
    assert (done.returncode, "in fail" in done.stderr) == (1, True)


def test_a_program_that_calls_main_gets_the_exception(monkeypatch):
    """So a fault fails any test that runs the command in its own process."""
    monkeypatch.setattr(gn, "list_scorers", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        main(["scorers"])


def test_matplotlib_with_no_folder_to_write_in(monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", "edges.tsv/matplotlib")
    no_temp = "import tempfile; tempfile.tempdir = 'edges.tsv/temp'"
    done = command("cluster", "edges.tsv", "-o", "out", before=no_temp)
    assert done.returncode == 2
    assert "set the MPLCONFIGDIR" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "code",
    [
        "def score(:",
        "import no_such_package",
        "import sys; sys.exit()",
        "score = 3",
        "score = max",
        "def score(d, m, n, total): return undefined",
        "def score(d, m, n, total): return 'high'",
    ],
)
def test_a_broken_plug_in_is_named(run, code):
    Path("mine.py").write_text(code)
    status, printed = run("project", "greek.tsv", "--scorer", "mine.py:score", "-o", "out.tsv")
    assert status == 2
    assert "mine.py:score" in printed.splitlines()[-1]


@on_linux
def test_a_run_goes_on_when_kernels_cannot_be_saved(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "cache")
    # There is room for the result, but not for a kernel.
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))"
    done = command("project", "greek.tsv", "--scorer", "jaccard", "-o", "out.tsv", before=full)
    assert (done.returncode, done.stderr.count("without saving the kernels")) == (0, 1)
    assert len(gn.read_network("out.tsv")) == 1
