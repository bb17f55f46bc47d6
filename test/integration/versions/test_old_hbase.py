"""On HBase 2.4, through ZooKeeper: plain scans and writes work, and the jar is refused."""

import pytest
from psycopg import errors
from twins import Twins

REFUSAL = r"the coprocessor does not support HBase 2\.4\."


@pytest.fixture
def quorum(cluster):
    return {"hosts": None, "zookeeper": f"localhost:{cluster.hbase.port(cluster.hbase.zookeeper)}"}


@pytest.fixture
def plain(create_server, quorum):
    return create_server(**quorum, coprocessor_jar=None)


@pytest.fixture
def twins(db, hbase_table, plain):
    return Twins(db, hbase_table, server=plain, creator=plain)


def test_scans_and_writes(db, hbase_table, plain, twins):
    twins.run_each_kind()
    db.execute("SELECT hbase_flush(%s, %s)", [plain, hbase_table])
    db.execute("SELECT hbase_split(%s, %s, '2')", [plain, hbase_table])
    db.execute("ANALYZE remote")
    for statement in [
        "SELECT id FROM $t WHERE label LIKE 'label 1%' OR n IS NULL",
        "SELECT id FROM $t WHERE label = 'label 2' ORDER BY id DESC LIMIT 3",
        "INSERT INTO $t VALUES (1, 1), (200, 2) ON CONFLICT DO NOTHING",
        "UPDATE $t SET id = 300 WHERE id = 2",
        "TRUNCATE $t",
    ]:
        assert not isinstance(twins.run(statement), str), statement


@pytest.mark.usefixtures("twins")
def test_the_check_names_the_version_and_nothing_else(db, plain):
    findings = "SELECT item, status, detail FROM hbase_check(%s) WHERE status <> 'ok'"
    [(item, status, detail)] = db.execute(findings, [plain])
    assert (item, status) == ("version", "warning")
    assert "does not support HBase 2.4." in detail


@pytest.mark.parametrize("transport", ["rpc", "thrift"])
def test_attaching_is_refused(cluster, db, hbase, hbase_table, create_server, quorum, transport):
    way_in = quorum if transport == "rpc" else {"hosts": cluster.gateways}
    server = create_server(transport=transport, **way_in)
    with pytest.raises(errors.FeatureNotSupported, match=REFUSAL):
        db.execute("SELECT hbase_create_table(%s, %s, '{d}')", [server, hbase_table])
    hbase.create_table(hbase_table)
    with pytest.raises(errors.FeatureNotSupported, match=REFUSAL):
        db.execute("SELECT hbase_attach_coprocessor(%s, %s)", [server, hbase_table])
    assert "coprocessor$1" not in hbase.describe(hbase_table)["attributes"]


def test_a_jar_that_an_operator_attached_stands_aside(
    cluster, create_server, db, hbase, hbase_table, plain, twins
):
    hbase.add_coprocessor(
        hbase_table, "hbasefdw.endpoint.HBaseFdwCoprocessor", cluster.jar_location
    )
    twins.run_each_kind()
    findings = "SELECT detail FROM hbase_check(%s) WHERE item = 'table ' || %s"
    [(detail,)] = db.execute(findings, [plain, hbase_table])
    assert "does not support HBase 2.4." in detail
    with pytest.raises(errors.FeatureNotSupported, match=REFUSAL):
        db.execute("SELECT hbase_create_index('remote', 'i', '{n}')")

    gateway = create_server(transport="thrift", hosts=cluster.gateways)
    db.execute(
        f"CREATE FOREIGN TABLE t (k int) SERVER {gateway} OPTIONS (table_name %s)", [hbase_table]
    )
    [(hint,)] = db.execute(findings.replace("detail", "hint"), [gateway, hbase_table])
    assert "plain scans" in hint


def test_a_region_server_cannot_lead_the_way(cluster, db, create_server):
    server = create_server(hosts=cluster.hbase.hosts.split(",")[0])
    with pytest.raises(errors.OperationalError, match=r'Before HBase 2\.5, use "zookeeper"'):
        db.execute("SELECT hbase_namespaces(%s)", [server])
