"""layout 'cells' on what only HBase's own client can set up, and on a very wide row."""

import re
from collections import Counter
from pathlib import Path

import pytest

COLUMNS = "row_key bytea, family text, qualifier bytea, version bigint, value bytea"


def map_cells(db, table, versions=1):
    db.execute("DROP FOREIGN TABLE IF EXISTS cells")
    db.execute(
        f"CREATE FOREIGN TABLE cells ({COLUMNS}) SERVER hbase"
        " OPTIONS (table_name %s, layout 'cells', versions %s)",
        [table, str(versions)],
    )


@pytest.mark.parametrize("pushdown", ["on", "off"])
def test_versions_are_those_that_the_java_client_sees(db, hbase, hbase_table, pushdown):
    hbase.create_table(hbase_table, {"d": {"VERSIONS": 4}, "e": {"VERSIONS": 2}})
    db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [hbase_table])
    for version in range(1, 7):
        cells = [(r, f, q, f"{r}{q}{version}") for r in "rs" for f in "de" for q in "abc"]
        hbase.put(hbase_table, cells, timestamp=version)
        if version == 3:
            hbase.flush(hbase_table)
    hbase.delete(hbase_table, "s", "d", "b")
    db.execute("SET hbase_fdw.pushdown = %s", [pushdown])
    for versions in [1, 3, 100]:
        map_cells(db, hbase_table, versions)
        expected = Counter(
            (cell.row, cell.family, cell.qualifier, cell.timestamp, cell.value)
            for cell in hbase.scan(hbase_table, versions)
        )
        for page_bytes in ["4MB", "1"]:
            db.execute("SET hbase_fdw.page_bytes = %s", [page_bytes])
            assert Counter(db.execute("SELECT * FROM cells")) == expected
            older = Counter(db.execute("SELECT * FROM cells WHERE version BETWEEN 4 AND 5"))
            assert older == Counter(cell for cell in expected if 4 <= cell[3] <= 5)


def peak_megabytes(session):
    status = Path(f"/proc/{session.info.backend_pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


@pytest.mark.long
def test_a_row_of_a_million_cells_streams(connect, db, hbase, hbase_table):
    hbase.create_table(hbase_table)
    db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [hbase_table])
    map_cells(db, hbase_table)
    db.execute(
        "INSERT INTO cells SELECT 'wide', 'd', int4send(n), n, repeat('x', 100)::bytea"
        " FROM generate_series(1, 1000000) n"
    )
    hbase.flush(hbase_table)
    for pushdown in ["on", "off"]:
        session = connect()
        session.execute("SET hbase_fdw.pushdown = %s", [pushdown])
        session.execute("SELECT * FROM cells LIMIT 0")
        before = peak_megabytes(session)
        # OFFSET keeps the aggregates out of the regions, so every cell travels.
        totals = session.execute(
            "SELECT count(*), sum(version), sum(length(value))"
            " FROM (SELECT * FROM cells OFFSET 0) c"
        ).fetchone()
        assert totals == (1_000_000, 500_000_500_000, 100_000_000)
        assert peak_megabytes(session) - before < 50
