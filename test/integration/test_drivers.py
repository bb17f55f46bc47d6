"""The drivers that BI tools use: metadata, prepared statements, cursors and cancels."""

import threading
from contextlib import closing

import psycopg
import pytest
from twins import Twins

from cluster.java import JavaPeer
from cluster.settings import BUILD

pytestmark = pytest.mark.long

COLUMNS = ["id", "n", "label", "tags"]
# Each driver prepares a statement on the server, and PostgreSQL plans it once, after five runs.
LIMITS = range(12)
TOTAL = "SELECT sum(id) FROM {} WHERE n >= {}"
ENDLESS = "SELECT pg_sleep(60) FROM remote"
CANCELLED = "57014"


@pytest.fixture
def expected(db, hbase_table):
    Twins(db, hbase_table, rows=300)
    return {
        "columns": COLUMNS,
        "totals": [db.execute(TOTAL.format("heap", limit % 5)).fetchone()[0] for limit in LIMITS],
        "ids": list(range(1, 301)),
        "cancel": CANCELLED,
    }


def test_psycopg(connect, expected):
    session = connect(cursor_factory=psycopg.Cursor)
    session.execute("SET hbase_fdw.pushdown = require")
    seen = {"columns": [column.name for column in session.execute("TABLE remote").description]}
    seen["totals"] = [
        session.execute(TOTAL.format("remote", "%s"), [limit % 5]).fetchone()[0] for limit in LIMITS
    ]
    assert session.execute("SELECT FROM pg_prepared_statements").rowcount == 1
    with session.transaction(), session.cursor("streamed") as cursor:
        cursor.itersize = 7
        seen["ids"] = sorted(row_id for (row_id,) in cursor.execute("SELECT id FROM remote"))
    threading.Timer(0.5, session.cancel).start()
    with pytest.raises(psycopg.Error) as raised:
        session.execute(ENDLESS)
    assert seen | {"cancel": raised.value.sqlstate} == expected


def test_jdbc(db, unique_name, expected):
    [driver] = [
        jar
        for jar in (BUILD / "peers/phoenix.classpath").read_text().split(":")
        if "/postgresql-" in jar
    ]
    url = f"jdbc:postgresql://{db.info.host}:{db.info.port}/postgres?user=postgres&currentSchema={unique_name}"
    classes = f"{BUILD / 'peers/classes'}:{driver}:{(BUILD / 'peers/hbase.classpath').read_text()}"
    with JavaPeer(
        ["java", "-cp", classes, "hbasefdw.peers.JdbcPeer", url], BUILD / "jdbc.log"
    ) as jdbc:
        limits = [limit % 5 for limit in LIMITS]
        assert {
            "columns": jdbc.call("columns", schema=unique_name, table="remote"),
            "totals": jdbc.call("run_prepared", sql=TOTAL.format("remote", "?"), values=limits),
            "ids": sorted(jdbc.call("stream", sql="SELECT id FROM remote")),
            "cancel": jdbc.call("cancel", sql=ENDLESS),
        } == expected


def test_odbc(db, unique_name, expected):
    import pyodbc  # It needs a library that only the long tests install

    address = f"Server={db.info.host};Port={db.info.port};Database=postgres;Uid=postgres"
    with closing(
        pyodbc.connect(f"Driver={{PostgreSQL Unicode}};{address};UseDeclareFetch=1;Fetch=7")
    ) as session:
        cursor = session.cursor()
        cursor.execute(f"SET search_path = {unique_name}; SET hbase_fdw.pushdown = require")
        [table] = cursor.tables(schema=unique_name, tableType="FOREIGN TABLE").fetchall()
        seen = {
            "columns": [
                each.column_name for each in cursor.columns(table.table_name, schema=unique_name)
            ],
            "totals": [
                cursor.execute(TOTAL.format("remote", "?"), limit % 5).fetchval()
                for limit in LIMITS
            ],
            "ids": sorted(row.id for row in cursor.execute("SELECT id FROM remote")),
        }
        threading.Timer(0.5, cursor.cancel).start()
        with pytest.raises(pyodbc.Error) as raised:
            cursor.execute(ENDLESS)
    assert seen | {"cancel": raised.value.args[0]} == expected
