"""One customer's memory as it stood at some moment."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from askonce.distiller import Distiller
from askonce.domain.observations import Attempt, Fact, Observations
from askonce.domain.search import Entry, Gist
from askonce.domain.tickets import Ticket
from askonce.knowledge.accounts import account_of
from askonce.store.customer import CustomerStore

_Observation = TypeVar("_Observation", Fact, Attempt)


@dataclass(frozen=True)
class _Reading:
    observed: Observations
    gist: Gist


class History:
    def __init__(self, store: CustomerStore, distiller: Distiller, as_of: datetime | None) -> None:
        self._store, self._distiller, self._as_of = store, distiller, as_of
        entries = [entry for entry in store.index() if not self._is_later(entry.started_at)]
        self.account = account_of(store.customer, entries)
        self.tickets = len(entries)
        self.pending = sum(entry.pending for entry in entries)
        self._entries = entries
        self._searchable = [entry for entry in entries if entry.gist]
        # What was learned from a whole ticket knows how it ended, so one that went on is read again up to then.
        self._reread: dict[UUID, _Reading] = {
            entry.key: self._read(entry) for entry in self._searchable if self._is_later(entry.last_at)
        }

    def gists(self) -> list[Gist]:
        """Of the tickets that can be searched, oldest first. `ticket` and `attempts` take a place in this list."""
        return list(map(self._gist, self._searchable))

    def ticket(self, place: int) -> Ticket:
        return self._ticket(self._searchable[place])

    def attempts(self, place: int) -> list[Attempt]:
        key = self._searchable[place].key
        return list(self._reread[key].observed.attempts) if key in self._reread else self._store.attempts(key)

    def failures(self) -> list[tuple[int, Attempt]]:
        """Every failed attempt with its ticket's place, oldest ticket first."""
        places: dict[object, int] = {(e.origin, e.id): place for place, e in enumerate(self._searchable)}
        reread = (a for reading in self._reread.values() for a in reading.observed.attempts if a.outcome == "failed")
        found = [*self._of_whole_tickets(self._store.failures()), *reread]
        placed = [(places[ticket], a) for a in found if (ticket := (a.source.origin, a.source.ticket)) in places]
        return sorted(placed, key=lambda pair: pair[0])

    def facts(self) -> list[Fact]:
        reread = (fact for reading in self._reread.values() for fact in reading.observed.facts)
        return [*self._of_whole_tickets(self._store.facts()), *reread]

    def _of_whole_tickets(self, stored: list[_Observation]) -> list[_Observation]:
        whole = {(entry.origin, entry.id) for entry in self._entries if not self._is_later(entry.last_at)}
        return [found for found in stored if (found.source.origin, found.source.ticket) in whole]

    def _gist(self, entry: Entry) -> Gist:
        if entry.key in self._reread:
            return self._reread[entry.key].gist
        if entry.gist and entry.gist.model == self._distiller.embedder.signature:
            return entry.gist
        return self._read(entry).gist  # the embedding model was changed, and nothing imported since

    def _read(self, entry: Entry) -> _Reading:
        ticket = self._ticket(entry)
        observed = self._distiller.observe(ticket)
        return _Reading(observed, self._distiller.gist(ticket, observed))

    def _ticket(self, entry: Entry) -> Ticket:
        ticket = self._store.ticket(entry.key)
        return ticket.until(self._as_of) if self._as_of else ticket

    def _is_later(self, moment: datetime | None) -> bool:
        return bool(moment and self._as_of and moment > self._as_of)
