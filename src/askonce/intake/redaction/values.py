"""Reads the value that follows a label, and says what it looks like."""

import re
from typing import NamedTuple

from askonce.intake.redaction.rule import Match, Span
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

_STAND_IN = re.compile(
    r"""
      [*•●.…_?\#x-]*                                        # masked
    | \$\{.* | \$\(.* | \{\{.* | \#\{.* | %\(.* | <%.*      # templates
    | (?-i: \$[A-Z_]+ | \$[a-z_]+(?:[A-Z][a-z]+)* ) | \$\d | \$env:\w+ | %\w+% | %[sd]
    | <[a-z\s_/-]*>? | \[[a-z\s_-]*\]? | \{[a-z\s_-]*\}?    # <your password>
    | (?:your|insert|enter)[a-z\s_-]*(?:pass(?:word)?|pwd|key|token|secret|here)
    | null | none | nil | true | false | yes | no | undefined | redacted | removed | hidden | n/a
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CODE = re.compile(
    r"""
      [A-Za-z_][A-Za-z_.:>-]* (?: \( (?:$|[)"'] .*|[a-z_.]+[,)]?) | \[ ["'] .* )    # a call or a look-up
    | [A-Za-z_$]+ (?: (?:\.|->|::) [A-Za-z_]+ )+                                    # an attribute
    | [A-Z]+ (?:_[A-Z]+)+                                                           # a constant
    | (?: ~ | \.\.? )? (?: / [a-z_.][\w.-]{0,23} )+ /? | [A-Z]:\\.*                 # a path
    """,
    re.VERBOSE,
)
_TECHNICAL = re.compile(
    r"""
      v?\d+ (?:\.\d+)+ [\w+-]*                              # version, address
    | \d{1,4} [/-] \d\d? [/-] \d{1,4} | \d\d?:\d\d\S*       # date, time
    | 0x[\da-f]+ | \#\d+ | (?:e|err|error|http|aadsts|kb|rfc)[_-]?\d+
    | (?-i: [A-Z]{2,8}-\d[\d-]* | [A-Z]+(?:_[A-Z\d]+)+ )    # error code, order number
    | \d+ (?:[+-]\d*)? -? (?: %|x|st|nd|rd|th|[ap]m|[kmg]b|(?:char|character|digit|letter|bit|day|hour|time)s? )
    | \d{1,3}[+-]\d*
    | (?: [o0]auth|pop|imap|ipv|utf|sha|md|base|aes|rsa|tlsv?|sslv?|wpa|win|windows|office|[om]|argon|pbkdf|x )
      -? \d[\d.]{0,3} (?:-[a-z]+)?
    | 2fa | 2sv | 2-\w+ | 1password
    | \w+://.* | [\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,} | [\w-]+(?:\.[\w-]+)*\.(?:com|net|org|io|json|db|txt|html?)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]+(?:[\s'’/,.:;()…—–-]+[^\W\d_]+)*")
_CLAUSE_END = re.compile(
    r"""["')\]]*(?:[^\S\n]*(?:\n|\Z|[.,;!)(]|[-–—]\s)|\s(?:and|but|if|so|btw|now|though|please|thanks)\b)""",
    re.IGNORECASE,
)
_PIECES = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}
# No pattern above is tried on more than this much of a value, which keeps their cost constant.
_JUDGED = 128


class Value(NamedTuple):
    """A possible secret, without its quotes or the punctuation of the sentence around it."""

    source: str
    start: int
    end: int
    quoted: bool

    @property
    def text(self) -> str:
        return self.source[self.start : min(self.end, self.start + _JUDGED)]

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def ends_clause(self) -> bool:
        return _CLAUSE_END.match(self.source, self.end, self.end + 40) is not None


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
    text = text.rstrip(".,;:?\"'`”’…" + unopened)
    # "!" often ends a password, but after a word such as "wrong" it ends the sentence.
    if is_ordinary(word := text.rstrip("!?.")):
        text = word
    return Value(source, start, start + len(text), quoted=False)


def is_stand_in(text: str) -> bool:
    """Whether the text is a mask, a variable or a blank to fill in."""
    return _STAND_IN.fullmatch(text[:_JUDGED]) is not None


def is_code(text: str) -> bool:
    """Whether the text names the place where a secret is kept."""
    return _CODE.fullmatch(text[:_JUDGED]) is not None


def is_wording(text: str) -> bool:
    """Whether the text is an ordinary word, or a phrase that is mostly made of them."""
    if not _WORDS.fullmatch(text := text.strip("*_.!?: ")):
        return False
    words = re.findall(r"[^\W\d_]+(?:['’][a-z]+)?", text)
    return 2 * sum(map(is_ordinary, words)) >= len(words)


def may_be_password(text: str) -> bool:
    """Whether nothing speaks against the text being a password."""
    return len(text) >= 3 and not (
        is_stand_in(text) or is_code(text) or is_wording(text) or _TECHNICAL.fullmatch(text)
    )


def looks_like_password(text: str) -> bool:
    """Whether the text could hardly be a word or a number: it mixes letters with digits, symbols or cases."""
    if len(text) < 5 or " " in text or not any(map(str.isalpha, text)) or not may_be_password(text):
        return False
    return not _WORDS.fullmatch(text.strip("*_")) or (text.isalpha() and looks_random(text, 8))


def looks_random(text: str, shortest: int = 16) -> bool:
    """Whether the text looks generated. Names break into word-sized pieces; keys break into crumbs."""
    text = text[:_JUDGED]
    if len(text) < shortest or is_stand_in(text) or "://" in text:
        return False
    pieces = _PIECES.findall(text)
    return len(pieces) >= 3 and sum(map(len, pieces)) / len(pieces) < 3.6
