"""A private Kerberos realm, with its own KDC, configuration and keytabs."""

from pathlib import Path

from cluster.processes import Daemon, is_listening, run
from cluster.settings import Settings

REALM = "HBASE.TEST"
SERVICES = ["hbase/localhost", "master/localhost", "HTTP/localhost"]
SUPERUSER = "hbase_fdw"


class Realm:
    def __init__(self, directory: Path, settings: Settings) -> None:
        self._settings = settings
        self._home = directory / "data" / "realm"
        self.configuration = self._home / "krb5.conf"
        self.service_keytab = self._home / "services.keytab"
        self.process_tickets = self._home / "tickets"
        self.kdc = Daemon(directory, "kdc")

    @property
    def environment(self) -> dict[str, str]:
        return {
            "KRB5_CONFIG": str(self.configuration),
            "KRB5_KDC_PROFILE": str(self.configuration),
            "KRB5CCNAME": f"FILE:{self.process_tickets}",
        }

    def keytab(self, user: str) -> Path:
        return self._home / f"{user}.keytab"

    def add_user(self, user: str, lifetime: str = "1day") -> Path:
        self._add(user, self.keytab(user), lifetime)
        return self.keytab(user)

    def logins(self, user: str) -> int:
        """How often it has asked for a granting ticket. The KDC writes each line twice."""
        return self.kdc.log.read_text().count(f"{user}@{REALM} for krbtgt") // 2

    def start(self) -> None:
        port = self._settings.ports["kdc"]
        if not self.keytab(SUPERUSER).exists():
            self._configure(port)
            run(["/usr/sbin/kdb5_util", "create", "-s", "-P", "throw-away"], **self.environment)
            for service in SERVICES:
                self._add(service, self.service_keytab, "1day")
            self.add_user(SUPERUSER)
        self.kdc.start(["/usr/sbin/krb5kdc", "-n"], **self.environment)
        self.kdc.wait_until(lambda: is_listening(port))

    def _add(self, principal: str, keytab: Path, lifetime: str) -> None:
        for command in [
            ["addprinc", "-randkey", "-maxlife", lifetime, principal],
            ["ktadd", "-k", str(keytab), principal],
        ]:
            run(["/usr/sbin/kadmin.local", "-p", "admin", *command], **self.environment)

    def _configure(self, port: int) -> None:
        self._home.mkdir(parents=True, exist_ok=True)
        self.configuration.write_text(f"""
[libdefaults]
  default_realm = {REALM}
  rdns = false
  dns_canonicalize_hostname = false
  dns_lookup_kdc = false
  dns_lookup_realm = false
  udp_preference_limit = 1
[kdcdefaults]
  kdc_listen = 127.0.0.1:{port}
  kdc_tcp_listen = 127.0.0.1:{port}
[realms]
  {REALM} = {{
    kdc = 127.0.0.1:{port}
    database_name = {self._home / "principals"}
    key_stash_file = {self._home / "stash"}
  }}
[logging]
  kdc = STDERR
""")
