"""The rules of the package as a whole: its layers, its names and its docstrings."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter

import made

PACKAGE = made.ROOT / "genenet"
LAYERS = [
    ["cli", "__main__"],
    ["workflows"],
    ["report"],
    ["io"],
    ["genesets", "ranking", "literature", "pair_lists"],
    ["learning"],
    ["evaluation", "community", "graph"],
    ["scorers"],
    ["engine"],
    ["data"],
    ["options"],
    ["_utils"],
    ["errors", "version"],
]
LAYER_OF = {name: depth for depth, names in enumerate(LAYERS) for name in names}
MODULES = {
    ".".join(path.relative_to(made.ROOT).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py"
}


def imported(path):
    """The modules that a file imports: at its top, inside functions, or only for types."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names |= {node.module, *(f"{node.module}.{name.name}" for name in node.names)}
        elif isinstance(node, ast.Import):
            names |= {name.name for name in node.names}
    return names & MODULES.keys()


def test_imports_point_down_and_make_no_cycle():
    graph = {module: imported(path) for module, path in MODULES.items()}
    for module, others in graph.items():
        for other in others:
            assert LAYER_OF[other.split(".")[1]] >= LAYER_OF[module.split(".")[1]], (module, other)
    TopologicalSorter(graph).prepare()


def test_no_two_modules_share_a_name():
    times = Counter(path.stem for path in MODULES.values())
    assert [name for name, count in times.items() if count > 1] == []


def test_help_loads_nothing_heavy():
    code = "import sys, genenet.cli; print({'numpy', 'pandas', 'numba'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
