"""Times the export of every row to a file, and the load of such a file."""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from bench import orders
from bench.answers import are_identical
from bench.data_sets import LOADED, ORDERS, DataSet
from bench.measure import Result, WrongAnswerError
from bench.queries import EXPORT, LOAD
from bench.stores import Stores
from bench.systems import CACHE_OFF, PostgresSystem, System, TimedAnswer
from bench.trials import trials_of

_RUNS = 3
_WARM_UP_ROWS = 300_000


@contextmanager
def _scratch_file(stores: Stores) -> Iterator[Path]:
    with NamedTemporaryFile(dir=stores.cluster.directory / "data") as file:
        yield Path(file.name)


def _digest(file: Path) -> int:
    """The same for the same lines in any order."""
    with file.open("rb") as lines:
        return sum(map(hash, lines))


@cache
def _heap_export(stores: Stores, data_set: DataSet) -> Path:
    file = stores.resources.enter_context(_scratch_file(stores))
    PostgresSystem(stores, stores.heap, []).export(data_set, file)
    return file


def checked_export(stores: Stores, system: System, data_set: DataSet) -> TimedAnswer:
    with _scratch_file(stores) as file:
        answer = system.export(data_set, file)
        if _digest(file) != _digest(_heap_export(stores, data_set)):
            raise WrongAnswerError(f"the exported lines are not those of {data_set.heap_table}")
    return answer


def _result(query: str, system: str, answers: Sequence[TimedAnswer]) -> Result:
    median = statistics.median(answer.milliseconds for answer in answers)
    peak = max(answer.peak_private_mb or 0 for answer in answers)
    return Result(query, system, median, len(answers), peak_private_mb=peak or None)


def time_export(stores: Stores, name: str, system: System) -> Result:
    _, *answers = (checked_export(stores, system, ORDERS) for _ in range(1 + _RUNS))
    return _result(EXPORT.name, name, answers)


def time_load(stores: Stores, name: str, system: System) -> Result:
    whole = _heap_export(stores, ORDERS)
    expected = next(trials_of(replace(LOAD, data_set=ORDERS))).expected
    answers = []
    with orders.connect(CACHE_OFF) as session, _scratch_file(stores) as part:
        with whole.open("rb") as lines:
            part.write_bytes(b"".join(itertools.islice(lines, _WARM_UP_ROWS)))
        orders.create_empty_table(session, LOADED)
        system.load(part)
        for _ in range(_RUNS):
            orders.create_empty_table(session, LOADED)
            answers.append(system.load(whole))
            loaded = session.execute(LOAD.sql.format(table=LOADED.foreign_table)).fetchall()
            if not are_identical(loaded, expected):
                raise WrongAnswerError(f"the loaded rows are not those of {ORDERS.heap_table}")
        session.execute("SELECT hbase_drop_table('hbase', %s)", [LOADED.name])
    return _result(LOAD.name, name, answers)
