"""HBase's own Java client and the wrapper read each other's rows."""

import datetime as dt
import uuid
from decimal import Decimal

import pytest

INSTANT = dt.datetime(1969, 7, 20, 20, 17, 40, 123000, tzinfo=dt.UTC)
MILLIS = round(INSTANT.timestamp() * 1000)
TOKEN = uuid.UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")

# The column, its SQL type and value, and the Java types and values that make up its cell.
COLUMNS = [
    ("small", "smallint", -129, [("short", -129)]),
    ("medium", "integer", -(2**31), [("int", -(2**31))]),
    ("large", "bigint", 2**53 + 1, [("long", 2**53 + 1)]),
    ("single", "real", -1.5, [("float", -1.5)]),
    ("double", "double precision", 0.1, [("double", 0.1)]),
    ("price", "numeric(12,2)", Decimal("-123.40"), [("BigDecimal", "-123.40")]),
    ("wide", "numeric", Decimal("1" * 40 + ".5"), [("BigDecimal", "1" * 40 + ".5")]),
    ("flag", "boolean", True, [("boolean", "true")]),
    ("note", "text", "東京 😀", [("String", "東京 😀")]),
    ("label", "varchar(5)", "Größe", [("String", "Größe")]),
    ("code", "char(3)", "ab ", [("String", "ab ")]),
    ("blob", "bytea", b"\xff\x00", [("short", -256)]),
    ("day", "date", dt.date(1969, 12, 30), [("long", -2 * 86_400_000)]),
    ("local", "timestamp", INSTANT.replace(tzinfo=None), [("long", MILLIS)]),
    ("instant", "timestamptz", INSTANT, [("long", MILLIS)]),
    (
        "token",
        "uuid",
        TOKEN,
        [("long", (TOKEN.int >> 64) - 2**64), ("long", TOKEN.int % 2**64 - 2**64)],
    ),
]
NAMES = ", ".join(name for name, *_ in COLUMNS)
ROW = (-7, "ann", *(value for _, _, value, _ in COLUMNS))


@pytest.fixture
def java_cells(db, hbase, hbase_table):
    """Maps an empty table as "typed", and gives the cells that Java would write for ROW."""
    columns = ", ".join(f"{name} {sql_type}" for name, sql_type, *_ in COLUMNS)
    db.execute(
        f"CREATE FOREIGN TABLE typed (shop int, owner text, {columns}) SERVER hbase OPTIONS "
        "(table_name %s, family 'd', encoding 'binary', row_key '{shop}#{owner}')",
        [hbase_table],
    )
    db.execute("SELECT hbase_create_table('typed')")
    db.execute("SET TimeZone = 'Asia/Kathmandu'")
    key = hbase.to_bytes("int", -7) + b"#ann"
    return sorted(
        (key, "d", name.encode(), b"".join(hbase.to_bytes(*part) for part in parts))
        for name, _, _, parts in COLUMNS
    )


def test_we_read_what_java_wrote(db, hbase, hbase_table, java_cells):
    hbase.put(hbase_table, java_cells)
    assert db.execute("TABLE typed").fetchall() == [ROW]

    # Group keys are decoded in the region, and whole rows in the backend.
    grouped = f"SELECT DISTINCT shop, owner, {NAMES} FROM typed"
    assert db.execute(grouped).fetchall() == [ROW]
    plan = "\n".join(line for (line,) in db.execute("EXPLAIN ANALYZE " + grouped))
    assert "HBase Operation: Aggregate" in plan
    assert "Rows Handed Back: 0" in plan


def test_java_reads_what_we_wrote(db, hbase, hbase_table, java_cells):
    db.execute(f"INSERT INTO typed VALUES ({', '.join(['%s'] * len(ROW))})", ROW)
    assert [cell[:4] for cell in hbase.scan(hbase_table)] == java_cells


def test_the_text_encoding_is_what_the_shell_would_put(db, hbase, hbase_table):
    hbase.create_table(hbase_table)
    db.execute(
        'CREATE FOREIGN TABLE shell (id int, flag boolean, "Price" numeric, seen timestamptz) '
        "SERVER hbase OPTIONS (table_name %s, family 'd')",
        [hbase_table],
    )
    db.execute("SET TimeZone = 'Asia/Tokyo'")
    db.execute("INSERT INTO shell VALUES (-12, true, 1.50, %s)", [INSTANT])
    assert {(cell.row, cell.qualifier, cell.value) for cell in hbase.scan(hbase_table)} == {
        (b"-12", b"flag", b"true"),
        (b"-12", b"Price", b"1.50"),
        (b"-12", b"seen", b"1969-07-20 20:17:40.123+00"),
    }


@pytest.mark.parametrize("setting", ["pushdown = on", "pushdown = off", "file_reader = off"])
def test_a_row_exists_through_any_cell_of_a_mapped_family(db, hbase, hbase_table, setting):
    db.execute("SELECT hbase_create_table('hbase', %s, '{a,b,other}')", [hbase_table])
    hbase.put(
        hbase_table,
        [
            ("mapped", "a", "x", "1"),
            ("unmapped qualifier", "b", "z", "2"),
            ("unmapped family", "other", "x", "3"),
            ("deleted", "a", "x", "4"),
        ],
    )
    hbase.flush(hbase_table)
    hbase.delete(hbase_table, "deleted")
    db.execute(f"SET hbase_fdw.{setting}")
    db.execute(
        "CREATE FOREIGN TABLE two (key text, x int OPTIONS (family 'a'), "
        "y int OPTIONS (family 'b')) SERVER hbase OPTIONS (table_name %s)",
        [hbase_table],
    )
    db.execute(
        "CREATE FOREIGN TABLE keys (key text) SERVER hbase OPTIONS (table_name %s)", [hbase_table]
    )
    assert sorted(db.execute("SELECT key, x FROM two")) == [
        ("mapped", 1),
        ("unmapped qualifier", None),
    ]
    assert db.execute("SELECT count(*), count(x) FROM two").fetchone() == (2, 1)
    assert db.execute("SELECT count(*) FROM keys").fetchone() == (3,)
