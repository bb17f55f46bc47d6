"""An index follows any client's writes, and is set aside whenever rows may have bypassed it."""

import time

import pytest
from explaining import scan_node
from indexed import Indexed

from cluster.processes import wait_until

GRACE = "hbase_fdw.entry.grace.ms"


@pytest.fixture
def table(db, hbase, hbase_table):
    """Its rows 1 to 9 have a = k % 3 and b = k."""
    indexed = Indexed(db, hbase_table, "k int, a int, b int")
    db.execute("INSERT INTO t SELECT k, k % 3, k FROM generate_series(1, 9) k")
    hbase.flush(hbase_table)
    indexed.create("a", "b")
    return indexed


def test_every_kind_of_write_is_followed(db, hbase, hbase_table):
    table = Indexed(db, hbase_table, "k int, n bigint OPTIONS (encoding 'binary'), word text")
    table.create("n", "word")
    five = hbase.to_bytes("long", 5)
    for total, word in [(5, "a"), (10, "aa")]:
        hbase.change("increment", hbase_table, ("1", "d", "n", five))
        hbase.change("append", hbase_table, ("1", "d", "word", "a"))
        assert table.keys(f"n = {total} AND word = '{word}'") == [1]
    hbase.change("put_if_missing", hbase_table, ("2", "d", "n", five))
    db.execute("SELECT hbase_increment('hbase', %s, '7', 'd', 'n', 5)", [hbase_table])
    assert table.keys("n = 5") == [2, 7]
    hbase.delete(hbase_table, "2")
    assert table.keys("n = 5") == [7]
    assert table.verify() == []


def test_what_a_delete_or_an_expiry_uncovers_is_found(hbase, hbase_table, table):
    later = int(time.time() * 1000) + 1
    hbase.put(hbase_table, [("1", "d", "a", "50")], timestamp=later)
    hbase.put(hbase_table, [("1", "d", "b", "60")], timestamp=later)
    assert table.keys("a = 50 AND b = 60") == [1]
    hbase.delete(hbase_table, "1", "d", "a", timestamp=later, one_version=True)
    assert table.keys("a = 1 AND b = 60") == [1]

    hbase.put(hbase_table, [("20", "d", "a", "70")])
    hbase.put(hbase_table, [("20", "d", "b", "1")], ttl_ms=200)
    wait_until(lambda: table.keys("a = 70 AND b IS NULL") == [20], "the cell expires")


def test_a_row_of_many_versions_is_always_read(db, hbase, hbase_table, table):
    for value in range(100, 120):
        hbase.put(
            hbase_table,
            [("1", "d", column, str(value)) for column in "ab"],
            timestamp=2**41 + value,
        )
    assert table.keys("a = 119 AND b = 119") == [1]
    assert table.node("SELECT k FROM t WHERE a = 999")["Rows Read"] == 1
    assert db.execute("SELECT k FROM t WHERE a = 999").fetchall() == []


def test_entries_are_stored_as_documented(db, hbase, hbase_table):
    table = Indexed(db, hbase_table, "k text, a bytea, b float8")
    table.create("a", "b")
    long_key = b"k" * 9000
    hbase.put(hbase_table, [("r", "d", "a", b"x\0"), ("r", "d", "b", "1"), ("s", "d", "b", "1")])
    hbase.put(hbase_table, [(long_key, "d", "a", "y"), (long_key, "d", "b", "?")])
    header, *cells = hbase.scan(table.entry_table)
    assert (header.row, header.qualifier, header.value[:6]) == (b"\0", b"state", b"ready ")
    assert [cell.row + cell.qualifier.removeprefix(b"e") for cell in cells] == [
        b"\1\0\0" + long_key,
        b"\2x\0\xff\0\1\0\0r",
        b"\2x\0\xff\0\1\xbf\xf0" + b"\0\xff" * 6 + b"\0\1\0\0r",
        b"\2y\0\1\0\0" + long_key,
    ]
    assert len(cells[0].row) == 8192


def test_it_outlives_changes_to_regions(cluster, hbase, hbase_table, table):
    port = cluster.hbase.port(cluster.hbase.region_servers[-1])
    expected = [1, 4, 7]
    for step, change in enumerate(
        [
            lambda: hbase.split(hbase_table, "3"),
            lambda: hbase.merge(hbase_table, "3"),
            lambda: hbase.move(hbase_table, "1", port),
            lambda: (hbase.disable(hbase_table), hbase.enable(hbase_table)),
            lambda: hbase.alter_families(hbase_table, {"TTL": "86400"}),
            lambda: hbase.split(table.entry_table, b"\2\x80"),
        ]
    ):
        change()
        assert table.state() == "ready", step
        expected.append(30 + step)
        hbase.put(hbase_table, [(str(expected[-1]), "d", "a", "1")])
        assert table.keys("a = 1") == expected


def detach(hbase, name):
    """Leaves our class out as the shell would, so that no SQL function knows of it."""
    attached = hbase.describe(name)["attributes"]["coprocessor$1"]
    hbase.set_attribute(
        name, "coprocessor$1", "|org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint||"
    )
    hbase.put(name, [("2000", "d", "a", "1")])
    hbase.set_attribute(name, "coprocessor$1", attached)


def load_files(hbase, name):
    source = f"{name}_source"
    hbase.create_table(source)
    hbase.put(source, [("2000", "d", "a", "1")])
    hbase.flush(source)
    hbase.bulk_copy(source, name, [0])


def drop_entries(hbase, name):
    hbase.drop_table(f"{name}.index.i")
    hbase.put(name, [("2000", "d", "a", "1")])


@pytest.mark.parametrize("bypass", [detach, load_files, drop_entries])
def test_rows_that_bypass_it_make_it_stale(db, hbase, hbase_table, table, bypass):
    db.execute("PREPARE early AS SELECT k FROM t WHERE a = 1 ORDER BY k; EXECUTE early")
    bypass(hbase, hbase_table)
    assert db.execute("EXECUTE early").fetchall() == [(1,), (4,), (7,), (2000,)]
    assert "hbase_verify_index" in scan_node(db, "EXECUTE early")["Index Not Used"]
    hbase.disable(hbase_table)
    hbase.enable(hbase_table)
    assert table.state() == "stale"
    assert "Index" not in scan_node(db, "SELECT k FROM t WHERE a = 1")

    missing = {int(key) for key, problem in table.verify(repair=True) if problem == "missing"}
    assert missing == ({*range(1, 10), 2000} if bypass is drop_entries else {2000})
    assert (table.state(), table.verify()) == ("ready", [])
    assert table.keys("a = 1") == [1, 4, 7, 2000]


def test_a_restored_snapshot_makes_it_stale(hbase, hbase_table, table):
    hbase.snapshot(hbase_table)
    hbase.put(hbase_table, [("1", "d", "a", "2"), ("9", "d", "a", "2")])
    hbase.restore(hbase_table)
    assert table.state() == "stale"


def test_expired_cells_that_come_back_are_found(db, hbase, hbase_table):
    table = Indexed(db, hbase_table, "k int, a int")
    hbase.alter_families(hbase_table, {"VERSIONS": "3"})
    for timestamp in [1000, 2000]:
        hbase.put(hbase_table, [("1", "d", "a", str(timestamp))], timestamp=timestamp)
    hbase.alter_families(hbase_table, {"TTL": "60"})
    table.create("a")
    assert table.keys("a = 2000") == []
    hbase.alter_families(hbase_table, {"MIN_VERSIONS": "1"})
    assert table.keys("a = 2000") == [1]
    hbase.delete(hbase_table, "1", "d", "a", timestamp=2000, one_version=True)
    assert table.keys("a = 1000") == [1]


def test_entries_that_cannot_be_written_block_no_write(hbase, hbase_table, table):
    hbase.set_attribute(table.entry_table, "READONLY", "true")
    hbase.put(hbase_table, [("20", "d", "a", "1")])
    assert table.state() == "stale"


@pytest.mark.parametrize("by_compaction", [False, True])
def test_spare_entries_are_cleaned_up(db, hbase, hbase_table, table, by_compaction):
    def keys_with_entries():
        return {int(cell.row[-1:]) for cell in hbase.scan(table.entry_table)[1:]}

    db.execute("DELETE FROM t WHERE k < 4")
    hbase.flush(hbase_table)
    hbase.compact(hbase_table)
    assert table.verify(repair=True) == []  # They are too young to be judged.
    hbase.set_attribute(hbase_table, GRACE, "400")
    spare = [(key, "spare") for key in [b"1", b"1", b"2", b"2", b"3", b"3"]]
    wait_until(lambda: table.verify() == spare, "the entries are old enough")
    if by_compaction:
        db.execute("SELECT hbase_compact('hbase', %s)", [hbase_table])
    else:
        assert table.verify(repair=True) == spare
    wait_until(lambda: keys_with_entries() == set(range(4, 10)), "the spare entries expire")

    hbase.set_attribute(hbase_table, GRACE, "60000")
    db.execute("INSERT INTO t VALUES (1, 1, 1)")
    assert table.keys("a = 1 AND b < 5") == [1, 4]
