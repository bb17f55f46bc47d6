"""Runs the JVMs: HBase's servers, and the programs of test/peers."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from cluster.settings import BUILD

_OPENED_PACKAGES = [
    "java.base/java.io",
    "java.base/java.lang",
    "java.base/java.lang.reflect",
    "java.base/java.nio",
    "java.base/java.util",
    "java.base/java.util.concurrent",
    "java.base/jdk.internal.misc",
    "java.base/jdk.internal.ref",
    "java.base/sun.net.dns",
    "java.base/sun.net.util",
    "java.base/sun.nio.ch",
    "java.security.jgss/sun.security.krb5",
]
QUICK_START = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


def java_command(
    configuration: Path,
    scratch: Path,
    options: Sequence[str],
    class_path: str,
    java_8: str | None = None,
) -> list[str]:
    """A command that lacks only the main class and its arguments."""
    peers = BUILD / "peers"
    jars = (peers / f"{class_path}.classpath").read_text()
    scratch.mkdir(parents=True, exist_ok=True)
    return [
        java_8 or "java",
        *(f"--add-opens={package}=ALL-UNNAMED" for package in _OPENED_PACKAGES if not java_8),
        "-XX:+PerfDisableSharedMem",  # A killed JVM would leave its counters in /tmp.
        "-Djava.net.preferIPv4Stack=true",
        "-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true",
        f"-Djava.io.tmpdir={scratch}",
        f"-Dhbase.tmp.dir={scratch}",
        *options,
        "-cp",
        f"{configuration}:{configuration}/*:{peers / 'classes'}:{jars}",
    ]


class PeerError(Exception):
    """An exception in Java: its class and message."""


class JavaPeer:
    """A program that answers JSON lines. One thread at a time may call it."""

    def __init__(self, command: Sequence[str], log: Path, user: str | None = None) -> None:
        self._log = log
        with log.open("a") as errors:
            self._process = subprocess.Popen(
                command,
                env=os.environ | ({"HADOOP_USER_NAME": user} if user else {}),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            )

    def call(self, operation: str, **arguments: object) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        request = {"operation": operation, "arguments": arguments}
        print(json.dumps(request, default=bytes.hex), file=requests, flush=True)
        line = replies.readline()
        if not line:
            raise EOFError(f"the Java peer exited during {operation}; see {self._log}")
        reply = json.loads(line)
        if "error" in reply:
            raise PeerError(reply["error"])
        return reply["result"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.communicate()
