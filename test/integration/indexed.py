"""A foreign table "t" with an index "i", and checks that a query really goes by it."""

from collections import Counter

from explaining import scan_node


class Indexed:
    def __init__(self, db, hbase_table, columns, *, options="", splits="{5}", server="hbase"):
        self.db = db
        self.entry_table = f"{hbase_table}.index.i"
        db.execute(
            f"CREATE FOREIGN TABLE t ({columns}) SERVER {server}"
            f" OPTIONS (table_name '{hbase_table}', family 'd' {options})"
        )
        db.execute("SELECT hbase_create_table('t', %s)", [splits])
        db.execute("SET enable_seqscan = off; SET jit = off")

    def create(self, *columns):
        self.db.execute("SELECT hbase_create_index('t', 'i', %s)", [list(columns)])
        assert self.state() == "ready"

    def state(self):
        [(state,)] = self.db.execute("SELECT state FROM hbase_indexes('t')")
        return state

    def verify(self, *, repair=False):
        return sorted(self.db.execute("SELECT * FROM hbase_verify_index('t', 'i', %s)", [repair]))

    def node(self, query):
        node = scan_node(self.db, query)
        assert (node.get("Index"), node.get("Index Not Used")) == ("i", None), query
        return node

    def keys(self, condition):
        query = f"SELECT k FROM t WHERE {condition}"
        self.node(query)
        return sorted(key for (key,) in self.db.execute(query))

    def agrees_with_heap(self, query):
        """In the query, $t stands for the table. Returns the foreign scan's part of the plan."""
        remote, heap = query.replace("$t", "t"), query.replace("$t", "heap")
        answers = [Counter(map(repr, self.db.execute(each))) for each in [remote, heap]]
        assert answers[0] == answers[1], query
        return self.node(remote)
