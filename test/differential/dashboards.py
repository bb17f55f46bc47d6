"""The orders data set, and the queries of BI tools that are written for it."""

import re
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg

_DATA = Path(__file__).parents[1] / "data"
_GROUPING = re.compile(
    r"\b(group by|select distinct|(count|sum|avg|min|max|stddev\w*|var\w*)\s*\()", re.IGNORECASE
)


@dataclass(frozen=True)
class DashboardQuery:
    name: str
    sql: str

    @property
    def is_ordered(self) -> bool:
        outermost, removed = self.sql, 1
        while removed:
            outermost, removed = re.subn(r"\([^()]*\)", "", outermost)
        return "order by" in outermost.lower()

    @property
    def is_one_grouping_statement(self) -> bool:
        return self.sql.count(";") == 1 and _GROUPING.search(self.sql) is not None


def read_queries(file_name: str) -> list[DashboardQuery]:
    entries = (_DATA / file_name).read_text(encoding="utf-8").split("-- name: ")[1:]
    return [DashboardQuery(*entry.split("\n", 1)) for entry in entries]


@contextmanager
def loaded_orders(rows: int) -> Iterator[str]:
    """Yields a new name: of the HBase table, and with _heap or _remote after it, of the schemas."""
    name = f"orders_{uuid.uuid4().hex[:12]}"
    script = (_DATA / "orders.sql").read_text(encoding="utf-8").replace("acceptance_orders", name)
    script = re.sub(r"\b(heap|remote)\b", rf"{name}_\1", script)
    try:
        command = ["psql", "-Xq", "-v", f"rows={rows}", "-v", "seed=1"]
        subprocess.run(command, input=script.encode(), stdout=subprocess.DEVNULL, check=True)
        yield name
    finally:
        with psycopg.connect(autocommit=True) as session:
            session.execute(f"DROP SCHEMA IF EXISTS {name}_heap, {name}_remote CASCADE")
            session.execute("SELECT hbase_drop_table('hbase', %s, if_exists => true)", [name])
