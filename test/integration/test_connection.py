"""Wrong addresses, missing tables, timeouts, cancellation, identities and HBase's limits."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg import errors

from cluster.processes import wait_until

STATEMENTS = [
    "SELECT * FROM t",
    "SELECT * FROM t WHERE k = 'a'",
    "SELECT count(v) FROM t",
    "INSERT INTO t VALUES ('a', '1')",
]


@pytest.fixture
def map_table(db, hbase_table):
    def create(server="hbase", family="d"):
        db.execute(
            f"CREATE FOREIGN TABLE t (k text, v text) SERVER {server}"
            " OPTIONS (table_name %s, family %s)",
            [hbase_table, family],
        )

    return create


@pytest.fixture
def listener():
    """A port that takes connections and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved


def address_of(sock):
    return "{}:{}".format(*sock.getsockname())


def failures(db, kind):
    """Runs each of STATEMENTS, which must fail so, and returns all that the errors said."""
    messages = []
    for statement in STATEMENTS:
        with pytest.raises(kind) as failure:
            db.execute(statement)
        assert failure.value.diag.message_hint
        messages.append(str(failure.value))
    return messages


def read_until_closed(connection):
    with connection:
        connection.settimeout(60)
        return b"".join(iter(lambda: connection.recv(4096), b""))


def test_a_refused_connection_is_not_retried(db, create_server, map_table, closed_port):
    port = closed_port.getsockname()[1]
    server = create_server(hosts=f"127.0.0.1:{port}, localhost:{port}", retry_timeout="1h")
    map_table(server)
    for message in failures(db, errors.SqlclientUnableToEstablishSqlconnection):
        assert f"127.0.0.1:{port}: Connection refused" in message
        assert f"localhost:{port}: Connection refused" in message
        assert '"hosts"' in message
    problems = db.execute("SELECT item FROM hbase_check(%s) WHERE status = 'error'", [server])
    assert problems.fetchall() == [(f"host 127.0.0.1:{port}",), (f"host localhost:{port}",)]


def test_a_silent_port_fails_after_connect_timeout(db, create_server, map_table, listener):
    map_table(create_server(hosts=address_of(listener), connect_timeout="200ms", call_timeout="1h"))
    for message in failures(db, errors.SqlclientUnableToEstablishSqlconnection):
        assert "No answer came within" in message


@pytest.mark.parametrize("answer", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n", b"\0\0\0\2\xff\xff"])
def test_a_port_that_is_not_hbase(db, create_server, map_table, listener, answer):
    def serve():
        for _ in STATEMENTS:
            with listener.accept()[0] as connection:
                connection.recv(4096)
                connection.sendall(answer)

    map_table(create_server(hosts=address_of(listener), connect_timeout="1h"))
    with ThreadPoolExecutor() as pool:
        served = pool.submit(serve)
        for message in failures(db, errors.SqlclientUnableToEstablishSqlconnection):
            assert address_of(listener) in message
        served.result()


def test_one_good_host_is_enough(
    db, hbase, hbase_table, create_server, cluster, listener, closed_port
):
    hbase.create_table(hbase_table)
    for good in cluster.hbase.hosts.split(","):
        hosts = f"{address_of(listener)}, {address_of(closed_port)}, {good}"
        server = create_server(hosts=hosts, connect_timeout="1h")
        regions = db.execute("SELECT count(*) FROM hbase_regions(%s, %s)", [server, hbase_table])
        assert regions.fetchone() == (1,)


def test_statement_timeout_stops_a_wait(db, create_server, map_table, listener):
    map_table(create_server(hosts=address_of(listener), connect_timeout="1h"))
    for statement in STATEMENTS:
        with pytest.raises(errors.QueryCanceled):
            db.execute(f"SET statement_timeout = '300ms'; {statement}")
        assert read_until_closed(listener.accept()[0]).startswith(b"HBas")


def test_cancel_stops_a_wait_and_closes_the_socket(db, create_server, map_table, listener):
    accepted = []

    def cancel_once_connected():
        accepted.append(listener.accept()[0])
        accepted[0].recv(1)
        db.cancel()

    map_table(create_server(hosts=address_of(listener), connect_timeout="1h"))
    threading.Thread(target=cancel_once_connected).start()
    with pytest.raises(errors.QueryCanceled):
        db.execute("SELECT * FROM t")
    assert b"ClientMetaService" in read_until_closed(accepted[0])
    master = db.execute("SELECT status FROM hbase_check('hbase') WHERE item = 'master'")
    assert master.fetchall() == [("ok",)]


def test_a_session_follows_its_table_through_disable_and_drop(db, hbase, hbase_table, map_table):
    map_table()
    assert all(hbase_table in message for message in failures(db, errors.UndefinedTable))

    hbase.create_table(hbase_table, split_keys=["m"])
    db.execute("INSERT INTO t VALUES ('a', '1')")
    hbase.disable(hbase_table)
    assert all(
        "disabled" in message for message in failures(db, errors.ObjectNotInPrerequisiteState)
    )
    hbase.enable(hbase_table)
    assert db.execute("SELECT * FROM t").fetchall() == [("a", "1")]

    hbase.drop_table(hbase_table)
    hbase.create_table(hbase_table)
    hbase.put(hbase_table, [("z", "d", "v", "2")])
    assert db.execute("SELECT * FROM t").fetchall() == [("z", "2")]
    hbase.drop_table(hbase_table)
    failures(db, errors.UndefinedTable)


@pytest.mark.parametrize("pushdown", ["on", "off"])
def test_an_unknown_family_is_named_with_the_real_ones(db, hbase_table, map_table, pushdown):
    db.execute("SELECT hbase_create_table('hbase', %s, '{data,meta}')", [hbase_table])
    map_table(family="dta")
    db.execute(f"SET hbase_fdw.pushdown = {pushdown}")
    for message in failures(db, errors.UndefinedColumn):
        assert "dta" in message
        assert '"data", "meta"' in message


def test_the_mapping_names_the_hbase_user(db, hbase, hbase_table, create_server, map_table):
    server = create_server()
    user = hbase_table
    map_table(server)
    db.execute("SELECT hbase_create_table('t'); INSERT INTO t VALUES ('a', '1')")
    db.execute(f"CREATE USER MAPPING FOR CURRENT_USER SERVER {server} OPTIONS (user %s)", [user])
    assert all(user in message for message in failures(db, errors.InsufficientPrivilege))

    def reads_the_row():
        try:
            return db.execute("SELECT * FROM t").fetchall() == [("a", "1")]
        except errors.InsufficientPrivilege:
            return False

    hbase.grant(user, "R", hbase_table)
    wait_until(reads_the_row, "the grant to reach the region server", seconds=30)
    listed = db.execute("SELECT table_name, families FROM hbase_tables(%s)", [server])
    assert listed.fetchall() == [(hbase_table, None)]
    with pytest.raises(errors.InsufficientPrivilege):
        db.execute("SELECT hbase_drop_table(%s, %s)", [server, hbase_table])


def test_the_later_of_two_writes_wins(db, hbase, hbase_table, map_table):
    hbase.create_table(hbase_table, split_keys=["3"])
    map_table()
    db.execute("INSERT INTO t SELECT i % 7, i FROM generate_series(1, 9000) i")
    expected = {str(i % 7).encode(): str(i).encode() for i in range(1, 9001)}
    cells = hbase.scan(hbase_table)
    assert {cell.row: cell.value for cell in cells if cell.qualifier == b"v"} == expected


@pytest.mark.parametrize("pushdown", ["on", "off"])
def test_keys_and_cells_at_and_over_the_limits(db, map_table, pushdown):
    map_table()
    db.execute(f"SELECT hbase_create_table('t'); SET hbase_fdw.pushdown = {pushdown}")
    # A cell's key and framing take 27 bytes here.
    largest = 10 * 2**20 - 27
    insert = "INSERT INTO t VALUES (repeat(%s, %s), repeat('v', %s))"
    for row, reason in [(["k", 32768, 1], "32768 bytes"), (["b", 1, largest + 1], '"d:v"')]:
        with pytest.raises(errors.ProgramLimitExceeded, match=reason):
            db.execute(insert, row)
    with pytest.raises(psycopg.DataError, match="empty"):
        db.execute(insert, ["k", 0, 1])

    for row in [["a", 1, 1], ["b", 1, largest], ["k", 32767, 1], ["z", 1, 1]]:
        db.execute(insert, row)
    db.execute("SET hbase_fdw.page_bytes = '4kB'")
    sizes = "SELECT length(k), length(v) FROM t WHERE {} ORDER BY k"
    for condition, expected in [
        ("true", [(1, 1), (1, largest), (32767, 1), (1, 1)]),
        ("k = repeat('k', 32767)", [(32767, 1)]),
        ("k = repeat('k', 32768)", []),
        ("k COLLATE \"C\" > repeat('k', 40000)", [(1, 1)]),
        ("k COLLATE \"C\" BETWEEN 'c' AND repeat('k', 40000)", [(32767, 1)]),
    ]:
        assert db.execute(sizes.format(condition)).fetchall() == expected, condition
