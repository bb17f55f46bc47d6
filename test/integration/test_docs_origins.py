"""The examples of docs/origins read what each origin wrote, and write what it would have."""

import ast
import datetime as dt
import json
import subprocess
from pathlib import Path
from zoneinfo import ZoneInfo

from docs_pages import DocsPage

HIVE_VECTORS = Path(__file__).parents[1] / "data" / "vectors" / "hive.tsv"
JAVA_PROGRAM = """
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.*;

class Example {
  %s

  public static void main(String[] args) throws IOException {
    try (Connection connection = ConnectionFactory.createConnection();
        Table twin = connection.getTable(TableName.valueOf(args[0]))) {
      write(connection);
      twin.put(sale(42, "2024-03-04T10:00:00Z", "main", "19.99", 1));
    }
  }
}
"""


def cells_of(hbase, table):
    return {cell[:4] for cell in hbase.scan(table)}


def assert_page_inserts(page, hbase, table, expected):
    """Runs the page's SQL, in the schema of the table's name. It must add exactly these cells."""
    before = cells_of(hbase, table)
    page.run_sql(table)
    assert cells_of(hbase, table) == before | set(expected) != before


def test_java(db, cluster, hbase, hbase_table, tmp_path):
    page = DocsPage("docs/origins/java.md", {"shop_sales": hbase_table})
    twin = hbase_table + "_twin"
    hbase.create_table(hbase_table)
    hbase.create_table(twin)
    source = tmp_path / "Example.java"
    source.write_text(JAVA_PROGRAM % page.code("java"))
    subprocess.run([*cluster.hbase.client_command(), source, twin], check=True)
    assert_page_inserts(page, hbase, hbase_table, cells_of(hbase, twin))


def test_shell(db, hbase, hbase_table):
    page = DocsPage("docs/origins/shell.md", {"site_members": hbase_table})

    def cell(command):
        """The shell puts a value's text, and a counter is a long."""
        verb, arguments = command.split(" ", 1)
        *_, row, column, value = ast.literal_eval(arguments)
        family, qualifier = column.split(":")
        stored = hbase.to_bytes({"put": "String", "incr": "long"}[verb], value)
        return row.encode(), family, qualifier.encode(), stored

    create, *commands = page.code("ruby").splitlines()
    table, *families = ast.literal_eval(create.removeprefix("create "))
    hbase.create_table(table, families)
    hbase.put(table, map(cell, commands))
    inserted = [
        "put 'user#3', 'info:name', 'Alan'",
        "put 'user#3', 'info:age', '41'",
        "put 'user#3', 'info:joinedOn', '23/06/2024'",
        "incr 'user#3', 'info:visits', 1",
        "put 'user#3', 'tags:plan', 'free'",
    ]
    assert_page_inserts(page, hbase, table, map(cell, inserted))


def test_hive(db, hbase, hbase_table):
    page = DocsPage("docs/origins/hive.md", {"post_parcels": hbase_table})
    lines = (line.split("\t") for line in HIVE_VECTORS.read_text().splitlines()[1:])
    written = {(form, value): bytes.fromhex(digits) for form, _, value, digits in lines}
    columns = [
        ("d", b"w", "double binary"),
        ("d", b"fee", "decimal(20,4) text"),
        ("d", b"sent", "date text"),
        ("d", b"insured", "boolean text"),
        ("n", b"door", "string text"),
    ]

    def cells(key, *values):
        return [
            (written["int binary", key], family, qualifier, written[form, value])
            for (family, qualifier, form), value in zip(columns, values, strict=True)
            if value is not None
        ]

    hbase.create_table(hbase_table, ["d", "n"])
    hbase.put(hbase_table, cells("1", "0.1", "1.0000", "2023-11-14", "t", "ab"))
    hbase.put(hbase_table, cells("123456789", None, "1000000.0000", "2000-02-29", "f", None))
    hbase.put(hbase_table, cells("-2", "-1.5", "-1.0000", "1969-12-31", "f", None))
    inserted = cells("2147483647", "10000000000", "1.0000", "9999-12-31", "t", "Ωmega")
    assert_page_inserts(page, hbase, hbase_table, inserted)


def test_spark(db, hbase, hbase_table):
    page = DocsPage("docs/origins/spark.md", {"sensor_readings": hbase_table})
    columns = json.loads(page.code("json"))["columns"].values()

    def to_bytes(spark_type, value):
        """As the connector's Utils.toBytes, in a JVM in Berlin."""
        if spark_type == "byte":
            return value.to_bytes(signed=True)
        if spark_type not in ("date", "timestamp"):
            return hbase.to_bytes(spark_type, value)
        zone = ZoneInfo("Europe/Berlin") if spark_type == "date" else dt.UTC
        seconds = dt.datetime.fromisoformat(value).replace(tzinfo=zone).timestamp()
        return hbase.to_bytes("long", round(seconds * 1000))

    def cells(*row):
        fields = [
            (column["cf"], column["col"].encode(), to_bytes(column["type"], value))
            for column, value in zip(columns, row, strict=True)
            if value is not None
        ]
        key = b"".join(value for family, _, value in fields if family == "rowkey")
        return [(key, *field) for field in fields if field[0] != "rowkey"]

    hbase.create_table(hbase_table, ["m", "meta"])
    hbase.put(hbase_table, cells(1, "2024-07-01 12:00", 21.5, 97, "2024-01-15"))
    hbase.put(hbase_table, cells(1, "2024-07-01 13:00", 23.0, -1, "2024-06-30"))
    hbase.put(hbase_table, cells(2, "2024-07-01 12:00", -4.0, 100, None))
    inserted = cells(2, "2024-12-01 12:00", -6.5, 99, "2024-12-01")
    assert_page_inserts(page, hbase, hbase_table, inserted)
