"""python -m benchmarks DATA [SECTION ...]

Each section runs in a process of its own, and prints a table. With no section named, all run.
"""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

SECTIONS = (
    "genome scorers significance accuracy coverage reading shapes communities markov combining "
    "expression ranking downstream themes scale"
).split()

if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(SECTIONS):
    sys.exit(f"{__doc__}\nSections: {', '.join(SECTIONS)}")
data, *sections = sys.argv[1:]
if len(sections) == 1:
    sys.path.append(str(Path(__file__).parents[1] / "examples"))
    import_module(f"benchmarks.{sections[0]}").main(Path(data).resolve())
else:
    # Settings that hold BLAS to an older processor would slow the peers, and us.
    settings = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    for section in sections or SECTIONS:
        subprocess.run(
            [sys.executable, "-m", "benchmarks", data, section], env=settings, check=True
        )
