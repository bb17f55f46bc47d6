"""The functions that stand in for the HBase shell, checked by HBase's Java client."""

import json

import pytest
from docs_pages import DocsPage
from psycopg import errors


@pytest.fixture
def call(db, hbase, hbase_table):
    hbase.create_table(hbase_table)

    def run(function, *arguments):
        places = ", %s" * len(arguments)
        query = f"SELECT hbase_{function}('hbase', %s{places})"
        return db.execute(query, [hbase_table, *arguments]).fetchone()[0]

    return run


@pytest.mark.usefixtures("db")
def test_the_page_of_shell_commands(hbase_table):
    DocsPage("docs/shell-commands.md", {"visits": hbase_table}).run_sql(hbase_table)


def test_a_compaction_has_ended_when_it_returns(hbase, hbase_table, call):
    call("compact")
    for _ in range(2):
        for row in "ab":
            hbase.put(hbase_table, [(row, "d", "q", "1")])
            call("flush")
        assert hbase.file_counts(hbase_table) != [1]
        call("compact")
        assert hbase.file_counts(hbase_table) == [1]


def test_a_region_can_be_split_again_at_once(hbase, hbase_table, call):
    hbase.put(hbase_table, [(row, "d", "q", "1") for row in "abcdefg"])
    for key in [b"d", b"b", b"c", b"d"]:
        call("split", key)
    assert [region.start_key for region in hbase.regions(hbase_table)] == [b"", b"b", b"c", b"d"]
    assert len(hbase.scan(hbase_table)) == 7
    with pytest.raises(errors.InvalidParameterValue, match="empty"):
        call("split", b"")


def test_settings_change_one_by_one(db, hbase, hbase_table, call):
    def settings(family):
        query = """SELECT versions, ttl::text, compression FROM hbase_families('hbase', %s)
                   WHERE family = %s"""
        return db.execute(query, [hbase_table, family]).fetchone()

    call("alter_family", "e", json.dumps({"versions": " 2", "TTL": 3600, "COMPRESSION": "gz"}))
    assert settings("e") == (2, "01:00:00", "GZ")
    call("alter_family", "e", json.dumps({"TTL": "forever", "COMPRESSION": None}))
    assert (settings("d"), settings("e")) == ((1, None, "NONE"), (2, None, "NONE"))
    for timestamp in [1, 2, 3]:
        hbase.put(hbase_table, [("r", "e", "q", "v")], timestamp=timestamp)
    assert [cell.timestamp for cell in hbase.scan(hbase_table, versions=5)] == [3, 2]


def test_settings_are_those_of_the_java_client(db, hbase, hbase_table, call):
    settings = {
        "VERSIONS": "4",
        "MIN_VERSIONS": "2",
        "KEEP_DELETED_CELLS": "TTL",
        "DATA_BLOCK_ENCODING": "FAST_DIFF",
        "BLOOMFILTER": "ROWCOL",
        "BLOCKSIZE": "8192",
        "BLOCKCACHE": "FALSE",
        "IN_MEMORY": "TRUE",
        "REPLICATION_SCOPE": "1",
    }
    hbase.alter_families(hbase_table, settings)
    call("alter_family", "e", json.dumps(settings))
    stored = hbase.describe(hbase_table)["families"]["e"]
    assert {name: stored[name].upper() for name in settings} == settings
    query = f"SELECT {', '.join(settings)} FROM hbase_families('hbase', %s)"
    listed = [[str(value).upper() for value in row] for row in db.execute(query, [hbase_table])]
    assert listed == 2 * [list(settings.values())]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('{"VERSION": 3}', "VERSIONS"),
        ('{"VERSIONS": 0}', "from 1"),
        ('{"TTL": "1 day"}', "seconds"),
        ('{"COMPRESSION": "zip"}', "GZ"),
        ('{"ttl": 1, "TTL": 2}', "twice"),
        ('{"MIN_VERSIONS": 5}', "Min versions"),
        ("[1]", "JSON object"),
    ],
)
def test_a_bad_setting_changes_nothing(hbase, hbase_table, call, settings, cause):
    before = hbase.describe(hbase_table)
    with pytest.raises(errors.Error, match=cause):
        call("alter_family", "d", settings)
    assert hbase.describe(hbase_table) == before


def test_a_disabled_table_says_how_to_enable_it(call):
    for _ in range(2):
        call("disable_table")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="hbase_enable_table"):
        call("increment", b"r", "d", "n")
    for _ in range(2):
        call("enable_table")
    assert call("increment", b"r", "d", "n") == 1


def test_a_counter_is_the_java_clients(hbase, hbase_table, call):
    cells = [("r", "d", b"\x00n", hbase.to_bytes("long", 40)), ("r", "d", "word", "40")]
    hbase.put(hbase_table, cells)
    assert call("increment", b"r", "d", r"\x00n", -42) == -2
    assert hbase.scan(hbase_table)[0].value == hbase.to_bytes("long", -2)
    with pytest.raises(errors.InvalidBinaryRepresentation, match="8 bytes"):
        call("increment", b"r", "d", "word")


def test_namespaces(db, hbase, unique_name):
    def run(function):
        db.execute(f"SELECT hbase_{function}_namespace('hbase', %s)", [unique_name])

    listed = "SELECT name FROM hbase_namespaces('hbase')"
    run("create")
    assert {("default",), (unique_name,)} <= set(db.execute(listed))
    with pytest.raises(errors.DuplicateObject):
        run("create")
    hbase.create_table(f"{unique_name}:t")
    with pytest.raises(errors.DependentObjectsStillExist):
        run("drop")
    hbase.drop_table(f"{unique_name}:t")
    run("drop")
    assert (unique_name,) not in set(db.execute(listed))
    with pytest.raises(errors.UndefinedObject):
        run("drop")
    with pytest.raises(errors.InvalidParameterValue):
        db.execute("SELECT hbase_create_namespace('hbase', '../x')")


def test_status_lists_the_servers(db, cluster):
    servers = db.execute("""
        SELECT role, split_part(address, ':', 2)::int FROM hbase_status('hbase')
        WHERE started_at BETWEEN now() - '1 day'::interval AND now()
          AND (role = 'master' OR used_heap_mb <= max_heap_mb)""")
    hbase = cluster.hbase
    expected = {("region server", hbase.port(server)) for server in hbase.region_servers}
    assert set(servers) == expected | {("master", hbase.port(hbase.master))}


@pytest.mark.parametrize(
    ("template", "starts"),
    [("{mod(id, 3)}{id}", [b"", b"\x01", b"\x02"]), ("x{any_of(b,a)}{id}", [b"", b"xb"])],
)
def test_a_salted_table_is_created_split(db, hbase, hbase_table, template, starts):
    db.execute(
        "CREATE FOREIGN TABLE t (id int) SERVER hbase"
        " OPTIONS (table_name %s, family 'd', row_key %s); SELECT hbase_create_table('t')",
        [hbase_table, template],
    )
    assert [region.start_key for region in hbase.regions(hbase_table)] == starts
