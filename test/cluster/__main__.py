"""Starts and stops a throw-away HBase and PostgreSQL."""

import argparse
import sys
from pathlib import Path

from cluster.cluster import Cluster, running_cluster
from cluster.processes import ClusterError, run_as_group
from cluster.settings import BUILD, Settings


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="cluster", description=__doc__)
    parser.add_argument("--directory", type=Path, default=BUILD / "cluster")
    parser.add_argument("--servers", type=int, choices=range(1, 10), default=1)
    parser.add_argument("--phoenix", action="store_true", help="put Phoenix in a new cluster")
    parser.add_argument("--thrift", action="store_true", help="add a Thrift2 gateway")
    parser.add_argument(
        "--secured", action="store_true", help="give a new cluster Kerberos and TLS"
    )
    parser.add_argument("--hdfs", action="store_true", help="put a new cluster on HDFS")
    parser.add_argument("--hbase", metavar="VERSION", help="run a new cluster's servers on it")
    parser.add_argument("--java-8", metavar="PROGRAM", help="and on this JVM")
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("up", help="start what is not running, and install what is built")
    extension = actions.add_parser("install-extension", help="install from a CMake build directory")
    extension.add_argument("build", type=Path)
    jar = actions.add_parser("install-jar", help="install a coprocessor jar, in its tables too")
    jar.add_argument("jar", type=Path)
    actions.add_parser("down", help="stop everything and delete the data")
    run = actions.add_parser("run", help="run a command against a new cluster, then stop it")
    run.add_argument("command", nargs=argparse.REMAINDER)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    settings = Settings(
        region_servers=arguments.servers,
        with_phoenix=arguments.phoenix,
        with_thrift=arguments.thrift,
        secured=arguments.secured,
        with_hdfs=arguments.hdfs,
        hbase_version=arguments.hbase,
        java_8=arguments.java_8,
    )
    if arguments.action == "run":
        with running_cluster(arguments.directory, settings):
            return run_as_group(arguments.command)
    cluster = Cluster(arguments.directory, settings)
    if arguments.action == "down":
        cluster.down()
    elif arguments.action == "install-extension":
        cluster.install_extension(arguments.build)
    elif arguments.action == "install-jar":
        cluster.install_jar(arguments.jar)
    else:
        cluster.up()
        print(f"HBase and PostgreSQL are up. To use them:  . {cluster.directory / 'env'}; psql")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ClusterError as error:
        sys.exit(str(error))
