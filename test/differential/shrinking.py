"""Turns a difference into a short script that shows it."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from differential.cases import HBASE, HEAP, Case
from differential.judge import Outcome, Verdict, judge
from differential.loading import load_script
from differential.session import Session, StatementError
from differential.tables import Row, Storage, Table


@dataclass(frozen=True)
class Difference:
    table: Table
    case: Case
    verdict: Verdict

    def query_text(self) -> str:
        return " ".join(self.case.script(HBASE))

    def reproduction(self) -> str:
        """A script for psql. It prints the heap's answer, then the foreign table's."""
        script = load_script(self.table, "difference", only_for=self.query_text())
        for side in (HEAP, HBASE):
            script += ["BEGIN", *self.case.script(side), "ROLLBACK"]
        heading = f"-- The foreign table {self.verdict.outcome.value}: {self.verdict.detail}"
        return "\n".join([heading, *(f"{statement};" for statement in script)]) + "\n"


def shrink(session: Session, difference: Difference, seconds: float) -> Difference:
    """Simplifies the query on the table in `session`, then spends `seconds` on the table."""
    # Each crash ends every session of the server, so it is not provoked again.
    if difference.verdict.outcome == Outcome.CRASH:
        return difference
    difference = _with_simplest_case(session, difference)
    scratch = Session(f"{session.name}_shrunk")
    try:
        return _TableShrinker(scratch, difference, time.monotonic() + seconds).run()
    finally:
        scratch.close()


def _if_still_different(session: Session, candidate: Difference) -> Difference | None:
    try:
        verdict = judge(session, candidate.case)
    except StatementError:
        return None
    is_same = verdict.outcome == candidate.verdict.outcome
    return replace(candidate, verdict=verdict) if is_same else None


def _with_simplest_case(session: Session, difference: Difference) -> Difference:
    while True:
        candidates = (replace(difference, case=case) for case in difference.case.simplifications())
        simpler = next(filter(None, (_if_still_different(session, c) for c in candidates)), None)
        if simpler is None:
            return difference
        difference = simpler


class _TableShrinker:
    """Each try makes a new HBase table, so the boldest come first."""

    def __init__(self, session: Session, difference: Difference, deadline: float) -> None:
        self._session = session
        self._best = difference
        self._deadline = deadline

    def run(self) -> Difference:
        self._try(self._with_named_columns())
        is_plain = self._try(replace(self._best.table, storage=Storage()))
        while any(self._try(replace(self._best.table, rows=r)) for r in self._fewer()):
            pass
        for field in () if is_plain else fields(Storage):
            storage = replace(self._best.table.storage, **{field.name: field.default})  # type: ignore[arg-type]
            self._try(replace(self._best.table, storage=storage))
        return self._best

    def _try(self, table: Table) -> bool:
        if table == self._best.table or time.monotonic() > self._deadline:
            return False
        self._session.load(table, only_for=self._best.query_text())
        smaller = _if_still_different(self._session, replace(self._best, table=table))
        if smaller:
            self._best = _with_simplest_case(self._session, smaller)
        return smaller is not None

    def _with_named_columns(self) -> Table:
        table = self._best.table
        named = set(re.findall(r"\bc\d+\b", self._best.query_text()))
        cells = tuple(cell for cell in table.cells if cell.name in named) or table.cells[:1]
        joined = tuple(column for column in table.joined if column in table.keys + cells)
        return replace(table, cells=cells, joined=joined)

    def _fewer(self) -> Iterator[tuple[Row, ...]]:
        """The rows without one half, then without one quarter, and so on."""
        rows = self._best.table.rows
        size = len(rows)
        while size > 1:
            size = (size + 1) // 2
            for start in range(0, len(rows), size):
                yield rows[:start] + rows[start + size :]
