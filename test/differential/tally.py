"""Counts what a run tried, and prints it."""

from collections import Counter
from dataclasses import dataclass, field

from differential.judge import Outcome
from differential.pushdown import SOURCES, Pushdown

ALL = "all queries"


def _place(feature: str) -> tuple[bool, str]:
    """The features of queries come first, then those of tables, whose names have a heading."""
    return ": " in feature, feature.lower()


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    figures: Counter[tuple[str, str]] = field(default_factory=Counter)  # by feature and figure
    rows_by_source: Counter[str] = field(default_factory=Counter)
    reproductions: list[str] = field(default_factory=list)

    def count(self, features: set[str], outcome: Outcome, pushdown: Pushdown | None) -> None:
        self.outcomes[outcome] += 1
        self.rows_by_source.update(pushdown.rows_by_source if pushdown else {})
        for feature in (ALL, *features):
            self.figures[feature, "queries"] += 1
            self.figures[feature, "errors"] += outcome == Outcome.SAME_ERROR
            if pushdown:
                self.figures[feature, "explained"] += 1
                self.figures[feature, "pushed"] += pushdown.is_pushed
                self.figures[feature, "by index"] += pushdown.uses_index
                self.figures[feature, "read"] += pushdown.rows_read
                self.figures[feature, "handed back"] += pushdown.rows_handed_back

    def add(self, other: "Tally") -> None:
        self.outcomes.update(other.outcomes)
        self.figures.update(other.figures)
        self.rows_by_source.update(other.rows_by_source)
        self.reproductions += other.reproductions

    def share(self, feature: str, part: str, whole: str) -> float:
        return self.figures[feature, part] / max(1, self.figures[feature, whole])

    def report(self) -> str:
        features = sorted({feature for feature, _ in self.figures} - {ALL}, key=_place)
        lines = [f"{'Feature':32} Queries  Errors  Explained  Pushed  Rows handed back"]
        lines += (
            f"{feature:32} {self.figures[feature, 'queries']:7}"
            f" {self.share(feature, 'errors', 'queries'):7.0%}"
            f" {self.figures[feature, 'explained']:10}"
            f" {self.share(feature, 'pushed', 'explained'):7.0%}"
            f" {self.share(feature, 'handed back', 'read'):17.0%}"
            for feature in (*features, ALL)
        )
        sources = ", ".join(f"{name.lower()} {self.rows_by_source[name]}" for name in SOURCES)
        lines += ["", f"Rows of the explained queries, by source: {sources}"]
        lines += [f"Explained queries that went by an index: {self.figures[ALL, 'by index']}", ""]
        lines += (f"{count:7} {outcome.value}" for outcome, count in self.outcomes.most_common())
        return "\n".join(lines)
