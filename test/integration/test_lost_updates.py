"""Sessions that change one row at once lose nothing, and a lost reply is no answer."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from psycopg import errors

from cluster.processes import wait_until

SESSIONS = 8
TIMES = 200


@pytest.fixture(autouse=True)
def _table(db, hbase_table):
    db.execute(
        "CREATE FOREIGN TABLE t (k text, n bigint, m bigint) SERVER hbase"
        " OPTIONS (table_name %s, family 'd', encoding 'binary');"
        " SELECT hbase_create_table('t'); INSERT INTO t VALUES ('r', 0, 0)",
        [hbase_table],
    )


def in_each_session(connect, statements):
    """Returns the first value of every row that was returned."""

    def run(session):
        return [row[0] for statement in statements for row in session.execute(statement)]

    with ThreadPoolExecutor(SESSIONS) as pool:
        sessions = [connect() for _ in range(SESSIONS)]
        return sorted(value for values in pool.map(run, sessions) for value in values)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE t SET n = n + 1 WHERE k = 'r' RETURNING n",
        "SELECT hbase_increment('hbase', '$name', 'r', 'd', 'n')",
    ],
)
def test_every_addition_counts(db, connect, hbase_table, statement):
    values = in_each_session(connect, [statement.replace("$name", hbase_table)] * TIMES)
    assert values == list(range(1, SESSIONS * TIMES + 1))
    assert db.execute("SELECT n FROM t").fetchall() == [(SESSIONS * TIMES,)]


def test_an_update_that_alternates_with_null_loses_nothing(db, connect):
    flip = "UPDATE t SET n = n + 1, m = CASE WHEN m IS NULL THEN 0 END RETURNING m IS NULL"
    assert sum(in_each_session(connect, [flip] * 30)) == SESSIONS * 15
    assert db.execute("SELECT n, m FROM t").fetchall() == [(SESSIONS * 30, 0)]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE t SET m = 1 WHERE k = '{}' AND m = 0 RETURNING k",
        "DELETE FROM t WHERE k = '{}' RETURNING k",
        "INSERT INTO t VALUES ('new {}') ON CONFLICT DO NOTHING RETURNING substr(k, 5)",
    ],
)
def test_one_session_wins_each_row(db, connect, statement):
    keys = sorted(map(str, range(40)))
    db.execute("INSERT INTO t SELECT unnest(%s::text[]), 0, 0", [keys])
    assert in_each_session(connect, [statement.format(key) for key in keys]) == keys


@pytest.fixture
def interfere(db, hbase_table):
    """Defines interfere(), which adds 10 to n behind the statement's back, once, and gives 1."""
    db.execute(f"""
        CREATE SEQUENCE calls;
        CREATE FUNCTION interfere() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
          IF nextval('calls') = 1 THEN
            PERFORM hbase_increment('hbase', '{hbase_table}', 'r', 'd', 'n', 10);
          END IF;
          RETURN 1;
        END $$""")


@pytest.mark.usefixtures("interfere")
@pytest.mark.parametrize(
    ("statement", "count", "rows"),
    [
        ("UPDATE t SET n = n + interfere()", 1, [("r", 11, 0)]),
        ("UPDATE t SET m = interfere() WHERE n = 0", 0, [("r", 10, 0)]),
        ("UPDATE t SET m = interfere()", 1, [("r", 10, 1)]),
        ("UPDATE t SET k = 's', m = n + interfere()", 1, [("s", 10, 11)]),
        ("UPDATE t SET k = 's', m = interfere()", 1, [("s", 10, 1)]),
        ("DELETE FROM t WHERE n + interfere() = 1", 0, [("r", 10, 0)]),
    ],
)
def test_a_row_that_changed_goes_through_the_statement_again(db, statement, count, rows):
    assert db.execute(statement).rowcount == count
    assert db.execute("TABLE t").fetchall() == rows


@pytest.mark.usefixtures("interfere")
def test_a_join_cannot_be_run_again(db):
    with pytest.raises(errors.SerializationFailure):
        db.execute("UPDATE t SET n = n + i * interfere() FROM generate_series(1, 1) i")
    assert db.execute("SELECT n FROM t").fetchall() == [(10,)]


def test_a_write_without_a_reply_is_not_sent_again(
    db, connect, cluster, create_server, hbase_table
):
    server = create_server(call_timeout="500ms", retry_timeout="1s")
    db.execute(
        f"CREATE FOREIGN TABLE hasty (k text, n bigint) SERVER {server}"
        " OPTIONS (table_name %s, family 'd', encoding 'binary')",
        [hbase_table],
    )
    holder, updater = connect(), connect()
    holder.execute("SELECT pg_advisory_lock(1)")
    # The lock holds the statement between its read and its write.
    update = "UPDATE hasty SET n = n + 1 + length(pg_advisory_xact_lock(1)::text)"
    waiting = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with ThreadPoolExecutor(1) as pool:
        updated = pool.submit(updater.execute, update)
        wait_until(lambda: db.execute(waiting).rowcount > 0, "the update to have read")
        with stalled(cluster):
            holder.execute("SELECT pg_advisory_unlock(1)")
            with pytest.raises(errors.TransactionResolutionUnknown, match="may have been"):
                updated.result()
    updater.execute("TABLE hasty")
    with stalled(cluster), pytest.raises(errors.TransactionResolutionUnknown):
        updater.execute("SELECT hbase_increment(%s, %s, 'r', 'd', 'm')", [server, hbase_table])
    [(n, m)] = db.execute("SELECT n, m FROM t")
    assert {n, m} <= {0, 1}


@contextmanager
def stalled(cluster):
    for server in cluster.hbase.region_servers:
        server.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for server in cluster.hbase.region_servers:
            server.send_signal(signal.SIGCONT)


def test_a_move_loses_no_cell_that_appears_meanwhile(db, connect):
    keys = [str(key) for key in range(200)]
    db.execute("INSERT INTO t (k, n) SELECT unnest(%s::text[]), 0", [keys])
    with ThreadPoolExecutor(1) as pool:
        move = pool.submit(connect().execute, "UPDATE t SET k = 'moved ' || k WHERE k <> 'r'")
        fill = "UPDATE t SET m = 1 WHERE k = %s"
        filled = {key for key in keys if db.execute(fill, [key]).rowcount}
        move.result()
    moved = db.execute("SELECT substr(k, 7) FROM t WHERE m = 1")
    assert {key for (key,) in moved} == filled


def test_a_map_is_set_whole_though_a_kept_entry_changes(db, hbase, hbase_table):
    db.execute(f"""
        CREATE FOREIGN TABLE maps (
          k text, entries jsonb OPTIONS (source 'family', qualifier_prefix 'x'))
          SERVER hbase OPTIONS (table_name '{hbase_table}', family 'd');
        UPDATE maps SET entries = '{{"xa": "1", "xb": "0"}}';
        CREATE SEQUENCE calls;
        CREATE FUNCTION interfere() RETURNS jsonb LANGUAGE plpgsql AS $$ BEGIN
          IF nextval('calls') = 1 THEN UPDATE maps SET entries = '{{"xa": "5", "xb": "0"}}'; END IF;
          RETURN '{{"xa": "1", "xb": "2"}}';
        END $$;
        UPDATE maps SET entries = interfere()""")
    cells = {cell.qualifier: cell.value for cell in hbase.scan(hbase_table)}
    assert (cells[b"xa"], cells[b"xb"]) == (b"1", b"2")
