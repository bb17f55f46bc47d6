"""Times a query on one system, and checks every answer."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from bench.memory import megabytes_read
from bench.queries import Query
from bench.systems import System
from bench.trials import Trial, trials_of
from cluster.cluster import Cluster


class WrongAnswerError(Exception):
    pass


@dataclass
class Result:
    query: str
    system: str
    median_ms: float
    runs: int
    share_from_cache: float | None = None
    share_from_files: float | None = None
    # By the region server in one run: next to nothing, if the table is in its block cache.
    server_read_mb: float | None = None
    peak_private_mb: float | None = None


@dataclass(frozen=True)
class Effort:
    """A quick query is repeated for the whole time, and a slow one the fewest times allowed."""

    warm_up_seconds: float
    seconds: float
    fewest_runs: int


USUAL = Effort(warm_up_seconds=4, seconds=2, fewest_runs=3)
BRIEF = Effort(warm_up_seconds=1, seconds=1, fewest_runs=1)
# Code that runs once in each query is compiled only after thousands of them.
LOOKUP = Effort(warm_up_seconds=10, seconds=2, fewest_runs=1000)
_MOST_RUNS = 15_000


def repeat(
    system: System, query: Query, trials: Iterator[Trial], *, fewest: int, seconds: float
) -> list[float]:
    times: list[float] = []
    total_ms = 0.0
    while len(times) < fewest or (total_ms < seconds * 1000 and len(times) < _MOST_RUNS):
        parameters, expected = next(trials)
        answer = system.run(query, parameters)
        if not system.agrees(answer.rows, expected):
            raise WrongAnswerError(f"got\n  {answer.rows}\nbut the heap table gives\n  {expected}")
        times.append(answer.milliseconds)
        total_ms += answer.milliseconds
    return times


def time_query(cluster: Cluster, name: str, system: System, query: Query, effort: Effort) -> Result:
    trials = trials_of(query)
    repeat(system, query, trials, fewest=1, seconds=effort.warm_up_seconds)
    # Asked before the timed runs, so that it tells whether the column cache was warm for them.
    shares = system.shares(query, next(trials).parameters)
    server = cluster.hbase.region_servers[0].pid or 0
    read_before = megabytes_read(server)
    times = repeat(system, query, trials, fewest=effort.fewest_runs, seconds=effort.seconds)
    result = Result(query.name, name, statistics.median(times), len(times))
    result.server_read_mb = round((megabytes_read(server) - read_before) / len(times), 1)
    if shares:
        result.share_from_cache, result.share_from_files = shares
    return result
