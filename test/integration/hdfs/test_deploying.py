"""Each way in which an operator can give the jar to the region servers."""

import re

import pytest
from explaining import scan_node

from cluster.jars import write_jar


@pytest.fixture
def on_hdfs(cluster, hbase, unique_name, tmp_path):
    jar = write_jar(tmp_path / "local.jar", "from-hdfs")
    return hbase.upload(jar, f"{cluster.hbase.hdfs.url}/jars/{unique_name}.jar")


@pytest.fixture
def serve(db, hbase, hbase_table, create_server):
    """Gives a server with that jar, on which t is a table that has no coprocessor yet."""
    hbase.create_table(hbase_table, split_keys=["3", "6"])
    hbase.put(hbase_table, [(str(k), "d", "n", str(k)) for k in range(100)])
    hbase.flush(hbase_table)

    def create(jar):
        server = create_server(coprocessor_jar=jar)
        definition = f"CREATE FOREIGN TABLE t (k text, n int) SERVER {server}"
        db.execute(f"{definition} OPTIONS (table_name %s, family 'd')", [hbase_table])
        return server

    return create


def assert_runs(db, server, version):
    db.execute("SET hbase_fdw.pushdown = require")
    assert scan_node(db, "SELECT sum(n) FROM t")["Rows From Files"] == 100
    assert db.execute("SELECT sum(n) FROM t").fetchone() == (sum(range(100)),)
    findings = db.execute("SELECT detail FROM hbase_check(%s)", [server]).fetchall()
    assert f"version is {version}." in str(findings)


def test_from_hdfs(db, hbase_table, serve, on_hdfs):
    server = serve(on_hdfs)
    db.execute("SELECT hbase_attach_coprocessor(%s, %s)", [server, hbase_table])
    assert_runs(db, server, "from-hdfs")


def test_from_the_class_path(db, hbase_table, serve):
    server = serve("classpath")
    db.execute("SELECT hbase_attach_coprocessor(%s, %s)", [server, hbase_table])
    assert_runs(db, server, "on-the-class-path")


def test_by_the_attribute_that_the_shell_would_set(db, hbase, hbase_table, serve, on_hdfs):
    server = serve(on_hdfs)
    query = "SELECT hint FROM hbase_check(%s) WHERE item = %s"
    [(hint,)] = db.execute(query, [server, f"table {hbase_table}"])
    hbase.set_attribute(hbase_table, "coprocessor$1", re.search(r"'(hdfs:[^']*)'", hint)[1])
    assert_runs(db, server, "from-hdfs")
