"""Read the model-written tickets, whose format `tickets/README.md` describes."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

REQUEST_KINDS = ("technical", "routing", "general")
FACT_TAGS = (
    *("os", "product_version", "device", "browser", "integration", "deployment", "plan"),
    *("sla_tier", "escalation_contact", "configuration", "constraint", "billing"),
    *("timezone", "language", "skill=beginner", "skill=expert"),
    *("style=commands", "style=plain_steps", "style=brief"),
)
HEADER = re.compile(rf"({'|'.join(REQUEST_KINDS)})( vague)? \| ?(.*)")
BRACKET = re.compile(r"\[\[([\w=]+)(?: ([\d, ]+))?\||\]\]")


@dataclass(frozen=True)
class Mark:
    message: int
    start: int
    end: int


@dataclass
class LabelledStep:
    mentions: list[Mark] = field(default_factory=list)
    outcome: str = "suggested"
    evidence: Mark | None = None


@dataclass
class LabelledTicket:
    id: str
    subject: str
    kind: str = "technical"
    vague: bool = False
    messages: list[tuple[str, str]] = field(default_factory=list)  # role, text
    steps: list[LabelledStep] = field(default_factory=list)
    facts: list[tuple[str, Mark]] = field(default_factory=list)


def read_markup(path: Path) -> list[LabelledTicket]:
    tickets = []
    blocks = re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    for number, block in enumerate(blocks, 1):
        try:
            tickets.append(_ticket(f"{path.stem}-{number}", block))
        except ValueError as error:
            raise ValueError(f"{path}: '{block.splitlines()[0]}': {error}") from error
    return tickets


def _ticket(ticket_id: str, block: str) -> LabelledTicket:
    header, _, body = block.partition("\n")
    if not (heading := HEADER.fullmatch(header.strip())):
        raise ValueError("the header is not 'KIND [vague] | subject'")
    ticket = LabelledTicket(ticket_id, heading[3], heading[1], bool(heading[2]))
    steps: dict[str, LabelledStep] = {}
    parts = re.split(r"^([CA]): ", body, flags=re.MULTILINE)
    for position, (speaker, marked) in enumerate(zip(parts[1::2], parts[2::2], strict=True)):
        text, marks = _unmark(marked.strip(), position)
        ticket.messages.append(("customer" if speaker == "C" else "agent", text))
        for tag, numbers, mark in marks:
            if tag != "step" and speaker == "A":
                raise ValueError(f"'{tag}' is marked in an agent's message")
            if tag in FACT_TAGS:
                ticket.facts.append((tag, mark))
            elif tag not in ("step", "worked", "failed") or not numbers:
                raise ValueError(f"'{tag}' is an unknown mark, or lacks its number")
            for step in (steps.setdefault(number, LabelledStep()) for number in numbers):
                if tag == "step":
                    step.mentions.append(mark)
                else:
                    step.outcome, step.evidence = tag, mark
    ticket.steps = list(steps.values())
    if not ticket.messages or not all(step.mentions for step in ticket.steps):
        raise ValueError("there is no message, or an outcome names a step that is never stated")
    return ticket


def _unmark(marked: str, message: int) -> tuple[str, list[tuple[str, list[str], Mark]]]:
    text, done, unclosed, marks = "", 0, [], []
    for bracket in BRACKET.finditer(marked):
        text += marked[done : bracket.start()]
        done = bracket.end()
        if bracket[1]:
            unclosed.append((bracket[1], re.findall(r"\d+", bracket[2] or ""), len(text)))
        elif unclosed:
            tag, numbers, start = unclosed.pop()
            marks.append((tag, numbers, Mark(message, start, len(text))))
        else:
            raise ValueError("']]' closes nothing")
    if unclosed:
        raise ValueError("a mark is never closed")
    return text + marked[done:], marks


if __name__ == "__main__":
    read = [ticket for name in sys.argv[1:] for ticket in read_markup(Path(name))]
    print(len(read), "tickets", Counter(ticket.kind + " vague" * ticket.vague for ticket in read))
    print(Counter(step.outcome for ticket in read for step in ticket.steps))
    print(Counter(tag for ticket in read for tag, _ in ticket.facts))
