"""About a minute of the differential tester."""

import re
import subprocess
import sys
from pathlib import Path

TABLES = 30
QUERIES_PER_TABLE = 160
QUERIES = TABLES * QUERIES_PER_TABLE

# If a change to the tester leaves one of these out, choose another seed.
SEED = 2
FEATURES = {
    "encoding": "text; binary; ordered; hive; hive #b; phoenix; phoenix, one cell",
    "option": "stored_as; descending; width; format; charset; time_zone; if_missing;"
    " escaped qualifier",
    "type": "enum; time; interval; json; jsonb; array",
    "key": "text; binary; ordered; hive; phoenix; phoenix, old separators; NULL parts; descending;"
    " reverse; reverse_long; padded number; md5_hex; md5; mod; mod_text; phoenix_salt; any_byte;"
    " any_of; salt from a cell",
    "layout": "rows; typed cells; raw cells; versions",
    "source": "jsonb map; jsonb map, prefix; cell timestamp; row timestamp; whole key",
    "jsonb": "->>; ?; @>",
    "on_error": "stop; set_null; ignore",
    "dirt": "cells; keys",
    "setting": "as_of; pushdown off; small pages",
    "table": "with coprocessor; no coprocessor; written by Java; written by INSERT",
}


def test_generated_queries_give_the_heaps_answers():
    command = [sys.executable, "-m", "differential", f"--seed={SEED}", f"--queries={QUERIES}"]
    command.append(f"--queries-per-table={QUERIES_PER_TABLE}")
    run = subprocess.run(
        command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert f"\n{QUERIES} queries in " in run.stdout
    assert re.search(r"by source: cache [1-9]\d*, files [1-9]\d*, scanner [1-9]", run.stdout)
    assert re.search(r"went by an index: [1-9]", run.stdout)
    drawn = set(re.findall(r"^(\w+: .+?) +\d+ +\d+%", run.stdout, re.MULTILINE))
    wanted = {f"{head}: {name}" for head, names in FEATURES.items() for name in names.split("; ")}
    assert wanted - drawn == set()
