"""What a set of attempts adds up to. The last word on a step decides: a fix that stopped working has failed."""

from collections.abc import Iterable, Sequence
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


def standing(attempts: Iterable[Attempt], steps: Steps) -> Standing:
    # A result outranks a suggestion, even a later one: to suggest a step again does not undo its failure.
    decisive_first = sorted(
        reversed(list(attempts)),
        key=lambda a: (a.outcome != "suggested", a.last_word.order, a.last_word.position),
        reverse=True,
    )
    kept: list[Attempt] = []
    for attempt in decisive_first:
        if not any(_overrules(later, attempt, steps) for later in kept):
            kept.append(attempt)
    return Standing.of(kept)


def _overrules(later: Attempt, earlier: Attempt, steps: Steps) -> bool:
    one_ticket = (later.source.origin, later.source.ticket) == (earlier.source.origin, earlier.source.ticket)
    if one_ticket and later.outcome == "worked" and earlier.outcome == "failed":
        # The model read both together and told them apart, and a warning costs less than a repeated dead end.
        return later.step.casefold() == earlier.step.casefold()
    return steps.same(later.step, earlier.step)
