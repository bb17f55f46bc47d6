"""Background servers that outlive the command that started them."""

import os
import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path


class ClusterError(Exception):
    pass


def wait_until(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise ClusterError(f"waited {seconds:g} s in vain for {what}")
        time.sleep(0.1)


def run(command: Sequence[str | Path], *, stdin: str = "", **environment: str) -> str:
    """Returns a command's output; what it complains of is shown only if it fails."""
    done = subprocess.run(
        command,
        input=stdin,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise ClusterError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_as_group(command: Sequence[str]) -> int:
    """Returns a command's exit status. None of its descendants outlives the call."""
    with subprocess.Popen(command, start_new_session=True) as leader:
        try:
            return leader.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(leader.pid, signal.SIGKILL)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port(reserved: Collection[int]) -> int:
    # Below the ephemeral range, so that no client socket takes the port while its server is down.
    candidates = random.sample(range(20000, 32768), 1000)
    return next(port for port in candidates if port not in reserved and not is_listening(port))


def _start_time(pid: int) -> str | None:
    """When a process began, which tells it from a later one with its pid. None once it is gone."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    state, threads, start_time = fields[0], fields[17], fields[19]
    return None if state == "Z" and threads == "1" else start_time


class Daemon:
    """One server, known by NAME.pid in the cluster's directory and logging to NAME.log."""

    def __init__(self, directory: Path, name: str, stop_signal: int = signal.SIGKILL) -> None:
        self.name = name
        self.log = directory / f"{name}.log"
        self._pid_file = directory / f"{name}.pid"
        self._start_time_file = directory / f"{name}.started"
        self._stop_signal = stop_signal
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        """None unless the process that was started is still running."""
        try:
            pid = int(self._pid_file.read_text())
            return pid if _start_time(pid) == self._start_time_file.read_text() else None
        except FileNotFoundError:
            return None

    def start(self, command: Sequence[str | Path], **environment: str) -> None:
        """Does nothing if the server is running."""
        if self.pid:
            return
        with self.log.open("a") as log:
            self._child = subprocess.Popen(
                command,
                env=os.environ | environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._start_time_file.write_text(_start_time(self._child.pid) or "")
        self._pid_file.write_text(f"{self._child.pid}\n")

    def require_running(self) -> None:
        if not self.pid:
            last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-20:])
            raise ClusterError(f"{self.name} has exited. {self.log} ends with:\n{last_lines}")

    def wait_until(self, condition: Callable[[], object]) -> None:
        """Fails at once if the server exits."""

        def is_met() -> object:
            self.require_running()
            return condition()

        wait_until(is_met, f"{self.name} (see {self.log})")

    def send_signal(self, number: int) -> None:
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def stop(self) -> None:
        self.send_signal(self._stop_signal)
        self.send_signal(signal.SIGCONT)
        wait_until(lambda: not self.pid, f"{self.name} to stop")
        if self._child:
            self._child.poll()
        self._pid_file.unlink(missing_ok=True)
        self._start_time_file.unlink(missing_ok=True)
