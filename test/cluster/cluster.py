"""One HBase and one PostgreSQL that knows it. All their state is in one directory."""

import os
import shlex
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cluster import security
from cluster.hbase import HBase
from cluster.jars import JAR
from cluster.postgres import Postgres
from cluster.processes import Daemon
from cluster.realm import SUPERUSER
from cluster.settings import BUILD, Settings

EXTENSION_BUILD = Path(os.environ.get("HBASE_FDW_BUILD", BUILD / "extension"))


class Cluster:
    def __init__(self, directory: Path, wanted: Settings | None = None) -> None:
        """One that exists keeps its settings, though it may gain region servers and a gateway."""
        self.directory = directory.resolve()
        self._settings_file = self.directory / "data" / "settings.json"
        self._jar_location_file = self.directory / "data" / "coprocessor_jar"
        wanted = wanted or Settings()
        saved = Settings.load(self._settings_file) if self._settings_file.exists() else wanted
        saved.region_servers = max(saved.region_servers, wanted.region_servers)
        saved.with_thrift |= wanted.with_thrift
        self.settings = saved
        self.hbase = HBase(self.directory, saved)
        self.postgres = Postgres(self.directory, saved)

    @property
    def jar_location(self) -> str:
        return self._jar_location_file.read_text()

    @property
    def gateways(self) -> str:
        return (
            f"localhost:{self.hbase.port(self.hbase.gateway)}" if self.settings.with_thrift else ""
        )

    @property
    def environment(self) -> dict[str, str]:
        return self.postgres.environment | {
            "HBASE_FDW_CLUSTER": str(self.directory),
            "HBASE_FDW_HOSTS": self.hbase.hosts,
            "HBASE_FDW_GATEWAYS": self.gateways,
            "HBASE_FDW_JAR": self.jar_location,
        }

    def up(self) -> None:
        """Starts whatever is not running, and installs what has been built."""
        self.start_servers()
        self._deploy(JAR)
        self.install_extension(EXTENSION_BUILD)

    def start_servers(self) -> None:
        if not self._settings_file.exists():
            shutil.rmtree(self.directory, ignore_errors=True)
            self._settings_file.parent.mkdir(parents=True)
        self.settings.assign_ports()
        self.settings.save(self._settings_file)
        self.hbase.start()
        self.postgres.start(self.hbase.realm.environment if self.settings.secured else {})

    def install_jar(self, jar: Path) -> None:
        self._deploy(jar)
        self._define_server()

    def _deploy(self, jar: Path) -> None:
        with self.hbase.tool() as tool:
            self.hbase.wait_until_ready(tool)
            self._jar_location_file.write_text(self.hbase.deploy(jar, tool))
        exports = [f"{name}={shlex.quote(value)}" for name, value in self.environment.items()]
        exports.append(f'PATH={shlex.quote(str(self.postgres.programs))}:"$PATH"')
        (self.directory / "env").write_text("".join(f"export {line}\n" for line in exports))

    def install_extension(self, cmake_build: Path) -> None:
        self.postgres.install_extension(cmake_build)
        self._define_server()

    def _define_server(self) -> None:
        common = {"coprocessor_jar": self.jar_location}
        servers = {"hbase": {"hosts": self.hbase.hosts}}
        if self.settings.with_thrift:
            servers["hbase_thrift"] = {"hosts": self.gateways, "transport": "thrift"}
        if self.settings.secured:
            common["auth"] = "kerberos"
            servers["hbase"]["master_principal"] = security.MASTER_PRINCIPAL
        for name, options in servers.items():
            self.postgres.define_server(name, common | options)
            if self.settings.secured:
                self.postgres.psql(
                    f"CREATE USER MAPPING IF NOT EXISTS FOR postgres SERVER {name}"
                    " OPTIONS (keytab :'keytab');",
                    keytab=str(self.hbase.realm.keytab(SUPERUSER)),
                )

    def down(self) -> None:
        """Stops every server and deletes the data. The logs stay until the next start."""
        self.postgres.server.stop()
        for pid_file in sorted(self.directory.glob("*.pid")):
            Daemon(self.directory, pid_file.stem).stop()
        shutil.rmtree(self.directory / "data", ignore_errors=True)
        (self.directory / "env").unlink(missing_ok=True)


@contextmanager
def running_cluster(
    directory: Path, settings: Settings, *, keep: bool = False
) -> Iterator[Cluster]:
    """A cluster that this process's environment points to, stopped however the block ends.

    With `keep`, it is left running, and a later call with the same settings uses it again.
    """
    endings = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
    for ending in endings:
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    earlier = Cluster(directory)
    if not keep or earlier.settings != settings:
        earlier.down()
    cluster = Cluster(directory, settings)
    try:
        cluster.up()
        os.environ.update(cluster.environment)
        os.environ["PATH"] = f"{cluster.postgres.programs}:{os.environ['PATH']}"
        yield cluster
    finally:
        if not keep:
            for ending in endings:
                signal.signal(ending, signal.SIG_IGN)
            cluster.down()
