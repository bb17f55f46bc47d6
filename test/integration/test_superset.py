"""Apache Superset finds the foreign tables, and the queries of its charts run in the regions."""

import os

import psycopg
import pytest
from explaining import scan_node

from cluster.superset import running_superset
from differential.dashboards import loaded_orders

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]


def metric(aggregate, column):
    return {
        "expressionType": "SIMPLE",
        "aggregate": aggregate,
        "column": {"column_name": column},
        "label": f"{aggregate} of {column}",
    }


def time_axis(grain):
    return {
        "columnType": "BASE_AXIS",
        "expressionType": "SQL",
        "sqlExpression": "created_at",
        "label": "created_at",
        "timeGrain": grain,
    }


TOTAL = metric("SUM", "price")
CHARTS = {
    "grouped": {"columns": ["status", "country"], "metrics": ["count", TOTAL]},
    "top ten": {
        "columns": ["shop_id"],
        "metrics": [TOTAL],
        "orderby": [[TOTAL, False]],
        "row_limit": 10,
    },
    "big number": {"metrics": [metric("COUNT_DISTINCT", "customer_id"), metric("AVG", "quantity")]},
    "time series": {"columns": [time_axis("P1M"), "status"], "metrics": [TOTAL]},
    "time series in a range": {
        "columns": [time_axis("P1W")],
        "metrics": [metric("MAX", "discount")],
        "filters": [
            {"col": "created_at", "op": "TEMPORAL_RANGE", "val": "2024-01-01 : 2024-07-01"}
        ],
    },
    "filtered": {
        "columns": ["country"],
        "metrics": [TOTAL],
        "filters": [
            {"col": "status", "op": "IN", "val": ["paid", "shipped"]},
            {"col": "quantity", "op": ">", "val": 3},
            {"col": "note", "op": "LIKE", "val": "Note 1%"},
            {"col": "ship_date", "op": "IS NOT NULL"},
        ],
    },
}


@pytest.fixture(scope="module")
def schemas():
    with loaded_orders(rows=20_000) as name:
        yield {side: f"{name}_{side}" for side in ["heap", "remote"]}


@pytest.fixture(scope="module")
def superset(cluster):
    with running_superset(cluster) as server:
        yield server


@pytest.fixture(scope="module")
def database(superset):
    address = "postgresql+psycopg2://{PGUSER}@{PGHOST}:{PGPORT}/{PGDATABASE}".format_map(os.environ)
    return superset.call("database/", {"database_name": "hbase", "sqlalchemy_uri": address})["id"]


@pytest.fixture(scope="module")
def data_sets(superset, database, schemas):
    # On SQLite, no two of Superset's data sets may have one name.
    with psycopg.connect() as session:
        session.execute(f"ALTER TABLE {schemas['heap']}.orders RENAME TO copies")
    return [
        superset.call(
            "dataset/", {"database": database, "schema": schemas[side], "table_name": table}
        )
        for side, table in [("heap", "copies"), ("remote", "orders")]
    ]


def test_it_finds_the_table_and_its_columns(superset, database, schemas, data_sets):
    tables = superset.call(f"database/{database}/tables/?q=(schema_name:{schemas['remote']})")
    assert {table["value"] for table in tables["result"]} == {"orders", "shops"}
    heap, remote = (
        {column["column_name"]: column["type_generic"] for column in each["data"]["columns"]}
        for each in data_sets
    )
    assert remote == heap != {}


@pytest.mark.parametrize("chart", CHARTS)
def test_a_chart_is_pushed_down_and_right(db, superset, data_sets, chart):
    request = {"force": True, "queries": [CHARTS[chart]]}
    heap, remote = (
        superset.call("chart/data", request | {"datasource": {"id": each["id"], "type": "table"}})[
            "result"
        ][0]
        for each in data_sets
    )
    assert sorted(map(repr, remote["data"])) == sorted(map(repr, heap["data"])) != []
    scan = scan_node(db, remote["query"])
    assert scan["HBase Operation"] == "Aggregate"
    assert "Kept Local" not in scan
    assert scan["Rows Handed Back"] == 0
