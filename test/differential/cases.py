"""A case is a query with the settings, and the manner, in which both sides run it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from differential.mapping import Layout
from differential.query import SIDE, Query
from differential.shapes import KEY_LOOKUPS, PARTITIONS, make_query
from differential.tables import Table
from differential.tree import Node, quoted, without_one
from differential.twin import timestamp_as
from differential.values import ZONE_NAMES

HEAP = "heap"
HBASE = "hbase"

_PLAIN = ""
_PREPARED = "generic plans"
_CURSOR = "cursors"

# Each setting's chance of being changed, and its values.
_SETTINGS = {
    "hbase_fdw.pushdown": (0.05, ("off",)),
    "hbase_fdw.file_reader": (0.15, ("off",)),
    "hbase_fdw.column_cache": (0.25, ("off",)),
    "hbase_fdw.max_parallel_calls": (0.15, ("1", "2", "16")),
    "hbase_fdw.page_bytes": (0.1, ("1", "60", "300", "300", "2000")),
    "enable_hashagg": (0.1, ("off",)),
    "enable_sort": (0.08, ("off",)),
    "enable_hashjoin": (0.15, ("off",)),
    "enable_mergejoin": (0.15, ("off",)),
    "enable_material": (0.1, ("off",)),
}
_SETTING_FEATURES = {
    "hbase_fdw.pushdown": "setting: pushdown off",
    "hbase_fdw.page_bytes": "setting: small pages",
}


@dataclass(frozen=True)
class Case:
    query: Query
    settings: tuple[tuple[str, str], ...]
    manner: str = _PLAIN
    as_of: str | None = None  # not among the settings, since the heap holds the rows of that time

    def script(self, side: str, statement: Node | None = None, explain: str = "") -> list[str]:
        """One transaction, whose last result is the answer to the query, or to `statement`."""
        statement = statement or self.query.statement()
        script = [f"SET LOCAL {name} = {quoted(value)}" for name, value in self.settings]
        if self.as_of:
            script.append(f"SET LOCAL hbase_fdw.as_of = {quoted(self.as_of)}")
        if self.manner == _PREPARED:
            parameters: dict[Node, int] = {}
            text = statement.sql(parameters)
            types = _parenthesized([parameter.kind for parameter in parameters])
            values = _parenthesized([parameter.sql() for parameter in parameters])
            script += ["SET LOCAL plan_cache_mode = force_generic_plan", "DEALLOCATE ALL"]
            script += [f"PREPARE q{types} AS {text}", f"{explain}EXECUTE q{values}"]
        elif self.manner == _CURSOR and not explain:
            script += [f"DECLARE c SCROLL CURSOR FOR {statement.sql()}"]
            script += ["MOVE 2 IN c", "MOVE ABSOLUTE 0 IN c", "FETCH ALL IN c"]
        else:
            script.append(explain + statement.sql())
        return [line.replace(SIDE, side) for line in script]

    def features(self) -> set[str]:
        changed = (name for name, _ in self.settings)
        settings = {_SETTING_FEATURES[name] for name in changed if name in _SETTING_FEATURES}
        return self.query.features() | settings | {self.manner} - {_PLAIN}

    def simplifications(self) -> Iterator["Case"]:
        if self.manner != _PLAIN:
            yield replace(self, manner=_PLAIN)
        yield from (replace(self, settings=fewer) for fewer in without_one(self.settings))
        yield from (replace(self, query=query) for query in self.query.simplifications())


def make_case(random: Random, table: Table, *, has_median: bool) -> Case:
    query = make_query(random, table, has_median=has_median)
    settings = {"TimeZone": table.zone.name if random.random() < 0.7 else random.choice(ZONE_NAMES)}
    for name, (chance, values) in _SETTINGS.items():
        if random.random() < chance:
            settings[name] = random.choice(values)
    if table.mapping.layout != Layout.ROWS and random.random() < 0.25:  # to end within rows
        settings["hbase_fdw.page_bytes"] = random.choice(("60", "150", "300", "1000"))
    if table.indexed:  # the tables are too small to ask it
        settings |= {"enable_seqscan": "off", "jit": "off"}
    if query.shape == PARTITIONS and random.random() < 0.9:
        settings["enable_partitionwise_aggregate"] = "on"
    if query.shape == KEY_LOOKUPS and random.random() < 0.6:  # the tables are too small to ask it
        settings |= dict.fromkeys(("enable_hashjoin", "enable_mergejoin", "enable_material"), "off")
    manner = random.choices((_PLAIN, _PREPARED, _CURSOR), weights=(82, 15, 3))[0]
    as_of = table.mapping.as_of
    moment = None if as_of is None else timestamp_as("timestamptz", as_of)
    return Case(query, tuple(settings.items()), manner, moment)


def _parenthesized(items: list[str]) -> str:
    return f" ({', '.join(items)})" if items else ""
