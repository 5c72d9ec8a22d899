"""A brief for a person to read: what is of most use first, and each claim with its ticket, date and words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import shorten

from rich.console import Console
from rich.text import Text

from askonce.advice.phrases import counted
from askonce.cli.terminal import one_line, plain
from askonce.domain.brief import Brief, Case
from askonce.domain.observations import Attempt, Fact, Source
from askonce.domain.times import spoken
from askonce.domain.vocabulary import NEEDED, PREDICATES

_MOST_LINES, _LONGEST_QUOTE, _WIDEST = 6, 240, 110
_RISK_STYLES = {"low": "green", "medium": "yellow", "high": "red"}

Line = tuple[Text, Source | None]


def show_brief(out: Console, brief: Brief) -> None:
    out.print(_heading(brief), soft_wrap=True)
    for notice in _notices(brief):
        out.print(notice, soft_wrap=True)
    if case := brief.left_off or brief.guess:
        title = "Where we left off" if brief.left_off else "A guess, as the issue does not say what is wrong"
        _section(out, title, [(_case(case), None)])
        if words := case.last_words:
            _indented(out, _citation(words, "their last words"), 4)
    _section(out, "Advice with no result reported", _steps(brief.unanswered, "yellow"))
    _section(out, "Worked", _steps(brief.worked, "green"))
    _section(out, "Failed: do not suggest again", _steps(brief.failed, "red"))
    _section(out, "Also related", [(_case(case), None) for case in brief.cases if case != brief.left_off])
    _section(out, "Known", [(_fact(fact), fact.source) for fact in _most_useful_first(brief)])
    if brief.missing:
        _section(out, "Still missing", [(Text(", ".join(PREDICATES[p].label for p in brief.missing)), None)])
    _section(out, "Recommendation", [(one_line(brief.recommendation.text), None)])
    if brief.cases or brief.guess or brief.risk.level == "high":
        risk = Text(f"Risk {brief.risk.level}. ", _RISK_STYLES[brief.risk.level])
        _indented(out, Text.assemble(risk, one_line(f"{brief.risk.reason} {brief.reasoning}", "dim")), 2)
    show_draft(out, brief, "Draft")


def show_draft(out: Console, brief: Brief, title: str) -> None:
    out.print(f"\n{title}", style="bold")
    out.print(plain(brief.draft.text), soft_wrap=True)  # neither indented nor wrapped, so that it can be copied


def _heading(brief: Brief) -> Text:
    account = brief.account
    details = [account.name, account.company, account.tier and f"tier {account.tier}"]
    details.append(f"as of {spoken(brief.as_of)}" if brief.as_of else None)
    return one_line(", ".join(filter(None, [account.id, *details])), "bold")


def _notices(brief: Brief) -> Iterator[Text]:
    if brief.memory == "unavailable":
        yield one_line(f"Memory is unavailable, so this rests on the issue alone: {brief.memory_error}", "red")
    elif brief.memory == "off":
        yield Text("Memory is off.", "yellow")
    elif not brief.tickets:
        yield Text("No ticket of this customer's is on record.")
    elif not (brief.cases or brief.guess):
        yield Text("No earlier ticket is related to this issue.")
    if brief.pending:
        yield Text(f"Not yet learned from: {counted(brief.pending, 'ticket')}. Finish the import.", "yellow")


def _section(out: Console, title: str, lines: Sequence[Line]) -> None:
    if lines:
        out.print(f"\n{title}", style="bold")
    for source, claims in groupby(lines[:_MOST_LINES], key=lambda line: line[1]):
        for claim, _ in claims:
            _indented(out, claim, 2)
        if source:
            _indented(out, _citation(source), 4)
    if len(lines) > _MOST_LINES:
        _indented(out, Text(f"and {len(lines) - _MOST_LINES} more in --json", "dim"), 2)


def _indented(out: Console, text: Text, depth: int) -> None:
    for line in text.wrap(out, min(out.width, _WIDEST) - depth):
        line.rstrip()
        out.print(Text(" " * depth) + line, soft_wrap=True)


def _citation(source: Source, label: str | None = None) -> Text:
    place = f"{label or f'ticket {source.ticket}'}, {spoken(source.at) if source.at else 'undated'}"
    quote = shorten(source.quote, _LONGEST_QUOTE, placeholder=" …")
    return one_line(f"{place if source.ticket else 'this issue'}: “{quote}”", "dim")


def _case(case: Case) -> Text:
    title = shorten(case.subject or case.problem, 100, placeholder=" …")
    details = [
        case.status,
        f"last message {spoken(case.at)}" if case.at else None,
        case.code and f"same error {case.code}",
    ]
    return one_line(f"Ticket {case.ticket} “{title}”: {', '.join(filter(None, details))}")


def _steps(attempts: Sequence[Attempt], style: str) -> list[Line]:
    return [(one_line(attempt.step, style), attempt.last_word) for attempt in attempts]


def _fact(fact: Fact) -> Text:
    return Text(f"{PREDICATES[fact.predicate].label}: ").append(one_line(fact.value, "cyan"))


def _most_useful_first(brief: Brief) -> list[Fact]:
    """First what the advice uses or the request needs. The reader has the issue, so its other facts are left out."""
    used = {*brief.recommendation.cites, *brief.draft.cites}
    return sorted(
        (fact for fact in brief.facts if fact.source.ticket or fact.id in used or fact.predicate in NEEDED[brief.kind]),
        key=lambda fact: (
            fact.id not in used,
            fact.predicate not in NEEDED[brief.kind],
            not fact.source.ticket,
        ),
    )
