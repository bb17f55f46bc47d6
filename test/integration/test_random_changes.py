"""After any series of writes, flushes and splits, a foreign table has a heap table's rows."""

from explaining import scan_node
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from twins import Twins

IDS = st.integers(1, 40)
NUMBERS = st.sampled_from(["NULL", "0", "1", "2", "3"])
LABELS = st.sampled_from(["NULL", "''", "'a'", "'b'"])
CONDITIONS = st.one_of(
    IDS.map("id = {}".format),
    IDS.map("id % 40 < {}".format),
    NUMBERS.map("n IS NOT DISTINCT FROM {}".format),
    LABELS.map("label > {}".format),
    IDS.map("id IN (SELECT id + {} FROM $t)".format),
)
ASSIGNMENTS = st.one_of(
    NUMBERS.map("n = {}".format),
    LABELS.map("n = (n + 1) % 4, label = {}".format),
    st.just("n = NULL, label = NULL, tags = NULL"),
)


def test_scans_cached_aggregates_and_index_scans_agree(db, hbase_table):
    twins = Twins(db, hbase_table, options=", on_duplicate 'replace'")
    db.execute("SELECT hbase_create_index('remote', 'by_n', '{n,label}')")
    cached_rows = []

    def administer(function, *arguments):
        places = ", %s" * len(arguments)
        db.execute(f"SELECT {function}('hbase', %s{places})", [hbase_table, *arguments])

    class Writes(RuleBasedStateMachine):
        """Each series goes on from the rows that the last one left."""

        @rule(first=IDS, count=st.integers(1, 12), n=NUMBERS, label=LABELS)
        def replace(self, first, count, n, label):
            ids = f"generate_series({first}, {first + count - 1})"
            db.execute(f"DELETE FROM heap WHERE id IN (SELECT {ids})")
            twins.agree_on(f"INSERT INTO $t SELECT {ids}, {n}, {label}")

        @rule(step=IDS, condition=CONDITIONS)
        def copy_rows(self, step, condition):
            source = f"SELECT id + {step}, n FROM $t WHERE id < 40 AND {condition}"
            twins.agree_on(f"INSERT INTO $t {source} ON CONFLICT DO NOTHING")

        @rule(assignment=ASSIGNMENTS, condition=CONDITIONS)
        def update(self, assignment, condition):
            twins.agree_on(f"UPDATE $t SET {assignment} WHERE {condition} RETURNING *")

        @rule(condition=CONDITIONS)
        def move(self, condition):
            is_free = "-id NOT IN (SELECT id FROM $t)"
            twins.agree_on(f"UPDATE $t SET id = -id WHERE {condition} AND {is_free} RETURNING *")

        @rule(condition=CONDITIONS, returning=st.sampled_from(["", "RETURNING *"]))
        def delete(self, condition, returning):
            twins.agree_on(f"DELETE FROM $t WHERE {condition} {returning}")

        @rule(draw=IDS)
        def rearrange(self, draw):
            if draw % 13 == 0:
                twins.agree_on("TRUNCATE $t")
            elif draw % 10 == 1:
                administer("hbase_split", str(draw).encode())
            else:
                administer("hbase_flush")

        @invariant()
        def tables_agree(self):
            totals = "SELECT label, count(*), sum(n), max(id) FROM $t GROUP BY label"
            twins.agree_on("TABLE $t")
            twins.agree_on(totals)
            cached_rows.append(scan_node(db, totals.replace("$t", "remote"))["Rows From Cache"])
            for condition in ["n = 1", "n IN (0, 2) AND label = 'a'", "n BETWEEN 2 AND 4"]:
                query = f"SELECT * FROM $t WHERE {condition}"
                twins.agree_on(query)
                node = scan_node(db, query.replace("$t", "remote"))
                assert node["HBase Operation"] == "Index Scan"
                assert "Index Not Used" not in node

    quick = settings(
        max_examples=12,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Writes, settings=quick)
    assert sum(cached_rows) > 0
