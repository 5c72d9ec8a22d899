"""Put together what the issue says and what memory adds. Where they differ, the issue wins."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from askonce.advice.cases import case_of
from askonce.advice.history import History
from askonce.advice.issue import Issue
from askonce.distiller import Distiller
from askonce.domain.brief import Case, Findings, MemoryState
from askonce.domain.observations import Attempt, Fact
from askonce.domain.search import Background, Gist
from askonce.domain.tickets import Account
from askonce.domain.vocabulary import NEEDED, Style
from askonce.knowledge.attempts import Standing, standing
from askonce.knowledge.facts import current
from askonce.knowledge.steps import Steps
from askonce.recall.complaints import telling_terms
from askonce.recall.ranking import rank

_MOST_UNANSWERED = 3


@dataclass(frozen=True)
class Recalled:
    """What memory gave, or why it gave nothing."""

    state: MemoryState
    error: str | None = None
    account: Account | None = None
    tickets: int = 0
    pending: int = 0
    facts: Sequence[Fact] = ()
    cases: list[Case] = field(default_factory=list)
    guess: Case | None = None
    left_off: Case | None = None
    attempts: Standing | None = None
    """Those of the cases and of the issue together."""


def recall(issue: Issue, history: History, background: Background, distiller: Distiller) -> Recalled:
    gist = distiller.gist(issue.ticket, issue.observed)
    ranking, steps = rank(gist, history.gists(), background), Steps(distiller.embedder.embed)
    cases = {match.index: case_of(history.ticket(match.index), match, issue.text) for match in ranking.cases}
    # A guess lends no steps: they may belong to another problem altogether.
    guess = case_of(history.ticket(ranking.guess.index), ranking.guess, issue.text) if ranking.guess else None
    attempts = [attempt for place in sorted(cases) for attempt in history.attempts(place)]
    if fixes := [attempt for attempt in attempts if attempt.outcome == "worked"]:
        attempts += _relapses(fixes, gist, history, cases, steps)
    facts = history.facts()
    return Recalled(
        state="retrieved" if cases or guess or facts else "empty",
        account=history.account,
        tickets=history.tickets,
        pending=history.pending,
        facts=facts,
        cases=list(cases.values()),
        guess=guess,
        left_off=cases[max(cases)] if cases else None,
        attempts=standing([*attempts, *issue.observed.attempts], steps),
    )


def _relapses(
    fixes: list[Attempt], issue: Gist, history: History, cases: Collection[int], steps: Steps
) -> Iterator[Attempt]:
    """Reports that one of these fixes failed, made in passing on a later ticket about something else."""
    for place, attempt in history.failures():
        if place > min(cases) and place not in cases and any(steps.same(attempt.step, fix.step) for fix in fixes):
            report = history.ticket(place).messages[attempt.last_word.position].text
            # A restart that did not cure another problem says nothing of this one.
            if {*telling_terms(report)} & issue.terms.keys() - {*telling_terms(attempt.step)}:
                yield attempt


def findings_of(issue: Issue, recalled: Recalled) -> Findings:
    account = recalled.account or issue.ticket.customer
    facts = current([*recalled.facts, *issue.observed.facts])
    known = {fact.predicate for fact in facts} | ({"sla_tier"} if account.tier else set())
    attempts = recalled.attempts or Standing.of(issue.observed.attempts)
    return Findings(
        customer=account.id,
        issue=issue.text,
        as_of=issue.as_of,
        kind=issue.observed.kind,
        vague=issue.observed.vague,
        account=account,
        memory=recalled.state,
        memory_error=recalled.error,
        tickets=recalled.tickets,
        pending=recalled.pending,
        cases=recalled.cases,
        guess=recalled.guess,
        left_off=recalled.left_off,
        facts=facts,
        missing=[predicate for predicate in NEEDED[issue.observed.kind] if predicate not in known],
        failed=attempts.failed,
        worked=attempts.worked,
        unanswered=_unanswered(recalled.left_off, attempts),
        shared=[],
        style=_style(facts),
    )


def _unanswered(case: Case | None, attempts: Standing) -> list[Attempt]:
    """Advice on that ticket that came after the last result reported on it."""
    if not case:
        return []
    results = [a.last_word.position for a in [*attempts.worked, *attempts.failed] if case.holds(a.source)]
    if any(case.holds(attempt.source) for attempt in attempts.worked) and case.status in ("solved", "closed"):
        return []
    # Position 0 is the customer's own account of the problem, not advice.
    waiting = [a for a in attempts.suggested if case.holds(a.source) and a.source.position > max([0, *results])]
    return waiting[:_MOST_UNANSWERED][::-1]


def _style(facts: Sequence[Fact]) -> Style | None:
    return next((cast(Style, fact.value) for fact in facts if fact.predicate == "style"), None)
