"""A step as it was said ("I've tried clearing my cache"), reworded as an instruction ("Clear the cache")."""

import re
from functools import lru_cache

_LEAD_IN = re.compile(
    r"""(?:(?:i|we|you|please|just|also|already|then|even|first|now|maybe|simply|and|to|by|after|have|has|had|
    can|could|should|would|try|tried|trying)(?:['’](?:ve|d))?,?\s+)+""",
    re.IGNORECASE | re.VERBOSE,
)
_EMPHASIS = re.compile(r"did ([a-z-]+) (?:the|an?|my|our|it|them)\b")
# The step is read by a specialist and by the customer, so it may not speak as either.
_POSSESSIVE = re.compile(r"(?<![\w/.\\-])(?:my|our|your)(?= (?!own\b))")
_PREFIX = re.compile(r"(?:re|un|de|dis|pre)-?", re.IGNORECASE)
_VERB_PLACE = re.compile(
    r"(?:^|(?:,|\band|\bor|\bthen) (?:and |or )?(?:then )?)(?:\w+ly )?([a-z-]+)(?![\w'’/:=>)-]|\.\w)", re.IGNORECASE
)
_ALTERNATIVE = re.compile(r"(?:an? (?:different|new|fresh|clean)|another|different|other) ", re.IGNORECASE)
_LOOSE_END = r"(?:a|an|the|of|and|or|but|with|for|to|at|from|is|are|as|that|which|my|our|i|we)"
_LOOSE_ENDS = re.compile(rf"^(?:(?:and|or|but|of|with|on|in) )+|(?:,? {_LOOSE_END})+$")
_NO_ACTION = re.compile(r"(?:be|do (?:i|you|we|they)|see (?:http|th|if)\w*|have|will|can|seem|suggest|work)\b", re.I)
# A finite verb outside a subordinate clause means that the span ran on into the next sentence.
_RUNS_ON = re.compile(r"\b(?:is|are|was|were|has|does|did|i)\b|\?(?!\w)|[{}]", re.IGNORECASE)
_SUBORDINATE = re.compile(r"\b(?:that|which|if|whether|sure|ensure|check|verify|when|while|until|where|so)\b.*", re.I)
_POINTS_BACK = re.compile(r"(\S+) (?:it|them|this|that|these|those|both)(?: (?:on|off|out|in|up|back|again|too))*")
_LIST_MARKER = re.compile(r"^\d\d?[.)]\s")
_BRACKETS = {"(": ")", "[": "]", "“": "”"}


@lru_cache(maxsize=256)
def as_instruction(quote: str) -> str:
    text = trimmed(quote)
    if (lead_in := _LEAD_IN.match(text)) and lead_in.end() < len(text):
        text = text[lead_in.end() :]
    if (emphasis := _EMPHASIS.match(text)) and _verb(emphasis[1]) == emphasis[1]:
        text = text[emphasis.start(1) :]
    text = _POSSESSIVE.sub("the", text)
    if (opening := _VERB_PLACE.match(text)) and (first := _verb(opening[1])):
        form = _form(opening[1], first)

        def in_base_form(place: re.Match[str]) -> str:
            # Later verbs change only where they match the first: "removed and re-added", not "open logs and settings".
            base = _verb(place[1])
            if base and form and _form(place[1], base) == form:
                return place[0].removesuffix(place[1]) + base
            return place[0]

        text = _VERB_PLACE.sub(in_base_form, text)
        return text[0].upper() + text[1:]
    return f"Try {text[0].lower()}{text[1:]}" if _ALTERNATIVE.match(text) else text


def is_instruction(step: str) -> bool:
    """Whether it reads well after "please". A step may also be a bare name or command, such as "Safe Mode"."""
    opening = _VERB_PLACE.match(step)
    return bool(opening and _verb(opening[1]) == opening[1].lower() and not _NO_ACTION.match(step))


def reads_well(step: str) -> bool:
    """Whether it is one whole instruction, fit to be put to a customer in our own voice."""
    main_clause = _SUBORDINATE.sub("", re.sub("`[^`]*`", "", step))
    is_balanced = all(step.count(opener) == step.count(closer) for opener, closer in _BRACKETS.items())
    return is_instruction(step) and is_balanced and not _RUNS_ON.search(main_clause)


def amounts_differ(one: str, other: str) -> bool:
    """A limit of 60 and a limit of 300 are two steps, however alike the other words."""
    ours, theirs = ({*re.findall(r"\d+(?:\.\d+)*", text)} for text in (one, other))
    return bool(ours - theirs and theirs - ours)


def points_back(quote: str, earlier: str) -> bool:
    """Whether it only repeats the earlier step's verb, as "restarted it" does after "restart the router"."""
    bare = _POINTS_BACK.fullmatch(as_instruction(quote))
    return bool(bare and as_instruction(earlier).startswith(f"{bare[1]} "))


def trimmed(text: str) -> str:
    """One line, without the punctuation and the little words that a span's edges cut into."""
    text = _LOOSE_ENDS.sub("", " ".join(_LIST_MARKER.sub("", text).split())).lstrip(",;:)]*>• ").rstrip(",;:.!?([-–— ")
    for opener, closer in _BRACKETS.items():
        if text.count(opener) > text.count(closer):
            text = text[1:] if text.startswith(opener) else text + closer
        elif text.count(opener) < text.count(closer):
            text = text.removesuffix(closer)
    for mark in '"`':
        if text.count(mark) % 2:
            text = text.strip(mark) if mark in (text[0], text[-1]) else text + mark
    return text


def _form(word: str, base: str) -> str | None:
    if word.lower() == base:
        return None
    return "gerund" if word.lower().endswith("ing") else "past"


@lru_cache(maxsize=20_000)
def _verb(word: str) -> str | None:
    """The base form, if the word is a verb as a step would use it."""
    import lemminflect  # its tables take half a second to load

    word = word.lower()
    if bases := lemminflect.getAllLemmas(word, "VERB").get("VERB"):
        base = word if word in bases else str(bases[0])
        # "Settings" and "updates" are nouns here, and "safe" is an adjective.
        is_plural = word.endswith("s") and base != word
        return None if is_plural or word in ("safe", "new", "fresh", "different", "full") else base
    head, hyphen, last = word.rpartition("-")
    if hyphen and last and (base_of_last := _verb(last)):
        return f"{head}-{base_of_last}"
    if (prefix := _PREFIX.match(word)) and len(word) - prefix.end() > 2 and (stem := _verb(word[prefix.end() :])):
        return prefix[0] + stem
    if word.endswith(("ed", "ing")) and not lemminflect.getAllLemmas(word):
        return str(lemminflect.getAllLemmasOOV(word, "VERB")["VERB"][0])
    return None
