"""Nearly all the grouping queries that BI tools write are grouped in the regions."""

import psycopg
import pytest

from differential.dashboards import loaded_orders, read_queries
from differential.pushdown import hbase_scans


@pytest.fixture(scope="module")
def orders(cluster):
    with loaded_orders(rows=20_000) as name:
        yield name


def is_pushed(session, query):
    """Every scan that ran sent groups or a top N, and handed back at most one row in twenty."""
    [[explained]] = session.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {query.sql}").fetchone()
    scans = [scan for scan in hbase_scans(explained["Plan"]) if scan["Actual Loops"]]
    operations = {scan["HBase Operation"] for scan in scans}
    read = sum(scan["Rows Read"] for scan in scans)
    handed_back = sum(scan["Rows Handed Back"] for scan in scans)
    return bool(scans) and operations <= {"Aggregate", "Top-N"} and handed_back <= read / 20


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kathmandu"])
@pytest.mark.parametrize(
    ("file_name", "least_share"), [("bi-queries.sql", 0.95), ("more-bi-queries.sql", 0.9)]
)
def test_grouping_queries_are_pushed(orders, file_name, least_share, zone):
    queries = [query for query in read_queries(file_name) if query.is_one_grouping_statement]
    options = f"-c search_path={orders}_remote,public -c TimeZone={zone}"
    with psycopg.connect(autocommit=True, options=options) as session:
        local = [query.name for query in queries if not is_pushed(session, query)]
    assert 1 - len(local) / len(queries) >= least_share, f"of {len(queries)}, not pushed: {local}"
