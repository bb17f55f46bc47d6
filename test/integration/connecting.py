"""What the tests of the ways into a cluster share."""

import socket
from contextlib import contextmanager

import psycopg
import pytest

from cluster.certificates import KEYSTORE_PASSWORD

HTTP = {"hbase.regionserver.thrift.http": "true", "hbase.thrift.support.proxyuser": "true"}


def https(certificate):
    return HTTP | {
        "hbase.thrift.ssl.enabled": "true",
        "hbase.thrift.ssl.keystore.store": certificate.with_suffix(".p12"),
        "hbase.thrift.ssl.keystore.type": "PKCS12",
        "hbase.thrift.ssl.keystore.password": KEYSTORE_PASSWORD,
    }


def map_user(db, server, role="PUBLIC", **options):
    clauses = ", ".join(f'"{name}" %s' for name in options)
    statement = f"CREATE USER MAPPING FOR {role} SERVER {server} OPTIONS ({clauses})"
    db.execute(statement, [str(value) for value in options.values()])
    return server


def assert_refused(db, server, cause, option):
    """A query and hbase_check both give the cause, and name the option to change.

    Nothing may be retried, since that would outlast the test.
    """
    db.execute(f"ALTER SERVER {server} OPTIONS (ADD retry_timeout '1h')")
    with pytest.raises(psycopg.Error) as raised:
        db.execute("SELECT hbase_regions(%s, 'hbase:acl')", [server])
    assert cause in str(raised.value)
    assert f'"{option}"' in raised.value.diag.message_hint
    findings = (
        "SELECT concat_ws(' ', item, detail, hint) FROM hbase_check(%s) WHERE status = 'error'"
    )
    said = [finding for (finding,) in db.execute(findings, [server])]
    assert any(cause in finding and f'"{option}"' in finding for finding in said), said


def connections_of(db, server):
    query = "SELECT DISTINCT tls, protection FROM hbase_connections() WHERE server = %s"
    return db.execute(query, [server]).fetchall()


@contextmanager
def silent_port():
    """It takes connections, and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"localhost:{listener.getsockname()[1]}"
