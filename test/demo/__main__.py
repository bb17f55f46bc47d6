"""Starts HBase and PostgreSQL, loads a table, shows one query, and stops everything."""

import argparse
import statistics
import sys
import textwrap
import time

from bench import orders
from bench.answers import are_identical
from cluster.cluster import running_cluster
from cluster.processes import ClusterError, run
from cluster.settings import BUILD, Settings

QUERY = """\
SELECT status, count(*), sum(price), avg(quantity)
FROM {orders}
WHERE discount < 0.2
GROUP BY status ORDER BY status;"""
REMOTE_QUERY = QUERY.format(orders=orders.FOREIGN_TABLE)


def heading(text: str) -> None:
    print(f"\n== {text}")


def show(statement: str) -> None:
    output = run(["psql", "--no-psqlrc", "--pset=null=NULL", "--command", statement])
    print(textwrap.indent(output.rstrip(), "  "))


def load(session: orders.Session, rows: int) -> None:
    reported_tenths = 0
    for copied in orders.copy_to_hbase(session):
        if (tenths := copied * 10 // rows) > reported_tenths:
            reported_tenths = tenths
            print(f"  [{'#' * 3 * tenths:30}] {copied:,} rows")
    session.execute("SELECT hbase_flush('hbase', %s)", [orders.HBASE_TABLE])
    session.execute(f"ANALYZE {orders.FOREIGN_TABLE}")


def warm_time_ms(pushdown: str) -> float:
    """The median of the last three runs, out of at least four and at least three seconds' worth."""
    times: list[float] = []
    with orders.connect(f"hbase_fdw.pushdown={pushdown}") as session:
        while len(times) < 4 or sum(times) < 3:
            start = time.perf_counter()
            session.execute(REMOTE_QUERY)
            times.append(time.perf_counter() - start)
    return statistics.median(times[-3:]) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="demo", description=__doc__)
    parser.add_argument("--rows", type=orders.row_count, default=500_000)
    rows = parser.parse_args().rows

    heading("Starting HBase and PostgreSQL")
    settings = Settings(region_server_heap_mb=1024 + rows // 700, tuned=True)
    with running_cluster(BUILD / "demo" / "cluster", settings), orders.connect() as session:
        heading(f"Making {rows:,} orders in an ordinary table, {orders.HEAP_TABLE}")
        orders.generate_heap_table(rows)
        heading(f"Copying them to four HBase regions, through {orders.FOREIGN_TABLE}")
        load(session, rows)

        heading("The query")
        print(textwrap.indent(REMOTE_QUERY, "  "), end="\n\n")
        show(REMOTE_QUERY)
        expected = session.execute(QUERY.format(orders=orders.HEAP_TABLE)).fetchall()
        if not are_identical(session.execute(REMOTE_QUERY).fetchall(), expected):
            sys.exit(f"That is wrong: {orders.HEAP_TABLE} gives {expected}")
        print(f"\n  {orders.HEAP_TABLE} gives the same answer, digit for digit.")

        heading("Its time, once warm")
        pushed = warm_time_ms("on")
        print(f"  aggregated in the regions   {pushed:7,.0f} ms")
        local = warm_time_ms("off")
        print(f"  hbase_fdw.pushdown = off    {local:7,.0f} ms, {local / pushed:.1f} times as long")

        heading("Its EXPLAIN ANALYZE: the regions send partial states, and PostgreSQL merges them")
        show(f"EXPLAIN (ANALYZE, COSTS OFF) {REMOTE_QUERY}")
        heading("Stopping everything")
    print(
        "  `make cluster-up` starts a cluster to explore, and `make bench` compares with Phoenix."
    )


if __name__ == "__main__":
    try:
        main()
    except ClusterError as error:
        sys.exit(str(error))
