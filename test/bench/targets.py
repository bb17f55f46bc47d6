"""How many times faster than each peer hbase_fdw aims to be, beside what a run measured."""

from typing import NamedTuple

from bench.queries import COLD_BY_STATUS, LIVE_BY_STATUS, LOOKUPS, SCANS, TRANSFERS, Query
from bench.report import BASELINE, CACHED, Results, align, format_number


class Target(NamedTuple):
    queries: list[Query]
    peer: str
    cache_off: int | None
    cache_warm: int | None


_TARGETS = [
    Target(SCANS, "phoenix", 12, 100),
    Target(SCANS, "phoenix_single_cell", 5, None),
    Target(SCANS, "postgres_heap", None, 5),
    Target([LIVE_BY_STATUS], "phoenix", 8, 40),
    Target([COLD_BY_STATUS], "phoenix", 5, None),
    *(Target([query], "phoenix", 1, None) for query in LOOKUPS),
    *(Target([query], "java_client", 1, None) for query in TRANSFERS),
]


def _verdict(ratio: float | None, goal: int | None) -> str:
    if ratio is None:
        return ""
    notes = [] if goal is None else [f"{'met' if ratio >= goal else 'MISSED'} {goal}x"]
    notes += ["a loss"] if ratio < 1 else []
    return ", ".join(notes)


def format_targets(results: Results) -> str:
    """Leaves out the targets whose queries or systems were not all run."""
    lines = [["times faster", "than", "cache off", "target", "cache warm", "target"]]
    for queries, peer, *goals in _TARGETS:
        cells = []
        for ours, goal in zip([BASELINE, CACHED], goals, strict=True):
            ratio = results.ratio(peer, ours, queries)
            cells += [f"{format_number(ratio)}x" if ratio else "", _verdict(ratio, goal)]
        if any(cells):
            lines.append(["scans" if queries == SCANS else queries[0].name, peer, *cells])
    return align(lines) if len(lines) > 1 else ""
