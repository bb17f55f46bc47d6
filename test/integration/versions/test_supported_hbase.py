"""The one jar on each version of HBase and Java, with its file reader at work."""

import pytest
from explaining import scan_node
from twins import Twins

QUERY = "SELECT n, count(*), max(label) FROM $t GROUP BY 1"


def test_the_version_is_the_one_meant(cluster, db):
    finding = "SELECT status, detail FROM hbase_check('hbase') WHERE item = 'version'"
    version = cluster.settings.hbase_version or "2.6.1-hadoop3"
    assert db.execute(finding).fetchall() == [("ok", f"HBase {version}.")]


@pytest.mark.parametrize("encoding", ["NONE", "PREFIX", "DIFF", "FAST_DIFF", "ROW_INDEX_V1"])
def test_rows_come_from_the_files_and_then_the_cache(db, hbase, hbase_table, encoding):
    twins = Twins(db, hbase_table, rows=0)
    hbase.alter_families(hbase_table, {"DATA_BLOCK_ENCODING": encoding, "COMPRESSION": "GZ"})
    db.execute("ALTER FOREIGN TABLE remote OPTIONS (DROP batch_size, DROP fetch_size)")
    for change in [
        "INSERT INTO $t SELECT i, i % 7, 'label ' || i FROM generate_series(1, 3000) i",
        "DELETE FROM $t WHERE id % 11 = 0",
    ]:
        twins.run(change)
        hbase.flush(hbase_table)
    twins.run("UPDATE $t SET n = NULL WHERE id % 500 = 1")
    [(rows,)] = db.execute("SELECT count(*) FROM heap")
    for cache, source in [("off", "Rows From Files"), ("on", "Rows From Cache")]:
        db.execute(f"SET hbase_fdw.column_cache = {cache}")
        for _ in range(3):
            twins.agree_on(QUERY)
        scan = scan_node(db, QUERY.replace("$t", "remote"))
        assert "Scanner Reason" not in scan
        assert scan[source] > 0.9 * rows
