"""What one session's rows must be. Nobody else writes them, so the model is exact."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

KEYS = 24_000
BUCKETS = 97
COLUMNS = "k int, owner int, bucket int, n bigint, label text"


class Row(NamedTuple):
    k: int
    owner: int
    bucket: int
    n: int
    label: str | None


# None stands for a row that is deleted.
Changes = Mapping[int, Row | None]


class Model:
    def __init__(self, owner: int, owners: int) -> None:
        self.owner = owner
        self.keys = range(owner, KEYS, owners)
        self.rows = {k: Row(k, owner, k % BUCKETS, k, "first") for k in self.keys if k % 11}
        # A write that failed may still be made, so its rows are left alone from then on.
        self.in_doubt: dict[int, tuple[Row | None, Row | None]] = {}

    def apply(self, changes: Changes) -> None:
        for key, row in changes.items():
            if row:
                self.rows[key] = row
            else:
                self.rows.pop(key, None)

    def doubt(self, changes: Changes) -> None:
        for key, row in changes.items():
            self.in_doubt[key] = self.rows.pop(key, None), row

    def neither_old_nor_new(self, stored: Iterable[Row]) -> list[int]:
        found = {row.k: row for row in stored}
        return [key for key, either in self.in_doubt.items() if found.get(key) not in either]


def totals(rows: Iterable[Row]) -> list[tuple[int, int, int, int]]:
    """As SELECT bucket, count(*), count(label), sum(n) gives them, in order."""
    groups: dict[int, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.bucket, []).append(row)
    return [
        (
            bucket,
            len(group),
            sum(row.label is not None for row in group),
            sum(row.n for row in group),
        )
        for bucket, group in sorted(groups.items())
    ]
