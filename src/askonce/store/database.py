"""Opens the database on first use, brings it up to date, and hands out its two kinds of handle."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from askonce.domain.errors import StoreUnavailable
from askonce.store import migrations
from askonce.store.backend import Backend
from askonce.store.customer import CustomerStore
from askonce.store.postgres import Postgres
from askonce.store.sqlite import Sqlite
from askonce.store.staff import StaffStore


class Database:
    def __init__(self, location: str) -> None:
        self._location = location
        self._backend: Backend | None = None
        self._opening = threading.Lock()

    @contextmanager
    def customer(self, customer: str, *, write: bool = False) -> Iterator[CustomerStore]:
        """One transaction on one customer's memory."""
        backend = self._opened()
        with _failures_named(backend), backend.confined(customer, write=write) as connection:
            yield CustomerStore(connection, customer)

    @contextmanager
    def staff(self, *, write: bool = False) -> Iterator[StaffStore]:
        """One transaction across customers."""
        backend = self._opened()
        with _failures_named(backend), backend.unconfined(write=write) as connection:
            yield StaffStore(connection)

    def close(self) -> None:
        if self._backend:
            self._backend.close()

    def _opened(self) -> Backend:
        with self._opening:
            if not self._backend:
                backend = backend_at(self._location)
                try:
                    with _failures_named(backend):
                        migrations.upgrade(backend)
                except OSError as error:
                    raise StoreUnavailable(f"cannot create the database {backend.name}: {error}") from error
                except BaseException:
                    backend.close()
                    raise
                self._backend = backend
            return self._backend


def backend_at(location: str) -> Backend:
    scheme, is_url, _ = location.partition("://")
    if not is_url:
        return Sqlite(Path(location))
    if scheme in ("postgresql", "postgres", "postgresql+psycopg"):
        return Postgres(location)
    raise StoreUnavailable(f"the database should be a file's path or a postgresql:// URL, not {scheme}://")


@contextmanager
def _failures_named(backend: Backend) -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
        # Only the first line: PostgreSQL goes on to quote the row.
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise StoreUnavailable(f"cannot use the database {backend.name}: {cause}") from error
