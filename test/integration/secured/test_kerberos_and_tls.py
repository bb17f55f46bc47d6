"""Each way of proving who one is, and of protecting the data on its way."""

import signal
import time
from contextlib import ExitStack

import pytest
from connecting import HTTP, assert_refused, connections_of, https, map_user
from psycopg import errors
from twins import Twins

from cluster import security
from cluster.processes import run
from cluster.realm import SUPERUSER
from cluster.relay import relay

LEVELS = ["authentication", "integrity", "privacy"]


@pytest.fixture
def realm(cluster):
    return cluster.hbase.realm


@pytest.fixture
def certificates(cluster):
    return cluster.hbase.certificates


@pytest.fixture
def kerberos(cluster, db, create_server, realm):
    """Creates a server under Kerberos, by default with the keytab of HBase's superuser."""

    def create(mapping=(), **options):
        principals = (
            {} if "transport" in options else {"master_principal": security.MASTER_PRINCIPAL}
        )
        server = create_server(**{"auth": "kerberos"} | principals | options)
        return map_user(db, server, **{"keytab": realm.keytab(SUPERUSER)} | dict(mapping))

    return create


def client_certificate(certificates):
    both = certificates.issue("client", known_as="IP:127.0.0.1")
    return {"sslcert": both.with_suffix(".crt"), "sslkey": both.with_suffix(".key")}


def address_of(cluster, server):
    return f"localhost:{cluster.hbase.port(server)}"


@pytest.mark.parametrize("tls", [False, True])
@pytest.mark.parametrize("level", LEVELS)
def test_each_level_of_protection(db, hbase_table, kerberos, certificates, level, tls):
    options = {"sslmode": "verify-full", "sslrootcert": certificates.authority()} if tls else {}
    server = kerberos(client_certificate(certificates), protection=level, **options)
    Twins(db, hbase_table, server=server).run_each_kind()
    db.execute("SELECT hbase_flush(%s, %s)", [server, hbase_table])
    assert connections_of(db, server) == [(tls, level)]
    assert (
        db.execute("SELECT * FROM hbase_check(%s) WHERE status <> 'ok'", [server]).fetchall() == []
    )


def test_tls_alone(cluster, db, hbase_table, create_server, certificates):
    server = create_server(
        hosts=address_of(cluster, cluster.hbase.region_servers[0]), sslmode="require"
    )
    map_user(db, server, sslcert=certificates.issue("client", known_as="IP:127.0.0.1"))
    Twins(db, hbase_table, server=server).run_each_kind()
    assert connections_of(db, server) == [(True, None)]


def test_a_master_or_a_quorum_as_the_way_in(cluster, db, kerberos):
    quorum = address_of(cluster, cluster.hbase.zookeeper)
    for server in [
        kerberos(hosts=address_of(cluster, cluster.hbase.master)),
        kerberos(hosts=None, zookeeper=quorum, zookeeper_znode=security.ZNODE),
    ]:
        assert ("hbase",) in db.execute("SELECT hbase_namespaces(%s)", [server]).fetchall()


@pytest.mark.parametrize("level", LEVELS)
def test_sasl_through_a_gateway(cluster, db, hbase_table, kerberos, create_server, level):
    with cluster.hbase.another_gateway([], {"hbase.thrift.security.qop": level}) as (_, address):
        gateway = {"hosts": address, "transport": "thrift"}
        server = kerberos(**gateway)
        Twins(db, hbase_table, server=server).run_each_kind()
        with db.transaction():
            db.execute("TABLE remote")
            assert connections_of(db, server) == [(False, level)]
        assert_refused(
            db, create_server(connect_timeout="500ms", **gateway), "wants Kerberos", "auth"
        )
        if level != "privacy":
            assert_refused(
                db,
                kerberos(protection="privacy", **gateway),
                f"strongest is '{level}'",
                "protection",
            )


@pytest.mark.parametrize("tls", [False, True])
def test_spnego_through_a_gateway(
    cluster, db, hbase_table, kerberos, create_server, certificates, tls
):
    properties = https(certificates.issue("server")) if tls else HTTP
    with cluster.hbase.another_gateway([], properties) as (_, address):
        gateway = {"hosts": address, "transport": "thrift", "thrift_transport": "http"}
        if tls:
            gateway |= {"sslmode": "verify-full", "sslrootcert": certificates.authority()}
        Twins(db, hbase_table, server=kerberos(**gateway)).run_each_kind()
        db.execute(
            "CREATE FOREIGN TABLE other (id int)"
            f" SERVER {kerberos({'user': 'guest'}, **gateway)} OPTIONS (table_name %s)",
            [hbase_table],
        )
        with pytest.raises(errors.InsufficientPrivilege, match="guest"):
            db.execute("TABLE other")
        assert_refused(db, create_server(**gateway), "requires Kerberos", "auth")
        assert_refused(
            db, kerberos(service_principal="master/_HOST", **gateway), "401", "service_principal"
        )


def test_impersonation(db, hbase_table, kerberos, realm, unique_name):
    server = kerberos()
    Twins(db, hbase_table, server=server)
    db.execute(f"ALTER USER MAPPING FOR PUBLIC SERVER {server} OPTIONS (ADD user 'guest')")
    with pytest.raises(errors.InsufficientPrivilege, match="guest"):
        db.execute("TABLE remote")
    no_proxy = kerberos({"keytab": realm.add_user(unique_name), "user": SUPERUSER})
    assert_refused(db, no_proxy, "not allowed to impersonate", "user")


def test_a_session_outlives_its_tickets(
    cluster, db, hbase, hbase_table, kerberos, realm, unique_name
):
    lifetime = 6
    mapping = {"keytab": realm.add_user(unique_name, f"{lifetime}sec"), "principal": unique_name}
    hbase.grant(unique_name, "RWXCA")
    with cluster.hbase.another_gateway([], HTTP) as (_, address):
        servers = [
            kerberos(mapping, protection="privacy"),
            kerberos(mapping, hosts=cluster.gateways, transport="thrift"),
            kerberos(mapping, hosts=address, transport="thrift", thrift_transport="http"),
        ]
        twins = Twins(db, hbase_table, server=servers[0])
        for round_number in range(2):
            time.sleep(round_number * (lifetime + 1))
            logins = realm.logins(unique_name)
            twins.run("UPDATE $t SET n = n + 1")
            # The first of these is new to the master the second time.
            for server in servers[1 - round_number :]:
                assert ("hbase",) in db.execute("SELECT hbase_namespaces(%s)", [server]).fetchall()
        assert realm.logins(unique_name) == logins + 3


def test_only_a_superuser_lends_the_tickets_of_the_process(db, create_server, realm, role):
    server = create_server(auth="kerberos", master_principal=security.MASTER_PRINCIPAL)
    db.execute(f"GRANT USAGE ON FOREIGN SERVER {server} TO {role}")
    query = f"SELECT hbase_namespaces('{server}')"
    with pytest.raises(errors.InvalidAuthorizationSpecification, match="keytab"):
        db.execute(query)
    with ExitStack() as tickets:
        db.execute("SELECT hbase_disconnect(%s)", [server])
        run(["kinit", "-k", "-t", realm.keytab(SUPERUSER), SUPERUSER], **realm.environment)
        tickets.callback(realm.process_tickets.unlink)
        assert db.execute(query).rowcount
        with pytest.raises(errors.InsufficientPrivilege, match="Only a superuser"):
            db.execute(f"SET ROLE {role}; {query}")
        map_user(db, server, role, principal=SUPERUSER)
        db.execute(f"SET ROLE {role}")
        assert db.execute(query).rowcount


def test_wrong_kerberos_settings(cluster, db, kerberos, create_server, realm, certificates):
    region_server = {"hosts": address_of(cluster, cluster.hbase.region_servers[0])}
    master = {"hosts": address_of(cluster, cluster.hbase.master)}
    for server, cause, option in [
        (create_server(**master), "requires Kerberos", "auth"),
        (kerberos({"keytab": realm.keytab("missing")}), "could not log in", "keytab"),
        (kerberos({"keytab": certificates.authority()}), "could not log in", "keytab"),
        (kerberos({"principal": "hbase/localhost"}), "could not log in", "principal"),
        (
            kerberos(service_principal="none/_HOST", **region_server),
            "not found in Kerberos",
            "service_principal",
        ),
        (
            kerberos(service_principal="HTTP/_HOST", **region_server),
            "authentication with",
            "service_principal",
        ),
    ]:
        assert_refused(db, server, cause, option)
    with pytest.raises(errors.InvalidAuthorizationSpecification, match="master_principal"):
        db.execute(
            "SELECT hbase_namespaces(%s)", [kerberos(master_principal=None, **region_server)]
        )


def test_a_refused_login_is_tried_once(cluster, db, kerberos, realm, unique_name):
    stale = realm.add_user(unique_name).rename(realm.keytab("stale"))
    run(
        ["/usr/sbin/kadmin.local", "-p", "admin", "cpw", "-randkey", unique_name],
        **realm.environment,
    )
    with pytest.raises(errors.InvalidAuthorizationSpecification, match="could not log in"):
        db.execute("SELECT hbase_namespaces(%s)", [kerberos({"keytab": stale})])
    assert realm.logins(unique_name) == 1


def test_a_kdc_that_does_not_answer(db, kerberos, realm):
    realm.kdc.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(errors.InvalidAuthorizationSpecification, match="KDC did not answer"):
            db.execute("SELECT hbase_namespaces(%s)", [kerberos(connect_timeout="300ms")])
        server = kerberos(connect_timeout="1h")
        with pytest.raises(errors.QueryCanceled):
            db.execute(f"SET statement_timeout = 300; SELECT hbase_namespaces('{server}')")
        assert run(["ps", "-eo", "ppid="]).split().count(str(db.info.backend_pid)) == 0
    finally:
        realm.kdc.send_signal(signal.SIGCONT)
    assert db.execute("SELECT hbase_namespaces(%s)", [server]).rowcount


def test_wrong_certificates(cluster, db, kerberos, certificates):
    mine = client_certificate(certificates)
    checked = {"sslmode": "verify-full", "sslrootcert": certificates.authority()}
    by_number = cluster.hbase.hosts.replace("localhost", "127.0.0.1")
    for server, cause, option in [
        (kerberos(mine, hosts=by_number, **checked), "mismatch", "sslmode"),
        (
            kerberos(mine, sslmode="require", sslrootcert=certificates.authority("other")),
            "not accepted",
            "sslrootcert",
        ),
        (kerberos(mine, sslmode="verify-full"), "not accepted", "sslrootcert"),
        (kerberos(**checked), "localhost", "sslcert"),
    ]:
        assert_refused(db, server, cause, option)
    server = kerberos(mine | {"sslkey": certificates.authority().with_suffix(".key")}, **checked)
    with pytest.raises(errors.InvalidAuthorizationSpecification, match='option "sslkey"'):
        db.execute("SELECT hbase_namespaces(%s)", [server])


def test_privacy_hides_the_data_and_notices_a_change(cluster, db, hbase_table, kerberos):
    seen, is_damaging = [], []

    def pass_on(reply):
        seen.append(reply)
        return reply[:-1] + bytes([reply[-1] ^ 1]) if is_damaging else reply

    with relay(cluster.gateways, on_reply=pass_on) as address:
        Twins(db, hbase_table, server=kerberos(hosts=address, transport="thrift"))
        assert seen
        assert b"label" not in b"".join(seen)
        with db.transaction(force_rollback=True):
            db.execute("TABLE remote")
            is_damaging.append(True)
            with pytest.raises(errors.InvalidAuthorizationSpecification):
                db.execute("SELECT * FROM remote WHERE id = 1")
