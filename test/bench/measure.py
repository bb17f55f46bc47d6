"""Times a query, and watches a backend's memory during an export."""

import re
import statistics
import time
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path

from bench import orders
from bench.answers import Rows
from bench.queries import Query
from bench.systems import System


class WrongAnswerError(Exception):
    pass


@dataclass
class Result:
    query: str
    system: str
    median_ms: float
    runs: int
    share_from_files: float | None = None
    peak_private_mb: float | None = None


def _repeat(
    system: System, query: Query, expected: Rows, *, fewest: int, seconds: float
) -> list[float]:
    """A quick query is repeated for the whole time, and a slow one the fewest times allowed."""
    times: list[float] = []
    while len(times) < fewest or sum(times) < seconds * 1000:
        answer = system.run(query)
        if not system.agrees(answer.rows, expected):
            raise WrongAnswerError(f"got\n  {answer.rows}\nbut the heap table gives\n  {expected}")
        times.append(answer.milliseconds)
    return times


def time_query(system: System, query: Query, expected: Rows) -> tuple[float, int]:
    """The median in milliseconds and the number of runs, once caches and compilers are warm."""
    _repeat(system, query, expected, fewest=1, seconds=4)
    times = _repeat(system, query, expected, fewest=3, seconds=2)
    return statistics.median(times), len(times)


def _private_mb(pid: int) -> float:
    """Resident anonymous memory, which leaves out shared buffers and mapped libraries."""
    [kilobytes] = re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) / 1024


def measure_export(rows: int) -> Result:
    with orders.connect() as session, ThreadPool(1) as pool:

        def export() -> int:
            command = f"COPY (SELECT * FROM {orders.FOREIGN_TABLE}) TO STDOUT"
            with session.cursor().copy(command) as lines:
                return sum(1 for _ in lines)

        pid, peak, start = session.info.backend_pid, 0.0, time.perf_counter()
        exported = pool.apply_async(export)
        while not exported.ready():
            peak = max(peak, _private_mb(pid))
            exported.wait(0.01)
        milliseconds = (time.perf_counter() - start) * 1000
        if exported.get() != rows:
            raise WrongAnswerError(f"exported {exported.get()} rows, not {rows}")
    return Result("export", "hbase_fdw", milliseconds, runs=1, peak_private_mb=peak)
