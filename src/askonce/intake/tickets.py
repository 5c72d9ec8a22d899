"""A ticket with its secrets removed. Nothing downstream ever sees another kind."""

from typing import TypeVar

from askonce.domain.records import Record
from askonce.domain.tickets import Ticket
from askonce.intake.redaction import redact

R = TypeVar("R", bound=Record)
_KEPT = {"id", "origin", "role", "status"}


def redact_ticket(ticket: Ticket) -> tuple[Ticket, int]:
    """The ticket without secrets, and how many it had. Every text but the ids is cleaned, so a new field is too."""
    secrets = 0

    def cleaned(value: object) -> object:
        nonlocal secrets
        if isinstance(value, str):
            redacted = redact(value)
            secrets += redacted.secrets
            return redacted.text
        if isinstance(value, tuple):
            return tuple(map(cleaned, value))
        return copy(value) if isinstance(value, Record) else value

    def copy(record: R) -> R:
        return record.model_copy(update={name: cleaned(value) for name, value in record if name not in _KEPT})

    return copy(ticket), secrets
