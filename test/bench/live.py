"""The changes that make a copy of the orders a table in use. They come in three steps.

The first two steps are flushed, and so lie over the compacted file: between them they overwrite 1%
of the rows and delete 0.1%. The third adds 1% of new rows, and stays in the memstore.
"""

from bench.data_sets import LIVE, ORDERS

FLUSHED_STEPS = [1, 2]
MEMSTORE_STEP = 3
FILES_PER_REGION = 1 + len(FLUSHED_STEPS)

# No value is NULL, since Phoenix would write a tombstone for it and INSERT would not.
HEAP_TABLES_SQL = f"""
    DROP TABLE IF EXISTS heap.live_writes, heap.live_deletes, {LIVE.heap_table};
    CREATE TABLE heap.live_writes AS
      SELECT CASE order_id % 100 WHEN 0 THEN 1 + order_id / 100 % 2 ELSE {MEMSTORE_STEP} END step,
        shop_id, created_at,
        CASE order_id % 100 WHEN 0 THEN order_id ELSE order_id + 1000000000000 END order_id,
        coalesce(customer_id, 1) customer_id,
        CASE status WHEN 'new' THEN 'paid' WHEN 'paid' THEN 'shipped' ELSE 'returned' END status,
        coalesce(country, 'US') country, coalesce(quantity, 0) + 1 quantity,
        (coalesce(price, 0) + 1)::numeric(12,2) price, coalesce(0.5 - discount, 0) discount,
        coalesce(is_gift, false) is_gift, created_at::date ship_date, 'Changed' note
      FROM {ORDERS.heap_table} WHERE order_id % 100 IN (0, 2);
    CREATE TABLE heap.live_deletes AS
      SELECT 1 + order_id / 1000 % 2 step, shop_id, created_at, order_id
      FROM {ORDERS.heap_table} WHERE order_id % 1000 = 1;
    CREATE TABLE {LIVE.heap_table} AS
      SELECT * FROM {ORDERS.heap_table}
      WHERE order_id NOT IN (SELECT order_id FROM heap.live_writes
                             UNION SELECT order_id FROM heap.live_deletes);
    INSERT INTO {LIVE.heap_table}
      SELECT {", ".join(name for name, _ in LIVE.columns)} FROM heap.live_writes"""


def written_rows_sql(step: int) -> str:
    columns = ", ".join(name for name, _ in LIVE.columns)
    return f"SELECT {columns} FROM heap.live_writes WHERE step = {step}"


def deleted_keys_sql(step: int) -> str:
    return f"SELECT {', '.join(LIVE.key)} FROM heap.live_deletes WHERE step = {step}"
