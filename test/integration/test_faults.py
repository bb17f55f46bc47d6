"""Answers stay exact while regions split, merge and move, and while their servers stall or die."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from explaining import scan_node
from psycopg import errors

ROWS = 20_000
SPLIT_KEYS = [b"05000", b"10000", b"15000"]
SCAN = "SELECT k, bucket, amount FROM {}"
AGGREGATE = "SELECT bucket, count(*), sum(amount), min(k) FROM {} GROUP BY bucket"


@pytest.fixture
def load(db, hbase_table):
    """Makes the foreign table t, and the heap table that it must agree with. Pages are small."""

    def create(server="hbase", create_table=True):
        db.execute(
            "CREATE TABLE heap AS SELECT to_char(i, 'FM00000') COLLATE \"C\" AS k,"
            " i %% 3001 AS bucket, i::bigint * i AS amount FROM generate_series(0, %s - 1) i",
            [ROWS],
        )
        db.execute(
            'CREATE FOREIGN TABLE t (k text COLLATE "C", bucket int, amount bigint)'
            f" SERVER {server} OPTIONS (table_name %s, family 'd', encoding 'binary')",
            [hbase_table],
        )
        if create_table:
            db.execute("SELECT hbase_create_table('t', %s)", [SPLIT_KEYS])
        db.execute("INSERT INTO t SELECT * FROM heap; SET hbase_fdw.page_bytes = '8kB'")

    return create


def rows(db, query, table):
    return sorted(db.execute(query.format(table)))


def other_port(cluster, port):
    ports = {cluster.hbase.port(server) for server in cluster.hbase.region_servers}
    if len(ports) < 2:
        pytest.skip("needs two region servers")
    return min(ports - {port})


def reshapings(hbase, table, cluster):
    return [
        lambda: hbase.split(table, "07500"),
        lambda: hbase.move(table, "15000", other_port(cluster, hbase.regions(table)[-1].port)),
        lambda: hbase.merge(table, "10000"),
    ]


def test_open_cursors_outlive_a_split_a_move_and_a_merge(db, hbase, hbase_table, cluster, load):
    load()
    cursors = {"pushed": "on", "plain": "off"}
    fetched = {name: [] for name in cursors}
    with db.transaction():
        for change in reshapings(hbase, hbase_table, cluster):
            for name, pushdown in cursors.items():
                if not fetched[name]:
                    db.execute(f"SET hbase_fdw.pushdown = {pushdown}")
                    db.execute(f"DECLARE {name} CURSOR FOR {SCAN.format('t')}")
                fetched[name] += db.execute(f"FETCH 2000 FROM {name}")
            change()
        for name in cursors:
            fetched[name] += db.execute(f"FETCH ALL FROM {name}")
            assert sorted(fetched[name]) == rows(db, SCAN, "heap")


def test_aggregates_and_writes_race_with_a_split_a_move_and_a_merge(
    db, hbase, hbase_table, cluster, load
):
    load()
    expected = rows(db, AGGREGATE, "heap")
    db.execute("SET hbase_fdw.pushdown = require")
    with ThreadPoolExecutor(1) as pool:
        for change in reshapings(hbase, hbase_table, cluster):
            changed = pool.submit(change)
            while not changed.done():
                assert rows(db, AGGREGATE, "t") == expected
                db.execute("INSERT INTO t SELECT * FROM heap WHERE bucket < 10")
            changed.result()
    assert rows(db, AGGREGATE, "t") == expected


def test_a_stale_region_map_costs_only_a_retry(db, hbase, hbase_table, load):
    load()
    hbase.split(hbase_table, "07500")
    node = scan_node(db, "SELECT count(*) FROM t")
    assert (node["Regions"], node["Rows Read"]) == (5, ROWS)
    assert node["Retries"] > 0

    hbase.split(hbase_table, "17500")
    db.execute("UPDATE heap SET amount = -amount; INSERT INTO t SELECT * FROM heap")
    assert rows(db, SCAN, "t") == rows(db, SCAN, "heap")


def test_reads_and_writes_outlive_a_region_server(
    db, connect, hbase, hbase_table, cluster, create_server, load, region_servers
):
    # The session must find the cluster again although the only host it was given is the dead one.
    victim = min(region_servers.by_port)
    other_port(cluster, victim)
    load(create_server(hosts=f"localhost:{victim}"))
    assert victim in {region.port for region in hbase.regions(hbase_table)}
    writer = connect()
    rewrite = "INSERT INTO t SELECT * FROM heap WHERE bucket = 0"
    writer.execute(rewrite)

    with db.transaction(), ThreadPoolExecutor() as pool:
        db.execute(f"DECLARE scan CURSOR FOR {SCAN.format('t')}")
        fetched = db.execute("FETCH 3000 FROM scan").fetchall()
        region_servers.kill(victim)
        written = pool.submit(writer.execute, rewrite)
        assert rows(db, AGGREGATE, "t") == rows(db, AGGREGATE, "heap")
        fetched += db.execute("FETCH ALL FROM scan")
        assert sorted(fetched) == rows(db, SCAN, "heap")
        assert written.result().rowcount == len(range(0, ROWS, 3001))


@pytest.mark.long
def test_a_rescan_waits_for_a_whole_cluster(db, load, region_servers):
    load()
    with db.transaction(), ThreadPoolExecutor() as pool:
        db.execute(
            "DECLARE lookups CURSOR FOR SELECT (SELECT amount FROM t WHERE k = wanted)"
            " FROM unnest(ARRAY['00002', '19999']) wanted"
        )
        assert db.execute("FETCH lookups").fetchall() == [(4,)]
        for port in region_servers.by_port:
            region_servers.kill(port)
        restarted = pool.submit(region_servers.restart)
        assert db.execute("FETCH lookups").fetchall() == [(19999**2,)]
        restarted.result()


def test_a_stalled_server_times_out(db, hbase, hbase_table, create_server, load, region_servers):
    server = create_server()
    load(server)
    db.execute(f"ALTER SERVER {server} OPTIONS (call_timeout '500ms', retry_timeout '1ms')")
    lookup = "SELECT bucket FROM t WHERE k = '00007'"
    assert db.execute(lookup).fetchall() == [(7,)]

    # For less than its ZooKeeper session lasts, so it keeps its regions.
    stalled = region_servers.by_port[hbase.regions(hbase_table)[0].port]
    stalled.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(errors.ConnectionFailure, match=r"(?s)retry_timeout.*call_timeout"):
            db.execute(lookup)
    finally:
        stalled.send_signal(signal.SIGCONT)
    db.execute(f"ALTER SERVER {server} OPTIONS (DROP retry_timeout)")
    assert db.execute(lookup).fetchall() == [(7,)]


def test_only_some_regions_have_the_coprocessor(db, hbase, hbase_table, cluster, load, tmp_path):
    # The jar is missing when the regions open, and there when one of them reopens.
    jar = tmp_path / "late.jar"
    attributes = {
        "hbase.coprocessor.abortonerror": "false",
        "hbase.table.sanity.checks": "false",
        "coprocessor$1": f"{jar.as_uri()}|hbasefdw.endpoint.HBaseFdwCoprocessor|1|",
    }
    hbase.create_table(hbase_table, split_keys=SPLIT_KEYS, attributes=attributes)
    load(create_table=False)
    shutil.copy(Path(cluster.jar_location.removeprefix("file://")), jar)
    hbase.move(hbase_table, "05000", other_port(cluster, hbase.regions(hbase_table)[1].port))

    assert scan_node(db, AGGREGATE.format("t"))["Rows Handed Back"] == ROWS * 3 // 4
    for query in [AGGREGATE, SCAN + " WHERE bucket < 5", SCAN + " ORDER BY amount DESC LIMIT 9"]:
        assert rows(db, query, "t") == rows(db, query, "heap")
    db.execute("SET hbase_fdw.pushdown = require")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="hbase_attach_coprocessor"):
        db.execute(AGGREGATE.format("t"))


@pytest.mark.parametrize("pushdown", ["on", "off"])
def test_limit_stops_the_work(db, load, pushdown):
    load()
    db.execute(f"RESET hbase_fdw.page_bytes; SET hbase_fdw.pushdown = {pushdown}")
    node = scan_node(db, "SELECT * FROM t LIMIT 10")
    assert node["Regions"] == 1
    assert node["Rows Read"] < ROWS // 10
    # Rows that a local condition drops make the first page too short.
    late_rows = SCAN + " WHERE md5(k) < '004' LIMIT 1000"
    assert rows(db, late_rows, "t") == rows(db, late_rows, "heap")


@pytest.mark.parametrize("pushdown", ["on", "off"])
def test_many_keys_and_several_readers_at_once(db, load, pushdown):
    load()
    db.execute(f"SET hbase_fdw.pushdown = {pushdown}; SET hbase_fdw.max_parallel_calls = 1")
    keys = "ARRAY(SELECT to_char(i, 'FM00000') FROM generate_series(0, 30000, 3) i)"
    for query in [
        SCAN + f" WHERE k = ANY ({keys})",
        "SELECT k, (SELECT amount FROM {0} b WHERE b.k = a.k) FROM {0} a WHERE bucket < 10",
    ]:
        assert rows(db, query, "t") == rows(db, query, "heap")


@pytest.mark.long
def test_the_last_attempt_finds_the_regions_of_a_stalled_server_elsewhere(
    db, hbase, hbase_table, create_server, load, region_servers
):
    server = create_server(call_timeout="10s", retry_timeout="5s")
    load(server)
    hbase.flush(hbase_table)
    [meta] = hbase.regions("hbase:meta")
    port = next(region.port for region in hbase.regions(hbase_table) if region.port != meta.port)
    region_servers.by_port[port].send_signal(signal.SIGSTOP)
    try:
        assert rows(db, AGGREGATE, "t") == rows(db, AGGREGATE, "heap")
    finally:
        region_servers.kill(port)
