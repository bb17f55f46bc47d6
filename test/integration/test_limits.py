"""Past each limit of docs/limits.md, a query still has its answer, and says why it is slower."""

import pytest
from explaining import scan_node
from twins import Twins


def balanced_sum(terms):
    if terms == 1:
        return "n"
    return f"({balanced_sum(terms // 2)} + {balanced_sum(terms - terms // 2)})"


@pytest.fixture
def twins(db, hbase_table):
    db.execute("SET jit = off")
    return Twins(db, hbase_table)


@pytest.mark.parametrize(
    ("within", "beyond", "reason"),
    [
        ("n" + " + id" * 35 + " > 500", "n" + " + id" * 45 + " > 500", "nested 40 deep"),
        (f"{balanced_sum(4000)} > 9000", f"{balanced_sum(6000)} > 9000", "10000 parts"),
        ("label < repeat('m', 900000)", "label < repeat('m', 1100000)", "plan is over"),
        (
            " AND ".join(f"{balanced_sum(2000)} > {i}" for i in range(4)),
            " AND ".join(f"{balanced_sum(2000)} > {i}" for i in range(5)),
            "16384 parts",
        ),
    ],
    ids=["depth", "expression", "plan's bytes", "plan's parts"],
)
def test_a_large_condition_runs_locally(db, twins, within, beyond, reason):
    for condition in [within, beyond]:
        assert twins.agree_on(f"SELECT id FROM $t WHERE {condition}")[1]
    assert "Kept Local" not in scan_node(db, f"SELECT id FROM remote WHERE {within}")
    assert reason in scan_node(db, f"SELECT id FROM remote WHERE {beyond}")["Kept Local"]


def test_lists_that_multiply_to_too_many_ranges(db, hbase_table):
    db.execute(
        f"""CREATE FOREIGN TABLE t (a int, b int, c int) SERVER hbase OPTIONS
            (table_name '{hbase_table}', family 'd', encoding 'binary', row_key '{{a}}{{b}}{{c}}');
        SELECT hbase_create_table('t');
        INSERT INTO t SELECT i, i, i FROM generate_series(1, 3000) i"""
    )
    evens = tuple(range(2, 2001, 2))
    query = f"SELECT count(*) FROM t WHERE a IN {evens} AND b IN {evens} AND c IN {evens}"
    assert db.execute(query).fetchone() == (1000,)
    assert scan_node(db, query)["Rows Read"] == 1000


def test_a_costly_pattern_is_left_to_postgresql(db, twins):
    twins.run("UPDATE $t SET label = repeat('a', 20000) || id WHERE id < 4")
    query = "SELECT id FROM $t WHERE label LIKE '%' || repeat('a', 2000) || '2'"
    assert twins.agree_on(query)[1] == {"(2,)": 1}
    assert scan_node(db, query.replace("$t", "remote"))["Rows Handed Back"] == 3
