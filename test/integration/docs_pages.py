"""Runs the worked examples of the manual."""

import os
import re
import subprocess
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def _words(output):
    """Without psql's alignment, which depends on the length of a table's name."""
    lines = (re.sub(r"-{2,}", "-", " ".join(line.split())) for line in output.splitlines())
    return [line for line in lines if line]


class DocsPage:
    """A page, in which the HBase table that it calls `page_table` is `hbase_table` instead."""

    def __init__(self, name, page_table, hbase_table):
        text = (DOCS / f"{name}.md").read_text().replace(page_table, hbase_table)
        self._blocks = re.findall(r"^```(\w+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)

    def code(self, language):
        found = "".join(code for each, code in self._blocks if each == language)
        assert found
        return found

    def run_sql(self, schema):
        """Gives each `sql` block to psql. A `text` block right after it is what psql must print.

        A condition or an aggregate that does not run in the regions is an error.
        """
        settings = f"-c search_path={schema},public -c hbase_fdw.pushdown=require -c TimeZone=UTC"
        compared = 0
        for (language, code), (next_language, shown) in zip(
            self._blocks, [*self._blocks[1:], ("", "")], strict=True
        ):
            if language != "sql":
                continue
            psql = subprocess.run(
                ["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--pset=footer=off"],
                input=code,
                env=os.environ | {"PGOPTIONS": settings, "PGCLIENTENCODING": "UTF8"},
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            assert psql.returncode == 0, code + psql.stderr
            if next_language == "text":
                output = re.sub(r"psql:<stdin>:\d+: ", "", psql.stderr) + psql.stdout
                assert _words(output) == _words(shown), code + output
                compared += 1
        assert compared
