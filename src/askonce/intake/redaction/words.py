"""Words that follow "the password is" or "password:" without being a password."""

import re

_FUNCTION_WORDS = """
a about above after again all almost alone already also always an and another any anymore anything anyway
anywhere are around as at away back because been before behind below between beyond both but by can cannot
could did do does down each either else elsewhere enough etc even ever every everything everywhere few for
from had has have he hence her here hers him his how however i if in indeed inside instead into is it its
itself just later less like many may maybe me might mine more most much must my neither never next no none
nope nor not nothing now nowhere of off often on once one only or other others otherwise our ours out over
perhaps please quite rather same see she should since so some somehow something sometimes somewhere soon
still such than thanks that the their theirs them then there these they this those though through thus to
today tomorrow too twice two under unless until up us very via was we well were what whatever when where
whether which while who why will with within without would yes yesterday yet you your yours
"""
_STATES = """
absent accurate active alphanumeric alright ambiguous annoying auto automatic bad basic best better big
blank bogus broken case chosen clean clear cleartext common complete complex compulsory confidential
constant correct corrupt critical current custom dead default different difficult done due dumb easy empty
equal error essential exact expire extra failure false faulty fine forgot forgotten fresh frozen full
garbage gibberish given gone good gray great grey hard held hidden identical important inactive incomplete
inconsistent incorrect insecure insufficient intact invalid irrelevant junk kept key known large late legit
live long longer lost lowercase mandatory manual medium mismatch moot native necessary needed new nil
nonsense normal null numeric obsolete obvious odd ok okay old open optional original outdated overdue
overwritten perfect permanent personal plain plaintext poor present previous private problem public random
read ready real recent redundant reset right rubbish safe secure sensitive sent separate set short shorter
shown similar simple slow small specific stale standard static strange strong stronger stuck success
successful sufficient taken temporary tough tricky true undefined unique unknown unnecessary unsafe unset
unusual uppercase useless usual valid void weak weird written wrong
"""
_ACTIONS = """
access add allow apply authenticate authorize cancel change check choose click close confirm connect
continue copy create decrypt delete disable download edit enable encrypt enter fail fails fetch find finish
fix get go help input install keep leave load lock log login logon make match paste print proceed protect
put receive remember remove restart retrieve retry run save select send setup show sign signin start stop
store submit sync try type unlock update use verify view work works
"""
_SOFTWARE = """
account address api app application array auth authentication bearer bool boolean box browser button bytes
char chrome code command cookie credentials dialog digest email env field file firefox form gmail google
hash header id imap inherit int integer issue kerberos linux mail manager message method microsoft name ntlm
number oauth object omit option outlook page pass passphrase passwd password passwords policy pop prompt pwd
server settings smtp ssl starttls str string text thunderbird tls token user username value varchar windows
"""
_ORDINARY = frozenset((_FUNCTION_WORDS + _STATES + _ACTIONS + _SOFTWARE).split())

# Participles, adverbs and derived adjectives are too many to list, but their endings give them away.
_DERIVED = re.compile(
    r"""
      .+ [^e]ed
    | .{2,} (?: ing | ly | [ai]ble | less | ful | ous | [st]ive | tion )
    | \w+ ['’] (?:t|s|m|ve|ll|d|re) | (?:is|was|does|did|do|wo|ca)nt
    """,
    re.VERBOSE,
)


def is_ordinary(word: str) -> bool:
    """Whether a word is more likely to describe a password than to be one."""
    word = word.lower()
    return word in _ORDINARY or word.removesuffix("s") in _ORDINARY or _DERIVED.fullmatch(word) is not None
