"""A loopback port that leads to one of the cluster's, and may tamper with what passes."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_CHUNK_BYTES = 1 << 16


class CutError(Exception):
    """Ends a connection, after these last bytes."""

    def __init__(self, last_bytes: bytes = b"") -> None:
        self.last_bytes = last_bytes


Tampering = Callable[[bytes], bytes]


def _copy(source: socket.socket, sink: socket.socket, tamper: Tampering) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            while data := source.recv(_CHUNK_BYTES):
                sink.sendall(tamper(data))
        except CutError as cut:
            sink.sendall(cut.last_bytes)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


@contextmanager
def relay(
    target: str,
    on_request: Tampering = bytes,
    on_reply: Tampering = bytes,
    at: tuple[str, int] = ("localhost", 0),
) -> Iterator[str]:
    """Gives its address."""
    server_address = "127.0.0.1", int(target.split(":")[1])

    def serve(client: socket.socket) -> None:
        with suppress(OSError), client, socket.create_connection(server_address) as server:
            threading.Thread(target=_copy, args=[server, client, on_reply], daemon=True).start()
            _copy(client, server, on_request)

    def accept() -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(at) as listener:
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield f"{at[0]}:{listener.getsockname()[1]}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
