"""Presents the results, as tables and as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from bench.measure import Result
from bench.queries import BY_STATUS, LOOKUPS, NEW_CONSTANTS, SCANS, STATES, TRANSFERS, Query

BASELINE = "hbase_fdw"
CACHED = "hbase_fdw_cached"
# Each system that reads Phoenix's tables in place, and their owner.
_HOSTS = {"hbase_fdw_on_phoenix": "phoenix", "hbase_fdw_on_single_cell": "phoenix_single_cell"}


class Results:
    def __init__(self, results: Iterable[Result]) -> None:
        self._by_name = {(result.system, result.query): result for result in results}
        self.systems = list(dict.fromkeys(system for system, _ in self._by_name))

    def get(self, system: str, query: Query) -> Result | None:
        return self._by_name.get((system, query.name))

    def ratio(self, system: str, baseline: str, queries: Sequence[Query]) -> float | None:
        """How many times faster the baseline is, as a geometric mean, if both ran every query."""
        ratios = []
        for query in queries:
            theirs, ours = self.get(system, query), self.get(baseline, query)
            if not theirs or not ours:
                return None
            ratios.append(theirs.median_ms / ours.median_ms)
        return geometric_mean(ratios)


def write_json(records: Sequence[Any], path: Path) -> None:
    """Takes data classes, and leaves out what was not measured."""
    entries = [
        asdict(record, dict_factory=lambda fields: {k: v for k, v in fields if v is not None})
        for record in records
    ]
    path.write_text(json.dumps(entries, indent=2) + "\n")
    print(f"Wrote {path}")


def format_number(number: float) -> str:
    """With three significant digits at least."""
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2 if number >= 1 else 3}f}"


def format_tables(results: Results) -> Iterable[str]:
    for queries in [SCANS, [*STATES, *LOOKUPS, *TRANSFERS]]:
        yield from _format_medians(results, results.systems, queries, BASELINE)
    for guest, host in _HOSTS.items():
        if guest in results.systems and host in results.systems:
            yield from _format_medians(results, [guest, host], SCANS, guest)
    yield from _format_shares(results)
    repeated, varied = results.get(CACHED, BY_STATUS), results.get(CACHED, NEW_CONSTANTS)
    if repeated and varied:
        yield (
            f"With the cache warm, by_status takes {format_number(repeated.median_ms)} ms when it"
            f" is repeated, and {format_number(varied.median_ms)} ms with a new constant each time."
        )


def _format_medians(
    results: Results, systems: Sequence[str], queries: Sequence[Query], baseline: str
) -> Iterable[str]:
    """Medians, each with its ratio to the baseline's: above 1, the baseline is faster."""

    def cell(system: str, query: Query) -> str:
        result, ratio = results.get(system, query), results.ratio(system, baseline, [query])
        if not result:
            return ""
        return format_number(result.median_ms) + (f" ({ratio:.2f}x)" if ratio else "")

    run = [query for query in queries if any(results.get(system, query) for system in systems)]
    mean_title = "geometric mean" if run == SCANS else ""
    lines = [[f"median ms (ratio to {baseline})", *(query.name for query in run), mean_title]]
    for system in systems:
        cells = [cell(system, query) for query in run]
        mean = results.ratio(system, baseline, run) if mean_title else None
        if any(cells):
            lines.append([system, *cells, f"{mean:.2f}x" if mean else ""])
    if run:
        yield align(lines)


def _format_shares(results: Results) -> Iterable[str]:
    def cell(result: Result | None) -> str:
        if not result or result.share_from_files is None:
            return ""
        return f"{result.share_from_cache:.0%} + {result.share_from_files:.0%}"

    queries = [*SCANS, *STATES]
    lines = [["rows from cache + files", *(query.name for query in queries)]]
    for system in results.systems:
        cells = [cell(results.get(system, query)) for query in queries]
        if any(cells):
            lines.append([system, *cells])
    if len(lines) > 1:
        yield align(lines)


def align(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for label, *cells in lines
    )
