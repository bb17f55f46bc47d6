"""A table under test: its mapping, what it holds, and how that lies in HBase."""

import re
from dataclasses import dataclass
from functools import cached_property

from differential.mapping import Column, Mapping
from differential.twin import Gap, Record, Row, rows_of
from differential.values import Zone


@dataclass(frozen=True)
class Storage:
    """What must make no difference to any answer."""

    split_at: tuple[bytes, ...] = ()
    flushes: int = 0
    has_memstore: bool = True  # whether some cells come after the last flush
    is_inserted: bool = False  # through the foreign table, not by the Java client
    has_neighbours: bool = False  # other tables' rows, before and after the key's leading text
    has_coprocessor: bool = True
    is_analyzed: bool = False
    fetch_size: int | None = None
    indexed: tuple[str, ...] = ()  # the names of one index's columns
    is_indexed_late: bool = False  # once the rows are there


@dataclass(frozen=True)
class Table:
    zone: Zone
    mapping: Mapping
    records: tuple[Record, ...]
    recent: str  # rows with this first key go to the heap partition, not to HBase
    recent_records: tuple[Record, ...]
    joined: tuple[Column, ...]  # the columns that the local tables have too
    local_rows: tuple[Row, ...]
    storage: Storage

    @property
    def keys(self) -> tuple[Column, ...]:
        return self.mapping.keys

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.mapping.columns

    @property
    def indexed(self) -> tuple[Column, ...]:
        return tuple(c for name in self.storage.indexed for c in self.columns if c.name == name)

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return rows_of(self.mapping, self.records)

    def columns_in(self, query: str) -> list[Column]:
        named = set(re.findall(r"\b[tdeg]\.(\w+)", query))
        return [column for column in self.columns if column.name in named]

    @cached_property
    def _own_features(self) -> set[str]:
        features = {
            *self.mapping.features(),
            f"table: {'with' if self.storage.has_coprocessor else 'no'} coprocessor",
            f"table: written by {'INSERT' if self.storage.is_inserted else 'Java'}",
        }
        if self.indexed:
            features.add("table: with an index")
        if any(Gap.DIRT in record.parts.values() for record in self.records):
            features.add("dirt: keys")
        if any(Gap.DIRT in cell.values for record in self.records for cell in record.cells):
            features.add("dirt: cells")
        return features

    def features(self, query: str) -> set[str]:
        """Those of the whole table, and of the columns that the query names."""
        return self._own_features.union(*(column.features() for column in self.columns_in(query)))
