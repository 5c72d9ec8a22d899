"""Run by Alembic, inside the transaction that `upgrade` opened."""

from alembic import context

from askonce.store.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
