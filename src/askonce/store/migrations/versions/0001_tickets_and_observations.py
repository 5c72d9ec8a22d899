"""Customers, their tickets, what is learned from them, and the search index."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from askonce.store.columns import Embedding

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "customers",
        *_required(sa.Uuid(), "customer_key"),
        *_required(sa.Text(), "id"),
        sa.PrimaryKeyConstraint("customer_key", name="customers_pk"),
        sa.UniqueConstraint("id", name="customers_id_uq"),
    )
    op.create_table(
        "tickets",
        *_required(sa.Uuid(), "customer_key", "ticket_key"),
        *_required(sa.Text(), "origin", "id", "subject", "status", "digest"),
        *_required(sa.JSON(), "account"),
        *_required(sa.DateTime(), "stored_at"),
        *_optional(sa.Text(), "category", "priority", "url", "distilled_by"),
        *_optional(sa.DateTime(), "started_at", "last_at"),
        sa.PrimaryKeyConstraint("customer_key", "ticket_key", name="tickets_pk"),
        sa.ForeignKeyConstraint(["customer_key"], ["customers.customer_key"], name="tickets_customer_key_fk"),
        sa.UniqueConstraint("customer_key", "origin", "id", name="tickets_customer_key_origin_id_uq"),
    )
    _create_of_ticket(
        "messages",
        *_required(sa.Text(), "id", "role", "text"),
        *_required(sa.Integer(), "position"),
        *_required(sa.JSON(), "attachments"),
        *_optional(sa.Text(), "author"),
        *_optional(sa.DateTime(), "at", "said_at"),
    )
    _create_of_ticket(
        "facts",
        *_required(sa.Text(), "id", "predicate", "value", "source_message", "source_quote"),
        *_required(sa.Integer(), "rank"),
        _quoting("facts", "source_message"),
    )
    _create_of_ticket(
        "attempts",
        *_required(sa.Text(), "id", "step", "outcome", "source_message", "source_quote"),
        *_required(sa.Integer(), "rank"),
        *_optional(sa.Text(), "evidence_message", "evidence_quote"),
        _quoting("attempts", "source_message"),
        _quoting("attempts", "evidence_message"),
    )
    _create_of_ticket(
        "gists",
        *_required(Embedding(), "vector"),
        *_required(sa.JSON(), "terms", "codes", "identifiers"),
        *_required(sa.Text(), "kind", "model"),
        *_required(sa.Boolean(), "vague"),
        key=(),
    )
    op.create_table(
        "backgrounds",
        *_required(sa.Text(), "model"),
        *_required(sa.Integer(), "tickets", "sampled"),
        *_required(Embedding(), "centre"),
        *_required(sa.JSON(), "frequencies"),
        *_required(sa.Double(), "gate"),
        sa.PrimaryKeyConstraint("model", name="backgrounds_pk"),
    )


def _required(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _create_of_ticket(table: str, *parts: sa.schema.SchemaItem, key: tuple[str, ...] = ("id",)) -> None:
    ticket = ["customer_key", "ticket_key"]
    op.create_table(
        table,
        *_required(sa.Uuid(), *ticket),
        *parts,
        sa.PrimaryKeyConstraint(*ticket, *key, name=f"{table}_pk"),
        sa.ForeignKeyConstraint(ticket, [f"tickets.{c}" for c in ticket], name=f"{table}_customer_key_ticket_key_fk"),
    )


def _quoting(table: str, column: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["customer_key", "ticket_key", column],
        ["messages.customer_key", "messages.ticket_key", "messages.id"],
        name=f"{table}_customer_key_ticket_key_{column}_fk",
        deferrable=True,
        initially="DEFERRED",
    )
