"""Attaching a newer jar replaces the running classes, while queries go on."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from cluster.jars import write_jar


@pytest.mark.parametrize("new_name", ["old.jar", "new.jar"])
def test_an_upgrade(db, connect, hbase, hbase_table, create_server, tmp_path, new_name):
    write_jar(tmp_path / "old.jar", "0.1-old")
    server = create_server(coprocessor_jar=f"file://{tmp_path}/old.jar")
    db.execute(
        f"CREATE FOREIGN TABLE t (k int, n int) SERVER {server}"
        " OPTIONS (table_name %s, family 'd');"
        " SELECT hbase_create_table('t', '{3,6}'), hbase_create_index('t', 'i', '{n}');"
        " INSERT INTO t SELECT k, k FROM generate_series(1, 100) k",
        [hbase_table],
    )

    def findings():
        return str(db.execute("SELECT detail FROM hbase_check(%s)", [server]).fetchall())

    assert "0.1-old" in findings()
    write_jar(tmp_path / new_name, "0.2-new")
    location = f"file://{tmp_path}/{new_name}"
    db.execute(f"ALTER SERVER {server} OPTIONS (SET coprocessor_jar %s)", [location])
    attach = "SELECT hbase_attach_coprocessor(%s, %s)", [server, hbase_table]
    with ThreadPoolExecutor(1) as pool:
        upgrade = pool.submit(connect().execute, *attach)
        while not upgrade.done():
            assert db.execute("SELECT sum(n) FROM t").fetchone() == (5050,)
            assert db.execute("SELECT k FROM t WHERE n = 7").fetchall() == [(7,)]
        upgrade.result()

    assert "0.2-new" in findings()
    assert "0.1-old" not in findings()
    assert db.execute("SELECT state FROM hbase_indexes('t')").fetchall() == [("ready",)]
    jars = "SELECT DISTINCT coprocessor_jar FROM hbase_tables(%s) WHERE starts_with(table_name, %s)"
    assert db.execute(jars, [server, hbase_table]).fetchall() == [(location,)]
    before = hbase.describe(hbase_table)
    db.execute(*attach)
    assert hbase.describe(hbase_table) == before
