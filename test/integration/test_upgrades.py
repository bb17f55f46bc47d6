"""What users have stored, and the halves of two versions, go on working together."""

import json
import re
from pathlib import Path

import pytest
from explaining import scan_node
from psycopg import errors
from twins import Twins

from cluster.hbase_tool import Cell
from cluster.jars import write_jar
from cluster.processes import run
from cluster.relay import relay

FORMATS = Path(__file__).parents[1] / "data" / "formats"
MEMBERS = """
    SELECT pg_describe_object(classid, objid, 0), obj_description(objid, classid::regclass::text),
           (SELECT (prosrc, proacl, pg_get_function_result(oid))::text FROM pg_proc
               WHERE oid = objid)
    FROM pg_depend WHERE deptype = 'e'
     AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'hbase_fdw') ORDER BY 1"""


def install(session, cluster, version=None):
    session.execute("CREATE EXTENSION hbase_fdw" + (f" VERSION '{version}'" if version else ""))
    session.execute(
        "CREATE SERVER hbase FOREIGN DATA WRAPPER hbase_fdw OPTIONS (hosts %s, coprocessor_jar %s)",
        [cluster.hbase.hosts, cluster.jar_location],
    )


def test_every_version_updates_to_what_a_new_installation_has(cluster, db, new_database):
    versions = "SELECT version FROM pg_available_extension_versions WHERE name = 'hbase_fdw'"
    new = new_database()
    install(new, cluster)
    for (version,) in db.execute(versions).fetchall():
        session = new_database()
        install(session, cluster, version)
        session.execute("ALTER EXTENSION hbase_fdw UPDATE")
        assert session.execute(MEMBERS).fetchall() == new.execute(MEMBERS).fetchall()


def test_an_update_script_keeps_the_tables(cluster, db, hbase_table, new_database):
    session = new_database()
    install(session, cluster)
    twins = Twins(session, hbase_table)
    [(version,)] = db.execute("SELECT extversion FROM pg_extension WHERE extname = 'hbase_fdw'")
    [(shared,)] = db.execute("SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")
    script = Path(shared) / "extension" / f"hbase_fdw--{version}--next.sql"
    script.write_text("CREATE FUNCTION hbase_next() RETURNS int RETURN 1;")
    try:
        session.execute("ALTER EXTENSION hbase_fdw UPDATE TO 'next'")
    finally:
        script.unlink()
    assert session.execute(MEMBERS).rowcount == db.execute(MEMBERS).rowcount + 1
    twins.run("UPDATE $t SET n = n + 1")


def from_the_future(request):
    """A page request follows its name and length, and starts with its version."""
    return re.sub(rb"(?s)(hbase_fdw\.request....\x08)\x01", rb"\1" + bytes([99]), request)


def test_a_jar_of_another_protocol_is_named_and_done_without(
    cluster, db, hbase_table, create_server
):
    server = create_server(transport="thrift", hosts=cluster.gateways)
    twins = Twins(db, hbase_table, server=server)
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_detail))
    with relay(cluster.gateways, from_the_future) as address:
        db.execute(f"ALTER SERVER {server} OPTIONS (SET hosts '{address}')")
        twins.agree_on("SELECT n, count(*) FROM $t GROUP BY 1")
    assert warnings == [
        "Plain scans were used, since the request has protocol version 99, and this jar has"
        " version 1."
    ]


@pytest.mark.long
def test_a_jar_of_another_protocol_can_be_attached_and_replaced(
    cluster, db, hbase, hbase_table, create_server, tmp_path
):
    jar = write_jar(tmp_path / "hbase_fdw.jar", "0.1-old")
    hbase.create_table(hbase_table)
    with relay(cluster.gateways, from_the_future) as address:
        server = create_server(transport="thrift", hosts=address, coprocessor_jar=f"file://{jar}")
        db.execute(
            f"CREATE FOREIGN TABLE t (k int, n int) SERVER {server}"
            " OPTIONS (table_name %s, family 'd')",
            [hbase_table],
        )
        for version in ["0.1-old", "0.2-new"]:
            write_jar(jar, version)
            db.execute("SELECT hbase_attach_coprocessor(%s, %s)", [server, hbase_table])
            finding = "SELECT detail FROM hbase_check(%s) WHERE item = 'table ' || %s"
            [(detail,)] = db.execute(finding, [server, hbase_table])
            assert f"is {version}. It says: the request has protocol version 99" in detail
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="of another version"):
            db.execute("SELECT hbase_create_index('t', 'i', '{n}')")


def assert_is_whole(session):
    """What a format's definitions.sql says the table holds, by scan and by index."""
    expected = session.execute("SELECT expected::text FROM expected ORDER BY id").fetchall()
    assert session.execute("SELECT stored::text FROM stored ORDER BY id").fetchall() == expected
    session.execute("SET enable_seqscan = off")
    for row_id, label in session.execute("SELECT id, label FROM expected WHERE label IS NOT NULL"):
        query = f"SELECT id FROM stored WHERE label = '{label}'"
        node = scan_node(session, query)
        assert (node["Index"], node.get("Index Not Used")) == ("by_label", None)
        assert session.execute(query).fetchall() == [(row_id,)]
    for name, columns, state, _ in session.execute("SELECT * FROM hbase_indexes('stored')"):
        assert state == "ready", name
        verification = session.execute("SELECT * FROM hbase_verify_index('stored', %s)", [name])
        assert verification.fetchall() == []
        # This fails unless every column still decodes as the index says.
        session.execute("SELECT hbase_create_index('stored', %s, %s)", [name, columns])


def define(session, version, hbase_table):
    session.execute(
        (FORMATS / version / "definitions.sql").read_text().replace("TABLE_NAME", hbase_table)
    )


@pytest.mark.parametrize("version", sorted(path.name for path in FORMATS.iterdir()))
def test_what_a_release_stored_opens_whole(cluster, db, hbase, hbase_table, version):
    stored = json.loads(
        (FORMATS / version / "hbase.json").read_text().replace("JAR", cluster.jar_location)
    )
    for suffix, table in sorted(stored.items(), reverse=True):  # The entries first.
        hbase.create_table(hbase_table + suffix, table["families"], attributes=table["attributes"])
        cells = [
            Cell(bytes.fromhex(row), family, bytes.fromhex(qualifier), bytes.fromhex(value), 1)
            for row, family, qualifier, value in (line.split(" ") for line in table["cells"])
        ]
        hbase.put_cells(hbase_table + suffix, cells)
    define(db, version, hbase_table)
    assert_is_whole(db)
    listed = db.execute("SELECT table_name FROM hbase_indexes('stored')")
    assert {name for (name,) in listed} == {hbase_table + suffix for suffix in stored if suffix}
    # Writing the rows made their entries again, which must have added none.
    for suffix, table in stored.items():
        assert len(hbase.scan(hbase_table + suffix)) == len(table["cells"])


def test_a_dump_restores_servers_tables_and_indexes(cluster, hbase_table, new_database):
    source, target = new_database(), new_database()
    install(source, cluster)
    source.execute("CREATE USER MAPPING FOR PUBLIC SERVER hbase OPTIONS (user 'hbase_fdw')")
    define(source, "1.0.0", hbase_table)
    source.execute(
        "SELECT hbase_create_table('stored'), hbase_create_index('stored', 'by_label',"
        " '{label, price}');"
        " INSERT INTO stored TABLE expected"
    )
    restore = ["psql", "-Xq", "--set=ON_ERROR_STOP=on", target.info.dbname]
    run(restore, stdin=run(["pg_dump", source.info.dbname]))
    assert_is_whole(target)
