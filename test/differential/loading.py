"""The SQL that builds a table twice, as heap_rows and as hbase_rows, and what goes with it.

heap_parts and hbase_parts hold some recent rows too, the latter in a heap partition.
The local tables are `many`, whose join keys repeat or are NULL, and `one`, which has a primary key.
"""

import re
import struct
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from differential.tables import NONDETERMINISTIC, Column, Row, Table
from differential.tree import quoted

_LABELS = ("north", "south", None, "North", "south")
_FUNCTIONS = {
    "spelled": "(x anyelement) RETURNS text STABLE LANGUAGE plpgsql AS 'BEGIN RETURN x::text; END'",
    "tier": "(x int8) RETURNS int4 IMMUTABLE LANGUAGE plpgsql "
    "AS 'BEGIN RETURN coalesce(x % 3, 7); END'",
}
_PACKING = {"int2": ">h", "int4": ">i", "int8": ">q", "float4": ">f", "float8": ">d"}


def drop_script(name: str) -> list[str]:
    return [
        f"DROP SCHEMA IF EXISTS {name} CASCADE",
        f"SELECT hbase_drop_table('hbase', '{name}', if_exists => true)",
    ]


def load_script(table: Table, name: str, only_for: str | None = None) -> list[str]:
    """Given a query's text in `only_for`, leaves out the objects that it does not name."""

    def is_needed(pattern: str) -> bool:
        return only_for is None or re.search(rf"{pattern}\b", only_for) is not None

    script = [*drop_script(name), f"CREATE SCHEMA {name}", f"SET search_path = {name}, public"]
    script.append("SET TimeZone = 'UTC'")
    if is_needed(NONDETERMINISTIC) or any(c.collation == NONDETERMINISTIC for c in table.columns):
        script.append(
            f"CREATE COLLATION {NONDETERMINISTIC} "
            "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        )
    script += (f"CREATE FUNCTION {f}{body}" for f, body in _FUNCTIONS.items() if is_needed(f))
    script += (f"CREATE DOMAIN {_type(c)} AS {c.declaration}" for c in table.columns if c.is_domain)
    script += _heap_tables(table)
    script += _foreign_table(table, name)
    if is_needed("_parts"):
        script += _partitioned_table(table)
    if is_needed("(many|one)"):
        script += _local_tables(table)
    return script


def _type(column: Column) -> str:
    return f"{column.name}_domain" if column.is_domain else column.declaration


def _definition(column: Column, options: str = "") -> str:
    collation = f" COLLATE {column.collation}" if column.collation else ""
    return f"{column.name} {_type(column)}{options}{collation}"


def _names(columns: Iterable[Column]) -> str:
    return ", ".join(column.name for column in columns)


def _values(rows: Iterable[Iterable[str | None]]) -> str:
    return "VALUES " + ",\n  ".join(f"({', '.join(map(quoted, row))})" for row in rows)


def _heap_tables(table: Table) -> Iterator[str]:
    columns = ", ".join(map(_definition, table.columns))
    rows = _values([row[column.name] for column in table.columns] for row in table.rows)
    # The index only removes repeated keys. Without it, the heap's plans read every row.
    yield f"CREATE TABLE heap_parts ({columns}, PRIMARY KEY ({_names(table.keys)}))"
    yield f"INSERT INTO heap_parts {rows} ON CONFLICT DO NOTHING"
    yield "ALTER TABLE heap_parts DROP CONSTRAINT heap_parts_pkey"
    yield f"CREATE TABLE heap_rows AS SELECT * FROM heap_parts WHERE k0 <> {quoted(table.recent)}"


def _foreign_table(table: Table, name: str) -> Iterator[str]:
    storage = table.storage
    yield _create_foreign_table(table, "hbase_rows", name, table.prefix)
    splits = sorted({_split_key(table, row) for row in storage.split_at} - {b""})
    split_keys = ", ".join(f"'\\x{key.hex()}'" for key in splits)
    yield f"SELECT hbase_create_table('hbase_rows', ARRAY[{split_keys}]::bytea[])"
    if not storage.has_coprocessor:
        yield f"SELECT hbase_detach_coprocessor('hbase', '{name}')"
    if storage.has_neighbours:
        for step, neighbour in ((-1, "hbase_before"), (1, "hbase_after")):
            prefix = table.prefix[:-1] + chr(ord(table.prefix[-1]) + step)
            yield _create_foreign_table(table, neighbour, name, prefix)
            yield f"INSERT INTO {neighbour} SELECT * FROM heap_parts LIMIT 5"
    if storage.has_old_versions:
        old_cells = ", ".join(
            f"CASE WHEN {cell.name} IS NOT NULL THEN {quoted(cell.values[0])}::{_type(cell)} END"
            for cell in table.cells
        )
        yield f"INSERT INTO hbase_rows SELECT {_names(table.keys)}, {old_cells} FROM heap_rows"
    batches = max(1, storage.flushes + storage.has_memstore)
    for batch in range(batches):
        share = f" WHERE (ctid::text::point)[1]::int % {batches} = {batch}" if batches > 1 else ""
        yield f"INSERT INTO hbase_rows SELECT * FROM heap_rows{share}"
        if batch < storage.flushes:
            yield f"SELECT hbase_flush('hbase', '{name}')"
    if storage.is_analyzed:
        yield "ANALYZE heap_rows, hbase_rows"


def _create_foreign_table(table: Table, relation: str, name: str, prefix: str) -> str:
    def define(column: Column) -> str:
        if column.family is None:
            return _definition(column, f" OPTIONS (encoding '{column.encoding}')") + " NOT NULL"
        options = f" OPTIONS (encoding '{column.encoding}', family '{column.family}')"
        return _definition(column, options)

    parts = zip(table.keys, table.delimiters, strict=True)
    row_key = prefix + "".join(f"{{{key.name}}}{delimiter}" for key, delimiter in parts)
    options = f"table_name '{name}', row_key '{row_key}'"
    if table.storage.fetch_size:
        options += f", fetch_size '{table.storage.fetch_size}'"
    columns = ",\n  ".join(map(define, table.columns))
    return f"CREATE FOREIGN TABLE {relation} (\n  {columns})\n  SERVER hbase OPTIONS ({options})"


def _split_key(table: Table, row: Row) -> bytes:
    """Bytes at or near the start of the row's key, running into its second part if that is easy."""
    split = table.prefix.encode()
    for key, delimiter in zip(table.keys[:2], table.delimiters, strict=False):
        split += _leading_bytes(key, row[key.name] or "")
        if delimiter:
            break
    return split


def _leading_bytes(key: Column, value: str) -> bytes:
    if key.kind in ("bytea", "uuid") and (key.kind == "bytea" or key.encoding == "binary"):
        return bytes.fromhex(value.removeprefix("\\x").replace("-", ""))
    if key.encoding == "binary" and key.kind in _PACKING:
        number = int(value) if key.kind.startswith("int") else float(value)
        return struct.pack(_PACKING[key.kind], number)
    if key.encoding == "binary" and re.match(r"(19|20)\d\d-", value):
        moment = datetime.fromisoformat(value).replace(tzinfo=UTC)
        return struct.pack(">q", int(moment.timestamp() * 1000))
    return value.encode()


def _partitioned_table(table: Table) -> Iterator[str]:
    recent = quoted(table.recent)
    yield "CREATE TABLE hbase_parts (LIKE heap_parts) PARTITION BY LIST (k0)"
    yield f"CREATE TABLE recent PARTITION OF hbase_parts FOR VALUES IN ({recent})"
    yield "INSERT INTO recent SELECT * FROM heap_parts EXCEPT SELECT * FROM heap_rows"
    yield "ALTER TABLE hbase_parts ATTACH PARTITION hbase_rows DEFAULT"


def _local_tables(table: Table) -> Iterator[str]:
    columns = ", ".join(map(_definition, table.joined))
    rows = _values(
        [str(index % 4), _LABELS[index % len(_LABELS)], *(row[c.name] for c in table.joined)]
        for index, row in enumerate(table.local_rows)
    )
    yield f"CREATE TABLE many (weight int4, label text, {columns})"
    yield f"INSERT INTO many {rows}"
    yield "CREATE TABLE one (LIKE many, PRIMARY KEY (k0))"
    yield "INSERT INTO one SELECT * FROM many WHERE k0 IS NOT NULL ON CONFLICT DO NOTHING"
    yield "ANALYZE many, one"
