"""Times hourly averages by one tag, over a month of one metric, against OpenTSDB's own query."""

import math
import random
import statistics
import struct
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from bench import orders
from bench.measure import USUAL, Result, WrongAnswerError
from bench.report import BASELINE, CACHED, align, format_number
from bench.systems import CACHE_OFF
from cluster.cluster import Cluster
from cluster.hbase_tool import HBaseTool
from cluster.opentsdb import OpenTsdb, create_tables, running_opentsdb
from differential.encoder import opentsdb

DOWNSAMPLE = "tsdb_downsample"
_PEER = "opentsdb"
_TABLE = "tsdb"
_START = int(datetime(2017, 9, 1, tzinfo=UTC).timestamp())
_HOURS = 30 * 24
_HOSTS = 240
_CENTRES = 8
_POINTS_AN_HOUR = 60
_REGIONS = 4
_GOAL = 10
_SQL = """
    SELECT tags->>'dc', date_trunc('hour', time), avg(value) FROM tsdb.points
    WHERE metric = 'sys.cpu' AND time >= '2017-09-01' AND time < '2017-10-01' GROUP BY 1, 2"""

# The average of each data centre and hour, in seconds.
Averages = dict[tuple[str, int], float]


def _load(tool: HBaseTool, tsdb: OpenTsdb) -> None:
    """OpenTSDB gives out the uids. The rows are as its compaction leaves them."""
    names = {
        "metric": ["sys.cpu"],
        "tagk": ["host", "dc"],
        "tagv": [*(f"web{i}" for i in range(_HOSTS)), *(f"dc{i}" for i in range(_CENTRES))],
    }
    assigned = tsdb.post("uid/assign", names)
    uids = {name: bytes.fromhex(uid) for kind in names for name, uid in assigned[kind].items()}
    step = 3_600_000 // _POINTS_AN_HOUR
    qualifier, _ = opentsdb.compacted([opentsdb.point(at, 0.5) for at in range(0, 3_600_000, step)])
    draw = random.Random(1)

    def cell(hour: int, host: int) -> tuple[bytes, str, bytes, bytes]:
        tags = [(uids["host"], uids[f"web{host}"]), (uids["dc"], uids[f"dc{host % _CENTRES}"])]
        values = [100 * draw.random() for _ in range(_POINTS_AN_HOUR)]
        key = opentsdb.row_key(uids["sys.cpu"], _START + 3600 * hour, tags)
        return key, "t", qualifier, struct.pack(f">{_POINTS_AN_HOUR}fx", *values)

    for hour in range(_HOURS):
        tool.put(_TABLE, [cell(hour, host) for host in range(_HOSTS)])
    tool.flush_after_load(_TABLE)
    tool.compact(_TABLE)


def _ask_opentsdb(tsdb: OpenTsdb) -> Averages:
    """Every series has as many points, so the average of their averages is that of the points."""
    series = tsdb.query(
        _START,
        _START + 3600 * _HOURS - 1,
        metric="sys.cpu",
        aggregator="avg",
        downsample="1h-avg",
        tags={"dc": "*"},
    )
    return {
        (one["tags"]["dc"], int(at) // 1000): value
        for one in series
        for at, value in one["dps"].items()
    }


def _time(system: str, ask: Callable[[], Averages], expected: Averages) -> Result:
    def repeat(fewest: int, seconds: float) -> list[float]:
        times: list[float] = []
        while len(times) < fewest or sum(times) < seconds:
            start = time.perf_counter()
            answer = ask()
            times.append(time.perf_counter() - start)
            if answer.keys() != expected.keys() or not all(
                math.isclose(answer[group], value) for group, value in expected.items()
            ):
                raise WrongAnswerError(f"{DOWNSAMPLE} on {system} differs from OpenTSDB's answer")
        return times

    print(f"  {DOWNSAMPLE} on {system}")
    repeat(USUAL.fewest_runs, USUAL.warm_up_seconds)
    times = repeat(2 * USUAL.fewest_runs, USUAL.seconds)
    return Result(DOWNSAMPLE, system, statistics.median(times) * 1000, len(times))


def _time_sql(system: str, expected: Averages, *settings: str) -> Result:
    with orders.connect("hbase_fdw.pushdown=require", *settings) as session:
        return _time(
            system,
            lambda: {(dc, int(at.timestamp())): value for dc, at, value in session.execute(_SQL)},
            expected,
        )


def measure_downsampling(cluster: Cluster, tool: HBaseTool) -> Iterator[Result]:
    with orders.connect() as session:
        for table in [_TABLE, f"{_TABLE}-uid"]:
            session.execute("SELECT hbase_drop_table('hbase', %s, if_exists => true)", [table])
        hours = range(_HOURS // _REGIONS, _HOURS, _HOURS // _REGIONS)
        first_metric = (1).to_bytes(3)
        splits = [opentsdb.row_key(first_metric, _START + 3600 * hour, []) for hour in hours]
        create_tables(tool, _TABLE, splits)
        session.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [_TABLE])
        with running_opentsdb(cluster, _TABLE, {"tsd.storage.enable_compaction": "false"}) as tsdb:
            _load(tool, tsdb)
            tool.cache_blocks(_TABLE)
            expected = _ask_opentsdb(tsdb)
            if len(expected) != _CENTRES * _HOURS:
                raise WrongAnswerError(f"OpenTSDB gives {len(expected)} averages")
            yield _time(_PEER, lambda: _ask_opentsdb(tsdb), expected)
        session.execute(
            "DROP SCHEMA IF EXISTS tsdb CASCADE; CREATE SCHEMA tsdb;"
            """ IMPORT FOREIGN SCHEMA "default" FROM SERVER hbase INTO tsdb"""
            f" OPTIONS (method 'opentsdb', uid_table '{_TABLE}-uid')"
        )
    yield _time_sql(BASELINE, expected, CACHE_OFF)
    yield _time_sql(CACHED, expected)
    tool.evict_blocks(_TABLE)


def format_downsampling(results: list[Result]) -> str:
    times = {result.system: result.median_ms for result in results}
    points = _HOURS * _HOSTS * _POINTS_AN_HOUR
    lines = [[f"{DOWNSAMPLE}, {points:,} points", "ms", "times faster than OpenTSDB", "target"]]
    for system, ms in times.items():
        ratio = times[_PEER] / ms
        verdict = f"{'met' if ratio >= _GOAL else 'MISSED'} {_GOAL}x" if system == BASELINE else ""
        lines.append([system, format_number(ms), format_number(ratio), verdict])
    return align(lines)
