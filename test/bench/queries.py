"""The benchmark's queries. {orders} stands for each system's table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Query:
    sql: str
    # Only where Phoenix's dialect differs.
    phoenix_sql: str | None = None


QUERIES = {
    "count": Query("SELECT count(*) FROM {orders}"),
    "by_status": Query(
        "SELECT status, count(*), sum(price), avg(quantity) FROM {orders}"
        " WHERE discount < 0.2 GROUP BY status"
    ),
    "by_month": Query(
        "SELECT date_trunc('month', created_at), status, sum(price * quantity), count(*)"
        " FROM {orders} GROUP BY 1, 2",
        phoenix_sql="SELECT trunc(created_at, 'MONTH'), status, sum(price * quantity), count(*)"
        " FROM {orders} GROUP BY trunc(created_at, 'MONTH'), status",
    ),
    "top_customers": Query(
        "SELECT customer_id, sum(price) FROM {orders} GROUP BY customer_id"
        " ORDER BY sum(price) DESC NULLS LAST, customer_id LIMIT 10"
    ),
}
