"""Through the Endpoint, a user sees exactly what HBase's own Scan would show them."""

import psycopg
import pytest

from cluster.processes import wait_until

TOTALS = "SELECT count(*), sum(open), sum(secret) FROM guarded"
COLUMNS = "(key int, open int OPTIONS (family 'a'), secret int OPTIONS (family 'b'))"
WAYS = ["pushdown = require", "pushdown = off", "file_reader = off"]


@pytest.fixture
def user(db, hbase, hbase_table, create_server):
    """An HBase user with no rights, as whom the session reads the foreign table "guarded"."""
    db.execute("SELECT hbase_create_table('hbase', %s, '{a,b}', ARRAY['5'::bytea])", [hbase_table])
    hbase.put(hbase_table, [(str(row), "a", "open", "1") for row in range(6)])
    hbase.put(hbase_table, [(str(row), "b", "secret", "100") for row in range(3, 10)])
    hbase.flush(hbase_table)
    server = create_server()
    warm_the_cache(db, hbase_table)
    name = f"{hbase_table}_user"
    db.execute(f"CREATE USER MAPPING FOR PUBLIC SERVER {server} OPTIONS (user %s)", [name])
    db.execute(
        f"CREATE FOREIGN TABLE guarded {COLUMNS} SERVER {server} OPTIONS (table_name %s)",
        [hbase_table],
    )
    return name


def warm_the_cache(db, hbase_table):
    """As a superuser of HBase, with the very columns that the other user will ask for."""
    db.execute(
        f"CREATE FOREIGN TABLE unguarded {COLUMNS} SERVER hbase OPTIONS (table_name %s)",
        [hbase_table],
    )
    totals = TOTALS.replace("guarded", "unguarded")
    db.execute(totals)
    plan = db.execute(f"EXPLAIN ANALYZE {totals}").fetchall()
    assert "Rows From Cache: 10" in str(plan)


def wait_for_rights(db, query=TOTALS):
    def is_allowed():
        try:
            db.execute(query)
        except psycopg.errors.InsufficientPrivilege:
            return False
        return True

    wait_until(is_allowed, "the grant reaches the region servers")


def test_a_refused_user_gets_nothing(db, user):
    for way in WAYS:
        db.execute(f"RESET hbase_fdw.pushdown; SET hbase_fdw.{way}")
        for query in [
            TOTALS,
            "TABLE guarded",
            "TABLE guarded ORDER BY secret LIMIT 1",
            "ANALYZE guarded",
        ]:
            with pytest.raises(psycopg.errors.InsufficientPrivilege) as refusal:
                db.execute(query)
            assert user in str(refusal.value)


@pytest.mark.parametrize(
    ("grant", "totals"),
    [
        ({}, (10, 6, 700)),
        ({"family": "a"}, (6, 6, None)),
        ({"family": "b", "qualifier": "secret"}, (7, None, 700)),
    ],
)
def test_a_user_sees_only_what_is_granted(db, hbase, hbase_table, user, grant, totals):
    hbase.grant(user, "R", hbase_table, **grant)
    wait_for_rights(db)
    for way in WAYS:
        db.execute(f"RESET hbase_fdw.pushdown; SET hbase_fdw.{way}")
        assert db.execute(TOTALS).fetchone() == totals
        # A condition must not be able to test a hidden cell either.
        matches = db.execute("SELECT count(*) FROM guarded WHERE secret = 100").fetchone()
        assert matches == (7 if totals[2] else 0,)


def test_a_page_by_a_gateway_needs_the_right_to_exec_too(
    cluster, db, hbase, hbase_table, user, create_server
):
    hbase.set_attribute(hbase_table, "hbase.security.exec.permission.checks", "true")
    hbase.grant(user, "R", hbase_table)
    db.execute("SET hbase_fdw.pushdown = off")
    wait_for_rights(db)
    db.execute("SET hbase_fdw.pushdown = require")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="EXEC"):
        db.execute(TOTALS)
    with cluster.hbase.another_gateway(user=user) as (_, address):
        db.execute(
            f"CREATE FOREIGN TABLE by_gateway {COLUMNS}"
            f" SERVER {create_server(hosts=address, transport='thrift')} OPTIONS (table_name %s)",
            [hbase_table],
        )
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="EXEC"):
            db.execute(TOTALS.replace("guarded", "by_gateway"))
        hbase.grant(user, "RX", hbase_table)
        wait_for_rights(db, TOTALS.replace("guarded", "by_gateway"))
