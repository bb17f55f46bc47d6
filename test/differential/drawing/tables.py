"""Puts a whole table together."""

from dataclasses import replace
from random import Random

from differential.drawing.cell_layout import CellLayout
from differential.drawing.columns import Columns, identity
from differential.drawing.recipes import Recipe
from differential.drawing.row_layout import RowLayout
from differential.encoder.row_keys import UNKNOWN_SALTS
from differential.mapping import Column, Layout, Mapping, Source
from differential.tables import Storage, Table
from differential.twin import Record, Row, rows_of
from differential.values import COMMON_KINDS


def make_table(random: Random, recipe: Recipe) -> Table:
    while True:
        if table := _try_table(Columns(random, recipe)):
            return table


def _try_table(columns: Columns) -> Table | None:
    """None if the mapping shows no row."""
    random, recipe = columns.random, columns.recipe
    layout = RowLayout(columns) if recipe.layout == Layout.ROWS else CellLayout(columns)
    records = [layout.record(key) for key in layout.keys.draw(layout.row_count())]
    mapping = replace(layout.mapping(), encoding=recipe.origin.value[0], on_error=recipe.on_error)
    if recipe.has_as_of:
        as_of = random.choice(columns.timestamps[2:]) + random.choice((-1, 0, 0, 1))
        mapping = replace(mapping, as_of=as_of)
    if layout.keys.can_repeat:
        whole_key = columns.whole_key("whole_key", (record.key for record in records))
        mapping = replace(mapping, cells=(*mapping.cells, whole_key))
    first = mapping.keys[0]
    recent = random.choice(first.values)
    older = [r for r in records if identity(first, r.parts[first.name]) != identity(first, recent)]
    rows = rows_of(mapping, older)
    if not rows:
        return None
    comparable = [cell for cell in mapping.cells if cell.kind != "json"]
    joined = mapping.keys + tuple(random.sample(comparable, min(3, len(comparable))))
    return Table(
        zone=columns.zone,
        mapping=mapping,
        records=tuple(older),
        recent=recent,
        recent_records=tuple(record for record in records if record.parts[first.name] == recent),
        joined=joined,
        local_rows=tuple(_local_row(random, joined, rows) for _ in range(random.randint(3, 12))),
        storage=_storage(random, recipe, mapping, older),
    )


def _local_row(random: Random, joined: tuple[Column, ...], rows: tuple[Row, ...]) -> Row:
    """Mostly a match for one of a few rows, so that join keys repeat."""
    model = random.choice(rows[:8])
    return {
        column.name: random.choices(
            (model[column.name], None, random.choice(column.values)), weights=(7, 1, 2)
        )[0]
        for column in joined
    }


def _can_insert(mapping: Mapping) -> bool:
    """Whether INSERT takes every row of the twin, and leaves what reads back as that row."""
    salt = mapping.row_key.salt
    derived = [Source.MAP, Source.WHOLE_KEY, Source.NEWEST_TIMESTAMP]
    return not (
        (salt and salt.function in UNKNOWN_SALTS)
        or mapping.as_of is not None
        or mapping.on_error != "stop"
        or any(c.source in derived or c.if_missing is not None for c in mapping.columns)
        or (
            mapping.layout != Layout.ROWS
            and mapping.cells[0].codec.encoding not in ("text", "binary")
        )
    )


def _storage(random: Random, recipe: Recipe, mapping: Mapping, records: list[Record]) -> Storage:
    keys = [record.key for record in random.choices(records, k=random.choice((0, 1, 1, 2, 3)))]
    return Storage(
        split_at=tuple(sorted({key[: random.randint(1, 2 * len(key))] for key in keys})),
        flushes=random.choice((0, 1, 1, 1, 2)),
        has_memstore=random.random() < 0.6,
        is_inserted=_can_insert(mapping) and random.random() < 0.5,
        has_neighbours=bool(mapping.row_key.prefix),
        has_coprocessor=recipe.has_coprocessor,
        is_analyzed=random.random() < 0.5,
        fetch_size=random.choices((None, 1, 7, 50), weights=(20, 1, 2, 3))[0],
        indexed=_indexed(random, mapping) if recipe.has_coprocessor else (),
        is_indexed_late=random.random() < 0.5,
    )


def _indexed(random: Random, mapping: Mapping) -> tuple[str, ...]:
    names = [
        column.name
        for column in mapping.columns
        if column.source in (Source.CELL, Source.KEY_PART)
        and column.kind in (*COMMON_KINDS, "time")
    ]
    if mapping.layout != Layout.ROWS or random.random() < 0.6:
        return ()
    return tuple(random.sample(names, min(len(names), random.randint(1, 3))))
