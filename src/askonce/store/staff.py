"""Reads across customers. It returns ids and statistics; the code that writes briefs cannot import it."""

from dataclasses import asdict
from uuid import UUID

import sqlalchemy as sa

from askonce.domain.search import Background, Gist
from askonce.store import rows
from askonce.store.schema import backgrounds, customers, gists, tickets


class StaffStore:
    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    def customers(self) -> list[str]:
        # Sorted here, since each database has its own collation.
        return sorted(self._connection.scalars(sa.select(customers.c.id)))

    def ticket_count(self) -> int:
        return self._connection.scalar(sa.select(sa.func.count()).select_from(tickets)) or 0

    def not_distilled_by(self, models: str) -> list[tuple[str, UUID]]:
        """The customer and key of each ticket that is pending, or that other models read."""
        query = sa.select(customers.c.id, tickets.c.ticket_key).join_from(tickets, customers)
        query = query.where(tickets.c.distilled_by.is_distinct_from(models)).order_by(tickets.c.stored_at)
        return [(customer, key) for customer, key in self._connection.execute(query)]

    def sample(self, model: str, size: int) -> list[tuple[UUID, Gist]]:
        """Gists with their customers' keys. Digests order them: at random, yet alike for the same tickets."""
        query = sa.select(gists).join_from(gists, tickets).where(gists.c.model == model)
        found = self._connection.execute(query.order_by(tickets.c.digest).limit(size)).mappings()
        return [(row["customer_key"], rows.gist(row)) for row in found]

    def background(self, model: str) -> Background | None:
        row = self._connection.execute(backgrounds.select().where(backgrounds.c.model == model)).first()
        return Background(**row._asdict()) if row else None

    def save_background(self, background: Background) -> None:
        self._connection.execute(backgrounds.delete())
        self._connection.execute(backgrounds.insert(), asdict(background))
