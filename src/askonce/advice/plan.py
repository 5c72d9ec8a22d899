"""What to do about the findings. The recommendation and the draft both word this, so they cannot disagree."""

from dataclasses import dataclass

from askonce.advice.retried import is_outgrown, may_have_retried
from askonce.domain.brief import Case, Findings
from askonce.domain.observations import Attempt, Fact
from askonce.domain.vocabulary import NEEDED
from askonce.knowledge.steps import is_named_in

_MOST_VALUES = 3
_CLOSE_MATCH = 0.35


@dataclass(frozen=True)
class Plan:
    case: Case | None
    """The earlier ticket to speak of."""
    is_close: bool
    """Whether that ticket matches well enough to be taken for the same problem."""
    remedy: Attempt | None
    """What worked before, to lead with."""
    perhaps_retried: Attempt | None
    """What worked before, where the issue hints that it has been tried again."""
    dead_ends: list[Attempt]
    """What failed before."""
    just_tried: list[Attempt]
    """What the issue says has failed."""
    to_follow_up: list[Attempt]
    """Advice after which the customer never wrote again."""
    to_confirm: list[Fact]
    """Remembered facts that this request needs."""
    account_tier: str | None
    """The account's tier, where this request needs it."""


def plan_for(findings: Findings) -> Plan:
    cases = findings.cases
    # The closest ticket's fix comes first, not the latest's.
    worked = [
        (a, case) for case in cases for a in findings.worked if case.holds(a.source) and not is_outgrown(a, findings)
    ]
    named = [attempt for attempt, case in worked if may_have_retried(attempt, case, findings)]
    remedy = next((attempt for attempt, _ in worked if attempt not in named), None)
    lead = remedy or next(iter(named), None)
    stated = {fact.predicate for fact in findings.facts if not fact.source.ticket}
    wanted = [predicate for predicate in NEEDED[findings.kind] if predicate not in stated]
    account_tier = findings.account.tier if "sla_tier" in wanted else None
    last_words = findings.left_off and findings.left_off.last_words
    case = next(case for case in cases if case.holds(lead.source)) if lead else findings.left_off
    return Plan(
        case=case,
        is_close=bool(case and (case.code or case.score >= _CLOSE_MATCH)),
        remedy=remedy,
        perhaps_retried=None if remedy else lead,
        dead_ends=[attempt for attempt in findings.failed if attempt.source.ticket],
        just_tried=[attempt for attempt in findings.failed if not attempt.source.ticket],
        to_follow_up=[
            attempt
            for attempt in findings.unanswered
            # A later reply may report a failure that the model missed.
            if last_words
            and attempt.source.position > last_words.position
            and not is_named_in(attempt.step, findings.issue)
        ],
        to_confirm=[
            fact
            for predicate in wanted
            if not (predicate == "sla_tier" and account_tier)
            for fact in _values(predicate, findings)[:_MOST_VALUES]
        ],
        account_tier=account_tier,
    )


def _values(predicate: str, findings: Findings) -> list[Fact]:
    """First those that the issue names, then those from the ticket that it is about, then the latest."""
    about = findings.left_off or findings.guess
    return sorted(
        (fact for fact in findings.facts if fact.predicate == predicate),
        key=lambda f: (f.value.casefold() not in findings.issue.casefold(), not (about and about.holds(f.source))),
    )
