"""Passwords in sentences: "my password is X" against "my password is wrong"."""

import re

from askonce.intake.redaction.grammar import IS, PASSWORD, PASSWORD_CUES, WHICH, names_an_identifier
from askonce.intake.redaction.rule import Match, Rule, Span, before
from askonce.intake.redaction.shapes import is_wording, looks_like_password, looks_random, may_be_password
from askonce.intake.redaction.values import GAP, VALUE, Value, read_bare, read_value
from askonce.intake.redaction.words import is_ordinary

_CHANGE = re.compile(r"\b(?:chang|(?:re)?set|updat|switch|rotat|revert|default)")
_GIVEN = re.compile(r"\b(?:with|using|user(?:name)? \S+(?: and)?|login \S+) $")
_ALTERNATIVE = re.compile(r"(?:,? (?:or|and|not|then|instead of)(?: maybe)?|,) (\S{5,100})")
_UNIT = re.compile(r" (?:char|digit|letter|bit|byte|day|time|year|error)", re.IGNORECASE)
_PHRASE = re.compile(r"[a-z]{3,12}(?: [a-z]{3,12}){2,7}(?=[.,;]|[ \r]*$)", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.?]\s|[\n\t]")
_INTRODUCED = re.compile(
    r"""
    (?: (?P<loosely> \b(?:with|using|of) | [,(] )
      | \b (?: is|ist|est|es|was|be|use[sd]?|(?:typ|tr|enter|past|reject|refus|accept|pick|cho)[a-z]{0,4} ) )
    \ ? ["'“]? (?<![a-z]) (?P<token> [\w!@\#$%^&*+.-]{7,64}+ ) (?! [/=\\(:]\S )
    """,
    re.VERBOSE,
)
_LAST_VALUE = re.compile(r"""(?:["“']([^"“”'\n]+)["”']|(?<!\S)(\S+))\Z""")


def _is_password(value: Value, *, clear: bool) -> bool:
    """`clear` says that the wording leaves little doubt, so that "sunshine" or "123456" counts too."""
    text = value.text
    if looks_like_password(text):
        return True
    if not clear or not may_be_password(text):
        return False
    if value.quoted:
        return True
    if text.isdigit():
        return len(text) >= 4 and not _UNIT.match(value.source, value.end)
    # A long run of letters is no English word, wherever the sentence goes next.
    return len(text) >= 4 and (value.ends_clause or (len(text) >= 14 and text.isalpha()))


def _judge(value: Value, *, clear: bool) -> list[Span]:
    if not _is_password(value, clear=clear):
        return []
    spans = [value.span]
    # People list what they tried: "Spring23 or Spring24".
    while match := _ALTERNATIVE.match(value.source, value.end + value.quoted):
        value = read_bare(value.source, *match.span(1))
        if not looks_like_password(value.text):
            break
        spans.append(value.span)
    return spans


def _names_a_method(match: Match) -> bool:
    """Mail programs call two ways to sign in "Normal password" and "Encrypted password"."""
    return before(match, 10).endswith(("normal ", "encrypted "))


def _judge_statement(match: Match) -> list[Span]:
    value = read_value(match)
    if names_an_identifier(match, value.text):
        return []
    phrase = None if match["dash"] or value.quoted else _PHRASE.match(value.source, value.start)
    if phrase and not any(map(is_ordinary, phrase[0].split())):  # a passphrase without quotes
        return [phrase.span()]
    # After "the password in the dialog is" or a dash, a plain word is usually a remark.
    place = re.match(r"\s+(?:in|at|from)\b", match["which"] or "")
    return _judge(value, clear=value.quoted or not (place or match["dash"]))


def _judge_change(match: Match) -> list[Span]:
    value = read_value(match)
    changed = _CHANGE.search(before(match, 40) + match.string[match.start() : value.start].lower())
    if not changed or match["old"] == value.text:  # "from time to time"
        return _judge(value, clear=False)
    spans = _judge(value, clear=True)
    if match["old"]:
        old = read_bare(match.string, *match.span("old"))
        if looks_like_password(old.text) or (spans and may_be_password(old.text)):
            spans.insert(0, old.span)
    return spans


def _judge_apposition(match: Match) -> list[Span]:
    value, lead = read_value(match), before(match, 60)
    if _names_a_method(match):
        return []
    # "with password sunshine" gives one; "a password manager" and "the tests pass x86_64" do not.
    given = _GIVEN.search(lead) is not None
    if match["short"] and not given:
        return []
    return _judge(value, clear=given or (value.quoted and not match["comma"]))


def _judge_leading(match: Match) -> list[Span]:
    """The value stands before the words that were matched."""
    source, offset = match.string, max(0, match.start() - 100)
    lead = _LAST_VALUE.search(source, offset, match.start())
    if lead is None:
        return []
    value = Value(source, *lead.span(1), quoted=True) if lead[1] else read_bare(source, *lead.span(2))
    return [value.span] if _is_password(value, clear=value.quoted) else []


def _judge_sentence(match: Match) -> list[Span]:
    """Wordings are endless, so a password-shaped word in a sentence about a password goes as well."""
    if _names_a_method(match):
        return []
    source, start, end = match.string, max(0, match.start() - 80), match.end() + 80
    for stop in _SENTENCE_END.finditer(source, start, match.start()):
        start = stop.end()
    if last := _SENTENCE_END.search(source, match.end(), end):
        end = last.start()
    spans = []
    for found in _INTRODUCED.finditer(source, start, end + 64):
        value = read_bare(source, *found.span("token"))
        text = value.text
        # Hashes are hexadecimal; error codes and model numbers have no small letters; names have no digits.
        if value.start > end or re.fullmatch(r"[\da-f-]+|[^a-z]+|[\w.-]+(?<!\d)\.[a-z]+|[A-Za-z_.-]+", text):
            continue
        # "with server01" is more often a name than a password.
        ornate = re.search(r"[!@#$%^&*]", text) or looks_random(text, 8) or re.fullmatch(r"[A-Z]\D+\d\d+", text)
        if looks_like_password(text) and (ornate or not found["loosely"]):
            spans.append(value.span)
    return spans


def _judge_pair(match: Match) -> list[Span]:
    value, sign = read_value(match), match["sign"]
    if value.text.count("/") > 1:  # a path or a URL
        return []
    if sign.strip().isalpha() and not (match["label"] or match["both"]):  # "log in again and ..."
        return []
    clear = bool(match["both"] or (match["label"] and "/" in sign)) and not is_wording(match["user"])
    return [value.span] if _is_password(value, clear=clear) else []


RULES = (
    Rule(
        "stated password",
        PASSWORD_CUES,
        rf"\b (?: {PASSWORD} | (?<=my\ )pass ) {WHICH} {IS} {VALUE}",
        _judge_statement,
    ),
    Rule(
        "changed password",
        PASSWORD_CUES,
        rf"""
        \b {PASSWORD} {WHICH}
        (?: {GAP} (?: is|was|has|had|have|been|got|now|just|back|again|today|yesterday
                    | set|reset|changed|updated|defaults ) ){{0,4}}
        (?: {GAP} from {GAP} (?P<old>\S{{1,100}}+) )?
        {GAP} (?: to | (?<=word\ )as | (?<=set\ )as ) :? {GAP} {VALUE}
        """,
        _judge_change,
    ),
    Rule(
        "password after its noun",
        PASSWORD_CUES,
        rf"\b (?: {PASSWORD} | (?P<short>pass) ) (?P<comma>,)? {GAP} {VALUE}",
        _judge_apposition,
    ),
    Rule(
        "password referred to",
        PASSWORD_CUES,
        rf"""
        \b {PASSWORD} \b [^\n]{{0,80}}?
        \b (?: (?: it | mine | (?:new|old|current|temporary|temp)\ one ) (?: {IS} | \ to\ ) | its\x20
             | (?: tried | typed | entered | typing | entering ) (?:\ in|\ both)? :? {GAP} )
        (?= [^\s\d!@\#$%&*]{{0,30}}+ [\d!@\#$%&*] ) {VALUE}
        """,
        lambda match: _judge(read_value(match), clear=False),
    ),
    Rule(
        "password before its noun",
        PASSWORD_CUES,
        rf"""
        \ (?:as|is|was|for) (?:\ (?:my|the|a|our|your|his|her|their))?
        (?:\ (?:new|old|current|temporary|admin|root|wi-?fi))?
        \ {PASSWORD} \b (?! \ (?:reset|manager|field|prompt|change) )
        """,
        _judge_leading,
    ),
    Rule("password in the same sentence", PASSWORD_CUES, rf"\b {PASSWORD} \b", _judge_sentence),
    Rule(
        "u: and p:",
        ["p:"],
        rf"\b (?:u|l|user|username|login): \ ? \S{{1,80}}+ [\s/|]{{1,4}} p: \ ? {VALUE}",
        lambda match: _judge(read_value(match), clear=True),
    ),
    Rule(
        "user and password",
        ["log", "cred", "sign", "user", "account"],
        rf"""
        \b (?: (?:log(?:ged|ging)?|sign(?:ed|ing)?) [\ -]? [io]n (?:\ details|\ info)? | cred(?:ential)?s
             | user(?:name)? (?P<both> \ ?(?:/|and|&)\ ? (?:{PASSWORD}|pass) )? | account )
        (?P<label> \ ?: | \ (?:is|are|was|were|with|as|using):? )? \s{{1,8}}+
        (?P<user> [\w.@+\\-]{{2,80}}+ ) (?P<sign> [/:] | \ (?:/|and|with|\|)\x20 ) {VALUE}
        """,
        _judge_pair,
    ),
)
