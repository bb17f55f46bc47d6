"""One session, which reads and writes its own rows and checks every answer."""

import math
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import psycopg

from chaos.model import BUCKETS, KEYS, Changes, Model, Row, totals
from differential.pushdown import hbase_scans

_HANG = "150s"
_PAUSE_SECONDS = 0.05
_UNKNOWN_OUTCOME = "08007"
_REFUSED_BY_GATEWAY = "0A000"
_TOTALS = "SELECT bucket, count(*), count(label), sum(n) FROM {rows} GROUP BY 1 ORDER BY 1"


@dataclass
class Disturbance:
    """When the cluster was last under a fault, and last without the coprocessor."""

    fault_until = -math.inf
    detached_until = -math.inf


class FindingError(Exception):
    pass


class WrongAnswerError(FindingError):
    pass


class Worker(threading.Thread):
    def __init__(self, table: str, model: Model, seed: int, disturbance: Disturbance) -> None:
        super().__init__(name=f"{table}, owner {model.owner}", daemon=True)
        self.model = model
        self.tally: Counter[str] = Counter()
        self.steps = 0
        self.finding: Exception | None = None
        self.needless_errors: list[str] = []
        self.is_wanted = True
        self._table = table
        self._random = random.Random(f"{seed} {model.owner}")
        self._disturbance = disturbance
        self.session = psycopg.connect(
            autocommit=True,
            cursor_factory=psycopg.ClientCursor,
            options=f"-c statement_timeout={_HANG} -c enable_seqscan=off -c jit=off",
        )

    def run(self) -> None:
        reads = [self._aggregate, self._ordered_scan, self._cursor, self._by_index, self._look_up]
        steps = [*reads, self._aggregate, self._insert, self._update, self._delete, self._explain]
        try:
            while self.is_wanted:
                self._take(self._random.choice(steps))
                time.sleep(_PAUSE_SECONDS)
        except Exception as error:
            self.finding = error

    def load(self) -> None:
        with self.session.cursor().copy(f"COPY {self._table} FROM STDIN") as copy:
            for row in self.model.rows.values():
                copy.write_row(row)

    def check_all(self) -> None:
        self._expect("SELECT * FROM {rows} ORDER BY k", sorted(self.model.rows.values()))
        query = f"SELECT * FROM {self._table} WHERE owner = {self.model.owner}"
        if keys := self.model.neither_old_nor_new(map(Row._make, self.session.execute(query))):
            raise WrongAnswerError(f"after failed writes, {keys} are neither old nor new")

    def _take(self, step: Callable[[], None]) -> None:
        start = time.monotonic()
        try:
            step()
            self.tally[step.__name__.strip("_").replace("_", " ")] += 1
        except psycopg.Error as error:
            state = error.sqlstate or ""
            is_write = step in (self._insert, self._update, self._delete)
            if not (is_write and self._excuses_write(state, start)):
                self.needless_errors.append(f"{step.__name__} on {self.name}: {state} {error}")
                print(self.needless_errors[-1])
            self.tally[f"error {state}"] += 1
        self.steps += 1

    def _excuses_write(self, sqlstate: str, start: float) -> bool:
        if sqlstate == _REFUSED_BY_GATEWAY:
            return "thrift" in self._table and start <= self._disturbance.detached_until
        return sqlstate == _UNKNOWN_OUTCOME and start <= self._disturbance.fault_until

    def _sql(self, template: str) -> str:
        in_doubt = ", ".join(map(str, self.model.in_doubt))
        own = f"owner = {self.model.owner} AND k <> ALL ('{{{in_doubt}}}')"
        return template.format(rows=f"{self._table} WHERE {own}")

    def _expect(self, template: str, expected: Sequence[Any]) -> None:
        self._compare(template, self.session.execute(self._sql(template)).fetchall(), expected)

    def _compare(self, what: str, rows: Sequence[Any], expected: Sequence[Any]) -> None:
        if rows != expected:
            extra, missing = Counter(rows) - Counter(expected), Counter(expected) - Counter(rows)
            raise WrongAnswerError(
                f"{what} has {extra.total()} rows too many, such as {list(extra)[:3]},"
                f" and lacks {missing.total()}, such as {list(missing)[:3]}"
            )

    def _rows_between(self, low: int, high: int) -> list[Row]:
        return sorted(row for key, row in self.model.rows.items() if low <= key <= high)

    def _span(self, width: int) -> tuple[int, int]:
        low = self._random.randrange(KEYS - width)
        return low, low + width

    def _aggregate(self) -> None:
        self._expect(_TOTALS, totals(self.model.rows.values()))

    def _ordered_scan(self) -> None:
        low, high = self._span(KEYS // 4)
        direction = self._random.choice(["ASC", "DESC"])
        expected = self._rows_between(low, high)[:: 1 if direction == "ASC" else -1]
        self._expect(
            f"SELECT * FROM {{rows}} AND k BETWEEN {low} AND {high} ORDER BY k {direction}",
            expected,
        )

    def _cursor(self) -> None:
        rows: list[Any] = []
        with self.session.transaction():
            pushdown = self._random.choice(["on", "on", "off"])
            self.session.execute(f"SET LOCAL hbase_fdw.pushdown = {pushdown}")
            self.session.execute(self._sql("DECLARE c CURSOR FOR SELECT * FROM {rows}"))
            while fetched := self.session.execute("FETCH 1000 FROM c").fetchall():
                rows += fetched
                time.sleep(_PAUSE_SECONDS)
        self._compare("a cursor", sorted(rows), self._rows_between(0, KEYS))

    def _by_index(self) -> None:
        bucket = self._random.randrange(BUCKETS)
        expected = sorted(row for row in self.model.rows.values() if row.bucket == bucket)
        self._expect(f"SELECT * FROM {{rows}} AND bucket = {bucket} ORDER BY k + 0", expected)

    def _look_up(self) -> None:
        keys = sorted(self._random.sample(self.model.keys, 20))
        expected = [self.model.rows[key] for key in keys if key in self.model.rows]
        self._expect(f"SELECT * FROM {{rows}} AND k IN {tuple(keys)} ORDER BY k", expected)

    def _explain(self) -> None:
        """Counts the ways in which rows are read, to show that each is put to the test."""
        query = self._random.choice([_TOTALS, "SELECT * FROM {rows} AND bucket = 5"])
        [([plan],)] = self.session.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {self._sql(query)}")
        for scan in hbase_scans(plan["Plan"]):
            self.tally["seen: the cache"] += scan["Rows From Cache"] > 0
            self.tally["seen: the index"] += "Index" in scan and "Index Not Used" not in scan
            self.tally["seen: a retry"] += scan["Retries"] > 0

    def _write(self, statement: str, changes: Changes) -> None:
        try:
            count = self.session.execute(statement).rowcount
        except psycopg.Error:
            self.model.doubt(changes)
            raise
        self.model.apply(changes)
        self._compare(statement, [count], [len(changes)])

    def _insert(self) -> None:
        keys = set(self._random.sample(self.model.keys, 8)) - self.model.in_doubt.keys()
        draw = self._random.randrange
        rows = [
            Row(k, self.model.owner, draw(BUCKETS), draw(10**12), f"at {self.steps}") for k in keys
        ]
        if rows:
            values = ", ".join(str(tuple(row)) for row in rows)
            self._write(f"INSERT INTO {self._table} VALUES {values}", {row.k: row for row in rows})

    def _update(self) -> None:
        low, high = self._span(30)
        changes = {
            row.k: row._replace(n=row.n + 1, bucket=(row.bucket + 1) % BUCKETS, label=None)
            for row in self._rows_between(low, high)
        }
        settings = f"SET n = n + 1, bucket = (bucket + 1) % {BUCKETS}, label = NULL"
        statement = self._sql(f"UPDATE {{rows}} AND k BETWEEN {low} AND {high}")
        self._write(statement.replace(" WHERE", f" {settings} WHERE"), changes)

    def _delete(self) -> None:
        low, high = self._span(6)
        changes = dict.fromkeys(row.k for row in self._rows_between(low, high))
        self._write(self._sql(f"DELETE FROM {{rows}} AND k BETWEEN {low} AND {high}"), changes)
