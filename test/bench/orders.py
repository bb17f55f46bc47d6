"""The orders data set, as a heap table and as a foreign table, for the benchmark and the demo."""

from argparse import ArgumentTypeError
from collections.abc import Iterator
from typing import Any

import psycopg

from bench.data_sets import ORDERS, DataSet
from cluster.processes import run
from cluster.settings import REPOSITORY

Session = psycopg.Connection[tuple[Any, ...]]

HEAP_TABLE = ORDERS.heap_table
FOREIGN_TABLE = ORDERS.foreign_table
HBASE_TABLE = ORDERS.name


def connection_options(*settings: str) -> str:
    return " ".join(f"-c {setting}" for setting in settings)


def connect(*settings: str) -> Session:
    """A session that plans every statement anew, with settings such as "jit=off"."""
    options = connection_options(*settings)
    return psycopg.connect(autocommit=True, prepare_threshold=None, options=options)


def row_count(text: str) -> int:
    """Parses a command's argument."""
    if int(text) < 1:
        raise ArgumentTypeError("there must be at least one row")
    return int(text)


def generate_heap_table(rows: int) -> None:
    script = REPOSITORY / "test" / "data" / "orders.sql"
    run(["psql", "-X", f"--set=rows={rows}", "--set=seed=1", "--set=heap_only=1", "-f", script])


def create_empty_table(session: Session, data_set: DataSet) -> None:
    session.execute(data_set.foreign_table_definition)
    session.execute("SELECT hbase_drop_table('hbase', %s, if_exists => true)", [data_set.name])
    split_keys = [key for _, key in session.execute(data_set.splits_sql)]
    session.execute(
        "SELECT hbase_create_table(%s::regclass, %s::bytea[])", [data_set.foreign_table, split_keys]
    )


def copy_to_hbase(session: Session) -> Iterator[int]:
    """Fills a new HBase table one shop at a time, and yields the number of rows copied so far."""
    create_empty_table(session, ORDERS)
    insert = f"INSERT INTO {FOREIGN_TABLE} SELECT * FROM {HEAP_TABLE} WHERE shop_id = %s"
    copied = 0
    for shop in session.execute("SELECT shop_id FROM heap.shops ORDER BY 1").fetchall():
        copied += session.execute(insert, shop).rowcount
        yield copied
