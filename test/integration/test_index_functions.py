"""Creating, listing and dropping indexes, and who may see what they hold."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from explaining import scan_node
from indexed import Indexed
from psycopg import errors

from cluster.java import PeerError
from cluster.processes import wait_until


@pytest.fixture
def table(db, hbase_table):
    indexed = Indexed(db, hbase_table, 'k int, a int, "B" text, span interval, tags jsonb')
    db.execute("INSERT INTO t SELECT k, k % 3 FROM generate_series(1, 9) k")
    return indexed


def own_tables(hbase, hbase_table):
    return sorted(name for name in hbase.tables() if name.startswith(hbase_table))


@pytest.mark.usefixtures("table")
def test_any_name_is_listed_and_dropped(db, hbase, hbase_table):
    name = "by 'é'.x"
    db.execute("SELECT hbase_create_index('t', %s, '{B,a}')", [name])
    entries = f"{hbase_table}.index.by-20-27-c3-a9-27-2ex"
    listed = db.execute("SELECT * FROM hbase_indexes('t')").fetchall()
    assert listed == [(name, ["B", "a"], "ready", entries)]
    assert own_tables(hbase, hbase_table) == [hbase_table, entries]
    db.execute("""ALTER FOREIGN TABLE t ALTER "B" OPTIONS (charset 'LATIN1')""")
    assert db.execute("SELECT state FROM hbase_indexes('t')").fetchall() == [("unmapped",)]
    db.execute("SELECT hbase_drop_index('t', %s)", [name])
    assert db.execute("SELECT * FROM hbase_indexes('t')").fetchall() == []
    assert own_tables(hbase, hbase_table) == [hbase_table]


def test_bad_requests_change_nothing(db, hbase, hbase_table, table):
    table.create("a")
    hbase.create_table(f"{hbase_table}.index.taken")
    before = hbase.describe(hbase_table), own_tables(hbase, hbase_table)
    for call, error, cause in [
        ("create_index('t', 'j', '{}')", errors.InvalidParameterValue, "from 1 to 8"),
        ("create_index('t', 'j', '{a,a}')", errors.InvalidParameterValue, "twice"),
        ("create_index('t', 'j', '{b}')", errors.UndefinedColumn, "letter case"),
        ("create_index('t', 'j', '{span}')", errors.FeatureNotSupported, "holds only"),
        ("create_index('t', 'j', '{tags}')", errors.FeatureNotSupported, "cannot index"),
        ("create_index('t', '', '{a}')", errors.InvalidParameterValue, "index name"),
        ("create_index('t', repeat('j', 300), '{a}')", errors.InvalidParameterValue, "short"),
        ("create_index('t', NULL, '{a}')", errors.NullValueNotAllowed, "NULL|null"),
        ("create_index('t', 'i', '{B}')", errors.DuplicateObject, "other columns"),
        ("create_index('t', 'taken', '{a}')", errors.DuplicateTable, "does not hold entries"),
        ("drop_index('t', 'j')", errors.UndefinedObject, "hbase_indexes"),
        ("verify_index('t', 'j')", errors.UndefinedObject, "hbase_indexes"),
    ]:
        with pytest.raises(error, match=cause):
            db.execute(f"SELECT hbase_{call}")
    db.execute("SET default_transaction_read_only = on")
    for call in [
        "create_index('t', 'j', '{a}')",
        "drop_index('t', 'i')",
        "verify_index('t', 'i', true)",
    ]:
        with pytest.raises(errors.ReadOnlySqlTransaction):
            db.execute(f"SELECT hbase_{call}")
    assert table.verify() == []
    assert (hbase.describe(hbase_table), own_tables(hbase, hbase_table)) == before


def test_it_needs_the_coprocessor(db, hbase_table, table):
    db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [hbase_table])
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="hbase_attach_coprocessor"):
        table.create("a")


@pytest.mark.long
def test_an_interrupted_build_is_run_again(db, connect, table):
    db.execute("INSERT INTO t SELECT k, k FROM generate_series(10, 100000) k")
    builder = connect()
    progress = "SELECT FROM pg_stat_progress_create_index WHERE pid = %s AND tuples_done > 0"
    with ThreadPoolExecutor(1) as pool:
        build = pool.submit(builder.execute, "SELECT hbase_create_index('t', 'i', '{a}')")
        while not db.execute(progress, [builder.info.backend_pid]).rowcount:
            assert not build.done()
        builder.cancel()
        assert isinstance(build.exception(), errors.QueryCanceled)
    assert table.state() == "building"
    assert "Index" not in scan_node(db, "SELECT k FROM t WHERE a = 1")
    table.create("a")
    assert table.verify() == []
    assert table.keys("a IN (1, 59999)") == [1, 4, 7, 59999]


def test_truncate_and_drop_take_it_along(db, hbase, hbase_table, table):
    table.create("a")
    db.execute("TRUNCATE t; INSERT INTO t VALUES (20, 1)")
    assert len(hbase.scan(table.entry_table)) == 2  # with its state
    assert table.keys("a = 1") == [20]
    db.execute("SELECT hbase_drop_table('hbase', %s)", [hbase_table])
    assert own_tables(hbase, hbase_table) == []


def test_it_shows_nobody_a_hidden_value(cluster, db, hbase, hbase_table, create_server, table):
    table.create("a")
    user = f"{hbase_table}_user"
    server = create_server()
    db.execute(f"CREATE USER MAPPING FOR PUBLIC SERVER {server} OPTIONS (user %s)", [user])
    db.execute(
        f"CREATE FOREIGN TABLE theirs (k int, a int) SERVER {server}"
        " OPTIONS (table_name %s, family 'd')",
        [hbase_table],
    )
    query = "SELECT k FROM theirs WHERE a = 1 ORDER BY k"

    def sees(keys):
        try:
            return db.execute(query).fetchall() == [(key,) for key in keys]
        except psycopg.errors.InsufficientPrivilege:
            return False

    hbase.grant(user, "RW", table.entry_table)
    hbase.grant(user, "RW", hbase_table)
    wait_until(lambda: sees([1, 4, 7]), "the grant arrives")
    db.execute("INSERT INTO theirs VALUES (10, 1)")
    assert table.state() == "ready"
    assert table.node(query)["Rows Sent"] == 4
    with cluster.hbase.tool(user) as own_client:
        with pytest.raises(PeerError, match="Only region servers"):
            own_client.scan(table.entry_table)
        with pytest.raises(PeerError, match="AccessDenied"):
            own_client.delete(table.entry_table, b"\0")

    db.execute(f"PREPARE early AS {query}; EXECUTE early")
    hbase.grant(user, "R", hbase_table, "d", "B")
    hbase.revoke(user, hbase_table)
    wait_until(lambda: sees([]), "only another column is granted")
    node = scan_node(db, "EXECUTE early")
    assert (node["Rows Read"], node["Rows Sent"]) == (0, 0)
    assert "cell by cell" in node["Index Not Used"]


def test_only_the_owner_changes_it(db, unique_name, table):
    table.create("a")
    changes = ["create_index('t', 'j', '{a}')", "drop_index('t', 'i')", "verify_index('t', 'i')"]
    with db.transaction(force_rollback=True):
        db.execute(f"""
            CREATE ROLE {unique_name};
            GRANT USAGE ON SCHEMA {unique_name} TO {unique_name};
            GRANT USAGE ON FOREIGN SERVER hbase TO {unique_name};
            GRANT ALL ON t TO {unique_name};
            GRANT EXECUTE ON FUNCTION hbase_create_index, hbase_drop_index, hbase_verify_index
              TO {unique_name};
            SET ROLE {unique_name}""")
        assert table.state() == "ready"
        for call in changes:
            with pytest.raises(errors.InsufficientPrivilege, match="owner"), db.transaction():
                db.execute(f"SELECT hbase_{call}")
