"""Phoenix's own client and the wrapper read each other's rows.

PHOENIX_TABLES=60 tries more random tables.
"""

import os
from collections import Counter

import psycopg
import pytest
from docs_pages import DocsPage
from phoenix_tables import STORAGE, random_table

ROWS = 40


@pytest.fixture(scope="module")
def phoenix(cluster):
    if not cluster.settings.with_phoenix:
        pytest.skip("the cluster has no Phoenix; start a new one with make cluster-up PHOENIX=1")
    with cluster.hbase.phoenix() as peer:
        yield peer


@pytest.fixture
def schema(phoenix, unique_name):
    """A Phoenix schema of this test's own, whose tables are dropped afterwards."""
    name = unique_name.upper()
    yield name
    tables = f"SELECT TABLE_NAME FROM SYSTEM.CATALOG WHERE TABLE_SCHEM = '{name}'"
    for (table,) in phoenix.call("query", sql=f"{tables} AND TABLE_TYPE = 'u'")["rows"]:
        phoenix.call("execute", sql=f"DROP TABLE {name}.{table}")


def import_schema(db, schema):
    db.execute(
        f'IMPORT FOREIGN SCHEMA "{schema}" FROM SERVER hbase INTO {schema.lower()}'
        " OPTIONS (method 'phoenix')"
    )


def names(columns):
    return ", ".join(f'"{column.name}"' for column in columns)


def assert_same_rows(found, expected, context):
    """In any order. It shows only the values that differ, as the rows are wide."""

    def comparable(value):
        return tuple(map(comparable, value)) if isinstance(value, list | tuple) else value

    found, expected = Counter(map(comparable, found)), Counter(map(comparable, expected))
    extra, missing = list(found - expected), list(expected - found)
    if extra and missing:
        differences = (
            [
                (place, a, b)
                for place, (a, b) in enumerate(zip(extra[0], other, strict=True))
                if a != b
            ]
            for other in missing
        )
        pytest.fail(f"{context}: (place, found, expected) {min(differences, key=len)}")
    assert (extra, missing) == ([], []), context


class SharedTable:
    """A random table as Phoenix has it, as a foreign table, and as the heap table "heap"."""

    def __init__(self, phoenix, db, schema, table):
        self._phoenix = phoenix
        self._db = db
        self._table = table
        self.remote = f"{schema}.{table.name}"
        self.foreign = f'"{table.name}"'
        phoenix.call("execute", sql=table.definition(schema))
        import_schema(db, schema)
        db.execute(f"CREATE TABLE heap (LIKE {self.foreign})")

    def _run(self, statement, columns, rows):
        texts = [[c.to_text(v) for c, v in zip(columns, row, strict=False)] for row in rows]
        types = [column.type for column in columns]
        return self._phoenix.call("run", sql=statement, types=types, rows=texts)

    def upsert(self, columns, rows):
        places = ", ".join("?" * len(columns))
        self._run(f"UPSERT INTO {self.remote} ({names(columns)}) VALUES ({places})", columns, rows)

    def select(self, key=()):
        """What Phoenix finds, by the leading parts of a key."""
        columns = self._table.columns
        parts = list(zip(self._table.key, key, strict=False))
        tests = [f"{c.name} {'IS NULL' if value is None else '= ?'}" for c, value in parts]
        bound = [(column, value) for column, value in parts if value is not None]
        found = self._run(
            f"SELECT {names(columns)} FROM {self.remote} WHERE {' AND '.join(tests) or 'TRUE'}",
            [column for column, _ in bound],
            [[value for _, value in bound]],
        )
        return [[c.from_text(text) for c, text in zip(columns, row, strict=True)] for row in found]

    def insert(self, target, rows):
        values = ", ".join(f"({', '.join(['%s'] * len(row))})" for row in rows)
        self._db.execute(
            f"INSERT INTO {target} ({names(self._table.columns)}) VALUES {values}",
            [value for row in rows for value in row],
        )

    def assert_same_as_heap(self, query):
        foreign, heap = (
            self._db.execute(query.replace("$table", name)).fetchall()
            for name in (self.foreign, "heap")
        )
        assert_same_rows(foreign, heap, query)


def key_conditions(db, table):
    """Equalities on a prefix of a stored key, then a test of the next part; and each part alone."""
    parts = ", ".join(
        f'quote_literal("{part.name}") || \'::\' || pg_typeof("{part.name}")' for part in table.key
    )
    keys = db.execute(f"SELECT {parts} FROM heap ORDER BY {names(table.key)}").fetchall()
    for key in table.rng.sample(keys, 3):
        prefix = []
        for part, value in zip(table.key, key, strict=True):
            equality = f'"{part.name}" ' + (f"= {value}" if value else "IS NULL")
            operator = table.rng.choice(["<", "<=", ">", ">="])
            test = f'"{part.name}" ' + (f"{operator} {value}" if value else "IS NOT NULL")
            yield " AND ".join([*prefix, test])
            yield equality
            prefix.append(equality)
        yield " AND ".join(prefix)


def assert_reads_as_heap(db, table, shared):
    scalars = names(column for column in table.columns if not column.is_array)
    shared.assert_same_as_heap("TABLE $table")
    shared.assert_same_as_heap(f"SELECT DISTINCT {scalars} FROM $table")
    for condition in key_conditions(db, table):
        shared.assert_same_as_heap(f"SELECT {names(table.key)} FROM $table WHERE {condition}")
    order = ", ".join(f'"{part.name}"' + " DESC" * part.descending for part in table.key)
    shared.assert_same_as_heap(f"SELECT {names(table.key)} FROM $table ORDER BY {order} LIMIT 9")
    plan = db.execute(f"EXPLAIN ANALYZE SELECT DISTINCT {scalars} FROM {shared.foreign}")
    return "\n".join(line for (line,) in plan)


@pytest.mark.parametrize("number", range(int(os.environ.get("PHOENIX_TABLES", len(STORAGE)))))
def test_each_reads_what_the_other_wrote(db, hbase, phoenix, schema, number):
    table = random_table(number)
    print(table.definition(schema))
    shared = SharedTable(phoenix, db, schema, table)
    shared.upsert(table.columns, table.draw_rows(ROWS))
    # Columns that are left out have their defaults, and a row may have nothing but its marker.
    shared.upsert(table.key, table.draw_rows(3))
    shared.upsert(table.columns[: len(table.columns) // 2], table.draw_rows(3))
    theirs = shared.select()
    assert len(theirs) == ROWS + 6
    shared.insert("heap", theirs)

    assert_reads_as_heap(db, table, shared)
    db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [shared.remote])
    hbase.flush(shared.remote)
    plan = assert_reads_as_heap(db, table, shared)
    assert "HBase Operation: Aggregate" in plan
    assert "Rows Handed Back: 0" in plan
    assert "Rows From Scanner: 0" in plan
    assert f"Rows Read: {len(theirs)}" in plan

    ours = table.draw_rows(ROWS)
    ours[0][len(table.key) :] = [None] * len(table.cells)
    shared.insert(shared.foreign, ours)
    assert_same_rows(shared.select(), theirs + ours, "Phoenix's scan")
    keys = [row[: len(table.key)] for row in ours[:10]]
    lookups = [shared.select(key) for key in keys]

    # Were a key of ours spelt otherwise than Phoenix spells it, its row would now be there twice.
    shared.upsert(table.key, ours)
    assert len(shared.select()) == len(theirs + ours)
    for key, found, row in zip(keys, lookups, ours, strict=False):
        # Phoenix misses some keys with a NULL part even once it has written them itself.
        if None not in key or shared.select(key):
            assert_same_rows(found, [row], "Phoenix's lookup")


def test_a_table_with_a_phoenix_index_is_read_but_not_written(db, phoenix, schema):
    phoenix.call("execute", sql=f"CREATE TABLE {schema}.T (ID INTEGER PRIMARY KEY, CITY VARCHAR)")
    import_schema(db, schema)
    db.execute("""INSERT INTO "T" VALUES (1, 'Oslo')""")

    phoenix.call("execute", sql=f"CREATE LOCAL INDEX BY_CITY ON {schema}.T (CITY)")
    with pytest.raises(psycopg.errors.FeatureNotSupported, match=r"Phoenix index .*BY_CITY"):
        db.execute("""INSERT INTO "T" VALUES (2, 'Lima')""")
    assert db.execute('TABLE "T"').fetchall() == [(1, "Oslo")]

    phoenix.call("execute", sql=f"DROP INDEX BY_CITY ON {schema}.T")
    db.execute("""INSERT INTO "T" VALUES (2, 'Lima')""")
    answer = phoenix.call("query", sql=f"SELECT * FROM {schema}.T")
    assert answer["rows"] == [["1", "Oslo"], ["2", "Lima"]]


@pytest.mark.long
@pytest.mark.parametrize("index", ["INDEX", "LOCAL INDEX"])
def test_an_index_on_a_view_stops_writes_to_its_table(db, phoenix, schema, index):
    phoenix.call("execute", sql=f"CREATE TABLE {schema}.T (ID INTEGER PRIMARY KEY, CITY VARCHAR)")
    import_schema(db, schema)
    inner, outer = f"{schema}.V", f"{schema}_ELSEWHERE.W"
    phoenix.call("execute", sql=f"CREATE VIEW {inner} AS SELECT * FROM {schema}.T")
    phoenix.call("execute", sql=f"CREATE VIEW {outer} AS SELECT * FROM {inner}")
    try:
        db.execute("""INSERT INTO "T" VALUES (1, 'Oslo')""")
        phoenix.call("execute", sql=f"CREATE {index} BY_CITY ON {outer} (CITY)")
        with pytest.raises(psycopg.errors.FeatureNotSupported, match=rf"{outer}.*index .*BY_CITY"):
            db.execute("""INSERT INTO "T" VALUES (2, 'Lima')""")
        phoenix.call("execute", sql=f"DROP INDEX BY_CITY ON {outer}")
        db.execute("""INSERT INTO "T" VALUES (3, 'Rome')""")
        assert db.execute('TABLE "T" ORDER BY 1').fetchall() == [(1, "Oslo"), (3, "Rome")]
    finally:
        for view in outer, inner:
            phoenix.call("execute", sql=f"DROP VIEW {view}")


def test_the_example_in_the_docs(db, phoenix, schema):
    page = DocsPage("docs/origins/phoenix.md", {"SALES": schema})
    for statement in page.code("phoenix").split(";")[:-1]:
        phoenix.call("run", sql=statement, types=[], rows=[[]])
    try:
        page.run_sql(schema.lower())
    finally:
        db.execute(f'DROP SCHEMA IF EXISTS "{schema}" CASCADE')
    ours = f"SELECT STATUS, PRICE FROM {schema}.ORDERS WHERE REGION = 'eu' AND PRICE = 15"
    assert phoenix.call("query", sql=ours)["rows"] == [["new", "15"]]


def test_the_page_on_imports(db, hbase, hbase_table, phoenix, schema):
    create = "CREATE TABLE {}.ORDERS (ID INTEGER PRIMARY KEY, REGION VARCHAR, PRICE INTEGER)"
    phoenix.call("execute", sql=create.format(schema))
    upsert = f"UPSERT INTO {schema}.ORDERS VALUES (1, 'eu', 15)"
    phoenix.call("run", sql=upsert, types=[], rows=[[]])
    db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [f"{schema}.ORDERS"])
    visits = f"{hbase_table}_visits"
    hbase.create_table(hbase_table)
    hbase.put(hbase_table, [("1", "d", "status", "new")])
    hbase.create_table(visits, ["d", "t"])
    hbase.put(visits, [("home~2024-03-04", "t", "plan", "free")])
    names = {
        "SALES": schema,
        "orders": hbase_table,
        "visits": visits,
        "INTO public": f"INTO {hbase_table}",
    }
    assert "eu | 15" in DocsPage("docs/import.md", names).run_sql(hbase_table)
    assert db.execute(f"TABLE {hbase_table}").fetchall() == [("1", "new")]
    assert db.execute(f"SELECT site, tags FROM {visits}").fetchall() == [("home", {"plan": "free"})]
