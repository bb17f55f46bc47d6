"""Decides whether a system's answer is the heap table's."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Decimal

Rows = Sequence[Sequence[object]]

# Phoenix cuts an average off after four decimals. Counts and sums, in cents, must still be exact.
_PEER_PRECISION = Decimal("0.0001")


def are_identical(actual: Rows, expected: Rows) -> bool:
    """The same values, types and numeric scales, in any order of rows."""
    return sorted(map(repr, actual)) == sorted(map(repr, expected))


def peer_agrees(actual: Rows, expected: Rows) -> bool:
    """Whether rows of text hold the expected values, in any order of rows."""
    unmatched = list(actual)
    for wanted in expected:
        match = next((row for row in unmatched if _row_agrees(row, wanted)), None)
        if match is None:
            return False
        unmatched.remove(match)
    return not unmatched


def _row_agrees(texts: Sequence[object], expected: Sequence[object]) -> bool:
    return all(_value_agrees(text, value) for text, value in zip(texts, expected, strict=True))


def _parse_time(text: str) -> datetime:
    parsed = datetime.fromisoformat(text)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def _value_agrees(text: object, expected: object) -> bool:
    match text, expected:
        case str(), bool():
            return text == str(expected).lower()
        case str(), int() | float() | Decimal():
            return abs(Decimal(str(text)) - Decimal(str(expected))) < _PEER_PRECISION
        case str(), datetime():
            return _parse_time(str(text)) == expected
        case str(), date():
            return _parse_time(str(text)) == _parse_time(str(expected))
        case None, "":
            return True  # Phoenix has no empty string.
        case _:
            return text == expected
