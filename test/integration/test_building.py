"""What the build says to someone who lacks something, and what it installs."""

import os
import subprocess

import pytest
from docs_pages import ROOT

from cluster.processes import run


def refusal_to_build(tmp_path, *arguments, **environment):
    make = subprocess.run(
        ["make", "-C", ROOT, f"EXTENSION={tmp_path / 'build'}", *arguments],
        env=os.environ | {"MAKEFLAGS": ""} | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert make.returncode != 0
    assert "Building" not in make.stdout
    return " ".join(make.stderr.split())


@pytest.mark.parametrize("version", ["14.23", "19.0"])
def test_an_unsupported_postgres(tmp_path, version):
    pg_config = tmp_path / "pg_config"
    pg_config.write_text(f"#!/bin/sh\necho PostgreSQL {version}\n")
    pg_config.chmod(0o755)
    said = refusal_to_build(tmp_path, f"PG_CONFIG={pg_config}")
    assert f"PostgreSQL {version}, and hbase_fdw needs 15, 16, 17 or 18" in said


def test_no_postgres(tmp_path):
    said = refusal_to_build(tmp_path, f"PG_CONFIG={tmp_path / 'pg_config'}")
    assert "Install PostgreSQL's server headers" in said


def test_a_missing_compiler(tmp_path):
    assert "install g++" in refusal_to_build(tmp_path, f"CXX={tmp_path / 'c++'}")


def test_a_missing_library(tmp_path):
    assert "install libc-ares-dev" in refusal_to_build(tmp_path, PKG_CONFIG_LIBDIR=str(tmp_path))


def test_a_staged_installation(tmp_path):
    build = os.environ.get("HBASE_FDW_BUILD", ROOT / "build" / "extension")
    install = ["make", "-C", ROOT, "--assume-old=all", "install"]
    run([*install, f"EXTENSION={build}", f"DESTDIR={tmp_path}"], MAKEFLAGS="")
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {
        "hbase_fdw.so",
        "hbase_fdw.control",
        "hbase_fdw.LICENSE",
        "hbase_fdw-coprocessor.jar",
        *(script.name for script in ROOT.glob("sql/hbase_fdw--*.sql")),
    }
