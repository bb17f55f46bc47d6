"""A heap table and a foreign table that get the same statements, and must do the same."""

from collections import Counter

import psycopg

COLUMNS = 'id int, n int, label text COLLATE "C", tags jsonb'


class Twins:
    """In a statement, $t stands for the table."""

    def __init__(
        self,
        db,
        hbase_table,
        *,
        rows=30,
        options="",
        server="hbase",
        creator="hbase",
        attached=True,
        splits=(15, 3),
    ):
        self._db = db
        db.execute(f"CREATE TABLE heap ({COLUMNS}, PRIMARY KEY (id))")
        db.execute(
            f"CREATE FOREIGN TABLE remote ({COLUMNS}) SERVER {server}"
            f" OPTIONS (table_name %s, family 'd', batch_size '7', fetch_size '5' {options})",
            [hbase_table],
        )
        db.execute(
            "SELECT hbase_create_table(%s, %s, '{d}', %s)",
            [creator, hbase_table, [str(key).encode() for key in splits]],
        )
        if not attached:
            db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [hbase_table])
        self.run(
            "INSERT INTO $t SELECT i, nullif(i % 5, 0), nullif('label ' || i % 4, 'label 0'),"
            f" jsonb_build_array(i, 1) FROM generate_series(1, {rows}) i"
        )

    def outcome(self, statement, table):
        try:
            cursor = self._db.execute(statement.replace("$t", table))
        except psycopg.Error as error:
            return error.sqlstate
        rows = Counter(map(repr, cursor)) if cursor.description else None
        return cursor.statusmessage, rows

    def agree_on(self, statement):
        expected = self.outcome(statement, "heap")
        assert self.outcome(statement, "remote") == expected, statement
        return expected

    def run_each_kind(self):
        """Reads and writes of every kind, some of them larger than any buffer."""
        self.run(
            "INSERT INTO $t VALUES (99, 1, (SELECT string_agg(md5(i::text), '')"
            " FROM generate_series(1, 40000) i))"
        )
        for statement in [
            "UPDATE $t SET n = n + 1, label = NULL WHERE id < 9 AND label > 'label 1' RETURNING *",
            "DELETE FROM $t WHERE id % 7 = 0 AND id > 9",
            "DELETE FROM $t WHERE n = 4",
        ]:
            self.run(statement)
        for pushdown in ["off", "on"]:
            self._db.execute(f"SET hbase_fdw.pushdown = {pushdown}")
            self.agree_on("SELECT n, count(*), max(label) FROM $t GROUP BY 1")
            self.agree_on("SELECT * FROM $t WHERE id IN (1, 2, 16, 98, 99)")

    def run(self, statement):
        """Returns the heap's outcome: its status and rows, or its SQLSTATE."""
        expected = self.agree_on(statement)
        self.agree_on("TABLE $t")
        return expected
