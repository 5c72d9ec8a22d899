from pathlib import Path

import pytest
from builders import ticket, write_jsonl

from askonce import InvalidInput, Memory, ModelUnavailable, Progress
from askonce.distiller import Distiller

OPENING = "The app crashes when it starts. I am on Windows 11."
ADVICE, RESULT = "Please reinstall the app.", "That fixed it, thanks!"


def found(memory, type):
    return [record for record in memory.export() if record["type"] == type]


def outcomes(memory):
    return [attempt["outcome"] for attempt in found(memory, "attempt")]


def test_a_ticket_grows_changes_and_shrinks(location):
    with Memory(location) as memory:
        assert memory.add(ticket("1", "acme", OPENING, ADVICE)).added == 1
        assert outcomes(memory) == ["suggested"]

        assert memory.add(ticket("1", "acme", OPENING, ADVICE, RESULT)).updated == 1
        assert outcomes(memory) == ["worked"]

        memory.add(
            ticket("1", "acme", OPENING.replace("Windows 11", "macOS 15"), ADVICE, "I did, and it still crashes.")
        )
        assert outcomes(memory) == ["failed"]
        assert [fact["value"] for fact in found(memory, "fact")] == ["macOS 15"]

        memory.add(ticket("1", "acme", "The app crashes when it starts."))
        assert [record["type"] for record in memory.export()] == ["customer", "ticket", "message"]


def test_the_same_file_again_changes_nothing(location, tmp_path):
    file = write_jsonl(tmp_path / "t.jsonl", *(ticket(id, f"c{id}", OPENING, ADVICE, RESULT) for id in range(4)))
    with Memory(location) as memory:
        first, before = memory.import_files(file), list(memory.export())
        second = memory.import_files(file)
        assert (first.added, first.messages, first.worked, first.facts) == (4, 12, 4, 4)
        assert (second.unchanged, second.distilled) == (4, 0)
        assert list(memory.export()) == before


def test_the_order_of_arrival_plays_no_part(tmp_path):
    tickets = [ticket("1", "acme", OPENING, ADVICE, RESULT), ticket("2", "acme", "I am on macOS 15.", day="2026-06-01")]
    with Memory(tmp_path / "a.db") as one, Memory(tmp_path / "b.db") as other:
        one.import_files(write_jsonl(tmp_path / "t.jsonl", *tickets))
        for record in reversed(tickets):
            other.add(record)
        assert list(one.export()) == list(other.export())
        assert [fact["valid_to"] for fact in found(one, "fact")] == ["2026-06-01T09:00:00Z", None]


def test_one_id_from_two_helpdesks_or_customers_is_two_tickets(memory):
    memory.add(ticket("1", "acme", OPENING), origin="zendesk")
    memory.add(ticket("1", "acme", OPENING), origin="mail")
    memory.add(ticket("1", "rival", OPENING), origin="mail")
    assert len(found(memory, "ticket")) == 3


def test_a_bare_customer_id_keeps_the_account(memory):
    memory.add(ticket("1", {"id": "acme", "tier": "Gold"}, OPENING))
    assert memory.add(ticket("1", "acme", OPENING)).unchanged == 1
    memory.add(ticket("2", {"id": "acme", "name": "Ann"}, OPENING, day="2026-06-01"))
    assert [(account["name"], account["tier"]) for account in found(memory, "customer")] == [("Ann", "Gold")]


def test_secrets_and_edited_words_are_not_in_the_file(sqlite):
    with Memory(sqlite) as memory:
        first = ticket("1", "acme", "My password is Xk29!plum. Quokka.", subject="Card 4111 1111 1111 1111")
        assert memory.add(first).secrets == 2
        memory.add(ticket("1", "acme", "My password is Xk29!plum. Wombat.", subject=first["subject"]))
    stored = Path(sqlite).read_bytes().lower()
    assert b"wombat" in stored
    assert [gone for gone in (b"xk29", b"plum", b"4111 1111", b"quokka") if gone in stored] == []


def test_a_faulty_ticket_raises_and_stores_nothing(memory):
    with pytest.raises(InvalidInput, match="messages: is missing"):
        memory.add({"id": "1", "customer": "acme"})
    assert list(memory.export()) == []


@pytest.mark.parametrize("stage", ["read", "distilled"])
def test_an_interrupted_import_is_finished_by_the_next(tmp_path, memory, stage):
    def interrupt(*_):
        raise KeyboardInterrupt

    file = write_jsonl(tmp_path / "t.jsonl", *(ticket(id, f"c{id}", OPENING, ADVICE, RESULT) for id in range(12)))
    with pytest.raises(KeyboardInterrupt):
        memory.import_files(file, progress=type("Interrupting", (Progress,), {stage: interrupt})())
    memory.import_files(file)
    assert outcomes(memory) == ["worked"] * 12


def test_without_the_embedding_model_tickets_are_kept_as_pending(tmp_path, sqlite, memory):
    file = write_jsonl(tmp_path / "t.jsonl", ticket("1", "acme", OPENING, ADVICE, RESULT))
    with Memory(sqlite, embedding_model=tmp_path) as broken, pytest.raises(ModelUnavailable, match="should hold"):
        broken.import_files(file)
    assert memory.customer("acme").brief(OPENING).pending == 1
    assert memory.import_files().worked == 1
    assert memory.customer("acme").brief(OPENING).pending == 0


def test_a_ticket_that_trips_a_model_holds_up_no_other(tmp_path, memory, monkeypatch):
    def observe(self, ticket, real=Distiller.observe):
        return 1 / 0 if ticket.id == "1" else real(self, ticket)

    monkeypatch.setattr(Distiller, "observe", observe)
    report = memory.import_files(write_jsonl(tmp_path / "t.jsonl", *(ticket(id, "acme", OPENING) for id in range(3))))
    assert (report.distilled, len(report.stuck)) == (2, 1)
    assert [record["id"] for record in found(memory, "ticket") if record["pending"]] == ["1"]


def test_a_newer_model_reads_stored_tickets_again(memory, monkeypatch):
    memory.add(ticket("1", "acme", OPENING, ADVICE, RESULT))
    before = list(memory.export())
    monkeypatch.setattr(Distiller, "signature", "newer")
    assert memory.import_files().distilled == 1
    assert list(memory.export()) == before
