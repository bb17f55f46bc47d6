"""Tables that the real OpenTSDB wrote read as it reads them."""

import random
from collections import defaultdict

import pytest
from docs_pages import DocsPage
from explaining import scan_node
from importing import columns_of, load_cells, server_as
from psycopg import errors
from time_series import HOUR, answer, attach, each_read, import_series, moment
from vector_files import VECTORS

from cluster.opentsdb import HBASE_USER, create_tables, running_opentsdb
from cluster.processes import wait_until

SALTED = {"metric_width": 6, "salt_width": 1, "fix_duplicates": "on"}


def prepare_for_opentsdb(db, hbase, table, splits=()):
    create_tables(hbase, table, splits)
    for name in [table, f"{table}-uid"]:
        hbase.grant(HBASE_USER, "RW", name)
    attach(db, table)


def load_vectors(hbase, table, name):
    load_cells(hbase, table, [VECTORS / name / "tsdb.cells.tsv"])
    load_cells(hbase, f"{table}-uid", [VECTORS / name / "tsdb-uid.cells.tsv"])


@pytest.mark.parametrize(
    ("name", "options"), [("opentsdb-default", {}), ("opentsdb-salted", SALTED)]
)
def test_the_vectors(db, hbase, hbase_table, name, options):
    load_vectors(hbase, hbase_table, name)
    import_series(db, hbase_table, **options)
    db.execute("CREATE TABLE heap (metric text, tags jsonb, time timestamptz, value numeric)")
    with db.cursor().copy("COPY heap FROM STDIN (HEADER)") as copy:
        copy.write((VECTORS / name / "rows.tsv").read_bytes())
    queries = [
        "SELECT metric, tags, time, value::float8 FROM $t",
        "SELECT metric, tags, time, max(value::float8) FROM $t WHERE time > '1970-01-01'"
        " GROUP BY 1, 2, 3",
    ]

    def check():
        for read in each_read(db):
            for query in queries:
                expected = answer(db, query.replace("$t", "heap"))
                assert answer(db, query.replace("$t", "points")) == expected, read
            inexact = """SELECT metric, tags, time, int_value FROM points
                WHERE int_value IS NOT NULL
                         EXCEPT TABLE heap"""
            assert db.execute(inexact).fetchall() == []

    check()
    attach(db, hbase_table)
    check()
    node = scan_node(db, queries[1].replace("$t", "points"))
    assert (node["HBase Operation"], node["Rows Handed Back"]) == ("Aggregate", 0)


def test_annotations_and_uids(db, hbase, hbase_table):
    load_vectors(hbase, hbase_table, "opentsdb-default")
    attach(db, hbase_table)
    import_series(db, hbase_table, tags="zone, time")
    assert list(columns_of(db, "points"))[-2:] == ["zone", "tag_time"]
    for _ in each_read(db):
        notes = "SELECT metric, tags, time, end_time, description FROM annotations ORDER BY 5"
        assert db.execute(notes).fetchall() == [
            ("sys.cpu", {"zone": "eu"}, moment(1_700_000_000_000), None, "deploy"),
            (None, {}, moment(1_700_000_000_000), None, "outage"),
            ("sys.cpu", {"zone": "eu"}, moment(1_700_000_000_123), None, "restart"),
        ]
        later = """SELECT description FROM annotations
                   WHERE metric = 'sys.cpu' AND time > '2023-11-14 22:13:20'"""
        assert db.execute(later).fetchall() == [("restart",)]
        values = "SELECT name, uid FROM uids WHERE kind = 'tagv' ORDER BY uid"
        assert db.execute(values).fetchall() == [
            (name, uid.to_bytes(3)) for uid, name in enumerate(["eu", "café", "us", "db"], 1)
        ]
    for statement in ["DELETE FROM points", "TRUNCATE annotations", "INSERT INTO uids VALUES ('')"]:
        with pytest.raises(errors.ObjectNotInPrerequisiteState):
            db.execute(statement)


@pytest.mark.parametrize(
    "wrong",
    [
        {},
        {"metric_width": 6},
        SALTED | {"salt_buckets": 16},
        SALTED | {"tagv_width": 4, "salt_width": 2},
    ],
)
def test_an_import_gives_the_settings_that_fit(db, hbase, hbase_table, wrong):
    load_vectors(hbase, hbase_table, "opentsdb-salted")
    with pytest.raises(errors.FdwInvalidAttributeValue) as raised:
        import_series(db, hbase_table, **wrong)
    assert raised.value.diag.message_hint == (
        "These would fit: metric_width '6', tagk_width '3', tagv_width '3', salt_width '1',"
        " salt_buckets '20'."
    )


def test_names_need_the_right_to_read_the_uid_table(db, hbase, hbase_table, create_server):
    load_vectors(hbase, hbase_table, "opentsdb-default")
    hbase.grant(hbase_table, "R", hbase_table)
    db.execute(
        "CREATE FOREIGN TABLE points (metric text)"
        f" SERVER {server_as(db, create_server, hbase_table)}"
        " OPTIONS (layout 'opentsdb', table_name %s, uid_table %s)",
        [hbase_table, f"{hbase_table}-uid"],
    )
    with pytest.raises(errors.InsufficientPrivilege, match="-uid"):
        db.execute("SELECT FROM points WHERE metric = 'sys.cpu'")


def test_the_manual(hbase, hbase_table, db, unique_name):
    load_vectors(hbase, hbase_table, "opentsdb-default")
    page = DocsPage("docs/origins/opentsdb.md", {"my_tsdb": hbase_table})
    page.run_sql(unique_name)
    macros = {
        "$__timeGroupAlias(time, '5m')": 'floor(extract(epoch from time)/300)*300 AS "time"',
        "$__timeFilter(time)": "time BETWEEN '2023-11-14T22:00:00Z' AND '2023-11-14T22:59:00Z'",
    }
    panel = page.code("grafana")
    for macro, expansion in macros.items():
        panel = panel.replace(macro, expansion)
    assert [row[:2] for row in sorted(db.execute(panel))] == [
        (1699999800, "eu"),
        (1699999800, "us"),
    ]
    node = scan_node(db, panel)
    assert (node["HBase Operation"], node["Rows Sent"]) == ("Aggregate", 2)


@pytest.mark.long
def test_tag_widths_that_differ_and_a_full_annotation(cluster, db, hbase, hbase_table):
    prepare_for_opentsdb(db, hbase, hbase_table)
    series = {"metric": "load", "tags": {"host": "web1", "dc": "x"}}
    texts = {"description": "deploy", "notes": "by é", "custom": {"owner": "ops"}}
    settings = {"tsd.storage.uid.width.tagk": 2, "tsd.storage.uid.width.tagv": 5}
    with running_opentsdb(cluster, hbase_table, settings) as tsdb:
        tsdb.post("put?sync", [series | {"timestamp": HOUR + 1, "value": 7}])
        [found] = tsdb.query(HOUR, HOUR + 9, metric="load", aggregator="none")
        tsuid = hbase.scan(hbase_table)[0].row.hex()
        tsuid = tsuid[:6] + tsuid[14:]  # A key without its hour
        times = {"startTime": HOUR + 2, "endTime": HOUR + 5}
        tsdb.post("annotation", {"tsuid": tsuid, **times, **texts})

    import_series(db, hbase_table, tagk_width=2, tagv_width=5)
    for read in each_read(db):
        point = "SELECT metric, tags, sum(value) FROM points WHERE tags->>'dc' = 'x' GROUP BY 1, 2"
        assert db.execute(point).fetchall() == [("load", found["tags"], 7)], read
        assert db.execute("TABLE annotations").fetchall() == [
            (*series.values(), *(moment(1000 * at) for at in times.values()), *texts.values())
        ], read


def draw_points(draw, instants):
    """Each series has one kind of value, since OpenTSDB returns mixed ones as floats."""
    kinds = {
        "small": lambda: draw.randint(-200, 200),
        "large": lambda: draw.randint(-(2**45), 2**45) >> draw.choice([0, 16, 32]),
        "float": lambda: draw.randint(-4000, 4000) / 8,
        "double": lambda: draw.randint(-(2**40), 2**40) / 1024,
    }
    for _ in range(600):
        metric, host = draw.choice(list(kinds)), f"web{draw.randrange(5)}"
        tags = {"host": host} | ({"dc": draw.choice(["é", "x"])} if host < "web3" else {})
        millis = instants.pop()
        timestamp = millis if millis % 1000 else millis // 1000
        yield {"metric": metric, "tags": tags, "timestamp": timestamp, "value": kinds[metric]()}


@pytest.mark.parametrize(
    ("metric_width", "salt_width"),
    [(3, 0), (6, 2), *(pytest.param(*each, marks=pytest.mark.long) for each in [(6, 0), (3, 1)])],
)
def test_random_series(cluster, db, hbase, hbase_table, metric_width, salt_width):
    draw = random.Random(10 * metric_width + salt_width)
    seconds = draw.sample(range(HOUR, HOUR + 3 * 3600), 1800)
    instants = [1000 * second + draw.choice([0, 0, draw.randrange(1000)]) for second in seconds]
    window = (HOUR, HOUR + 3 * 3600)
    prepare_for_opentsdb(db, hbase, hbase_table, [b"\x00\x00\x03", b"\x03"])
    settings = {
        "tsd.storage.uid.width.metric": metric_width,
        "tsd.storage.compaction.flush_interval": 1,
        "tsd.storage.compaction.min_flush_threshold": 0,
    }
    if salt_width:
        settings |= {"tsd.storage.salt.width": salt_width, "tsd.storage.salt.buckets": 7}

    def has_compacted():
        tsdb.query(*window, metric="small", aggregator="none")  # It queues the rows that it reads.
        tsdb.query(*window, metric="double", aggregator="none")
        return any(len(cell.qualifier) > 4 for cell in hbase.scan(hbase_table))

    with running_opentsdb(cluster, hbase_table, settings) as tsdb:
        tsdb.post("put?sync", list(draw_points(draw, instants)))
        wait_until(has_compacted, "OpenTSDB's compaction", seconds=30)
        tsdb.post("put?sync", list(draw_points(draw, instants)))
    hbase.flush(hbase_table)
    settings |= {"tsd.storage.enable_appends": "true", "tsd.storage.enable_compaction": "false"}
    points, sums = defaultdict(list), {}
    with running_opentsdb(cluster, hbase_table, settings) as tsdb:
        tsdb.post("put?sync", list(draw_points(draw, instants)))
        for metric in ["small", "large", "float", "double"]:
            for series in tsdb.query(*window, metric=metric, aggregator="none"):
                for at, value in series["dps"].items():
                    points[moment(int(at))].append((metric, series["tags"], value))
            hourly = {"aggregator": "zimsum", "downsample": "1h-sum", "tags": {"host": "*"}}
            for series in tsdb.query(*window, metric=metric, **hourly):
                for at, value in series["dps"].items():
                    sums[metric, series["tags"]["host"], moment(int(at))] = value
    assert len(points) == 1800
    assert any(cell.qualifier == b"\x05\x00\x00" for cell in hbase.scan(hbase_table))

    import_series(db, hbase_table, metric_width=metric_width, salt_width=salt_width, salt_buckets=7)
    by_hour = f"""SELECT metric, tags->>'host', date_trunc('hour', time), sum(value) FROM points
                  WHERE time >= to_timestamp({HOUR}) GROUP BY 1, 2, 3"""
    for read in each_read(db):
        ours = defaultdict(list)
        for at, *point in db.execute("SELECT time, metric, tags, value FROM points"):
            ours[at].append(tuple(point))
        assert ours == points, read
        assert {tuple(group): total for *group, total in db.execute(by_hour)} == sums, read
    node = scan_node(db, by_hour)
    assert (node["HBase Operation"], node["Rows Handed Back"]) == ("Aggregate", 0)
