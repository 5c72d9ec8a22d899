"""Which statements still hold. Time is the message's, so an undated statement never replaces a dated one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from askonce.domain.observations import Fact
from askonce.domain.vocabulary import PREDICATES

_FILLER = {"a", "an", "the", "my", "our", "v", "ver", "version", "ms", "microsoft"}
_SHORT_FOR = {"win": "windows", "w": "windows", "macos": "mac", "osx": "mac"}


def with_validity(statements: Iterable[Fact]) -> list[Fact]:
    """Every statement, closed at the time when a later one contradicted it."""
    closed = []
    for eras in _eras_by_predicate(statements):
        for era, following in zip(eras, [*eras[1:], None], strict=True):
            end = following[0].valid_from if following and not PREDICATES[era[0].predicate].many else None
            closed += [fact.model_copy(update={"valid_to": end}) for fact in era]
    return closed


def current(statements: Iterable[Fact]) -> list[Fact]:
    """One statement for each thing that holds: by predicate, and the latest first."""
    holding = []
    for eras in _eras_by_predicate(statements):
        standing = eras if PREDICATES[eras[0][0].predicate].many else eras[-1:]
        holding += sorted(map(_fullest, standing), key=lambda fact: fact.source.order, reverse=True)
    return holding


def _eras_by_predicate(statements: Iterable[Fact]) -> Iterator[list[list[Fact]]]:
    """Each predicate's statements, oldest first, grouped with those that say the same."""
    found: defaultdict[str, list[list[Fact]]] = defaultdict(list)
    for fact in sorted(statements, key=lambda fact: fact.source.order):
        eras = found[fact.predicate]
        still_open = eras if PREDICATES[fact.predicate].many else eras[-1:]
        if same := next((era for era in still_open if _agree(_fullest(era), fact)), None):
            same.append(fact)
        else:
            eras.append([fact])
    return (found[predicate] for predicate in PREDICATES if predicate in found)


def _fullest(era: list[Fact]) -> Fact:
    """The latest of the most exact: a passing "Windows" does not cost us "Windows 11"."""

    def exactness(fact: Fact) -> tuple[int, bool, int]:
        words = _words(fact.value)
        numbers = sum(map(str.isdigit, words))
        # An issue that gives the version has said enough, and must not be asked to confirm it.
        return numbers, bool(numbers and not fact.source.ticket), len(words)

    return max(reversed(era), key=exactness)


def _agree(one: Fact, other: Fact) -> bool:
    """Whether one value begins with the other, as "128.4" does with "128"."""
    return all(a == b for a, b in zip(_words(one.value), _words(other.value), strict=False))


def _words(value: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+", value.casefold())
    return [_SHORT_FOR.get(word, word) for word in words if word not in _FILLER] or words
