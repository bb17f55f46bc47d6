"""Draws each query's time on the main systems. The same results give the same file."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, NullLocator

from bench.queries import SCANS, STATES
from bench.report import BASELINE, CACHED, Results

# A label, a colour of Okabe and Ito's palette or a grey, and a shape, so that none rests on hue.
_SERIES = {
    CACHED: ("hbase_fdw, cache warm", "#009e73", "o"),
    BASELINE: ("hbase_fdw, cache off", "#0072b2", "o"),
    "postgres_heap": ("PostgreSQL heap table", "#777777", "x"),
    "phoenix_single_cell": ("Phoenix, one cell per row", "#e69f00", "D"),
    "phoenix": ("Phoenix", "#d55e00", "s"),
}


def _duration(milliseconds: float, _position: object) -> str:
    return f"{milliseconds / 1000:g} s" if milliseconds >= 1000 else f"{milliseconds:g} ms"


def draw_chart(results: Results, rows: int, path: Path) -> None:
    """Draws nothing unless Phoenix ran a scan. The path's suffix chooses the format."""
    queries = [query for query in [*SCANS, *STATES] if results.get("phoenix", query)]
    if not queries:
        return
    layout = ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.12)
    figure = Figure(figsize=(9.4, 1.9 + 0.36 * len(queries)), layout=layout)
    axes = figure.subplots()
    # Points, since the length of a bar means nothing on a logarithmic axis.
    for system, (label, colour, marker) in _SERIES.items():
        found = [(results.get(system, query), line) for line, query in enumerate(queries)]
        if points := [(result.median_ms, line) for result, line in found if result]:
            times, lines = zip(*points, strict=True)
            fill = "white" if system == BASELINE else colour
            axes.plot(times, lines, marker, color=colour, mfc=fill, mew=2, ms=7, label=label)
    for system, column, title in [(BASELINE, 1.1, "cache off"), (CACHED, 1.22, "warm")]:
        texts = {-0.75: title}
        for line, query in enumerate(queries):
            if ratio := results.ratio("phoenix", system, [query]):
                texts[line] = f"{ratio:,.{0 if ratio >= 10 else 1}f}×"
        for height, text in texts.items():
            axes.text(
                column,
                height,
                text,
                transform=axes.get_yaxis_transform(),
                color=_SERIES[system][1],
                weight="bold",
                ha="right",
                va="center",
            )
    axes.set_title(f"Median time on {rows:,} rows (TPC-H: half as many)", loc="left", pad=18)
    axes.text(1.22, -1.3, "Faster than Phoenix", transform=axes.get_yaxis_transform(), ha="right")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(_duration))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(queries)), [query.name for query in queries])
    axes.set_ylim(len(queries) - 0.5, -0.5)
    axes.grid(color="#e4e4e4")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.legend(
        loc="outside lower center",
        ncols=len(_SERIES),
        frameon=False,
        fontsize=9,
        handletextpad=0,
        columnspacing=0.8,
    )
    # Its own white ground keeps it legible on a dark page.
    with matplotlib.rc_context({"svg.hashsalt": "hbase_fdw"}):
        figure.savefig(path, facecolor="white", metadata={"Date": None, "Creator": None})
    print(f"Wrote {path}")
