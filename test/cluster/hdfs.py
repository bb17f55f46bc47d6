"""A name node and a data node. On local files, a paused region server can lose writes."""

from collections.abc import Callable
from pathlib import Path

from cluster.processes import Daemon, is_listening, run
from cluster.settings import Settings

_PACKAGE = "org.apache.hadoop.hdfs.server"
# How to start a JVM of that name.
Java = Callable[[str], list[str]]


class Hdfs:
    def __init__(self, directory: Path, settings: Settings) -> None:
        self._settings = settings
        self._home = directory / "data" / "hdfs"
        self._name_node = Daemon(directory, "namenode")
        self._data_node = Daemon(directory, "datanode")

    @property
    def url(self) -> str:
        return f"hdfs://127.0.0.1:{self._settings.ports['namenode']}"

    @property
    def properties(self) -> dict[str, object]:
        servers = ["namenode.http-address", "datanode.address"]
        servers += ["datanode.ipc.address", "datanode.http.address"]
        return {
            "fs.defaultFS": self.url,
            "hbase.rootdir": f"{self.url}/hbase",
            "hbase.fs.tmp.dir": "/staging",
            "dfs.namenode.name.dir": (self._home / "names").as_uri(),
            "dfs.datanode.data.dir": (self._home / "blocks").as_uri(),
            **{f"dfs.{server}": "127.0.0.1:0" for server in servers},
            "dfs.datanode.hostname": "localhost",
            "dfs.replication": 1,
            "dfs.namenode.edits.noeditlogchannelflush": "true",
            # Most of the time that it takes to recover a dead server's log.
            "dfs.heartbeat.interval": 1,
            "hbase.lease.recovery.first.timeout": 1500,
        }

    def start(self, java: Java, configuration: Path) -> None:
        """The configuration is on the class path, and has the properties."""
        for application in ["hdfs", "datanode", "static"]:
            (configuration / "webapps" / application).mkdir(parents=True, exist_ok=True)
        name_node = [*java("namenode"), f"{_PACKAGE}.namenode.NameNode"]
        if not self._home.exists():
            run([*name_node, "-format"])
        self._name_node.start(name_node)
        self._data_node.start([*java("datanode"), f"{_PACKAGE}.datanode.DataNode"])
        self._name_node.wait_until(lambda: is_listening(self._settings.ports["namenode"]))
