"""Loads the same rows into every system, times each query on each, and checks every answer."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from bench import orders, report, scaling
from bench.cancels import report_cancels
from bench.chart import draw_chart
from bench.dashboards import report_dashboards
from bench.data_sets import LOADED, ORDERS, DataSet
from bench.indexes import INDEXED, format_indexes, measure_indexes
from bench.loading import load_missing
from bench.measure import BRIEF, LOOKUP, USUAL, Result, WrongAnswerError, time_query
from bench.neighbours import report_neighbours
from bench.queries import EXPORT, LOAD, QUERIES, Query
from bench.stores import Store, Stores
from bench.systems import BRIEFLY_TIMED, SYSTEMS, System
from bench.targets import format_targets
from bench.time_series import DOWNSAMPLE, format_downsampling, measure_downsampling
from bench.transfers import time_export, time_load
from cluster.cluster import running_cluster
from cluster.processes import ClusterError
from cluster.settings import BUILD, Settings

DASHBOARDS = "dashboards"
SCALING = "scaling"
INDEXES = "indexes"
CANCELS = "cancels"
NEIGHBOURS = "neighbours"
HEAP_MB = 8192


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--rows", type=orders.row_count, default=2_000_000)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    usual = [*QUERIES, DOWNSAMPLE, INDEXES, CANCELS, NEIGHBOURS]
    parser.add_argument(
        "--queries", nargs="+", choices=[*usual, DASHBOARDS, SCALING], default=usual
    )
    parser.add_argument("--output", type=Path, default=BUILD / "bench")
    parser.add_argument("--keep", action="store_true", help="use and leave a loaded cluster")
    parser.add_argument("--load-only", action="store_true", help="time nothing")
    return parser.parse_args()


def tables_needed(
    stores: Stores, systems: dict[str, System], queries: Sequence[Query], names: Sequence[str]
) -> Iterator[tuple[Store, DataSet]]:
    for system in systems.values():
        for query in queries:
            if query in system.queries and query != LOAD:
                yield system.store, query.data_set
    if {DASHBOARDS, CANCELS, NEIGHBOURS} & set(names):
        yield stores.plain, ORDERS
    if NEIGHBOURS in names:
        yield stores.phoenix, ORDERS
    if INDEXES in names:
        yield stores.heap, INDEXED
    if SCALING in names:
        yield from ((stores.plain, data_set) for data_set in scaling.DATA_SETS)


def time_one(stores: Stores, name: str, system: System, query: Query) -> Result:
    print(f"  {query.name} on {name}: ", end="", flush=True)
    if query == EXPORT:
        result = time_export(stores, name, system)
    elif query == LOAD:
        result = time_load(stores, name, system)
    else:
        effort = LOOKUP if query.parameters else BRIEF if name in BRIEFLY_TIMED else USUAL
        result = time_query(stores.cluster, name, system, query, effort)
    print(f"{report.format_number(result.median_ms)} ms, the median of {result.runs:,}")
    return result


def measure(
    stores: Stores, systems: dict[str, System], queries: Sequence[Query]
) -> Iterator[Result]:
    """Takes one data set at a time, so that only its tables need be in memory."""
    for data_set in dict.fromkeys(query.data_set for query in queries):
        runs = [
            (name, system, query)
            for query in queries
            for name, system in systems.items()
            if query.data_set == data_set and query in system.queries
        ]
        readers = list(dict.fromkeys(system for _, system, _ in runs if data_set != LOADED))
        with ExitStack() as tables:
            for system in readers:
                system.prepare(data_set)
            for store in dict.fromkeys(system.store for system in readers):
                tables.enter_context(store.ready(data_set))
            for run in runs:
                yield time_one(stores, *run)


def report_results(measured: Sequence[Result], rows: int, output: Path) -> None:
    results = report.Results(measured)
    draw_chart(results, rows, output / "chart.svg")
    for table in [*report.format_tables(results), "Every answer was the heap table's."]:
        print(f"\n{table}")
    print(f"\n{format_targets(results)}")


def run_benchmark(stores: Stores, arguments: argparse.Namespace) -> None:
    queries = [query for name, query in QUERIES.items() if name in arguments.queries]
    systems = {name: SYSTEMS[name](stores) for name in arguments.systems if queries}
    print(f"Loading {arguments.rows:,} rows")
    load_missing(stores, tables_needed(stores, systems, queries, arguments.queries))
    if arguments.load_only:
        return
    print("Timing")
    if DASHBOARDS in arguments.queries:
        with stores.plain.ready(ORDERS):
            report_dashboards()
    if SCALING in arguments.queries:
        points = scaling.measure_scaling(stores)
        report.write_json(points, arguments.output / "scaling.json")
        print(f"\n{scaling.format_scaling(points)}\n")
    if measured := list(measure(stores, systems, queries)):
        report_results(measured, arguments.rows, arguments.output)
    if DOWNSAMPLE in arguments.queries:
        downsampled = list(measure_downsampling(stores.cluster, stores.plain.tool))
        measured += downsampled
        print(f"\n{format_downsampling(downsampled)}")
    if measured:
        report.write_json(measured, arguments.output / "results.json")
    if INDEXES in arguments.queries:
        indexed = list(measure_indexes(stores))
        report.write_json(indexed, arguments.output / "indexes.json")
        print(f"\n{format_indexes(indexed)}")
    if CANCELS in arguments.queries:
        report_cancels(stores)
    # Last, since Phoenix's scans outlive their client.
    if NEIGHBOURS in arguments.queries:
        report_neighbours(stores)


def main() -> None:
    arguments = parse_arguments()
    settings = Settings(
        region_server_heap_mb=HEAP_MB, tuned=True, with_phoenix=True, with_thrift=True
    )
    print("Starting HBase, with Phoenix and a gateway, and PostgreSQL")
    with (
        running_cluster(arguments.output / "cluster", settings, keep=arguments.keep) as cluster,
        ExitStack() as resources,
    ):
        if arguments.keep:
            print(f"They will stay up until: make cluster-down CLUSTER={cluster.directory}")
        run_benchmark(Stores(cluster, resources, arguments.rows), arguments)


if __name__ == "__main__":
    try:
        main()
    except (ClusterError, WrongAnswerError) as error:
        sys.exit(str(error))
