"""The tables that queries read: their columns, their regions, and how HBase stores them."""

from dataclasses import dataclass, replace

SHOPS = 50


@dataclass(frozen=True)
class DataSet:
    name: str
    # Each is a name and PostgreSQL's type. The key's come first.
    columns: tuple[tuple[str, str], ...]
    key_length: int
    # Gives a row for each region but the first: the key's first value there, and the start key.
    splits_sql: str
    # The data set whose cells are copied, once for each number that is added to the shop.
    source: "DataSet | None" = None
    shop_offsets: tuple[int, ...] = (0,)
    # Compressed, and kept out of the block cache.
    is_cold: bool = False

    @property
    def heap_table(self) -> str:
        return f"heap.{self.name}"

    @property
    def foreign_table(self) -> str:
        return f"remote.{self.name}"

    @property
    def key(self) -> list[str]:
        return [name for name, _ in self.columns[: self.key_length]]

    def column_definitions(self, type_names: dict[str, str] | None = None) -> str:
        """For CREATE TABLE, with another system's names for some of the types."""
        return ", ".join(
            f"{name} {(type_names or {}).get(kind, kind)}{' NOT NULL' if name in self.key else ''}"
            for name, kind in self.columns
        )

    @property
    def foreign_table_definition(self) -> str:
        row_key = "".join(f"{{{name}}}" for name in self.key)
        return f"""
            CREATE FOREIGN TABLE IF NOT EXISTS {self.foreign_table} ({self.column_definitions()})
            SERVER hbase OPTIONS (family 'd', encoding 'binary', row_key '{row_key}')"""

    @property
    def family_settings(self) -> dict[str, str]:
        cold = {"COMPRESSION": "SNAPPY", "DATA_BLOCK_ENCODING": "FAST_DIFF", "BLOCKCACHE": "false"}
        return cold if self.is_cold else {}


def _columns(definitions: str) -> tuple[tuple[str, str], ...]:
    words = definitions.split()
    return tuple(zip(words[::2], words[1::2], strict=True))


def _split_at_shops(*shops: int) -> str:
    return f"SELECT shop, int4send(shop) FROM unnest(ARRAY{list(shops)}::int[]) shop"


ORDER_KEY_SQL = (
    "int4send(shop_id) || int8send((extract(epoch FROM created_at) * 1000)::bigint)"
    " || int8send(order_id)"
)

ORDERS = DataSet(
    "orders",
    _columns("""
        shop_id integer  created_at timestamptz  order_id bigint  customer_id bigint  status text
        country text  quantity integer  price numeric(12,2)  discount float8  is_gift boolean
        ship_date date  note text"""),
    key_length=3,
    splits_sql=_split_at_shops(13, 26, 38),
)
LINEITEM = DataSet(
    "lineitem",
    _columns("""
        l_orderkey bigint  l_linenumber integer  l_partkey bigint  l_suppkey bigint
        l_quantity numeric(15,2)  l_extendedprice numeric(15,2)  l_discount numeric(15,2)
        l_tax numeric(15,2)  l_returnflag text  l_linestatus text  l_shipdate date
        l_commitdate date  l_receiptdate date  l_shipinstruct text  l_shipmode text
        l_comment text"""),
    key_length=2,
    splits_sql="""
        SELECT DISTINCT last * quarter / 4 + 1, int8send(last * quarter / 4 + 1)
        FROM generate_series(1, 3) quarter, (SELECT max(l_orderkey) FROM heap.lineitem) _ (last)
        ORDER BY 1""",
)
LIVE = replace(ORDERS, name="live_orders", source=ORDERS)
COLD = replace(ORDERS, name="cold_orders", source=ORDERS, is_cold=True)
# Emptied before each timed load.
LOADED = replace(ORDERS, name="loaded_orders")

ONE_REGION = replace(ORDERS, name="orders_in_1", source=ORDERS, splits_sql=_split_at_shops())
MANY_REGIONS = replace(
    ORDERS,
    name="orders_in_64",
    source=ORDERS,
    splits_sql=f"""
        SELECT NULL, unnest(percentile_disc(ARRAY(SELECT generate_series(1, 63) / 64.0::float8))
                            WITHIN GROUP (ORDER BY {ORDER_KEY_SQL}))
        FROM heap.orders""",
)
TENFOLD = replace(
    COLD,
    name="tenfold_orders",
    shop_offsets=tuple(range(0, 10 * SHOPS, SHOPS)),
    splits_sql=_split_at_shops(126, 251, 376),
)
