"""Old, doubled, corrupt and nameless cells in OpenTSDB's tables, and wrong definitions."""

import random

import pytest
from explaining import scan_node
from importing import messages, only
from psycopg import errors
from time_series import HOUR, SeriesTables, answer, each_read, import_series

from differential.encoder.opentsdb import APPENDS, appended, compacted, point

VALUES = "SELECT value FROM points ORDER BY time, value"
CORRUPT = [
    (b"\x32\x1b", bytes.fromhex("000000013fc00000")),
    (b"\x32\x02", b"\x00\x00\x01"),
    (b"\x32\x09", b"\x00\x01"),
    (b"\x32\x00", b""),
    (b"\xe1\x00", b"\x01"),
    (b"\xf3\x0d", b"\x01"),
    (b"\xf3\x0d\x5e\xc1", b"\x01"),
    (APPENDS, b"\x32\x01\x01"),
]


@pytest.fixture
def tables(db, hbase, hbase_table):
    tables = SeriesTables(db, hbase, hbase_table)
    tables.put([(tables.key("good", host="a"), point(0, 7))])
    import_series(db, hbase_table)
    return tables


def set_option(db, name, value):
    """Gives a table "points" that has this one more option than the import gave."""
    listed = "SELECT ftoptions FROM pg_foreign_table WHERE ftrelid = 'points'::regclass"
    is_set = any(option.startswith(f"{name}=") for option in db.execute(listed).fetchone()[0])
    db.execute(
        f"ALTER FOREIGN TABLE points OPTIONS ({'SET' if is_set else 'ADD'} {name} %s)", [value]
    )


def test_old_encodings_and_histograms(db, tables):
    key = tables.key("old", host="a")
    long_float, wrong_length = (
        (b"\x32\x1b", bytes.fromhex("000000003fc00000")),
        (b"\x32\x27", b"\x01\x2c"),
    )
    others = [(b"\x06\x03\x20", b"buckets"), (b"\x06\x03\x21", b""), (b"\x07\x00\x00", b"?")]
    tables.put((key, cell) for cell in [long_float, wrong_length, *others])
    for _ in each_read(db):
        assert db.execute(VALUES).fetchall() == [(7,), (1.5,), (300,)]
        assert scan_node(db, "SELECT sum(value) FROM points")["Histograms Skipped"] == 2


def test_duplicates(db, tables):
    key = tables.key("twice", host="a", dc="é")
    tables.put([(key, compacted([point(800_123, 300), point(900_000, 1)]))], timestamp=1)
    tables.put([(key, appended([point(800_123, 9), point(800_123, -5)]))], timestamp=2)
    tables.put([(key, point(800_123, 2.5))], timestamp=3)
    for on_error in (on_error for _ in each_read(db) for on_error in ["stop", "ignore"]):
        set_option(db, "on_error", on_error)
        with pytest.raises(errors.InvalidBinaryRepresentation, match="twice"):
            db.execute("SELECT count(*) FROM points WHERE value > 1000")
        with pytest.raises(errors.InvalidBinaryRepresentation) as raised:
            db.execute("SELECT count(*) FROM points")
        assert raised.value.diag.message_primary == (
            "series twice{host=a,dc=é} has different values at 2023-11-14 22:13:20.123 UTC"
        )
        assert "fix_duplicates" in raised.value.diag.message_hint
        for elsewhere in ["metric = 'good'", "tags->>'dc' IS NULL", "time < '2023-11-14 22:10'"]:
            assert db.execute(f"SELECT value FROM points WHERE {elsewhere}").fetchall() == [(7,)]
    for option, value, kept in [
        ("fix_duplicates", "true", 2.5),
        ("keep_duplicate", "largest", 300),
        ("keep_duplicate", "smallest", -5),
    ]:
        set_option(db, option, value)
        for _ in each_read(db):
            assert db.execute(VALUES).fetchall() == [(7,), (kept,), (1,)]


def test_corrupt_cells_follow_on_error(db, tables):
    for i, cell in enumerate(CORRUPT):
        key = tables.key(f"bad{i}", host="a")
        tables.put([(key, cell), (key, point(1000, 1))])
    tables.put([(tables.key("short", host="a")[:-1], point(0, 1))])
    counts = "SELECT count(*), count(value), sum(value) FROM points"
    for _ in each_read(db):
        for metric in [*(f"bad{i}" for i in range(len(CORRUPT))), "short"]:
            with pytest.raises(errors.InvalidBinaryRepresentation, match="on_error"):
                db.execute(f"{counts} WHERE metric = %s", [metric])
    good = len(CORRUPT) + 1
    for on_error, rows in [("set_null", 2 * good), ("ignore", good)]:
        set_option(db, "on_error", on_error)
        for _ in each_read(db):
            assert db.execute(counts).fetchone() == (rows, good, 7 + len(CORRUPT))
            only(messages(db, counts), "NOTICE", str(good))


def test_a_uid_with_no_name_follows_on_error(db, tables):
    tables.put(
        [(tables.key("gone", host="a"), point(0, 1)), (tables.key("good", host="x"), point(0, 2))]
    )
    tables.forget("metrics", "gone")
    tables.forget("tagv", "x")
    query = "SELECT metric, tags->>'host', sum(value) FROM points GROUP BY 1, 2 ORDER BY 3"
    for _ in each_read(db):
        with pytest.raises(errors.InvalidBinaryRepresentation, match="uid 000002 has no name"):
            db.execute(query)
        assert db.execute("SELECT sum(value) FROM points").fetchone() == (10,)
    for on_error, expected in [
        ("set_null", [(None, "a", 1), ("good", None, 2), ("good", "a", 7)]),
        ("ignore", [("good", "a", 7)]),
    ]:
        set_option(db, "on_error", on_error)
        for _ in each_read(db):
            assert db.execute(query).fetchall() == expected
            nameless = db.execute("SELECT count(*) FROM points WHERE metric IS NULL").fetchone()
            assert nameless == (sum(metric is None for metric, *_ in expected),)


def test_too_large_a_row_fails_only_the_queries_that_read_it(db, hbase, hbase_table, tables):
    tables.put((tables.key("good", host=f"web{i}"), point(0, 1)) for i in range(3000))
    for part in [b"a", b"b", b"c"]:
        tables.put(
            [(tables.key("good", HOUR + 3600, host="a"), (b"\x06\x00" + part, bytes(6 << 20)))]
        )
    hbase.flush(hbase_table)
    for _ in each_read(db):
        before = "SELECT sum(value) FROM points WHERE time < '2023-11-14 23:00'"
        assert db.execute(before).fetchone() == (3007,)
        with pytest.raises(errors.ProgramLimitExceeded, match="an hour of a series"):
            db.execute("SELECT sum(value) FROM points")


def test_regions_and_the_wrapper_agree_on_any_bytes(db, hbase, hbase_table, tables):
    draw = random.Random(5)

    def some_points():
        offsets = sorted(draw.sample([0, 1, 1000, 2000, 2500, 3_599_999], draw.randint(1, 4)))
        return [point(at, draw.choice([1, 300, 2**40, 0.5, 0.1])) for at in offsets]

    def damaged(stored):
        at = draw.randrange(len(stored))
        return draw.choice(
            [stored] * 9 + [stored[:at] + draw.randbytes(draw.randrange(3)) + stored[at + 1 :]]
        )

    def cell():
        return map(damaged, draw.choice([compacted, appended, min])(some_points()))

    for timestamp in [1, 3, 2]:
        keys = [tables.key("m", HOUR + 3600 * (i // 2), host="a") for i in range(4000)]
        tables.put([(key, cell()) for key in keys], timestamp)
    hbase.flush(hbase_table)
    set_option(db, "fix_duplicates", "on")
    set_option(db, "on_error", "set_null")
    query = "SELECT time, value, int_value, count(*) FROM points GROUP BY 1, 2, 3"
    node = scan_node(db, query)
    assert 0 < node["Rows Handed Back"] < node["Points Read"]
    first, *others = [answer(db, query) for _ in each_read(db)]
    assert all(other == first for other in others)


@pytest.mark.parametrize(
    ("columns", "options", "said"),
    [
        ("value int", "", "Declare the column as double precision"),
        ("time timestamptz(0)", "", "Declare the column as timestamp with time zone"),
        ("host text", "", "source"),
        ("value float8 OPTIONS (encoding 'text')", "", "does not apply"),
        ("value float8", ", row_key '{value}'", "does not apply"),
        ("value float8", ", metric_width '9'", "from 1 to 8"),
        ("value float8", ", fix_duplicates 'off', keep_duplicate 'largest'", "fix_duplicates on"),
    ],
)
def test_a_wrong_definition_is_refused(db, columns, options, said):
    with pytest.raises(errors.Error, match=said):
        db.execute(
            f"CREATE FOREIGN TABLE t ({columns}) SERVER hbase OPTIONS (layout 'opentsdb' {options})"
        )


def test_a_renamed_column_keeps_its_source(db, tables):
    db.execute("ALTER FOREIGN TABLE points ADD host text OPTIONS (source 'tag')")
    for old, new in [("value", "reading"), ("metric", "value"), ("host", "dc")]:
        db.execute(f"ALTER FOREIGN TABLE points RENAME {old} TO {new}")
    assert db.execute("SELECT reading, value, dc FROM points").fetchall() == [(7, "good", "a")]
