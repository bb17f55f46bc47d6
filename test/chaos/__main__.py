"""Runs on the cluster that the environment names: make cluster-up SERVERS=2 THRIFT=1 HDFS=1."""

import argparse
import os
import sys
from pathlib import Path

from chaos.trial import running_trial
from cluster.cluster import Cluster

_DUE_FROM_EACH_SESSION = ["insert", "update", "delete"]
_DUE_FROM_ANY = ["seen: the cache", "seen: the index"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="chaos", description=__doc__)
    parser.add_argument("--faults", type=int, default=1, help="at least one of each kind is made")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with running_trial(Cluster(Path(os.environ["HBASE_FDW_CLUSTER"])), arguments.seed) as trial:
        for fault in trial.faults.schedule(arguments.faults):
            trial.inflict(fault)
        trial.finish()
    for name, count in sorted(trial.tally.items()):
        print(f"{count:8,}  {name}")
    for worker in trial.workers:
        if worker.needless_errors:
            sys.exit(f"A statement should have ridden through: {worker.needless_errors[0]}")
        lacking = [due for due in _DUE_FROM_EACH_SESSION if not worker.tally[due]]
        if lacking := lacking + [due for due in _DUE_FROM_ANY if not trial.tally[due]]:
            sys.exit(f"This run proves too little, since {worker.name} has none of {lacking}.")
    print("Every answer was the model's.")


if __name__ == "__main__":
    main()
