"""Includes point down the table of directories in docs/architecture.md."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_no_directory_includes_one_above_it():
    page = (ROOT / "docs" / "architecture.md").read_text()
    layers = re.findall(r"^\| `src/(\w+)`", page, re.MULTILINE)
    assert sorted(layers) == sorted(path.name for path in (ROOT / "src").iterdir() if path.is_dir())
    for depth, layer in enumerate(layers):
        for file in (ROOT / "src" / layer).rglob("*.*"):
            included = set(re.findall(r'#include "(\w+)/', file.read_text()))
            assert included <= set(layers[depth:]), file
