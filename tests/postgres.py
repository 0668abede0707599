"""A PostgreSQL server for the tests: a container where Docker answers, else the embedded one."""

import os
import tempfile
from contextlib import contextmanager
from unittest import mock

import psycopg

from ctxdb.db import server


@contextmanager
def postgres_url():
    """The URL of a superuser on a fresh server, which is removed afterwards."""
    with _container() if _docker_answers() else embedded_server() as url:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("ALTER SYSTEM SET fsync = off")
            connection.execute("ALTER SYSTEM SET full_page_writes = off")
            connection.execute("SELECT pg_reload_conf()")
        yield url


@contextmanager
def embedded_server():
    """The embedded server in a temporary home. CTXDB_HOME is left as it was."""
    with tempfile.TemporaryDirectory(prefix="ctxdb-tests-") as home:
        in_home = mock.patch.dict(os.environ, CTXDB_HOME=home)
        try:
            with in_home:
                url = server.start()
            yield url
        finally:
            with in_home:
                server.stop()


def _docker_answers():
    import docker

    try:
        return docker.from_env(timeout=5).info()["OSType"] == "linux"
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _container():
    from testcontainers.postgres import PostgresContainer

    container = PostgresContainer("postgres:18", driver=None)
    with container.with_env("POSTGRES_INITDB_ARGS", "--encoding=UTF8 --locale=C"):
        yield container.get_connection_url()
