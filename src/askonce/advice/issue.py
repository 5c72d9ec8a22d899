"""The new issue, read as a ticket of one message that is never stored."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from askonce.distiller import Distiller
from askonce.domain.errors import InvalidInput
from askonce.domain.observations import Observations
from askonce.domain.records import Text, validated
from askonce.domain.tickets import Ticket, parse_ticket
from askonce.intake.tickets import redact_ticket

_TEXT: TypeAdapter[str] = TypeAdapter(Text)


@dataclass(frozen=True)
class Issue:
    ticket: Ticket
    observed: Observations
    as_of: datetime | None

    @property
    def text(self) -> str:
        return self.ticket.messages[0].text


def read_issue(customer: str, text: str, as_of: datetime | None, distiller: Distiller) -> Issue:
    text = validated(_TEXT, text, "the issue")
    if not text.strip():
        raise InvalidInput("the issue is empty: give the customer's words")
    ticket = parse_ticket({"id": "issue", "customer": customer, "messages": [{"role": "customer", "text": text}]})
    ticket, _ = redact_ticket(ticket)
    return Issue(ticket, distiller.observe(ticket, is_issue=True), as_of)
