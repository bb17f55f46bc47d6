"""The SQL of the README, and of the pages whose examples only show a form."""

import struct

import pytest
from docs_pages import DocsPage
from explaining import scan_node


@pytest.fixture
def orders(db, hbase_table):
    """A foreign table of the same name as its HBase table."""
    db.execute(
        f"""CREATE FOREIGN TABLE {hbase_table} (id int, status text) SERVER hbase
              OPTIONS (family 'd');
            SELECT hbase_create_table('{hbase_table}');
            INSERT INTO {hbase_table} VALUES (1, 'new'), (2, 'paid'), (3, 'paid')"""
    )
    return hbase_table


def test_the_readme_as_a_role_that_is_no_superuser(cluster, hbase, hbase_table, role, new_database):
    hbase.create_table(hbase_table)
    for number, (shop, status, price) in enumerate(
        [(7, "new", "10.00"), (7, "paid", "19.99"), (7, "paid", "5.01"), (8, "paid", "1.00")]
    ):
        key = struct.pack(">iqq", shop, 1_700_000_000_000, number)
        cells = {"status": status, "price": hbase.to_bytes("BigDecimal", price)}
        hbase.put(hbase_table, [(key, "d", name, value) for name, value in cells.items()])
    session = new_database()
    page = DocsPage(
        "README.md",
        {
            "rs1:16020, rs2": cluster.hbase.hosts,
            "hdfs:///hbase/lib/hbase_fdw-1.0.0.jar": cluster.jar_location,
            "orders": hbase_table,
            "analyst": role,
        },
    )
    page.run_sql("public", PGDATABASE=session.info.dbname)
    assert session.execute(
        "SELECT relowner::regrole::text FROM pg_class WHERE relname = %s", [hbase_table]
    ).fetchall() == [(role,)]


def test_connecting(role, new_database):
    """It only defines a server, which nothing then uses."""
    session = new_database()
    session.execute("CREATE EXTENSION hbase_fdw")
    DocsPage("docs/connecting.md", {"analyst": role}).run_sql(
        "public", PGDATABASE=session.info.dbname
    )
    assert session.execute("SELECT usename FROM pg_user_mappings").fetchall() == [(role,)]


def test_operating(db, orders):
    db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [orders])
    DocsPage("docs/operating.md", {"orders": orders}).run_sql(orders)
    assert scan_node(db, f"SELECT count(*) FROM {orders}")["Rows Sent"] == 1


def test_troubleshooting(orders):
    printed = DocsPage("docs/troubleshooting.md", {"orders": orders}).run_sql(orders)
    assert "HBase Operation: Aggregate" in printed


def test_the_column_cache(orders):
    printed = DocsPage("docs/column-cache.md", {"orders": orders}).run_sql(orders)
    assert "Rows Read: 3" in printed


def test_formats(hbase, hbase_table, db):
    hbase.create_table(hbase_table)
    DocsPage("docs/encodings.md", {"log_lines": hbase_table}).run_sql(hbase_table)
    moment = "2024-03-04 10:00+00"
    db.execute(f"INSERT INTO {hbase_table} VALUES ('k', '2024-03-04', %s, %s)", [moment, moment])
    assert {cell.qualifier: cell.value for cell in hbase.scan(hbase_table)} == {
        b"day": b"04/03/2024",
        b"created": b"20240304180000",
        b"logged": b"04/Mar/2024:10:00:00 +0000",
    }


def test_row_keys(db, hbase_table):
    db.execute("SELECT hbase_create_table('hbase', %s, '{d}')", [hbase_table])
    page = DocsPage("docs/row-keys.md", {"events": hbase_table})
    page.run_sql(hbase_table)
    db.execute(
        f"INSERT INTO {hbase_table} SELECT 'user' || i % 50, to_timestamp(i), 'click'"
        " FROM generate_series(1, 1000) i"
    )
    assert scan_node(db, page.code("sql").splitlines()[-1])["Rows Read"] == 10


def test_wide_rows(db, hbase, hbase_table):
    metrics = f"{hbase_table}_metrics"
    db.execute("SELECT hbase_create_table('hbase', %s, '{d,n}')", [hbase_table])
    db.execute("SELECT hbase_create_table('hbase', %s, '{a}')", [metrics])
    for key, tag in [("a", "tag_sale"), ("b", "tag_sale"), ("c", "tag_new")]:
        cells = [("d", "color", "red"), ("d", tag, ""), ("n", "views", struct.pack(">q", 21))]
        hbase.put(hbase_table, [(key, *cell) for cell in cells])
    hbase.put(metrics, [(struct.pack(">i", 1), "a", struct.pack(">h", 2), struct.pack(">q", 3))])
    page = DocsPage("docs/wide-rows.md", {"products": hbase_table, "metrics": metrics})
    assert "red | 42" in page.run_sql(hbase_table)
    assert db.execute("TABLE readings").fetchall() == [(1, 2, 3)]
    assert db.execute("SELECT family FROM cells").fetchall() == [("a",)]
