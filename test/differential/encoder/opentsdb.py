"""The bytes of OpenTSDB's rows, for tables that are too large or too odd for it to write."""

import struct
from collections.abc import Iterable, Sequence

APPENDS = b"\x05\x00\x00"

# A point's qualifier and value.
Point = tuple[bytes, bytes]


def row_key(metric: bytes, hour: int, tags: Iterable[tuple[bytes, bytes]]) -> bytes:
    """Without salt. The hour is in seconds."""
    return metric + hour.to_bytes(4) + b"".join(name + value for name, value in sorted(tags))


def value_bytes(value: float) -> bytes:
    if isinstance(value, float):
        single = struct.pack(">f", value) if abs(value) < 3e38 else b""
        return (
            single
            if single and struct.unpack(">f", single) == (value,)
            else struct.pack(">d", value)
        )
    width = next(width for width in [1, 2, 4, 8] if -(256**width) <= 2 * value < 256**width)
    return int(value).to_bytes(width, signed=True)


def point(offset_ms: int, value: float) -> Point:
    stored = value_bytes(value)
    flags = (8 if isinstance(value, float) else 0) | (len(stored) - 1)
    if offset_ms % 1000 == 0:
        return (offset_ms // 1000 << 4 | flags).to_bytes(2), stored
    return (0xF0000000 | offset_ms << 6 | flags).to_bytes(4), stored


def compacted(points: Sequence[Point]) -> Point:
    qualifiers, values = zip(*points, strict=True)
    is_mixed = len(set(map(len, qualifiers))) > 1
    return b"".join(qualifiers), b"".join(values) + (bytes([is_mixed]) if points[1:] else b"")


def appended(points: Iterable[Point]) -> Point:
    return APPENDS, b"".join(qualifier + value for qualifier, value in points)
