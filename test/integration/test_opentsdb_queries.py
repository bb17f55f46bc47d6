"""Queries on OpenTSDB's points give a heap table's answers, and read little."""

import random

import pytest
from explaining import scan_node
from importing import messages
from psycopg import errors
from time_series import (
    HOUR,
    SeriesTables,
    check_against_heap,
    create_heap,
    each_read,
    import_series,
)

from differential.encoder.opentsdb import appended, compacted, point

METRICS = ["sys.cpu", "sys.mem", "net.in", "Net.Out", "température"]
PUSHED_CONDITIONS = [
    "true",
    "metric = 'sys.cpu'",
    "metric = 'température' AND tags->>'host' = 'web1'",
    "metric IN ('net.in', 'sys.mem', 'none')",
    "metric NOT IN ('net.in', NULL)",
    "metric <> 'sys.cpu'",
    "metric LIKE 'sys.%'",
    "metric ILIKE 'net%'",
    "metric ~ '^(sys|net)\\.[a-i]'",
    "lower(metric) > 'o'",
    "metric > 'o'",
    "host BETWEEN 'web1' AND 'web2'",
    "host = 'web2'",
    "host IS NULL",
    "NOT (host = 'web2')",
    "host IS DISTINCT FROM 'web2'",
    "coalesce(tags->>'dc', 'x') = 'x'",
    "(tags->>'host' = 'web0') IS NOT TRUE",
    "tags->>'nowhere' = 'web0'",
    "tags ? 'dc'",
    "tags ?| '{dc,nowhere}'",
    "tags ?& '{dc,host}'",
    """tags @> '{"dc": "x", "host": "web1"}'""",
    """NOT tags @> '{"dc": "x"}'""",
    """tags @> '{"dc": 1}'""",
    "metric = 'sys.cpu' OR tags->>'dc' = 'y' OR value > 90",
    "time >= '2023-11-14 23:00' AND time < '2023-11-15 00:00'",
    "time > '2023-11-14 22:59:59.9995' AND time <= '2023-11-15 00:00'",
    "time < '2023-11-14 22:30' OR (metric = 'net.in' AND time > '2023-11-15 00:30')",
    "time BETWEEN '-infinity' AND 'infinity' AND int_value > 0",
    "time < '1960-01-01' OR time > '2200-01-01'",
    "metric = (SELECT 'sys' || '.mem') AND int_value IS NULL",
]
SHAPES = [
    "SELECT metric, tags, host, time, value, int_value FROM $t WHERE $c",
    "SELECT metric, host, date_trunc('hour', time), count(*), sum(value), sum(int_value),"
    " min(time) FROM $t WHERE $c GROUP BY 1, 2, 3",
    "SELECT metric, date_trunc('hour', time), count(*), sum(value), min(value), max(value),"
    " round(var_pop(value)::numeric, 4) FROM $t WHERE $c GROUP BY 1, 2",
]
OTHER_QUERIES = [
    "SELECT tags, count(int_value), avg(value) FROM $t GROUP BY 1",
    "SELECT tags->>'dc', date_bin('5 min', time, '2000-01-01'), max(value) FROM $t GROUP BY 1, 2",
    "SELECT DISTINCT metric FROM $t",
    "SELECT count(DISTINCT host), count(host), min(metric), max(tags->>'dc') FROM $t",
    "SELECT upper(metric), count(*) FROM $t GROUP BY 1",
    "SELECT metric, count(DISTINCT int_value) FROM $t GROUP BY 1",
    "SELECT host, sum(value) FILTER (WHERE metric = 'sys.cpu') FROM $t GROUP BY ROLLUP (1)",
    "SELECT CASE WHEN metric LIKE 's%' THEN 1 END, count(*) FROM $t GROUP BY 1",
    "SELECT metric, sum(value) FROM $t GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
    "SELECT metric, sum(value) FROM $t GROUP BY 1 ORDER BY 1 LIMIT 2",
    "SELECT time, value FROM $t WHERE metric = 'sys.cpu' ORDER BY time DESC, value LIMIT 5",
    "SELECT metric, time FROM $t ORDER BY metric, time LIMIT 5",
    "SELECT DISTINCT ON (metric, tags) metric, tags, value FROM $t"
    " ORDER BY metric, tags, time DESC",
    "SELECT count(*) FROM (SELECT FROM $t LIMIT 700) AS few",
    "SELECT tags->'host', tags - 'host', count(*) FROM $t GROUP BY 1, 2",
    "SELECT name, count(*) FROM $t JOIN (VALUES ('web1'), ('web2')) v (name) ON host = name"
    " GROUP BY 1",
    "SELECT name, (SELECT max(value) FROM $t WHERE metric = name)"
    " FROM unnest('{sys.cpu,none,net.in,NULL}'::text[]) name",
    "SELECT count(*) FROM $t WHERE metric < host",
]


def draw_rows(draw, tables, offsets):
    """Gives cells of every kind, and the points in them."""
    cells, points = [], []
    for metric in METRICS:
        for tags in [
            {"dc": "x"},
            {"host": "web0"},
            {"host": "web1", "dc": "x"},
            {"host": "web2", "dc": "y"},
        ]:
            for hour in draw.sample(range(HOUR, HOUR + 3 * 3600, 3600), 2):
                values = {
                    offset: draw.choice([draw.randint(-300, 300), draw.randint(-999, 999) / 4])
                    for offset in sorted(draw.sample(offsets, 20))
                }
                points += [(metric, tags, 1000 * hour + at, value) for at, value in values.items()]
                stored = [point(*each) for each in values.items()]
                # Some points are stored twice, as while OpenTSDB compacts.
                kinds = [compacted(stored[:12]), *stored[10:15], appended(stored[:13:-1])]
                cells += [(tables.key(metric, hour, **tags), cell) for cell in kinds]
    return cells, points


def test_cells_of_one_type_and_those_that_nearly_are(db, hbase, hbase_table):
    draw = random.Random(1)

    def floats(count):
        return [(1000 * second, draw.randint(-999, 999) / 4) for second in range(count)]

    rows = {f"{count} floats": [floats(count)] for count in [2, 3, 60, 61, 600, 601]} | {
        "rising": [[(1000 * second, second / 2) for second in range(5)]],
        "constant": [[(1000 * second, 0.1) for second in range(3)]],
        "negative zeros": [[(0, -0.0), (1000, -0.0)]],
        "integers": [[(0, 300), (1000, -300), (2000, 301)]],
        "doubles": [[(0, 1 + 2**-30), (1000, 2 + 2**-30)]],
        "two types of one length": [[(0, 0.5), (1000, 100_000), (2000, 1.5)]],
        "out of order": [floats(4)[::-1]],
        "a second twice": [[(0, 0.5), (1000, 1.5), (1000, 1.5)]],
        "milliseconds last": [[(0, 0.5), (1000, 1.5), (12_287, 2.5)]],
        "a later cell between": [floats(3), [(1500, 7)]],
        "two such cells": [floats(3), [(9000, 0.5), (10_000, 1.5)]],
    }
    tables = SeriesTables(db, hbase, hbase_table)
    tables.put(
        (tables.key(metric, host="a"), compacted([point(*each) for each in cell]))
        for metric, cells in rows.items()
        for cell in cells
    )
    create_heap(
        db,
        [
            (metric, {"host": "a"}, 1000 * HOUR + at, value)
            for metric, cells in rows.items()
            for cell in cells
            for at, value in set(cell)
        ],
    )
    import_series(db, hbase_table, tags="host")
    for shape in SHAPES:
        check_against_heap(db, shape.replace("$c", "true"))
    check_against_heap(db, "SELECT metric, var_pop(value) = 0 FROM $t GROUP BY 1")
    assert scan_node(db, "SELECT sum(value) FROM points")["Rows Handed Back"] == 0


def test_conditions_and_groups(db, hbase, hbase_table):
    draw = random.Random(8)
    tables = SeriesTables(db, hbase, hbase_table, [b"\x00\x00\x02\x65\x53\xf0", b"\x00\x00\x04"])
    offsets = [*range(0, 3_600_000, 120_000), *range(1, 3_600_000, 400_001), 3_599_999]
    cells, points = draw_rows(draw, tables, offsets)
    tables.put(cells)
    hbase.flush(hbase_table)
    create_heap(db, points)
    import_series(db, hbase_table, tags="host")
    for condition in PUSHED_CONDITIONS:
        for shape in SHAPES:
            check_against_heap(db, shape.replace("$c", condition))
    assert (
        scan_node(db, SHAPES[1].replace("$t", "points").replace("$c", "true"))["Rows Handed Back"]
        == 0
    )
    db.execute("ANALYZE points")
    assert db.execute(
        "SELECT reltuples FROM pg_class WHERE oid = 'points'::regclass"
    ).fetchone() == (len(points),)
    for query in OTHER_QUERIES:
        check_against_heap(db, query, pushed=False)


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kolkata", "America/St_Johns"])
def test_buckets_that_do_and_do_not_hold_whole_hours(db, hbase, hbase_table, zone):
    """On this night St John's clocks went from 00:01 back to 23:01 of the day before."""
    tables = SeriesTables(db, hbase, hbase_table)
    hours = range(1_289_088_000, 1_289_088_000 + 5 * 3600, 3600)
    offsets = [0, 600_000, 1_830_000, 2_000_000, 3_599_999]
    odd = {"b": [1e200], "c": [float("nan")], "d": [float("-inf")]}
    rows = [
        (host, hour, list(zip(offsets, [0.25, -3, *odd.get(host, [8]), 300, 0.5], strict=True)))
        for hour in hours
        for host in "abcde"
    ]
    tables.put(
        (tables.key("m", hour, host=host), compacted([point(*each) for each in row]))
        for host, hour, row in rows
    )
    create_heap(
        db,
        [
            ("m", {"host": host}, 1000 * hour + at, value)
            for host, hour, row in rows
            for at, value in row
        ],
    )
    import_series(db, hbase_table, tags="host")
    for key in [
        f"date_trunc('hour', time, '{zone}')",
        f"date_trunc('day', time, '{zone}')",
        f"date_trunc('day', time AT TIME ZONE '{zone}')",
        "date_bin('90 min', time, '2000-01-01')",
        "floor(extract(epoch FROM time) / 7200) * 7200",
        "extract(minute FROM time) IN (0, 59)",
        "floor(extract(epoch FROM time))::bigint % 3599",
        "time NOT BETWEEN '2010-11-07 01:05' AND '2010-11-07 01:35'",
    ]:
        totals = (
            "count(*), sum(value), min(value), max(value) FILTER (WHERE time > '2010-11-07 03:00')"
        )
        check_against_heap(db, f"SELECT host, {key}, {totals} FROM $t GROUP BY 1, 2", pushed=False)
    check_against_heap(db, "SELECT host, sum(value) FROM $t GROUP BY 1", pushed=False)
    with pytest.raises(errors.NumericValueOutOfRange):
        db.execute("SELECT avg(value) FROM points WHERE host = 'b'")
    # A name for which a test fails matters only to the points that reach it.
    unsure = "date_trunc('hour', time) > '2010-11-07 02:00' OR 1 / (ascii(host) - 97) > 0"
    check_against_heap(
        db, f"SELECT count(*), max(value) FROM $t WHERE time >= '2010-11-07 03:00' AND ({unsure})"
    )
    handed_back = f"SELECT count(*) FROM $t WHERE CASE WHEN host = 'a' THEN {unsure} END"
    with pytest.raises(errors.DivisionByZero):
        db.execute(handed_back.replace("$t", "points"))


def test_row_security_keeps_other_tenants_names_from_functions(db, hbase, hbase_table, unique_name):
    tables = SeriesTables(db, hbase, hbase_table)
    tables.put(
        [
            (tables.key("mine", host="1"), point(0, 1)),
            (tables.key("theirs", host="the"), point(0, 2)),
        ]
    )
    import_series(db, hbase_table, tags="host")
    db.execute(f"""
        CREATE TABLE shown (LIKE points) PARTITION BY LIST (metric);
        ALTER TABLE shown ATTACH PARTITION points DEFAULT;
        ALTER TABLE shown ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON shown USING (metric = 'mine');
        GRANT USAGE ON SCHEMA {unique_name} TO pg_monitor; GRANT SELECT ON shown TO pg_monitor;
        SET ROLE pg_monitor""")
    # For a stop word, the function has a notice that quotes it.
    query = "SELECT value FROM shown WHERE to_tsquery('english', host) IS NOT NULL"
    assert messages(db, "SELECT to_tsquery('english', 'the')")
    assert messages(db, query) == []
    assert db.execute(query).fetchall() == [(1,)]


def test_late_points_and_names_reach_a_cached_table(db, hbase, hbase_table):
    tables = SeriesTables(db, hbase, hbase_table)
    hosts = [f"web{i}" for i in range(5000)]
    tables.put((tables.key("m", host=host), point(at, 1)) for host in hosts for at in [0, 1])
    hbase.flush(hbase_table)
    create_heap(db, [("m", {"host": host}, 1000 * HOUR + at, 1) for host in hosts for at in [0, 1]])
    import_series(db, hbase_table)
    query = "SELECT metric, sum(value) FROM $t WHERE tags->>'host' ~ '7$' GROUP BY 1"
    db.execute("PREPARE later AS SELECT value FROM points WHERE metric = 'new'")
    for _ in range(6):
        check_against_heap(db, query)
        assert db.execute("EXECUTE later").fetchall() == []
    assert scan_node(db, query.replace("$t", "points"))["Rows From Cache"] == len(hosts)

    late = [
        ("m", {"host": "web7"}, 5, 100),
        ("m", {"host": "db7"}, 0, 9),
        ("new", {"a": "b"}, 0, 3),
    ]
    tables.put((tables.key(metric, **tags), point(at, value)) for metric, tags, at, value in late)
    hbase.delete(hbase_table, tables.key("m", host="web4997"))
    create_heap(db, [(metric, tags, 1000 * HOUR + at, value) for metric, tags, at, value in late])
    db.execute("DELETE FROM heap WHERE host = 'web4997'")
    check_against_heap(db, query)
    assert db.execute("EXECUTE later").fetchall() == [(3,)]


def test_a_page_may_end_within_a_row(db, hbase, hbase_table):
    tables = SeriesTables(db, hbase, hbase_table)
    points = [(host, at, at % 97) for host in "ab" for at in range(0, 3_600_000, 901)]
    for host in "ab":
        row = compacted([point(at, value) for each, at, value in points if each == host])
        tables.put([(tables.key("m", host=host), row)])
    hbase.flush(hbase_table)
    create_heap(db, [("m", {"host": host}, 1000 * HOUR + at, value) for host, at, value in points])
    import_series(db, hbase_table)
    db.execute("ALTER FOREIGN TABLE points OPTIONS (ADD fetch_size '150')")
    check_against_heap(db, "SELECT tags, time, value FROM $t WHERE value > 3")
    check_against_heap(db, "SELECT time, sum(value) FROM $t GROUP BY 1")
    check_against_heap(db, "SELECT time, value FROM $t ORDER BY value DESC, time LIMIT 3")


def test_one_day_of_many_metrics_reads_that_day(db, hbase, hbase_table):
    """The series have a row at every sixth hour."""
    tables = SeriesTables(db, hbase, hbase_table, [(500).to_bytes(3)])
    start, rows_a_day = 1_504_224_000, 4 * 1000
    for day in range(30):
        hours = range(start + day * 86_400, start + (day + 1) * 86_400, 6 * 3600)
        keys = [tables.key(f"m{i}", hour, host="a") for i in range(1000) for hour in hours]
        tables.put((key, point(0, day)) for key in keys)
    hbase.flush(hbase_table)
    import_series(db, hbase_table)
    query = """SELECT metric, count(*), avg(value) FROM points
               WHERE time >= '2017-09-11' AND time < '2017-09-12' GROUP BY 1"""

    def check():
        for read in each_read(db):
            assert sorted(db.execute(query)) == sorted((f"m{i}", 4, 10) for i in range(1000))
            before = hbase.read_counts(hbase_table).total()
            assert rows_a_day <= scan_node(db, query)["Rows Read"] <= 1.1 * rows_a_day, read
            assert hbase.read_counts(hbase_table).total() - before <= 1.1 * rows_a_day, read

    check()
    db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [hbase_table])
    check()
    assert scan_node(db, "SELECT * FROM points WHERE metric = 'unknown'")["Rows Read"] == 0
