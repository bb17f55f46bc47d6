"""Each copy of the data: in heap tables, in plain HBase tables, and in Phoenix's tables."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property

from bench import live, orders
from bench.data_sets import LINEITEM, LIVE, ORDER_KEY_SQL, ORDERS, DataSet
from cluster.cluster import Cluster
from cluster.hbase_tool import HBaseTool
from cluster.java import JavaPeer
from cluster.processes import ClusterError, run

_LINEITEMS_AT_SCALE_1 = 6_000_000


class Store(ABC):
    """One thread at a time may use it."""

    def __init__(self, cluster: Cluster, resources: ExitStack) -> None:
        self._cluster = cluster
        self._resources = resources
        self._session = resources.enter_context(orders.connect("work_mem=128MB"))

    @abstractmethod
    def table(self, data_set: DataSet) -> str: ...

    @abstractmethod
    def load(self, data_set: DataSet) -> None:
        """Its heap table and its source have been loaded."""

    @abstractmethod
    def ready(self, data_set: DataSet) -> AbstractContextManager[None]:
        """Puts the table into the state in which it is timed, whatever happened since its load."""


class HeapStore(Store):
    def __init__(self, cluster: Cluster, resources: ExitStack, rows: int) -> None:
        super().__init__(cluster, resources)
        self.rows = rows

    def table(self, data_set: DataSet) -> str:
        return data_set.heap_table

    def load(self, data_set: DataSet) -> None:
        if data_set == ORDERS:
            orders.generate_heap_table(self.rows)
        elif data_set == LINEITEM:
            self._generate_lineitem()
        elif data_set == LIVE:
            self._session.execute(live.HEAP_TABLES_SQL)
            self._session.execute(f"VACUUM ANALYZE {LIVE.heap_table}")
        else:
            self._define_copy(data_set)

    def _generate_lineitem(self) -> None:
        table, file = LINEITEM.heap_table, self._cluster.directory / "data" / "lineitem.tbl"
        with self._cluster.hbase.benchmark_peer("TpchPeer") as generator:
            # TPC-H needs at least one supplier, of which scale 1 has 10,000.
            scale = max(self.rows / 2 / _LINEITEMS_AT_SCALE_1, 0.0002)
            generator.call("write_lineitem", file=str(file), scale=scale)
        self._session.execute(
            f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({LINEITEM.column_definitions()})"
        )
        others = ", ".join(name for name, _ in LINEITEM.columns[4:])
        columns = f"l_orderkey, l_partkey, l_suppkey, l_linenumber, {others}"
        run(["psql", "-Xc", rf"\copy {table} ({columns}) FROM '{file}' (DELIMITER '|')"])
        file.unlink()
        self._session.execute(f"VACUUM ANALYZE {table}")

    def _define_copy(self, data_set: DataSet) -> None:
        others = ", ".join(name for name, _ in data_set.columns[1:])
        copies = " UNION ALL ".join(
            f"SELECT shop_id + {offset} AS shop_id, {others} FROM {ORDERS.heap_table}"
            for offset in data_set.shop_offsets
        )
        self._session.execute(f"CREATE OR REPLACE VIEW {data_set.heap_table} AS {copies}")

    @contextmanager
    def ready(self, data_set: DataSet) -> Iterator[None]:
        self._session.execute("CREATE EXTENSION IF NOT EXISTS pg_prewarm")
        self._session.execute(
            """SELECT pg_prewarm(oid) FROM pg_class
               WHERE relkind = 'r' AND oid = %(table)s::regclass OR oid IN (
                 SELECT indexrelid FROM pg_index WHERE indrelid = %(table)s::regclass)""",
            {"table": data_set.heap_table},
        )
        yield


class HBaseStore(Store):
    """Takes a table through the same steps, whichever client writes its rows."""

    @cached_property
    def tool(self) -> HBaseTool:
        return self._resources.enter_context(self._cluster.hbase.benchmark_tool())

    @abstractmethod
    def create(self, data_set: DataSet) -> None: ...

    @abstractmethod
    def write(self, data_set: DataSet, rows_sql: str) -> None: ...

    @abstractmethod
    def _delete(self, data_set: DataSet, keys_sql: str) -> None: ...

    def _prepare(self, data_set: DataSet) -> None:
        """May reopen the table's regions."""

    def load(self, data_set: DataSet) -> None:
        table = self.table(data_set)
        self.create(data_set)
        if data_set.family_settings:
            self.tool.alter_families(table, data_set.family_settings)
        if data_set.source:
            self.tool.bulk_copy(self.table(data_set.source), table, data_set.shop_offsets)
        else:
            self.write(data_set, f"TABLE {data_set.heap_table}")
            self.tool.flush_after_load(table)
        # A major compaction also gathers the guideposts by which Phoenix divides its scans.
        self.tool.compact(table)
        if data_set == LIVE:
            self.tool.set_attribute(table, "COMPACTION_ENABLED", "false")
            for step in live.FLUSHED_STEPS:
                self.write(LIVE, live.written_rows_sql(step))
                self._delete(LIVE, live.deleted_keys_sql(step))
                self.tool.flush(table)
            self.tool.snapshot(table)

    @contextmanager
    def ready(self, data_set: DataSet) -> Iterator[None]:
        table = self.table(data_set)
        if data_set == LIVE:
            # Time, or a new jar, has flushed the memstore of an earlier run into one file more.
            self.tool.restore(table)
        self._prepare(data_set)
        if data_set == LIVE:
            self.write(LIVE, live.written_rows_sql(live.MEMSTORE_STEP))
        if not data_set.is_cold:
            self.tool.cache_blocks(table)
        yield
        files = max(self.tool.file_counts(table))
        if files > (live.FILES_PER_REGION if data_set == LIVE else 1):
            raise ClusterError(f"{table} was timed with {files} files in a region. Run again.")
        # All the tables together would crowd the region server's heap.
        self.tool.evict_blocks(table)


class PlainStore(HBaseStore):
    """One cell for each value, as hbase_fdw or a Java program writes them."""

    def table(self, data_set: DataSet) -> str:
        return data_set.name

    def create(self, data_set: DataSet) -> None:
        orders.create_empty_table(self._session, data_set)

    def write(self, data_set: DataSet, rows_sql: str) -> None:
        self._session.execute(f"INSERT INTO {data_set.foreign_table} {rows_sql}")

    def _delete(self, data_set: DataSet, keys_sql: str) -> None:
        for (key,) in self._session.execute(f"SELECT {ORDER_KEY_SQL} FROM ({keys_sql}) keys"):
            self.tool.delete(data_set.name, key)

    def _prepare(self, data_set: DataSet) -> None:
        self._session.execute(data_set.foreign_table_definition)
        attach_and_analyze(self._session, data_set.name, data_set.foreign_table)


def attach_and_analyze(session: orders.Session, hbase_table: str, foreign_table: str) -> None:
    """Does only what has not been done."""
    session.execute(
        """SELECT hbase_attach_coprocessor('hbase', table_name) FROM hbase_tables('hbase')
           WHERE table_name = %s AND NOT EXISTS (
             SELECT FROM pg_foreign_server
             WHERE 'coprocessor_jar=' || coprocessor_jar = ANY (srvoptions))""",
        [hbase_table],
    )
    unanalyzed = "SELECT FROM pg_class WHERE oid = %s::regclass AND reltuples < 0"
    if session.execute(unanalyzed, [foreign_table]).rowcount:
        session.execute(f"ANALYZE {foreign_table}")


class PhoenixStore(HBaseStore):
    _TYPES = {  # noqa: RUF012
        "timestamptz": "DATE",
        "text": "VARCHAR",
        "float8": "DOUBLE",
        "numeric(12,2)": "DECIMAL(12,2)",
        "numeric(15,2)": "DECIMAL(15,2)",
    }

    def __init__(self, cluster: Cluster, resources: ExitStack, prefix: str, storage: str) -> None:
        super().__init__(cluster, resources)
        self._prefix = prefix
        self._storage = storage
        url = cluster.hbase.phoenix_url
        self.peer: JavaPeer = resources.enter_context(
            cluster.hbase.benchmark_peer("PhoenixPeer", url)
        )
        # The first client creates Phoenix's catalog, which two must not do at once.
        self.peer.call("query", sql="SELECT 1")

    def table(self, data_set: DataSet) -> str:
        return f"{self._prefix}_{data_set.name}".upper()

    def create(self, data_set: DataSet) -> None:
        table = self.table(data_set)
        splits = ", ".join(str(value) for value, _ in self._session.execute(data_set.splits_sql))
        self.peer.call("execute", sql=f"DROP TABLE IF EXISTS {table}")
        self.peer.call(
            "execute",
            sql=f"""
                CREATE TABLE {table} ({data_set.column_definitions(self._TYPES)}
                  CONSTRAINT pk PRIMARY KEY ({", ".join(data_set.key)}))
                {self._storage}, COLUMN_ENCODED_BYTES=1, UPDATE_CACHE_FREQUENCY='NEVER'
                SPLIT ON ({splits})""",
        )

    def write(self, data_set: DataSet, rows_sql: str) -> None:
        values = ", ".join("?" for _ in data_set.columns)
        self._for_each_row(rows_sql, f"UPSERT INTO {self.table(data_set)} VALUES ({values})")

    def _delete(self, data_set: DataSet, keys_sql: str) -> None:
        condition = " AND ".join(f"{name} = ?" for name in data_set.key)
        self._for_each_row(keys_sql, f"DELETE FROM {self.table(data_set)} WHERE {condition}")

    def _for_each_row(self, select: str, update: str) -> None:
        url = "jdbc:postgresql://{PGHOST}:{PGPORT}/{PGDATABASE}?user={PGUSER}"
        source_url = url.format_map(self._cluster.environment)
        self.peer.call("copy", source_url=source_url, select=select, update=update)


class Stores:
    """Starts each store's clients when they are first needed."""

    def __init__(self, cluster: Cluster, resources: ExitStack, rows: int) -> None:
        self.cluster = cluster
        self.resources = resources
        self.heap = HeapStore(cluster, resources, rows)
        self.plain = PlainStore(cluster, resources)

    @cached_property
    def phoenix(self) -> PhoenixStore:
        storage = "IMMUTABLE_STORAGE_SCHEME=ONE_CELL_PER_COLUMN"
        return PhoenixStore(self.cluster, self.resources, "phoenix", storage)

    @cached_property
    def single_cell(self) -> PhoenixStore:
        storage = "IMMUTABLE_ROWS=true, IMMUTABLE_STORAGE_SCHEME=SINGLE_CELL_ARRAY_WITH_OFFSETS"
        return PhoenixStore(self.cluster, self.resources, "single_cell", storage)
