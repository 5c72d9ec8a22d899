"""Generated secrets in sentences: API keys, app passwords, PINs and one-time codes."""

import re

from askonce.intake.redaction.grammar import IS, PASSWORD, PASSWORD_CUES, WHICH, names_an_identifier
from askonce.intake.redaction.rule import Match, Rule, Span, before, when
from askonce.intake.redaction.shapes import looks_like_password, looks_random, may_be_password
from askonce.intake.redaction.values import VALUE, read_value
from askonce.intake.redaction.words import is_ordinary

_OPEN_KIND = re.compile(
    r"\b(?:public|publishable|primary|foreign|cache|idempotency|registry|unexpected|host|gpg|pgp)[ _-]$"
)
_SECRET_KIND = re.compile(r"\b(?:api|access|secret|auth|client|bearer|licen[cs]e|product|recovery|session)[ _-]?$")
# English has few such runs of letters; sixteen random ones nearly always hold one.
_UNPRONOUNCEABLE = re.compile(
    r"""
      \d | q[^u] | [jvxz][^aeiouy\s] | [^aeiouy\s-]{4}
    | \b (?! [scptw]h | [bcfgps]l | [bcdfgptw]r | s[ckmnptw] | kn | tw ) [^aeiouy\s-]{2}
    """,
    re.VERBOSE | re.IGNORECASE,
)


def _judge_key(match: Match) -> list[Span]:
    value, lead = read_value(match), before(match, 24)
    text = value.text
    if _OPEN_KIND.search(lead) or " " in text or not may_be_password(text) or names_an_identifier(match, text):
        return []
    if "=" in text.rstrip("="):  # a name and a value, which the rule for cookies takes apart
        return []
    if _SECRET_KIND.search(lead) or match["api"]:
        found = looks_random(text) or (len(text) >= 8 and looks_like_password(text))
    else:
        found = looks_random(text, 20)
    return [value.span] if found else []


def _is_app_password(groups: str) -> bool:
    return sum(map(is_ordinary, re.split(r"[\s-]", groups))) < 2 and bool(_UNPRONOUNCEABLE.search(groups))


RULES = (
    Rule(
        "stated key",
        ["key", "token", "secret", "cookie", "session", "credential"],
        rf"""
        \b (?P<api>api)? (?: key | token | secret | cookie | session\ id | credential )
        (?: {WHICH} (?: {IS} | \ to\x20 ) | ,? \s{{1,8}} ) (?= \S{{8}} ) {VALUE}
        """,
        _judge_key,
    ),
    Rule(
        "app password",
        PASSWORD_CUES,
        rf"""
        \b {PASSWORD} \b (?: [^\n]{{0,60}}? (?: [:="'(“,] | \b(?:is|was|me|it|this|to)\b ) )?? \s{{0,4}}
        (?P<secret> (?-i: [a-z]{{4}} (?:[\ \xa0-][a-z]{{4}}){{3}} )     # Google, Yahoo, Apple
                  | [a-z\d]{{4}} (?:\ [a-z\d]{{4}}){{5}} )              # WordPress
        (?![\w'’-])
        """,
        when(_is_app_password),
    ),
    Rule(
        "PIN or one-time code",
        ["pin", "code", "otp"],
        rf"""
        \b (?: pin (?:\ (?:code|number))? | passcode | t?otp (?:\ code)?
             | (?:2fa|mfa|sms|verification|authenticator|one-time|backup|recovery|unlock|access|digit|login)
               \ code )
        (?: {WHICH} (?: {IS} | \ (?:(?:is|was)\ set\ )?to\x20 ) | \ ?[:=\#]\ ? | \x20 ) ["']?
        (?P<secret> \d{{3,4}}[\ -]\d{{3,4}} | \d{{4,10}} ) (?! \w | [.-]\d )
        """,
    ),
)
