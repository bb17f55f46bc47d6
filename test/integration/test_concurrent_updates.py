"""When a heap row changes under a statement, the HBase row joined to it is checked again."""

from multiprocessing.pool import ThreadPool

import pytest

from cluster.processes import wait_until


@pytest.mark.parametrize("pushdown", ["on", "off"])
@pytest.mark.parametrize(("new_key", "expected"), [(1, [(1, 1)]), (2, [])])
def test_an_update_rechecks_its_join(db, connect, hbase_table, pushdown, new_key, expected):
    db.execute(
        "CREATE FOREIGN TABLE items (id int) SERVER hbase OPTIONS (table_name %s, family 'd')",
        [hbase_table],
    )
    db.execute("SELECT hbase_create_table('items'); INSERT INTO items VALUES (1), (2)")
    db.execute("CREATE TABLE jobs AS SELECT 1 AS item, 0::bigint AS seen; ANALYZE jobs")
    waiter = connect()
    waiter.execute(f"SET hbase_fdw.pushdown = {pushdown}")
    update = (
        "UPDATE jobs SET seen = (SELECT count(*) FROM items WHERE id = item) FROM items "
        "WHERE id = item RETURNING item, seen"
    )
    assert any("Lookup" in line for (line,) in waiter.execute("EXPLAIN " + update))

    def is_blocked():
        blockers = db.execute("SELECT pg_blocking_pids(%s)", [waiter.info.backend_pid])
        return blockers.fetchone()[0]

    with ThreadPool(1) as pool:
        with db.transaction():
            db.execute("UPDATE jobs SET item = %s", [new_key])
            updated = pool.apply_async(lambda: waiter.execute(update).fetchall())
            wait_until(is_blocked, "the second update to wait for the first")
        assert updated.get() == expected
