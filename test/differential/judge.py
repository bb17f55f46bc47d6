"""Decides whether the foreign table's answer is the heap's.

Only three things may differ: the order of float additions, which of several equal values stands
for them all, and which of several errors comes first. When answers are not identical, the heap is
asked how far each of these can reach for the query at hand.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

from differential.aggregates import Allowance
from differential.cases import HBASE, HEAP, Case
from differential.query import SIDE
from differential.session import CRASH, Failed, Rows, Session
from differential.shapes import PARTITIONS
from differential.tree import Node, syntax

_FLOAT4_EPSILON = 2.0**-23
_FLOAT8_EPSILON = 2.0**-52
# A ratio's inputs are integers below 100, so its terms are exact to many more digits than this.
_RATIO_TOLERANCE = 1e-8


class Outcome(Enum):
    SAME_ROWS = "gave the same rows"
    NO_ROWS = "gave no rows"
    SAME_ERROR = "failed on both sides"
    SKIPPED_ERROR = "failed on the heap, at a row that an index would skip too"
    OTHER_ROWS = "gave other rows"
    OTHER_ERROR = "gave an error that the heap cannot"
    MISSED_ERROR = "gave rows where the heap fails"
    CRASH = "crashed the backend"


DIFFERENCES = (Outcome.OTHER_ROWS, Outcome.OTHER_ERROR, Outcome.MISSED_ERROR, Outcome.CRASH)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    detail: str = ""


def judge(session: Session, case: Case) -> Verdict:
    expected = session.run(case.script(HEAP))
    actual = session.run(case.script(HBASE))
    if isinstance(actual, Failed):
        if actual.sqlstate == CRASH:
            return Verdict(Outcome.CRASH)
        if not isinstance(expected, Failed):
            return Verdict(Outcome.OTHER_ERROR, f"{actual}; the heap gives {len(expected)} rows")
        if actual.sqlstate == expected.sqlstate or actual.sqlstate in _heap_errors(session, case):
            return Verdict(Outcome.SAME_ERROR, str(expected))
        return Verdict(Outcome.OTHER_ERROR, f"{actual}; the heap gives {expected}")
    if isinstance(expected, Failed):
        is_skipped = case.query.may_skip_an_error()
        return Verdict(Outcome.SKIPPED_ERROR if is_skipped else Outcome.MISSED_ERROR, str(expected))
    if difference := _Comparison(session, case).difference(expected, actual):
        return Verdict(Outcome.OTHER_ROWS, difference)
    return Verdict(Outcome.SAME_ROWS if expected else Outcome.NO_ROWS)


def _heap_errors(session: Session, case: Case) -> Iterator[str]:
    """The errors of each part of the query alone: on all rows, then on one row at a time."""
    query = case.query
    filters = tuple(condition for condition in query.conditions if not condition.can_fail())
    sorted_by = (
        (part for key in query.order.leading for part in key.children) if query.order else ()
    )
    parts = [part for part in (*query.conditions, *query.columns, *sorted_by) if part.can_fail()]
    parts += (aggregate.call() for aggregate in query.aggregates)
    relation = f"{SIDE}_parts" if query.shape == PARTITIONS else f"{SIDE}_rows"
    places = session.rows(case.script(HEAP, syntax(f"SELECT ctid FROM {relation}")))
    for rows in ("true", "t.ctid IS NULL", *(f"t.ctid = '{place}'" for (place,) in places)):
        for part in parts:
            # A condition may run before the others; the rest sees only the rows that pass them.
            passed = () if part in query.conditions else filters
            probe = replace(query, conditions=(syntax(rows), *passed)).select(part)
            answer = session.run(case.script(HEAP, probe))
            if isinstance(answer, Failed):
                yield answer.sqlstate


def _float_order(value: str | None) -> tuple[str, float]:
    return (repr(value), 0) if value is None or value == "NaN" else ("", float(value))


class _Comparison:
    def __init__(self, session: Session, case: Case) -> None:
        self._session = session
        self._case = case
        self._is_ordered = case.query.order is not None and case.query.order.is_total
        self._allowances = dict(enumerate(case.query.allowances()))
        self._inexact = [
            index
            for index, (allowance, _) in self._allowances.items()
            if allowance not in (Allowance.NONE, Allowance.REPRESENTATIVE)
        ]

    def difference(self, expected: Rows, actual: Rows) -> str | None:
        if expected == actual:
            return None
        expected, actual = self._aligned(expected), self._aligned(actual)
        if list(map(self._exact_part, expected)) != list(map(self._exact_part, actual)):
            expected, actual = self._with_one_representative(expected, actual)
        tolerances: dict[int, float] = {}
        for wanted, got in zip(expected, actual, strict=False):
            if wanted != got and not (
                self._exact_part(wanted) == self._exact_part(got)
                and all(self._is_close(i, wanted[i], got[i], tolerances) for i in self._inexact)
            ):
                return f"{got} in {len(actual)} rows; the heap gives {wanted} in {len(expected)}"
        if len(expected) != len(actual):
            unmatched = max(expected, actual, key=len)[-1]
            return f"{len(actual)} rows; the heap gives {len(expected)}; one is {unmatched}"
        return None

    def _exact_part(self, row: tuple[str | None, ...]) -> str:
        return repr([value for index, value in enumerate(row) if index not in self._inexact])

    def _aligned(self, rows: Rows) -> Rows:
        return rows if self._is_ordered else sorted(rows, key=self._sort_key)

    def _sort_key(self, row: tuple[str | None, ...]) -> tuple[str, list[tuple[str, float]]]:
        """Rows of different grouping sets can agree in all but their floats."""
        return self._exact_part(row), [_float_order(row[index]) for index in self._inexact]

    def _ask_heap(self, *outputs: Node) -> Rows:
        return self._session.rows(self._case.script(HEAP, self._case.query.select(*outputs)))

    def _with_one_representative(self, expected: Rows, actual: Rows) -> tuple[Rows, Rows]:
        """Spells equal values alike, but only spellings that occur among the inputs."""
        spellings: dict[tuple[int, str | None], str | None] = {}
        for index, (allowance, inputs) in self._allowances.items():
            if allowance == Allowance.REPRESENTATIVE:
                rank = syntax("dense_rank() OVER (ORDER BY {0})", inputs[0])
                first_of_rank: dict[str | None, str | None] = {}
                for value, place in self._ask_heap(inputs[0], rank):
                    spellings[index, value] = first_of_rank.setdefault(place, value)

        def respelled(rows: Rows) -> Rows:
            return self._aligned(
                [tuple(spellings.get(entry, entry[1]) for entry in enumerate(row)) for row in rows]
            )

        return respelled(expected), respelled(actual)

    def _is_close(
        self, index: int, wanted: str | None, got: str | None, tolerances: dict[int, float]
    ) -> bool:
        if wanted == got or wanted is None or got is None:
            return wanted == got
        if index not in tolerances:
            tolerances[index] = self._tolerance(*self._allowances[index])
        error = abs(float(wanted) - float(got))
        return math.isfinite(error) and error <= tolerances[index]

    def _tolerance(self, allowance: Allowance, inputs: tuple[Node, ...]) -> float:
        """Adding n terms in any order errs by at most n * epsilon * the sum of their sizes."""
        if allowance == Allowance.RATIO:
            return _RATIO_TOLERANCE
        sizes = [abs(float(value)) for row in self._ask_heap(*inputs) for value in row if value]
        sizes = [size for size in sizes if math.isfinite(size)]
        epsilon = _FLOAT4_EPSILON if allowance == Allowance.FLOAT4_SUM else _FLOAT8_EPSILON
        if allowance in (Allowance.FLOAT4_SUM, Allowance.SUM):
            return len(sizes) * epsilon * sum(sizes)
        of_squares = 4 * len(sizes) * epsilon * sum(size * size for size in sizes)
        return math.sqrt(of_squares) if allowance == Allowance.ROOT_OF_SQUARES else of_squares
