"""A table, four sessions that work on it by both transports, and the faults in between."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psycopg

from chaos.faults import CALL_TIMEOUT_SECONDS, Fault, Faults
from chaos.model import COLUMNS, KEYS, Model
from chaos.wire import Wire
from chaos.worker import FindingError, Worker
from cluster.cluster import Cluster
from cluster.hbase_tool import HBaseTool
from cluster.processes import wait_until

PAGE_ROWS = 200
_TABLE = "chaos"
_WAYS = ["chaos_rpc", "chaos_thrift", "chaos_rpc", "chaos_thrift"]


class Trial:
    def __init__(self, cluster: Cluster, tool: HBaseTool, wire: Wire, seed: int) -> None:
        self.wire = wire
        self.faults = Faults(cluster, tool, wire, _TABLE, seed)
        self.tally: Counter[str] = Counter()
        self._hbase = cluster.hbase
        self.workers = [
            Worker(table, Model(owner, len(_WAYS)), seed, self.faults.disturbance)
            for owner, table in enumerate(_WAYS)
        ]

    def inflict(self, fault: Fault) -> None:
        """Returns once every session has got on since."""
        name = fault.__name__.replace("_", " ")
        start = time.monotonic()
        self.faults.disturbance.fault_until = math.inf
        fault()
        self.let_work(steps=1)
        self.faults.disturbance.fault_until = time.monotonic()
        self.tally[f"fault: {name}"] += 1
        print(f"{name}: {time.monotonic() - start:.1f} s")

    def let_work(self, steps: int) -> None:
        goals = [(worker, worker.steps + steps) for worker in self.workers]

        def have_worked() -> bool:
            self._raise_finding()
            return all(worker.steps >= goal for worker, goal in goals)

        wait_until(have_worked, "the sessions to get on", seconds=180)

    def finish(self) -> None:
        self.stop()
        self._raise_finding()
        for worker in self.workers:
            worker.check_all()
            self.tally += worker.tally
            self.tally["rows left in doubt"] += len(worker.model.in_doubt)
        verification = f"SELECT * FROM hbase_verify_index('{_TABLE}', 'i')"
        findings = self.workers[0].session.execute(verification)
        if missing := [finding for finding in findings if "missing" in finding]:
            raise FindingError(f"the index lacks entries: {missing[:5]}")

    def stop(self) -> None:
        for worker in self.workers:
            worker.is_wanted = False
        for worker in self.workers:
            if worker.is_alive():
                worker.join()

    def _raise_finding(self) -> None:
        for worker in self.workers:
            if worker.finding:
                worker.finding.add_note(f"It was the session on {worker.name}.")
                raise worker.finding
        for server in [self._hbase.master, self._hbase.gateway, *self._hbase.region_servers]:
            server.require_running()


@contextmanager
def running_trial(cluster: Cluster, seed: int) -> Iterator[Trial]:
    with ExitStack() as resources:
        tool = resources.enter_context(cluster.hbase.tool())
        _, second_gateway = resources.enter_context(cluster.hbase.another_gateway())
        wire = Wire(cluster, [cluster.gateways, second_gateway], resources)
        _create_table(cluster, wire)
        trial = Trial(cluster, tool, wire, seed)
        for worker in trial.workers:
            resources.enter_context(worker.session)
            worker.load()
        tool.flush(_TABLE)
        resources.callback(trial.stop)
        for worker in trial.workers:
            worker.start()
        yield trial


def _create_table(cluster: Cluster, wire: Wire) -> None:
    patience = f"call_timeout '{CALL_TIMEOUT_SECONDS}s'"
    servers = {
        _TABLE: f"hosts '{cluster.hbase.hosts}', coprocessor_jar '{cluster.jar_location}'",
        "chaos_rpc": f"hosts '{wire.hosts}', {patience}",
        "chaos_thrift": f"hosts '{wire.gateways}', transport 'thrift', {patience}",
    }
    with psycopg.connect(autocommit=True) as session:
        for name, options in servers.items():
            session.execute(
                f"""DROP SERVER IF EXISTS {name} CASCADE;
                CREATE SERVER {name} FOREIGN DATA WRAPPER hbase_fdw OPTIONS ({options});
                CREATE FOREIGN TABLE {name} ({COLUMNS}) SERVER {name} OPTIONS
                  (table_name '{_TABLE}', family 'd', encoding 'binary', fetch_size
                      '{PAGE_ROWS}')"""
            )
        splits = [key.to_bytes(4) for key in range(KEYS // 4, KEYS, KEYS // 4)]
        session.execute("SELECT hbase_drop_table(%s, %s, if_exists => true)", [_TABLE] * 2)
        session.execute("SELECT hbase_create_table(%s::regclass, %s::bytea[])", [_TABLE, splits])
        session.execute(f"SELECT hbase_create_index('{_TABLE}', 'i', '{{bucket}}')")
