"""The orders data set, as a heap table and as a foreign table, for the benchmark and the demo."""

from argparse import ArgumentTypeError
from collections.abc import Iterator
from typing import Any

import psycopg

from cluster.cluster import Cluster
from cluster.processes import run
from cluster.settings import REPOSITORY

Session = psycopg.Connection[tuple[Any, ...]]

HEAP_TABLE = "heap.orders"
FOREIGN_TABLE = "remote.orders"
HBASE_TABLE = "orders"
# The first shop of each region but the first.
SPLIT_SHOPS = [13, 26, 38]

_FOREIGN_TABLE_DEFINITION = f"""
    CREATE FOREIGN TABLE IF NOT EXISTS {FOREIGN_TABLE} (
      shop_id int NOT NULL, created_at timestamptz NOT NULL, order_id bigint NOT NULL,
      customer_id bigint, status text, country text, quantity int, price numeric(12,2),
      discount float8, is_gift boolean, ship_date date, note text)
    SERVER hbase OPTIONS (table_name '{HBASE_TABLE}', family 'd', encoding 'binary',
                          row_key '{{shop_id}}{{created_at}}{{order_id}}')"""


def connect(*settings: str) -> Session:
    """A session that plans every statement anew, with settings such as "jit=off"."""
    options = " ".join(f"-c {setting}" for setting in settings)
    return psycopg.connect(autocommit=True, prepare_threshold=None, options=options)


def row_count(text: str) -> int:
    """Parses a command's argument."""
    if int(text) < 1:
        raise ArgumentTypeError("there must be at least one row")
    return int(text)


def generate_heap_table(rows: int) -> None:
    script = REPOSITORY / "test" / "data" / "orders.sql"
    run(["psql", "-X", f"--set=rows={rows}", "--set=seed=1", "--set=heap_only=1", "-f", script])


def define_foreign_table(session: Session) -> None:
    session.execute(_FOREIGN_TABLE_DEFINITION)


def copy_to_hbase(session: Session) -> Iterator[int]:
    """Fills a new HBase table one shop at a time, and yields the number of rows copied so far."""
    define_foreign_table(session)
    session.execute("SELECT hbase_drop_table('hbase', %s, if_exists => true)", [HBASE_TABLE])
    split_keys = [shop.to_bytes(4) for shop in SPLIT_SHOPS]
    session.execute("SELECT hbase_create_table(%s::regclass, %s)", [FOREIGN_TABLE, split_keys])
    insert = f"INSERT INTO {FOREIGN_TABLE} SELECT * FROM {HEAP_TABLE} WHERE shop_id = %s"
    copied = 0
    for shop in session.execute("SELECT shop_id FROM heap.shops ORDER BY 1").fetchall():
        copied += session.execute(insert, shop).rowcount
        yield copied


def flush_and_compact(cluster: Cluster, table: str) -> None:
    with cluster.hbase.tool() as tool:
        tool.flush(table)
        tool.compact(table)
