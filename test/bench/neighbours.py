"""How long another client's Gets take while 16 sessions aggregate."""

import itertools
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext

from bench import orders
from bench.data_sets import ORDERS
from bench.queries import BY_STATUS, POINT_LOOKUP
from bench.report import align, format_number
from bench.stores import Stores
from bench.systems import CACHE_OFF
from bench.trials import trials_of
from cluster.processes import ClusterError

_SESSIONS = 16
_GETS = 1000
_MILLISECONDS_BETWEEN = 20
_SECONDS_TO_GET_GOING = 5


@contextmanager
def aggregating(*settings: str) -> Iterator[None]:
    has_ended = threading.Event()

    def keep_querying() -> None:
        with orders.connect(CACHE_OFF, *settings) as session:
            while not has_ended.is_set():
                session.execute(BY_STATUS.sql.format(table=ORDERS.foreign_table))

    with ThreadPoolExecutor(_SESSIONS) as pool:
        sessions = [pool.submit(keep_querying) for _ in range(_SESSIONS)]
        try:
            time.sleep(_SECONDS_TO_GET_GOING)
            yield
        finally:
            has_ended.set()
    for session in sessions:
        session.result()


@contextmanager
def _phoenix_aggregating(stores: Stores) -> Iterator[None]:
    hbase = stores.cluster.hbase
    query = BY_STATUS.sql.format(table=stores.phoenix.table(ORDERS))
    with hbase.benchmark_peer("PhoenixPeer", hbase.phoenix_url) as peer:
        peer.call("query", sql=query)
        peer.call("keep_querying", sql=query, count=_SESSIONS)
        time.sleep(_SECONDS_TO_GET_GOING)
        yield
        try:
            peer.call("query", sql="SELECT 1")
        except (BrokenPipeError, EOFError):
            print(
                "\nA query of Phoenix's failed, which ended all its sessions. peers.log says why."
            )


def report_neighbours(stores: Stores) -> None:
    keys = [trial.parameters for trial in itertools.islice(trials_of(POINT_LOOKUP), _GETS)]
    lines = [["a Get, in ms, beside", "median", "p99", f"failed, of {len(keys):,}"]]
    with (
        stores.plain.ready(ORDERS),
        stores.phoenix.ready(ORDERS),
        stores.cluster.hbase.benchmark_peer("ClientPeer") as client,
    ):
        client.call("time_gets", table=ORDERS.name, keys=keys * 5, millis_between=1)
        beside_phoenix = f"{_SESSIONS} sessions of Phoenix"
        loads: dict[str, AbstractContextManager[None]] = {
            "nothing": nullcontext(),
            f"{_SESSIONS} sessions of hbase_fdw": aggregating(),
            beside_phoenix: _phoenix_aggregating(stores),
        }
        for name, load in loads.items():
            with load:
                times = client.call(
                    "time_gets", table=ORDERS.name, keys=keys, millis_between=_MILLISECONDS_BETWEEN
                )
            if len(times) < len(keys) and name != beside_phoenix:
                raise ClusterError(f"{len(keys) - len(times)} Gets failed beside {name}")
            percentiles = statistics.quantiles(times, n=100) if len(times) > 1 else []
            shown = [format_number(percentiles[at]) if percentiles else "" for at in [49, 98]]
            lines.append([name, *shown, str(len(keys) - len(times))])
    print(f"\n{align(lines)}")
