"""The systems that are timed. To add one, subclass System and name it in SYSTEMS."""

import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bench import orders
from bench.answers import Rows, are_identical, peer_agrees
from bench.data_sets import LOADED, ORDERS, DataSet
from bench.memory import PeakMemory
from bench.queries import (
    BY_STATUS,
    COUNT,
    EXPORT,
    LIVE_BY_STATUS,
    LOOKUPS,
    NEW_CONSTANTS,
    POINT_LOOKUP,
    SCANS,
    STATES,
    TRANSFERS,
    Query,
)
from bench.stores import PhoenixStore, Store, Stores, attach_and_analyze
from cluster.processes import ClusterError
from differential.pushdown import hbase_scans

CACHE_OFF = "hbase_fdw.column_cache=off"
CACHE_ON = "hbase_fdw.column_cache=on"


class TimedAnswer(NamedTuple):
    milliseconds: float
    rows: Rows = ()
    peak_private_mb: float | None = None


class Shares(NamedTuple):
    """Of the rows that the regions read."""

    from_cache: float
    from_files: float


class System(ABC):
    def __init__(self, store: Store, queries: Sequence[Query]) -> None:
        self.store = store
        self.queries = queries

    def prepare(self, data_set: DataSet) -> None:  # noqa: B027
        """Runs before the store makes the table ready, so it may reopen regions."""

    @abstractmethod
    def run(self, query: Query, parameters: Sequence[str]) -> TimedAnswer: ...

    def export(self, data_set: DataSet, file: Path) -> TimedAnswer:
        """Writes every row in COPY's text format."""
        raise NotImplementedError

    def load(self, file: Path) -> TimedAnswer:
        """Reads such a file into the empty table LOADED."""
        raise NotImplementedError

    def agrees(self, actual: Rows, expected: Rows) -> bool:
        return peer_agrees(actual, expected)

    def shares(self, query: Query, parameters: Sequence[str]) -> Shares | None:
        return None


class PostgresSystem(System):
    def __init__(
        self, stores: Stores, store: Store, queries: Sequence[Query], *settings: str
    ) -> None:
        super().__init__(store, queries)
        # Like Phoenix, PostgreSQL has the memory to group without spilling to disk.
        self._settings = ["work_mem=128MB", *settings]
        self.session = stores.resources.enter_context(orders.connect(*self._settings))
        self.session.prepare_threshold = 0

    def relation(self, data_set: DataSet) -> str:
        return data_set.heap_table

    def sql(self, query: Query) -> str:
        return query.sql.format(table=self.relation(query.data_set))

    def run(self, query: Query, parameters: Sequence[str]) -> TimedAnswer:
        sql, cursor = self.sql(query), self.session.cursor()
        start = time.perf_counter()
        rows = cursor.execute(sql, parameters, prepare=bool(query.parameters)).fetchall()
        return TimedAnswer((time.perf_counter() - start) * 1000, rows)

    def export(self, data_set: DataSet, file: Path) -> TimedAnswer:
        return self._copy(f"({EXPORT.sql.format(table=self.relation(data_set))}) TO '{file}'")

    def load(self, file: Path) -> TimedAnswer:
        return self._copy(f"{self.relation(LOADED)} FROM '{file}'")

    def _copy(self, arguments: str) -> TimedAnswer:
        """Times a new psql from start to end, since Python would be slower than the server."""
        options = f"options='{orders.connection_options(*self._settings)}'"
        commands = ["-c", "SELECT pg_backend_pid()", "-c", rf"\copy {arguments}"]
        start = time.perf_counter()
        with subprocess.Popen(
            ["psql", "-XAtq", options, *commands], stdout=subprocess.PIPE
        ) as psql:
            assert psql.stdout
            with PeakMemory(int(psql.stdout.readline())) as memory:
                if psql.wait() != 0:
                    raise ClusterError(f"psql could not copy {arguments}")
                milliseconds = (time.perf_counter() - start) * 1000
        return TimedAnswer(milliseconds, peak_private_mb=memory.megabytes)

    def agrees(self, actual: Rows, expected: Rows) -> bool:
        return are_identical(actual, expected)


class ForeignTable(PostgresSystem):
    def __init__(self, stores: Stores, queries: Sequence[Query], *settings: str) -> None:
        super().__init__(stores, stores.plain, queries, *settings)

    def relation(self, data_set: DataSet) -> str:
        return data_set.foreign_table

    def shares(self, query: Query, parameters: Sequence[str]) -> Shares | None:
        explain = f"EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) {self.sql(query)}"
        [([explained],)] = self.session.execute(explain, parameters, prepare=False).fetchall()
        scans = list(hbase_scans(explained["Plan"]))
        cache, files, read = (
            sum(scan[f"Rows {counter}"] for scan in scans)
            for counter in ["From Cache", "From Files", "Read"]
        )
        return Shares(cache / read, files / read) if read else None


class ThroughGateway(ForeignTable):
    def __init__(self, stores: Stores) -> None:
        super().__init__(stores, [BY_STATUS], CACHE_OFF)

    def relation(self, data_set: DataSet) -> str:
        return f"{data_set.foreign_table}_by_thrift"

    def prepare(self, data_set: DataSet) -> None:
        definition = data_set.foreign_table_definition
        definition = definition.replace(data_set.foreign_table, self.relation(data_set))
        options = f"SERVER hbase_thrift OPTIONS (table_name '{data_set.name}', "
        self.session.execute(definition.replace("SERVER hbase OPTIONS (", options))


class PlainScans(ForeignTable):
    def shares(self, query: Query, parameters: Sequence[str]) -> None:
        """The coprocessor has no part in them."""


class PhoenixTableInPlace(ForeignTable):
    """hbase_fdw on the very tables that one of the Phoenix systems writes and reads."""

    def __init__(self, stores: Stores, store: PhoenixStore) -> None:
        super().__init__(stores, SCANS, CACHE_OFF)
        self.store = store

    def relation(self, data_set: DataSet) -> str:
        return f"remote.{self.store.table(data_set).lower()}"

    def prepare(self, data_set: DataSet) -> None:
        """Gives it the heap table's names and type of time, so that the queries are the same."""
        table, relation = self.store.table(data_set), self.relation(data_set)
        statements = [
            f"DROP FOREIGN TABLE IF EXISTS {relation}",
            f"""IMPORT FOREIGN SCHEMA "default" LIMIT TO ("{table}")
                FROM SERVER hbase INTO remote OPTIONS (method 'phoenix')""",
            f'ALTER TABLE remote."{table}" RENAME TO {table.lower()}',
        ]
        for name, kind in data_set.columns:
            statements.append(f'ALTER TABLE {relation} RENAME "{name.upper()}" TO {name}')
            if kind == "timestamptz":
                statements.append(f"ALTER TABLE {relation} ALTER {name} TYPE timestamptz(3)")
        with orders.connect() as session:
            session.execute(";".join(statements))
            attach_and_analyze(session, table, relation)


class Phoenix(System):
    def __init__(self, store: PhoenixStore, queries: Sequence[Query]) -> None:
        super().__init__(store, queries)
        self._peer = store.peer

    def run(self, query: Query, parameters: Sequence[str]) -> TimedAnswer:
        sql = (query.phoenix_sql or query.sql).format(table=self.store.table(query.data_set))
        if not query.parameters:
            return TimedAnswer(**self._peer.call("query", sql=sql))
        types = [kind for _, kind in query.parameters]
        values = [
            datetime.fromisoformat(text).astimezone(UTC).isoformat() if kind == "DATE" else text
            for text, kind in zip(parameters, types, strict=True)
        ]
        answer = self._peer.call("look_up", sql=sql.replace("%s", "?"), types=types, values=values)
        return TimedAnswer(**answer)


class AggregationClient(System):
    _ENDPOINT = "org.apache.hadoop.hbase.coprocessor.AggregateImplementation"

    def __init__(self, stores: Stores) -> None:
        super().__init__(stores.plain, [COUNT])
        self._tool = stores.plain.tool
        peer = stores.cluster.hbase.benchmark_peer("AggregationPeer")
        self._peer = stores.resources.enter_context(peer)

    def prepare(self, data_set: DataSet) -> None:
        attributes = self._tool.describe(data_set.name)["attributes"]
        if not any(self._ENDPOINT in value for value in attributes.values()):
            self._tool.add_coprocessor(data_set.name, self._ENDPOINT)

    def run(self, query: Query, parameters: Sequence[str]) -> TimedAnswer:
        return TimedAnswer(**self._peer.call("count", table=query.data_set.name))


class JavaClient(System):
    def __init__(self, stores: Stores) -> None:
        super().__init__(stores.plain, [POINT_LOOKUP, *TRANSFERS])
        peer = stores.cluster.hbase.benchmark_peer("ClientPeer")
        self._peer = stores.resources.enter_context(peer)

    def run(self, query: Query, parameters: Sequence[str]) -> TimedAnswer:
        return TimedAnswer(**self._peer.call("get", table=ORDERS.name, key=parameters))

    def export(self, data_set: DataSet, file: Path) -> TimedAnswer:
        return TimedAnswer(**self._peer.call("export", table=data_set.name, file=str(file)))

    def load(self, file: Path) -> TimedAnswer:
        return TimedAnswer(**self._peer.call("load", table=LOADED.name, file=str(file)))


SYSTEMS: dict[str, Callable[[Stores], System]] = {
    "hbase_fdw": lambda stores: ForeignTable(
        stores, [*SCANS, *STATES, *LOOKUPS, *TRANSFERS], CACHE_OFF
    ),
    "hbase_fdw_cached": lambda stores: ForeignTable(
        stores, [*SCANS, *STATES, NEW_CONSTANTS, *LOOKUPS], CACHE_ON
    ),
    "hbase_fdw_thrift": ThroughGateway,
    "hbase_fdw_scanner": lambda stores: ForeignTable(
        stores, [*SCANS, *STATES], CACHE_OFF, "hbase_fdw.file_reader=off"
    ),
    "hbase_fdw_no_pushdown": lambda stores: PlainScans(
        stores, [*SCANS, *STATES], CACHE_OFF, "hbase_fdw.pushdown=off"
    ),
    "phoenix": lambda stores: Phoenix(stores.phoenix, [*SCANS, *STATES, *LOOKUPS]),
    "phoenix_single_cell": lambda stores: Phoenix(stores.single_cell, [*SCANS, *LOOKUPS]),
    "hbase_fdw_on_phoenix": lambda stores: PhoenixTableInPlace(stores, stores.phoenix),
    "hbase_fdw_on_single_cell": lambda stores: PhoenixTableInPlace(stores, stores.single_cell),
    "aggregation_client": AggregationClient,
    "java_client": JavaClient,
    "postgres_heap": lambda stores: PostgresSystem(
        stores, stores.heap, [*SCANS, LIVE_BY_STATUS, *LOOKUPS, EXPORT], "jit=off"
    ),
}
# No target rests on these, and they are slow, so they get fewer runs.
BRIEFLY_TIMED = {"hbase_fdw_scanner", "hbase_fdw_no_pushdown"}
