"""The bytes that HBase, Hive and Phoenix wrote read as their values, and are written back."""

import re
from collections import defaultdict
from fractions import Fraction

import pytest
from vector_files import HIVE_BINARY, VECTORS


def hive_options(name, storage):
    if storage == "binary":
        return f"encoding 'hive', stored_as '{HIVE_BINARY[name]}'"
    return "encoding 'hive'" + (", stored_as 'tinyint'" if name == "tinyint" else "")


def sorted_options(encoding):
    def options(name, order):
        stored_as = "text" if name == "null" else name.replace("-", "_")
        return f"encoding '{encoding}', stored_as '{stored_as}', descending '{order == 'desc'}'"

    return options


OPTIONS = {
    "bytes": lambda name: "encoding 'binary'",
    "hive": hive_options,
    "hive-read-only": hive_options,
    "ordered-bytes": sorted_options("ordered"),
    "phoenix-types": sorted_options("phoenix"),
}


def unescape(field):
    letters = {"t": "\t", "n": "\n", "r": "\r"}
    return None if field == r"\N" else re.sub(r"\\(.)", lambda m: letters.get(m[1], m[1]), field)


def columns_of(file):
    """Maps the definition of a column to its values, each with its bytes."""
    columns = defaultdict(list)
    for line in (VECTORS / f"{file}.tsv").read_text().split("\n")[1:-1]:
        form, sql_type, value, hexadecimal = line.split("\t")
        words = form.split()
        # Hive cuts text to the declared length, so the column must have it.
        sql_type = words[0] if words[0].startswith("varchar(") else sql_type
        columns[sql_type, OPTIONS[file](*words)].append(
            (unescape(value), bytes.fromhex(hexadecimal))
        )
    return columns


def is_beyond_regions(sql_type, value):
    """Regions have no NaN or infinity for numeric, nor over 200 digits."""
    return sql_type == "numeric" and (value in ("NaN", "Infinity", "-Infinity") or len(value) > 200)


def big_decimal(cell):
    scale, unscaled = (int.from_bytes(part, signed=True) for part in (cell[:4], cell[4:]))
    return unscaled * Fraction(10) ** -scale


def test_every_file_is_covered():
    assert {path.stem for path in VECTORS.glob("*.tsv")} == set(OPTIONS)


@pytest.mark.parametrize("file", OPTIONS)
def test_vectors(db, hbase, hbase_table, file):
    db.execute("SELECT hbase_create_table('hbase', %s, '{d}')", [hbase_table])
    columns = columns_of(file)
    hbase.put(
        hbase_table,
        [
            (f"theirs_{number}#{index}", "d", "v", cell)
            for number, lines in enumerate(columns.values())
            for index, (_, cell) in enumerate(lines)
        ],
    )
    hbase.flush(hbase_table)
    wrong, written = [], {}
    for number, ((sql_type, options), lines) in enumerate(columns.items()):
        for name in (f"theirs_{number}", f"ours_{number}"):
            db.execute(
                f"CREATE FOREIGN TABLE {name} (id int, v {sql_type} OPTIONS ({options})) "
                "SERVER hbase OPTIONS (table_name %s, family 'd', row_key %s)",
                [hbase_table, name + "#{id}"],
            )
        values = f"unnest(%s::text[]::{sql_type}[]) WITH ORDINALITY line(v, n)"
        texts = [[value for value, _ in lines]]
        # As text, so that the sign of a zero counts. A numeric's scale does not.
        shown = "trim_scale(v)::text" if sql_type.startswith("numeric") else "format('%%L', v)"
        expected = db.execute(f"SELECT n - 1, {shown} FROM {values} ORDER BY 1", texts).fetchall()
        grouped = f"SELECT id, v FROM theirs_{number} GROUP BY 1, 2"
        for pushdown in ("off", "on"):
            db.execute(f"SET hbase_fdw.pushdown = {pushdown}")
            actual = db.execute(f"SELECT id, {shown} FROM ({grouped}) g ORDER BY 1", []).fetchall()
            if actual != expected:
                wrong.append((options, pushdown, set(actual) ^ set(expected)))

        plan = "\n".join(line for (line,) in db.execute(f"EXPLAIN (ANALYZE) {grouped}"))
        assert "HBase Operation: Aggregate" in plan
        handed_back = int(re.search(r"Rows Handed Back: (\d+)", plan)[1])
        if file != "hive-read-only":
            if handed_back > sum(is_beyond_regions(sql_type, value) for value, _ in lines):
                wrong.append((sql_type, options, f"{handed_back} handed back"))
            db.execute(f"INSERT INTO ours_{number} SELECT n - 1, v FROM {values}", texts)
            for index, (value, cell) in enumerate(lines):
                if value is not None:
                    written[f"ours_{number}#{index}".encode()] = sql_type, cell

    assert wrong == []
    cells = hbase.scan(hbase_table)
    ours = {c.row: c.value for c in cells if c.row.startswith(b"ours") and c.qualifier == b"v"}
    assert ours.keys() == written.keys()
    for row, (sql_type, cell) in written.items():
        # A numeric has no negative scale, so Java's 1E+20 is written with its zeros.
        if file == "bytes" and sql_type == "numeric" and cell[0] == 0xFF:
            assert big_decimal(ours[row]) == big_decimal(cell), row
        else:
            assert ours[row] == cell, row
