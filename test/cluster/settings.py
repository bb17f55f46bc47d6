"""What a cluster is made of. It is saved with the cluster, so a restart keeps the same ports."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cluster.processes import free_port

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = REPOSITORY / "build"


@dataclass
class Settings:
    region_servers: int = 1
    region_server_heap_mb: int = 1024
    # For timing rather than testing: the optimizing compiler, large caches, no access control.
    tuned: bool = False
    with_phoenix: bool = False
    with_thrift: bool = False
    # Kerberos, TLS and visibility labels.
    secured: bool = False
    # The jar is then also on the servers' class path.
    with_hdfs: bool = False
    # The master's and region servers' Maven version and JVM, if not those of their clients.
    hbase_version: str | None = None
    java_8: str | None = None
    ports: dict[str, int] = field(default_factory=dict, compare=False)

    @property
    def region_server_names(self) -> list[str]:
        return [f"regionserver-{number}" for number in range(1, self.region_servers + 1)]

    def assign_ports(self) -> None:
        for name in [
            "postgres",
            "zookeeper",
            "master",
            "gateway",
            "kdc",
            "namenode",
            *self.region_server_names,
        ]:
            if name not in self.ports:
                self.ports[name] = free_port(reserved=self.ports.values())

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2))

    @staticmethod
    def load(path: Path) -> "Settings":
        return Settings(**json.loads(path.read_text()))
