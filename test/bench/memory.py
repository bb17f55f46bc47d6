"""What Linux says of a process's memory and reads."""

import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self


def _counter(pid: int, file: str, name: str) -> int:
    """Zero once the process has ended."""
    with suppress(FileNotFoundError, ProcessLookupError):
        if found := re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{pid}/{file}").read_text()):
            return int(found[1])
    return 0


def megabytes_read(pid: int) -> float:
    """From files and sockets, whether or not the operating system had them cached."""
    return _counter(pid, "io", "rchar") / (1 << 20)


def private_megabytes(pid: int) -> float:
    """Resident anonymous memory, which leaves out shared buffers and mapped libraries."""
    return _counter(pid, "status", "RssAnon") / 1024


class PeakMemory:
    """Samples private memory."""

    def __init__(self, pid: int) -> None:
        self.megabytes = 0.0
        self._pid = pid
        self._ended = threading.Event()
        self._sampler = threading.Thread(target=self._sample)

    def _sample(self) -> None:
        while True:
            self.megabytes = max(self.megabytes, private_megabytes(self._pid))
            if self._ended.wait(0.01):
                return

    def __enter__(self) -> Self:
        self._sampler.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._sampler.join()
