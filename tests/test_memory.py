from types import SimpleNamespace

import psutil
import pytest

from genenet._utils import memory


@pytest.mark.parametrize(
    ("container", "expected"), [(None, 3000), ("max\n", 3000), ("9000\n", 3000), ("800\n", 400)]
)
def test_the_budget_is_half_of_the_tightest_limit(tmp_path, monkeypatch, container, expected):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=6000))
    monkeypatch.setattr(memory, "CONTAINER_LIMIT", tmp_path / "memory.max")
    if container:
        memory.CONTAINER_LIMIT.write_text(container)
    assert memory.budget() == expected
