"""What differs between operating systems, and between pandas 2 and 3."""

import sys
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

from genenet._utils import memory
from genenet._utils.arrays import text_index
from genenet._utils.texts import arrow_strings, as_str
from genenet.options.spelling import as_flags


@pytest.mark.parametrize(
    ("container", "expected"), [(None, 3000), ("max\n", 3000), ("9000\n", 3000), ("800\n", 400)]
)
def test_the_budget_is_half_of_the_tightest_limit(tmp_path, monkeypatch, container, expected):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=6000))
    monkeypatch.setattr(memory, "CONTAINER_LIMIT", tmp_path / "memory.max")
    if container:
        memory.CONTAINER_LIMIT.write_text(container)
    assert memory.budget() == expected


@pytest.mark.parametrize(
    ("platform", "flag"), [("win32", '--column "cell type"'), ("darwin", "--column 'cell type'")]
)
def test_advice_is_quoted_for_the_users_shell(monkeypatch, platform, flag):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        advice = as_flags('`column="cell type"`')
    assert advice == flag


@pytest.mark.parametrize("dtype", [object, "category", "string"])
@pytest.mark.parametrize("cells", [["nan", None, "None"], [None], []])
def test_missing_values_never_become_words(cells, dtype):
    column = pd.Series(cells, dtype=dtype)
    assert arrow_strings(as_str(column)).to_pylist() == cells
    assert arrow_strings(text_index(column)).to_pylist() == cells
