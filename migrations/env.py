"""Alembic's entry point. `ctxdb.db.migrate` hands it a connection and the corpus's schema."""

from alembic import context

from ctxdb.db.schema import VERSION_TABLE
from ctxdb.db.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    version_table_schema=context.config.attributes["schema"],
)
with context.begin_transaction():
    context.run_migrations()
