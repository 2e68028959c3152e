"""What the examples in docstrings may take for granted. `tests/conftest.py` has the rest."""

import os

import matplotlib
import pytest

matplotlib.use("Agg")
# A fault in a command that a test starts must show as one, and not as a polite line.
os.environ["GENENET_TRACEBACK"] = "1"


@pytest.fixture(autouse=True)
def examples_run_in_a_scratch_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
    yield
    if isinstance(request.node, pytest.DoctestItem):
        from matplotlib import pyplot

        pyplot.close("all")
