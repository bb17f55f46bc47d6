"""Loads the same rows into every system, times each query on each, and checks every answer."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from multiprocessing.pool import ThreadPool

from bench import orders, report
from bench.dashboards import report_dashboards
from bench.measure import Result, WrongAnswerError, measure_export, time_query
from bench.queries import QUERIES
from bench.systems import SYSTEMS, System
from cluster.cluster import Cluster, running_cluster
from cluster.processes import ClusterError
from cluster.settings import BUILD, Settings

OUTPUT = BUILD / "bench"
EXPORT = "export"
DASHBOARDS = "dashboards"
HEAP_MB = 8192


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--rows", type=orders.row_count, default=2_000_000)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    queries = [*QUERIES, EXPORT]
    parser.add_argument("--queries", nargs="+", choices=[*queries, DASHBOARDS], default=queries)
    parser.add_argument("--keep", action="store_true", help="use and leave a loaded cluster")
    return parser.parse_args()


def load(cluster: Cluster, systems: Iterable[System], rows: int) -> None:
    """Loads the tables that a kept cluster does not yet have at this size."""
    records = cluster.directory / "data" / "loaded"
    records.mkdir(exist_ok=True)

    def load_table(table: str, fill: Callable[[], None]) -> None:
        record = records / table
        if not record.exists() or record.read_text() != str(rows):
            record.unlink(missing_ok=True)
            start = time.monotonic()
            fill()
            record.write_text(str(rows))
            print(f"  loaded {table} in {time.monotonic() - start:.0f} s")

    load_table(orders.HEAP_TABLE, lambda: orders.generate_heap_table(rows))
    loaders = {system.table: system.load for system in systems}
    with ThreadPool(len(loaders)) as pool:
        pool.starmap(load_table, loaders.items())


def measure(systems: dict[str, System], query_names: Iterable[str]) -> Iterator[Result]:
    for query_name in query_names:
        query = QUERIES[query_name]
        with orders.connect() as session:
            expected = session.execute(query.sql.format(orders=orders.HEAP_TABLE)).fetchall()
        for name, system in systems.items():
            if system.can_run(query):
                print(f"  {query_name} on {name}: ", end="", flush=True)
                result = Result(query_name, name, *time_query(system, query, expected))
                print(f"{result.median_ms:,.1f} ms, the median of {result.runs}")
                if name == report.BASELINE or system.host:
                    result.share_from_files = system.share_from_files(query)
                yield result


def main() -> None:
    arguments = parse_arguments()
    query_names = [name for name in arguments.queries if name in QUERIES]
    settings = Settings(region_server_heap_mb=HEAP_MB, tuned=True, with_phoenix=True)
    print("Starting HBase, with Phoenix, and PostgreSQL")
    with (
        running_cluster(OUTPUT / "cluster", settings, keep=arguments.keep) as cluster,
        ExitStack() as resources,
    ):
        systems = {name: SYSTEMS[name](cluster, resources) for name in arguments.systems}
        print(f"Loading {arguments.rows:,} rows")
        load(cluster, systems.values(), arguments.rows)
        for system in systems.values():
            system.prepare()
        print("Timing")
        results = list(measure(systems, query_names))
        if query_names:
            print(f"\n{report.format_table(results, list(systems), query_names)}\n")
            for name, system in systems.items():
                if system.host is not None and system.host in systems:
                    pair = [name, system.host]
                    print(f"{report.format_table(results, pair, query_names, baseline=name)}\n")
        if EXPORT in arguments.queries and report.BASELINE in systems:
            export = measure_export(arguments.rows)
            results.append(export)
            print(
                f"Exporting every row took {export.median_ms / 1000:.1f} s. The backend's private"
                f" memory peaked at {export.peak_private_mb:.0f} MB."
            )
        if DASHBOARDS in arguments.queries and report.BASELINE in systems:
            report_dashboards()
        report.write_json(results, OUTPUT / "results.json")
        print(f"Every answer was the heap table's. Results: {OUTPUT / 'results.json'}")
    if arguments.keep:
        print(f"The cluster is still up; to stop it: make cluster-down CLUSTER={cluster.directory}")


if __name__ == "__main__":
    try:
        main()
    except (ClusterError, WrongAnswerError) as error:
        sys.exit(str(error))
