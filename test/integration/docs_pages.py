"""Runs the worked examples of the manual."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def _words(output):
    """Without psql's alignment, which depends on the length of a table's name."""
    lines = (re.sub(r"-{2,}", "-", " ".join(line.split())) for line in output.splitlines())
    return [line for line in lines if line]


class DocsPage:
    """A page, with this test's names in place of the page's own."""

    def __init__(self, path, replacements):
        text = (ROOT / path).read_text()
        for name, replacement in replacements.items():
            assert name in text
            text = text.replace(name, replacement)
        self._blocks = re.findall(r"^```(\w+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)

    def code(self, language):
        found = "".join(code for each, code in self._blocks if each == language)
        assert found
        return found

    def run_sql(self, schema, **environment):
        """Gives each `sql` block to psql. A `text` block right after it is what psql must print.

        A condition or an aggregate that does not run in the regions is an error. Returns the lines
        that were printed.
        """
        settings = f"-c search_path={schema},public -c hbase_fdw.pushdown=require -c TimeZone=UTC"
        environment |= {"PGOPTIONS": settings, "PGCLIENTENCODING": "UTF8"}
        assert self.code("sql")
        printed = []
        for (language, code), (next_language, shown) in zip(
            self._blocks, [*self._blocks[1:], ("", "")], strict=True
        ):
            if language != "sql":
                continue
            psql = subprocess.run(
                ["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--pset=footer=off"],
                input=code,
                env=os.environ | environment,
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            assert psql.returncode == 0, code + psql.stderr
            output = re.sub(r"psql:<stdin>:\d+: ", "", psql.stderr) + psql.stdout
            if next_language == "text":
                assert _words(output) == _words(shown), code + output
            printed += _words(output)
        return printed
