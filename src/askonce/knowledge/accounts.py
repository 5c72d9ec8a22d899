"""The account's record, from what each ticket said of it."""

from collections.abc import Iterable
from functools import reduce

from askonce.domain.search import Entry
from askonce.domain.tickets import Account


def account_of(customer: str, tickets: Iterable[Entry]) -> Account:
    """Each field as the latest ticket to give it has it. `tickets` come oldest first."""
    return reduce(Account.updated, (entry.account for entry in tickets), Account(id=customer))
