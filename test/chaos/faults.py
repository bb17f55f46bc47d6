"""What is done to the cluster. Each fault returns once the cluster is whole again."""

import math
import random
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psycopg

from chaos.model import KEYS
from chaos.wire import Wire
from chaos.worker import Disturbance
from cluster.cluster import Cluster
from cluster.hbase_tool import HBaseTool
from cluster.jars import write_jar
from cluster.processes import Daemon, wait_until
from cluster.relay import CutError, Tampering

CALL_TIMEOUT_SECONDS = 4
_REGIONS = range(3, 10)
Fault = Callable[[], None]


class Faults:
    def __init__(
        self, cluster: Cluster, tool: HBaseTool, wire: Wire, table: str, seed: int
    ) -> None:
        """The table has that name in HBase, and as a foreign table that goes by no relay."""
        self._cluster = cluster
        self._hbase = cluster.hbase
        self._tool = tool
        self._wire = wire
        self._table = table
        self._random = random.Random(seed)
        self.disturbance = Disturbance()
        self.grave: list[Fault] = [
            self.kill_region_server,
            self.pause_region_server_until_it_is_replaced,
            self.kill_master,
            self.pause_gateway,
            self.kill_region_server,
            self.pause_region_server,
            self.kill_gateway,
            self.pause_master,
        ]
        self.slow: list[Fault] = [self.upgrade_coprocessor, self.detach_coprocessor]
        self.light: list[Fault] = [self.split_or_merge, self.move, self.flush, self.compact]
        self.light += [self.split_or_merge, self.cut_reply, self.truncate_reply, self.delay_reply]

    def schedule(self, count: int) -> list[Fault]:
        """A tenth are kills or pauses. Even a short run has every kind."""
        faults: list[Fault] = []
        for kinds, share in [(self.grave, 0.1), (self.slow, 0.02), (self.light, 0.88)]:
            wanted = max(round(share * count), len(kinds))
            faults += (kinds * count)[:wanted]
        self._random.shuffle(faults)
        return faults

    def kill_region_server(self) -> None:
        self._random.choice(self._hbase.region_servers).stop()
        self._heal()

    def kill_master(self) -> None:
        self._hbase.master.stop()
        self._heal()

    def kill_gateway(self) -> None:
        self._hbase.gateway.stop()
        self._heal()

    def pause_region_server(self) -> None:
        with self._paused(self._random.choice(self._hbase.region_servers)):
            time.sleep(2)

    def pause_region_server_until_it_is_replaced(self) -> None:
        """It wakes to find its regions taken, and aborts."""
        server = self._random.choice(self._hbase.region_servers)
        with self._paused(server):
            time.sleep(11)
        wait_until(lambda: not server.pid, f"{server.name} to abort")
        self._heal()

    def pause_master(self) -> None:
        with self._paused(self._hbase.master):
            time.sleep(2)

    def pause_gateway(self) -> None:
        with self._paused(self._hbase.gateway):
            time.sleep(CALL_TIMEOUT_SECONDS + 1)

    def split_or_merge(self) -> None:
        regions = self._tool.regions(self._table)
        if len(regions) > self._random.choice(_REGIONS):
            self._tool.merge(self._table, self._random.choice(regions[:-1]).start_key)
        else:
            keys = {key.to_bytes(4) for key in range(1, KEYS, 7)}
            free = sorted(keys - {region.start_key for region in regions})
            self._tool.split(self._table, self._random.choice(free))

    def move(self) -> None:
        table = self._random.choice([self._table] * 5 + [f"{self._table}.index.i", "hbase:meta"])
        region = self._random.choice(self._tool.regions(table))
        others = [
            port
            for port in map(self._hbase.port, self._hbase.region_servers)
            if port != region.port
        ]
        self._tool.move(table, region.start_key, others[0])

    def flush(self) -> None:
        self._tool.flush(self._table)

    def compact(self) -> None:
        self._tool.call("start_compaction", table=self._table)

    def upgrade_coprocessor(self) -> None:
        version = f"{self._random.getrandbits(48):x}"
        jar = write_jar(self._cluster.directory / "data" / f"{version}.jar", version)
        with psycopg.connect(autocommit=True) as session:
            session.execute(
                f"ALTER SERVER {self._table} OPTIONS (SET coprocessor_jar '{jar.as_uri()}')"
            )
            session.execute("SELECT hbase_attach_coprocessor(%s, %s)", [self._table] * 2)

    def detach_coprocessor(self) -> None:
        self.disturbance.detached_until = math.inf
        with psycopg.connect(autocommit=True) as session:
            session.execute("SELECT hbase_detach_coprocessor(%s, %s)", [self._table] * 2)
            time.sleep(1)
            session.execute("SELECT hbase_attach_coprocessor(%s, %s)", [self._table] * 2)
            self.disturbance.detached_until = time.monotonic()
            session.execute(f"SELECT hbase_verify_index('{self._table}', 'i', repair => true)")

    def cut_reply(self) -> None:
        def cut(_: bytes) -> bytes:
            raise CutError

        self._spoil(cut)

    def truncate_reply(self) -> None:
        share = self._random.random()

        def truncate(data: bytes) -> bytes:
            raise CutError(data[: int(share * len(data))])

        self._spoil(truncate)

    def delay_reply(self) -> None:
        seconds = self._random.choice([0.2, 0.5, 1, CALL_TIMEOUT_SECONDS + 0.5])

        def delay(data: bytes) -> bytes:
            time.sleep(seconds)
            return data

        self._spoil(delay)

    def _spoil(self, tampering: Tampering) -> None:
        wait_until(self._wire.spoil_next_reply(tampering).is_set, "a reply")

    def _heal(self) -> None:
        self._hbase.start()
        self._hbase.wait_until_ready(self._tool)

    @contextmanager
    def _paused(self, server: Daemon) -> Iterator[None]:
        server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            server.send_signal(signal.SIGCONT)
