"""An index misses no acknowledged row, with few handlers, many writers and dying servers."""

import pytest
from indexed import Indexed

from cluster.processes import wait_until

WRITERS = 32
HANDLERS = 4


@pytest.fixture
def few_handlers(region_servers):
    def kill_all():
        for port in region_servers.by_port:
            region_servers.kill(port)

    if len(region_servers.by_port) < 2:
        pytest.skip("needs two region servers")
    kill_all()
    region_servers.restart(handlers=HANDLERS)
    yield region_servers
    kill_all()


@pytest.mark.long
def test_busy_writers_and_a_killed_server(cluster, db, hbase, hbase_table, few_handlers):
    table = Indexed(db, hbase_table, "k text, a int, b int", splits="{3,6}")
    ports = sorted(few_handlers.by_port)

    def check_acknowledged_rows():
        counts = writers.call("acknowledged_rows")
        expected = {f"{n}-{w}" for w, count in enumerate(counts) for n in range(3, count, 10)}
        assert {key for (key,) in db.execute("SELECT k FROM t WHERE a = 3")} >= expected
        return counts

    def await_progress():
        goal = [count + 15 for count in check_acknowledged_rows()]
        wait_until(
            lambda: all(map(int.__ge__, check_acknowledged_rows(), goal)), "every writer goes on"
        )

    with cluster.hbase.tool() as writers:
        writers.call("start_writers", table=hbase_table, writers=WRITERS)
        await_progress()
        table.create("a", "b")
        # Each server then has data whose entries are on the other.
        hbase.split(table.entry_table, b"\2\x80" + b"\0\xff" * 6 + b"\5")
        for name, keys in [(hbase_table, ["1", "4"]), (table.entry_table, [b"\0", b"\3"])]:
            for key, port in zip(keys, ports, strict=False):
                hbase.move(name, key, port)
        await_progress()
        few_handlers.kill(ports[0])
        await_progress()
        few_handlers.restart(handlers=HANDLERS)
        await_progress()
        writers.call("stop_writers")
        check_acknowledged_rows()

    assert table.state() == "ready"
    assert [row for row in table.verify() if row[1] == "missing"] == []
    shared = db.execute("SELECT k, a, b FROM t WHERE k LIKE '%shared' AND a + b > 0").fetchall()
    assert shared
    for key, a, b in shared:
        assert key in table.keys(f"a = {a} AND b = {b}")


def test_a_scanner_that_holds_compacted_files_at_a_close_leaves_the_index_ready(
    db, connect, hbase, hbase_table
):
    table = Indexed(db, hbase_table, "k int, v int", splits="{}")
    table.create("v")
    hbase.put(hbase_table, [("1", "d", f"{i:05}", "v") for i in range(3000)])
    hbase.flush(hbase_table)
    reader = connect()
    reader.execute(
        "CREATE FOREIGN TABLE cells (row_key bytea, qualifier bytea, value bytea) SERVER hbase"
        " OPTIONS (table_name %s, layout 'cells', fetch_size '10');"
        " SET hbase_fdw.page_bytes = 2000; SET hbase_fdw.pushdown = off;"
        " BEGIN; DECLARE c CURSOR FOR TABLE cells; MOVE 500 IN c",
        [hbase_table],
    )
    assert hbase.file_references(hbase_table) == 1
    hbase.compact(hbase_table)
    hbase.set_attribute(hbase_table, "reopened", "yes")
    assert table.state() == "ready"
