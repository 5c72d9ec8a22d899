"""Reads the value that follows a label."""

import re
from typing import NamedTuple

from askonce.intake.redaction.rule import Match, Span
from askonce.intake.redaction.shapes import JUDGED
from askonce.intake.redaction.words import is_ordinary

# White space that stays on its line. Mail from HTML is full of no-break spaces.
GAP = r"[^\S\r\n]{1,40}+"
MAYBE_GAP = r"[^\S\r\n]{0,40}+"

VALUE = r"""
    (?P<value>
        (?P<quoted> \\" [^"\n]{0,300}?\\"                   # JSON inside a JSON string
          | (?: " (?:[^"\\\n]|\\.){0,300}+ " | ' [^'\n]{0,300}+ ' | ` [^`\n]{1,300}+ `
              | [“„] [^“”\n]{0,300}+ [”“] | ‘ [^’\n]{0,300}+ ’ | « [^»\n]{0,300}+ » ) (?!\w) )
      | \S++ )
"""

_CLAUSE_END = re.compile(
    r"""
    ["')\]]* (?: [^\S\n]* (?: \n | \Z | [.,;!)(] | [-–—]\s )
               | \s (?: and|but|if|so|because|since|which|though|although|btw|lol|please|thanks
                      | now|today|yesterday|(?:this|last)\ (?:morning|night|week) ) \b )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}


class Value(NamedTuple):
    """A possible secret, without its quotes or the punctuation of the sentence around it."""

    source: str
    start: int
    end: int
    quoted: bool

    @property
    def text(self) -> str:
        return self.source[self.start : min(self.end, self.start + JUDGED)]

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def ends_clause(self) -> bool:
        return self.text.endswith("!") or bool(_CLAUSE_END.match(self.source, self.end, self.end + 40))


def read_value(match: Match) -> Value:
    """The value that the pattern `VALUE` matched."""
    source, (start, end) = match.string, match.span("value")
    if match["quoted"]:
        quote = 2 if source[start] == "\\" else 1
        return Value(source, start + quote, end - quote, quoted=True)
    return read_bare(source, start, end)


def read_bare(source: str, start: int, end: int) -> Value:
    """The unquoted value in `source[start:end]`."""
    if source.startswith("**", start) and (bold := re.match(r"\*\*([^*]+)\*\*", source[start:end])):
        start, end = start + 2, start + bold.end(1)
    text = source[start:end].lstrip("\"'`“‘(")
    start = end - len(text)
    unopened = "".join(closer for closer, opener in _CLOSERS.items() if opener not in text)
    text = text.rstrip("\"'),").removesuffix("\\n") if "\\n" in text[-6:] else text  # an escaped line end
    text = text.rstrip(".,;:?\"'`”’…" + unopened)
    # "!" often ends a password, but after a word such as "wrong" it ends the sentence.
    if is_ordinary(word := text.rstrip("!?.")):
        text = word
    return Value(source, start, start + len(text), quoted=False)
