"""What is learned from a ticket. Each observation carries the words that it came from."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from askonce.domain.records import Record
from askonce.domain.times import LONG_AGO
from askonce.domain.vocabulary import RequestKind

Outcome = Literal["worked", "failed", "suggested"]
Trust = Literal["extracted", "confirmed"]


class Source(Record):
    ticket: str | None
    """None for the issue that a brief is about."""
    message: str
    quote: str
    origin: str | None = None
    at: datetime | None = None
    position: int = 0
    """The message's place in its ticket."""

    @property
    def order(self) -> tuple[bool, datetime]:
        """Sorts undated words first, then dated ones by time, and the present issue last."""
        return self.ticket is None, self.at or LONG_AGO


class Fact(Record):
    type: Literal["fact"] = "fact"
    id: str
    customer: str
    predicate: str
    value: str
    trust: Trust = "extracted"
    source: Source
    valid_from: datetime | None = None
    valid_to: datetime | None = None


class Attempt(Record):
    type: Literal["attempt"] = "attempt"
    id: str
    customer: str
    step: str
    outcome: Outcome
    trust: Trust = "extracted"
    source: Source
    evidence: Source | None = None

    @property
    def last_word(self) -> Source:
        return self.evidence or self.source


@dataclass(frozen=True)
class Observations:
    facts: tuple[Fact, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    kind: RequestKind = "general"
    vague: bool = False
    """Whether the opening leaves the problem unsaid, as "it is failing again" does."""
