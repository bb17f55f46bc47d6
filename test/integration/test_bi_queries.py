"""The queries that BI tools write give a heap table's answers, however they are run."""

import psycopg
import pytest

from differential.dashboards import loaded_orders, read_queries

QUERIES = read_queries("bi-queries.sql") + read_queries("more-bi-queries.sql")


@pytest.fixture(scope="module")
def orders(cluster):
    with loaded_orders(rows=20_000) as name:
        yield name


def answer(session, query):
    """Each statement's rows, as text. The data's floats add up exactly, so nothing may differ."""
    results = []
    for statement in session.execute(query.sql).results():
        result = statement.pgresult
        fields = range(result.nfields)
        rows = [[result.get_value(row, field) for field in fields] for row in range(result.ntuples)]
        results.append(rows if query.is_ordered else sorted(rows, key=repr))
    return results


def wrong_queries(orders, settings):
    def connect(side):
        options = f"-c search_path={orders}_{side},public -c TimeZone=UTC -c {settings}"
        return psycopg.connect(autocommit=True, options=options)

    with connect("heap") as heap, connect("remote") as remote:
        return [query.name for query in QUERIES if answer(remote, query) != answer(heap, query)]


@pytest.mark.parametrize(
    "setting",
    [
        "hbase_fdw.pushdown=on",
        pytest.param("hbase_fdw.pushdown=off", marks=pytest.mark.long),
        "hbase_fdw.file_reader=off",
        "hbase_fdw.column_cache=off",
        "TimeZone=America/New_York",
        "TimeZone=Asia/Kathmandu",
    ],
)
def test_answers_are_the_heap_tables(orders, setting):
    assert wrong_queries(orders, setting) == []


def test_answers_are_the_same_without_the_coprocessor(orders, db):
    db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [orders])
    try:
        assert wrong_queries(orders, "hbase_fdw.pushdown=on") == []
    finally:
        db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [orders])
