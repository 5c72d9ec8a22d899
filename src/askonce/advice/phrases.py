"""Small pieces of English, and a text that keeps count of the memories it uses."""

from collections.abc import Sequence
from datetime import datetime

from askonce.distil.wording import is_instruction
from askonce.domain.brief import Cited
from askonce.domain.observations import Attempt, Fact
from askonce.domain.times import spoken


class Citing:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._ids: dict[str, None] = {}

    def add(self, text: str, *used: Fact | Attempt) -> None:
        self._parts.append(text)
        self._ids |= dict.fromkeys(record.id for record in used)

    def joined(self, separator: str) -> Cited:
        return Cited(text=separator.join(filter(None, self._parts)), cites=list(self._ids))


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    *rest, last = items
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def on(moment: datetime | None, otherwise: str = "earlier") -> str:
    return f"on {spoken(moment)}" if moment else otherwise


def as_action(step: str) -> str:
    """The step, fit to follow "to"."""
    return step[0].lower() + step[1:] if is_instruction(step) else f"try “{step}”"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
