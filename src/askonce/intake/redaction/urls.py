"""Credentials in URLs. The host, the path and the other parameters stay."""

from askonce.intake.redaction.rule import Match, Rule, Span, when
from askonce.intake.redaction.shapes import is_stand_in, looks_random
from askonce.intake.redaction.values import read_bare


def _judge_parameter(match: Match) -> list[Span]:
    value = read_bare(match.string, *match.span("secret"))
    if match["ambiguous"] and value.text.startswith("{"):  # a GUID names a thing
        return []
    found = looks_random(value.text) if match["ambiguous"] else len(value.text) >= 3
    return [value.span] if found and not is_stand_in(value.text) else []


RULES = (
    Rule(
        "password in a URL",
        ["://"],
        # Greedy up to the last "@", since people do not escape their passwords. A port is no password.
        r"""
        :// [^\s/:?\#]{0,100}+ : (?! \d{1,5} (?:[/?,"']|\s) )
        (?P<secret> [^\s/"<>]{1,300} | [^\s@"<>]{1,100} ) @ (?=[\w\[$<{/])
        """,
        when(lambda password: not is_stand_in(password)),
    ),
    Rule(
        "token as a URL's user",
        ["://"],
        r":// (?P<secret> [\w-]{20,300}+ ) (?::[\w-]{0,20})? @",
        when(looks_random),
    ),
    Rule(
        "secret in a query",
        ["=", "%3d"],
        r"""
        (?: [?&\#] | &amp; | %3F | %26 )
        (?: [\w.-]{0,30}? (?: token | secret | password | passwd | api[_-]?key | access[_-]?key | signature
                            | credential | session_?id | sessid )
          | pwd | pw | sig | jwt | pass | otp
          | (?P<ambiguous> (?:[\w-]{0,30}[_-])? key | code | auth | sid | session | ticket | hmac | appid ) )
        (?: = | (?P<nested>%3D) ) (?P<secret> (?(nested) (?:(?!%26)[^\s&\#"'<>\\])++ | [^\s&\#"'<>\\]++ ) )
        """,
        _judge_parameter,
    ),
    Rule(
        "webhook URL",
        ["hook"],
        r"""
        (?: hooks\.slack\.com / (?:services|workflows|triggers) | discord(?:app)?\.com / api / webhooks
          | (?:webhook|outlook)\.office\.com / webhook(?:b2)? | hooks\.zapier\.com / hooks / catch )
        / (?P<secret> [\w@/-]{8,}+ )
        """,
        when(lambda path: looks_random(path.rstrip("/").rpartition("/")[2], 6)),
    ),
    Rule(
        "one-time link",
        ["reset", "invit", "magic", "hook", "activate", "verify"],
        r"""
        / (?: (?:password[_-])? reset (?:[_-]password)? | invite | invitations? | magic(?:-link)?
            | (?:web)?hooks? | activate | verify )
        / (?P<secret> [\w-]{20,}+ (?:\.[\w-]++)*+ )
        """,
        when(looks_random),
    ),
)
