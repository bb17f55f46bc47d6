"""ZooKeeper, security that the cluster does not have, and whose connections are whose."""

import pytest
from connecting import assert_refused, connections_of, map_user, silent_port
from psycopg import errors
from twins import Twins

from cluster.processes import free_port
from cluster.relay import relay


@pytest.fixture
def member(cluster):
    return f"localhost:{cluster.hbase.port(cluster.hbase.zookeeper)}"


def test_a_quorum_with_members_down(db, hbase_table, create_server, member):
    with silent_port() as silent:
        quorum = f"localhost:{free_port([])}, {silent}, {member}"
        server = create_server(
            hosts=None, zookeeper=quorum, zookeeper_znode="/hbase/", connect_timeout="3s"
        )
        Twins(db, hbase_table, server=server).run_each_kind()
        findings = "SELECT status FROM hbase_check(%s) WHERE item ~ '^(zookeeper|master)'"
        assert [status for (status,) in db.execute(findings, [server])] == [
            "error",
            "error",
            "ok",
            "ok",
        ]
        server = create_server(hosts=None, zookeeper=silent, connect_timeout="1h")
        with pytest.raises(errors.QueryCanceled):
            db.execute(f"SET statement_timeout = 300; SELECT hbase_namespaces('{server}')")


def test_a_quorum_leads_to_meta_wherever_it_moves(
    db, hbase, hbase_table, create_server, member, region_servers
):
    twins = Twins(db, hbase_table, server=create_server(hosts=None, zookeeper=member))
    [meta] = hbase.regions("hbase:meta")
    region_servers.kill(meta.port)
    twins.run("UPDATE $t SET n = 7")


def test_a_wrong_quorum(cluster, db, create_server, member):
    def quorum(hosts, **options):
        return create_server(hosts=None, zookeeper=hosts, connect_timeout="500ms", **options)

    assert_refused(db, quorum(member, zookeeper_znode="/other"), '"/other"', "zookeeper_znode")
    assert_refused(db, quorum(cluster.hbase.hosts), "localhost", "zookeeper")
    assert_refused(db, create_server(hosts=member, connect_timeout="500ms"), "", "hosts")


def test_a_region_server_whose_name_does_not_resolve(
    cluster, db, hbase, hbase_table, create_server
):
    """The relay renames it to something that no name server is asked about."""
    hbase.create_table(hbase_table)
    with relay(
        cluster.hbase.hosts.split(",")[0],
        on_reply=lambda data: data.replace(b"localhost", b"abc.onion"),
    ) as address:
        server = create_server(hosts=address, retry_timeout="1h")
        with pytest.raises(
            errors.SqlclientUnableToEstablishSqlconnection, match="does not resolve"
        ) as raised:
            db.execute("SELECT hbase_regions(%s, %s)", [server, hbase_table])
        assert "abc.onion" in raised.value.diag.message_primary
        findings = "SELECT detail FROM hbase_check(%s) WHERE status = 'error'"
        assert "does not resolve" in db.execute(findings, [server]).fetchone()[0]


def test_tls_that_the_cluster_does_not_have(db, create_server):
    assert_refused(db, create_server(sslmode="require"), "does not speak TLS", "sslmode")
    for mode in ["disable", "allow", "prefer"]:
        server = create_server(sslmode=mode)
        db.execute("SELECT hbase_namespaces(%s)", [server])
        assert connections_of(db, server) == [(False, None)]


def test_connections_follow_the_role_and_the_options(db, hbase_table, create_server, role):
    server = create_server()
    Twins(db, hbase_table, server=server)
    map_user(db, server, role, user="nobody_special")
    db.execute(
        f"""GRANT USAGE ON FOREIGN SERVER {server} TO {role}; GRANT SELECT ON remote TO {role};
        CREATE VIEW lent AS TABLE remote; GRANT SELECT ON lent TO {role};
        SET ROLE {role}; CREATE VIEW own AS TABLE remote"""
    )
    users = "SELECT DISTINCT hbase_user FROM hbase_connections() ORDER BY 1"
    assert db.execute("TABLE lent").rowcount == 30
    for query in ["TABLE remote", "RESET ROLE; TABLE own"]:
        with pytest.raises(errors.InsufficientPrivilege, match="nobody_special"):
            db.execute(query)
    # A failed query drops its other calls, and with them their connections.
    db.execute(f"SET ROLE {role}; SELECT hbase_regions('{server}', 'hbase:acl'); RESET ROLE")
    assert db.execute(users).fetchall() == [("hbase_fdw",), ("nobody_special",)]
    db.execute(f"DROP USER MAPPING FOR {role} SERVER {server}")
    assert db.execute(users).fetchall() == []
    assert db.execute("TABLE own").rowcount == 30
    assert [db.execute("SELECT hbase_disconnect(%s)", [server]).fetchone() for _ in range(2)] == [
        (True,),
        (False,),
    ]
    assert db.execute(users).fetchall() == []


def test_only_a_superuser_names_an_identity_or_a_file(db, create_server, role):
    server = create_server(coprocessor_jar=None, sslmode="verify-full")
    db.execute(f"ALTER SERVER {server} OWNER TO {role}; SET ROLE {role}")
    for option in ["user", "principal", "keytab", "sslcert", "sslkey", "authorizations"]:
        with pytest.raises(errors.InsufficientPrivilege, match=option):
            map_user(db, server, "CURRENT_USER", **{option: "x"})
    for option in ["auth 'kerberos'", "sslrootcert '/some/file'"]:
        with pytest.raises(errors.InsufficientPrivilege):
            db.execute(f"ALTER SERVER {server} OPTIONS (ADD {option})")
    db.execute(f"ALTER SERVER {server} OPTIONS (ADD auth 'Simple', ADD sslrootcert 'system')")


def test_only_a_superuser_undoes_or_redirects_a_mapping(db, create_server, role):
    server = map_user(db, create_server(coprocessor_jar=None), role, user="narrow")
    db.execute(f"ALTER SERVER {server} OWNER TO {role}; SET ROLE {role}")
    for statement in [
        f"ALTER USER MAPPING FOR CURRENT_USER SERVER {server} OPTIONS (DROP user)",
        f"DROP USER MAPPING FOR {role} SERVER {server}",
        f"ALTER SERVER {server} OPTIONS (SET hosts 'localhost:1')",
        f"DROP OWNED BY {role}",
    ]:
        with pytest.raises(errors.InsufficientPrivilege, match="only a superuser"):
            db.execute(statement)
    db.execute(
        f"CREATE USER MAPPING FOR PUBLIC SERVER {server}; DROP USER MAPPING FOR PUBLIC"
        f" SERVER {server}"
    )


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"zookeeper": "zk"}, "either hosts or zookeeper"),
        ({"hosts": None, "zookeeper": "zk1,zk2:2181/hbase"}, "zookeeper_znode"),
        ({"hosts": None, "zookeeper": "zk", "zookeeper_znode": "hbase"}, "from the root"),
        ({"transport": "thrift", "hosts": "http://gateway:9090"}, "no scheme"),
        ({"thrift_transport": "http"}, "set transport"),
        (
            {"transport": "thrift", "thrift_transport": "http", "thrift_protocol": "compact"},
            "always binary",
        ),
        ({"transport": "thrift", "sslmode": "require"}, "only with thrift_transport 'http'"),
        (
            {"transport": "thrift", "thrift_transport": "framed", "auth": "kerberos"},
            "'buffered' or 'http'",
        ),
        (
            {
                "transport": "thrift",
                "thrift_transport": "http",
                "auth": "kerberos",
                "protection": "privacy",
            },
            "only TLS",
        ),
        ({"hosts": None, "zookeeper": "zk", "sslmode": "verify-full"}, "own authority"),
        ({"protection": "privacy"}, "set auth"),
        ({"sslmode": "verify-ca"}, "sslrootcert"),
        ({"sslrootcert": "/some/file"}, "Set sslmode"),
        ({"auth": "kerberos", "service_principal": "a\nb"}, "line breaks"),
    ],
)
def test_options_that_do_not_fit(create_server, options, said):
    with pytest.raises(errors.FdwInvalidAttributeValue, match=said):
        create_server(**options)
