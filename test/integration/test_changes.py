"""UPDATE, DELETE, TRUNCATE and ON CONFLICT count, return and leave what they do on a heap table."""

import pytest
from psycopg import errors
from twins import Twins

CHANGES = """
    UPDATE $t SET n = 9 WHERE id = 3
    UPDATE $t SET n = n + 1 RETURNING *
    UPDATE $t SET n = NULL, label = NULL, tags = NULL WHERE id < 5 RETURNING id, n
    UPDATE $t SET label = upper(label) || n WHERE n > 3 AND label ~ '[12]' RETURNING label
    UPDATE $t SET tags[1] = '7' WHERE id > 25
    UPDATE $t SET (n, label) = (SELECT id * 2, 'pair') WHERE id BETWEEN 8 AND 12 RETURNING $t
    UPDATE $t SET n = DEFAULT, id = id WHERE id = 9
    UPDATE $t SET n = 0 WHERE false
    UPDATE $t SET n = 2147483647 - 1 + 1 + 0 * coalesce(n, 0) WHERE id = 6 RETURNING n
    UPDATE $t SET n = n - 1 WHERE id = 6 RETURNING n
    UPDATE $t SET n = n + 1 WHERE id = 6 RETURNING n
    UPDATE $t SET id = id + 100 RETURNING id, n
    UPDATE $t SET id = id - 100, n = -id WHERE id % 2 = 0 RETURNING *
    UPDATE $t SET n = (SELECT max(id) FROM $t other WHERE other.id < $t.id) RETURNING id, n
    UPDATE $t SET n = k FROM generate_series(1, 20) k WHERE id = k RETURNING id, k, label
    UPDATE $t SET n = n + 1 FROM (VALUES (2), (2), (4), (2)) v (k) WHERE id = k RETURNING id, n
    UPDATE $t SET n = other.n FROM $t other WHERE other.id = $t.id - 2
    UPDATE $t SET id = id + 1000 FROM generate_series(100, 110) k WHERE id = k RETURNING id
    WITH u AS (UPDATE $t SET n = 5 WHERE id < 9 RETURNING id) SELECT sum(n) FROM $t, u
    WITH u AS (UPDATE $t SET n = id RETURNING id) SELECT 1
    WITH u AS (UPDATE $t SET n = n + 1 RETURNING id) SELECT count(*) FROM u
    INSERT INTO $t VALUES (2, 1), (77, 1), (77, 2), (78, NULL) ON CONFLICT DO NOTHING
    INSERT INTO $t VALUES (78, 1), (79, 1), (79, 2) ON CONFLICT DO NOTHING RETURNING id, n
    INSERT INTO $t SELECT id + 2 FROM $t ON CONFLICT DO NOTHING
    INSERT INTO $t SELECT id + 5000, n FROM $t
    DELETE FROM $t WHERE id = 4
    DELETE FROM $t WHERE id = 4
    DELETE FROM $t WHERE n % 3 = 0 RETURNING *
    DELETE FROM $t USING generate_series(1, 40) k WHERE id = k / 2 RETURNING id, label
    DELETE FROM $t WHERE id IN (SELECT id + 5000 FROM $t WHERE n IS NULL)
    WITH d AS (DELETE FROM $t WHERE id > 5100 RETURNING *) INSERT INTO $t SELECT -id, n FROM d
    DELETE FROM $t
"""


@pytest.fixture
def twins(db, hbase_table):
    return Twins(db, hbase_table)


@pytest.mark.parametrize("way", ["pushdown", "no pushdown", "no coprocessor"])
def test_changes_are_those_of_a_heap_table(db, hbase_table, twins, way):
    db.execute("SET hbase_fdw.pushdown = %s", ["off" if way == "no pushdown" else "on"])
    if way == "no coprocessor":
        db.execute("SELECT hbase_detach_coprocessor('hbase', %s)", [hbase_table])
    for statement in CHANGES.strip().splitlines():
        assert not isinstance(twins.run(statement), str), statement


@pytest.mark.parametrize(
    ("statement", "sqlstate"),
    [
        ("UPDATE $t SET n = 1 / (id - 29)", "22012"),
        ("UPDATE $t SET id = 2 WHERE id = 1", "23505"),
        ("UPDATE $t SET id = 99 WHERE id IN (1, 2)", "23505"),
        ("UPDATE $t SET id = NULL WHERE id = 1", "23502"),
    ],
)
def test_a_change_that_fails_writes_nothing(twins, statement, sqlstate):
    assert twins.run(statement) == sqlstate


@pytest.mark.usefixtures("twins")
@pytest.mark.parametrize(
    ("statement", "node"),
    [
        ("UPDATE remote SET n = n + 1 WHERE label = 'x'", "Foreign Update"),
        ("DELETE FROM remote WHERE label = 'x'", "Foreign Delete"),
        ("DELETE FROM remote USING heap WHERE remote.label = 'x'", "Foreign Scan"),
    ],
)
def test_conditions_run_in_the_regions(db, statement, node):
    plan = "\n".join(line for (line,) in db.execute(f"EXPLAIN (ANALYZE, VERBOSE) {statement}"))
    assert node in plan
    assert "Remote Filter: (label = 'x'" in plan
    assert "Rows Sent: 0" in plan


def test_triggers_see_and_change_rows(db, twins):
    db.execute("""
        CREATE TABLE log (source text, entry text);
        CREATE FUNCTION before() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF OLD.id % 7 = 0 THEN RETURN NULL; ELSIF TG_OP = 'DELETE' THEN RETURN OLD; END IF;
          NEW.label := 'was ' || OLD.n;
          NEW.id := CASE OLD.id WHEN 3 THEN 300 ELSE NEW.id END;
          RETURN NEW;
        END $$;
        CREATE FUNCTION after() RETURNS trigger LANGUAGE plpgsql AS $$ DECLARE total int; BEGIN
          EXECUTE format('SELECT sum(n) FROM %I', TG_TABLE_NAME) INTO total;
          INSERT INTO log VALUES (TG_TABLE_NAME, concat(TG_OP, OLD, NEW, total));
          RETURN NULL;
        END $$""")
    for table in ["heap", "remote"]:
        for when in ["before", "after"]:
            db.execute(
                f"CREATE TRIGGER {when} {when} UPDATE OR DELETE ON {table}"
                f" FOR EACH ROW EXECUTE FUNCTION {when}()"
            )
    twins.run("UPDATE $t SET n = n * 10 WHERE id < 16 RETURNING *")
    twins.run("DELETE FROM $t WHERE id > 12 RETURNING *")
    status, _ = twins.agree_on("SELECT entry FROM log WHERE source = '$t'")
    assert status == "SELECT 29"


def test_views_and_generated_columns(db, twins):
    for table in ["heap", "remote"]:
        db.execute(f"""
            CREATE VIEW small_{table} AS SELECT id, n FROM {table} WHERE n < 3 WITH CHECK OPTION;
            ALTER TABLE {table} ADD twice int GENERATED ALWAYS AS (2 * n) STORED""")
    # A foreign table's rows are not rewritten when it gains the column.
    assert twins.run("UPDATE $t SET n = n RETURNING twice")[0] == "UPDATE 30"
    assert twins.run("UPDATE small_$t SET n = n + 1") == "44000"
    assert twins.run("UPDATE small_$t SET n = n - 1 RETURNING *")[0] == "UPDATE 12"
    assert twins.run("DELETE FROM small_$t WHERE id < 10")[0] == "DELETE 4"


def test_rows_are_routed_into_a_foreign_partition(db, hbase_table):
    db.execute("""
        CREATE TABLE whole (id int, n int) PARTITION BY RANGE (n);
        CREATE TABLE low PARTITION OF whole FOR VALUES FROM (0) TO (10);
        CREATE TABLE heap (id int, n int)""")
    db.execute(
        "CREATE FOREIGN TABLE high PARTITION OF whole FOR VALUES FROM (10) TO (100) SERVER hbase"
        " OPTIONS (table_name %s, family 'd'); SELECT hbase_create_table('high')",
        [hbase_table],
    )
    for statement in [
        "INSERT INTO {} SELECT i, i FROM generate_series(0, 19) i RETURNING *",
        "UPDATE {} SET n = n + 5 RETURNING *",
        "UPDATE {} SET n = n + k FROM (VALUES (3)) v (k), pg_am WHERE amname = 'heap' RETURNING n",
        "UPDATE {} SET n = n + k FROM generate_series(1, 3) k WHERE id = k RETURNING n",
        "DELETE FROM {} WHERE id % 3 = 0 RETURNING *",
        "TABLE {}",
    ]:
        expected = sorted(db.execute(statement.format("heap")))
        assert sorted(db.execute(statement.format("whole"))) == expected, statement
    with pytest.raises(errors.CheckViolation):
        db.execute("UPDATE whole SET n = 1 WHERE id = 19")


def test_on_duplicate_error_is_a_primary_key(db, hbase_table):
    twins = Twins(db, hbase_table, options=", on_duplicate 'error'")
    assert twins.run("INSERT INTO $t VALUES (31), (30)") == "23505"
    assert twins.run("INSERT INTO $t VALUES (31), (31)") == "23505"
    twins.run("DELETE FROM $t WHERE id = 30")
    assert twins.run("INSERT INTO $t VALUES (31), (30)")[0] == "INSERT 0 2"


def test_on_duplicate_merge_keeps_the_cells_that_are_null(db, hbase_table):
    twins = Twins(db, hbase_table, options=", on_duplicate 'merge'")
    db.execute("ALTER FOREIGN TABLE remote ALTER label OPTIONS (source 'cell')")
    db.execute("INSERT INTO remote VALUES (1, NULL, 'merged')")
    db.execute("UPDATE heap SET label = 'merged' WHERE id = 1")
    twins.agree_on("TABLE $t")


def test_delete_and_insert_within_a_millisecond(db, twins):
    db.execute("""
        DO $$ BEGIN FOR i IN 1..200 LOOP
          DELETE FROM remote WHERE id = 1;
          INSERT INTO remote VALUES (1, i);
          UPDATE remote SET n = NULL WHERE id = 1;
          UPDATE remote SET n = i WHERE id = 1;
          ASSERT (SELECT n FROM remote WHERE id = 1) = i;
        END LOOP; END $$""")
    db.execute("UPDATE heap SET n = 200, label = NULL, tags = NULL WHERE id = 1")
    twins.agree_on("TABLE $t")


def test_truncate_keeps_the_splits(hbase, hbase_table, twins):
    twins.run("TRUNCATE $t")
    assert [region.start_key for region in hbase.regions(hbase_table)] == [b"", b"15", b"3"]
    twins.run("INSERT INTO $t VALUES (1, 1)")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("ALTER FOREIGN TABLE remote OPTIONS (truncatable 'false')", "truncatable"),
        ("ALTER FOREIGN TABLE remote OPTIONS (updatable 'false')", "updatable"),
        ("ALTER FOREIGN TABLE remote OPTIONS (row_key '1{id}')", "literal text"),
        ("SELECT hbase_alter_family('hbase', '$name', 'other')", 'family "other"'),
        ("ALTER FOREIGN TABLE remote OPTIONS (on_error 'ignore')", "other rows"),
        ("SET default_transaction_read_only = on", "read-only"),
    ],
)
@pytest.mark.usefixtures("twins")
def test_truncate_is_refused(db, hbase, hbase_table, change, cause):
    cells = hbase.scan(hbase_table)
    db.execute(change.replace("$name", hbase_table))
    with pytest.raises(errors.Error, match=cause):
        db.execute("TRUNCATE remote")
    assert hbase.scan(hbase_table) == cells


@pytest.mark.usefixtures("twins")
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("ALTER FOREIGN TABLE remote OPTIONS (updatable 'false')", "does not allow"),
        ("SET default_transaction_read_only = on", "read-only"),
        ("SET hbase_fdw.as_of = '2020-01-01'", "as_of"),
    ],
)
def test_changes_are_refused(db, change, cause):
    db.execute(change)
    for statement in ["UPDATE remote SET n = 1", "DELETE FROM remote"]:
        with pytest.raises(errors.Error, match=cause):
            db.execute(statement)


@pytest.mark.usefixtures("twins")
def test_writes_that_stay_are_reported(db, hbase, hbase_table):
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    db.execute("BEGIN; SAVEPOINT a; DELETE FROM remote WHERE id = 0; ROLLBACK TO a")
    db.execute("DELETE FROM remote WHERE id = 1; RELEASE a; SAVEPOINT b; ROLLBACK TO b")
    assert warnings == []
    db.execute("ROLLBACK")
    assert warnings == [f'rolling back does not undo writes to HBase table "{hbase_table}"']
    db.execute("BEGIN; DELETE FROM remote; COMMIT; BEGIN; ROLLBACK")
    assert len(warnings) == 1

    db.execute("ALTER FOREIGN TABLE remote OPTIONS (SET batch_size '1')")
    with pytest.raises(errors.DivisionByZero) as failure:
        db.execute("INSERT INTO remote SELECT i, 1 / (4 - i) FROM generate_series(1, 9) i")
    assert "3 rows were already written" in failure.value.diag.context
    assert len(hbase.scan(hbase_table)) == 3


def test_a_swallowed_error_still_warns_of_its_writes(db, twins):
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    db.execute("""
        DO $$ BEGIN
          INSERT INTO remote SELECT i, 1 / (500 - i) FROM generate_series(100, 500) i;
        EXCEPTION WHEN division_by_zero THEN NULL; END $$""")
    assert twins.outcome("TABLE $t", "remote") != twins.outcome("TABLE $t", "heap")
    assert [warning.startswith("rolling back does not undo") for warning in warnings] == [True]


def test_keys_that_are_being_deleted_are_not_taken_for_duplicates(db, twins):
    with pytest.raises(errors.FeatureNotSupported, match="two statements"):
        db.execute(
            "WITH d AS (DELETE FROM remote USING generate_series(1, 5) k WHERE id = k RETURNING id)"
            " INSERT INTO remote SELECT id FROM d ON CONFLICT DO NOTHING"
        )
    twins.agree_on("TABLE $t")


def test_hbases_own_tables_are_not_changed(db):
    db.execute(
        "CREATE FOREIGN TABLE namespaces (k text, d bytea) SERVER hbase"
        " OPTIONS (table_name 'hbase:namespace', family 'info')"
    )
    with pytest.raises(errors.InsufficientPrivilege, match="system table"):
        db.execute("DELETE FROM namespaces WHERE k = 'no such namespace'")
