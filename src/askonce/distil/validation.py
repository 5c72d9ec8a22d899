"""The rules that hold whichever model proposed a candidate. Each is judged alone, so one bad one costs no other."""

from askonce.distil.assertion import is_only_expected, is_quoted, is_ruled_out
from askonce.distil.candidates import Candidates, FactCandidate, Quote, StepCandidate
from askonce.domain.observations import Attempt, Fact, Observations, Source
from askonce.domain.records import fingerprint
from askonce.domain.tickets import Role, Ticket
from askonce.domain.vocabulary import PREDICATES
from askonce.intake.redaction import PLACEHOLDER

LONGEST_VALUE = 200
LONGEST_QUOTE = 1_000


def validate(ticket: Ticket, candidates: Candidates, *, is_issue: bool = False) -> Observations:
    """The candidates that the ticket bears out. An issue is no stored ticket, so its sources name none."""
    checker = _Checker(ticket, is_issue)
    facts = {fact.id: fact for candidate in candidates.facts if (fact := checker.fact(candidate))}
    attempts = {attempt.id: attempt for candidate in candidates.steps if (attempt := checker.attempt(candidate))}
    return Observations(tuple(facts.values()), tuple(attempts.values()), candidates.kind, candidates.vague)


class _Checker:
    def __init__(self, ticket: Ticket, is_issue: bool) -> None:
        self._ticket, self._times = ticket, ticket.times()
        self._ticket_id = None if is_issue else ticket.id
        self._origin = None if is_issue else ticket.origin

    def fact(self, candidate: FactCandidate) -> Fact | None:
        source, predicate = self._own_words(candidate.source), PREDICATES.get(candidate.predicate)
        value = " ".join(candidate.value.split())
        if not source or not predicate or not _says_something(value) or len(value) > LONGEST_VALUE:
            return None
        if candidate.predicate != "product_version" and not any(map(str.isalpha, value)):
            return None  # the "10" of "Windows 10"
        if value not in (predicate.values or " ".join(source.quote.split())) or _touches_a_secret(value, source.quote):
            return None
        return Fact(
            id=self._id("fact", source, candidate.predicate, value),
            customer=self._ticket.customer.id,
            predicate=candidate.predicate,
            value=value,
            source=source,
            valid_from=source.at,
        )

    def attempt(self, candidate: StepCandidate) -> Attempt | None:
        source = self._source(candidate.source, "customer", "agent")
        if not source or not _says_something(candidate.step):
            return None
        evidence = candidate.evidence and self._own_words(candidate.evidence)
        if candidate.outcome == "suggested" or (
            evidence and (evidence.position < source.position or is_only_expected(evidence.quote))
        ):
            evidence = None
        if not evidence and is_ruled_out(source.quote, self._ticket.messages[source.position].text):
            return None
        return Attempt(
            id=self._id("attempt", source),
            customer=self._ticket.customer.id,
            step=candidate.step,
            # Only the customer's words establish an outcome. Without them the step was merely suggested.
            outcome=candidate.outcome if evidence else "suggested",
            source=source,
            evidence=evidence,
        )

    def _own_words(self, quote: Quote) -> Source | None:
        source = self._source(quote, "customer")
        return None if not source or is_quoted(quote.text, self._ticket.messages[quote.position].text) else source

    def _source(self, quote: Quote, *roles: Role) -> Source | None:
        if not 0 <= quote.position < len(self._ticket.messages) or len(quote.text) > LONGEST_QUOTE:
            return None
        message = self._ticket.messages[quote.position]
        if message.role not in roles or not quote.text.strip() or quote.text not in message.text:
            return None
        return Source(
            ticket=self._ticket_id,
            origin=self._origin,
            message=message.id,
            quote=quote.text,
            at=self._times[quote.position],
            position=quote.position,
        )

    def _id(self, kind: str, source: Source, *claim: str) -> str:
        place = (self._ticket.customer.id, source.origin, source.ticket, source.message, source.quote)
        return f"{kind}_{fingerprint(*place, *claim)}"


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text.replace(PLACEHOLDER, "")))


def _touches_a_secret(value: str, quote: str) -> bool:
    return PLACEHOLDER in quote and PLACEHOLDER.strip("[]") in value
