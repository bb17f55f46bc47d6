"""A heap table and a foreign table that get the same statements, and must do the same."""

from collections import Counter

import psycopg

COLUMNS = 'id int, n int, label text COLLATE "C", tags jsonb'


class Twins:
    """In a statement, $t stands for the table."""

    def __init__(self, db, hbase_table, *, rows=30, options=""):
        self._db = db
        db.execute(f"CREATE TABLE heap ({COLUMNS}, PRIMARY KEY (id))")
        db.execute(
            f"CREATE FOREIGN TABLE remote ({COLUMNS}) SERVER hbase"
            f" OPTIONS (table_name %s, family 'd', batch_size '7', fetch_size '5' {options})",
            [hbase_table],
        )
        db.execute("SELECT hbase_create_table('remote', '{15,3}')")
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

    def run(self, statement):
        """Returns the heap's outcome: its status and rows, or its SQLSTATE."""
        expected = self.agree_on(statement)
        self.agree_on("TABLE $t")
        return expected
