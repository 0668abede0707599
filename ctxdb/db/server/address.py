"""Where the embedded server listens, such that only its owner can connect."""

import enum
import hashlib
import os
import socket
import stat
import struct
from pathlib import Path
from urllib.parse import quote

from ctxdb.db.server.home import Home, line_of
from ctxdb.db.server.programs import narrow
from ctxdb.errors import DatabaseError

ROLE = "ctxdb"
DATABASE = "postgres"
# Numbers that neither distributions nor systemd hand out. Root's server takes one, as it would
# be open to every other process of a shared account such as `nobody`.
SPARE_USER_IDS = range(65520, 65530)


class Answer(enum.Enum):
    NONE = enum.auto()
    NOT_YET = enum.auto()
    READY = enum.auto()


class SocketAddress:
    """A Unix socket in a private folder. It is not in the home, as its path is limited to 103 bytes."""

    def __init__(self, home: Home) -> None:
        digest = hashlib.sha256(os.fsencode(home.folder)).hexdigest()[:16]
        # Not TMPDIR, which may be long and differs between a user's shells.
        self.folder = Path(f"/tmp/ctxdb-{os.geteuid()}-{digest}")
        self.pid_file = self.folder / ".s.PGSQL.5432.lock"
        self.url = f"postgresql://{ROLE}@/{DATABASE}?host={self.folder}&port=5432"
        self.initdb_options = ["--auth-local=trust", "--auth-host=reject"]

    def credentials(self) -> dict[str, str]:
        return {}

    def claim(self, owner: int | None) -> dict[str, str]:
        """Make the address ready for a server that runs as `owner`; returns the settings for it."""
        self.folder.mkdir(mode=0o700)
        if owner is not None:
            os.chown(self.folder, owner, owner)
        return {"listen_addresses": "", "port": "5432", "unix_socket_directories": str(self.folder)}

    def release(self) -> None:
        """Clear up after a server that has gone."""
        if self._exists():
            for leftover in self.folder.iterdir():
                leftover.unlink(missing_ok=True)
            self.folder.rmdir()

    def ping(self) -> Answer:
        if not self._exists():
            return Answer.NONE
        return _ping(socket.AF_UNIX, str(self.folder / ".s.PGSQL.5432"))

    def _exists(self) -> bool:
        try:
            found = self.folder.lstat()
        except FileNotFoundError:
            return False
        ours = found.st_uid == os.geteuid() or (os.geteuid() == 0 and found.st_uid in SPARE_USER_IDS)
        if not (ours and stat.S_ISDIR(found.st_mode)) or found.st_mode & 0o077:
            raise DatabaseError(
                f"{self.folder}, the place for the server's socket, is not a private folder of yours; "
                "someone else may have made it. Have it removed, or set CTXDB_HOME to another folder."
            )
        return True


class LoopbackAddress:
    """For Windows: a port on loopback, with a generated password that stays in a file in the home."""

    def __init__(self, home: Home) -> None:
        self.pid_file = home.pid_file
        self._port_file = home.folder / "port"
        self._password_file = home.folder / "password"
        self._passfile = home.folder / "pgpass"

    @property
    def initdb_options(self) -> list[str]:
        return ["--auth=scram-sha-256", f"--pwfile={narrow(self._password_file)}"]

    @property
    def url(self) -> str:
        passfile = quote(str(self._passfile), safe="")
        # PGPASSWORD would beat the passfile, but is not read once a password is given, even an empty one.
        return f"postgresql://{ROLE}@127.0.0.1:{self._port()}/{DATABASE}?password=&passfile={passfile}"

    def credentials(self) -> dict[str, str]:
        """The driver gives libpq the passfile's name in UTF-8, which Windows reads in its code page."""
        return {"password": line_of(self._password_file, 1)}

    def claim(self, owner: int | None) -> dict[str, str]:
        """Choose a free port, the last one if possible; returns the settings for it."""
        import secrets

        if not self._password_file.exists():
            password = secrets.token_hex(24)
            for file, text in (self._passfile, f"*:*:*:{ROLE}:{password}"), (self._password_file, password):
                file.touch(mode=0o600)
                file.write_text(text + "\n")
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", self._port()))
            except OSError:
                probe.bind(("127.0.0.1", 0))
            self._port_file.write_text(str(probe.getsockname()[1]))
        return {"listen_addresses": "127.0.0.1", "port": str(self._port()), "unix_socket_directories": ""}

    def release(self) -> None:
        """A port needs no clearing up."""

    def ping(self) -> Answer:
        if not self.pid_file.exists():
            return Answer.NONE
        return _ping(socket.AF_INET, ("127.0.0.1", self._port()))

    def _port(self) -> int:
        return int(self._port_file.read_text()) if self._port_file.exists() else 28432


def address_of(home: Home) -> SocketAddress | LoopbackAddress:
    return LoopbackAddress(home) if os.name == "nt" else SocketAddress(home)


def _ping(family: socket.AddressFamily, place: str | tuple[str, int]) -> Answer:
    """What pg_isready does, without the cost of a process or of importing the driver."""
    parameters = f"user\0{ROLE}\0database\0{DATABASE}\0\0".encode()
    with socket.socket(family) as connection:
        connection.settimeout(30)
        try:
            connection.connect(place)
        except (FileNotFoundError, ConnectionError):
            return Answer.NONE
        try:
            connection.sendall(struct.pack("!IHH", 8 + len(parameters), 3, 0) + parameters)
            reply = connection.recv(4096)
        except (ConnectionError, TimeoutError):
            return Answer.NOT_YET
    # 57P03 is cannot_connect_now. Any other refusal is for the real connection to report.
    return Answer.NOT_YET if not reply or b"C57P03\0" in reply else Answer.READY
