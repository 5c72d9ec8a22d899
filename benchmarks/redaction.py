"""Measures redaction: misses on planted secrets, findings in real histories, and speed.

    python benchmarks/redaction.py HISTORY.jsonl.gz ... [--every N] [--show] [--scanner NAME]

`--show` prints each miss and each finding, to be judged by reading. The findings are real secrets and
other people's words: keep them out of the repository.
"""

import argparse
import base64
import gzip
import json
import random
import re
import statistics
import string
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from askonce.intake.redaction import PLACEHOLDER, redact

Redactor = Callable[[str], str]
ALNUM = string.ascii_letters + string.digits
NOUNS = "otter maple violin harbor pepper comet walnut falcon meadow tulip dragon biscuit lantern cactus"
FILLS = 20


def draw(rng: random.Random, length: int, alphabet: str = ALNUM) -> str:
    return "".join(rng.choices(alphabet, k=length))


def word(rng: random.Random) -> str:
    return rng.choice(NOUNS.split())


def password(rng: random.Random) -> str:
    return rng.choice(
        [
            f"{word(rng)}{rng.randrange(1, 9999)}",
            f"{word(rng).title()}{rng.randrange(1970, 2030)}!",
            f"{word(rng).title()}{rng.choice('_-.$*@')}{word(rng)}{rng.randrange(99)}",
            draw(rng, 12),
            draw(rng, 4) + draw(rng, 2, "!$%^*+") + draw(rng, 8),
        ]
    )


def card(rng: random.Random) -> str:
    prefix, groups = rng.choice([("4", 16), ("53", 16), ("2221", 16), ("6011", 16), ("37", 15)])
    body = prefix + draw(rng, groups - len(prefix) - 1, string.digits)
    total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(body[::-1]))
    number = body + str(-total % 10)
    parts = re.findall("....", number) if groups == 16 else [number[:4], number[4:10], number[10:]]
    return rng.choice(["", " ", "-"]).join(parts)


def provider_key(rng: random.Random) -> str:
    prefix, length = rng.choice(
        [
            ("ghp_", 36),
            ("glpat-", 20),
            ("sk_live_", 24),
            ("sk-proj-", 48),
            ("AIza", 35),
            ("npm_", 36),
            ("hf_", 34),
            (f"SG.{draw(rng, 22)}.", 43),
            (f"xoxb-{draw(rng, 12, string.digits)}-{draw(rng, 12, string.digits)}-", 24),
        ]
    )
    return prefix + draw(rng, length)


def encode(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def key_body(rng: random.Random, line_break: str) -> str:
    return line_break.join(draw(rng, length, ALNUM + "+/") for length in (64, 64, 64, 64, 24))


SECRETS: dict[str, Callable[[random.Random], str]] = {
    "password": password,
    "word": lambda rng: word(rng) + rng.choice(["", word(rng)]),
    "phrase": lambda rng: " ".join(word(rng) for _ in range(4)),
    "pin": lambda rng: draw(rng, rng.choice([4, 6]), string.digits),
    "cvv": lambda rng: draw(rng, 3, string.digits),
    "app": lambda rng: " ".join(draw(rng, 4, string.ascii_lowercase) for _ in range(4)),
    "key": lambda rng: rng.choice([draw(rng, 32), draw(rng, 40, "0123456789abcdef"), draw(rng, 24)]),
    "provider": provider_key,
    "aws": lambda rng: "AKIA" + draw(rng, 16, string.ascii_uppercase + "234567"),
    "jwt": lambda rng: ".".join(
        [encode('{"alg":"HS256"}'), encode(json.dumps({"sub": draw(rng, 10)})).rstrip("="), draw(rng, 43)]
    ),
    "basic": lambda rng: encode(f"{word(rng)}:{password(rng)}"),
    "card": card,
    "pem": lambda rng: key_body(rng, "\n"),
    "escaped_pem": lambda rng: key_body(rng, "\\n"),
    "quoted_pem": lambda rng: key_body(rng, "\n> "),
}
SLOT = re.compile("<(" + "|".join(SECRETS) + ")>")

# The rules were written and corrected against these.
DEVELOPMENT = {
    "prose": [
        "I set the router's admin password back to <word> this morning",
        "I'm 100% sure the password is <word> because it works on my phone",
        "pwd is <word> lol",
        "my password is <password>",
        "My password is <word>, can you check?",
        "pw: <password>",
        "pw: <word>",
        "I changed the password to <password> and it still fails.",
        "We reset the admin password to <word>.",
        "login bob / <password>",
        "The credentials are ana@example.com / <password>",
        'the passphrase is "<phrase>"',
        "The password for the staging account is <password>.",
        "The temporary password you sent me was <password> but it is refused",
        "I used <password> as my password",
        "I can't sign in with password <password> any more",
        "I forgot my password, I think it was <password>",
        "Username: bob\nPassword: <password>",
        "Password:\n<password>\nThanks",
        "My PIN is <pin>.",
        "the verification code I got is <pin>",
        "Google gave me the app password <app> and it is refused",
        "my API key is <key>",
        "Here is the token: <key>",
        "Hi team, in case you need to get in, the password's <password> (please don't share).",
        "IT set me up with a temp password of <password> last week",
        "Password for the VPN -> <password>",
        "it keeps rejecting <password> even though that is definitely my password",
        "You can use the test account qa@example.com, password <password>",
        "our wifi password is <word> if that matters",
        "I typed <password> in the password box and nothing happened",
        "u: ana p: <password>",
        "The new password I picked, <password>, is apparently too weak",
        "my pasword is <password>",
        "Mein Passwort ist <password>",
        "my password is <phrase>",
        "the password has always been <word>.",
        "Sign in as admin with <password> and open the reports tab",
        "The 6 digit code you texted me was <pin>",
        "pin for the SIM: <pin>",
        "I generated an app-specific password (<app>) and pasted it in",
        "The secret we got from the dashboard is <key>, is that the right one?",
        "We call the API using key <key> from two servers",
        "Current password: <password> New password: (blank)",
    ],
    "URLs": [
        "postgres://app:<password>@db.example.com:5432/shop",
        "redis://:<password>@cache:6379/0",
        "https://example.com/v1/items?page=2&api_key=<key>&sort=asc",
        "https://example.com/cb#access_token=<key>&state=1",
        "https://files.example.com/a.pdf?X-Amz-Expires=60&X-Amz-Signature=<key>",
        "https://hooks.slack.com/services/T0000/B0000/<key>",
        "https://example.com/reset-password/<key>",
        "git clone https://<key>@example.com/team/repo.git",
        "amqps://worker:<password>@mq.example.com/vhost",
        "jdbc:mysql://db:3306/shop?user=app&password=<password>&useSSL=true",
        "https://acct.blob.example.net/c/f.zip?sv=2022-11-02&sp=r&sig=<key>",
        "https://api.example.com/weather?q=Oslo&appid=<key>",
        "https://discord.com/api/webhooks/112233445566778899/<key>",
        "https://example.com/login?next=%2Fapi%3Ftoken%3D<key>",
    ],
    "commands": [
        "mysql -u root -p<password> shop",
        "tool sync --password <password> --verbose",
        "tool sync --token=<key>",
        "curl -u ana:<password> https://example.com",
        "sshpass -p '<password>' ssh ana@host",
        "export DB_PASSWORD=<word>",
        "PGPASSWORD=<password> psql -h db",
        "docker login -u ana -p <password> registry.example.com",
        "CREATE USER ana IDENTIFIED BY '<password>';",
        "mongosh --host db -u ana -p <password>",
        "kubectl create secret generic db --from-literal=password=<password>",
        "$env:API_TOKEN = '<key>'",
        "ConvertTo-SecureString '<password>' -AsPlainText -Force",
        "wget --http-user=ana --http-password=<password> https://example.com/a",
        "openssl pkcs12 -in a.p12 -passin pass:<password>",
        "sqlplus scott/<password>@orcl",
        "java -Dspring.datasource.password=<password> -jar app.jar",
    ],
    "config": [
        "[db]\npassword = <password>\nport = 5432",
        "smtp:\n  password: <word>\n  port: 587",
        '{"user": "ana", "password": "<password>"}',
        '{\\"client_secret\\":\\"<key>\\"}',
        "<add><dbPassword><password></dbPassword></add>",
        '<add key="ApiKey" value="<key>" />',
        "Server=db;User Id=sa;Password=<password>;Encrypt=true",
        "aws_secret_access_key = <key>",
        "MAPS_KEY=<key>",
        "//registry.example.com/:_authToken=<key>",
        "machine example.com login ana password <word>",
        "- name: SMTP_PASSWORD\n  value: <password>",
        "'password' => '<password>',",
        "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=<key>==;EndpointSuffix=example.net",
        "requests.get(url, auth=('ana', '<password>'))",
        'client_secret = "<key>"',
        "ENV ADMIN_PASSWORD <password>",
    ],
    "headers and cookies": [
        "Authorization: Bearer <key>",
        "Authorization: Basic <basic>",
        "I send Bearer <jwt> and get a 401",
        "X-Api-Key: <key>",
        "Cookie: theme=dark; sid=<key>",
        "Set-Cookie: app=<key>; Path=/; HttpOnly",
        "JSESSIONID=<key>",
        "-H 'authorization: token <key>'",
        '{"headers": {"Authorization": "Bearer <jwt>"}}',
        "PRIVATE-TOKEN: <key>",
        "document.cookie shows _shop_session=<key>; locale=en",
        "Proxy-Authorization: Basic <basic>",
    ],
    "keys": [
        "It fails with <provider> since Monday.",
        "We rotated <aws> yesterday.",
        "it returns <jwt>",
        "-----BEGIN RSA PRIVATE KEY-----\n<pem>\n-----END RSA PRIVATE KEY-----",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n<pem>\n\nThat is all I could copy.",
        '"-----BEGIN PRIVATE KEY-----\\n<escaped_pem>\\n-----END PRIVATE KEY-----\\n"',
        "> -----BEGIN PGP PRIVATE KEY BLOCK-----\n>\n> <quoted_pem>\n> -----END PGP PRIVATE KEY BLOCK-----",
        'client = Client("<provider>")',
        "Incorrect API key provided: <provider>.",
        "key: |\n  -----BEGIN EC PRIVATE KEY-----\n  <pem>\n  -----END EC PRIVATE KEY-----",
        "here is my id_rsa without the header lines:\n<pem>",
    ],
    "cards": [
        "My card is <card>.",
        "Please charge <card> instead",
        "exp 04/29, CVV <cvv>",
        "Visa <card> exp 11/28 was declined twice",
        "I paid for order 58213 with <card>",
        '{"number":"<card>","exp_month":4}',
        "the three digits on the back are <cvv>",
    ],
}

# Written after the rules were frozen. Correcting a rule against one moves it to the set above.
FRESH = {
    "prose": [
        "Here's the login for the demo site, user is ana and the password is <password>, have a look",
        "After the reset your system emailed me <password> as the new password",
        "Tried again with the old password (<password>) and same error",
        "The zip is protected, use <password> to open it",
        "Email: ana@example.com | Pass: <password>",
        "Does the password <password> break your rules somehow?",
        "passcode on the tablet is <pin>",
        "My colleague's password, which is <password>, works fine",
        "What is wrong with my password? <password>",
        "ana@example.com\n<password>\nthose are my login details",
        "The recovery phrase is <phrase>",
        "the door code is <pin>",
        "Yahoo generated this one for me: <app>. That app password fails too.",
        "Our production API key (<key>) stopped working at noon",
        "Could you revoke the token ending up in our logs, <key>?",
        "webhook signing secret: <key>",
        "Mon mot de passe est <password>",
    ],
    "URLs": [
        "mongodb+srv://app:<password>@cluster0.example.net/?retryWrites=true",
        "ftp://ana%40example.com:<password>@files.example.com/in",
        "wss://rt.example.com/socket?auth_token=<jwt>&v=2",
        "https://example.com/feed.ics?private_token=<key>",
        "https://<key>@errors.example.com/42",
        "https://example.com/share/<key>/report.pdf",
    ],
    "commands": [
        "mysqldump --user=root --password='<password>' shop > shop.sql",
        "redis-cli -h cache -a <password> ping",
        "az login --service-principal -u app -p <key> --tenant shop",
        "keytool -list -keystore a.jks -storepass <password>",
        "net use Z: \\\\files\\share /user:ana <password>",
        "heroku config:set SECRET_KEY_BASE=<key>",
        "smbclient //files/share -U ana%<password>",
        "vault login <key>",
    ],
    "config": [
        "spring.mail.password: <password>",
        "  - MYSQL_ROOT_PASSWORD=<word>",
        'psk="<phrase>"',
        "{ apiKey: '<key>', region: 'eu' }",
        '<property name="hibernate.connection.password"><password></property>',
        '{"auths": {"registry.example.com": {"auth": "<basic>"}}}',
        "db:5432:shop:ana:<password>",
        "$db_pass = '<password>';",
    ],
    "headers and cookies": [
        "> x-auth-token: <key>",
        "xhr.setRequestHeader('Authorization', 'Bearer <key>')",
        "set-cookie: __Host-id=<key>; Secure; SameSite=Lax",
        "Ocp-Apim-Subscription-Key: <key>",
        "The PHPSESSID value is <key>",
    ],
    "keys": [
        "Authentication failed for key `<provider>`",
        "AccessKeyId <aws> is not authorized",
        'ssh_key: "-----BEGIN OPENSSH PRIVATE KEY-----\\n<escaped_pem>',
        "-----BEGIN ENCRYPTED PRIVATE KEY-----\r\n<pem>\r\n-----END ENCRYPTED PRIVATE KEY-----",
    ],
    "cards": [
        "Card no. <card>, name on card A. Example",
        "Refund the invoice to <card> please",
        "new one:\n<card>\n09/29",
        "security code is <cvv>",
    ],
}


def plant(template: str, rng: random.Random) -> tuple[str, str]:
    """A text with one secret in its slot, and the secret."""
    slot = SLOT.search(template)
    assert slot, template
    secret = SECRETS[slot[1]](rng)
    return template.replace(slot[0], secret, 1), secret


def leaks(secret: str, text: str, redacted: str) -> bool:
    """A secret leaks if any four characters of it are left that the rest of the text does not explain."""
    rest = text.replace(secret, "") + PLACEHOLDER
    pieces = (secret[start : start + 4] for start in range(max(1, len(secret) - 3)))
    return any(piece in redacted and piece not in rest for piece in pieces)


def report_misses(title: str, phrasings: dict[str, list[str]], clean: Redactor, show: bool) -> None:
    rng = random.Random(1)
    missed: Counter[str] = Counter()
    for kind, templates in phrasings.items():
        for template in templates:
            planted = [plant(template, rng) for _ in range(FILLS)]
            leaked = [text for text, secret in planted if leaks(secret, text, clean(text))]
            missed[kind] += len(leaked)
            if show and leaked:
                print(f"    missed {len(leaked)}/{FILLS}: {leaked[0]!r}")
    print(f"{title}: missed {missed.total()} of {FILLS * sum(map(len, phrasings.values()))}")
    for kind, templates in phrasings.items():
        print(f"  {kind}: {missed[kind]} of {FILLS * len(templates)}")


def read_texts(path: Path) -> Iterator[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for ticket in map(json.loads, lines):
            yield from filter(None, [ticket.get("subject"), *(m["text"] for m in ticket["messages"])])


def show_findings(text: str) -> None:
    from askonce.intake.redaction.redactor import find

    for (start, end), rule in {span: rule for rule, span in find(text)}.items():
        print(f"    {rule}: {text[max(0, start - 45) : start]!r} {text[start:end][:40]!r}")


def report_histories(paths: list[Path], every: int, clean: Redactor, show: bool) -> None:
    post_times = []
    for path in paths:
        texts = list(read_texts(path))[::every]
        changed = removed = 0
        spent = 0.0
        for text in texts:
            started = time.process_time()
            redacted = clean(text)
            elapsed = time.process_time() - started
            spent += elapsed
            if 60 <= len(text.split()) <= 80:
                post_times.append(elapsed * 1000)
            if redacted != text:
                changed += 1
                removed += redacted.count(PLACEHOLDER) - text.count(PLACEHOLDER)
                if show:
                    show_findings(text)
        print(f"{path.name}: {removed} removed from {changed} of {len(texts)} texts in {spent:.1f} s of CPU")
    if len(post_times) > 1:
        mean, slow = statistics.fmean(post_times), statistics.quantiles(post_times, n=100)[-1]
        print(f"posts of 60 to 80 words: mean {mean:.2f} ms, 99th percentile {slow:.2f} ms")


def load_scanner(name: str) -> Callable[[str], list[str]]:
    """A third-party scanner, for comparison. They only scan: none is asked to validate with a provider."""
    if name == "kingfisher":
        from kingfisher_sdk import Scanner

        scanner = Scanner()
        return lambda text: [found.secret for found in scanner.scan(text) if found.visible]
    if name == "betterleaks":
        import betterleaks

        return lambda text: [found.secret for found in betterleaks.scan_string(text)]
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    plugins = [plugin() for plugin in get_mapping_from_secret_type_to_class().values()]
    # The entropy plugins apply their limit later than `analyze_string`, and would flag every quoted word.
    plugins = [plugin for plugin in plugins if "Entropy" not in plugin.secret_type]
    return lambda text: [
        found for line in text.splitlines() for plugin in plugins for found in plugin.analyze_string(line)
    ]


def redactor(scanner: str | None) -> Redactor:
    if scanner is None:
        return lambda text: redact(text).text
    scan = load_scanner(scanner)

    def clean(text: str) -> str:
        for secret in filter(None, scan(text)):
            text = text.replace(secret, PLACEHOLDER)
        return text

    return clean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("histories", nargs="*", type=Path, help="tickets as JSON Lines, gzipped or not")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="read every Nth text")
    parser.add_argument("--show", action="store_true", help="print misses and findings")
    parser.add_argument("--scanner", choices=["kingfisher", "betterleaks", "detect-secrets"])
    arguments = parser.parse_args()

    started = time.process_time()
    clean = redactor(arguments.scanner)
    clean("my password is in /etc/shop/config.toml")
    print(f"first call: {time.process_time() - started:.2f} s of CPU")
    report_misses("development phrasings", DEVELOPMENT, clean, arguments.show)
    report_misses("fresh phrasings", FRESH, clean, arguments.show)
    report_histories(arguments.histories, arguments.every, clean, arguments.show)


if __name__ == "__main__":
    main()
