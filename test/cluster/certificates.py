"""A private certificate authority, and certificates for servers and clients on this machine."""

from pathlib import Path

from cluster.processes import run

# Not one beside PostgreSQL's programs: newer ones refuse to make an expired certificate.
_OPENSSL = "/usr/bin/openssl"
KEYSTORE_PASSWORD = "throw-away"
_NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]


class Certificates:
    """Each file is made when it is first asked for."""

    def __init__(self, directory: Path) -> None:
        self._home = directory / "data" / "certificates"

    def authority(self, name: str = "authority") -> Path:
        file = self._home / f"{name}.pem"
        if not file.exists():
            self._home.mkdir(parents=True, exist_ok=True)
            output: list[str | Path] = ["-keyout", file.with_suffix(".key"), "-out", file]
            run([_OPENSSL, "req", "-x509", *_NEW_KEY, "-subj", f"/CN={name}", *output])
        return file

    def issue(self, name: str, *, known_as: str = "DNS:localhost", days: int = 30) -> Path:
        """A certificate with its key. Beside it are NAME.crt, NAME.key and NAME.p12."""
        file = self._home / f"{name}.pem"
        if file.exists():
            return file
        authority = self.authority()
        certificate, key = file.with_suffix(".crt"), file.with_suffix(".key")
        subject = ["-subj", f"/CN={name}", "-addext", f"subjectAltName={known_as}"]
        request = run([_OPENSSL, "req", "-new", *_NEW_KEY, *subject, "-keyout", key])
        signing: list[str | Path] = ["-CA", authority, "-CAkey", authority.with_suffix(".key")]
        signing += ["-days", str(days), "-copy_extensions", "copy", "-out", certificate]
        run([_OPENSSL, "x509", "-req", *signing], stdin=request)
        file.write_text(key.read_text() + certificate.read_text())
        keystore: list[str | Path] = ["-in", file, "-out", file.with_suffix(".p12")]
        run([_OPENSSL, "pkcs12", "-export", *keystore, "-passout", f"pass:{KEYSTORE_PASSWORD}"])
        return file
