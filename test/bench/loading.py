"""Loads the tables that a kept cluster does not yet have at this size."""

import shutil
import time
from collections import defaultdict
from collections.abc import Iterable
from multiprocessing.pool import ThreadPool

from bench.data_sets import ORDERS, DataSet
from bench.stores import Store, Stores


def load_missing(stores: Stores, wanted: Iterable[tuple[Store, DataSet]]) -> None:
    records = stores.cluster.directory / "data" / "loaded"
    size = str(stores.heap.rows)

    def is_loaded(store: Store, data_set: DataSet) -> bool:
        record = records / store.table(data_set)
        return record.exists() and record.read_text() == size

    def load(store: Store, data_sets: Iterable[DataSet]) -> None:
        for data_set in data_sets:
            if not is_loaded(store, data_set):
                start = time.monotonic()
                store.load(data_set)
                (records / store.table(data_set)).write_text(size)
                print(f"  loaded {store.table(data_set)} in {time.monotonic() - start:.0f} s")

    # New orders replace the schemas that hold every other table.
    if not is_loaded(stores.heap, ORDERS):
        shutil.rmtree(records, ignore_errors=True)
        records.mkdir()
    needs: dict[Store, list[DataSet]] = defaultdict(list, {stores.heap: [ORDERS]})
    for store, data_set in wanted:
        needs[stores.heap].append(data_set)
        needs[store] += [data_set.source or data_set, data_set]
    load(stores.heap, needs.pop(stores.heap))
    with ThreadPool(max(len(needs), 1)) as pool:
        pool.starmap(load, needs.items())
