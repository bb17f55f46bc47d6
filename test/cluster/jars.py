"""The coprocessor's jar, and copies of it that can be told apart while they run."""

import zipfile
from pathlib import Path

from cluster.settings import BUILD

JAR = BUILD / "hbase_fdw-coprocessor.jar"
_VERSION_FILE = "hbasefdw/page/jar.properties"


def write_jar(path: Path, version: str) -> Path:
    with zipfile.ZipFile(JAR) as built, zipfile.ZipFile(path, "w") as copy:
        for name in built.namelist():
            copy.writestr(name, f"version={version}" if name == _VERSION_FILE else built.read(name))
    return path
