"""Times hbase_fdw as regions, sessions and rows grow in number."""

import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool

from bench.data_sets import COLD, MANY_REGIONS, ONE_REGION, ORDERS, TENFOLD
from bench.measure import USUAL, Result, repeat, time_query
from bench.memory import PeakMemory
from bench.queries import BY_STATUS, EXPORT, TOP_CUSTOMERS
from bench.report import align, format_number
from bench.stores import Stores
from bench.systems import SYSTEMS, ForeignTable, System
from bench.transfers import checked_export
from bench.trials import trials_of

DATA_SETS = [ORDERS, ONE_REGION, MANY_REGIONS, COLD, TENFOLD]
_QUERIES = [BY_STATUS, TOP_CUSTOMERS]
_CACHE_OFF = "hbase_fdw"
_SESSION_SECONDS = 5
_MOST_TIME_PER_ROW = 1.3


@dataclass
class Point:
    """One measurement, with `count` regions, sessions or rows."""

    axis: str
    count: int
    result: Result
    queries_per_second: float | None = None


def _by_regions(stores: Stores) -> Iterator[Point]:
    system = SYSTEMS[_CACHE_OFF](stores)
    for data_set in [ONE_REGION, ORDERS, MANY_REGIONS]:
        with stores.plain.ready(data_set):
            regions = len(stores.plain.tool.regions(data_set.name))
            for query in _QUERIES:
                query_here = replace(query, data_set=data_set)
                result = time_query(stores.cluster, _CACHE_OFF, system, query_here, USUAL)
                yield Point("regions", regions, result)


def _by_sessions(stores: Stores) -> Iterator[Point]:
    def keep_asking(session: System) -> list[float]:
        return repeat(session, BY_STATUS, trials_of(BY_STATUS), fewest=3, seconds=_SESSION_SECONDS)

    with stores.plain.ready(ORDERS):
        for name in [_CACHE_OFF, "hbase_fdw_cached"]:
            sessions = [SYSTEMS[name](stores) for _ in range(8)]
            warm = time_query(stores.cluster, name, sessions[0], BY_STATUS, USUAL)
            for session in sessions:
                session.run(BY_STATUS, ())
            for count in [1, len(sessions)]:
                with ThreadPool(count) as pool:
                    start = time.perf_counter()
                    times = [ms for own in pool.map(keep_asking, sessions[:count]) for ms in own]
                    rate = len(times) / (time.perf_counter() - start)
                result = replace(warm, median_ms=statistics.median(times), runs=len(times))
                yield Point("sessions", count, result, rate)


def _by_rows(stores: Stores) -> Iterator[Point]:
    for data_set in [COLD, TENFOLD]:
        rows = stores.heap.rows * len(data_set.shop_offsets)
        with stores.plain.ready(data_set):
            for query in _QUERIES:
                # A new backend, whose memory no earlier query has grown.
                system = SYSTEMS[_CACHE_OFF](stores)
                assert isinstance(system, ForeignTable)
                query_here = replace(query, data_set=data_set)
                with PeakMemory(system.session.info.backend_pid) as memory:
                    result = time_query(stores.cluster, _CACHE_OFF, system, query_here, USUAL)
                yield Point("rows", rows, replace(result, peak_private_mb=memory.megabytes))
            export = checked_export(stores, system, data_set)
            result = Result(EXPORT.name, _CACHE_OFF, export.milliseconds, runs=1)
            yield Point("rows", rows, replace(result, peak_private_mb=export.peak_private_mb))


def measure_scaling(stores: Stores) -> list[Point]:
    points = []
    for measure in [_by_regions, _by_sessions, _by_rows]:
        for point in measure(stores):
            print(f"  {_label(point)}: {format_number(point.result.median_ms)} ms")
            points.append(point)
    return points


def _label(point: Point) -> str:
    return f"{point.result.query} on {point.result.system}, {point.axis}: {point.count:,}"


def format_scaling(points: list[Point]) -> str:
    lines = [["", "median ms", "queries/s", "ns/row", "backend MB", "from cache", "from files"]]
    per_row: dict[str, list[float]] = {}
    for point in points:
        result = point.result
        nanoseconds = None
        if point.axis == "rows":
            nanoseconds = result.median_ms * 1e6 / point.count
            per_row.setdefault(result.query, []).append(nanoseconds)
        numbers = [result.median_ms, point.queries_per_second, nanoseconds, result.peak_private_mb]
        shares = [result.share_from_cache, result.share_from_files]
        lines.append(
            [
                _label(point),
                *("" if number is None else format_number(number) for number in numbers),
                *("" if share is None else f"{share:.1%}" for share in shares),
            ]
        )
    verdicts = [
        f"{query}: a row takes {large / small:.2f} times as long in ten times the rows"
        f" ({'within' if large <= small * _MOST_TIME_PER_ROW else 'MISSED:'} {_MOST_TIME_PER_ROW})"
        for query, (small, large) in per_row.items()
    ]
    return "\n".join([align(lines), "", *verdicts])
