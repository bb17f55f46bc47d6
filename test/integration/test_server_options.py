"""An option of the server holds for its tables, unless a table has its own."""

import pytest
from psycopg import errors

ROWS = 200


def test_a_table_inherits_and_overrides(db, hbase, hbase_table, create_server):
    hbase.create_table(hbase_table)
    hbase.put(hbase_table, [(str(key), "d", "v", "word") for key in range(ROWS)])
    server = create_server(batch_size=1, fetch_size=3, sample_rows=7, truncatable="false")
    db.execute(
        f"CREATE FOREIGN TABLE t (k int, v int) SERVER {server}"
        " OPTIONS (table_name %s, family 'd')",
        [hbase_table],
    )

    def rows_read_for_the_first():
        before = hbase.read_counts(hbase_table).total()
        db.execute("BEGIN; DECLARE c CURSOR FOR SELECT k FROM t; FETCH c; COMMIT")
        return hbase.read_counts(hbase_table).total() - before

    def findings():
        return str(db.execute("SELECT detail FROM hbase_check_table('t')").fetchall())

    def rows_written_before_an_error():
        with pytest.raises(errors.DivisionByZero):
            db.execute("INSERT INTO t SELECT -i, 1 / (3 - i) FROM generate_series(1, 3) i")
        return db.execute("DELETE FROM t WHERE k < 0").rowcount

    assert rows_read_for_the_first() < ROWS / 4
    assert "7 of 7 sampled rows" in findings()
    assert rows_written_before_an_error() == 2
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="truncatable"):
        db.execute("TRUNCATE t")

    db.execute(
        "ALTER FOREIGN TABLE t OPTIONS"
        " (batch_size '100', fetch_size '1000', sample_rows '9', truncatable 'true')"
    )
    assert rows_read_for_the_first() > ROWS / 4
    assert "9 of 9 sampled rows" in findings()
    assert rows_written_before_an_error() == 0
    db.execute("TRUNCATE t")
    assert hbase.scan(hbase_table) == []
