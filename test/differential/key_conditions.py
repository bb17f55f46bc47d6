"""Makes up conditions on the parts of a row key or an index, of the kinds that become ranges."""

from collections.abc import Sequence

from differential.expressions import Expressions, reference
from differential.mapping import NONDETERMINISTIC, Column
from differential.operations import COMPARISONS, LOGIC
from differential.tables import Table
from differential.tree import Node, joined, quoted, syntax
from differential.values import FLOATS, INTEGERS, TIMES

_RANGES = "key ranges"
_LATER_PARTS = "later key parts"


class KeyConditions:
    def __init__(self, table: Table, expressions: Expressions) -> None:
        self._table = table
        self._expressions = expressions
        self._random = expressions.random
        is_by_index = table.indexed and self._random.random() < 0.7
        self._keys = table.indexed if is_by_index else table.keys

    def make(self) -> list[Node]:
        if self._random.random() < 0.2:
            branches = (joined(" AND ", self._conjuncts()) for _ in range(2))
            return [Node("({0} OR {1})", "bool", tuple(branches), LOGIC)]
        return self._conjuncts()

    def _conjuncts(self) -> list[Node]:
        """Equalities on some parts, as one row has them, then anything on the next part."""
        keys, random = self._keys, self._random
        first = random.randrange(len(keys)) if random.random() < 0.35 else 0
        last = random.randrange(first, len(keys))
        feature = _LATER_PARTS if first else _RANGES
        row = self._row()
        conditions = [self._equality(key, [row[key.name]], feature) for key in keys[first:last]]
        if last > first and random.random() < 0.15:
            return [self._row_comparison(keys[first : last + 1])]
        for _ in range(random.choice((1, 1, 2))):
            conditions.append(self._any_condition(keys[last], row[keys[last].name], feature))
        return conditions

    def _row(self) -> dict[str, str]:
        """The key of one of the rows, with some value in place of each NULL."""
        row = self._random.choice(self._table.rows)
        return {
            key.name: self._random.choice(key.values) if (value := row[key.name]) is None else value
            for key in self._keys
        }

    def _equality(self, key: Column, likely: Sequence[str], feature: str) -> Node:
        may_be_null = key.is_nullable or self._table.mapping.on_error == "set_null"
        if self._random.random() < (0.15 if may_be_null else 0.01):
            template = self._random.choice(("({0} IS NULL)", "({0} IS NULL)", "({0} IS NOT NULL)"))
            return Node(template, "bool", (reference("t", key),), feature)
        several = [*likely, *self._random.choices(key.values, k=2)]
        template, operand = self._random.choices(
            (
                ("({0} = {1})", self._bound(key, likely)),
                ("({0} IN {1})", self._expressions.value_list(key.kind, several)),
                ("({0} = ANY ({1}))", self._expressions.array(key.kind, several)),
            ),
            weights=(3, 1, 1),
        )[0]
        return Node(template, "bool", (reference("t", key), operand), feature)

    def _any_condition(self, key: Column, value: str, feature: str) -> Node:
        part, draw = reference("t", key), self._random.random()
        if draw < 0.2:
            return self._equality(key, [value], feature)
        if draw < 0.3:
            ends = (self._bound(key, key.values), self._bound(key, [value]))
            return Node("({0} BETWEEN {1} AND {2})", "bool", (part, *ends), feature)
        if draw < 0.5 and key.kind in ("text", "bpchar") and key.collation != NONDETERMINISTIC:
            start = value[: self._random.randint(0, 3)].replace("\\", "\\\\")
            pattern = start + self._random.choice(("%", "%", "_%", ""))
            if key.codec.key_function and self._random.random() < 0.6:  # begins the stored bytes
                pattern = "%" + value[-self._random.randint(1, 2) :].replace("\\", "\\\\")
            children = (part, Node(quoted(pattern), "text", is_parameter=True))
            return Node("({0} LIKE {1})", "bool", children, feature)
        template = self._random.choice(("({0} {1} {2})", "({0} {1} {2})", "({2} {1} {0})"))
        operator = syntax(self._random.choice(COMPARISONS))
        return Node(template, "bool", (part, operator, self._bound(key, [value])), feature)

    def _row_comparison(self, keys: Sequence[Column]) -> Node:
        row = self._row()
        parts = joined(", ", (reference("t", key) for key in keys))
        bounds = joined(", ", (self._bound(key, [row[key.name]]) for key in keys))
        children = (parts, syntax(self._random.choice(COMPARISONS)), bounds)
        return Node("(({0}) {1} ({2}))", "bool", children, "row comparisons")

    def _bound(self, key: Column, likely: Sequence[str]) -> Node:
        """A constant, at times of a related type, or known only at execution."""
        draw = self._random.random()
        related = {
            **dict.fromkeys(INTEGERS, (*INTEGERS, "numeric")),
            **dict.fromkeys(FLOATS, FLOATS),
            **dict.fromkeys(TIMES, TIMES),
        }.get(key.kind)
        if related and draw < 0.2:
            return self._expressions.literal(self._random.choice(related))
        literal = self._expressions.literal(key.kind, likely)
        if draw > 0.9:
            return Node("(SELECT {0})", key.kind, (literal,))
        if draw > 0.3 and key.kind in TIMES and key.modifiers and "294276" not in literal.template:
            # Rounded as the column's values are, or it would seldom equal one.
            return Node("{0}::" + key.declaration, key.kind, (literal,))
        return literal
