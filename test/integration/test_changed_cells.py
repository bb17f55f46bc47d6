"""What a change leaves in HBase, as its Java client sees it."""

import time

import pytest
from psycopg import errors

from cluster.processes import wait_until

HOUR = 3_600_000


@pytest.fixture
def define(db, hbase, hbase_table):
    """Makes a table of three families that keep versions, and gives a way to map it as t."""
    hbase.create_table(hbase_table, families=["a", "b", "other"])
    hbase.alter_families(hbase_table, {"VERSIONS": "5"})

    def create(columns, options="family 'a'"):
        db.execute(
            f"DROP FOREIGN TABLE IF EXISTS t; CREATE FOREIGN TABLE t ({columns})"
            f" SERVER hbase OPTIONS (table_name '{hbase_table}', {options})"
        )

    return create


@pytest.fixture
def put(hbase, hbase_table):
    def write(cells, timestamp=None):
        """Takes words such as row/family:qualifier=value."""
        words = [word.replace("/", ":").replace("=", ":").split(":") for word in cells.split()]
        hbase.put(hbase_table, words, timestamp=timestamp)

    return write


@pytest.fixture
def stored(hbase, hbase_table):
    def read(versions=1):
        return " ".join(
            f"{cell.row.decode()}/{cell.family}:{cell.qualifier.decode()}={cell.value.decode()}"
            for cell in hbase.scan(hbase_table, versions)
        )

    return read


def test_null_uncovers_no_older_version_and_leaves_the_row(db, define, put, stored):
    define("k text, v text")
    put("r/a:v=old", timestamp=1)
    put("r/a:v=new", timestamp=2)
    db.execute("UPDATE t SET v = NULL")
    assert stored(versions=5) == "r/a:_row="
    assert db.execute("TABLE t").fetchall() == [("r", None)]


def test_only_what_is_mapped_changes(db, define, put, stored):
    define("k text, v int, w int OPTIONS (family 'b')")
    put("r/a:v=007 r/a:extra=1 r/b:w=bad r/other:x=1 s/a:v=1 s/other:x=2")
    db.execute("UPDATE t SET w = 5 WHERE k = 'r'; DELETE FROM t WHERE k = 's'")
    assert stored() == "r/a:extra=1 r/a:v=007 r/b:w=5 r/other:x=1 s/other:x=2"
    db.execute("UPDATE t SET k = 'q', w = NULL WHERE v = 7")
    assert stored() == "q/a:_row=x q/a:extra=1 q/a:v=007 r/other:x=1 s/other:x=2"
    db.execute("UPDATE t SET k = 'r'")
    assert stored() == "r/a:_row=x r/a:extra=1 r/a:v=007 r/other:x=1 s/other:x=2"


def test_a_row_is_changed_at_its_stored_key(db, define, put, stored):
    define("k int, v int", "family 'a', row_key '{any_of(x,y)}{k}'")
    put("y7/a:v=1 x8/a:v=1")
    db.execute("UPDATE t SET k = k, v = v + 1; DELETE FROM t WHERE k + 0 = 8")
    assert stored() == "y7/a:v=2"
    with pytest.raises(errors.FeatureNotSupported, match="salt"):
        db.execute("UPDATE t SET k = 9")


@pytest.mark.parametrize("present", ["", "r/a:v= ", "r/a:v=1 "])
def test_a_condition_holds_on_empty_and_missing_cells(db, define, put, stored, present):
    define("k text, v text, w text")
    put(f"{present}r/a:z=1")
    for column in ["w", "v", "w"]:
        assert db.execute(f"UPDATE t SET {column} = concat(v, w, '')").rowcount == 1
    value = "1" if "1" in present else ""
    assert stored() == f"r/a:v={value * 2} r/a:w={value * 3} r/a:z=1"


def test_a_map_changes_only_the_entries_that_differ(db, hbase, hbase_table, define, put, stored):
    define(
        "k text, m jsonb OPTIONS (source 'family', value_type 'int')",
        "family 'a', on_error 'set_null'",
    )
    put("r/a:x=1 r/a:y=2 r/a:z=3 r/a:bad=word", timestamp=1)
    db.execute("""UPDATE t SET m = m - 'y' || '{"z": 4}'; UPDATE t SET m['n'] = '5'""")
    assert stored() == "r/a:bad=word r/a:n=5 r/a:x=1 r/a:z=4"
    assert {cell.qualifier for cell in hbase.scan(hbase_table) if cell.timestamp == 1} == {
        b"bad",
        b"x",
    }


def test_replace_leaves_only_the_new_values(db, define, put, stored):
    columns = "k text, v text, w text, m jsonb OPTIONS (source 'family', family 'b')"
    define(columns, "family 'a', on_duplicate 'replace', batch_size '2'")
    put("r/a:v=1 r/a:w=1 r/a:extra=1 r/b:x=1 r/b:y=1")
    db.execute("""
        INSERT INTO t VALUES ('r', NULL, '2', '{"z": "2"}'), ('s', '1', NULL, '{"z": "1"}'),
          ('s', NULL, '2', '{"x": "2"}'), ('s', NULL, '3', NULL), ('r', '3', NULL, '{"y": "3"}')""")
    assert stored() == "r/a:extra=1 r/a:v=3 r/b:y=3 s/a:w=3"


def test_a_cell_from_the_future_hides_no_change(db, define, put, stored):
    define("k text, v int")
    put("r/a:v=1", timestamp=int(time.time() * 1000) + HOUR)
    db.execute("UPDATE t SET v = v + 1")
    for statement in ["UPDATE t SET v = NULL", "DELETE FROM t", "UPDATE t SET k = 's'"]:
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="future"):
            db.execute(statement)
    assert stored() == "r/a:v=2"
    define("row_key bytea, qualifier bytea", "layout 'cells'")
    db.execute("DELETE FROM t")
    assert stored() == ""


def test_a_timestamp_is_written_only_if_it_is_set(db, hbase, hbase_table, define, put):
    define("k text, v int, at bigint OPTIONS (source 'timestamp', qualifier 'v')")
    put("r/a:v=1", timestamp=10)
    assert db.execute("UPDATE t SET v = 2, at = at + 1 RETURNING at").fetchall() == [(11,)]
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="newer"):
        db.execute("UPDATE t SET v = 0, at = 5")
    assert db.execute("UPDATE t SET v = 3 RETURNING at").fetchall() == [(None,)]
    newest, *older = hbase.scan(hbase_table, versions=5)
    assert (newest.value, [cell.timestamp for cell in older]) == (b"3", [11, 10])


def test_cells_expire(db, define, put, stored):
    define("k text, v text, w text", "family 'a', cell_ttl '1500ms'")
    put("r/a:v=stays")
    db.execute("UPDATE t SET w = 'goes'; INSERT INTO t VALUES ('s', 'goes')")
    assert stored() == "r/a:v=stays r/a:w=goes s/a:v=goes"
    wait_until(lambda: stored() == "r/a:v=stays", "the cells to expire")


@pytest.mark.parametrize(("versions", "left"), [(1, "r/a:w=3 r/a:w=2"), (5, "r/a:v=1 r/a:w=3")])
def test_the_cells_layout(db, define, put, stored, versions, left):
    columns = "row_key text, qualifier text, version bigint, value int"
    define(columns, f"layout 'cells', versions '{versions}'")
    put("r/a:v=1", timestamp=1)
    put("r/a:v=2 r/a:w=2 r/b:v=2", timestamp=2)
    deleted = db.execute("DELETE FROM t WHERE qualifier = 'v' AND version = 2 RETURNING value")
    assert deleted.fetchall() == [(2,), (2,)]
    assert db.execute("UPDATE t SET value = value + 1 WHERE qualifier = 'w'").rowcount == 1
    # HBase shows one of two cells with the same timestamp.
    assert stored(versions=5) == left
    with pytest.raises(errors.FeatureNotSupported, match="qualifier"):
        db.execute("UPDATE t SET qualifier = 'x'")
    db.execute("DELETE FROM t")
    assert stored(versions=5) == ""


def test_what_hbase_would_refuse_is_named_before_anything_is_sent(db, define, put, stored):
    define("k text, v text")
    put("r/a:v=1 s/a:v=1")
    with pytest.raises(errors.ProgramLimitExceeded, match='row "s"'):
        db.execute("UPDATE t SET v = repeat('x', CASE k WHEN 's' THEN 11000000 ELSE 1 END)")
    with pytest.raises(errors.ProgramLimitExceeded, match="row key has 40000 bytes"):
        db.execute("UPDATE t SET k = repeat(k, 40000)")
    assert stored() == "r/a:v=1 s/a:v=1"
