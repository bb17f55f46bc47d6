"""Makes up a table: its columns, row key, rows, and how they lie in HBase."""

from dataclasses import dataclass, replace
from random import Random

from differential.values import (
    INTEGERS,
    STORED_KINDS,
    TIMES,
    ZONES,
    Temper,
    Zone,
    is_finite,
    tame_value,
    unusual_values,
)

NONDETERMINISTIC = "ignoring_case"
COLLATIONS = ('"C"', '"C"', '"default"', '"en-x-icu"', '"tr-x-icu"', NONDETERMINISTIC)

Row = dict[str, str | None]

_TEXTS = ("text", "bpchar")
_KEY_KINDS = (*STORED_KINDS, *INTEGERS, "int4", "int4", "int8", *["text"] * 5, *TIMES, TIMES[-1])
_CELL_KINDS = (*STORED_KINDS, "int4", "numeric", "float8", "text", "text", "timestamptz")
_DELIMITERS = ("|", "#", "\\x00", "\\xff", "=>")
_DECLARATIONS = {
    "numeric": ("numeric", "numeric", "numeric(12,2)", "numeric(38,10)", "numeric(5,0)"),
    "text": ("text", "text", "varchar", "varchar(4)"),
    "bpchar": ("char(1)", "char(3)", "char(5)"),
    "timestamp": ("timestamp(3)", "timestamp(0)", "timestamp"),
    "timestamptz": ("timestamptz(3)", "timestamptz(3)", "timestamptz(0)", "timestamptz"),
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    declaration: str
    is_domain: bool
    collation: str | None
    encoding: str
    family: str | None  # None for a part of the row key
    temper: Temper
    values: tuple[str, ...] = ()

    @property
    def modifiers(self) -> list[int]:
        inside = self.declaration.partition("(")[2].rstrip(")")
        return [int(number) for number in inside.split(",") if number]

    @property
    def has_fixed_width(self) -> bool:
        if self.encoding == "binary":
            return self.kind not in ("numeric", "text", "bytea")
        return self.kind in ("bpchar", "date", "uuid")


@dataclass(frozen=True)
class Storage:
    """What must make no difference to any answer."""

    split_at: tuple[Row, ...] = ()
    flushes: int = 0
    has_memstore: bool = True  # whether some rows come after the last flush
    has_old_versions: bool = False
    has_neighbours: bool = False  # other tables' rows, before and after the key's leading text
    has_coprocessor: bool = True
    is_analyzed: bool = False
    fetch_size: int | None = None


@dataclass(frozen=True)
class Table:
    zone: Zone
    keys: tuple[Column, ...]
    cells: tuple[Column, ...]
    prefix: str
    delimiters: tuple[str, ...]  # the text after each key part
    rows: tuple[Row, ...]
    recent: str  # rows with this first key part go to the heap partition, not to HBase
    joined: tuple[Column, ...]  # the columns that the local tables have too
    local_rows: tuple[Row, ...]
    storage: Storage

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.keys + self.cells


def make_table(random: Random) -> Table:
    maker = _Maker(random)
    keys = maker.keys()
    cells = maker.cells()
    prefix = random.choice(("", "", "m", "row#"))
    if not prefix and len(keys) == 1:  # HBase has no empty row key
        filled = tuple(value for value in keys[0].values if value not in ("", "\\x"))
        keys = (replace(keys[0], values=filled),)
    delimiters = tuple(
        random.choice(_DELIMITERS)
        if random.random() < 0.15 or not (key.has_fixed_width or key is keys[-1])
        else ""
        for key in keys
    )
    # Arbitrary bytes could hold any delimiter.
    if keys[-1].kind in ("bytea", "numeric"):
        delimiters = (*delimiters[:-1], "")
    rows = maker.rows(keys, cells)
    joined = keys + tuple(random.sample(cells, 3))
    return Table(
        zone=maker.zone,
        keys=keys,
        cells=cells,
        prefix=prefix,
        delimiters=delimiters,
        rows=rows,
        recent=random.choice(keys[0].values),
        joined=joined,
        local_rows=tuple(maker.local_row(joined, rows) for _ in range(random.randint(3, 12))),
        storage=maker.storage(rows, has_prefix=bool(prefix)),
    )


class _Maker:
    def __init__(self, random: Random) -> None:
        self._random = random
        self.zone = random.choice(ZONES)
        self._tempers = random.choice(((1, 0, 0), (6, 3, 1), (6, 3, 1), (2, 2, 1)))

    def keys(self) -> tuple[Column, ...]:
        count = self._random.choice((1, 2, 2, 2, 3, 3))
        leading = [kind for kind in _KEY_KINDS if kind not in ("bytea", "numeric", "bool")]
        kinds = self._random.choices(leading, k=count - 1)
        kinds.append(self._random.choice([k for k in _KEY_KINDS if count > 1 or k != "bool"]))
        distinct = (80, 16, 8)[count - 1]
        return tuple(self._column(f"k{i}", kind, None, distinct) for i, kind in enumerate(kinds))

    def cells(self) -> tuple[Column, ...]:
        families = "def"[: self._random.randint(1, 3)]
        return tuple(
            self._column(
                f"c{index}",
                kind,
                self._random.choice(families),
                self._random.choice((30, 80) if kind in TIMES else (4, 12, 40)),
            )
            for index, kind in enumerate(_CELL_KINDS)
        )

    def _column(self, name: str, kind: str, family: str | None, distinct: int) -> Column:
        random = self._random
        declaration = random.choice(_DECLARATIONS.get(kind, (kind,)))
        holds_microseconds = declaration in ("timestamp", "timestamptz")
        is_text = holds_microseconds or random.random() < (0.4 if family else 0.2)
        collations = COLLATIONS if family else (*COLLATIONS, *['"C"'] * 4)
        column = Column(
            name=name,
            kind=kind,
            declaration=declaration,
            is_domain=random.random() < 0.12,
            collation=random.choice(collations) if kind in _TEXTS else None,
            encoding="text" if is_text else "binary",
            family=family,
            temper=random.choices(list(Temper), self._tempers if family else (1, 1, 1))[0],
        )
        values = [tame_value(random, kind, self.zone) for _ in range(distinct)]
        unusual = unusual_values(kind, column.temper)
        values += random.sample(unusual, min(len(unusual), 2 + distinct // 4))
        if kind in _TEXTS and column.modifiers:
            values = [value[: column.modifiers[0]] for value in values]
        return replace(column, values=tuple(value for value in values if _can_store(column, value)))

    def rows(self, keys: tuple[Column, ...], cells: tuple[Column, ...]) -> tuple[Row, ...]:
        random = self._random
        null_shares = [random.choice((0, 0.1, 0.1, 0.3, 0.8)) for _ in cells]

        def make_row() -> Row:
            row: Row = {key.name: random.choice(key.values) for key in keys}
            sparseness = random.choices((0, 0.9, 1), weights=(18, 1, 1))[0]
            for cell, share in zip(cells, null_shares, strict=True):
                is_null = random.random() < max(share, sparseness)
                row[cell.name] = None if is_null else random.choice(cell.values)
            return row

        count = random.choices((3, 40, 90, 200), weights=(1, 8, 12, 3))[0]
        return tuple(make_row() for _ in range(count))

    def local_row(self, joined: tuple[Column, ...], rows: tuple[Row, ...]) -> Row:
        """Mostly a match for one of a few rows, so that join keys repeat."""
        model = self._random.choice(rows[:8])
        return {
            column.name: self._random.choices(
                (model[column.name], None, self._random.choice(column.values)), weights=(7, 1, 2)
            )[0]
            for column in joined
        }

    def storage(self, rows: tuple[Row, ...], *, has_prefix: bool) -> Storage:
        random = self._random
        return Storage(
            split_at=tuple(random.choices(rows, k=random.choice((0, 1, 1, 2, 3)))),
            flushes=random.choice((0, 1, 1, 1, 2)),
            has_memstore=random.random() < 0.6,
            has_old_versions=random.random() < 0.3,
            has_neighbours=has_prefix,
            has_coprocessor=random.random() < 0.95,
            is_analyzed=random.random() < 0.5,
            fetch_size=random.choices((None, 1, 7, 50), weights=(20, 1, 2, 3))[0],
        )


def _can_store(column: Column, value: str) -> bool:
    is_key = column.family is None
    if is_key and column.kind == "bpchar":
        return value.isascii()  # its width is counted in bytes
    if is_key and column.kind == "date" and column.encoding == "text":
        return len(value) == len("2024-01-31")
    if column.kind in TIMES:
        return is_finite(value) or column.encoding == "text"
    if column.kind != "numeric":
        return True
    if not is_finite(value):
        return column.encoding == "text" and (value == "NaN" or not column.modifiers)
    if column.modifiers:
        precision, scale = column.modifiers
        return abs(float(value)) < 10.0 ** (precision - scale)
    return True
