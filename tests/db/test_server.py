"""The embedded server, in homes that the tests make. Every process killed here was started here."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.db import server
from ctxdb.db.connection import open_connection, parameters
from ctxdb.db.server import process, programs
from ctxdb.db.server.address import LoopbackAddress, address_of
from ctxdb.db.server.home import current_home, line_of
from ctxdb.db.server.settings import settings_for
from ctxdb.downloads import cache
from ctxdb.errors import DatabaseError
from ctxdb.notes import collect_notes

START = [sys.executable, "-c", "from ctxdb.db import server; print(server.start())"]
FOR_ANOTHER_SERVER = {
    "PGPASSWORD": "not ours",
    "PGHOSTADDR": "no address",
    "PGSSLMODE": "verify-full",
    "PGSSLROOTCERT": "system",
    "PGCHANNELBINDING": "require",
    "PGGSSENCMODE": "require",
    "PGTARGETSESSIONATTRS": "standby",
}


def ask(query):
    with psycopg.connect(server.start(), autocommit=True) as connection:
        cursor = connection.execute(query)
        return cursor.fetchone()[0] if cursor.description else None


def main_process():
    return psutil.Process(int(line_of(current_home().pid_file, 1)))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def stopped_home(tmp_path_factory):
    """A home with one row in it, to be copied: quicker than making each anew."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTXDB_HOME", str(folder))
        ask("CREATE TABLE kept AS SELECT 42 AS n")
        ask("ALTER SYSTEM SET shared_buffers = '16MB'")
        ask("ALTER SYSTEM SET fsync = off")
        server.stop()
    return folder


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CTXDB_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    server.stop()
    shutil.rmtree(tmp_path)


@pytest.fixture
def home(empty_home, stopped_home):
    return shutil.copytree(stopped_home, empty_home)


def test_asking_starts_nothing(empty_home):
    assert server.url().startswith("postgresql://")
    assert not server.running()
    assert not server.stop()
    assert not empty_home.exists()


def test_data_outlasts_a_stop(home):
    assert server.start() == server.url()
    assert server.running()
    assert server.stop()
    assert not server.running()
    assert not server.stop()
    with collect_notes() as notes:
        assert ask("SELECT n FROM kept") == 42
    assert not any("cleanly" in note for note in notes)


def test_commands_start_it_at_once_in_an_awkward_private_home(empty_home, tmp_path, monkeypatch):
    folder = empty_home / "Zoë's $HOME 100%" / ("long " * 40 + "name")
    monkeypatch.setenv("CTXDB_HOME", str(folder))
    monkeypatch.setenv("PGPORT", "1")
    mode = tmp_path.stat().st_mode
    commands = [subprocess.Popen(START, stdout=subprocess.PIPE, text=True, umask=0o077) for _ in range(3)]
    assert [command.communicate()[0].strip() for command in commands] == [server.url()] * 3
    assert current_home().log.read_text().count("ready to accept connections") == 1
    assert (folder / "pgdata" / ask("SELECT pg_relation_filepath('pg_proc')")).is_file()
    assert tmp_path.stat().st_mode == mode
    expected = {"server_encoding": "UTF8", "fsync": "on", "jit": "off", "wal_level": "replica"}
    assert {name: ask(f"SHOW {name}") for name in expected} == expected
    assert ask("SELECT '2020-07-01 12:00Z'::timestamptz AT TIME ZONE 'Europe/London'").hour == 13
    psql = [server.program("psql"), "-XAtc", "SELECT 6 * 7", server.url()]
    assert subprocess.check_output(psql, text=True).strip() == "42"


def test_a_running_server_is_found_without_heavy_imports(home):
    server.start()
    script = "import sys; from ctxdb.db import server; server.start(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"rattler", "psutil", "filelock", "nltk", "spacy"}.isdisjoint(loaded)


def test_only_its_owner_can_reach_it(home):
    server.start()
    if os.name == "nt":
        assert ask("SHOW listen_addresses") == "127.0.0.1"
        return
    import pwd

    assert ask("SHOW listen_addresses") == ""
    folder, user = address_of(current_home()).folder.stat(), main_process().uids().effective
    assert (folder.st_mode & 0o777, folder.st_uid) == (0o700, user)
    assert user != 0
    assert user == os.geteuid() or user not in {account.pw_uid for account in pwd.getpwall()}
    socket_folder = address_of(current_home()).folder
    socket_folder.chmod(0o755)
    with pytest.raises(DatabaseError, match="not a private folder"):
        server.start()
    socket_folder.chmod(0o700)


def test_a_port_needs_the_generated_password(monkeypatch):
    """The arrangement for Windows, which any system can run."""
    for module in server, process, process.data:
        monkeypatch.setattr(module, "address_of", LoopbackAddress)
    with tempfile.TemporaryDirectory(prefix="with space") as folder:
        monkeypatch.setenv("CTXDB_HOME", folder)
        home = current_home()
        LoopbackAddress(home).claim(None)
        for path in home.folder, home.folder / "password":
            path.chmod(0o755)  # under root, initdb is another user
        try:
            assert ask("SELECT host(inet_server_addr())") == "127.0.0.1"
            assert (home.folder / "password").read_text().strip() not in server.url()
            with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
                psycopg.connect(server.url(), password="wrong")
            monkeypatch.setenv("PGPASSWORD", "for another server")
            psql = [server.program("psql"), "-XAtwc", "SELECT 6 * 7", server.url()]
            assert subprocess.check_output(psql, text=True).strip() == "42"
            (home.folder / "pgpass").unlink()  # as if libpq had misread its name
            for name, value in FOR_ANOTHER_SERVER.items():
                monkeypatch.setenv(name, value)
            with open_connection(server.url()) as connection:
                assert connection.info.user == "ctxdb"
        finally:
            server.stop()


def test_settings_for_another_server_apply_only_there(home, monkeypatch):
    for name, value in FOR_ANOTHER_SERVER.items():
        monkeypatch.setenv(name, value)
    with open_connection(server.start()) as connection:
        assert connection.execute("SELECT n FROM kept").fetchone() == (42,)
    assert parameters("postgresql://ctxdb@/other") == {"user": "ctxdb", "dbname": "other"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes any bytes in a name")
def test_programs_under_a_path_that_is_not_utf8(empty_home, monkeypatch):
    """Which is how PostgreSQL sees an accented path on Windows."""
    real = programs.postgres().parent
    with tempfile.TemporaryDirectory(prefix=os.fsdecode("Zoë".encode("cp1252")), dir="/tmp") as folder:
        moved = Path(folder)
        (moved / "bin").mkdir()
        for name in "bin/postgres", "bin/pg_ctl", "share":
            (moved / name).symlink_to(real / name)
        # This build has the place of its files compiled in; that for Windows looks beside itself.
        initdb = moved / "bin" / "initdb"
        initdb.write_bytes(os.fsencode(f'#!/bin/sh\nexec "{real}/bin/initdb" -L "{moved}/share" "$@"\n'))
        for path in moved, initdb.parent, initdb:
            path.chmod(0o755)
        monkeypatch.setattr(programs, "postgres", lambda: moved / "bin")
        assert ask("SHOW server_encoding") == "UTF8"
        assert ask("SELECT count(*) FROM information_schema.sql_features") > 100
        server.stop()


def test_windows_names_the_user_in_a_private_folders_rights(tmp_path, monkeypatch):
    """Only the command: what Windows makes of it cannot be seen here."""
    commands = []
    monkeypatch.setenv("SYSTEMROOT", "Windows")
    monkeypatch.setattr(cache, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(subprocess, "run", lambda command, **options: commands.append(command))

    def make(scratch):
        rights = f"{psutil.Process().username()}:(OI)(CI)F"
        assert commands == [[Path("Windows/System32/icacls.exe"), scratch, "/grant", rights]]
        (scratch / "made").touch()
        return scratch / "made"

    assert cache.provide(tmp_path / "programs", make, what="programs").exists()


def test_it_recovers_from_a_kill_in_mid_query(home):
    ask("INSERT INTO kept VALUES (1)")
    with psycopg.connect(server.url()) as busy:
        busy.pgconn.send_query(b"DO $$ BEGIN INSERT INTO kept VALUES (1000); LOOP END LOOP; END $$")
        wait_until(lambda: ask("SELECT count(backend_xid) FROM pg_stat_activity"))
        main_process().kill()
        wait_until(lambda: not server.running())
        with collect_notes() as notes:
            assert ask("SELECT sum(n) FROM kept") == 43
        busy.close()
    assert any("recovery" in note for note in notes)


def test_it_is_waited_for_while_it_restarts_itself(home):
    with psycopg.connect(server.start(), autocommit=True) as connection:
        psutil.Process(connection.info.backend_pid).kill()
        wait_until(lambda: "terminating any other" in current_home().log.read_text())
    assert ask("SELECT n FROM kept") == 42


def test_a_start_that_was_killed_is_made_good(empty_home):
    command = psutil.Popen(START)
    wait_until(lambda: list(empty_home.glob("pgdata.partial-*/global/pg_control")))
    command.suspend()
    for each in (*command.children(recursive=True), command):
        each.kill()
    command.wait()
    assert ask("SELECT 1") == 1
    assert not list(empty_home.glob("pgdata.partial-*"))


@pytest.mark.parametrize("deleted", [".", "pgdata"])
def test_deleted_data_never_answers(home, stopped_home, deleted):
    ask("UPDATE kept SET n = 0")
    old = main_process()
    shutil.rmtree(home / deleted)
    assert not server.running()
    shutil.copytree(stopped_home / deleted, home / deleted)
    assert ask("SELECT n FROM kept") == 42
    assert not process._is_postgres(old.pid)


def test_the_server_of_a_deleted_home_can_be_stopped(home):
    server.start()
    old = main_process()
    shutil.rmtree(home)
    assert server.stop()
    assert not process._is_postgres(old.pid)


def test_a_home_can_be_moved_while_it_runs(home, monkeypatch):
    server.start()
    old_address = address_of(current_home())
    monkeypatch.setenv("CTXDB_HOME", str(home.rename(home.with_name("moved"))))
    assert ask("SELECT n FROM kept") == 42
    old_address.release()


def test_a_copy_of_a_running_home_leaves_the_original_alone(home):
    server.start()
    original = main_process()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTXDB_HOME", str(shutil.copytree(home, home.with_name("copy"))))
        assert not server.stop()
        ask("UPDATE kept SET n = 0")
        assert server.stop()
    assert ask("SELECT n FROM kept") == 42
    assert main_process() == original


def test_threads_share_one_start(home):
    urls = []
    threads = [threading.Thread(target=lambda: urls.append(server.start())) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert urls == [server.url()] * 4


def test_data_of_another_major_version_is_refused(home):
    (home / "pgdata" / "PG_VERSION").write_text("19\n")
    with pytest.raises(DatabaseError, match="data of PostgreSQL 19"):
        server.start()


def test_a_failed_start_quotes_the_log(home):
    (home / "pgdata" / "postgresql.auto.conf").write_text("no_such_setting = 1\n")
    with pytest.raises(DatabaseError, match="no_such_setting"):
        server.start()


def test_a_home_that_is_a_file_is_refused(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CTXDB_HOME", str(tmp_path / "file"))
    with pytest.raises(DatabaseError, match="Set CTXDB_HOME"):
        server.start()


def test_an_unknown_program_is_named():
    with pytest.raises(DatabaseError, match="no program 'pg_nothing'"):
        programs.program("pg_nothing")


@settings(derandomize=True, max_examples=50)
@given(megabytes=st.integers(512, 2_000_000), cores=st.integers(1, 256))
def test_memory_fits_the_machine(megabytes, cores):
    chosen = settings_for(megabytes=megabytes, cores=cores)
    buffers, work = (int(chosen[name].removesuffix("MB")) for name in ("shared_buffers", "work_mem"))
    processes = 1 + int(chosen["max_parallel_workers_per_gather"])
    assert buffers + 4 * work * processes <= 0.6 * megabytes
