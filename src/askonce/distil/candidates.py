"""What a model proposes. None of it is believed before `validation` has checked it."""

from dataclasses import dataclass

from askonce.domain.observations import Outcome
from askonce.domain.vocabulary import RequestKind


@dataclass(frozen=True)
class Quote:
    position: int
    """The message's place in its ticket."""
    text: str


@dataclass(frozen=True)
class StepCandidate:
    step: str
    outcome: Outcome
    source: Quote
    evidence: Quote | None = None


@dataclass(frozen=True)
class FactCandidate:
    predicate: str
    value: str
    source: Quote


@dataclass(frozen=True)
class Candidates:
    steps: list[StepCandidate]
    facts: list[FactCandidate]
    kind: RequestKind = "general"
    vague: bool = False
