"""The benchmark's queries. {table} stands for each system's table."""

from dataclasses import dataclass

from bench.data_sets import COLD, LINEITEM, LIVE, LOADED, ORDERS, DataSet


@dataclass(frozen=True)
class Query:
    name: str
    data_set: DataSet
    sql: str
    # Only where Phoenix's dialect differs.
    phoenix_sql: str | None = None
    # For a prepared statement: what to take its parameters from, in a row of the heap table, and
    # Phoenix's names for their types.
    parameters: tuple[tuple[str, str], ...] = ()
    # How many sets of those to draw. The heap table answers each.
    draws: int = 2000


def _by_status(limit: str) -> str:
    return (
        "SELECT status, count(*), sum(price), avg(quantity) FROM {table}"
        f" WHERE discount < {limit} GROUP BY status"
    )


COUNT = Query("count", ORDERS, "SELECT count(*) FROM {table}")
BY_STATUS = Query("by_status", ORDERS, _by_status("0.2"))
BY_MONTH = Query(
    "by_month",
    ORDERS,
    "SELECT date_trunc('month', created_at), status, sum(price * quantity), count(*)"
    " FROM {table} GROUP BY 1, 2",
    phoenix_sql="SELECT trunc(created_at, 'MONTH'), status, sum(price * quantity), count(*)"
    " FROM {table} GROUP BY trunc(created_at, 'MONTH'), status",
)
TOP_CUSTOMERS = Query(
    "top_customers",
    ORDERS,
    "SELECT customer_id, sum(price) FROM {table} GROUP BY customer_id"
    " ORDER BY sum(price) DESC NULLS LAST, customer_id LIMIT 10",
)
DISTINCT_CUSTOMERS = Query(
    "distinct_customers",
    ORDERS,
    "SELECT country, count(DISTINCT customer_id) FROM {table} GROUP BY country",
)
# Both have the parameters of TPC-H's validation run, with their dates worked out.
TPCH_Q1 = Query(
    "tpch_q1",
    LINEITEM,
    """SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
         sum(l_extendedprice * (1 - l_discount)),
         sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
         avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
       FROM {table} WHERE l_shipdate <= DATE '1998-09-02'
       GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""",
)
TPCH_Q6 = Query(
    "tpch_q6",
    LINEITEM,
    """SELECT sum(l_extendedprice * l_discount) FROM {table}
       WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
         AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""",
)
LIVE_BY_STATUS = Query("live_by_status", LIVE, BY_STATUS.sql)
COLD_BY_STATUS = Query("cold_by_status", COLD, BY_STATUS.sql)
NEW_CONSTANTS = Query("by_status_new_constant", ORDERS, _by_status("%s"))
POINT_LOOKUP = Query(
    "point_lookup",
    ORDERS,
    "SELECT * FROM {table} WHERE shop_id = %s AND created_at = %s AND order_id = %s",
    parameters=(("shop_id", "INTEGER"), ("created_at", "DATE"), ("order_id", "BIGINT")),
)
SHORT_RANGE = Query(
    "short_range",
    ORDERS,
    "SELECT * FROM {table} WHERE shop_id = %s AND created_at >= %s AND created_at < %s",
    parameters=(
        ("shop_id", "INTEGER"),
        ("date_trunc('day', created_at)", "DATE"),
        ("date_trunc('day', created_at) + '1 day'", "DATE"),
    ),
)
EXPORT = Query("export", ORDERS, "SELECT * FROM {table}")
# What a load must leave behind.
LOAD = Query(
    "load",
    LOADED,
    """SELECT shop_id, status, country, is_gift, count(*), min(created_at), max(created_at),
         sum(order_id), sum(customer_id), sum(quantity), sum(price), sum(discount),
         count(ship_date), max(ship_date), count(note), sum(length(note))
       FROM {table} GROUP BY 1, 2, 3, 4""",
)

SCANS = [COUNT, BY_STATUS, BY_MONTH, TOP_CUSTOMERS, DISTINCT_CUSTOMERS, TPCH_Q1, TPCH_Q6]
STATES = [LIVE_BY_STATUS, COLD_BY_STATUS]
LOOKUPS = [POINT_LOOKUP, SHORT_RANGE]
TRANSFERS = [EXPORT, LOAD]
QUERIES = {query.name: query for query in [*SCANS, *STATES, NEW_CONSTANTS, *LOOKUPS, *TRANSFERS]}
