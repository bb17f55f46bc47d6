"""How soon a cancel returns, and how soon the regions' work then stops."""

import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext

from psycopg import errors

from bench import orders
from bench.data_sets import ORDERS
from bench.neighbours import aggregating
from bench.queries import BY_STATUS, TOP_CUSTOMERS
from bench.report import align, format_number
from bench.stores import Stores
from bench.systems import CACHE_OFF, ThroughGateway

_DELAYS_SECONDS = [0.03, 0.1, 0.25, 0.5]
_SCANNER = "SET LOCAL hbase_fdw.file_reader = off; "
# Only of these can a server tell whether it is still at work.
_PAGED = {"an aggregate": _SCANNER + BY_STATUS.sql, "many groups": _SCANNER + TOP_CUSTOMERS.sql}
_STATEMENTS = _PAGED | {
    "a plain scan": "SET LOCAL hbase_fdw.pushdown = off; " + BY_STATUS.sql,
    "a write": "INSERT INTO {table} TABLE " + ORDERS.heap_table,
}


def _milliseconds_to_cancel(statement: str, delay: float) -> float:
    with orders.connect(CACHE_OFF) as session, ThreadPoolExecutor(1) as pool:
        running = pool.submit(session.execute, statement)
        time.sleep(delay)
        start = time.perf_counter()
        session.cancel()
        if not isinstance(outcome := running.exception(), errors.QueryCanceled):
            raise AssertionError(f"{statement} was not cancelled: {outcome}")
        return (time.perf_counter() - start) * 1000


def _milliseconds_until_idle(session: orders.Session) -> float:
    start = time.perf_counter()
    busy = "SELECT FROM hbase_statistics('hbase') WHERE running_pages + waiting_pages > 0"
    while session.execute(busy).rowcount:
        time.sleep(0.005)
    return (time.perf_counter() - start) * 1000


@contextmanager
def _paused(stores: Stores) -> Iterator[None]:
    server = stores.cluster.hbase.region_servers[0]
    server.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.send_signal(signal.SIGCONT)


def report_cancels(stores: Stores) -> None:
    gateway = ThroughGateway(stores)
    gateway.prepare(ORDERS)
    tables = [ORDERS.foreign_table, gateway.relation(ORDERS)]
    lines = [
        ["the slowest cancel, in ms, of", "returns", "regions idle", "by Thrift", "regions idle"]
    ]
    with stores.plain.ready(ORDERS), orders.connect() as watcher:
        cases: list[tuple[str, AbstractContextManager[None], str]] = [
            ("a paused server", _paused(stores), BY_STATUS.sql),
            ("an overloaded server", aggregating(), _STATEMENTS["an aggregate"]),
            *((name, nullcontext(), sql) for name, sql in _STATEMENTS.items()),
        ]
        for name, state, sql in cases:
            line = [name]
            with state:
                for table in tables:
                    returns, idle = [], []
                    for delay in _DELAYS_SECONDS:
                        returns.append(_milliseconds_to_cancel(sql.format(table=table), delay))
                        if name in _PAGED:
                            idle.append(returns[-1] + _milliseconds_until_idle(watcher))
                    line += [format_number(max(returns)), format_number(max(idle)) if idle else ""]
            lines.append(line)
        # The writes changed no value, but have left newer cells.
        stores.plain.tool.flush_after_load(ORDERS.name)
        stores.plain.tool.compact(ORDERS.name)
    print(f"\n{align(lines)}")
