"""The parts of an English sentence that gives a secret, as pieces of verbose patterns."""

import re

from askonce.intake.redaction.rule import Match, before
from askonce.intake.redaction.values import GAP, MAYBE_GAP

PASSWORD_CUES = ("pas", "pw", "p/w", "psw", "fi key", "wpa", "network key", "kennw", "contrase", "senha")
PASSWORD = r"""
    (?: pas{1,3}\ ?(?:w[ord]{2,4}|phrase|code)s? | passwd | pswd? | pwd? | p/w       # with the usual typos
      | (?:wi-?fi|wpa2?|network)\ key | passwort | kennwort | mot\ de\ passe | contraseña | senha )
"""

# Says which one: "for the admin account", "you sent me", "(temporary)". Any other word after the noun
# starts a compound ("password reset ticket is 48213"), whose value is no secret.
WHICH = rf"""
    (?P<which> {GAP} (?: for|on|of|to|in|at|from|that|which|i|we|you|they|he|she|it|used|given|shown|here )
               (?:['’]\w\w?)? (?: {GAP} (?:[^\s,;!?:]|:(?=\S)){{1,60}}+ (?<!\.) ){{0,7}}?
             | \ \( [^()\n]{{1,40}} \) )??
"""

IS = rf"""
    (?: (?: ['’]s | ,? {GAP} (?: is|was|are|were|remains|reads|becomes
                               | (?:should|will|would|must|might|to)\ be
                               | (?:has|had) (?:\ \w{{1,12}})? \ been ) )
        (?: {GAP} (?: now|still|just|currently|simply|literally|actually|always|either|definitely|probably
                    | this|as\ follows|the\ following|something\ like ) ){{0,2}}
        (?: {MAYBE_GAP} (?: : | \.\.\. | [-–—=]>?\x20 ) \s{{0,8}} | {GAP} )
      | {MAYBE_GAP} : {GAP}
      | {GAP} (?P<dash> [-–—=]>? | → ) {GAP} )
"""

_IDENTIFIER = re.compile(r"\b(?:commit|hash|revision|build|version|order|ticket|error|reference|id)\b")
_TOPIC = re.compile(r"\b(?:for|about|of|fix\w*|broke|after|with)(?: [\w-]+){0,3} $")


def names_an_identifier(match: Match, value: str) -> bool:
    """Whether the verb has another subject, as in "the commit that fixed the token is 3f2a9c1"."""
    if not re.fullmatch(r"[\da-f]+", value):
        return False
    clause = re.split(r"[.,;:!?\n]", before(match, 60))[-1]
    return bool(_IDENTIFIER.search(clause) and _TOPIC.search(clause))
