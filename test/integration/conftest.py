"""Fixtures on the cluster that the environment names: `. build/cluster/env`, then run pytest."""

import os
import uuid
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
from psycopg import sql

from cluster.cluster import Cluster


@pytest.fixture(scope="session")
def cluster():
    if "HBASE_FDW_CLUSTER" not in os.environ:
        pytest.exit("These tests need a cluster: make cluster-up SERVERS=2 && . build/cluster/env")
    return Cluster(Path(os.environ["HBASE_FDW_CLUSTER"]))


@pytest.fixture(scope="session")
def hbase(cluster):
    """HBase's own Java client, as a superuser."""
    with cluster.hbase.tool() as tool:
        yield tool


@pytest.fixture
def unique_name():
    """A name of this test's own, for its schema, and to begin its HBase tables' names."""
    return f"test_{uuid.uuid4().hex[:12]}"


@pytest.fixture
def hbase_table(hbase, unique_name):
    """A name for an HBase table. Every table whose name begins with it is dropped afterwards."""
    yield unique_name
    for table in hbase.tables():
        if table.startswith(unique_name):
            hbase.drop_table(table)


@pytest.fixture
def connect(cluster, unique_name):
    """Opens autocommit sessions in this test's schema, which is dropped afterwards.

    Parameters are bound on the client, so they work in DDL and EXPLAIN too.
    """
    schema = sql.Identifier(unique_name)

    def open_session(**parameters):
        defaults = {
            "autocommit": True,
            "cursor_factory": psycopg.ClientCursor,
            "options": f"-c search_path={unique_name},public",
        }
        return psycopg.connect(**defaults | parameters)

    with open_session() as owner:
        owner.execute(sql.SQL("CREATE SCHEMA {}").format(schema))
    with ExitStack() as sessions:

        def open_for_test(**parameters):
            session = open_session(**parameters)
            sessions.callback(session.close)
            return session

        yield open_for_test
    with open_session() as owner:
        owner.execute(sql.SQL("DROP SCHEMA {} CASCADE").format(schema))


@pytest.fixture
def db(connect):
    return connect()


@pytest.fixture
def create_server(cluster, db, unique_name):
    """Creates a foreign server like "hbase" but for the given options; None leaves one out."""
    servers = []

    def create(**options):
        name = f"{unique_name}_{len(servers)}"
        options = {"hosts": cluster.hbase.hosts, "coprocessor_jar": cluster.jar_location} | options
        clauses = sql.SQL(", ").join(
            sql.SQL("{} {}").format(sql.Identifier(option), str(value))
            for option, value in options.items()
            if value is not None
        )
        statement = sql.SQL("CREATE SERVER {} FOREIGN DATA WRAPPER hbase_fdw OPTIONS ({})")
        db.execute(statement.format(sql.Identifier(name), clauses))
        servers.append(name)
        return name

    yield create
    db.close()
    with psycopg.connect() as owner:
        for name in servers:
            owner.execute(sql.SQL("DROP SERVER IF EXISTS {} CASCADE").format(sql.Identifier(name)))


@pytest.fixture
def role(db, create_server, unique_name):
    """A role that is no superuser. It is dropped while the session is still open."""
    db.execute(f"CREATE ROLE {unique_name}; GRANT ALL ON SCHEMA {unique_name} TO {unique_name}")
    yield unique_name
    db.execute(f"RESET ROLE; DROP OWNED BY {unique_name} CASCADE; DROP ROLE {unique_name}")


@pytest.fixture
def new_database(db, unique_name):
    """Opens a session in a new, empty database."""
    sessions = []

    def create():
        name = f"{unique_name}_{len(sessions)}"
        db.execute(f"CREATE DATABASE {name}")
        sessions.append(
            psycopg.connect(dbname=name, autocommit=True, cursor_factory=psycopg.ClientCursor)
        )
        return sessions[-1]

    yield create
    for number, session in enumerate(sessions):
        session.close()
        db.execute(f"DROP DATABASE {unique_name}_{number} WITH (FORCE)")


class RegionServers:
    def __init__(self, cluster, tool):
        self._hbase = cluster.hbase
        self._tool = tool
        self.by_port = {self._hbase.port(server): server for server in self._hbase.region_servers}

    def kill(self, port):
        self.by_port[port].stop()

    def restart(self, **options):
        """Starts the dead ones, and waits until every region is open again."""
        self._hbase.start(**options)
        self._hbase.wait_until_ready(self._tool)


@pytest.fixture
def region_servers(cluster, hbase, hbase_table):
    """Lets a test kill region servers. They are back before its tables are dropped."""
    servers = RegionServers(cluster, hbase)
    yield servers
    servers.restart()


@pytest.fixture(autouse=True)
def _no_region_server_dies(cluster, request):
    yield
    if "region_servers" not in request.fixturenames:
        for server in cluster.hbase.region_servers:
            server.require_running()
