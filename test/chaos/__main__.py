"""Runs on the cluster that the environment names: make cluster-up SERVERS=2 THRIFT=1 HDFS=1."""

import argparse
import os
import sys
from pathlib import Path

from chaos.trial import running_trial
from cluster.cluster import Cluster

_MUST_BE_SEEN = ["seen: the cache", "seen: the index"]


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
    if unseen := [way for way in _MUST_BE_SEEN if not trial.tally[way]]:
        sys.exit(f"This run proves too little, since it has never {unseen[0]}.")
    print("Every answer was the model's.")


if __name__ == "__main__":
    main()
