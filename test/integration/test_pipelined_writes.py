"""Several batches of writes are in flight at once, and none is lost or overtakes another."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors


@pytest.fixture(autouse=True)
def _table(db, hbase, hbase_table):
    hbase.create_table(hbase_table, split_keys=["3"])
    db.execute(
        "CREATE FOREIGN TABLE t (k text, v text) SERVER hbase"
        " OPTIONS (table_name %s, family 'd', batch_size '500')",
        [hbase_table],
    )


def stored(hbase, table):
    return {cell.row.decode(): cell.value.decode() for cell in hbase.scan(table)}


def test_a_small_batch_does_not_overtake_a_large_one(db, hbase, hbase_table):
    # The odd batches are slow to write, and each ends with the one key of the next.
    rows = [
        row
        for batch in range(20)
        for row in [(f"a{i}", "x" * 2000) for i in range(batch * 499, (batch + 1) * 499)]
        + [(f"z{batch}", "old")]
        + [(f"z{batch}", "new")] * 500
    ]
    with db.cursor().copy("COPY t FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    assert stored(hbase, hbase_table) == dict(rows)


def test_a_failed_statement_does_not_overtake_the_next(db, hbase, hbase_table):
    for attempt in range(10):
        with pytest.raises(errors.DivisionByZero):
            db.execute(
                "INSERT INTO t SELECT %s || '-' || i + 1000, repeat('x', 2000 + 0 / (501 - i))"
                " FROM generate_series(1, 501) i",
                [str(attempt)],
            )
        db.execute("INSERT INTO t VALUES (%s, 'new')", [f"{attempt}-1500"])
    written = stored(hbase, hbase_table)
    assert [written[f"{attempt}-1500"] for attempt in range(10)] == ["new"] * 10


def test_a_load_outlives_a_split(db, hbase, hbase_table):
    written = 0
    with ThreadPoolExecutor(1) as pool, db.cursor().copy("COPY t FROM STDIN") as copy:
        split = pool.submit(hbase.split, hbase_table, "6")
        rows_after = 5000
        while rows_after > 0:
            copy.write_row((str(written % 20_000), str(written)))
            written += 1
            rows_after -= split.done()
        split.result()
    assert stored(hbase, hbase_table) == {str(i % 20_000): str(i) for i in range(written)}


def test_the_failure_of_an_early_batch_fails_the_statement(db):
    db.execute("ALTER FOREIGN TABLE t ADD lost text OPTIONS (family 'nowhere')")
    with pytest.raises(errors.UndefinedColumn, match="nowhere"):
        db.execute(
            "INSERT INTO t SELECT i, i, CASE i WHEN 1 THEN i END FROM generate_series(1, 1200) i"
        )
