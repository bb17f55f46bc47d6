"""What each run of a query is asked, and what the heap table answers."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bench import orders
from bench.answers import Rows
from bench.queries import NEW_CONSTANTS, Query

# Every discount is a multiple of this.
_DISCOUNT_STEP = 1 / 64


class Trial(NamedTuple):
    # As PostgreSQL prints them.
    parameters: Sequence[str]
    expected: Rows


def trials_of(query: Query) -> Iterator[Trial]:
    """An endless series, which is the same each time."""
    return _new_constants() if query == NEW_CONSTANTS else itertools.cycle(_trials(query))


@cache
def _trials(query: Query) -> list[Trial]:
    table = query.data_set.heap_table
    with orders.connect("work_mem=128MB", "jit=off") as session:
        keys: Sequence[Sequence[str]] = [()]
        if query.parameters:
            values = ", ".join(f"({source})::text" for source, _ in query.parameters)
            sample = f"SELECT * FROM {table} ORDER BY hashint8(order_id) LIMIT {query.draws}"
            keys = session.execute(f"SELECT {values} FROM ({sample}) sample").fetchall()
        sql = query.sql.format(table=table)
        return [Trial(key, session.execute(sql, key).fetchall()) for key in keys]


def _new_constants() -> Iterator[Trial]:
    """Limits on either side of by_status's own, so that the median run keeps as many rows."""
    sql = NEW_CONSTANTS.sql.format(table=NEW_CONSTANTS.data_set.heap_table)

    @cache
    def expected_below(discount: float) -> Rows:
        with orders.connect() as session:
            return session.execute(sql, [discount]).fetchall()

    numbers = random.Random(1)
    while True:
        limit = numbers.uniform(0.15, 0.25)
        next_discount = math.ceil(limit / _DISCOUNT_STEP) * _DISCOUNT_STEP
        yield Trial([repr(limit)], expected_below(next_discount))
