"""Secrets in sentences: "my password is X" against "my password is wrong"."""

import re

from askonce.intake.redaction.rule import Match, Rule, Span, before, when
from askonce.intake.redaction.values import (
    GAP,
    MAYBE_GAP,
    VALUE,
    Value,
    is_wording,
    looks_like_password,
    looks_random,
    may_be_password,
    read_bare,
    read_value,
)
from askonce.intake.redaction.words import is_ordinary

_CUES = ("pass", "pw", "p/w", "psw")
_PASSWORD = (
    r"(?: pass\ ?(?:word|phrase|code)s? | passwd | pswd? | pwd? | p/w | (?:wi-?fi|wpa2?|network)\ key )"
)
_KEY = r"(?: key | token | secret | cookie | session\ id | credential )"
_WORD = r"[^\s,;!?]{1,60}+ (?<![.:])"
# Says which password: "for the admin account", "you sent me", "(temporary)". Any other word after the noun
# starts a compound ("password reset ticket is 48213"), whose value is no secret.
_WHICH = rf"""
    (?P<which> {GAP} (?: for|on|of|to|in|at|from|that|which|i|we|you|they|he|she|it|used|given|shown|here )
               (?:['’]\w\w?)? (?: {GAP} {_WORD} ){{0,7}}?
             | \ \( [^()\n]{{1,40}} \) )??
"""
_IS = rf"""
    (?: (?: ['’]s | ,? {GAP} (?: is|was|are|were|remains|reads|becomes|(?:should|will|would|must|might|to)\ be ) )
        (?: {GAP} (?: now|still|just|currently|simply|literally|actually|always|either|definitely|probably
                    | this|as\ follows|the\ following|something\ like ) ){{0,2}}
        (?: {MAYBE_GAP} (?: : | \.\.\. | [-–—=]>?\ ) \s{{0,8}} | {GAP} )
      | {MAYBE_GAP} : {GAP} | {GAP} (?: [-–—=]>? | → ) {GAP} )
"""
_CHANGE = re.compile(r"\b(?:chang|(?:re)?set|updat|switch|rotat|revert|default)")
_ALTERNATIVE = re.compile(
    r",? (?:or|and|not|then|instead of|and now it(?:'s| is))(?: maybe)? (\S{5,100})|, (\S{5,100})"
)
_UNIT = re.compile(r" (?:char|digit|letter|bit|byte|day|time|year|error)", re.IGNORECASE)


def _is_password(value: Value, *, plain_word: bool) -> bool:
    """`plain_word` says that the wording is clear enough to accept "sunshine" or "123456"."""
    text = value.text
    if looks_like_password(text):
        return True
    if value.quoted:
        return may_be_password(text)
    if not plain_word or not may_be_password(text):
        return False
    if text.isdigit():
        return len(text) >= 4 and not _UNIT.match(value.source, value.end)
    # A long run of letters is no English word, wherever the sentence goes next.
    return len(text) >= 4 and (value.ends_clause or (len(text) >= 14 and text.isalpha()))


def _with_alternatives(value: Value) -> list[Span]:
    """People list what they tried: "Spring23 or Spring24"."""
    spans = [value.span]
    while match := _ALTERNATIVE.match(value.source, value.end + value.quoted):
        value = read_bare(value.source, *match.span(1 if match[1] else 2))
        if not looks_like_password(value.text):
            break
        spans.append(value.span)
    return spans


def _judge_statement(match: Match) -> list[Span]:
    value = read_value(match)
    # In "the password to the server is down" the verb may belong to the later noun; "for" is safer.
    direct = (match["which"] or "for").lower().split()[0] not in {"in", "at", "from", "that", "which", "it"}
    return _with_alternatives(value) if _is_password(value, plain_word=direct) else []


def _judge_change(match: Match) -> list[Span]:
    value = read_value(match)
    changed = _CHANGE.search(before(match, 40) + match.string[match.start() : value.start].lower())
    spans = _with_alternatives(value) if _is_password(value, plain_word=bool(changed)) else []
    if match["old"] and changed:
        old = read_bare(match.string, *match.span("old"))
        if looks_like_password(old.text) or (spans and may_be_password(old.text)):
            spans.insert(0, old.span)
    return spans


def _judge_by_shape(match: Match) -> list[Span]:
    value = read_value(match)
    return _with_alternatives(value) if looks_like_password(value.text) else []


def _judge_apposition(match: Match) -> list[Span]:
    value = read_value(match)
    # "with password sunshine" gives one; "a password manager" does not.
    given = re.search(r"(?:with|using|user(?:name)? \S+(?: and)?|login \S+) $", before(match, 60))
    return _with_alternatives(value) if _is_password(value, plain_word=bool(given)) else []


def _judge_leading(match: Match) -> list[Span]:
    """The value stands before the words that were matched."""
    offset = max(0, match.start() - 100)
    lead = re.search(r"""(?:["“']([^"“”'\n]+)["”']|(?<!\S)(\S+))\Z""", match.string[offset : match.start()])
    if lead is None:
        return []
    start, end = lead.span(1 if lead[1] else 2)
    value = Value(match.string, offset + start, offset + end, quoted=bool(lead[1]))
    return [value.span] if _is_password(value, plain_word=False) else []


def _judge_pair(match: Match) -> list[Span]:
    value = read_value(match)
    if match["user"].lower() in {"http", "https"} or match["user"].lower().startswith("user"):
        return _judge_by_shape(match) if match["sign"].strip() == "/" else []
    clear = match["sign"].strip() == "/" and match["label"] and not is_wording(match["user"])
    return [value.span] if _is_password(value, plain_word=bool(clear)) else []


def _judge_key(match: Match) -> list[Span]:
    value, lead = read_value(match), before(match, 24)
    if re.search(
        r"(?:public|publishable|primary|foreign|cache|idempotency|registry|unexpected|host|gpg|pgp) $", lead
    ):
        return []
    named = re.search(
        r"(?:api|access|secret|auth|client|bearer|licen[cs]e|product|recovery|session)[ _-]?$", lead
    )
    if " " in value.text or not may_be_password(value.text):
        return []
    found = looks_random(value.text) or (named and len(value.text) >= 8 and looks_like_password(value.text))
    return [value.span] if found else []


def _is_app_password(groups: str) -> bool:
    return sum(map(is_ordinary, re.split(r"[\s-]", groups))) < 2 and _has_no_rhythm(groups)


def _has_no_rhythm(groups: str) -> bool:
    """Whether some group is unpronounceable, as one of four random groups nearly always is."""
    return (
        re.search(
            r"(?i)\d|q[^u]|[jvxz][^aeiouy\s]|[^aeiouy\s-]{4}|\b(?![scpt]h|[bcfgps]l|[bcdfgptw]r|s[ckmnptw]|wh|kn|tw)[^aeiouy\s-]{2}",
            groups,
        )
        is not None
    )


RULES = (
    Rule(
        "stated password",
        _CUES,
        rf"\b (?: {_PASSWORD} | (?<=my\ )pass ) {_WHICH} {_IS} {VALUE}",
        _judge_statement,
    ),
    Rule(
        "changed password",
        _CUES,
        rf"""
        \b {_PASSWORD} {_WHICH}
        (?: {GAP} (?: is|was|has|had|have|been|got|now|just|back|again|set|reset|changed|updated|defaults ) ){{0,4}}
        (?: {GAP} from {GAP} (?P<old>\S{{1,100}}+) )? {GAP} (?:to|as) :? {GAP} {VALUE}
        """,
        _judge_change,
    ),
    Rule(
        "password after its noun",
        _CUES,
        rf"\b (?:{_PASSWORD}|pass(?=\ \S*\d)) ,? {GAP} {VALUE}".replace(r"\S*\d", r"\S{0,30}\d"),
        _judge_apposition,
    ),
    Rule(
        "password referred to",
        _CUES,
        rf"""
        \b {_PASSWORD} \b [^\n]{{0,80}}?
        \b (?: (?: it | mine | (?:new|old|current|temporary|temp)\ one ) (?: {_IS} | \ to\ ) | its\ 
             | (?: tried | typed | entered | typing | entering ) (?:\ in|\ both)? :? {GAP} )
        (?= ["'“]? [^\s\d!@\#$%&*]{{0,30}}+ [\d!@\#$%&*] ) {VALUE}
        """,
        _judge_by_shape,
    ),
    Rule(
        "password before its noun",
        _CUES,
        rf"\ (?: as|is|was|for ) (?:\ (?:my|the|a|our|your|his|her|their))? (?:\ (?:new|old|current|temporary|admin))? \ {_PASSWORD} \b (?!\ (?:reset|manager|field|prompt|change))",
        _judge_leading,
    ),
    Rule(
        "user and password",
        ["log", "cred", "sign", "user", "account"],
        rf"""
        \b (?: (?: log(?:ged|ging)?\ ?[io]n | sign(?:ed|ing)?[\ -]?in ) (?:\ details|\ info)? | cred(?:ential)?s
             | user(?:name)? (?: \ ?(?:/|and|&)\ ? (?:{_PASSWORD}|pass) )? | account )
        (?P<label> \ ?: | \ (?:is|are|was|were|with|as|using):? )? \s{{1,8}}+
        (?P<user> [\w.@+\\-]{{2,80}}+ ) (?P<sign> \ /\  | [/:] | (?<=[^\s]) \ (?:and|with|\|)\  ) {VALUE}
        """,
        _judge_pair,
    ),
    Rule(
        "stated key",
        ["key", "token", "secret", "cookie", "session", "credential"],
        rf"\b (?:api)? {_KEY} (?: {_WHICH} (?: {_IS} | \ to\ ) | ,? \s{{1,8}} ) (?= \S{{8}} ) {VALUE}",
        _judge_key,
    ),
    Rule(
        "app password",
        _CUES,
        rf"""
        \b {_PASSWORD} \b [^\n]{{0,60}}? (?: [:="'(“] | \b(?:is|was|me|it|this)\b | (?<=word) ) \s{{0,4}}
        (?P<secret> (?-i: [a-z]{{4}} (?:[\ \xa0-][a-z]{{4}}){{3}} | [A-Za-z\d]{{4}} (?:\ [A-Za-z\d]{{4}}){{5}} ) ) (?![\w'’-])
        """,
        when(_is_app_password),
    ),
    Rule(
        "PIN or one-time code",
        ["pin", "code", "otp"],
        rf"""
        \b (?: pin (?:\ (?:code|number))? | passcode | t?otp (?:\ code)?
             | (?:2fa|mfa|sms|verification|authenticator|one-time|backup|recovery|unlock|access)\ code )
        (?: {_WHICH} (?: {_IS} | \ (?:(?:is|was)\ set\ )?to\ ) | \ ?[:=\#]\ ? | \  ) ["']?
        (?P<secret> \d{{3,4}}[\ -]\d{{3,4}} | \d{{4,10}} ) (?! \w | [.-]\d )
        """,
    ),
)
