"""Times a load with one index on the customer, and then finding a customer by it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from bench import orders
from bench.answers import are_identical
from bench.data_sets import ORDERS
from bench.measure import USUAL, Result, WrongAnswerError, time_query
from bench.queries import LOAD, Query
from bench.report import align, format_number
from bench.stores import HBaseStore, Stores
from bench.systems import CACHE_OFF, ForeignTable
from bench.trials import trials_of

INDEXED = replace(ORDERS, name="indexed_orders", source=ORDERS)
ONE_CUSTOMER = Query(
    "one_customer",
    INDEXED,
    "SELECT * FROM {table} WHERE customer_id = %s",
    parameters=(("coalesce(customer_id, 1)", "BIGINT"),),
    draws=100,
)
_INDEXED_LOAD = replace(LOAD, name="indexed_load", data_set=INDEXED)
_BY_SCAN = "hbase_fdw, enable_indexscan off"


def _time_load(name: str, store: HBaseStore, create_index: Callable[[], object]) -> Result:
    """Both clients take the rows from the heap table. One run is minutes long."""
    print(f"  {_INDEXED_LOAD.name} on {name}")
    store.create(INDEXED)
    create_index()
    start = time.perf_counter()
    store.write(INDEXED, f"TABLE {ORDERS.heap_table}")
    return Result(_INDEXED_LOAD.name, name, (time.perf_counter() - start) * 1000, runs=1)


def _time_lookups(stores: Stores) -> Iterator[Result]:
    tool, tables = stores.plain.tool, [INDEXED.name, f"{INDEXED.name}.index.by_customer"]
    for table in tables:
        tool.flush_after_load(table)
        tool.compact(table)
        tool.cache_blocks(table)
    for name, setting in [("hbase_fdw", "on"), (_BY_SCAN, "off")]:
        system = ForeignTable(stores, [], CACHE_OFF, f"enable_indexscan={setting}")
        yield time_query(stores.cluster, name, system, ONE_CUSTOMER, USUAL)
    for table in tables:
        tool.evict_blocks(table)


def measure_indexes(stores: Stores) -> Iterator[Result]:
    foreign = INDEXED.foreign_table
    with orders.connect(CACHE_OFF) as session:
        create = "SELECT hbase_create_index(%s, 'by_customer', '{customer_id}')"
        yield _time_load("hbase_fdw", stores.plain, partial(session.execute, create, [foreign]))
        loaded = session.execute(LOAD.sql.format(table=foreign)).fetchall()
        missing = "SELECT FROM hbase_verify_index(%s, 'by_customer') WHERE problem = 'missing'"
        if (
            not are_identical(loaded, next(trials_of(_INDEXED_LOAD)).expected)
            or session.execute(missing, [foreign]).rowcount
        ):
            raise WrongAnswerError(f"{foreign} or its index lacks rows of {ORDERS.heap_table}")
        session.execute(f"ANALYZE {foreign}")
    yield from _time_lookups(stores)

    phoenix, table = stores.phoenix, stores.phoenix.table(INDEXED)
    create = f"CREATE INDEX {table}_BY_CUSTOMER ON {table} (customer_id)"
    yield _time_load("phoenix", phoenix, partial(phoenix.peer.call, "execute", sql=create))


def format_indexes(results: list[Result]) -> str:
    times = {(result.query, result.system): result.median_ms for result in results}
    lines = [["", "than", "hbase_fdw ms", "its ms", "times faster", "target"]]
    for query, peer, goal in [(ONE_CUSTOMER, _BY_SCAN, 20), (_INDEXED_LOAD, "phoenix", 1)]:
        ours, theirs = times[query.name, "hbase_fdw"], times[query.name, peer]
        verdict = f"{'met' if theirs >= goal * ours else 'MISSED'} {goal}x"
        lines.append(
            [query.name, peer, *map(format_number, [ours, theirs, theirs / ours]), verdict]
        )
    return align(lines)
