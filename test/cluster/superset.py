"""The real Apache Superset, as a server beside the cluster, and its HTTP interface."""

import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any

from cluster.cluster import Cluster
from cluster.processes import ClusterError, Daemon, free_port, is_listening, run
from cluster.settings import BUILD

_PROGRAMS = BUILD / "superset" / "bin"


class Superset:
    def __init__(self, port: int, password: str) -> None:
        self._port = port
        self._headers = {"Content-Type": "application/json"}
        login = {"username": "admin", "password": password, "provider": "db"}
        token = self.call("security/login", login)["access_token"]
        self._headers["Authorization"] = f"Bearer {token}"

    def call(self, path: str, body: object = None) -> Any:
        """A POST, or without a body a GET."""
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body))
        with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
            connection.request(method, f"/api/v1/{path}", sent, self._headers)
            response = connection.getresponse()
            text = response.read()
        if response.status >= 300:
            raise ClusterError(f"Superset answered {path} with {response.status}: {text[:2000]!r}")
        return json.loads(text)


@contextmanager
def running_superset(cluster: Cluster) -> Iterator[Superset]:
    home = cluster.directory / "data" / "superset"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    settings = {
        "SECRET_KEY": secrets.token_hex(),
        "SQLALCHEMY_DATABASE_URI": f"sqlite:///{home / 'superset.db'}",
        "WTF_CSRF_ENABLED": False,
        "TALISMAN_ENABLED": False,
    }
    configuration = home / "superset_config.py"
    configuration.write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))
    environment = {
        "FLASK_APP": "superset",
        "PYTHONPATH": "",
        "SCARF_ANALYTICS": "false",
        "SUPERSET_CONFIG_PATH": str(configuration),
        "SUPERSET_HOME": str(home),
    }
    password = secrets.token_hex()
    administrator = [f"--{field}=admin" for field in ["username", "firstname", "lastname"]]
    administrator += ["--email=admin@localhost", f"--password={password}"]
    for step in [["db", "upgrade"], ["fab", "create-admin", *administrator], ["init"]]:
        run([_PROGRAMS / "superset", *step], **environment)
    port = free_port(reserved=cluster.settings.ports.values())
    server = Daemon(cluster.directory, "superset")
    try:
        server.start(
            [_PROGRAMS / "superset", "run", "--host=127.0.0.1", f"--port={port}"], **environment
        )
        server.wait_until(lambda: is_listening(port))
        yield Superset(port, password)
    finally:
        server.stop()
