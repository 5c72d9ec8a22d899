"""Credentials and cookies in HTTP headers."""

import base64
import re

from askonce.intake.redaction.rule import Match, Rule, Span, when
from askonce.intake.redaction.shapes import is_code, is_stand_in, is_wording, looks_random
from askonce.intake.redaction.values import GAP, MAYBE_GAP

_TOKEN = r"(?P<secret> [\w~+/=|%-]++ (?:[.:][\w~+/=|%-]++)*+ )"
_COLON = rf"""\\?["']? \]? {MAYBE_GAP} (?:=>|[:=,]) {MAYBE_GAP} \[? \\?["']?"""
_PAIR = re.compile(r"""(?<![\w.-])([\w.-]++)=(?:"([^"\s;]++)"|([^\s;"'\\]++))""")
_COOKIE_ATTRIBUTES = frozenset(["domain", "expires", "max-age", "path", "priority", "samesite", "version"])


def _is_credential(text: str) -> bool:
    if is_stand_in(text) or is_code(text) or is_wording(text[:128]):
        return False
    return looks_random(text, 8) or len(text) >= 20 or (len(text) >= 6 and any(map(str.isdigit, text)))


def _judge_authorization(match: Match) -> list[Span]:
    # Without a scheme the line may be prose: "authorization: declined", "authorization: 402113".
    found = _is_credential(match["secret"]) if match["scheme"] else looks_random(match["secret"])
    return [match.span("secret")] if found else []


def _is_basic_pair(text: str) -> bool:
    try:
        decoded = base64.b64decode(text + "==").decode()
    except ValueError:
        return False
    # HTTP joins the user and the password with a colon, mail servers with a zero byte.
    decoded = decoded.replace("\0", ":")
    return ":" in decoded and decoded.isprintable()


def _judge_cookies(match: Match) -> list[Span]:
    """Every value goes, since no name tells which cookie carries the session."""
    return [
        pair.span(2 if pair[2] else 3)
        for pair in _PAIR.finditer(match.string, *match.span("pairs"))
        if pair[1].lower() not in _COOKIE_ATTRIBUTES and not is_stand_in(pair[2] or pair[3])
    ]


RULES = (
    Rule(
        "authorization header",
        ["authorization"],
        rf"""
        authorization {_COLON}
        (?: (?P<scheme> basic|bearer|token|key|api-?key|bot|ntlm|negotiate|oauth|ssws|splunk|jwt ) {GAP} )?
        {_TOKEN}
        """,
        _judge_authorization,
    ),
    Rule("bearer token", ["bearer"], rf"""\b bearer :? \s{{1,8}} ["'`]? {_TOKEN}""", when(_is_credential)),
    Rule(
        "basic credentials",
        ["basic", "plain"],
        rf"\b (?: basic | auth(?:enticate)?\ plain ) {GAP} (?P<secret> [A-Z\d+/]{{8,}}+ =*+ )",
        when(_is_basic_pair),
    ),
    Rule(
        "cookie",
        ["cookie", "curl"],
        rf"""
        (?: cookies? (?: {_COLON} | (?:\ is|\ was)? {GAP} ["'`]? )
          | (?: \b curl \b [^\n]{{0,400}}? | \\ \r?\n {MAYBE_GAP} ) (?<!\S) (?-i:-b) {GAP} ["']? )
        (?P<pairs>
            [\w.-]{{1,80}}+ = (?: "[^"\s;]++" | [^\s;"']*+ )
            (?: ; \ ? (?: expires=[^;\n]{{0,40}}+ | secure | httponly
                        | [\w.-]{{1,80}}+ = (?: "[^"\s;]++" | [^\s;"']*+ ) ) )*+
        )
        """,
        _judge_cookies,
    ),
)
