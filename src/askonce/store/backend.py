"""What a database must provide. Everything that differs between the two sits behind this."""

from contextlib import AbstractContextManager
from typing import Protocol

import sqlalchemy as sa

Transaction = AbstractContextManager[sa.Connection]


class Backend(Protocol):
    name: str
    """Where the database is, fit to show: it holds no password."""

    def confined(self, customer: str, *, write: bool) -> Transaction:
        """A transaction in which the database refuses other customers' rows. One customer's writers take turns."""

    def unconfined(self, *, write: bool) -> Transaction:
        """A transaction across all customers."""

    def migrating(self) -> Transaction:
        """An unconfined transaction in which the tables may change, for one process at a time."""

    def close(self) -> None: ...
