"""Payment card numbers and their security codes."""

import re

from askonce.intake.redaction.rule import Match, Rule, Span, before

_ISSUED = re.compile(
    r"""
      4\d{15} | (?P<rare> 4\d{12} | 4\d{18} | (?:5[06-8]|6\d)\d{14,17} )         # Visa; Maestro, UnionPay
    | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4])\d{12}  # Mastercard, Mir
    | 3[47]\d{13} | 3(?:0[0-5]|[689]\d)\d{11} | 35(?:2[89]|[3-8]\d)\d{12}        # Amex, Diners, JCB
    """,
    re.VERBOSE,
)
_COMMON_SIX = re.compile(r"(?:6011|6[245]\d\d)\d{12}")  # Discover, UnionPay
_LABEL = re.compile(
    r"""\b(?: (?P<card> card|visa|mastercard|amex|maestro|discover|cc|pan|credit|debit )
            | order|tracking|invoice|ref|reference|shipment|parcel|serial|imei|iccid|id|ticket|case
            | transaction|booking|awb|iban|account|build|fedex|dhl|usps|error )(?![a-z])""",
    re.VERBOSE,
)


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def _is_card(digits: str, label: re.Match[str] | None) -> bool:
    issued = _ISSUED.fullmatch(digits)
    if issued is None or not _passes_luhn(digits):
        return False
    # One in ten order numbers passes the checksum too, so the nearest label decides.
    if label:
        return bool(label["card"])
    return not issued["rare"] or bool(_COMMON_SIX.fullmatch(digits))


def _judge_number(match: Match) -> list[Span]:
    lead = before(match, 32).replace("_", " ")
    labels = list(_LABEL.finditer(lead))
    label = labels[-1] if labels else None
    # "order 4111..." is an order; "for my order I used 4111..." is not.
    if (
        label
        and not label["card"]
        and not re.fullmatch(r"(?:\W|number|num|no|nr|id|code|is|was)*", lead[label.end() :])
    ):
        label = None
    ends = [match.end("number")] + ([match.end("more")] if match["more"] else [])
    for end in ends:
        if _is_card(re.sub(r"\D", "", match.string[match.start() : end]), label):
            return [(match.start(), end), *([match.span("code")] if match["code"] else [])]
    return []


RULES = (
    Rule(
        "card number",
        "23456",
        r"""
        (?<![\w+-]) (?<!\d[.,]) (?<!\b\d{4}\ (?=\d{4}\ )) (?<![a-z]/)
        (?P<number> [2-6]\d{12,18}
                  | [2-6]\d{3} (?P<gap>\ -\ |\ \ |[\s.–-])
                    (?: \d{6} (?P=gap) \d{4,5} | \d{4} (?P=gap) \d{4} (?P=gap) \d{4} ) )
        (?P<more> [\ -]\d{3} )? (?! \w | [.-]\d )
        # The security code often follows the expiry date without a label.
        (?: [\ ,|]{1,3} (?:exp\w{0,5}:?\ )? \d\d/\d\d(?:\d\d)? [\ ,|]{1,3} (?P<code>\d{3,4}) \b )?
        """,
        _judge_number,
    ),
    Rule(
        "card security code",
        ["cv", "csc", "security code", "back"],
        r"""
        (?<![a-z]) (?: cv[vc]2? | ccv | csc | security\ code
                     | (?:digits|code|number)\ on\ the\ back (?:\ of\ (?:the|my)\ card)? )
        (?:\ (?:code|number))? (?:\ (?:is|was|are))? [\s"':=\#(-]{0,5} (?P<secret> \d{3,4} ) (?! \w | [.-]\d )
        """,
    ),
)
