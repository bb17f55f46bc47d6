"""The settings of a secured HBase.

Each way in is open somewhere, so that one cluster can show them all. Its servers offer every level
of protection, with TLS or without. Region servers also take simple authentication, and the master
does not.
"""

from cluster.certificates import Certificates
from cluster.realm import REALM, SUPERUSER, Realm

ZNODE = "/hbase-secure"
MASTER_PRINCIPAL = "master/_HOST"
# A master logs in as a region server if it can.
MASTER_OPTIONS = ["-Dhbase.regionserver.keytab.file=none"]
REGION_SERVER_OPTIONS = ["-Dhbase.ipc.server.fallback-to-simple-auth-allowed=true"]
_SECURITY = "org.apache.hadoop.hbase.security"
ACCESS_CONTROLLER = f"{_SECURITY}.access.AccessController"
_CONTROLLERS = f"{ACCESS_CONTROLLER},{_SECURITY}.visibility.VisibilityController"


def secured_properties(realm: Realm, certificates: Certificates) -> dict[str, object]:
    properties: dict[str, object] = {
        "zookeeper.znode.parent": ZNODE,
        "hbase.security.authentication": "kerberos",
        "hadoop.security.authentication": "kerberos",
        "hadoop.security.authorization": "true",
        "hbase.rpc.protection": "authentication,integrity,privacy",
        "hbase.superuser": f"{SUPERUSER},hbase,master",
        "hbase.coprocessor.master.classes": _CONTROLLERS,
        "hbase.coprocessor.region.classes": _CONTROLLERS,
        "hbase.server.netty.tls.enabled": "true",
        "hbase.rpc.tls.keystore.location": certificates.issue("server"),
        "hbase.rpc.tls.truststore.location": certificates.authority(),
    }
    for role, service in [
        ("master", "master"),
        ("regionserver", "hbase"),
        ("thrift", "hbase"),
    ]:
        properties[f"hbase.{role}.kerberos.principal"] = f"{service}/localhost@{REALM}"
        properties[f"hbase.{role}.keytab.file"] = realm.service_keytab
    properties["hbase.thrift.spnego.principal"] = f"HTTP/localhost@{REALM}"
    for proxy in ["hbase", SUPERUSER]:
        properties |= {f"hadoop.proxyuser.{proxy}.{what}": "*" for what in ["hosts", "users"]}
    return properties
