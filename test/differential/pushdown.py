"""Finds out from EXPLAIN how much of a query ran in the regions."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from differential.cases import HBASE, Case
from differential.session import Failed, Session

SOURCES = ("Cache", "Files", "Scanner")


@dataclass(frozen=True)
class Pushdown:
    is_pushed: bool
    rows_read: int = 0
    rows_handed_back: int = 0
    rows_by_source: dict[str, int] = field(default_factory=dict)
    uses_index: bool = False


def hbase_scans(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "HBase Operation" in plan:
        yield plan
    for child in plan.get("Plans", ()):
        yield from hbase_scans(child)


def measure_pushdown(session: Session, case: Case) -> Pushdown:
    """A query is pushed if its regions group, or it has no groups and nothing is kept local.

    It is not if they hand back most of the rows they read.
    """
    answer = session.run(case.script(HBASE, explain="EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) "))
    if isinstance(answer, Failed):
        answer = session.run(case.script(HBASE, explain="EXPLAIN (FORMAT JSON) "))
    if isinstance(answer, Failed):
        return Pushdown(is_pushed=False)
    scans = list(hbase_scans(json.loads(answer[0][0] or "")[0]["Plan"]))
    read = sum(scan.get("Rows Read", 0) for scan in scans)
    handed_back = sum(scan.get("Rows Handed Back", 0) for scan in scans)
    if case.query.grouping:
        is_remote = all(scan["HBase Operation"] in ("Aggregate", "Top-N") for scan in scans)
    else:
        is_remote = not any("Kept Local" in scan for scan in scans)
    is_pushed = bool(scans) and is_remote and handed_back <= read / 2
    by_source = {name: sum(scan.get(f"Rows From {name}", 0) for scan in scans) for name in SOURCES}
    uses_index = any("Index" in scan and "Index Not Used" not in scan for scan in scans)
    return Pushdown(is_pushed, max(read, handed_back), handed_back, by_source, uses_index)
