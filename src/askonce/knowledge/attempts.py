"""What a set of attempts adds up to. The last word on a step decides: a fix that stopped working has failed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from askonce.domain.observations import Attempt
from askonce.knowledge.steps import Steps


@dataclass(frozen=True)
class Standing:
    """One attempt for each step, the latest first."""

    worked: list[Attempt]
    failed: list[Attempt]
    suggested: list[Attempt]

    @classmethod
    def of(cls, distinct: Sequence[Attempt]) -> Self:
        return cls(*([a for a in distinct if a.outcome == o] for o in ("worked", "failed", "suggested")))


def standing(attempts: Sequence[Attempt], steps: Steps) -> Standing:
    """`attempts` come ticket by ticket, oldest first, which orders those that have no dates."""
    tickets = {_ticket(attempt): place for place, attempt in enumerate(attempts)}
    # A result outranks a suggestion, even a later one: to suggest a step again does not undo its failure.
    decisive_first = sorted(
        attempts,
        key=lambda a: (a.outcome != "suggested", a.last_word.order, tickets[_ticket(a)], a.last_word.position),
        reverse=True,
    )
    kept: list[Attempt] = []
    for attempt in decisive_first:
        if not any(_overrules(later, attempt, steps) for later in kept):
            kept.append(attempt)
    return Standing.of(kept)


def _overrules(later: Attempt, earlier: Attempt, steps: Steps) -> bool:
    if _ticket(later) == _ticket(earlier) and later.outcome == "worked" and earlier.outcome == "failed":
        # The model read both together and told them apart, and a warning costs less than a repeated dead end.
        return later.step.casefold() == earlier.step.casefold()
    return steps.same(later.step, earlier.step)


def _ticket(attempt: Attempt) -> tuple[str | None, str | None]:
    return attempt.source.origin, attempt.source.ticket
