"""What keeps a region server safe from us, and lets its operator see and limit what we do."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from explaining import scan_node
from psycopg import errors
from psycopg.rows import dict_row

from bench.soak import MISBEHAVIOUR
from cluster.java import PeerError
from cluster.processes import wait_until

ROWS = 30_000
TOTALS = "SELECT bucket, count(*), sum(u) FROM {} GROUP BY 1 ORDER BY 1"
TRANSPORTS = ["hbase", "hbase_thrift"]


@pytest.fixture
def load(db, hbase, hbase_table):
    """Makes the foreign table t, in files, and the heap table that it must agree with."""

    def create(server="hbase", rows=ROWS, splits=(), attributes=None):
        hbase.create_table(hbase_table, ["d"], [key.to_bytes(4) for key in splits], attributes)
        db.execute(
            f"""CREATE TABLE heap AS SELECT i AS k, i % 7 AS bucket, i::bigint * 7919 AS u
                FROM generate_series(1, {rows}) i;
            CREATE FOREIGN TABLE t (k int, bucket int, u bigint) SERVER {server}
                OPTIONS (table_name '{hbase_table}', family 'd', encoding 'binary');
            SELECT hbase_attach_coprocessor('hbase', '{hbase_table}');
            INSERT INTO t TABLE heap"""
        )
        hbase.flush(hbase_table)

    return create


def assert_exact(db, query=TOTALS):
    assert db.execute(query.format("t")).fetchall() == db.execute(query.format("heap")).fetchall()


def statistics(db, server="hbase"):
    with db.cursor(row_factory=dict_row) as cursor:
        return cursor.execute("SELECT * FROM hbase_statistics(%s)", [server]).fetchall()


def total(db, name):
    return sum(server[name] for server in statistics(db))


def in_sessions(connect, count, work):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, [connect() for _ in range(count)]))


@pytest.mark.parametrize("server", TRANSPORTS)
def test_the_counters_add_up_to_what_explain_shows(db, hbase, hbase_table, load, server):
    load(server, splits=[ROWS // 2])
    names = {
        f"rows_from_{source.lower()}": f"Rows From {source}"
        for source in ["Cache", "Files", "Scanner"]
    }
    before = {name: total(db, name) for name in [*names, "cache_hits"]}
    nodes = [scan_node(db, TOTALS.format("t")) for _ in range(4)]
    db.execute("SET hbase_fdw.file_reader = off")
    nodes.append(scan_node(db, TOTALS.format("t")))
    for name, field in names.items():
        assert total(db, name) - before[name] == sum(node[field] for node in nodes) > 0
    assert total(db, "cache_hits") > before["cache_hits"]
    assert statistics(db, server) == statistics(db)
    holders = {f"localhost:{region.port}" for region in hbase.regions(hbase_table)}
    assert holders <= {each["region_server"] for each in statistics(db)}


def test_the_counters_are_among_hbases_metrics(db, hbase, hbase_table, load, region_servers):
    load()
    # A new server, since HBase goes on publishing figures that have started again within seconds.
    [port] = set(region_servers.by_port) - {hbase.regions(hbase_table)[0].port}
    region_servers.kill(port)
    region_servers.restart()
    hbase.move(hbase_table, b"", port)
    assert_exact(db)
    [ours] = [each for each in statistics(db) if each["region_server"].endswith(f":{port}")]
    bean = "Hadoop:service=HBase,name=RegionServer,sub=*HBaseFdwCoprocessor"

    def is_published():
        with suppress(PeerError):
            return hbase.metric(region_servers.by_port[port].pid, bean, "Pages") == ours["pages"]

    wait_until(is_published, "the metric")


@pytest.mark.parametrize("server", TRANSPORTS)
def test_sessions_take_turns_under_the_cap(cluster, db, connect, hbase, load, server):
    load(server)
    expected = db.execute(TOTALS.format("heap")).fetchall()
    refusals, most_running = total(db, "refusals"), 0

    def work(session):
        session.execute("SET hbase_fdw.pushdown = require; SET hbase_fdw.file_reader = off")
        return [session.execute(TOTALS.format("t")).fetchall() for _ in range(3)]

    with (
        cluster.hbase.reconfigured(hbase, {"hbase_fdw.max.running.pages": 1}),
        ThreadPoolExecutor(1) as pool,
    ):
        answers = pool.submit(in_sessions, connect, 6, work)
        while not answers.done():
            most_running = max(most_running, *(each["running_pages"] for each in statistics(db)))
        assert answers.result() == [[expected] * 3] * 6
    assert most_running == 1
    assert total(db, "refusals") > refusals


@pytest.mark.long
def test_64_sessions_group_by_a_unique_column(db, connect, load):
    load(rows=200_000)
    query = "SELECT count(*), sum(u * n) FROM (SELECT u, count(*) AS n FROM {} GROUP BY u) groups"
    expected = db.execute(query.format("heap")).fetchall()
    failures, all_connected = total(db, "failures"), threading.Barrier(64)

    def work(session):
        session.execute("SET hbase_fdw.pushdown = require")
        all_connected.wait()
        return session.execute(query.format("t")).fetchall()

    assert in_sessions(connect, 64, work) == [expected] * 64
    assert total(db, "failures") == failures


@pytest.mark.parametrize("place", ["site", pytest.param("table", marks=pytest.mark.long)])
def test_an_operator_switches_each_part_off(cluster, db, hbase, hbase_table, load, place):
    load()
    db.execute("SELECT hbase_create_index('t', 'i', '{u}'); SET enable_seqscan = off")

    def node_without(setting):
        if place == "table":
            hbase.set_attribute(hbase_table, setting, "false")
        with cluster.hbase.reconfigured(hbase, {setting: " Off " if place == "site" else "true"}):
            for _ in range(3):
                assert_exact(db)
            assert_exact(db, "SELECT k FROM {} WHERE u = 7919")
            if setting == "hbase_fdw.endpoint.enabled":
                db.execute("SELECT hbase_verify_index('t', 'i', repair => true)")
            return scan_node(db, TOTALS.format("t"))

    assert node_without("hbase_fdw.unrelated")["Rows From Cache"] == ROWS
    assert node_without("hbase_fdw.column.cache.enabled")["Rows From Files"] == ROWS
    assert (
        "hbase_fdw.file.reader.enabled"
        in node_without("hbase_fdw.file.reader.enabled")["Scanner Reason"]
    )
    node = node_without("hbase_fdw.endpoint.enabled")
    assert node["Rows Handed Back"] == ROWS
    assert "hbase_fdw.endpoint.enabled" in node["Kept Local"]


def test_detaching_frees_the_cache(db, hbase, hbase_table, load):
    load()
    # The counters last for as long as a region of their server has the coprocessor.
    db.execute("SELECT hbase_create_table('hbase', %s, '{d}', '{a,b,c}')", [f"{hbase_table}_other"])
    before = total(db, "cache_bytes")
    for _ in range(3):
        assert_exact(db)
    assert total(db, "cache_bytes") > before
    db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [hbase_table])
    assert len(statistics(db)) == len(
        {region.port for region in hbase.regions(f"{hbase_table}_other")}
    )
    assert total(db, "cache_bytes") == before


@pytest.mark.parametrize(("kind", "limit"), [("READ_NUMBER", 5), ("READ_SIZE", 300_000)])
def test_pages_are_throttled(db, hbase, hbase_table, create_server, load, kind, limit):
    server = create_server()
    load(server)
    hbase.throttle(hbase_table, kind, limit)
    query = "SELECT * FROM {} WHERE bucket < 6 ORDER BY k"
    db.execute("ALTER FOREIGN TABLE t OPTIONS (fetch_size '2000')")
    wait_until(lambda: scan_node(db, query.format("t"))["Retries"] > 0, "the quota")
    assert_exact(db, query)
    db.execute(f"ALTER SERVER {server} OPTIONS (retry_timeout '1ms')")
    for _ in range(3 * 5):
        assert (
            db.execute("SELECT FROM hbase_check(%s) WHERE status <> 'ok'", [server]).rowcount == 0
        )
    with pytest.raises(errors.ConfigurationLimitExceeded, match="quota"):
        db.execute(query.format("t"))


def test_a_plain_scan_that_needs_more_than_the_quota_goes_on_where_it_was(
    db, hbase, hbase_table, create_server, load
):
    server = create_server()
    load(server)
    db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [hbase_table])
    db.execute(f"ALTER SERVER {server} OPTIONS (retry_timeout '5s')")
    hbase.throttle(hbase_table, "READ_SIZE", 700_000)
    deadline = time.monotonic() + 4  # The server has heard of the quota long before.
    while time.monotonic() < deadline:
        assert_exact(db, f"SELECT k FROM {{}} WHERE u = {ROWS * 7919}")


def test_a_throttled_load_outlasts_retry_timeout_while_it_gets_on(
    db, hbase, hbase_table, create_server, load
):
    load(create_server(retry_timeout="3s"), rows=600)
    hbase.throttle(hbase_table, "WRITE_NUMBER", 100)
    db.execute("ALTER FOREIGN TABLE t OPTIONS (batch_size '50')")
    for _ in range(2):
        db.execute("UPDATE heap SET u = u + 1; INSERT INTO t TABLE heap")
    assert_exact(db)


@pytest.mark.parametrize("server", TRANSPORTS)
def test_nothing_is_left_behind(db, connect, hbase, hbase_table, load, server):
    load(server, splits=[10_000, 20_000])
    session = connect()

    def descriptors():
        session.execute("SELECT hbase_disconnect(%s)", [server])
        return len(list(Path(f"/proc/{session.info.backend_pid}/fd").iterdir()))

    def misbehave():
        for statement in MISBEHAVIOUR:
            with suppress(errors.QueryCanceled, errors.DivisionByZero):
                session.execute(statement.format("t"))
            session.execute("ROLLBACK")

    misbehave()
    before = descriptors()
    for _ in range(10):
        misbehave()
    assert descriptors() == before
    wait_until(
        lambda: total(db, "running_pages") + total(db, "page_bytes") == 0, "pages to end", 10
    )
    wait_until(lambda: hbase.file_references(hbase_table) == 0, "readers to close", 10)


def test_a_scanner_in_the_middle_of_a_row_is_closed(db, hbase, hbase_table):
    hbase.create_table(hbase_table)
    hbase.put(hbase_table, [("row", "d", f"{i:05}", "v") for i in range(3000)])
    hbase.flush(hbase_table)
    db.execute(
        "CREATE FOREIGN TABLE t (row_key bytea, qualifier bytea, value bytea) SERVER hbase"
        " OPTIONS (table_name %s, layout 'cells', fetch_size '10');"
        " SET hbase_fdw.page_bytes = 2000",
        [hbase_table],
    )
    with db.transaction():
        db.execute("DECLARE c CURSOR FOR TABLE t; MOVE 500 IN c")
        time.sleep(0.5)  # For the call that is ahead of the cursor.
        assert hbase.file_references(hbase_table) == 1
    wait_until(lambda: hbase.file_references(hbase_table) == 0, "the scanner to close", 10)


@pytest.mark.parametrize("server", TRANSPORTS)
def test_region_replicas_are_not_counted_twice(db, hbase, hbase_table, load, server):
    load(server, splits=[10_000, 20_000], attributes={"REGION_REPLICATION": 2})
    assert len(hbase.regions(hbase_table)) == 6
    hbase.split(hbase_table, (5000).to_bytes(4))
    db.execute("UPDATE t SET u = 0 WHERE k < 50; UPDATE heap SET u = 0 WHERE k < 50")
    for pushdown in ["require", "off"]:
        db.execute(f"SET hbase_fdw.pushdown = {pushdown}")
        assert_exact(db)


@pytest.mark.long
@pytest.mark.timeout(900)
def test_500_regions(db, hbase_table, load):
    # Each memstore would otherwise take 2 MB of the small heap.
    load(splits=range(60, ROWS, 60), attributes={"hbase.hregion.memstore.mslab.enabled": "false"})
    for server in TRANSPORTS:
        db.execute(
            f"""DROP FOREIGN TABLE t; CREATE FOREIGN TABLE t (k int, bucket int, u bigint)
            SERVER {server} OPTIONS (table_name '{hbase_table}', family 'd', encoding 'binary')"""
        )
        for pushdown in ["require", "off"]:
            db.execute(f"SET hbase_fdw.pushdown = {pushdown}")
            assert_exact(db)
            assert scan_node(db, "SELECT count(*) FROM t")["Regions"] == 500


def test_many_sessions_read_rows_of_15_mb(db, connect, hbase, hbase_table):
    db.execute(
        f"""CREATE FOREIGN TABLE cells (row_key bytea, family text, qualifier bytea, value bytea)
            SERVER hbase OPTIONS (table_name '{hbase_table}', layout 'cells');
        CREATE FOREIGN TABLE t (k text, map jsonb OPTIONS (source 'family'))
            SERVER hbase OPTIONS (table_name '{hbase_table}', family 'd');
        SELECT hbase_create_table('t');
        INSERT INTO cells SELECT k::text::bytea, 'd', q::text::bytea, repeat('x', 1000000)::bytea
            FROM generate_series(1, 2) k, generate_series(1, 15) q;
        SELECT hbase_flush('hbase', '{hbase_table}')"""
    )
    failures = total(db, "failures")
    query = "SELECT k, (SELECT sum(length(value)) FROM jsonb_each_text(map)) FROM t ORDER BY k"
    answers = in_sessions(connect, 16, lambda session: session.execute(query).fetchall())
    assert answers == [[("1", 15_000_000), ("2", 15_000_000)]] * 16
    assert total(db, "failures") == failures


def test_a_row_too_large_for_a_page_is_read_by_a_plain_scan(db, hbase, hbase_table):
    names = [f"c{i}" for i in range(10)]
    db.execute(
        f"""CREATE FOREIGN TABLE t (k text, {" text, ".join(names)} text)
            SERVER hbase OPTIONS (table_name '{hbase_table}', family 'd');
        SELECT hbase_create_table('t')"""
    )
    for name in names:
        db.execute(f"INSERT INTO t (k, {name}) VALUES ('row', repeat('x', 9000000))")
    query = f"SELECT sum(length({') + length('.join(names)})) FROM t"
    assert db.execute(query).fetchone() == (90_000_000,)
    assert "a row has over 64 MB" in scan_node(db, query)["Kept Local"]


def test_many_sessions_read_a_row_of_large_mobs(db, connect, hbase, hbase_table):
    """A scanner's limits on bytes see only the references to them."""
    hbase.create_table(hbase_table, {"d": {"IS_MOB": "true", "MOB_THRESHOLD": 0}})
    db.execute(
        f"""CREATE FOREIGN TABLE cells (row_key bytea, family text, qualifier bytea, value bytea)
            SERVER hbase OPTIONS (table_name '{hbase_table}', layout 'cells');
        CREATE FOREIGN TABLE t (k text, "99" text)
            SERVER hbase OPTIONS (table_name '{hbase_table}', family 'd');
        SELECT hbase_attach_coprocessor('hbase', '{hbase_table}');
        INSERT INTO cells SELECT 'row', 'd', q::text::bytea, repeat('x', 1000000)::bytea
            FROM generate_series(1, 110) q;
        SELECT hbase_flush('hbase', '{hbase_table}')"""
    )
    query = 'SELECT sum(length("99")) FROM t'
    answers = in_sessions(connect, 10, lambda session: session.execute(query).fetchone())
    assert answers == [(1_000_000,)] * 10
