"""The make targets that no other suite goes through. Each starts the cluster that it needs."""

import json
import zipfile

from cluster.processes import Daemon, run
from cluster.settings import BUILD, REPOSITORY

OUTPUT = BUILD / "targets"


def make(*arguments):
    return run(["make", "-C", REPOSITORY, *arguments], MAKEFLAGS="")


def test_cluster_up_restarts_what_died_and_down_stops_all():
    directory = OUTPUT / "cluster"
    up = ["cluster-up", f"CLUSTER={directory}", "SERVERS=2", "THRIFT=1"]

    def psql(statement):
        return run(["sh", "-c", '. "$0/env" && psql -XAtqc "$1"', directory, statement]).strip()

    try:
        make(*up)
        psql(
            "CREATE FOREIGN TABLE t (k int, n int) SERVER hbase_thrift OPTIONS (family 'd');"
            " SELECT hbase_create_table('hbase', 't', '{d}', '{3,6}');"
            " INSERT INTO t SELECT k, k FROM generate_series(1, 9) k"
        )
        kept, killed = Daemon(directory, "regionserver-1"), Daemon(directory, "regionserver-2")
        before = kept.pid
        killed.stop()
        make(*up)
        assert kept.pid == before
        assert killed.pid
        assert psql("SET hbase_fdw.pushdown = require; SELECT sum(n) FROM t") == "45"
        pids = [file.read_text().strip() for file in directory.glob("*.pid")]
    finally:
        make("cluster-down", f"CLUSTER={directory}")
    living = [line.split() for line in run(["ps", "-eo", "pid,state"]).splitlines()]
    assert [pid for pid, state in living if pid in pids and state != "Z"] == []


def test_demo():
    shown = make("demo", "ROWS=5000")
    assert "gives the same answer" in shown
    assert "HBase Operation: Aggregate" in shown


def test_bench_writes_its_results():
    (OUTPUT / "results.json").unlink(missing_ok=True)
    make("bench", f"OUTPUT={OUTPUT}", "ROWS=5000", "SYSTEMS=hbase_fdw", "QUERIES=count")
    [result] = json.loads((OUTPUT / "results.json").read_text())
    assert (result["query"], result["system"]) == ("count", "hbase_fdw")
    assert isinstance(result["median_ms"], float)


def test_package():
    make("package")
    version = json.loads((REPOSITORY / "META.json").read_text())["version"]
    dist = BUILD / "dist"
    [package] = dist.glob(f"*_{version}_*.deb")
    contents = run(["dpkg-deb", "--contents", package])
    for name in ["hbase_fdw.so", "hbase_fdw.control", "hbase_fdw-coprocessor.jar"]:
        assert f"/{name}\n" in contents
    needs = run(["dpkg-deb", "--field", package, "Depends"])
    assert "postgresql-" in needs
    assert not any(word in needs for word in ["jdk", "jre", "java"])
    with zipfile.ZipFile(dist / f"hbase_fdw-{version}.zip") as archive:
        assert f"hbase_fdw-{version}/META.json" in archive.namelist()
    with zipfile.ZipFile(dist / f"hbase_fdw-coprocessor-{version}.jar") as jar:
        assert "hbasefdw/endpoint/HBaseFdwCoprocessor.class" in jar.namelist()
