"""Makes up whole queries.

An expression that can fail goes only where the heap's plan evaluates it on every row that any plan
would. So there is none in the conditions of a join, in a subquery, or under a LIMIT of groups,
and an error from the foreign table alone is always a difference.
"""

from dataclasses import replace
from random import Random

from differential.aggregates import Aggregate, Aggregates, Allowance
from differential.encoder.codec import Codec
from differential.expressions import Expressions, Scope, reference
from differential.key_conditions import KeyConditions
from differential.mapping import COLLATIONS, Column, Source
from differential.operations import BOOLEAN_TESTS
from differential.query import DISTINCT, GROUP_BY, SIDE, SUBTOTALS, Order, Query
from differential.tables import Table
from differential.tree import Node, joined, syntax
from differential.values import INTEGERS

KEY_LOOKUPS = "key lookups"
PARTITIONS = "partitions"

_ROWS = f"{SIDE}_rows t"
_DIRECTIONS = ("", "", " DESC", " DESC", " NULLS FIRST", " DESC NULLS LAST")
_LIMITS = ("LIMIT 1", "LIMIT 3", "LIMIT 10", "LIMIT 50", "LIMIT 4 OFFSET 3")
_WIDE_SOURCES = (Source.MAP, Source.TIMESTAMP, Source.NEWEST_TIMESTAMP)
_LOCAL_COLUMNS = (
    Column("weight", Codec("int4"), ("0", "1", "2")),
    Column("label", Codec("text"), ("north", "south")),
)


def make_query(random: Random, table: Table, *, has_median: bool) -> Query:
    return _Maker(random, table, has_median).make()


class _Maker:
    def __init__(self, random: Random, table: Table, has_median: bool) -> None:
        self._random = random
        self._table = table
        self._has_median = has_median
        collations = [column.collation for column in table.columns if column.collation]
        collation = random.choice(collations if collations and self._chance(0.85) else COLLATIONS)
        columns = table.columns
        if any(column.source == Source.MAP for column in columns) and self._chance(0.5):
            columns = tuple(column for column in columns if column.source in _WIDE_SOURCES)
        scope = tuple(("t", column) for column in columns)
        self._fallible = Expressions(random, scope, table.zone, collation, may_fail=True)
        self._infallible = self._fallible.infallible()

    def make(self) -> Query:
        weights = {
            self._groups: 38,
            self._rows: 12,
            self._key_ranges: 16,
            self._top_rows: 6,
            self._key_order: 10,
            self._key_summary: 3,
            self._join: 13,
            self._lookup: 3,
            self._correlated: 3,
            self._partitions: 4,
        }
        return self._random.choices(list(weights), list(weights.values()))[0]()

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _count(self, *weights: int) -> range:
        """Counts to 0, 1, 2... with these weights."""
        return range(self._random.choices(range(len(weights)), weights)[0])

    def _key_conditions(self) -> tuple[Node, ...]:
        return tuple(KeyConditions(self._table, self._infallible).make())

    def _conditions(self, expressions: Expressions) -> tuple[Node, ...]:
        conditions = tuple(expressions.condition() for _ in self._count(10, 8, 2))
        if len(conditions) == 1 and conditions[0].can_fail() and self._chance(0.3):
            # Kept whole, it must be evaluated on every row, so its errors are compared strictly.
            return (Node("({0} IS NOT FALSE)", "bool", conditions, BOOLEAN_TESTS),)
        share = 0.5 if self._table.indexed else 0.15
        return conditions + self._key_conditions() if self._chance(share) else conditions

    def _key_names(self) -> tuple[str, ...]:
        return tuple(f"t.{key.name}" for key in self._table.mapping.unique)

    def _key_parts(self) -> tuple[Node, ...]:
        return tuple(reference("t", key) for key in self._table.keys)

    def _grouped(self, query: Query, expressions: Expressions) -> Query:
        """Adds group keys, aggregates and what may follow them."""
        has_limit = self._chance(0.08)
        if has_limit:
            expressions = expressions.infallible()
        keys = tuple(
            expressions.operation() if self._chance(0.6) else expressions.column()
            for _ in self._count(3, 9, 4, 1)
        )
        grouping = GROUP_BY
        if keys and self._chance(0.18):
            grouping = self._random.choice((DISTINCT, DISTINCT, DISTINCT, *SUBTOTALS))
        query = replace(query, columns=keys, grouping=grouping)
        if grouping != DISTINCT:
            maker = Aggregates(expressions, has_median=self._has_median)
            aggregates = tuple(maker.make() for _ in self._count(1 if keys else 0, 10, 7, 3))
            query = replace(query, aggregates=aggregates, having=self._having(expressions))
        # PostgreSQL 15 can misplace the subtotals of a key that a condition makes constant.
        if grouping in SUBTOTALS or not keys or not (has_limit or self._chance(0.25)):
            return query
        by_count = grouping == GROUP_BY and self._chance(0.3)
        is_fallible = any(condition.can_fail() for condition in query.conditions)
        order = Order(
            leading=(syntax("count(*) DESC"),) if by_count else (),
            direction=self._random.choice(_DIRECTIONS),
            limit=self._random.choice(_LIMITS) if has_limit and not is_fallible else "",
        )
        return replace(query, order=order)

    def _having(self, expressions: Expressions) -> Node | None:
        if not self._chance(0.1):
            return None
        argument = expressions.infallible().value(self._random.choice(INTEGERS))
        template = self._random.choice(("count({0}) > 1", "sum({0}) > 0", "min({0}) IS NULL"))
        return Node(template, children=(argument,), feature="HAVING")

    def _groups(self) -> Query:
        query = Query(syntax(_ROWS), self._conditions(self._fallible), shape="aggregation")
        return self._grouped(query, self._fallible)

    def _partitions(self) -> Query:
        conditions = self._conditions(self._infallible)
        query = Query(syntax(f"{SIDE}_parts t"), conditions, shape=PARTITIONS)
        return self._grouped(query, self._fallible)

    def _outputs(self) -> tuple[Node, ...]:
        return tuple(self._fallible.value() for _ in self._count(0, 2, 2, 1))

    def _rows(self) -> Query:
        conditions = self._conditions(self._fallible) or (self._fallible.condition(),)
        columns = (*self._key_parts()[: self._random.randint(0, 3)], *self._outputs())
        return Query(syntax(_ROWS), conditions, columns, shape="filtered rows")

    def _key_ranges(self) -> Query:
        query = Query(syntax(_ROWS), self._key_conditions())
        if self._chance(0.25):
            return replace(query, aggregates=(Aggregate("count", "count(*)"),), grouping=GROUP_BY)
        return replace(query, columns=(*self._key_parts(), self._infallible.column()))

    def _top_rows(self) -> Query:
        leading = tuple(
            syntax("{0}" + self._random.choice(_DIRECTIONS), self._fallible.value())
            for _ in self._count(0, 3, 1)
        )
        limit = self._random.choice(_LIMITS)
        expressions = self._fallible
        columns = self._outputs()
        if self._chance(0.1):  # a constant sort key would let the heap stop early
            limit = "FETCH FIRST 3 ROWS WITH TIES"
            expressions = self._infallible
            leading, columns = (expressions.column(),), self._key_parts()
        order = Order(leading, self._key_names(), self._random.choice(_DIRECTIONS), limit)
        conditions = self._conditions(expressions)
        return Query(syntax(_ROWS), conditions, columns, order=order, shape="top N rows")

    def _key_order(self) -> Query:
        direction = self._random.choice(_DIRECTIONS)
        limit = self._random.choice(_LIMITS) if self._chance(0.6) else ""
        shape = "ORDER BY key" + " DESC" * ("DESC" in direction) + ", LIMIT" * bool(limit)
        conditions = self._key_conditions() if self._chance(0.5) else ()
        conditions += tuple(self._infallible.condition() for _ in self._count(3, 1))
        if self._chance(0.25):
            columns = self._key_parts()[: self._random.randint(1, 2)]
            order = Order((), (), direction, limit)
        else:
            columns = (*self._key_parts(), self._fallible.value())
            order = Order((), self._key_names(), direction, limit)
        return Query(syntax(_ROWS), conditions, columns, order=order, shape=shape)

    def _key_summary(self) -> Query:
        parts = self._key_parts()
        conditions = self._key_conditions() if self._chance(0.4) else ()
        conditions += tuple(self._infallible.condition() for _ in self._count(3, 1))
        query = Query(syntax(_ROWS), conditions)
        index = self._random.randrange(len(parts))
        if parts[index].kind in ("bool", "bytea", "uuid") or self._chance(0.4):  # have no min
            columns = parts[: index + 1]
            return replace(query, columns=columns, grouping=DISTINCT, shape="DISTINCT key parts")
        aggregates = tuple(
            Aggregate("min, max", name + "({0})", (parts[index],), Allowance.REPRESENTATIVE)
            for name in self._random.choice((["min"], ["max"], ["min", "max"]))
        )
        return replace(
            query,
            columns=parts[:index] if self._chance(0.4) else (),
            aggregates=aggregates,
            grouping=GROUP_BY,
            shape="min, max of key parts",
        )

    def _local_scope(self, alias: str) -> Scope:
        """Weighted, so that the local table's few columns are chosen often."""
        return tuple((alias, column) for column in _LOCAL_COLUMNS * 6 + self._table.joined)

    def _join_column(self) -> Column:
        joined_columns = self._table.joined
        return joined_columns[0] if self._chance(0.5) else self._random.choice(joined_columns)

    def _match(self, alias: str) -> Node:
        operator = self._random.choices(("=", "IS NOT DISTINCT FROM", "<"), (16, 2, 1))[0]
        names = sorted({self._join_column().name for _ in self._count(0, 5, 1)})
        terms = [syntax(f"t.{name} {operator} {alias}.{name}") for name in names]
        if self._chance(0.2):
            scope = self._infallible.scope + self._local_scope(alias)
            terms.append(replace(self._infallible, scope=scope).condition())
        return joined(" AND ", terms)

    def _join(self) -> Query:
        local = self._random.choice(("many", "many", "one"))
        name = self._join_column().name
        inner = f"SELECT {name}, count(*)::int4 AS weight, 'north' AS label FROM {SIDE}_rows t"
        shape, template = self._random.choice(
            (
                ("inner joins", f"{_ROWS} JOIN {local} d ON {{0}}"),
                ("inner joins", f"{local} d JOIN {_ROWS} ON {{0}}"),
                ("left joins from HBase", f"{_ROWS} LEFT JOIN {local} d ON {{0}}"),
                ("left joins to HBase", f"{local} d LEFT JOIN {_ROWS} ON {{0}}"),
                ("star joins", f"{_ROWS} JOIN {local} d ON {{0}} JOIN many e ON {{1}}"),
                ("star joins", f"{_ROWS} LEFT JOIN {local} d ON {{0}} LEFT JOIN one e ON {{1}}"),
                ("semi joins", f"EXISTS (SELECT FROM {local} d WHERE {{0}})"),
                ("semi joins", f"t.{name} IN (SELECT {name} FROM {local} WHERE weight < 3)"),
                ("anti joins", f"NOT EXISTS (SELECT FROM {local} d WHERE {{0}})"),
                ("anti joins", f"t.{name} NOT IN (SELECT {name} FROM {local} WHERE weight = 1)"),
                (
                    "joins to groups",
                    f"{_ROWS} {self._random.choice(('', 'LEFT '))}JOIN "
                    f"({inner} WHERE {{2}} GROUP BY 1) g ON t.{name} = g.{name}",
                ),
            )
        )
        if self._chance(0.1):
            return self._local_rows_with_matches(local)
        slots = (self._match("d"), self._match("e"), self._infallible.condition())
        join = _with_used_slots(template, slots)
        scope = self._fallible.scope
        if " JOIN " not in template:
            query = Query(syntax(_ROWS), (join, *self._conditions(self._infallible)), shape=shape)
            return self._grouped(query, self._fallible)
        if shape == "joins to groups":
            scope += tuple(("g", column) for column in _LOCAL_COLUMNS[:1] * 8)
        else:
            scope += self._local_scope("d") + (self._local_scope("e") if "{1}" in template else ())
        expressions = replace(self._fallible, scope=scope)
        query = Query(join, self._conditions(expressions.infallible()), shape=shape)
        return self._grouped(query, expressions)

    def _inner_conditions(self) -> Node:
        return joined(" AND ", (self._match("d"), *self._conditions(self._infallible)))

    def _local_rows_with_matches(self, local: str) -> Query:
        name = self._join_column().name
        negation = self._random.choice(("", "NOT "))
        if self._chance(0.5):
            template = f"{negation}EXISTS (SELECT FROM {_ROWS} WHERE {{0}})"
            condition = syntax(template, self._inner_conditions())
        else:
            template = f"d.{name} {negation}IN (SELECT t.{name} FROM {_ROWS} WHERE {{0}})"
            condition = syntax(template, self._infallible.condition())
        shape = "anti joins to HBase" if negation else "semi joins to HBase"
        return Query(syntax(f"{local} d"), (condition,), (syntax("d"),), shape=shape)

    def _lookup(self) -> Query:
        keys = self._table.keys
        names = [key.name for key in (keys if self._chance(0.7) else keys[:1])]
        ours, theirs = (", ".join(f"{alias}.{name}" for name in names) for alias in "td")
        columns = (*self._key_parts(), self._fallible.value())
        conditions = tuple(self._infallible.condition() for _ in self._count(3, 1))
        if self._chance(0.6):
            kind = self._random.choice(("JOIN", "LEFT JOIN"))
            source = syntax(f"many d {kind} {_ROWS} ON ({ours}) = ({theirs})")
            return Query(source, conditions, (*columns, syntax("d.weight")), shape=KEY_LOOKUPS)
        membership = self._random.choice(
            (
                f"({ours}) IN (SELECT {theirs} FROM many d)",
                f"t.{names[0]} = ANY (ARRAY(SELECT {names[0]} FROM many))",
            )
        )
        return Query(syntax(_ROWS), (syntax(membership), *conditions), columns, shape=KEY_LOOKUPS)

    def _correlated(self) -> Query:
        scope = self._infallible.scope + tuple(("d", column) for column in _LOCAL_COLUMNS)
        number = self._infallible.value(self._random.choice(INTEGERS))
        direction = self._random.choice(("", " DESC"))
        order = ", ".join(name + direction for name in self._key_names())
        output, ending = self._random.choice(
            (
                (syntax("count(*)"), ""),
                (syntax("sum({0})", number), ""),
                (syntax("max({0}) + d.weight::numeric", number), ""),
                (syntax("count(DISTINCT {0})", number), ""),
                (replace(self._infallible, scope=scope).value(), f" ORDER BY {order} LIMIT 1"),
            )
        )
        if not ending and "t." not in number.sql():
            output = syntax("count(*)")
        template = f"(SELECT {{0}} FROM {_ROWS} WHERE {{1}}{ending})"
        columns = (syntax("d"), syntax(template, output, self._inner_conditions()))
        return Query(syntax("many d"), columns=columns, shape="correlated subqueries")


def _with_used_slots(template: str, slots: tuple[Node, ...]) -> Node:
    """Blanks the unused slots, whose features would otherwise be counted."""
    used = (slot if f"{{{index}}}" in template else syntax("") for index, slot in enumerate(slots))
    return syntax(template, *used)
