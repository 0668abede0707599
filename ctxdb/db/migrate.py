"""Running Alembic on one corpus."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from ctxdb.db import tables
from ctxdb.db.connection import database_errors
from ctxdb.db.files import MIGRATIONS
from ctxdb.db.schema import inherit_access, present, schema_of
from ctxdb.db.store import Store


@contextmanager
def alchemy(store: Store) -> Iterator[tuple[sa.Connection, Store]]:
    """One transaction, as SQLAlchemy and as a store see it, with the corpus's schema made and entered."""
    with store.clone() as own, database_errors():
        driver = own.connection
        driver.autocommit = False
        engine = sa.create_engine("postgresql+psycopg://", creator=lambda: driver, poolclass=sa.NullPool)
        try:
            with engine.begin() as connection:
                # Even IF NOT EXISTS needs the right to create schemas, which the schema's owner may lack.
                if schema_of(own) is None:
                    own.define("store/session.create_schema", name=store.name)
                yield connection, own
        except sa.exc.DBAPIError as error:
            raise error.orig or error from None


def migrate(store: Store) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    names = [*tables.metadata.tables, *tables.VIEWS]
    with alchemy(store) as (connection, own):
        had = present(own, names)
        config.attributes.update(connection=connection, schema=store.name)
        command.upgrade(config, "head")
        for name in set(names) - set(had) if had else ():
            inherit_access(own, name)
