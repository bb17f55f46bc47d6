"""About a minute of the differential tester."""

import subprocess
import sys
from pathlib import Path

QUERIES = 6000


def test_generated_queries_give_the_heaps_answers():
    command = [sys.executable, "-m", "differential", "--seed", "1", "--queries", str(QUERIES)]
    run = subprocess.run(
        command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert f"\n{QUERIES} queries in " in run.stdout
