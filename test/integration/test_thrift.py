"""Every kind of gateway, and what goes wrong with them. pg_regress runs through one too."""

import signal
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest
from connecting import HTTP, assert_refused, connections_of, https, map_user, silent_port
from explaining import scan_node
from indexed import Indexed
from psycopg import errors
from twins import Twins

from cluster.hbase_tool import Cell
from cluster.relay import CutError, relay

FEW_THREADS = 16
KINDS = {
    "compact": (
        ["-c"],
        {"hbase.thrift.maxWorkerThreads": FEW_THREADS},
        {"thrift_protocol": "compact"},
    ),
    "framed": (["-f"], {}, {"thrift_transport": "framed"}),
    "selector": (["-hsha", "-c"], {}, {"thrift_transport": "framed", "thrift_protocol": "compact"}),
    "http": ([], HTTP, {"thrift_transport": "http"}),
}
TOTALS = "SELECT n, count(*) FROM $t GROUP BY 1"


@pytest.fixture(scope="module")
def gateways(cluster):
    with ExitStack() as running:
        yield {"buffered": cluster.gateways} | {
            kind: running.enter_context(cluster.hbase.another_gateway(flags, properties))[1]
            for kind, (flags, properties, _) in KINDS.items()
        }


@pytest.fixture
def thrift(cluster, create_server):
    return lambda **options: create_server(
        **{"hosts": cluster.gateways, "transport": "thrift"} | options
    )


@pytest.mark.parametrize("kind", ["buffered", *KINDS])
def test_reads_and_writes(db, hbase_table, gateways, thrift, kind):
    defaults = {"thrift_transport": "buffered", "thrift_protocol": "binary"}
    server = thrift(hosts=gateways[kind], **KINDS.get(kind, [defaults])[-1])
    Twins(db, hbase_table, server=server).run_each_kind()
    node = scan_node(db, TOTALS.replace("$t", "remote"))
    assert (node["HBase Operation"], node["Rows Handed Back"], node["Regions"]) == (
        "Aggregate",
        0,
        3,
    )
    assert db.execute("SELECT FROM hbase_check(%s) WHERE status <> 'ok'", [server]).rowcount == 0
    # Only HTTP keeps a connection without keeping one of the gateway's threads.
    assert bool(connections_of(db, server)) == (kind == "http")


@pytest.mark.parametrize(
    ("kind", "options", "option"),
    [
        ("buffered", {"thrift_transport": "framed"}, "thrift_transport"),
        ("buffered", {"thrift_transport": "http"}, "thrift_transport"),
        ("buffered", {"thrift_protocol": "compact"}, "thrift_protocol"),
        ("buffered", {"transport": "rpc"}, "transport"),
        ("framed", {}, "thrift_transport"),
        ("compact", {}, "thrift_protocol"),
        ("selector", {"thrift_transport": "framed"}, "thrift_protocol"),
        ("http", {}, "thrift_transport"),
        ("http", {"transport": "rpc"}, "transport"),
    ],
)
def test_the_wrong_kind_of_gateway(db, gateways, thrift, kind, options, option):
    server = thrift(hosts=gateways[kind], connect_timeout="500ms", **options)
    assert_refused(db, server, gateways[kind], option)


def test_ports_that_are_no_thrift2_gateway(cluster, db, thrift):
    assert_refused(db, thrift(hosts=cluster.hbase.hosts), "The reply", "transport")
    with cluster.hbase.another_gateway(package="thrift") as (_, address):
        assert_refused(db, thrift(hosts=address), "Thrift1", "hosts")
    with silent_port() as address:
        assert_refused(db, thrift(hosts=address, connect_timeout="200ms"), "no answer", "hosts")
        server = thrift(hosts=address, connect_timeout="1h")
        with pytest.raises(errors.QueryCanceled):
            db.execute(f"SET statement_timeout = 300; SELECT hbase_namespaces('{server}')")
        server = thrift(hosts=f"{address}, {cluster.gateways}", connect_timeout="1h")
        assert ("hbase",) in db.execute("SELECT hbase_namespaces(%s)", [server]).fetchall()


def test_tls_over_http(cluster, db, hbase_table, gateways, thrift):
    certificates = cluster.hbase.certificates
    trusting = {"thrift_transport": "http", "sslrootcert": certificates.authority()}
    with cluster.hbase.another_gateway([], https(certificates.issue("server"))) as (_, address):
        server = thrift(hosts=address, sslmode="verify-full", **trusting)
        Twins(db, hbase_table, server=server).run_each_kind()
        assert connections_of(db, server) == [(True, None)]
        assert_refused(db, thrift(hosts=address, thrift_transport="http"), address, "sslmode")
    with cluster.hbase.another_gateway([], https(certificates.issue("old", days=-1))) as (
        _,
        address,
    ):
        assert_refused(
            db, thrift(hosts=address, sslmode="verify-ca", **trusting), "expired", "sslrootcert"
        )
    plain = {"hosts": gateways["http"], "thrift_transport": "http"}
    assert_refused(db, thrift(sslmode="require", **plain), "does not speak TLS", "sslmode")
    server = thrift(sslmode="prefer", **plain)
    db.execute("SELECT hbase_namespaces(%s)", [server])
    assert connections_of(db, server) == [(False, None)]


def with_close(data):
    is_head = data.startswith((b"POST ", b"HTTP/"))
    return data.replace(b"\r\n", b"\r\nConnection: close\r\n", 1) if is_head else data


@pytest.mark.parametrize("side", ["on_request", "on_reply"])
def test_a_proxy_without_keep_alive_is_refused(db, gateways, thrift, side):
    with relay(gateways["http"], **{side: with_close}) as address:
        assert_refused(db, thrift(hosts=address, thrift_transport="http"), "keep-alive", "hosts")


def test_a_connection_that_a_proxy_is_closing_gets_no_call(db, hbase_table, gateways, thrift):
    """The proxy serves two requests on each, and its close is slower than a third."""
    messages = Counter()

    def number(data, start):
        # Each direction of each connection has a thread.
        messages[threading.current_thread()] += data.startswith(start)
        return data.startswith(start) and messages[threading.current_thread()]

    def on_request(data):
        if number(data, b"POST ") > 2:
            raise CutError
        return data

    def on_reply(data):
        return with_close(data) if number(data, b"HTTP/") == 2 else data

    with relay(gateways["http"], on_request, on_reply) as address:
        twins = Twins(db, hbase_table, server=thrift(hosts=address, thrift_transport="http"))
        twins.run("UPDATE $t SET n = n + 1")
    assert max(messages.values()) == 2


def test_a_user_that_the_gateway_cannot_act_as(db, gateways, thrift):
    server = map_user(db, thrift(), user="alice")
    with pytest.raises(errors.FdwInvalidAttributeValue, match="thrift_transport 'http'"):
        db.execute("SELECT hbase_namespaces(%s)", [server])
    server = map_user(db, thrift(hosts=gateways["http"], thrift_transport="http"), user="alice")
    assert_refused(db, server, 'act as user "alice"', "user")


@pytest.mark.parametrize("pushdown", ["on", "off"])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP])
def test_a_gateway_dies_in_mid_query(cluster, db, hbase_table, thrift, pushdown, ending):
    with cluster.hbase.another_gateway() as (gateway, address):
        server = thrift(hosts=address, call_timeout="3s", connect_timeout="3s")
        Twins(db, hbase_table, server=server, rows=3000)
        asked = []

        def end_at_the_fifth(request):
            asked.append(request)
            if len(asked) == 5:
                gateway.send_signal(ending)
            return request

        with relay(address, end_at_the_fifth) as doomed:
            db.execute(f"ALTER SERVER {server} OPTIONS (SET hosts '{doomed}, {cluster.gateways}')")
            db.execute(f"SET hbase_fdw.pushdown = {pushdown}")
            assert (
                db.execute("TABLE remote ORDER BY id").fetchall()
                == db.execute("TABLE heap ORDER BY id").fetchall()
            )
        assert len(asked) >= 5


@contextmanager
def regions_down(cluster, db, hbase_table, thrift, seconds, *, answers_late=False):
    """The relay leaves scans unanswered, as a gateway then does. Gives the twins and those."""
    unanswered = []
    outage_ends = 0

    def hold_back(request):
        is_scan = b"getScannerResults" in request and b"hbase:meta" not in request
        if not is_scan or (left := outage_ends - time.monotonic()) <= 0:
            return request
        unanswered.append(request)
        time.sleep(left if answers_late else 0)
        return request if answers_late else b""

    with relay(cluster.gateways, hold_back) as address:
        server = thrift(hosts=address)
        twins = Twins(db, hbase_table, server=server, rows=99, splits=range(10, 22))
        db.execute(f"ALTER SERVER {server} OPTIONS (ADD call_timeout '1s', ADD retry_timeout '5s')")
        db.execute("SET hbase_fdw.pushdown = off; SET hbase_fdw.max_parallel_calls = 16")
        twins.agree_on("TABLE $t")
        outage_ends = time.monotonic() + seconds
        yield twins, unanswered


@pytest.mark.parametrize("answers_late", [False, True])
def test_calls_that_time_out_neither_end_a_query_nor_pile_up(
    cluster, db, hbase_table, thrift, answers_late
):
    outage = regions_down(cluster, db, hbase_table, thrift, 2.5, answers_late=answers_late)
    with outage as (twins, unanswered):
        twins.agree_on("TABLE $t")
    # Eight at first, and one after each timeout.
    assert 8 <= len(unanswered) <= 10


@pytest.mark.long
def test_an_outage_is_not_waited_out_past_retry_timeout(cluster, db, hbase_table, thrift):
    with (
        regions_down(cluster, db, hbase_table, thrift, 9),
        pytest.raises(errors.ConnectionFailure, match="retry_timeout"),
    ):
        db.execute("TABLE remote")


def test_a_gateway_without_a_free_thread_is_waited_for_once_it_is_known(
    db, hbase_table, gateways, thrift
):
    options = {"hosts": gateways["compact"], "thrift_protocol": "compact"}
    known = thrift(**options)
    twins = Twins(db, hbase_table, server=known)
    unknown = thrift(**options, connect_timeout="1s")
    db.execute(f"ALTER SERVER {known} OPTIONS (ADD connect_timeout '1s')")
    twins.agree_on("TABLE $t")
    address = "127.0.0.1", int(gateways["compact"].split(":")[1])
    with ExitStack() as other_clients:
        for _ in range(FEW_THREADS):
            other_clients.enter_context(socket.create_connection(address))
        with pytest.raises(errors.SqlclientUnableToEstablishSqlconnection, match="no thread"):
            db.execute("SELECT hbase_regions(%s, %s)", [unknown, hbase_table])
        leaving = threading.Timer(1.5, other_clients.close)
        leaving.start()
        twins.agree_on("TABLE $t")
        leaving.join()


def test_a_session_follows_splits_and_merges(db, hbase, hbase_table, thrift):
    twins = Twins(db, hbase_table, server=thrift(), rows=300)
    for reshape, key in [(hbase.split, "2"), (hbase.merge, "1")]:
        reshape(hbase_table, key)
        twins.agree_on(TOTALS)
        twins.run("UPDATE $t SET n = n + 1 WHERE id % 10 = 0")
        twins.run("UPDATE $t SET id = id + 1000 WHERE id % 100 = 12")


@pytest.mark.parametrize("attached", [True, False])
def test_scans_at_the_ends_of_keys(db, hbase, hbase_table, thrift, attached):
    longest = b"k" * 32767
    keys = [
        b"\0",
        b"\0\0",
        b"a",
        b"a\0",
        b"a" + b"\xff" * 9,
        b"a" + b"\xff" * 12,
        b"b",
        b"c",
        longest,
        b"l",
    ]
    hbase.create_table(hbase_table, split_keys=[b"\0\0", b"b"])
    hbase.put(hbase_table, [(key, "d", "v", "1") for key in keys])
    db.execute(
        f"CREATE FOREIGN TABLE t (k bytea, v int) SERVER {thrift()}"
        " OPTIONS (table_name %s, family 'd', fetch_size '1')",
        [hbase_table],
    )
    if attached:
        db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [hbase_table])
    for bound in [*keys, longest + b"\0"]:
        for test, passes in [
            ("<", bound.__gt__),
            ("<=", bound.__ge__),
            (">", bound.__lt__),
            (">=", bound.__le__),
        ]:
            expected = [(key,) for key in keys if passes(key)]
            query = f"SELECT k FROM t WHERE k {test} %s ORDER BY k"
            assert db.execute(query, [bound]).fetchall() == expected
            assert db.execute(f"{query} DESC LIMIT 20", [bound]).fetchall() == expected[::-1]


def test_a_wide_row_comes_in_pieces(db, hbase, hbase_table, thrift):
    hbase.create_table(hbase_table, {"a": {"VERSIONS": 50}, "b": {}})
    cells = [Cell(b"r", family, b"%04d" % i, b"v", 1) for family in "ab" for i in range(300)]
    cells += [Cell(b"r", "a", b"0100", b"old", version) for version in range(2, 40)]
    hbase.put_cells(hbase_table, [*cells, Cell(b"s", "b", b"q", b"v", 1)])
    db.execute(
        "CREATE FOREIGN TABLE t (row_key bytea, family text, qualifier bytea, value bytea,"
        " version bigint)"
        f" SERVER {thrift()} OPTIONS (table_name %s, layout 'cells', versions '50', fetch_size"
        " '7')",
        [hbase_table],
    )
    assert sorted(db.execute("TABLE t")) == sorted(hbase.scan(hbase_table, versions=50))


def test_without_the_coprocessor_a_write_tests_one_cell(db, hbase_table, thrift):
    twins = Twins(db, hbase_table, server=thrift(), attached=False)
    twins.run("UPDATE $t SET label = 'set' WHERE id IN (1, 20, 77)")
    twins.run("UPDATE $t SET n = n + 1 WHERE n > 2")
    twins.run("DELETE FROM $t WHERE id > 25")
    twins.agree_on(TOTALS)
    with pytest.raises(errors.FeatureNotSupported, match="hbase_attach_coprocessor"):
        db.execute("UPDATE remote SET n = n + 1 WHERE label = 'set'")
    with pytest.raises(errors.FeatureNotSupported, match="hbase_attach_coprocessor"):
        db.execute("UPDATE remote SET id = 200 WHERE id = 2")
    twins.agree_on("TABLE $t")


@pytest.mark.parametrize("reopens", [False, True])
def test_a_write_that_the_gateway_repeats_is_made_once(
    cluster, db, hbase, hbase_table, thrift, reopens
):
    """The relay sends the request ahead by itself, as the gateway does before it loses a reply."""

    def repeat(request):
        if b"checkAndMutate" in request:
            with socket.create_connection(
                ("127.0.0.1", int(cluster.gateways.split(":")[1]))
            ) as ahead:
                ahead.sendall(request)
                assert ahead.recv(4096)
            if reopens:
                hbase.set_attribute(hbase_table, "reopened", "yes")
        return request

    with relay(cluster.gateways, repeat) as address:
        Twins(db, hbase_table, server=thrift(hosts=address))
        with pytest.raises(errors.TransactionResolutionUnknown) if reopens else ExitStack():
            db.execute("UPDATE remote SET n = n + 1 WHERE id = 1")
        assert db.execute("SELECT n FROM remote WHERE id = 1").fetchone() == (2,)


@pytest.mark.parametrize("is_cut", [False, True])
def test_a_write_without_an_answer_is_not_sent_again(cluster, db, hbase_table, thrift, is_cut):
    """The gateway may still make it, after a later one."""
    puts = []

    def hold_back(request):
        if b"putMultiple" not in request:
            return request
        puts.append(request)
        if is_cut:
            raise CutError
        return b""

    server = thrift(call_timeout="2s")
    Twins(db, hbase_table, server=server)
    with relay(cluster.gateways, hold_back) as address:
        db.execute(f"ALTER SERVER {server} OPTIONS (SET hosts '{address}')")
        with pytest.raises(errors.TransactionResolutionUnknown):
            db.execute("INSERT INTO remote VALUES (50, 1)")
    assert len(puts) == 1


@pytest.mark.parametrize("read", [b"hbase_fdw.request", b"getMultiple"])
def test_a_read_that_precedes_a_write_is_sent_again(cluster, db, hbase_table, thrift, read):
    lost = []

    def cut_once(request):
        if read in request and not lost:
            lost.append(request)
            raise CutError
        return request

    server = thrift()
    twins = Twins(db, hbase_table, server=server, attached=False)
    with relay(cluster.gateways, cut_once) as address:
        db.execute(f"ALTER SERVER {server} OPTIONS (SET hosts '{address}')")
        db.execute("SET hbase_fdw.pushdown = off")
        twins.run("UPDATE $t SET label = 'set' WHERE id > 25")
    assert lost


def test_a_session_keeps_one_connection_between_statements(db, hbase_table, thrift):
    server = thrift()
    Twins(db, hbase_table, server=server, rows=300)
    with db.transaction():
        for statement in ["TABLE remote", "UPDATE remote SET n = n + 1"]:
            db.execute(statement)
            assert (
                db.execute("SELECT FROM hbase_connections() WHERE server = %s", [server]).rowcount
                == 1
            )


def test_indexes(db, hbase, hbase_table, thrift):
    table = Indexed(db, hbase_table, "k int, v int", server=thrift())
    db.execute("INSERT INTO t SELECT i, i % 10 FROM generate_series(1, 50) i")
    table.create("v")
    db.execute("UPDATE t SET v = 3 WHERE k = 7; DELETE FROM t WHERE k = 13")
    assert table.keys("v = 3") == [3, 7, 23, 33, 43]
    assert not [row for row in table.verify() if "missing" in row]
    db.execute("TRUNCATE t")
    assert table.keys("v = 3") == []
    db.execute("SELECT hbase_drop_index('t', 'i')")
    assert not hbase.exists(table.entry_table)


def test_administration(db, hbase, hbase_table, unique_name, thrift):
    server, table = thrift(), f"{unique_name}:t"

    def call(function, *arguments):
        marks = ", ".join(["%s"] * (1 + len(arguments)))
        return db.execute(
            f"SELECT * FROM hbase_{function}({marks})", [server, *arguments]
        ).fetchall()

    with pytest.raises(errors.UndefinedObject):
        call("create_table", table, "{d}")
    call("create_namespace", unique_name)
    call("create_table", table, "{d}", "{m}")
    with pytest.raises(errors.DuplicateTable):
        call("create_table", table, "{d}")
    before = hbase.describe(table)
    call("alter_family", table, "e", '{"VERSIONS": 3}')
    call("detach_coprocessor", table)
    call("attach_coprocessor", table)
    after = hbase.describe(table)
    assert (after["attributes"], after["families"]["d"]) == (
        before["attributes"],
        before["families"]["d"],
    )
    for function in ["regions", "families"]:
        assert (
            call(function, table)
            == db.execute(f"SELECT * FROM hbase_{function}('hbase', %s)", [table]).fetchall()
        )
    assert [call("increment", table, b"k", "d", "n", 5) for _ in range(2)] == [[(5,)], [(10,)]]
    with pytest.raises(errors.UndefinedColumn):
        call("increment", table, b"k", "nope", "n")
    for function, *arguments in [
        ("flush", table),
        ("compact", table),
        ("split", table, b"x"),
        ("status",),
    ]:
        with pytest.raises(errors.FeatureNotSupported, match="a Thrift gateway cannot"):
            call(function, *arguments)
    call("disable_table", table)
    assert (table, False) in [row[:2] for row in call("tables")]
    with pytest.raises(errors.ObjectNotInPrerequisiteState):
        call("regions", table)
    call("drop_table", table)
    for function in ["regions", "families", "enable_table"]:
        with pytest.raises(errors.UndefinedTable):
            call(function, table)
    call("drop_namespace", unique_name)
    assert (unique_name,) not in call("namespaces")


def test_what_a_framed_gateway_cannot_take(db, hbase, hbase_table, gateways, thrift):
    server = thrift(hosts=gateways["framed"], thrift_transport="framed", retry_timeout="1h")
    Twins(db, hbase_table, server=server)
    before = hbase.describe(hbase_table)
    with pytest.raises(errors.FeatureNotSupported, match="framed"):
        db.execute("SELECT hbase_alter_family(%s, %s, 'e')", [server, hbase_table])
    assert hbase.describe(hbase_table) == before
    with pytest.raises(errors.ProgramLimitExceeded, match="max_frame_size_in_mb"):
        db.execute("INSERT INTO remote VALUES (50, 1, repeat('x', 3000000))")
    db.execute("ALTER FOREIGN TABLE remote OPTIONS (SET batch_size '100')")
    db.execute(
        "INSERT INTO remote SELECT i, 9, repeat('x', 100000) FROM generate_series(500, 599) i"
    )
    assert db.execute("SELECT count(*) FROM remote WHERE n = 9").fetchone() == (100,)


def test_a_read_only_gateway_stays_so(cluster, db, hbase_table, thrift):
    with cluster.hbase.another_gateway(["-ro"]) as (_, address):
        server = thrift()
        twins = Twins(db, hbase_table, server=server)
        db.execute(f"ALTER SERVER {server} OPTIONS (SET hosts '{address}')")
        for statement in [
            "UPDATE remote SET n = n + id",
            "DELETE FROM remote",
            "INSERT INTO remote VALUES (77)",
        ]:
            with pytest.raises(errors.FdwError, match="Read-only"):
                db.execute(statement)
        twins.agree_on("TABLE $t")
