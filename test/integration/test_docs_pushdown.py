"""The examples of docs/pushdown.md are pushed as the page says, and give a heap table's answers."""

import re
from pathlib import Path

import psycopg

from differential.dashboards import loaded_orders
from differential.pushdown import hbase_scans

PAGE = (Path(__file__).parents[2] / "docs" / "pushdown.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\|.*\| ([\w-]+) \| `(SELECT .*)` \|$", PAGE, re.MULTILINE)


def test_each_example_has_its_operation_and_the_right_answer(cluster):
    assert len(EXAMPLES) == PAGE.count("| `SELECT ") > 0
    with loaded_orders(rows=5000) as name, psycopg.connect(autocommit=True) as session:
        for operation, query in EXAMPLES:
            session.execute(f"SET search_path = {name}_heap, public")
            expected = sorted(map(repr, session.execute(query)))
            session.execute(f"SET search_path = {name}_remote, public")
            assert sorted(map(repr, session.execute(query))) == expected, query
            [[explained]] = session.execute(f"EXPLAIN (FORMAT JSON) {query}").fetchone()
            [scan] = hbase_scans(explained["Plan"])
            assert scan["HBase Operation"] == operation, query
