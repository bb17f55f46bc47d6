"""The differential tester's own encoder writes the bytes that the real libraries wrote."""

import re
from decimal import Decimal

import pytest
from vector_files import HIVE_BINARY, VECTORS

from differential.encoder import phoenix
from differential.encoder.codec import REVERSE, REVERSE_LONG, Codec
from differential.encoder.encoding import encode, encode_nullable
from differential.encoder.row_keys import Inputs, Part, RowKey, Salt

KINDS = {
    "smallint": "int2",
    "integer": "int4",
    "bigint": "int8",
    "real": "float4",
    "double precision": "float8",
    "boolean": "bool",
    "char(4)": "bpchar",
    "numeric(20,4)": "numeric",
}


def read(name):
    def unescaped(field):
        escapes = {"t": "\t", "n": "\n", "\\": "\\"}
        return None if field == "\\N" else re.sub(r"\\(.)", lambda m: escapes[m[1]], field)

    header, *lines = (VECTORS / name).read_text(encoding="utf-8").splitlines()
    return [
        dict(zip(header.split("\t"), map(unescaped, line.split("\t")), strict=True))
        for line in lines
    ]


def binary_options(name, variant):
    return {"encoding": "binary"}


def hive_options(name, variant):
    return {"encoding": "hive", "stored_as": HIVE_BINARY[name] if variant == "binary" else None}


def ordered_options(name, variant):
    stored_as = None if name in ("null", "text") else name.replace("-", "_")
    return {"encoding": "ordered", "stored_as": stored_as, "descending": variant == "desc"}


def phoenix_options(name, variant):
    sized = {"stored_as": "CHAR", "width": 4} if name == "CHAR(4)" else {"stored_as": name}
    return {"encoding": "phoenix", "descending": variant == "desc", **sized}


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("bytes.tsv", binary_options),
        ("hive.tsv", hive_options),
        ("ordered-bytes.tsv", ordered_options),
        ("phoenix-types.tsv", phoenix_options),
    ],
)
def test_values(file, options):
    vectors = read(file)
    assert vectors
    for vector in vectors:
        name, _, variant = vector["format"].partition(" ")
        declaration, value = vector["sql_type"], vector["value"]
        codec = Codec(KINDS.get(declaration, declaration), declaration, **options(name, variant))
        if name == "BigDecimal" and vector["hex"].startswith("ff"):  # Java was given 1E+20
            value = str(Decimal(value).normalize())
        assert encode_nullable(codec, value).hex() == vector["hex"], vector


def phoenix_codec(kind, stored_as=None, *, descending=False):
    return Codec(kind, encoding="phoenix", stored_as=stored_as, descending=descending)


def key_of(row_key, row):
    parts = {part.column: encode_nullable(part.codec, row[part.column]) for part in row_key.parts}
    return b"".join(row_key.join(Inputs(parts, parts, row))).hex()


@pytest.mark.parametrize(
    ("data_set", "table", "pieces"),
    [
        (
            "phoenix-null-keys",
            "NULL_KEYS",
            (
                Part("A", phoenix_codec("text")),
                Part("B", phoenix_codec("text", descending=True)),
                Part("C", phoenix_codec("numeric")),
                Part("D", phoenix_codec("text", descending=True)),
            ),
        ),
        (
            "phoenix-orders",
            "SALES.ORDERS",
            (
                Salt("phoenix_salt", arguments=(8,)),
                Part("REGION", phoenix_codec("text")),
                Part("PLACED", phoenix_codec("timestamp", "DATE", descending=True)),
                Part("ID", phoenix_codec("int8")),
            ),
        ),
    ],
)
def test_phoenix_keys(data_set, table, pieces):
    keys = {key_of(RowKey(pieces, is_phoenix=True), row) for row in read(f"{data_set}/rows.tsv")}
    assert keys == {cell["row_hex"] for cell in read(f"{data_set}/{table}.cells.tsv")}


def test_phoenix_arrays_in_one_cell():
    row_key = RowKey((Part("ID", phoenix_codec("int4", descending=True)),), is_phoenix=True)
    columns = {"WORDS": phoenix_codec("_text"), "NUMS": phoenix_codec("_int4", "SMALLINT ARRAY")}
    ours = {
        key_of(row_key, row): phoenix.one_cell(
            [row[name] and encode(codec, row[name]) for name, codec in columns.items()]
        ).hex()
        for row in read("phoenix-single-cell/rows.tsv")
    }
    cells = read("phoenix-single-cell/EVENTS.cells.tsv")
    assert ours == {cell["row_hex"]: cell["value_hex"] for cell in cells if cell["family"] == "X"}


def test_key_functions(hbase):
    millis = Codec("timestamptz", encoding="binary", key_function=REVERSE_LONG)
    expected = hbase.to_bytes("long", 2**63 - 1 - 1_700_000_000_123)
    assert encode(millis, "2023-11-14 22:13:20.123+00") == expected
    assert encode(Codec("text", key_function=REVERSE), "aé1") == hbase.to_bytes("String", "1éa")
