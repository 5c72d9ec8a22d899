"""One customer's memory. No query here names the customer: the database supplies that."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

import sqlalchemy as sa

from askonce.domain.observations import Attempt, Fact, Observations
from askonce.domain.search import Entry, Gist
from askonce.domain.tickets import Ticket
from askonce.store import rows, schema

_customers, _tickets, _messages, _facts, _attempts, _gists = map(
    schema.own,
    (schema.customers, schema.tickets, schema.messages, schema.facts, schema.attempts, schema.gists),
)


def _with_sources(observations: sa.TableClause, *roles: str) -> sa.Select[Any]:
    """Observations in the order in which they were said, each with the ticket, time and place of its quotes."""
    query = sa.select(observations, _tickets.c.id.label("ticket"), _tickets.c.origin)
    query = query.join_from(observations, _tickets, _tickets.c.ticket_key == observations.c.ticket_key)
    for role in roles:
        quoted = _messages.alias(role)
        same = (
            quoted.c.ticket_key == observations.c.ticket_key,
            quoted.c.id == observations.c[f"{role}_message"],
        )
        query = query.outerjoin(quoted, sa.and_(*same))
        query = query.add_columns(quoted.c.said_at.label(f"{role}_at"), quoted.c.position.label(f"{role}_position"))
    return query.order_by(*_OLDEST_FIRST, observations.c.rank)


_OLDEST_FIRST = (_tickets.c.last_at.nulls_first(), _tickets.c.stored_at, _tickets.c.id)
_FACTS, _ATTEMPTS = _with_sources(_facts, "source"), _with_sources(_attempts, "source", "evidence")


class CustomerStore:
    def __init__(self, connection: sa.Connection, customer: str) -> None:
        self.connection = connection
        """Confined to the customer, whatever query it is given."""
        self.customer = customer

    def index(self) -> list[Entry]:
        """Every ticket, oldest first."""
        query = sa.select(_tickets, *(_gists.c[name] for name in rows.GIST_FIELDS))
        query = query.outerjoin_from(_tickets, _gists, _gists.c.ticket_key == _tickets.c.ticket_key)
        return [rows.entry(row) for row in self._rows(query.order_by(*_OLDEST_FIRST))]

    def find(self, origin: str, id: str) -> UUID | None:
        query = sa.select(_tickets.c.ticket_key).where(_tickets.c.origin == origin, _tickets.c.id == id)
        key: UUID | None = self.connection.scalar(query)
        return key

    def distilled_by(self, key: UUID) -> str | None:
        query = sa.select(_tickets.c.distilled_by).where(_tickets.c.ticket_key == key)
        models: str | None = self.connection.scalar(query)
        return models

    def ticket(self, key: UUID) -> Ticket:
        [ticket] = self._rows(sa.select(_tickets).where(_tickets.c.ticket_key == key))
        messages = sa.select(_messages).where(_messages.c.ticket_key == key).order_by(_messages.c.position)
        return rows.ticket(ticket, self._rows(messages))

    def facts(self) -> list[Fact]:
        return [rows.fact(row, self.customer) for row in self._rows(_FACTS)]

    def attempts(self, key: UUID) -> list[Attempt]:
        query = _ATTEMPTS.where(_attempts.c.ticket_key == key)
        return [rows.attempt(row, self.customer) for row in self._rows(query)]

    def failures(self) -> list[Attempt]:
        query = _ATTEMPTS.where(_attempts.c.outcome == "failed")
        return [rows.attempt(row, self.customer) for row in self._rows(query)]

    def add(self, ticket: Ticket) -> UUID:
        """Store a new ticket, marked as pending."""
        key = uuid4()
        self._insert(_tickets, key, [_ticket_row(ticket)])
        self._insert(_messages, key, rows.of_messages(ticket))
        return key

    def replace(self, key: UUID, old: Ticket, new: Ticket) -> None:
        """Store a ticket's new state, marked as pending. What quoted a message that changed is gone at once."""
        standing = {(message.id, message.role, message.text) for message in new.messages}
        changed = [m.id for m in old.messages if (m.id, m.role, m.text) not in standing]
        self._delete(_facts, key, _facts.c.source_message.in_(changed))
        self._delete(
            _attempts,
            key,
            _attempts.c.source_message.in_(changed) | _attempts.c.evidence_message.in_(changed),
        )
        if changed or old.subject != new.subject:
            self._delete(_gists, key)
        self._delete(_messages, key)
        self._insert(_messages, key, rows.of_messages(new))
        self._update(key, {**_ticket_row(new), "distilled_by": None})

    def learn(self, key: UUID, digest: str, observed: Observations, gist: Gist, models: str) -> bool:
        """Replace what is known from a ticket, unless it has changed since it had this digest."""
        if self.connection.scalar(sa.select(_tickets.c.digest).where(_tickets.c.ticket_key == key)) != digest:
            return False
        for view, new in (
            (_facts, rows.of_facts(observed.facts)),
            (_attempts, rows.of_attempts(observed.attempts)),
            (_gists, [asdict(gist)]),
        ):
            self._delete(view, key)
            self._insert(view, key, new)
        self._update(key, {"distilled_by": models})
        return True

    @cached_property
    def _customer_key(self) -> UUID:
        key: UUID | None = self.connection.scalar(sa.select(_customers.c.customer_key))
        if key is None:
            key = uuid4()
            self.connection.execute(_customers.insert(), {"customer_key": key, "id": self.customer})
        return key

    def _rows(self, query: sa.Select[Any]) -> Sequence[sa.RowMapping]:
        return self.connection.execute(query).mappings().all()

    def _insert(self, view: sa.TableClause, key: UUID, new: list[rows.Values]) -> None:
        if new:
            keys = {"customer_key": self._customer_key, "ticket_key": key}
            self.connection.execute(view.insert(), [keys | row for row in new])

    def _update(self, key: UUID, values: rows.Values) -> None:
        self.connection.execute(_tickets.update().where(_tickets.c.ticket_key == key).values(values))

    def _delete(self, view: sa.TableClause, key: UUID, *conditions: sa.ColumnElement[bool]) -> None:
        self.connection.execute(view.delete().where(view.c.ticket_key == key, *conditions))


def _ticket_row(ticket: Ticket) -> rows.Values:
    return rows.of_ticket(ticket) | {"stored_at": datetime.now(UTC)}
