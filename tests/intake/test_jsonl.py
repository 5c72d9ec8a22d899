import gzip
import json

import pytest
from builders import ticket

from askonce import Rejection
from askonce.domain import limits
from askonce.intake.jsonl import read_tickets

FIRST, LAST = (json.dumps(ticket(id, "acme", "Grüße \u2028 🙂"), ensure_ascii=False) for id in "19")
CLEAN = f"{FIRST}\n{LAST}\n".encode()


@pytest.fixture
def read(tmp_path):
    def reading(content):
        (path := tmp_path / "tickets.jsonl").write_bytes(content)
        return list(read_tickets(path, "default"))

    return reading


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(CLEAN),
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        CLEAN.replace(b"\n", b"  \n\n"),
        CLEAN.rstrip(),
        f"\ufeff{FIRST}\n\ufeff{LAST}".encode(),
    ],
    ids=["gzip", "bom", "crlf", "cr", "blank lines", "no last newline", "joined with cat"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, saved):
    assert [t.id for t in read(CLEAN)] == ["1", "9"]
    assert read(saved) == read(CLEAN)


def line(**changes):
    return json.dumps(ticket("5", "acme", "words") | changes).encode()


def message(**changes):
    return line(messages=[{"role": "customer", "text": "words"} | changes])


BAD = {
    "not valid JSON": b'{"id": "5", ',
    "not UTF-8": b'{"id": "caf\xe9"}',
    "a JSON array": b"[1]",
    "should be an object": b"17",
    "given twice": b'{"id": "5", "id": "6"}',
    "customer: is missing": line(customer=None),
    "id: is blank": line(id=" "),
    "status: Input should be 'open'": line(status="snoozed"),
    "at least one message": line(messages=[]),
    "messages[0].role": message(role="robot"),
    "messages[0].at: should be an ISO 8601": message(at="03/02/2026"),
    "should be an ISO 8601 date or time": message(at=1701011200000),
    "messages[0].text: is missing": message(text=None),
    "2 of them have the id 'a'": line(messages=[{"id": "a", "role": "agent", "text": ""}] * 2),
    "at most 500000": message(text="x" * (limits.MESSAGE_CHARACTERS + 1)),
    "limit of 5,000 a ticket": line(messages=[{}] * (limits.MESSAGES_PER_TICKET + 1)),
    "limit of 5,000,000": line(messages=[{"role": "agent", "text": "x" * limits.MESSAGE_CHARACTERS}] * 11),
    "limit of 32,000,000": b"x" * (limits.LINE_CHARACTERS + 99),
    "nested deeper": b'{"a": ' + b"[" * 70 + b"]" * 70 + b"}",
    "limit of 64 levels": b"[" * 100_000,
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_record_is_named_and_costs_no_other(read, cause):
    first, rejection, last = read(b"\n".join([FIRST.encode(), BAD[cause], LAST.encode()]))
    assert (first.id, last.id) == ("1", "9")
    assert "tickets.jsonl:2: " in str(rejection)
    assert cause in rejection.cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [(CLEAN.decode().encode("utf-16"), "UTF-16"), (json.dumps([json.loads(FIRST)], indent=2).encode(), "indented")],
    ids=["utf-16", "indented"],
)
def test_a_file_of_another_format_gets_one_message(read, content, cause):
    [rejection] = read(content)
    assert cause in rejection.cause


def test_a_cut_off_archive_gives_what_it_holds(read):
    *tickets, rejection = read(gzip.compress(CLEAN * 500)[:-20])
    assert len(tickets) > 500
    assert "cut short" in rejection.cause


def test_a_missing_file_is_named(tmp_path):
    path = tmp_path / "absent.jsonl"
    assert list(read_tickets(path, "default")) == [
        Rejection(str(path), None, "cannot be read: No such file or directory")
    ]


def test_exports_habits_are_accepted(read):
    record = {"id": 17.0, "customer": 4, "status": "Solved", "subject": None, "extra": {"a": 1}}
    [parsed] = read(json.dumps(record | {"messages": [{"role": "Customer", "text": "\0\ud83d", "at": ""}]}).encode())
    assert (parsed.id, parsed.customer.id, parsed.status, parsed.subject) == ("17", "4", "solved", "")
    assert [(m.id, m.role, m.text, m.at) for m in parsed.messages] == [("0", "customer", "\ufffd\ufffd", None)]
