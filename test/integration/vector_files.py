"""The files of bytes that the real libraries wrote, and the names of the types in them."""

from pathlib import Path

VECTORS = Path(__file__).parents[1] / "data" / "vectors"
HIVE_BINARY = {
    "tinyint": "int8",
    "smallint": "int16",
    "int": "int32",
    "bigint": "int64",
    "float": "float32",
    "double": "float64",
    "boolean": "boolean",
    "binary": "bytes",
}
