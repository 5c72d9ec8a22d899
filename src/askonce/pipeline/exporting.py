"""One customer's memory as plain records, each with a `type`."""

from collections.abc import Iterator
from typing import Any

from askonce.knowledge.accounts import account_of
from askonce.knowledge.facts import with_validity
from askonce.store.customer import CustomerStore


def records_of(store: CustomerStore) -> Iterator[dict[str, Any]]:
    if not (entries := store.index()):
        return
    yield {"type": "customer", **account_of(store.customer, entries).model_dump()}
    for entry in entries:
        ticket = store.ticket(entry.key).model_dump(mode="json")
        messages, account = ticket.pop("messages"), ticket.pop("customer")
        yield {
            "type": "ticket",
            **ticket,
            "customer": store.customer,
            "account": account,
            "pending": entry.pending,
        }
        place = {"customer": store.customer, "origin": entry.origin, "ticket": entry.id}
        yield from ({"type": "message", **place, **message} for message in messages)
        yield from (attempt.model_dump(mode="json") for attempt in store.attempts(entry.key))
    yield from (fact.model_dump(mode="json") for fact in with_validity(store.facts()))
