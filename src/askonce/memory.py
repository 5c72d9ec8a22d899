"""The library's face. Every other surface translates to these calls."""

import os
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from askonce.advice.brief import write_brief
from askonce.advice.findings import Recalled, findings_of, recall
from askonce.advice.history import History
from askonce.advice.issue import Issue, read_issue
from askonce.distiller import Distiller
from askonce.domain.brief import Brief
from askonce.domain.errors import ModelUnavailable, StoreUnavailable
from askonce.domain.records import Id, validated
from askonce.domain.tickets import DEFAULT_ORIGIN, parse_ticket
from askonce.domain.times import cutoff
from askonce.pipeline.exporting import records_of
from askonce.pipeline.learning import calibrate, learn
from askonce.pipeline.report import ImportReport, Progress
from askonce.pipeline.storing import store_files, store_ticket
from askonce.recall import background
from askonce.settings import Settings
from askonce.store.database import Database

Location = str | os.PathLike[str]
_ID: TypeAdapter[str] = TypeAdapter(Id)


class Memory:
    """A team's memory. The database and the models open on first use, and threads may share one instance.

    `db` is a SQLite file's path or a postgresql:// URL. What is not given is read from the environment.
    """

    def __init__(self, db: Location | None = None, *, embedding_model: Location | None = None) -> None:
        settings = Settings()
        self._database = Database(os.fspath(db or settings.db))
        self._distiller = Distiller(os.fspath(embedding_model or settings.embedding_model))

    def add(self, ticket: Mapping[str, Any], *, origin: str = DEFAULT_ORIGIN) -> ImportReport:
        """Store one ticket, or its new state, and learn from it. A faulty one raises InvalidInput."""
        parsed, report = parse_ticket(ticket, origin), ImportReport()
        key = store_ticket(self._database, parsed, report)
        with self._database.customer(parsed.customer.id) as store:
            is_current = store.distilled_by(key) == self._distiller.signature
        if not is_current:
            learn(self._database, self._distiller, [(parsed.customer.id, key)], report, Progress())
            calibrate(self._database, self._distiller, always=False)
        return report

    def import_files(
        self, *files: Location, origin: str = DEFAULT_ORIGIN, progress: Progress | None = None
    ) -> ImportReport:
        """Store the tickets in these JSON Lines files, then learn from every ticket that is pending.

        Faulty records are listed in the report, and the rest go in.
        """
        report, progress = ImportReport(), progress or Progress()
        origin = validated(_ID, origin, "the origin")
        store_files(self._database, [Path(file) for file in files], origin, report, progress)
        models = self._distiller.signature
        with self._database.staff() as staff:
            pending = staff.not_distilled_by(models)
        learn(self._database, self._distiller, pending, report, progress)
        calibrate(self._database, self._distiller, always=True)
        return report

    def customer(self, id: str) -> "CustomerMemory":
        """The handle on one customer's memory. They need not be known."""
        return CustomerMemory(validated(_ID, id, "the customer"), self._database, self._distiller)

    def export(self) -> Iterator[dict[str, Any]]:
        """Every record, customer by customer."""
        with self._database.staff() as staff:
            customers = staff.customers()
        for customer in customers:
            yield from self.customer(customer).export()

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class CustomerMemory:
    """One customer's memory, from `Memory.customer`."""

    def __init__(self, id: str, database: Database, distiller: Distiller) -> None:
        self.id, self._database, self._distiller = id, database, distiller

    def brief(self, issue: str, *, as_of: datetime | date | str | None = None, memory: bool = True) -> Brief:
        """What to know before answering this issue, and a draft. Nothing is stored.

        `as_of` hides later messages. If memory cannot be read, the brief says so and answers from the issue.
        """
        asked = read_issue(self.id, issue, None if as_of is None else cutoff(as_of), self._distiller)
        return write_brief(findings_of(asked, self._recall(asked) if memory else Recalled("off")))

    def export(self) -> Iterator[dict[str, Any]]:
        """The account, then tickets with their messages and attempts, then facts past and present."""
        with self._database.customer(self.id) as store:
            records = list(records_of(store))  # so that a slow reader holds no transaction open
        return iter(records)

    def _recall(self, issue: Issue) -> Recalled:
        try:
            model = self._distiller.embedder.signature
            with self._database.staff() as staff:
                common = staff.background(model) or background.blank(model)
            with self._database.customer(self.id) as store:
                return recall(issue, History(store, self._distiller, issue.as_of), common, self._distiller)
        except (StoreUnavailable, ModelUnavailable) as error:
            return Recalled("unavailable", str(error))
