"""A PostgreSQL with its own installation tree, so the extension is installed nowhere else."""

import hashlib
import os
import pwd
import shutil
import signal
import subprocess
from functools import cache
from pathlib import Path

from cluster.processes import Daemon, run
from cluster.settings import BUILD, Settings

# PostgreSQL refuses to run as root. The one capability lets it reach a clone under /root.
_LEAVE_ROOT = [
    "setpriv",
    "--reuid=nobody",
    f"--regid={pwd.getpwnam('nobody').pw_gid}",
    "--clear-groups",
    "--securebits=+no_setuid_fixup",
    "--inh-caps=+dac_override",
    "--ambient-caps=+dac_override",
]
_AS_OWNER = _LEAVE_ROOT if os.geteuid() == 0 else []
_INITDB_OPTIONS = [
    "--username=postgres",
    "--auth=trust",
    "--encoding=UTF8",
    "--locale=C.UTF-8",
    "--no-sync",
]


@cache
def _installed(kind: str) -> Path:
    return Path(run([os.environ.get("PG_CONFIG", "pg_config"), f"--{kind}"]).strip())


class Postgres:
    def __init__(self, directory: Path, settings: Settings) -> None:
        self._settings = settings
        self._mirror = directory / "data" / "installation"
        self._data = directory / "data" / "postgres"
        self._script_digest = directory / "data" / "extension.sha256"
        self.server = Daemon(directory, "postgres", stop_signal=signal.SIGQUIT)

    @property
    def _tree(self) -> Path:
        """An installation under build/ is private already, and conda's cannot be moved."""
        return Path("/") if _installed("bindir").is_relative_to(BUILD) else self._mirror

    def _private(self, kind: str) -> Path:
        return self._tree / _installed(kind).relative_to("/")

    @property
    def programs(self) -> Path:
        return self._private("bindir")

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PGHOST": "127.0.0.1",
            "PGPORT": str(self._settings.ports["postgres"]),
            "PGUSER": "postgres",
            "PGDATABASE": "postgres",
        }

    def start(self, environment: dict[str, str]) -> None:
        if not (self._data / "PG_VERSION").exists():
            if self._tree == self._mirror:
                self._mirror_installation()
            run([*_AS_OWNER, self.programs / "initdb", self._data, *_INITDB_OPTIONS])
        parameters = {
            "listen_addresses": "127.0.0.1",
            "port": self._settings.ports["postgres"],
            # A socket's path may be too long under the clone, and must not be anywhere else.
            "unix_socket_directories": "",
            "fsync": "off",
            "timezone": "UTC",
        }
        if self._settings.tuned:
            parameters |= {"shared_buffers": "1GB", "max_wal_size": "4GB"}
        options = [f"--{name}={value}" for name, value in parameters.items()]
        self.server.start(
            [*_AS_OWNER, self.programs / "postgres", "-D", self._data, *options], **environment
        )
        self.server.wait_until(self._accepts_connections)
        for name in ["en-x-icu", "tr-x-icu"]:  # Stand-ins, if it was built without ICU.
            self.psql(
                f"""CREATE COLLATION IF NOT EXISTS pg_catalog."{name}" (locale = 'C.UTF-8')"""
            )

    def _accepts_connections(self) -> bool:
        command = [str(self.programs / "pg_isready"), "--quiet"]
        return subprocess.call(command, env=os.environ | self.environment) == 0

    def _mirror_installation(self) -> None:
        """Links to every file, but copies the programs that look for the rest beside themselves."""
        shutil.rmtree(self._mirror, ignore_errors=True)
        for kind in ["bindir", "pkglibdir", "sharedir"]:
            shutil.copytree(
                _installed(kind),
                self._private(kind),
                copy_function=os.symlink,
                ignore=shutil.ignore_patterns("hbase_fdw*", "bitcode", "man"),
                dirs_exist_ok=True,
            )
        for program in ["postgres", "initdb", "pg_ctl"]:
            (self.programs / program).unlink()
            shutil.copy(_installed("bindir") / program, self.programs)

    def psql(self, script: str, **variables: str) -> str:
        definitions = [f"--set={name}={value}" for name, value in variables.items()]
        options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=on", *definitions]
        return run([self.programs / "psql", *options], stdin=script, **self.environment)

    def install_extension(self, cmake_build: Path) -> None:
        """New sessions get the new library. A changed script drops all that uses the extension."""
        run(["cmake", "--install", cmake_build], DESTDIR=str(self._tree))
        scripts = sorted(self._private("sharedir").glob("extension/hbase_fdw--*.sql"))
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, scripts))).hexdigest()
        if not self._script_digest.exists() or self._script_digest.read_text() != digest:
            self.psql("DROP EXTENSION IF EXISTS hbase_fdw CASCADE;")
        self.psql("CREATE EXTENSION IF NOT EXISTS hbase_fdw;")
        self._script_digest.write_text(digest)

    def define_server(self, server: str, options: dict[str, str]) -> None:
        """Creates the server if need be, and sets these of its options."""
        self.psql(
            f"CREATE SERVER IF NOT EXISTS {server} FOREIGN DATA WRAPPER hbase_fdw"
            " OPTIONS (hosts :'hosts');",
            hosts=options["hosts"],
        )
        for name, value in options.items():
            self.psql(
                r"""
                SELECT format('ALTER SERVER %I OPTIONS (%s %I %L)', :'server',
                              CASE count(*) WHEN 0 THEN 'ADD' ELSE 'SET' END, :'name', :'value')
                FROM pg_foreign_server, pg_options_to_table(srvoptions)
                WHERE srvname = :'server' AND option_name = :'name' \gexec
                """,
                server=server,
                name=name,
                value=value,
            )
