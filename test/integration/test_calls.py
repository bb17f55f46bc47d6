"""How many calls a query makes: one if it is short, and one for each core in a large region."""

import os
import re
import subprocess

import psycopg
import pytest
from explaining import scan_node

from cluster.processes import wait_until

ROWS = 40_000
CORES = len(os.sched_getaffinity(0))
COUNT = "SELECT count(*) FROM t"

needs_cores = pytest.mark.skipif(CORES < 2, reason="needs two cores")


@pytest.fixture
def load(db, hbase, hbase_table):
    """Makes the foreign table t, of one region and one file, and the heap table of its rows."""

    def create(padding):
        db.execute(
            "CREATE TABLE heap AS SELECT to_char(i, 'FM00000') COLLATE \"C\" AS k,"
            " i %% 7 AS bucket, repeat('x', %s) AS padding FROM generate_series(0, %s - 1) i",
            [padding, ROWS],
        )
        db.execute(
            'CREATE FOREIGN TABLE t (k text COLLATE "C", bucket int, padding text)'
            " SERVER hbase OPTIONS (table_name %s, family 'd', encoding 'binary')",
            [hbase_table],
        )
        db.execute("SELECT hbase_create_table('t'); INSERT INTO t SELECT * FROM heap")
        hbase.flush(hbase_table)
        # With these, a count is one page for each part, however slow the machine.
        db.execute("SET hbase_fdw.page_time = '1min'; SET hbase_fdw.max_parallel_calls = 2")

    return create


def packets_sent(db):
    """By the kernel's count, over all the backend's connections to HBase. A small call is one."""
    listing = subprocess.run(
        ["ss", "-tipOH", f"sport != {db.info.port}"], check=True, capture_output=True, text=True
    )
    sockets = "".join(
        line for line in listing.stdout.splitlines() if f"pid={db.info.backend_pid}," in line
    )
    sent = sum(map(int, re.findall(r"data_segs_out:(\d+)", sockets)))
    return sent - sum(map(int, re.findall(r" retrans:\d+/(\d+)", sockets)))


def calls(db, query):
    before = packets_sent(db)
    db.execute(query)
    return packets_sent(db) - before


def parts(db, query):
    """Each part of an aggregate without GROUP BY sends one group."""
    node = scan_node(db, query)
    assert node["Regions"] == 1
    return node["Rows Sent"]


def test_a_short_query_is_one_call(db, load):
    load(padding=600)
    # A session's first lookup and first range each ask something once.
    db.execute("SELECT * FROM t WHERE k = '00001'; SELECT * FROM t WHERE k < '00001'")
    for query in [
        "SELECT * FROM t WHERE k = '20000'",
        "SELECT bucket FROM t WHERE k IN ('00007', '39000')",
        "SELECT * FROM t WHERE k BETWEEN '19990' AND '20030'",
        "SELECT sum(bucket) FROM t WHERE k LIKE '123%'",
        "SELECT * FROM t LIMIT 10",
        "SELECT * FROM t ORDER BY k DESC LIMIT 10",
    ]:
        assert calls(db, query) == 1, query
        db.execute(f"DEALLOCATE ALL; PREPARE short AS {query}")
        assert calls(db, "EXECUTE short") == 1, query


@needs_cores
def test_a_large_region_is_read_in_parts(db, load):
    load(padding=600)
    assert calls(db, COUNT) > 1
    assert calls(db, COUNT) == parts(db, COUNT) == 2
    assert parts(db, f"{COUNT} WHERE k > '10000'") == 2
    assert parts(db, f"{COUNT} WHERE k BETWEEN '19000' AND '21000'") == 1
    db.execute("SET hbase_fdw.max_parallel_calls = 64")
    assert 2 <= parts(db, COUNT) <= CORES
    db.execute("SET hbase_fdw.max_parallel_calls = 1")
    assert parts(db, COUNT) == 1


@needs_cores
def test_a_range_is_cut_once_it_has_proved_long(db, load):
    load(padding=600)
    assert [parts(db, f"{COUNT} WHERE k > '01000'") for _ in range(2)] == [1, 2]


def test_a_small_region_is_read_whole(db, load):
    load(padding=1)
    assert parts(db, COUNT) == 1
    assert calls(db, COUNT) == 1


def test_pages_of_groups_grow_with_work_mem(db, load):
    load(padding=1)
    groups = "SELECT k, sum(bucket) FROM t GROUP BY k"
    # So many calls at once leave each page a small share of the memory.
    db.execute("SET hbase_fdw.max_parallel_calls = 64; SET work_mem = '4MB'")
    db.execute(groups)
    assert calls(db, groups) > 1
    db.execute("SET work_mem = '1GB'")
    assert calls(db, groups) == 1


@needs_cores
def test_parts_give_the_same_answers(db, hbase, hbase_table, load):
    load(padding=600)
    db.execute(
        'CREATE FOREIGN TABLE t_cells (row_key text COLLATE "C", qualifier text, value bytea)'
        " SERVER hbase OPTIONS (table_name %s, layout 'cells', family 'd', fetch_size '999')",
        [hbase_table],
    )
    db.execute(
        "CREATE VIEW heap_cells (row_key, qualifier, value) AS"
        " SELECT k, 'bucket', int4send(bucket) FROM heap"
        " UNION ALL SELECT k, 'padding', padding::bytea FROM heap"
    )

    def check():
        for query in [
            "SELECT bucket, count(*), min(k), max(k) FROM {} GROUP BY 1 ORDER BY 1",
            "SELECT k, bucket FROM {} ORDER BY bucket, k",
            "SELECT k, bucket FROM {} ORDER BY k",
            "SELECT k, bucket FROM {} ORDER BY k DESC",
            "SELECT k FROM {} WHERE k < '15000' OR k > '17000' ORDER BY k DESC",
            "SELECT k FROM {} ORDER BY k OFFSET 25000 LIMIT 5",
            "SELECT k FROM {} WHERE md5(k) < '01' ORDER BY k DESC LIMIT 120",
            "SELECT k FROM {} ORDER BY bucket DESC, k LIMIT 3",
            "SELECT row_key, qualifier, length(value) FROM {}_cells ORDER BY 1, 2",
        ]:
            expected = db.execute(query.format("heap")).fetchall()
            assert db.execute(query.format("t")).fetchall() == expected, query

    assert parts(db, COUNT) == 2
    check()
    hbase.split(hbase_table, "01000")
    check()


@needs_cores
def test_a_restricted_user_gets_no_cuts(db, hbase, hbase_table, create_server, load):
    load(padding=600)
    server = create_server()
    db.execute(f"CREATE USER MAPPING FOR PUBLIC SERVER {server} OPTIONS (user %s)", [hbase_table])
    db.execute(
        f"CREATE FOREIGN TABLE guarded (k text, bucket int) SERVER {server}"
        " OPTIONS (table_name %s, family 'd', encoding 'binary')",
        [hbase_table],
    )
    hbase.grant(hbase_table, "R", hbase_table, "d", "bucket")

    def is_allowed():
        try:
            return db.execute("SELECT * FROM guarded LIMIT 1").rowcount == 1
        except psycopg.errors.InsufficientPrivilege:
            return False

    wait_until(is_allowed, "the grant to reach the region server")
    assert parts(db, "SELECT count(*) FROM guarded") == 1
    assert parts(db, COUNT) == 2
