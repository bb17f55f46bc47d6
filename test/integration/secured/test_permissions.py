"""On every path, a user gets exactly what HBase's Java client gets as that user."""

import uuid

import pytest
from connecting import map_user
from explaining import scan_node
from importing import columns_of
from psycopg import errors

from cluster import security
from cluster.java import PeerError
from cluster.processes import wait_until

USER = f"reader_{uuid.uuid4().hex[:8]}"
CELLS = [("a", "open"), ("a", "shut"), ("b", "secret")]
COLUMNS = "key int, " + ", ".join(
    f"{name} int OPTIONS (family '{family}')" for family, name in CELLS
)
WAYS = ["pushdown = on", "column_cache = off", "file_reader = off", "pushdown = off"]
QUERIES = [
    "TABLE $t",
    "SELECT count(*), sum(open), sum(shut), sum(secret) FROM $t",
    "SELECT key FROM $t WHERE secret = 300",
    "SELECT * FROM $t WHERE key IN (1, 4, 8)",
    "SELECT key FROM $t WHERE open IS NULL ORDER BY shut, key DESC LIMIT 2",
]


@pytest.fixture(scope="module")
def java_client(cluster):
    cluster.hbase.realm.add_user(USER)
    with cluster.hbase.tool(USER) as tool:
        yield tool


class Guarded:
    """A table with an index, whose columns a superuser keeps in the cache."""

    def __init__(self, db, hbase, table, java_client):
        self.db, self.hbase, self.table, self._java_client = db, hbase, table, java_client
        self._servers = {}

    def create(self, *, has_labels=False, **attributes):
        if not has_labels:  # Their filter keeps every ordinary user off the files and the cache.
            attributes["hbase.coprocessor.region.classes"] = security.ACCESS_CONTROLLER
        self.hbase.create_table(self.table, ["a", "b"], ["5"], attributes)
        self.db.execute("SELECT hbase_attach_coprocessor('hbase', %s)", [self.table])
        self.db.execute(
            f"CREATE FOREIGN TABLE whole ({COLUMNS}) SERVER hbase OPTIONS (table_name %s)",
            [self.table],
        )
        self.db.execute("SELECT hbase_create_index('whole', 'by_secret', '{secret}')")
        self.db.execute(
            f"CREATE TABLE heap (key int, {', '.join(name + ' int' for _, name in CELLS)})"
        )
        self.put("open", range(6))
        self.put("shut", range(2, 8))
        self.put("secret", range(3, 10))

    def put(self, name, keys, **tags):
        [(number, family)] = [
            (i + 1, family) for i, (family, each) in enumerate(CELLS) if each == name
        ]
        self.hbase.put(
            self.table, [(str(key), family, name, str(100 * number)) for key in keys], **tags
        )

    def read_as(self, servers):
        self._servers = servers
        for name, server in servers.items():
            self.db.execute(f"DROP FOREIGN TABLE IF EXISTS {name}")
            self.db.execute(
                f"CREATE FOREIGN TABLE {name} ({COLUMNS}) SERVER {server} OPTIONS (table_name %s)",
                [self.table],
            )

    def java_cells(self, authorizations):
        """None if it is refused."""
        try:
            return self._java_client.scan(self.table, authorizations=authorizations)
        except PeerError as error:
            if "AccessDeniedException" not in str(error):
                raise
            return None

    def check(self, count, authorizations=()):
        """Starts as soon as the Java client gets so many cells, or is refused."""
        self.hbase.flush(self.table)
        for query in QUERIES:
            self.db.execute(query.replace("$t", "whole"))

        def is_in_force():
            cells = self.java_cells(authorizations)
            return (cells if cells is None else len(cells)) == count

        wait_until(is_in_force, "the change to reach the region server", seconds=20)
        cells = self.java_cells(authorizations)
        self.db.execute("TRUNCATE heap")
        for key in {cell.row for cell in cells or []}:
            values = {cell.qualifier.decode(): int(cell.value) for cell in cells if cell.row == key}
            self.db.execute(
                "INSERT INTO heap VALUES (%s, %s, %s, %s)",
                [int(key), *(values.get(name) for _, name in CELLS)],
            )
        for name, server in self._servers.items():
            if cells is None:
                self._check_refused(name)
            else:
                self._check_answers(name)
            self._check_import(server, cells or [])

    def _each_query(self):
        for way in WAYS:
            self.db.execute(f"SET hbase_fdw.{way}")
            for scans in ["on", "off"]:
                self.db.execute(f"SET enable_seqscan = {scans}; SET jit = off")
                yield from QUERIES
            self.db.execute("RESET ALL")

    def _check_refused(self, name):
        for query in self._each_query():
            with pytest.raises(errors.InsufficientPrivilege):
                self.db.execute(query.replace("$t", name))
        with pytest.raises(errors.InsufficientPrivilege):
            self.db.execute(f"ANALYZE {name}")

    def _check_answers(self, name):
        for query in self._each_query():
            ours, theirs = (
                sorted(map(repr, self.db.execute(query.replace("$t", each))))
                for each in [name, "heap"]
            )
            assert ours == theirs, (name, query)
        statistics = """SELECT attname, null_frac, most_common_vals::text,
            histogram_bounds::text FROM pg_stats
                        WHERE schemaname = current_schema() AND tablename = %s ORDER BY 1"""
        self.db.execute(f"ANALYZE {name}, heap")
        if self.db.execute("TABLE heap").rowcount:
            assert (
                self.db.execute(statistics, [name]).fetchall()
                == self.db.execute(statistics, ["heap"]).fetchall()
            )

    def _check_import(self, server, cells):
        self.db.execute(
            f'IMPORT FOREIGN SCHEMA "default" LIMIT TO ({self.table}) FROM SERVER {server}'
            f" INTO {self.table}"
        )
        exists = self.db.execute("SELECT to_regclass(%s)", [self.table]).fetchone()[0]
        imported = set(columns_of(self.db, self.table)) - {"row_key"} if exists else set()
        is_listed = self.table in self._java_client.tables()
        assert imported == {cell.qualifier.decode() for cell in cells if is_listed}
        self.db.execute(f"DROP FOREIGN TABLE IF EXISTS {self.table}")


@pytest.fixture
def guarded(db, hbase, hbase_table, java_client):
    return Guarded(db, hbase, hbase_table, java_client)


@pytest.fixture
def servers(cluster, db, create_server):
    def create(**mapping):
        options = {
            "by_rpc": {"master_principal": security.MASTER_PRINCIPAL},
            "by_thrift": {"hosts": cluster.gateways, "transport": "thrift"},
        }
        mapping["keytab"] = cluster.hbase.realm.keytab(USER)
        return {
            name: map_user(db, create_server(auth="kerberos", **each), **mapping)
            for name, each in options.items()
        }

    return create


def test_a_grant_on_the_table(db, hbase, guarded, servers):
    guarded.create()
    guarded.read_as(servers())
    hbase.grant(USER, "R", guarded.table)
    guarded.check(19)
    db.execute("SET enable_seqscan = off")
    for name in ["by_rpc", "by_thrift"]:
        assert scan_node(db, QUERIES[1].replace("$t", name))["Rows From Cache"] == 10
        assert scan_node(db, QUERIES[2].replace("$t", name))["Index"] == "by_secret"
    hbase.revoke(USER, guarded.table)
    guarded.check(None)


@pytest.mark.parametrize(("grant", "count"), [(["a"], 12), (["b"], 7), (["a", "shut"], 6)])
def test_a_grant_on_a_family_or_a_column(hbase, guarded, servers, grant, count):
    guarded.create()
    guarded.read_as(servers())
    hbase.grant(USER, "R", guarded.table, *grant)
    guarded.check(count)
    hbase.revoke(USER, guarded.table, *grant)
    guarded.check(None)


def test_grants_on_cells(hbase, guarded, servers):
    guarded.create(**{"hbase.security.access.early_out": "false"})
    guarded.read_as(servers())
    guarded.put("secret", [4, 8], readers=[USER])
    guarded.check(2)
    hbase.grant(USER, "R", guarded.table, "a", "open")
    guarded.check(8)
    guarded.put("secret", [4, 8], readers=["somebody_else"])
    hbase.compact(guarded.table)
    guarded.check(6)


def test_visibility_labels(db, hbase, guarded, servers):
    hbase.set_labels(USER, ["low", "high", "top"])
    hbase.set_labels(USER, ["top"], are_given=False)
    guarded.create(has_labels=True)
    guarded.put("open", [0, 4], visibility="top")
    guarded.put("shut", [2, 3, 4], visibility="low")
    guarded.put("secret", [4, 8], visibility="high & low")
    hbase.flush(guarded.table)
    hbase.compact(guarded.table)  # Until then, the versions without a label show through.
    hbase.grant(USER, "R", guarded.table)
    guarded.read_as(servers())
    guarded.check(17)
    guarded.read_as(servers(authorizations="low, top"))
    guarded.check(15, ["low", "top"])
    hbase.set_labels(USER, ["low"], are_given=False)
    guarded.check(12, ["low", "top"])
    for statement in ["DELETE FROM by_rpc", "UPDATE whole SET key = 44 WHERE key = 4"]:
        with pytest.raises(errors.FeatureNotSupported, match="labels"):
            db.execute(statement)
