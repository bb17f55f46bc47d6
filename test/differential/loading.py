"""The steps that build a table twice, as heap_rows and as hbase_rows, and what goes with it.

heap_parts and hbase_parts hold some recent rows too, the latter in a heap partition.
The local tables are `many`, whose join keys repeat or are NULL, and `one`, which has a primary key.
"""

import re
from collections.abc import Iterable, Iterator

from cluster.hbase_tool import Cell
from differential.mapping import NONDETERMINISTIC, Column, Layout
from differential.steps import CreateTable, Put, Step
from differential.tables import Table
from differential.tree import quoted
from differential.twin import Row, rows_of
from differential.values import ENUM, ENUM_LABELS

_KEPT_VERSIONS = 10  # more than any column has
_LABELS = ("north", "south", None, "North", "south")
_FUNCTIONS = {
    "spelled": "(x anyelement) RETURNS text STABLE LANGUAGE plpgsql AS 'BEGIN RETURN x::text; END'",
    "tier": "(x int8) RETURNS int4 IMMUTABLE LANGUAGE plpgsql "
    "AS 'BEGIN RETURN coalesce(x % 3, 7); END'",
}


def drop_script(name: str) -> list[str]:
    return [
        f"DROP SCHEMA IF EXISTS {name} CASCADE",
        f"SELECT hbase_drop_table('hbase', '{name}', if_exists => true)",
    ]


def load_steps(table: Table, name: str, only_for: str | None = None) -> list[Step]:
    """Given a query's text in `only_for`, leaves out the objects that it does not name."""

    def is_needed(pattern: str) -> bool:
        return only_for is None or re.search(rf"{pattern}\b", only_for) is not None

    script: list[Step] = [
        *drop_script(name),
        f"CREATE SCHEMA {name}",
        f"SET search_path = {name}, public",
    ]
    script.append("SET TimeZone = 'UTC'")
    script.append(f"CREATE TYPE {ENUM} AS ENUM ({', '.join(map(quoted, ENUM_LABELS))})")
    if is_needed(NONDETERMINISTIC) or any(c.collation == NONDETERMINISTIC for c in table.columns):
        script.append(
            f"DO $$ BEGIN CREATE COLLATION {NONDETERMINISTIC} "
            "(provider = icu, locale = 'und-u-ks-level2', deterministic = false); "
            "EXCEPTION WHEN feature_not_supported THEN /* It has no ICU. */ "
            f"CREATE COLLATION {NONDETERMINISTIC} (locale = 'C.UTF-8'); END $$"
        )
    script += (f"CREATE FUNCTION {f}{body}" for f, body in _FUNCTIONS.items() if is_needed(f))
    script += (f"CREATE DOMAIN {_type(c)} AS {c.declaration}" for c in table.columns if c.is_domain)
    script += _heap_tables(table)
    script.append(_foreign_table(table, name))
    script += _hbase_table(table, name)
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


def _insert(table: Table, relation: str, rows: tuple[Row, ...]) -> Iterator[str]:
    if rows:
        values = _values([row[column.name] for column in table.columns] for row in rows)
        yield f"INSERT INTO {relation} {values}"


def _heap_tables(table: Table) -> Iterator[str]:
    yield f"CREATE TABLE heap_rows ({', '.join(map(_definition, table.columns))})"
    yield from _insert(table, "heap_rows", table.rows)


def _options(options: dict[str, object]) -> str:
    listed = ", ".join(f"{name} {quoted(str(value))}" for name, value in options.items())
    return f" OPTIONS ({listed})" if listed else ""


def _foreign_table(table: Table, name: str) -> str:
    mapping = table.mapping

    def define(column: Column) -> str:
        options = {} if mapping.layout == Layout.RAW_CELLS else column.options(mapping.encoding)
        is_required = not column.is_nullable and mapping.on_error != "set_null"
        return _definition(column, _options(options)) + " NOT NULL" * is_required

    options = {"table_name": name, **mapping.options()}
    if table.storage.fetch_size:
        options["fetch_size"] = table.storage.fetch_size
    columns = ",\n  ".join(map(define, table.columns))
    return f"CREATE FOREIGN TABLE hbase_rows (\n  {columns})\n  SERVER hbase{_options(options)}"


def _hbase_table(table: Table, name: str) -> Iterator[Step]:
    mapping, storage = table.mapping, table.storage
    cells = tuple(
        Cell(record.key, cell.family, cell.qualifier, cell.data, cell.timestamp)
        for record in table.records
        for cell in record.cells
    )
    families = tuple(sorted(mapping.families | {cell.family for cell in cells}))
    keeps_versions = mapping.layout != Layout.ROWS or mapping.as_of is not None
    yield CreateTable(name, families, _KEPT_VERSIONS if keeps_versions else 1, storage.split_at)
    if storage.has_coprocessor:
        yield f"SELECT hbase_attach_coprocessor('hbase', '{name}')"
    if not storage.is_indexed_late:
        yield from _index(table)
    if storage.has_neighbours:
        yield Put(name, tuple(_neighbours(mapping.row_key.prefix, cells[:20])))
    if storage.is_inserted and mapping.layout == Layout.ROWS:
        yield _insert_old_versions(table)
    batches = max(1, storage.flushes + storage.has_memstore)
    for batch in range(batches):
        share = f" WHERE (ctid::text::point)[1]::int % {batches} = {batch}" if batches > 1 else ""
        insert = f"INSERT INTO hbase_rows SELECT * FROM heap_rows{share}"
        yield insert if storage.is_inserted else Put(name, cells[batch::batches])
        if batch < storage.flushes:
            yield f"SELECT hbase_flush('hbase', '{name}')"
    if storage.is_indexed_late:
        yield from _index(table)
    if storage.is_analyzed:
        yield "ANALYZE heap_rows, hbase_rows"


def _index(table: Table) -> Iterator[str]:
    """A column that only PostgreSQL can decode is refused, and the table then has no index."""
    if table.indexed and table.storage.has_coprocessor:
        create = f"hbase_create_index('hbase_rows', 'i', '{{{_names(table.indexed)}}}')"
        yield f"DO $$ BEGIN PERFORM {create}; EXCEPTION WHEN feature_not_supported THEN END $$"


def _neighbours(prefix: bytes, cells: Iterable[Cell]) -> Iterator[Cell]:
    for cell in cells:
        for step in (-1, 1):
            yield cell._replace(
                row=prefix[:-1] + bytes([prefix[-1] + step]) + cell.row[len(prefix) :]
            )


def _insert_old_versions(table: Table) -> str:
    old_cells = ", ".join(
        f"CASE WHEN {cell.name} IS NOT NULL THEN {quoted(cell.values[0])}::{_type(cell)} END"
        for cell in table.mapping.cells
    )
    return f"INSERT INTO hbase_rows SELECT {_names(table.keys)}, {old_cells} FROM heap_rows"


def _partitioned_table(table: Table) -> Iterator[str]:
    recent = quoted(table.recent)
    yield f"CREATE TABLE hbase_parts (LIKE heap_rows) PARTITION BY LIST ({table.keys[0].name})"
    yield f"CREATE TABLE recent PARTITION OF hbase_parts FOR VALUES IN ({recent})"
    yield from _insert(table, "recent", rows_of(table.mapping, table.recent_records))
    yield "CREATE TABLE heap_parts AS TABLE heap_rows UNION ALL TABLE recent"
    yield "ALTER TABLE hbase_parts ATTACH PARTITION hbase_rows DEFAULT"


def _local_tables(table: Table) -> Iterator[str]:
    columns = ", ".join(map(_definition, table.joined))
    rows = _values(
        [str(index % 4), _LABELS[index % len(_LABELS)], *(row[c.name] for c in table.joined)]
        for index, row in enumerate(table.local_rows)
    )
    yield f"CREATE TABLE many (weight int4, label text, {columns})"
    yield f"INSERT INTO many {rows}"
    first = table.keys[0].name
    yield f"CREATE TABLE one (LIKE many, PRIMARY KEY ({first}))"
    yield f"INSERT INTO one SELECT * FROM many WHERE {first} IS NOT NULL ON CONFLICT DO NOTHING"
    yield "ANALYZE many, one"
