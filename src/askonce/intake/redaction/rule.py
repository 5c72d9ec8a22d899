"""A rule: a pattern that proposes a secret, and a judge that accepts or rejects it.

Patterns must run in linear time: every repeat is bounded, or nothing after it can fail, or a look-behind
keeps the pattern from starting again inside the run that it has just read.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

Span = tuple[int, int]
Match = re.Match[str]
Judge = Callable[[Match], Sequence[Span]]

# How much of a rejected match is read again. The bound keeps a run of rejections linear.
_REREAD = 120


def always(match: Match) -> list[Span]:
    """The judge for patterns that need no second opinion."""
    return [match.span("secret")]


def when(test: Callable[[str], object]) -> Judge:
    """A judge that looks at the group `secret` alone."""
    return lambda match: [match.span("secret")] if test(match["secret"]) else []


def before(match: Match, length: int) -> str:
    """The text that leads up to a match, in lower case."""
    return match.string[max(0, match.start() - length) : match.start()].lower()


class Rule:
    """Finds one kind of secret. `cues` are lower-case strings; a text with none of them is skipped."""

    def __init__(self, name: str, cues: Sequence[str], pattern: str, judge: Judge = always) -> None:
        self.name = name
        self._cues = cues
        self._source = pattern
        self._judge = judge

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        # Compiled on first use: compiling them all would slow the start of every command.
        return re.compile(self._source, re.VERBOSE | re.IGNORECASE | re.MULTILINE)

    def is_cued(self, lowered: str) -> bool:
        return not self._cues or any(map(lowered.__contains__, self._cues))

    def find(self, text: str) -> Iterator[Span]:
        position = 0
        while match := self._pattern.search(text, position):
            spans = self._judge(match)
            yield from spans
            # A rejected match may have swallowed the label of a real secret.
            resume = spans[-1][1] if spans else match.end() - _REREAD
            position = max(resume, match.start() + 1)
