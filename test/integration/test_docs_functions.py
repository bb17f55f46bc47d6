"""Every example in docs/functions.md runs in the regions, and gives a heap table's answer."""

import re

import pytest
from docs_pages import ROOT, DocsPage
from psycopg import sql

PAGE = (ROOT / "docs" / "functions.md").read_text()
ROWS = """
SELECT id, (ARRAY['new', 'paid', ' Part paid 2', 'shipped', NULL])[1 + id % 5], nullif(id % 7, 6),
       nullif(id % 11, 3) * 9.37, id % 13 / 8.0, nullif(id % 3, 2) = 0,
       timestamptz '2024-02-27 00:00+00' + id * interval '7 h 13 min 0.5 s',
       date '2024-03-01' + nullif(id % 17, 4)
FROM generate_series(1, 60) id
"""


def examples(heading):
    """The code in the last column of the tables whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \| Example \|\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    found = [code.replace(r"\|", "|") for code in re.findall(r"`([^`]+)`", "".join(tables))]
    assert found
    return found


@pytest.fixture
def orders(db, hbase_table):
    """The page's own table, and heap_orders with the same rows."""
    db.execute(DocsPage("docs/functions.md", {}).code("sql"))
    rename = sql.SQL("ALTER FOREIGN TABLE orders OPTIONS (ADD table_name {})")
    db.execute(rename.format(hbase_table))
    db.execute("SELECT hbase_create_table('orders'::regclass)")
    db.execute("CREATE TABLE heap_orders (LIKE orders)")
    db.execute(f"INSERT INTO heap_orders {ROWS}")
    db.execute("INSERT INTO orders TABLE heap_orders")
    db.execute("SET TimeZone = 'Europe/Berlin'")


def assert_runs_in_regions(db, query):
    plan = "\n".join(line for (line,) in db.execute(f"EXPLAIN (ANALYZE, VERBOSE) {query}"))
    assert "HBase Operation: Aggregate" in plan, query
    assert "Kept Local" not in plan, query
    assert not re.search(r"Rows Handed Back: [1-9]", plan), query
    return plan


def test_expressions(db, orders):
    for example in examples("Expression"):
        assert_runs_in_regions(db, f"SELECT count(*) FROM orders WHERE ({example}) IS NULL")
        remote, heap = (
            f"SELECT id, {example} FROM {table} GROUP BY 1, 2 ORDER BY 1"
            for table in ("orders", "heap_orders")
        )
        assert_runs_in_regions(db, remote)
        # Compared as text, so that a numeric's scale counts.
        assert repr(db.execute(remote).fetchall()) == repr(db.execute(heap).fetchall()), example


def test_aggregates(db, orders):
    for example in examples("Aggregate"):
        query = f"SELECT {example} FROM orders"
        assert "PARTIAL" in assert_runs_in_regions(db, query), example
        (actual,) = db.execute(query).fetchone()
        (expected,) = db.execute(f"SELECT {example} FROM heap_orders").fetchone()
        is_float = isinstance(expected, float)
        assert actual == (pytest.approx(expected, rel=1e-12) if is_float else expected), example
