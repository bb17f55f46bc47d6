"""What PostgreSQL 16, 17 and 18 added works on a foreign table as on a heap table."""

import os

import pytest
from twins import Twins


@pytest.fixture
def since(db):
    def require(version):
        if db.info.server_version < version * 10000:
            pytest.skip(f"it is new in PostgreSQL {version}")

    return require


@pytest.fixture
def twins(db, hbase_table):
    return Twins(db, hbase_table)


def assert_succeeds(outcome):
    assert not isinstance(outcome, str), f"the heap table raised {outcome}"


def test_the_server_is_the_one_meant(db):
    assert db.info.server_version // 10000 == int(os.environ["MAJOR"])


def test_new_aggregates_and_spellings(since, twins):
    since(16)
    for statement in [
        "SELECT n::text IS JSON, count(*) FROM $t GROUP BY 1",
        "SELECT count(*) FILTER (WHERE label IS JSON SCALAR), sum(n) FROM $t",
        "SELECT JSON_OBJECT('n': n + 1 RETURNING text), count(*) FROM $t GROUP BY 1",
        "SELECT n, any_value(n + 1), count(DISTINCT label) FROM $t GROUP BY 1",
        "SELECT n, string_agg(label, ',' ORDER BY id), array_agg(n) FROM $t GROUP BY 1",
        "SELECT sum(replace('1_0x', 'x', n::text)::int), max(('0x' || id)::bigint) FROM $t",
    ]:
        assert_succeeds(twins.agree_on(statement))


@pytest.mark.parametrize(
    "expression",
    [
        "extract(week FROM id * interval '3 days')",
        "extract(quarter FROM (id - 15) * interval '1 mon')",
        "CASE n WHEN 1 THEN timestamp 'infinity' ELSE '2024-01-01' END - timestamp '2023-01-01'",
    ],
)
def test_a_value_that_depends_on_the_version(db, twins, expression):
    query = f"SELECT id, format('%s', {expression}) FROM $t GROUP BY id, {expression}"
    outcome = twins.agree_on(query)
    if db.info.server_version >= 180000:
        assert_succeeds(outcome)


def test_infinite_intervals(db, since, twins):
    since(17)
    for table in ["heap", "remote"]:
        db.execute(f"ALTER TABLE {table} ADD span interval")
    for statement in [
        "UPDATE $t SET span = n * interval '1 mon -1 day 1 s'",
        "UPDATE $t SET span = 'infinity' WHERE id IN (1, 2) RETURNING id",
        "UPDATE $t SET span = '-infinity' WHERE id = 3",
    ]:
        for table in ["heap", "remote"]:
            db.execute(statement.replace("$t", table))
    for statement in [
        "SELECT n, sum(span)::text, avg(span)::text, max(span)::text FROM $t GROUP BY 1",
        "SELECT span::text, count(*) FROM $t GROUP BY span",
        "SELECT count(*) FROM $t WHERE span < 'infinity'",
        "SELECT count(*) FROM $t WHERE span IN ('-infinity', '1 mon -1 day 1 s')",
        "SELECT max(interval 'infinity' - n * interval '1 day')::text FROM $t",
        "SELECT sum(CASE id WHEN 7 THEN interval '-infinity' ELSE '1 s' END)::text FROM $t",
        "SELECT max(extract(epoch FROM span)) FROM $t",
    ]:
        assert_succeeds(twins.agree_on(statement))
    assert twins.agree_on("SELECT sum(span) FROM $t") == "22008"


@pytest.mark.parametrize("pushdown", ["on", "off"])
def test_hive_has_no_infinite_interval(db, hbase, hbase_table, pushdown):
    db.execute(
        f"""CREATE FOREIGN TABLE spans (k text, span interval) SERVER hbase
              OPTIONS (table_name '{hbase_table}', family 'd', encoding 'hive');
            SELECT hbase_create_table('spans'); SET hbase_fdw.pushdown = {pushdown}"""
    )
    hbase.put(hbase_table, [("a", "d", "span", "infinity")])
    assert db.execute("SELECT count(*), count(span) FROM spans").fetchall() == [(1, 0)]


def test_returning_old_and_new(since, twins):
    since(18)
    for statement in [
        "UPDATE $t SET n = 9 WHERE id < 5 RETURNING old.n, new.n, old.label, new.tags",
        "UPDATE $t SET label = 'x' WHERE id = 6 RETURNING old::text, new::text",
        "DELETE FROM $t WHERE id > 25 RETURNING old.label, new.label",
        "INSERT INTO $t VALUES (50, 1) RETURNING old.n, new.n",
    ]:
        assert_succeeds(twins.run(statement))


def test_a_virtual_column_has_no_cell(db, hbase, hbase_table, since, twins):
    since(18)
    for table in ["heap", "remote"]:
        db.execute(f"ALTER TABLE {table} ADD twice int GENERATED ALWAYS AS (n * 2) VIRTUAL")
    for statement in [
        "INSERT INTO $t VALUES (50, 4) RETURNING twice",
        "SELECT twice, count(*) FROM $t WHERE twice > 2 GROUP BY 1",
        "UPDATE $t SET label = 'x' WHERE id < 9 RETURNING twice",
        "UPDATE $t SET n = twice, id = id + 100 WHERE id = 11 RETURNING twice",
        "DELETE FROM $t WHERE id < 4 RETURNING twice",
    ]:
        assert_succeeds(twins.run(statement))
    db.execute("ANALYZE remote")
    assert b"twice" not in {cell.qualifier for cell in hbase.scan(hbase_table)}
    assert db.execute("SELECT * FROM hbase_check_table('remote')").fetchall() == []


def test_an_abbreviation_in_a_cell_does_not_depend_on_the_session(db, hbase, hbase_table):
    db.execute(
        f"""CREATE FOREIGN TABLE moments (k text, at timestamptz) SERVER hbase
              OPTIONS (table_name '{hbase_table}', family 'd');
            SELECT hbase_create_table('moments')"""
    )
    hbase.put(hbase_table, [("a", "d", "at", "2024-01-01 12:00 CST")])
    literal = "SELECT timestamptz '2024-01-01 12:00 CST'"
    under_utc = db.execute(literal).fetchall()
    db.execute("SET TimeZone = 'Asia/Shanghai'")
    in_shanghai = db.execute(literal).fetchall()
    assert db.execute("SELECT at FROM moments").fetchall() == under_utc
    assert db.execute(literal).fetchall() == in_shanghai
