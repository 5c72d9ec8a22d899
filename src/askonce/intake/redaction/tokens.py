"""Keys that their issuer marks with a prefix, so that they need no label."""

import re

from askonce.intake.redaction.rule import Rule, when
from askonce.intake.redaction.shapes import looks_random

# Publishable keys (Stripe's pk_) and account ids are left out: they are public, and they help support.
_FORMATS = {
    "JSON web token": r"eyJ[\w-]{8,}+ (?:\.[\w-]*+(?=\.[\w-])|\.[\w-]++){0,4}",
    "AWS": r"(?:AKIA|ASIA|ABIA|ACCA) [A-Z\d]{16} \b",
    "GitHub": r"gh[pousr]_ \w{20,}+ | github_pat_ \w{20,}+",
    "GitLab": r"gl(?:pat|ptt|rt|dt|cbt|oas|soat)- [\w-]{16,}+ (?:\.\w++){0,2}",
    "Slack": r"(?:xox[a-z]|xapp) - [\w-]{10,}+",
    "Stripe": r"(?:[sr]k_(?:live|test|prod)|whsec)_ \w{10,}+",
    "OpenAI, Anthropic": r"sk- [\w-]{20,}+",
    "Google": r"AIza [\w-]{30,}+ | (?:ya29\.|GOCSPX-|1//0) [\w-]{20,}+ (?:\.[\w-]++){0,3}",
    "SendGrid": r"SG\. [\w-]{16,32}+ \. [\w-]{16,}+",
    "npm, RubyGems": r"(?:npm_|rubygems_) [A-Za-z\d]{30,}+",
    "PyPI, Docker": r"(?:pypi-AgE|dckr_pat_) [\w-]{20,}+",
    "Hugging Face, Groq, Replicate, xAI": r"(?:hf_|gsk_|r8_|xai-) [A-Za-z\d]{30,}+",
    "Twilio, Mailgun, Mailchimp": r"(?:SK|key-) [\da-f]{32} \b | [\da-f]{32} -us\d\d? \b",
    "Shopify, Square": r"shp(?:at|ca|pa|ss)_ \w{30,}+ | sq0(?:atp|csp)- [\w-]{20,}+",
    "DigitalOcean, Databricks, Vault": r"(?:do[opr]_v1_|dapi) [\da-f]{32,}+ | hv[sb]\. [\w-]{20,}+",
    "Atlassian, Linear, Notion, Postman": r"(?:ATATT|ATBB|lin_api_|ntn_|PMAK-) [\w=-]{24,}+",
    "Grafana, Sentry, New Relic": r"(?:glsa_|glc_|sntry[su]_|NRAK-) [\w+/=]{24,}+",
    "Telegram": r"(?:bot)? \d{8,10} :AA [\w-]{30,}+",
    "age": r"AGE-SECRET-KEY-1 [A-Z\d]{40,}+",
    "password hash": r"\$(?:2[aby]|[156y]|apr1|argon2id?)\$ [\w./$+=,]{20,}+",
}


def _is_generated(token: str) -> bool:
    """Keeps `sk-learn-style-names` and `ghp_xxxxxxxx` from the docs."""
    tail = token[-16:]
    if len(set(tail)) < 4:
        return False
    return looks_random(token) or re.search(r"[-_][a-z]+[-_][a-z]+(?:[-_]|$)", token[:80]) is None


RULES = (
    Rule(
        "provider key",
        [],
        # The look-ahead passes over ordinary words before any format is tried.
        rf"(?<![\w-]) (?=\S{{16}}) (?P<secret> (?-i: {' | '.join(_FORMATS.values())} ) )",
        when(_is_generated),
    ),
)
