"""Says what a value looks like: a stand-in, code, wording, a password or a generated key."""

import re

from askonce.intake.redaction.words import is_ordinary

# No pattern here is tried on more than this much of a value, which keeps their cost constant.
JUDGED = 128

_STAND_IN = re.compile(
    r"""
      [*•●.…_?\#-]* | [*.:_-]* x{2} [x*.:_-]*                           # masked
    | \$\{.* | \$\(.* | \{\{.* | \#\{.* | %\(.* | <%.*                  # templates
    | \[?\{(?:["'].*)?                                                  # a nested object
    | (?-i: \$[A-Z_]+ | \$[a-z_]+(?:[A-Z][a-z]+)* ) | \$\d | \$env:\w+ | %\w+% | %[sd]
    | <[a-z\s_/-]*>? | \[["'a-z\s_-]*\]? | \{[a-z\s_-]*\}?              # <your password>
    | (?:your|insert|enter) [a-z\s_-]* (?:pass(?:word)?|pwd|key|token|secret) | [a-z_-]+[_-]here
    | null | none | nil | true | false | yes | no | undefined | redacted | removed | deleted | hidden | n/a
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CODE = re.compile(
    r"""
      [A-Za-z_][A-Za-z_.:>-]* (?: \( (?: $ | [)"'].* | [a-z_.]+[,)]? ) | \[["'].* )     # a call, a look-up
    | [A-Za-z_]\S* (?: \(\) | [)"']\] ) | [A-Za-z:]+ <[A-Za-z]{3,}>[&*]?
    | [A-Za-z_$]+\d? (?: (?:\.|->|::) [A-Za-z_]{2,} )+                                  # an attribute
    | [A-Z]+ (?:_[A-Z]+)+                                                               # a constant
    | (?: ~ | \.\.? )? (?: / [a-z_.][\w.-]{0,15} )+ /? | [A-Z]:[\\/].*                  # a path
    """,
    re.VERBOSE,
)
_TECHNICAL = re.compile(
    r"""
      v?\d+ (?:\.\d+)+ [\w+-]*                                          # version, address
    | \d{1,4} [/-] \d\d? [/-] \d{1,4} | \d\d?:\d\d\S*                   # date, time
    | 0x[\da-f]+ | \#\d+ | (?:e|err|error|http|aadsts|kb|rfc)[_-]?\d+   # error code
    | (?-i: [A-Z]{2,8}-\d[\d-]* | [A-Z]+(?:_[A-Z\d]+)+ )                # error code, order number
    | \d{1,3}[+-]\d* | \d+ (?:[+-]\d*)? -?                              # quantity
      (?: %|x|st|nd|rd|th|[ap]m|[kmg]b|(?:char|character|digit|letter|bit|day|hour|time)s? )
    | (?: [o0]auth|pop|imap|ipv|utf|sha|md|base|aes|rsa|tlsv?|sslv?|wpa|win|windows|office|[omx]|argon|pbkdf )
      -? \d[\d.]{0,3} (?:-[a-z]+)?
    | [o0]auth | 2fa | 2sv | 2-\w+ | 1password
    | \w+://.* | [^@]* @ [\w-]+ (?:\.[\w-]+)* \.[a-z]{2,}               # URL, mail address
    | [\w-]+ (?:\.[\w-]+)* (?: \.(?:com|net|org|io|json|db|txt|html?) | \.[a-z]{2,}:\d+ )   # host, file
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = re.compile(r"[*_,-]*[^\W\d_]+(?:[\s'’/,.:;()&>…—–-]+[^\W\d_]+)*[*_.!?: ]*")
_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_HEX = re.compile(r"[\da-fA-F]{16,}")
_PIECES = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def is_stand_in(text: str) -> bool:
    """Whether the text is a mask, a variable or a blank to fill in."""
    return _STAND_IN.fullmatch(text[:JUDGED]) is not None


def is_code(text: str) -> bool:
    """Whether the text names the place where a secret is kept."""
    return _CODE.fullmatch(text[:JUDGED]) is not None


def is_wording(text: str) -> bool:
    """Whether the text is an ordinary word, or a phrase of which half the words are."""
    if not _WORDS.fullmatch(text := text[:JUDGED]):
        return False
    words = _WORD.findall(text)
    return 2 * sum(map(is_ordinary, words)) >= len(words)


def may_be_password(text: str) -> bool:
    """Whether nothing speaks against the text being a password."""
    return any(map(str.isalnum, text)) and not (
        is_stand_in(text) or is_code(text) or is_wording(text) or _TECHNICAL.fullmatch(text[:JUDGED])
    )


def looks_like_password(text: str) -> bool:
    """Whether the text is neither a word nor a number: it mixes letters with digits, symbols or cases."""
    if len(text) < 5 or " " in text or not any(map(str.isalpha, text)) or not may_be_password(text):
        return False
    return not _WORDS.fullmatch(text) or (text.isalpha() and looks_random(text, 8))


def looks_random(text: str, shortest: int = 16) -> bool:
    """Whether the text looks generated. Names break into word-sized pieces; keys break into crumbs."""
    text = text[:JUDGED]
    if len(text) < shortest or is_stand_in(text) or "://" in text:
        return False
    if _HEX.fullmatch(text):
        return not text.isdigit()
    pieces = _PIECES.findall(text)
    return len(pieces) >= 3 and any(map(str.isalpha, text)) and sum(map(len, pieces)) / len(pieces) < 3.6
