"""IMPORT FOREIGN SCHEMA by sampling, of tables that HBase's own client wrote."""

import re
import struct
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from importing import (
    columns_of,
    is_allowed,
    latin1_database,
    messages,
    only,
    rows_of,
    server_as,
    tables_of,
)
from psycopg import errors

from cluster.processes import wait_until

LONG = "a_name_that_is_far_too_long_for_postgresql_to_hold_all_of_it_in_full"
ODD_QUALIFIERS = [
    *[b"", b"\0\xff", b"a\\x41", b"ctid", b'it\'s "a.b" c', b"row_key", b"same", b"shopId"],
    *[name.encode() for name in ["größe", "東京", f"{LONG}1", f"{LONG}2"]],
]

# A qualifier's two cells, the type to guess, and the values that they then have.
TYPED = {
    "words": (["tea", "é\n"], "text", ["tea", "é\n"]),
    "digits": (["-12", "0"], "bigint", [-12, 0]),
    "zip": (["01234", "98765"], "text", ["01234", "98765"]),
    "phone": (["+4712", "12"], "text", ["+4712", "12"]),
    "blank": (["1", ""], "text", ["1", ""]),
    "amount": (["1.50", "9" * 20], "numeric", [Decimal("1.50"), Decimal("9" * 20)]),
    "flag": (["true", "false"], "boolean", [True, False]),
    "day": (["2024-02-29", "0001-01-01"], "date", [date(2024, 2, 29), date(1, 1, 1)]),
    "no_day": (["2023-02-29", "2024-01-01"], "text", ["2023-02-29", "2024-01-01"]),
    "instant": (
        ["2024-01-01T10:00:00Z", "2024-01-01T10:00:00.5Z"],
        "timestamp with time zone",
        [datetime(2024, 1, 1, 10, 0, 0, micros, UTC) for micros in (0, 500000)],
    ),
    "counter": ([struct.pack(">q", 7), struct.pack(">q", -2)], "bigint", [7, -2]),
    "int": ([struct.pack(">i", 7), struct.pack(">i", -2)], "integer", [7, -2]),
    "bit": ([b"\xff", b"\0"], "boolean", [True, False]),
    "ratio": ([struct.pack(">d", 1.5), struct.pack(">d", -0.25)], "bytea", None),
    "price": ([bytes.fromhex("000000023039"), bytes.fromhex("0000000000")], "bytea", None),
    "latin": ([b"caf\xe9s", b"tea"], "bytea", None),
    "blob": ([b"\0\1\2", b"\xff"], "bytea", None),
}


@pytest.fixture(scope="module")
def space(hbase):
    """A namespace of tables, which the tests only read."""
    name = f"space_{uuid.uuid4().hex[:12]}"
    hbase.create_namespace(name)

    def create(table, families, cells, split_keys=()):
        hbase.create_table(f"{name}:{table}", families, split_keys)
        hbase.put(f"{name}:{table}", cells)

    create(
        "typed",
        ["d"],
        [(f"r{i}", "d", column, TYPED[column][0][i]) for column in TYPED for i in (0, 1)]
        + [("r2", "d", "_row", "")],
    )
    create(
        "Odd.names-é",
        ["a", "b 東"],
        [("r", "a", qualifier, f"v{i}") for i, qualifier in enumerate(ODD_QUALIFIERS)]
        + [("r", "b 東", "same", "other")],
    )
    create(
        "spread",
        ["d", "clicks"],
        [(f"user{i:05}", "d", f"from_{i // 500 * 500}", "x") for i in range(3000)]
        + [(f"user{i:05}", "clicks", f"page/{i}", struct.pack(">q", i)) for i in range(3000)],
        ["user02500"],
    )
    create(
        "wide",
        ["a", "z"],
        [("r", "a", f"q{i}", "v") for i in range(20_000)] + [("r", "z", "after", "seen")],
    )
    create("series", ["t"], [("r", "t", struct.pack(">i", i), "v") for i in range(2000)])
    create(f"{LONG}1", ["d", "e"], [])
    create(f"{LONG}2", ["d"], [])
    hbase.disable(f"{name}:{LONG}2")
    yield name
    for table in hbase.tables():
        if table.startswith(f"{name}:"):
            hbase.drop_table(table)
    hbase.drop_namespace(name)


@pytest.fixture
def import_tables(db, space, unique_name):
    def run(choice="", options="", server="hbase"):
        return messages(
            db,
            f"IMPORT FOREIGN SCHEMA {space} {choice} FROM SERVER {server} INTO {unique_name}"
            + (options and f" OPTIONS ({options})"),
        )

    return run


def values_of(db, column):
    return [value for (value,) in db.execute(f'SELECT "{column}" FROM typed ORDER BY row_key')]


def follow(db, message, type_name):
    db.execute(re.search(f"For {type_name}.*?: (ALTER .*;)", message)[1])


def test_types_are_guessed_only_where_nothing_is_lost(db, import_tables):
    said = import_tables("LIMIT TO (typed)")
    expected = {"row_key": "text C"} | {column: TYPED[column][1] for column in TYPED}
    assert columns_of(db, "typed") == expected
    for column, (cells, _, values) in TYPED.items():
        assert values_of(db, column) == [*(values or cells), None]
    assert len(said) == 5
    only(said, "column counter", "bigint, but may be double precision")

    follow(db, only(said, "column ratio", "bigint or double precision"), "double precision")
    assert values_of(db, "ratio") == [1.5, -0.25, None]
    follow(db, only(said, "column price", "BigDecimal"), "numeric")
    assert values_of(db, "price") == [Decimal("123.45"), 0, None]
    follow(db, only(said, "column latin"), "text")
    assert values_of(db, "latin") == ["cafés", "tea", None]


def odd_row(db):
    [row] = rows_of(db, "Odd.names-é")
    return dict(zip(columns_of(db, "Odd.names-é"), row, strict=True))


def expected_odd_row(tokyo, other_family):
    names = ["a_", r"\x00\xFF", r"a\x41", "ctid_2", 'it\'s "a.b" c', "a_row_key", "a_same"]
    names += ["shopId", "größe", tokyo, LONG[:63], LONG[:61] + "_2"]
    cells = {name: f"v{i}" for i, name in enumerate(names)}
    return {"row_key": "r", f"{other_family}_same": "other"} | cells


def test_any_name_imports(db, import_tables):
    only(import_tables('LIMIT TO ("Odd.names-é")'), '"a:ctid"', "ctid_2")
    assert odd_row(db) == expected_odd_row("東京", "b 東")


def test_names_that_the_database_cannot_hold(cluster, db, space, unique_name):
    with latin1_database(cluster, db, unique_name) as latin1:
        latin1.execute(
            f'IMPORT FOREIGN SCHEMA {space} LIMIT TO ("Odd.names-é") FROM SERVER hbase INTO public'
        )
        assert odd_row(latin1) == expected_odd_row(r"\xE6\x9D\xB1\xE4\xBA\xAC", r"b \xE6\x9D\xB1")
        families = "SELECT family FROM hbase_families('hbase', %s)"
        assert latin1.execute(families, [f"{space}:Odd.names-é"]).fetchall() == [
            ("a",),
            (r"b \xE6\x9D\xB1",),
        ]


def test_the_sample_is_spread_within_and_over_regions(db, import_tables):
    said = import_tables("LIMIT TO (spread)", "sample_rows '100'")
    stretches = {f"from_{start}": "text" for start in range(0, 3000, 500)}
    assert columns_of(db, "spread") == {"row_key": "text C", "clicks": "jsonb"} | stretches
    follow(db, only(said, "column clicks", "may be"), "double precision")
    db.execute("DROP FOREIGN TABLE spread")
    import_tables("LIMIT TO (spread)", "method 'sample', sample_rows '2'")
    assert set(columns_of(db, "spread")) == {
        "row_key",
        "page/0",
        "page/2500",
        "from_0",
        "from_2500",
    }


def test_unbounded_qualifiers(db, import_tables):
    said = import_tables("LIMIT TO (spread, wide, series)")
    clicks = db.execute("SELECT clicks FROM spread WHERE row_key = 'user00007'").fetchall()
    assert clicks == [({"page/7": 7},)]
    assert db.execute("SELECT a->>'q19999', after FROM wide").fetchall() == [("v", "seen")]
    only(said, "series has one row for each cell")
    assert db.execute("SELECT count(DISTINCT qualifier) FROM series").fetchone() == (2000,)


def test_empty_disabled_and_long_named_tables(db, import_tables):
    said = import_tables("EXCEPT (spread, wide, series, typo)")
    assert tables_of(db) == {"typed", "Odd.names-é", LONG[:63]}
    assert columns_of(db, LONG[:63]) == {"row_key": "text C", "d": "jsonb", "e": "jsonb"}
    assert rows_of(db, LONG[:63]) == []
    only(said, f'table "{LONG}1" is imported as')
    only(said, f'WARNING: skipping table "{LONG}2"', "disabled")
    only(said, "WARNING", 'no table "typo"')


def test_a_reader_needs_no_other_right(db, hbase, space, create_server, import_tables, unique_name):
    server = server_as(db, create_server, unique_name)
    hbase.grant(unique_name, "W", f"{space}:series")
    hbase.grant(unique_name, "R", f"{space}:wide", "z")
    hbase.grant(unique_name, "R", f"{space}:{LONG}1")
    db.execute(
        f"CREATE FOREIGN TABLE t (k text) SERVER {server} OPTIONS (table_name '{space}:{LONG}1')"
    )
    wait_until(lambda: is_allowed(db, "TABLE t"), "the grants")
    only(import_tables(server=server), 'WARNING: skipping table "series"', "denied")
    assert rows_of(db, "wide") == [("r", "seen")]
    assert "qualifier" in columns_of(db, LONG[:63])


def test_an_unknown_namespace(db):
    with pytest.raises(errors.UndefinedObject, match="no_such_space"):
        db.execute("IMPORT FOREIGN SCHEMA no_such_space FROM SERVER hbase INTO public")
