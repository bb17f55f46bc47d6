"""What the tests of OpenTSDB's layout share."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

from explaining import scan_node

from cluster.opentsdb import create_tables
from differential.encoder import opentsdb

HOUR = 1_699_999_200
READS = {
    "cache": "",
    "files": "SET hbase_fdw.column_cache = off",
    "scanner": "SET hbase_fdw.file_reader = off",
    "tiny pages": "SET hbase_fdw.page_bytes = '1kB'",
    "no pushdown": "SET hbase_fdw.pushdown = off",
}


def moment(millis):
    return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=millis)


def import_series(db, table, **options):
    options = {"method": "opentsdb", "table_name": table, "uid_table": f"{table}-uid"} | options
    [schema] = db.execute("SELECT current_schema()").fetchone()
    db.execute(
        f'IMPORT FOREIGN SCHEMA "default" FROM SERVER hbase INTO {schema}'
        f" OPTIONS ({', '.join(f'{name} %s' for name in options)})",
        [str(value) for value in options.values()],
    )


def attach(db, table):
    db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [table])


def each_read(db):
    """Yields once for each way in which a table can be read."""
    for name, setting in READS.items():
        if setting:
            db.execute(setting)
        yield name
        db.execute("RESET ALL")


def answer(db, query):
    return Counter(map(repr, db.execute(query)))


def check_against_heap(db, query, *, pushed=True):
    """$t stands for the table."""
    expected = answer(db, query.replace("$t", "heap"))
    remote = query.replace("$t", "points")
    for read in each_read(db):
        assert answer(db, remote) == expected, (read, query)
    if pushed:
        assert "Kept Local" not in scan_node(db, remote), query


class SeriesTables:
    """OpenTSDB's tables with widths of 3 and no salt, written cell by cell."""

    def __init__(self, db, hbase, table, split_keys=()):
        self._db, self._hbase, self._table = db, hbase, table
        self._uids = {"metrics": {}, "tagk": {}, "tagv": {}}
        self._new_names = []
        create_tables(hbase, table, split_keys)
        attach(db, table)

    def uid(self, kind, name):
        known = self._uids[kind]
        if name not in known:
            known[name], stored = (len(known) + 1).to_bytes(3), name.encode("latin-1")
            self._new_names += [
                (stored, "id", kind, known[name]),
                (known[name], "name", kind, stored),
            ]
        return known[name]

    def key(self, metric, hour=HOUR, **tags):
        pairs = [(self.uid("tagk", name), self.uid("tagv", value)) for name, value in tags.items()]
        return opentsdb.row_key(self.uid("metrics", metric), hour, pairs)

    def put(self, cells, timestamp=None):
        """Each is a key, and then a qualifier with its value."""
        cells = [(key, "t", *cell) for key, cell in cells]
        self._hbase.put(f"{self._table}-uid", self._new_names)
        self._new_names = []
        self._hbase.put(self._table, cells, timestamp=timestamp)

    def forget(self, kind, name):
        self._hbase.delete(f"{self._table}-uid", self._uids[kind][name], "name", kind)
        self._hbase.delete(f"{self._table}-uid", name, "id", kind)


def create_heap(db, points):
    """Each point is a metric, its tags, milliseconds and a value."""
    db.execute(
        "CREATE TABLE IF NOT EXISTS heap (metric text, tags jsonb, time timestamptz, value float8,"
        " int_value bigint, host text GENERATED ALWAYS AS (tags->>'host') STORED)"
    )
    with db.cursor().copy("COPY heap FROM STDIN") as copy:
        for metric, tags, millis, value in points:
            integer = value if isinstance(value, int) else None
            copy.write_row([metric, json.dumps(tags), moment(millis), float(value), integer])
