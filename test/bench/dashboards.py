"""Times the queries of BI tools with pushdown on and off, and counts the rows that travel."""

import math
import statistics
import time
from contextlib import suppress
from dataclasses import dataclass

import psycopg

from bench import orders
from bench.systems import CACHE_OFF
from differential.dashboards import DashboardQuery, read_queries
from differential.pushdown import hbase_scans

_FILES = ["bi-queries.sql", "more-bi-queries.sql"]
_RUNS = 5


@dataclass
class Timing:
    query: DashboardQuery
    on_ms: float
    off_ms: float  # infinite if most runs were stopped for being slower than with pushdown
    rows_read: int
    rows_sent: int

    @property
    def is_a_loss(self) -> bool:
        return self.on_ms > max(1.2 * self.off_ms, self.off_ms + 20)


def _run(query: DashboardQuery, session: orders.Session) -> float:
    start = time.perf_counter()
    with suppress(psycopg.errors.QueryCanceled):
        session.execute(query.sql)
        return (time.perf_counter() - start) * 1000
    session.execute("ROLLBACK; CLOSE ALL; DEALLOCATE ALL")
    return math.inf


def _time(query: DashboardQuery) -> Timing:
    settings = ["search_path=remote,public", "client_min_messages=error", CACHE_OFF]
    read = sent = 0
    with orders.connect(*settings) as session:
        if query.is_one_grouping_statement:
            explain = f"EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) {query.sql}"
            [([explained],)] = session.execute(explain).fetchall()
            for scan in hbase_scans(explained["Plan"]):
                read, sent = read + scan["Rows Read"], sent + scan["Rows Sent"]
        on_ms = statistics.median(_run(query, session) for _ in range(_RUNS))
    # A plain scan takes seconds, and one that has outlasted the pushed query has already lost.
    timeout = f"statement_timeout={math.ceil(on_ms) + 1}"
    with orders.connect(*settings, "hbase_fdw.pushdown=off") as session:
        session.execute(f"SELECT FROM orders LIMIT 1; SET {timeout}")
        off_ms = statistics.median(_run(query, session) for _ in range(_RUNS))
    return Timing(query, on_ms, off_ms, read, sent)


def report_dashboards() -> None:
    for file_name in _FILES:
        print(f"\n{file_name:60}{'on, ms':>9}{'off, ms':>9}{'rows read':>11}{'rows sent':>11}")
        losses = 0
        for timing in map(_time, read_queries(file_name)):
            off = f"{timing.off_ms:,.0f}" if math.isfinite(timing.off_ms) else "slower"
            counts = f"{timing.rows_read:11,}{timing.rows_sent:11,}" if timing.rows_read else ""
            loss = "  a loss" if timing.is_a_loss else ""
            print(f"{timing.query.name:60}{timing.on_ms:9,.0f}{off:>9}{counts}{loss}")
            losses += timing.is_a_loss
        print(f"{losses} were more than 20% and 20 ms slower with pushdown on.")
