"""The tickets to train on and to tune on, in one form whatever their source."""

import json
import re
import zlib
from pathlib import Path
from typing import Any

from markup import LabelledStep, LabelledTicket, Mark, read_markup

WRITTEN = Path(__file__).parent / "tickets"


def load(data: Path) -> tuple[list[LabelledTicket], list[LabelledTicket]]:
    """The training and tuning splits. Dev and `held_out.txt` are never opened."""
    tickets = read_public(data / "labelled/train.tickets.jsonl", data / "labelled/train.labels.jsonl")
    for path in sorted(WRITTEN.glob("*.txt")):
        if path.stem != "held_out":
            tickets += read_markup(path)
    tuning = {ticket.id for ticket in tickets if zlib.crc32(ticket.id.encode()) % 12 == 0}
    return [t for t in tickets if t.id not in tuning], [t for t in tickets if t.id in tuning]


def read_public(tickets: Path, labels: Path) -> list[LabelledTicket]:
    by_id = {label["ticket"]: label for label in _records(labels)}
    return [_labelled(ticket, by_id[ticket["id"]]) for ticket in _records(tickets)]


def _records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _labelled(record: dict[str, Any], label: dict[str, Any]) -> LabelledTicket:
    messages = [(message["role"], message["text"]) for message in record["messages"]]
    ticket = LabelledTicket(record["id"], record["subject"], messages=messages)

    def mark(place: dict[str, Any], part: str = "") -> Mark:
        """Where the quote stands, narrowed to `part` if the quote holds it."""
        spaced_freely = r"\s+".join(map(re.escape, place["quote"].split()))
        found = next(re.finditer(spaced_freely, messages[place["message"]][1]))
        quote, start = found[0], found.start()
        if part and (inner := quote.lower().find(part.lower())) >= 0:
            return Mark(place["message"], start + inner, start + inner + len(part))
        return Mark(place["message"], start, start + len(quote))

    for attempt in label["attempts"]:
        evidence = mark(attempt["evidence"]) if attempt.get("evidence") else None
        ticket.steps.append(LabelledStep([*map(mark, attempt["mentions"])], attempt["outcome"], evidence))
    for fact in label["facts"]:
        if fact["predicate"] == "skill":
            ticket.facts.append((f"skill={fact['value']}", mark(fact)))
        else:
            ticket.facts.append((fact["predicate"], mark(fact, fact["value"])))
    return ticket
