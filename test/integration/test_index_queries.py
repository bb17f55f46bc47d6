"""A query that goes by an index has a heap table's answer, and reads few rows."""

import random
from itertools import product

import pytest
from docs_pages import DocsPage
from explaining import scan_node
from indexed import Indexed
from psycopg import errors

LONG = "x" * 256
TEXTS = ["", " ", "a", "a ", "a\x01", "ab", "é", LONG, f"{LONG}a", f"{LONG}b", f"{LONG[1:]}é"]
VALUES = {
    "bigint": [-(2**63), -256, -1, 0, 1, 255, 256, 65536, 2**63 - 1],
    "float8": ["-Infinity", "-1e300", "-1", "-0", "0", "5e-324", "0.1", "Infinity", "NaN"],
    "real": ["-1.5", "-0", "0", "0.1", "3e38", "NaN"],
    "numeric": ["-1e400", "-0.1", "0", "0.00", "1e-400", "1", "1.0", f"1.{'0' * 20}1", "1e400"],
    'text COLLATE "C"': TEXTS,
    'char(3) COLLATE "C"': ["", "a", "a\x01", "a b", "ab"],
    "bytea": [b"", b"\0", b"\0\0", b"\0\1", b"\0\xff", b"\1", b"\xff", b"\xff\xff\0"],
    "boolean": ["false", "true"],
    "date": ["1900-01-01", "1999-12-31", "2000-01-01", "2024-02-29"],
    "timestamptz": ["1960-01-01 00:00Z", "2000-01-01 00:00Z", "2024-01-01 10:00:00.001Z"],
    "uuid": [f"{digit * 8}-0000-0000-0000-000000000000" for digit in "078f"],
}


def test_every_type_and_comparison(db, hbase_table):
    columns = "k int, " + ", ".join(f"c{i} {kind}" for i, kind in enumerate(VALUES))
    table = Indexed(db, hbase_table, columns, splits="{}")
    db.execute(f"CREATE TABLE heap ({columns})")
    for row in range(12):
        values = [each[row] if row < len(each) else None for each in VALUES.values()]
        db.execute(f"INSERT INTO heap VALUES (%s{', %s' * len(values)})", [row, *values])
    db.execute("INSERT INTO t TABLE heap")
    for i, kind in enumerate(VALUES):
        table.create(f"c{i}")
        literals = db.execute(f"SELECT quote_literal(c{i}) FROM heap WHERE c{i} IS NOT NULL")
        literals = [literal for (literal,) in literals]
        for literal, operator in product(literals, ["=", "<", "<=", ">", ">="]):
            query = f"SELECT k FROM {{}} WHERE c{i} {operator} {literal} ORDER BY k"
            found = [db.execute(query.format(name)).fetchall() for name in ["t", "heap"]]
            assert found[0] == found[1], query
            # PostgreSQL rewrites a comparison with a boolean, and no double is near these numerics.
            if operator == "=" and kind != "boolean" and len(literal) < 400:
                assert table.node(query.format("t"))["Rows Read"] <= 6, query
        db.execute("SELECT hbase_drop_index('t', 'i')")


@pytest.fixture
def shops(db, hbase_table):
    """Half of the rows are there before the index is."""
    columns = 'k int, shop int, name text COLLATE "C", day int, price int'
    table = Indexed(db, hbase_table, columns)
    db.execute(
        f"CREATE TABLE heap ({columns}); INSERT INTO heap SELECT i, nullif(i % 200, 0),"
        " nullif('n' || i % 7, 'n0'), nullif(i % 11, 0), i FROM generate_series(1, 4000) i;"
        " INSERT INTO t SELECT * FROM heap WHERE k % 3 = 0"
    )
    table.create("shop", "name", "day")
    db.execute("INSERT INTO t SELECT * FROM heap WHERE k % 3 <> 0")
    return table


def test_conditions_on_several_columns(shops):
    draw = random.Random(7)

    def condition():
        shop, name, day = draw.randrange(200), f"'n{draw.randrange(8)}'", draw.randrange(12)
        shops_of = [f"= {shop}", f"IN ({shop}, 3, NULL)", f"BETWEEN {shop} AND {shop + 2}"]
        names = [f"= {name}", f"< {name}", f">= {name}", "LIKE 'n%'", f"LIKE {name}", "IS NULL"]
        days = [f"= {day}", f"> {day}", f"<= {day}", f"<> {day}", "IS NULL"]
        later = [f"name {draw.choice(names)}", f"day {draw.choice(days)}", "k > 2000"]
        return " AND ".join(
            [f"shop {draw.choice(shops_of)}", *draw.sample(later, draw.randrange(4))]
        )

    for _ in range(150):
        either = " OR ".join(f"({condition()})" for _ in range(draw.randint(1, 2)))
        assert shops.agrees_with_heap(f"SELECT * FROM $t WHERE {either}")["Rows Read"] <= 120
    whole = "SELECT * FROM $t WHERE shop = 8 AND name = 'n1' AND day > 0"
    assert shops.agrees_with_heap(whole)["Rows Read"] == 2


def test_aggregates_joins_and_changes_use_it(db, shops):
    db.execute("CREATE TABLE few AS VALUES (7), (8), (8), (NULL), (999); ANALYZE few")
    db.execute("RESET enable_seqscan")
    for query, operation, rows in [
        ("SELECT * FROM $t WHERE shop = 7", "Index Scan", 20),
        ("SELECT day, sum(price) FROM $t WHERE shop = 7 GROUP BY 1", "Aggregate", 20),
        ("SELECT k FROM $t WHERE shop = 7 ORDER BY price DESC LIMIT 2", "Top-N", 20),
    ]:
        node = shops.agrees_with_heap(query)
        assert (node["HBase Operation"], node["Rows Read"]) == (operation, rows)

    db.execute("SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off")
    for query in [
        "SELECT column1, k FROM few LEFT JOIN $t ON shop = column1",
        "SELECT k FROM $t WHERE shop IN (TABLE few)",
        "SELECT column1, sum(price) FROM few JOIN $t ON shop = column1 AND column1 < 8 GROUP BY 1",
    ]:
        assert shops.agrees_with_heap(query)["Rows Read"] <= 60

    change = "UPDATE {} SET shop = shop + 1 WHERE shop BETWEEN 7 AND 9"
    assert "Index Scan" in str(db.execute(f"EXPLAIN {change.format('t')}").fetchall())
    assert [db.execute(change.format(name)).rowcount for name in ["t", "heap"]] == [60, 60]
    shops.agrees_with_heap("SELECT * FROM $t WHERE shop IN (7, 10)")


@pytest.mark.usefixtures("shops")
def test_a_scan_is_chosen_where_it_is_cheaper_or_needed(db):
    db.execute("RESET enable_seqscan")
    for condition in [
        "shop > 7",
        "shop IS NULL",
        "day = 3",
        "shop = 7 OR day = 3",
        "k = 7 AND shop = 7",
    ]:
        assert "Index" not in scan_node(db, f"SELECT * FROM t WHERE {condition}")
    for setting in ["enable_indexscan", "hbase_fdw.pushdown"]:
        db.execute(f"SET {setting} = off")
        assert "Index" not in scan_node(db, "SELECT * FROM t WHERE shop = 7")
        db.execute(f"RESET {setting}")


def test_only_columns_that_decode_alike_share_it(db, hbase_table, shops):
    for name, kind in [("alike", "int"), ("other", "text")]:
        db.execute(
            f"CREATE FOREIGN TABLE {name} (k int, store {kind} OPTIONS (qualifier 'shop'))"
            " SERVER hbase OPTIONS (table_name %s, family 'd')",
            [hbase_table],
        )
    assert shops.node("SELECT k FROM alike WHERE store = 7")["Rows Sent"] == 20
    assert "Index" not in scan_node(db, "SELECT k FROM other WHERE store = '7'")


def test_key_parts_and_defaults_cover_every_row(db, hbase, hbase_table):
    columns = "k int, part int, level int OPTIONS (if_missing '0'), note text"
    table = Indexed(db, hbase_table, columns, options=", row_key '{k}|{part}'")
    for stage, (indexed, condition) in enumerate([("part", "part = 7"), ("level", "level = 0")]):
        table.create(indexed)
        hbase.put(hbase_table, [(f"{stage}|7", "d", "note", "x")])
        assert table.keys(condition) == list(range(stage + 1))
        db.execute("SELECT hbase_drop_index('t', 'i')")


def test_a_value_that_does_not_decode_is_met_as_by_a_scan(db, hbase, hbase_table):
    table = Indexed(db, hbase_table, "k int, n numeric")
    table.create("n")
    hbase.put(hbase_table, [("1", "d", "n", "7"), ("2", "d", "n", " 7 "), ("3", "d", "n", "NaN")])
    assert table.keys("n = 7") == [1, 2]
    assert table.keys("n > 7") == [3]
    hbase.put(hbase_table, [("4", "d", "n", b"\xff")])
    with pytest.raises(errors.DataError, match='could not decode column "n"'):
        db.execute("SELECT k FROM t WHERE n = 7")
    db.execute("ALTER FOREIGN TABLE t OPTIONS (on_error 'set_null')")
    assert table.keys("n = 7") == [1, 2]
    assert table.verify() == []


@pytest.mark.usefixtures("db")
def test_the_manuals_page(hbase_table):
    DocsPage("docs/indexes.md", {"stock": hbase_table}).run_sql(hbase_table)
