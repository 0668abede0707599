"""The embedded server's data folder: making it, and whom it belongs to."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctxdb.db.server.address import ROLE, SPARE_USER_IDS, address_of
from ctxdb.db.server.home import Home, line_of
from ctxdb.db.server.programs import program, run
from ctxdb.db.server.settings import as_file
from ctxdb.downloads.cache import admit_user, is_root
from ctxdb.downloads.postgresql import MAJOR_VERSION
from ctxdb.errors import DatabaseError

if sys.platform != "win32":
    import pwd

_SETTINGS_FILE = "ctxdb.conf"


def prepare(home: Home, owner: int | None, settings: dict[str, str]) -> None:
    """Make the data folder if there is none, and fit it for a server with this user and these settings."""
    if not home.data.exists():
        _initialise(home)
    _check_version(home)
    (home.data / _SETTINGS_FILE).write_text(as_file(settings))
    (home.data / _SETTINGS_FILE).chmod(0o644)
    if owner is not None and home.data.stat().st_uid != owner:
        _hand_over(home.data, owner)
    home.data.chmod(0o700)


def server_user(home: Home) -> int | None:
    """The user that root's server runs as; None for everybody else, who runs it as themselves."""
    if not is_root():
        return None
    if home.data.exists() and (owner := home.data.stat().st_uid) != 0:
        if owner not in SPARE_USER_IDS:
            raise DatabaseError(
                f"{home.data} belongs to user {owner}. Run ctxdb as that user, or set CTXDB_HOME to "
                "another folder."
            )
        return owner
    taken = {account.pw_uid for account in pwd.getpwall()}
    return min(SPARE_USER_IDS, key=lambda number: number in taken)


def _initialise(home: Home) -> None:
    for interrupted in home.folder.glob("pgdata.partial-*"):
        shutil.rmtree(interrupted, ignore_errors=True)
    fresh = Path(tempfile.mkdtemp(prefix="pgdata.partial-", dir=home.folder))
    admit_user(fresh)
    # initdb, unlike the server, insists on a user with a name.
    user = pwd.getpwnam("nobody").pw_uid if is_root() else None
    options = [f"--username={ROLE}", "--encoding=UTF8", "--locale=C", "--no-instructions"]
    try:
        if user is not None:
            _hand_over(fresh, user)
        with _input_options() as inputs:
            run(home, ["initdb", *options, *inputs, *address_of(home).initdb_options], data=fresh, user=user)
        if user is not None:
            _hand_over(fresh, 0)
        with (fresh / "postgresql.conf").open("a") as configuration:
            configuration.write(f"include '{_SETTINGS_FILE}'\n")
            configuration.flush()
            os.fsync(configuration.fileno())
        fresh.rename(home.data)
    finally:
        shutil.rmtree(fresh, ignore_errors=True)


@contextmanager
def _input_options() -> Iterator[list[str]]:
    """initdb puts the path of an input file in a statement, where it must be UTF-8, as a Windows path is not.

    So unless their path is ASCII, it is given a copy of those files.
    """
    programs = program("initdb").parent
    if str(programs.resolve()).isascii():
        yield []
        return
    inputs = next(programs.parent.glob("share/**/postgres.bki")).parent
    # A user's own temporary folder has the user's name in it too.
    shared = os.environ.get("PROGRAMDATA") if os.name == "nt" else "/tmp"
    with tempfile.TemporaryDirectory(prefix="ctxdb-initdb-", dir=shared) as folder:
        admit_user(Path(folder))
        for file in filter(Path.is_file, inputs.iterdir()):
            shutil.copy(file, folder)
        Path(folder).chmod(0o755)  # under root, initdb is another user
        yield ["-L", folder]


def _check_version(home: Home) -> None:
    version = line_of(home.data / "PG_VERSION", 1)
    if version != MAJOR_VERSION:
        holds = f"the data of PostgreSQL {version}" if version else "no PostgreSQL data"
        raise DatabaseError(
            f"{home.data} holds {holds}, and this ctxdb runs PostgreSQL {MAJOR_VERSION}. It was left as it "
            "is. Use the program that made it, or set CTXDB_HOME to another folder."
        )


def _hand_over(folder: Path, user: int) -> None:
    # The folder itself comes last, as its owner shows that all of it was done.
    for path in (*folder.rglob("*"), folder):
        os.chown(path, user, user, follow_symlinks=False)
