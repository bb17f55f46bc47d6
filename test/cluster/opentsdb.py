"""The real OpenTSDB, as a server on the cluster's HBase, and its HTTP interface."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any

from cluster.cluster import Cluster
from cluster.hbase_tool import HBaseTool
from cluster.java import QUICK_START
from cluster.processes import ClusterError, Daemon, free_port, is_listening
from cluster.settings import BUILD

HBASE_USER = "asynchbase"


def create_tables(tool: HBaseTool, table: str, split_keys: Sequence[bytes] = ()) -> None:
    """The data table, and its table of names."""
    tool.create_table(table, {"t": {"DATA_BLOCK_ENCODING": "DIFF"}}, split_keys)
    tool.create_table(f"{table}-uid", ["id", "name"])


class OpenTsdb:
    def __init__(self, port: int) -> None:
        self._port = port

    def post(self, path: str, body: object) -> Any:
        with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
            connection.request("POST", f"/api/{path}", json.dumps(body))
            response = connection.getresponse()
            text = response.read()
        if response.status >= 300:
            raise ClusterError(f"OpenTSDB answered {path} with {response.status}: {text[:2000]!r}")
        return json.loads(text) if text else None

    def query(self, start: int, end: int, **query: object) -> list[dict[str, Any]]:
        """Both ends are included. The keys of each result's "dps" are milliseconds."""
        body = {"start": start, "end": end, "msResolution": True, "queries": [query]}
        return list(self.post("query", body))


@contextmanager
def running_opentsdb(
    cluster: Cluster, table: str, settings: Mapping[str, object]
) -> Iterator[OpenTsdb]:
    home = cluster.directory / "data" / "opentsdb"
    home.mkdir(exist_ok=True)
    port = free_port(reserved=cluster.settings.ports.values())
    properties = {
        "tsd.network.bind": "127.0.0.1",
        "tsd.network.port": port,
        "tsd.http.staticroot": home,
        "tsd.http.cachedir": home,
        "tsd.http.request.enable_chunked": "true",
        "tsd.http.request.max_chunk": 1 << 24,
        "tsd.core.auto_create_metrics": "true",
        "tsd.storage.hbase.zk_quorum": f"127.0.0.1:{cluster.hbase.port(cluster.hbase.zookeeper)}",
        "tsd.storage.hbase.data_table": table,
        "tsd.storage.hbase.uid_table": f"{table}-uid",
        "tsd.storage.flush_interval": 0,
        **settings,
    }
    configuration, logging = home / "opentsdb.conf", home / "logback.xml"
    configuration.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
    logging.write_text(
        '<configuration><appender name="out" class="ch.qos.logback.core.ConsoleAppender">'
        "<encoder><pattern>%d %level %logger: %msg%n</pattern></encoder></appender>"
        '<root level="WARN"><appender-ref ref="out"/></root></configuration>'
    )
    tuning = ["-Xmx4g", "-XX:+UseParallelGC"] if cluster.settings.tuned else QUICK_START
    server = Daemon(cluster.directory, "opentsdb")
    try:
        server.start(
            [
                *["java", *tuning, "-XX:+PerfDisableSharedMem", f"-Djava.io.tmpdir={home}"],
                f"-Dlogback.configurationFile={logging}",
                *["-cp", (BUILD / "peers" / "opentsdb.classpath").read_text()],
                *["net.opentsdb.tools.TSDMain", f"--config={configuration}"],
            ]
        )
        server.wait_until(lambda: is_listening(port))
        yield OpenTsdb(port)
    finally:
        server.stop()
