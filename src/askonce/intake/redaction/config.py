"""Secrets that a name labels: ini, YAML, JSON, XML, environment variables, connection strings, forms."""

import re

from askonce.intake.redaction.rule import Match, Rule, Span, before, when
from askonce.intake.redaction.shapes import (
    is_code,
    is_stand_in,
    is_wording,
    looks_like_password,
    looks_random,
    may_be_password,
)
from askonce.intake.redaction.values import MAYBE_GAP, VALUE, Value, read_bare, read_value

_CUES = ("pass", "pw", "psk", "secret", "token", "key", "sess", "sid", "auth", "cookie", "credential")
# The end of a name is enough: DB_PASSWORD, smtpPassword and mail.password are alike, password_file is not.
_NAME = r"""
    (?: (?P<password> pass(?:word|wd|phrase|code|wort) | (?<![a-z]) (?:pwd?|psk) | (?<=[_.]) pass
                    | secret (?:[_-]?(?:access)?[_-]?key (?:_base)?)? )
      | (?P<key> (?:api|access|account|app|auth|client|encryption|licen[cs]e|master|private|shared
                   |signing|subscription)
                 [_\ -]?key
               | (?:api|access|auth|refresh|session|bearer|bot|csrf|xsrf|private)[_\ -]?token
               | sess(?:ion)?[_\ -]?id | connect\.sid )
      | (?P<short> (?<![a-z]) pass )
      | (?P<vague> token | (?<=[_-]) key | (?<![a-z]) (?:auth|session|cookie|credentials?) | key-data ) )
    (?: [_-]? (?:\d|hash|confirmation|value) )?
"""
# Where the next setting starts, in a connection string, a form or compact JSON.
_NEXT_SETTING = re.compile(r"""[;&,][\w .-]{1,30}=|;\w+$|&$|["'],|\\n|</""")
_LINE_END = re.compile(r"[^\S\n]*(?:\n|\Z)")


def _judge(match: Match, value: Value, *, literal: bool) -> list[Span]:
    """`literal` says that the syntax alone marks the value as data, so even a plain word counts."""
    text = value.text
    if is_stand_in(text) or (not value.quoted and is_code(text)):
        return []
    if match["vague"]:
        found = " " not in text and "=" not in text.rstrip("=") and looks_random(text, 12)
    elif match["short"]:  # also a render pass, a boarding pass and a test result
        login = "user" in before(match, 50)
        found = looks_like_password(text) or (login and may_be_password(text))
    elif match["key"]:
        found = looks_random(text, 8) or (len(text) >= 6 and may_be_password(text) and (literal or len(text) >= 10))
    elif literal:
        found = not (" " in text and is_wording(text))
    else:
        found = looks_like_password(text) or (may_be_password(text) and (value.quoted or value.ends_clause))
    return [value.span] if found else []


def _judge_assignment(match: Match) -> list[Span]:
    value = read_value(match)
    if not value.quoted and (cut := _NEXT_SETTING.search(value.source, *value.span)):
        value = read_bare(value.source, value.start, cut.start())
    if match["below"] and not (looks_like_password(value.text) and _stands_alone(match, value)):
        return []
    if match["sign"].startswith("= ") and "=" in value.text.rstrip("="):  # "pass= next=1": left empty
        return []
    literal = match["sign"] == "=" or bool(value.quoted and (match["closed"] or "=" in match["sign"]))
    return _judge(match, value, literal=literal)


def _stands_alone(match: Match, value: Value) -> bool:
    """A value on the next line must not be the next setting."""
    end = match.end()
    return bool(_LINE_END.match(value.source, end, end + 40)) and not re.search(r"[:=][^=]|:$|^[A-Z_]+=", value.text)


def _judge_markup(match: Match) -> list[Span]:
    return _judge(match, Value(match.string, *match.span("secret"), quoted=True), literal=True)


RULES = (
    Rule(
        "named setting",
        _CUES,
        rf"""
        {_NAME} (?P<closed> \\?["'] \]? )? \*{{0,2}}
        (?P<sign> {MAYBE_GAP} (?: => | := | =(?!=) | [:：](?!:) (?:\*\*(?=\s))? ) {MAYBE_GAP} )
        (?P<below> (?:\r?\n){{1,2}} {MAYBE_GAP} )? (?: [bu](?=["']) )? {VALUE}
        """,
        _judge_assignment,
    ),
    Rule(
        "user and password in a call",
        ["auth", "login", "credential"],
        r"""
        (?: auth | login | credentials? ) (?:\ ?=\ ?)? \( \ ? ["'] [^"'\n]{1,100}+ ["'] , \ ?
        ["'] (?P<secret> [^"'\n]{1,200}+ ) ["'] \ ? \)
        """,
        when(may_be_password),
    ),
    Rule(
        "XML element",
        ["</"],
        rf"""{_NAME} "? > (?:<!\[CDATA\[)? (?P<secret> [^<>\s][^<>\n]*? ) (?:\]\]>)? </""",
        _judge_markup,
    ),
    Rule(
        "name and value",
        ["value", "define", "pref", "setproperty"],
        rf"""
        {_NAME} (?: ["']? ,? \s{{1,40}}+ "?value"? \ ?[:=]\ ?          # name="Password" value="..."
                  | ["'] , \ ? (?= ["'] [^"'\n]{{1,200}}+ ["'] \ ?\) ) )
        (?P<quote>["'])? (?P<secret> (?(quote) [^"'\n]++ | \S++ ) )
        """,
        _judge_markup,
    ),
)
