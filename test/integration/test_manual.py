"""The manual and the catalog describe all that the extension has."""

import re

import pytest
from docs_pages import ROOT
from psycopg import errors

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
MANUAL = "".join(page.read_text() for page in PAGES)
MEMBERS = """SELECT classid, objid FROM pg_depend WHERE deptype = 'e'
             AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'hbase_fdw')"""


def undocumented(names):
    assert names
    return [name for name in names if not re.search(rf"`{re.escape(name)}[`( ]", MANUAL)]


@pytest.mark.parametrize(
    "statement",
    [
        "ALTER SERVER hbase OPTIONS (unknown '')",
        "CREATE USER MAPPING FOR PUBLIC SERVER hbase OPTIONS (unknown '')",
        "CREATE FOREIGN TABLE t (k text) SERVER hbase OPTIONS (unknown '')",
        "CREATE FOREIGN TABLE t (k text OPTIONS (unknown '')) SERVER hbase",
        'IMPORT FOREIGN SCHEMA "default" FROM SERVER hbase INTO public'
        " OPTIONS (method 'opentsdb', unknown '')",
    ],
)
def test_every_option(db, statement):
    with pytest.raises(errors.FdwInvalidOptionName) as refusal:
        db.execute(statement)
    assert undocumented(re.findall(r"\w+", refusal.value.diag.message_hint.split(":")[1])) == []


def test_every_function_and_setting(db):
    db.execute("LOAD 'hbase_fdw'")
    names = db.execute(
        f"""SELECT proname FROM pg_proc JOIN ({MEMBERS}) members ON objid = oid
            WHERE NOT starts_with(proname, 'hbase_fdw_')
            UNION SELECT name FROM pg_settings WHERE starts_with(name, 'hbase_fdw.')"""
    )
    assert undocumented([name for (name,) in names]) == []


def test_every_setting_of_a_region_server():
    sources = "".join(path.read_text() for path in ROOT.glob("coprocessor/*/src/main/**/*.java"))
    assert undocumented(re.findall(r'"(hbase_fdw(?:\.[a-z]+){2,})"', sources)) == []


def test_every_object_has_a_comment(db):
    comments = db.execute(
        f"""SELECT pg_describe_object(classid, objid, 0), obj_description(objid,
            classid::regclass::text)
            FROM ({MEMBERS}) members"""
    ).fetchall()
    assert comments
    assert [name for name, comment in comments if not comment] == []


def test_all_sql_is_in_blocks_that_a_test_runs():
    tests = "".join(path.read_text() for path in ROOT.glob("test/integration/**/*.py"))
    tested = set(re.findall(r'DocsPage\(\s*"([^"]+)"', tests))
    with_sql = {str(page.relative_to(ROOT)) for page in PAGES if "```sql" in page.read_text()}
    assert with_sql == tested
    assert re.findall(r"\n\n    (?:SELECT|CREATE|ALTER|SET|IMPORT|EXPLAIN|GRANT) .*", MANUAL) == []


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                ]
                assert anchor in anchors, (page, file, anchor)


def test_every_message_under_troubleshooting_is_in_the_code():
    code = "".join(path.read_text() for path in ROOT.glob("src/**/*.cpp")).replace("\\", "")
    messages = re.findall(
        r"^\| `([^`]+)`", (ROOT / "docs/troubleshooting.md").read_text(), re.MULTILINE
    )
    assert messages
    assert [
        part for each in messages for part in each.split("...") if part.strip() not in code
    ] == []
