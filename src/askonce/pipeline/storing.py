"""Redact tickets and store them, marked as pending."""

from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from askonce.domain.tickets import Ticket
from askonce.intake.jsonl import Rejection, read_tickets
from askonce.intake.tickets import redact_ticket
from askonce.pipeline.report import ImportReport, Progress
from askonce.store.database import Database


def store_files(
    database: Database, paths: Sequence[Path], origin: str, report: ImportReport, progress: Progress
) -> None:
    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    before, total = 0, sum(sizes)

    def on_progress(position: int) -> None:
        progress.read(before + position, total)

    for path, size in zip(paths, sizes, strict=True):
        for record in read_tickets(path, origin, on_progress):
            if isinstance(record, Rejection):
                report.rejected.append(record)
                progress.rejected(record)
            else:
                store_ticket(database, record, report)
        before += size


def store_ticket(database: Database, ticket: Ticket, report: ImportReport) -> UUID:
    ticket, secrets = redact_ticket(ticket)
    with database.customer(ticket.customer.id, write=True) as store:
        key = store.find(ticket.origin, ticket.id)
        if key is None:
            key = store.add(ticket)
            report.added += 1
        else:
            old = store.ticket(key)
            # A bare customer id says nothing of the account, so it does not erase what was known.
            ticket = ticket.model_copy(update={"customer": old.customer.updated(ticket.customer)})
            if ticket.digest() == old.digest():
                report.unchanged += 1
                return key
            store.replace(key, old, ticket)
            report.updated += 1
    report.messages += len(ticket.messages)
    report.secrets += secrets
    return key
