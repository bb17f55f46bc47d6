"""The relays between PostgreSQL and HBase, through which a reply can be spoilt."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack

from cluster.cluster import Cluster
from cluster.relay import Tampering, relay

# Another loopback address, as long as the name that it replaces in HBase's replies. So the wrapper
# comes here for every server that it learns of.
_RELAY_HOST = "127.0.0.2"


class Wire:
    def __init__(self, cluster: Cluster, gateways: Sequence[str], resources: ExitStack) -> None:
        self._lock = threading.Lock()
        self._due: Tampering | None = None
        self._taken = threading.Event()
        self.on_every_reply: Tampering = bytes

        def relayed(addresses: Sequence[str]) -> str:
            return ",".join(
                resources.enter_context(
                    relay(each, on_reply=self._pass, at=(_RELAY_HOST, int(each.split(":")[1])))
                )
                for each in addresses
            )

        self.hosts = relayed(cluster.hbase.hosts.split(","))
        self.gateways = relayed(gateways)

    def spoil_next_reply(self, tampering: Tampering) -> threading.Event:
        """The event is set once a reply has come."""
        with self._lock:
            self._due, self._taken = tampering, threading.Event()
            return self._taken

    def _pass(self, data: bytes) -> bytes:
        data = self.on_every_reply(data.replace(b"localhost", _RELAY_HOST.encode()))
        with self._lock:
            tampering, self._due = self._due, None
            self._taken.set()
        return tampering(data) if tampering else data
