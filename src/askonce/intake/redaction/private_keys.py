"""Private keys. The lines that open and close them stay, so a reader can tell what was pasted."""

from askonce.intake.redaction.rule import Rule, when
from askonce.intake.redaction.shapes import looks_random

_LABEL = r"[A-Z\d ]{0,30} PRIVATE \ KEY (?:\ BLOCK)? \ ?[-–—]{1,5}+"
# Between two lines of a key: real or escaped line breaks, mail quoting, the quotes of joined strings.
_BREAK = r"""(?: [\s>"',] | \\{1,2}[rn] | <br\ ?/?> ){0,60}+"""
_HEADER = r"(?: Proc-Type | DEK-Info | Version | Comment ) : [^\n\\]{0,64}+"
_BASE64 = r"(?: [A-Z\d+/=] | \\/ )"

RULES = (
    Rule(
        "private key",
        ["private key"],
        rf"""
        BEGIN {_LABEL} {_BREAK}
        (?P<secret>
            (?: {_HEADER} {_BREAK} ){{0,4}}
            {_BASE64}{{8,}}+
            (?: {_BREAK} {_BASE64}{{20,}}+ )*+
            # Short lines count if the closing line follows, or, in a key cut short, if they are no word.
            (?: (?: {_BREAK} (?:{_BASE64}|\.){{1,80}}+ ){{1,8}} (?= {_BREAK} [-–—]{{1,5}} \ ? END )
              | {_BREAK} (?= (?-i: [A-Za-z]{{0,19}}[\d+/=] | [A-Za-z]{{0,19}}[a-z][A-Z] ) )
                {_BASE64}{{4,}}+ )?
        )
        """,
        when(lambda body: len(body) >= 20 or looks_random(body, 8)),
    ),
    Rule(
        "private key without its opening line",
        ["private key"],
        rf"""
        (?: (?<=\\n) | (?<![A-Z\d+/=\\]) )
        (?P<secret> {_BASE64}{{40,80}}+ (?: {_BREAK} {_BASE64}{{40,80}}+ )*+
                    (?: {_BREAK} {_BASE64}{{1,40}}+ )? )
        (?P<closed> {_BREAK} [-–—]{{1,5}} \ ? END {_LABEL} )?
        """,
        lambda match: [match.span("secret")] if match["closed"] else [],
    ),
    Rule(
        "private key without its opening and closing lines",
        ["private key", "id_", "ssh key"],
        rf"""
        (?: private\ key (?!-|\ BLOCK) | id_(?:rsa|ed25519|ecdsa) (?!\.pub) | ssh\ key )
        [^\n]{{0,80}}+ {_BREAK}
        (?P<secret> {_BASE64}{{60,80}}+ (?: {_BREAK} {_BASE64}{{60,80}}+ )++
                    (?: {_BREAK} {_BASE64}{{8,60}}+ (?=\r?$) )? )
        """,
    ),
    Rule(
        "PuTTY private key",
        ["private-lines"],
        rf"""
        Private-Lines: \ \d{{1,3}} {_BREAK}
        (?P<secret> {_BASE64}{{20,}}+ (?: {_BREAK} {_BASE64}++ (?=\r?$) )*+ )
        """,
    ),
)
