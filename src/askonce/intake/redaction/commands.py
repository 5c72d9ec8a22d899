"""Passwords and keys passed on a command line."""

from askonce.intake.redaction.rule import Match, Rule, Span, when
from askonce.intake.redaction.shapes import is_stand_in, is_wording
from askonce.intake.redaction.values import GAP, VALUE, read_value


def _arguments(most: int = 20) -> str:
    """Other arguments of the same command, which may go on after a backslash."""
    return rf"(?: {_SPACE} [^\s|;&]{{1,200}}+ ){{0,{most}}}? {_SPACE}"


_SPACE = r"(?: [^\S\r\n] | \\\r?\n ){1,40}+"


def _judge_argument(match: Match) -> list[Span]:
    value = read_value(match)
    if is_stand_in(value.text):
        return []
    # People also write about options: "the --password flag", "use -p to be prompted".
    talk = value.text.startswith("-") or is_wording(value.text) or value.text in {"flag", "argument", "parameter"}
    detached = match.string[match.start("value") - 1].isspace()
    return [] if talk and detached and not value.quoted else [value.span]


RULES = (
    Rule(
        "secret option",
        ["-"],
        rf"""
        (?<![\w-]) --? (?! no- | ask- ) (?:[a-z]{{1,20}}+-){{0,3}}
        (?: password | passwd | passphrase | (?:store|key)?pass | pwd? | token | secret
          | (?:api|access|secret|account|license)-?key )
        (?: = | {GAP} ) (?:pass:)? {VALUE}
        """,
        _judge_argument,
    ),
    # -p is a port or "parents" to most programs, so short options are known by their command.
    Rule(
        "attached password option",
        ["mysql", "maria", "7z", "rar"],
        rf"\b (?: (?:mysql|mariadb)[a-z-]{{0,8}} | 7za? | (?:un)?rar ) {_arguments()} (?-i:-p) {VALUE}",
        _judge_argument,
    ),
    Rule(
        "short password option",
        [" -p", " -a", " -w"],
        rf"""
        \b (?: sshpass {GAP} -p
             | (?: mongo[a-z]{{0,8}} | (?:docker|podman|az|oc|cf|registry)\ login | cqlsh )
               {_arguments()} (?-i:-p)
             | (?: sqlcmd | bcp | (?:un)?zip | ipmitool | mosquitto_[ps]ub ) {_arguments()} (?-i:-P)
             | redis-cli {_arguments()} -a
             | ldap[a-z]{{3,6}} {_arguments()} (?-i:-w) )
        (?:{GAP})? {VALUE}
        """,
        _judge_argument,
    ),
    Rule(
        "user and password option",
        ["-u", "--auth", "--proxy-user"],
        r"""
        (?<![\w-]) (?: -u \ ? | --(?:proxy-)?user [\ =] | --auth [\ =] ) (?P<quote>["'])?
        (?! \d+:\d+\b | \$ [({] ) [\w.@\\/$+-]{1,100}+ [:%] (?!//)
        (?P<secret> (?(quote) [^"'\n]++ | [^\s"'`]++ ) )
        """,
        when(lambda password: not is_stand_in(password)),
    ),
    Rule(
        "password as an argument",
        ["identified", "htpasswd", "net user", "requirepass", "config", "setx", "securestring", "env "],
        rf"""
        \b (?: (?:user|grant) \b [^\n;]{{1,120}}? identified (?: \ with \ \w{{1,40}} )? \ by
             | htpasswd \ -[a-z]{{0,3}}b[a-z]{{0,3}} (?:\ \S{{1,200}}+){{2}}
             | net\ user \ \S{{1,60}}+ (?!\ /) | requirepass | ConvertTo-SecureString (?:\ -String)?
             | (?: config(?:ure)?\ set | setx | setenv | (?-i:ENV) )
               \ [\w.:/-]{{0,80}} (?:password|token|secret|[_-]key) )
        {GAP} {VALUE}
        """,
        _judge_argument,
    ),
    Rule(
        "Oracle login",
        ["sqlplus", "pdp", "rman"],
        r"\b (?:sqlplus|expdp|impdp|rman\ target) (?:\ -\w)? \ \w{1,60}+ / (?P<secret> [^\s@]++ )",
        when(lambda password: not is_stand_in(password)),
    ),
    Rule(
        "password piped to a command",
        ["echo"],
        rf"""
        \b echo (?:\ -n)? {GAP} (?= [^\n|]{{1,200}}+ (?<=\ ) \| ) {VALUE}
        \ \| [^\n|]{{0,120}}? (?: sudo\ -S | chpasswd | --password-stdin | passwd\ --stdin )
        """,
        _judge_argument,
    ),
)
