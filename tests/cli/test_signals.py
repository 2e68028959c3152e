"""Real signals, sent to commands that would otherwise never end."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from genenet.io.writing.atomic import write_files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
either_signal = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])

PATIENCE = 60  # seconds; only a failing test waits for them
# `stuck` is one call that lasts for hours and holds the GIL, as leidenalg's do.
PRELUDE = """
import itertools, os, shutil, signal, sys, time
def stuck(*_, **__):
    print("ready", flush=True)
    sum(itertools.repeat(0, 10**14))
def waiting(*_, **__):
    print("ready", flush=True)
    time.sleep(3600)
"""
COMMAND = "from genenet.cli import main; main()"
NOT_LINUX = "os.O_TMPFILE = 0"  # drafts cannot be linked, and so are copied
EXPORT = ["export", "edges.tsv", "-o", "out/network.graphml"]
EARLIER = {"network.graphml": "earlier"}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.tsv").write_text("source\ttarget\nA\tB\nB\tC\nA\tC\nC\tD\n")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/network.graphml").write_text("earlier")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@contextmanager
def started(code, words, ctrl_c=signal.SIG_DFL):
    with subprocess.Popen(
        [sys.executable, "-c", PRELUDE + code, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, ctrl_c),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def stop(process, number):
    """Send the signal; return the status as a shell shows it, and the messages."""
    process.send_signal(number)
    messages = process.communicate(timeout=PATIENCE)[1]
    assert "Traceback" not in messages
    status = process.returncode
    return (128 - status if status < 0 else status), messages


def stop_when_ready(code, words, number):
    with started(code, words) as process:
        assert process.stdout.readline() == "ready\n", process.stderr.read()
        return stop(process, number)


@either_signal
def test_a_call_that_holds_the_gil_is_ended(tmp_path, number):
    code = f"import leidenalg; leidenalg.Optimiser.optimise_partition_multiplex = stuck; {COMMAND}"
    words = ["cluster", "edges.tsv", "--method", "surprise", "-o", "new"]
    assert stop_when_ready(code, words, number)[0] == 128 + number
    assert not (tmp_path / "new").exists()


@either_signal
@pytest.mark.parametrize("system", ["", NOT_LINUX], ids=["own", "other"])
def test_a_long_call_in_mid_write_is_ended_and_leaves_nothing(tmp_path, number, system):
    code = f"""
from genenet.io.writing import atomic
{system}
atomic._gzipped = lambda content: itertools.chain(content, map(stuck, [0]))
{COMMAND}"""
    words = ["export", "edges.tsv", "-o", "out/network.graphml.gz"]
    assert stop_when_ready(code, words, number)[0] == 128 + number
    assert contents(tmp_path / "out") == EARLIER


@either_signal
def test_a_draft_that_has_its_name_is_removed(tmp_path, number):
    code = f"{NOT_LINUX}; shutil.copyfileobj = waiting; {COMMAND}"
    status, messages = stop_when_ready(code, EXPORT, number)
    assert status == 128 + number
    assert ("Stopped." in messages) == (number == signal.SIGINT)
    assert contents(tmp_path / "out") == EARLIER


@either_signal
def test_a_signal_waits_for_the_renames(tmp_path, number):
    code = f"""
from genenet.io.writing import atomic
back_up = atomic._back_up
atomic._back_up = lambda *paths: (back_up(*paths), os.kill(os.getpid(), {int(number)}))
{COMMAND}"""
    with started(code, EXPORT) as process:
        assert process.wait(PATIENCE) == 128 + number
    written = contents(tmp_path / "out")
    assert written.keys() == EARLIER.keys()
    assert written["network.graphml"].rstrip().endswith("</graphml>")


@either_signal
def test_a_download_leaves_nothing(tmp_path, monkeypatch, number):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(PATIENCE)
        mirror = f"http://127.0.0.1:{silent.getsockname()[1]}"
        words = ["download", "yeast", "--mirror", mirror, "--cache", "out"]
        with started(COMMAND, words) as process, silent.accept()[0]:
            assert os.listdir(scratch)
            assert stop(process, number)[0] == 128 + number
    assert not os.listdir(scratch)
    assert contents(tmp_path / "out") == EARLIER


def test_a_job_in_the_background_still_ignores_ctrl_c():
    code = f"from genenet.io.writing import atomic; atomic._open_draft = stuck; {COMMAND}"
    with started(code, EXPORT, ctrl_c=signal.SIG_IGN) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGINT)
        assert stop(process, signal.SIGTERM)[0] == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    "call", ["main(sys.argv[1:])", "sys.modules['IPython'] = type(sys)('IPython'); main()"]
)
def test_a_host_program_survives_ctrl_c(call):
    code = f"""
from genenet.cli import main; from genenet.io.writing import atomic
atomic._open_draft = waiting
try:
    {call}
except SystemExit:
    sys.exit(7)"""
    assert stop_when_ready(code, EXPORT, signal.SIGINT)[0] == 7


def test_the_library_keeps_its_host_s_handlers(tmp_path, run):
    def handlers():
        return [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]

    before, during = handlers(), []
    write_files(tmp_path, {"a": (during.extend(handlers()) or b"" for _ in "x")})
    assert run(*EXPORT)[0] == 0
    assert before == during == handlers()
