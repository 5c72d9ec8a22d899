"""Distil stored tickets, and keep the team's background in step with them."""

import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from askonce.distiller import Distiller
from askonce.domain.errors import AskonceError
from askonce.domain.observations import Observations
from askonce.pipeline.report import ImportReport, Progress
from askonce.recall import background
from askonce.store.database import Database

_THREADS = min(os.cpu_count() or 1, 4)  # beyond this they only queue for the interpreter
_BATCH = 512
_NOTICEABLE_GROWTH = 1.1


class _Stuck(Exception):
    pass


def learn(
    database: Database,
    distiller: Distiller,
    tickets: Sequence[tuple[str, UUID]],
    report: ImportReport,
    progress: Progress,
) -> None:
    """Distil these tickets, each given by its customer and key."""
    models = distiller.signature  # loads them before the threads start
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for start in range(0, len(tickets), _BATCH):
            batch = tickets[start : start + _BATCH]
            jobs = [pool.submit(_learn_one, database, distiller, models, *ticket) for ticket in batch]
            for done, job in enumerate(jobs, start + 1):
                try:
                    _count(job.result(), report)
                except _Stuck as fault:
                    report.stuck.append(str(fault))
                progress.distilled(done, len(tickets))
    finally:
        pool.shutdown(cancel_futures=True)


def _learn_one(database: Database, distiller: Distiller, models: str, customer: str, key: UUID) -> Observations | None:
    with database.customer(customer) as store:
        ticket = store.ticket(key)
    try:
        observed = distiller.observe(ticket)
        gist = distiller.gist(ticket, observed)
    except AskonceError:
        raise
    except Exception as error:  # one ticket that trips a model must not hold up all those behind it
        raise _Stuck(f"ticket {ticket.id} of {customer}: {error!r}") from error
    with database.customer(customer, write=True) as store:
        # If it changed meanwhile, it stays pending for whoever changed it.
        return observed if store.learn(key, ticket.digest(), observed, gist, models) else None


def _count(observed: Observations | None, report: ImportReport) -> None:
    if observed:
        outcomes = Counter(attempt.outcome for attempt in observed.attempts)
        report.distilled += 1
        report.facts += len(observed.facts)
        report.worked += outcomes["worked"]
        report.failed += outcomes["failed"]
        report.suggested += outcomes["suggested"]


def calibrate(database: Database, distiller: Distiller, *, always: bool) -> None:
    """Measure the background again. That takes a second or two, so unless told to, only after real growth."""
    model = distiller.embedder.signature
    with database.staff() as staff:
        tickets, last = staff.ticket_count(), staff.background(model)
        if last and not always and tickets <= last.tickets * _NOTICEABLE_GROWTH:
            return
        sample = staff.sample(model, background.SAMPLE)
    measured = background.measure(model, tickets, sample)
    with database.staff(write=True) as staff:
        staff.save_background(measured)
