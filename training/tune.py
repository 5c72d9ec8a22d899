"""Choose the thresholds on the tuning split: python training/tune.py DATA SCORER FOLDER

Also scores the held-out model-written tickets, which cover the predicates that the public labels lack.
"""

import argparse
import json
import runpy
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import corpus
from markup import LabelledTicket, Mark, read_markup

from askonce.distil.tagger.tagger import Tagger
from askonce.distil.validation import validate
from askonce.domain.observations import Observations
from askonce.domain.tickets import parse_ticket

TUNED = ("worked", "failed", "fact", "step_word", "fact_word", "same_step")
# A wrong fact shows in every one of the customer's briefs, so a little F1 is traded for a stricter threshold.
TOLERANCE = {"fact": 0.005, "fact_word": 0.005}
GRID = [round(0.05 * step, 2) for step in range(3, 15)]


def tune(data: Path, scorer: Path, folder: Path) -> None:
    scoring, tagger, (_, tuning) = runpy.run_path(str(scorer)), Tagger(folder), corpus.load(data)
    _remember_encodings(tagger)

    def score(tickets: list[LabelledTicket]) -> dict[str, Any]:
        found = [_observe(tagger, ticket) for ticket in tickets]
        records = [record.model_dump() for each in found for record in (*each.attempts, *each.facts)]
        return scoring["score"](list(map(_labels, tickets)), records)

    scoring["LABELLED"].update(tag.partition("=")[0] for ticket in tuning for tag, _ in ticket.facts)
    for name in TUNED:
        totals = []
        for tagger.thresholds[name] in GRID:
            figures = score(tuning)
            totals.append(sum(figures[kind]["f1"] for kind in ("worked", "failed", "facts")))
        # The split is small, so a value is judged together with its neighbours.
        smoothed = {GRID[i]: sum(totals[i - 1 : i + 2]) / 3 for i in range(1, len(GRID) - 1)}
        least = max(smoothed.values()) - TOLERANCE.get(name, 0)
        tagger.thresholds[name] = max(value for value, total in smoothed.items() if total >= least)
    card = json.loads((folder / "tagger.json").read_text(encoding="utf-8")) | {"thresholds": tagger.thresholds}
    (folder / "tagger.json").write_text(json.dumps(card, indent=1) + "\n", encoding="utf-8")
    held_out = read_markup(corpus.WRITTEN / "held_out.txt")
    print(tagger.thresholds, f"tuning {score(tuning)}", f"held out {score(held_out)}", sep="\n")
    for predicate in sorted(scoring["LABELLED"]):
        only = [_with_facts_of(predicate, _labels(ticket)) for ticket in held_out]
        facts = [f.model_dump() for t in held_out for f in _observe(tagger, t).facts if f.predicate == predicate]
        print(f"held out {predicate} {scoring['score'](only, facts)['facts']}")
    read = [(ticket, _observe(tagger, ticket)) for ticket in held_out]
    print("held out kind (labelled, found)", Counter((ticket.kind, found.kind) for ticket, found in read))
    print("held out vague (labelled, found)", Counter((ticket.vague, found.vague) for ticket, found in read))


def _remember_encodings(tagger: Tagger) -> None:
    """Thresholds do not change what the encoder says, and it takes nearly all the time."""
    encoder, seen = tagger.encoder, {}

    def remembering(inputs: Mapping[str, Any]) -> Any:
        if (key := inputs["ids"].tobytes() + inputs["hints"].tobytes()) not in seen:
            seen[key] = encoder(inputs)
        return seen[key]

    tagger.encoder = remembering  # type: ignore[assignment]


def _observe(tagger: Tagger, labelled: LabelledTicket) -> Observations:
    messages = [{"role": role, "text": text} for role, text in labelled.messages]
    ticket = parse_ticket({"id": labelled.id, "customer": "any", "messages": messages})
    return validate(ticket, tagger.tag(ticket))


def _labels(ticket: LabelledTicket) -> dict[str, Any]:
    def text(mark: Mark) -> str:
        return ticket.messages[mark.message][1][mark.start : mark.end]

    return {
        "ticket": ticket.id,
        "attempts": [
            {
                "outcome": step.outcome,
                "mentions": [{"message": m.message, "quote": text(m)} for m in step.mentions],
            }
            for step in ticket.steps
        ],
        "facts": [
            {"predicate": tag.partition("=")[0], "value": tag.partition("=")[2] or text(mark)}
            for tag, mark in ticket.facts
        ],
    }


def _with_facts_of(predicate: str, labels: dict[str, Any]) -> dict[str, Any]:
    return labels | {"facts": [fact for fact in labels["facts"] if fact["predicate"] == predicate]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("scorer", type=Path, help="score_extraction.py")
    parser.add_argument("folder", type=Path, help="what export.py wrote")
    tune(**vars(parser.parse_args()))
