"""What askonce promises, through the real models, in domains and wordings other than the demo's."""

import pytest
from builders import ticket

DEAD_ENDS = {
    "webhooks": (
        "Our endpoint has received no webhook deliveries since last night.",
        ("Please restart the listener service.", "Restarted it, but still nothing arrives.", "restart the listener"),
        ("Could you regenerate the signing secret?", "That did it, events are arriving again.", "signing secret"),
        "Event callbacks are not reaching our server, nothing has been delivered to the endpoint for hours.",
    ),
    "vpn": (
        "The VPN disconnects every ten minutes when I work from home.",
        ("Try updating the VPN client.", "I updated it and it made no difference.", "update the VPN client"),
        ("Please disable IPv6 on your network adapter.", "It has been stable all day, so that was it!", "IPv6"),
        "My remote connection to the office network keeps cutting out, the VPN just drops.",
    ),
    "exports": (
        "Every CSV export of the orders report times out after a minute.",
        ("Can you clear your browser cache?", "Done, same timeout as before.", "clear the browser cache"),
        ("Turn on background exports under Settings.", "Works now, thank you.", "background exports"),
        "When I download the orders report as a spreadsheet it spins for ages and then gives up.",
    ),
}
ROUTING = ["integration", "configuration", "sla_tier", "escalation_contact"]


@pytest.fixture(params=DEAD_ENDS)
def dead_end(request, memory):
    problem, failed, worked, again = DEAD_ENDS[request.param]
    memory.add(ticket("1", "acme", problem, *failed[:2], *worked[:2]))
    memory.add(ticket("2", "acme", "Could you add two seats to our subscription?", "Done.", day="2026-04-01"))
    memory.add(ticket("3", "rival", problem, "Please replace the zebra module.", "That solved it."))
    return memory.customer("acme"), again, failed, worked


def test_a_dead_end_is_not_walked_twice(dead_end):
    customer, again, (_, failure, x), (_, success, y) = dead_end
    brief = customer.brief(again)
    [failed], [worked] = brief.failed, brief.worked
    assert [case.ticket for case in brief.cases] == ["1"]
    assert x in failed.step[0].lower() + failed.step[1:]
    assert y in worked.step
    assert failed.evidence.quote in failure
    assert worked.evidence.quote in success
    assert brief.draft.text.index(y) < brief.draft.text.index(f"no need to {x}")
    assert brief.recommendation.cites == [worked.id, failed.id]
    assert "zebra" not in brief.model_dump_json()

    without = customer.brief(again, memory=False)
    assert (without.memory, without.cases, without.draft.cites) == ("off", [], [])
    assert y not in without.draft.text


def test_a_fix_that_the_issue_says_has_failed_is_not_proposed(memory):
    problem, _, (advice, success, y), again = DEAD_ENDS["vpn"]
    memory.add(ticket("1", "acme", problem, advice, success))
    brief = memory.customer("acme").brief(f"{again} I already turned off IPv6 and it did not help.")
    assert brief.worked == []
    assert [attempt.source.ticket for attempt in brief.failed] == [None]
    assert y not in brief.draft.text


@pytest.mark.parametrize(
    ("history", "issue", "supplied"),
    [
        (
            (
                "Orders from our Shopify store stopped importing. We have IP allowlisting enabled account-wide.",
                "We have Platinum support. Please send any escalations to Marta Okafor.",
            ),
            "It is failing again, please route this.",
            ("Shopify", "allowlisting", "Platinum", "Marta Okafor"),
        ),
        (
            (
                "Alerts no longer reach PagerDuty. Note that two-factor authentication is mandatory for our staff.",
                "Our SLA is Silver, and Dev Patel is our escalation contact.",
            ),
            "Same problem as before. Can you escalate it to the right team?",
            ("PagerDuty", "two-factor", "Silver", "Dev Patel"),
        ),
    ],
)
def test_a_vague_request_is_answered_from_the_account(memory, history, issue, supplied):
    memory.add(ticket("1", "acme", history[0]))
    memory.add(ticket("2", "acme", history[1], day="2026-04-01"))
    brief = memory.customer("acme").brief(issue)
    assert (brief.missing, brief.cases, brief.guess.ticket) == ([], [], "1")
    assert [value for value in supplied if value not in brief.draft.text] == []
    assert memory.customer("acme").brief(issue, memory=False).missing == ROUTING


def test_the_accounts_tier_answers_the_sla_tier(memory):
    memory.add(ticket("1", {"id": "acme", "tier": "Gold"}, "The report is slow."))
    brief = memory.customer("acme").brief("Please escalate this to the right team.")
    assert brief.missing == ["integration", "configuration", "escalation_contact"]
    assert (brief.account.tier, brief.facts) == ("Gold", [])


@pytest.mark.parametrize("code", ["E5102", "ERR_CARD_3DS", "TXN-7731"])
def test_the_same_error_code_brings_back_its_remedy_and_nothing_else_does(memory, code):
    problem = f"I cannot pay for my basket, it says {code}."
    memory.add(ticket("1", "ann", problem, "Please remove the saved card and add it again.", "That worked, thanks."))
    memory.add(ticket("2", "ann", "My order is a week late and the tracking has not moved.", day="2026-04-01"))
    brief = memory.customer("ann").brief(f"Got {code} just now.")
    assert [(case.ticket, case.code) for case in brief.cases] == [("1", code)]
    assert "saved card" in brief.draft.text

    login = memory.customer("ann").brief("I cannot log in, it says my password is wrong.")
    assert (login.memory, login.cases, login.guess, login.worked) == ("empty", [], None, [])


def test_a_brief_as_of_last_spring_names_the_contact_of_the_time(memory):
    memory.add(ticket("1", "acme", "Our escalation contact is Ann Lee.", day="2026-02-01"))
    memory.add(ticket("2", "acme", "From now on our escalation contact is Bo Chen.", day="2026-08-01"))

    def contacts(**when):
        return [fact.value for fact in memory.customer("acme").brief("Please route this.", **when).facts]

    assert contacts() == ["Bo Chen"]
    assert contacts(as_of="2026-04-15") == ["Ann Lee"]
    assert contacts(as_of="2026-01-31") == []


@pytest.mark.parametrize(
    "complaint",
    [
        "{} is not working, I get an error message every time.",
        "Hi, {} stopped working this morning. Can you look into it?",
        "{} fails, it says that something went wrong.",
    ],
)
def test_two_problems_do_not_match_for_being_put_the_same_way(memory, complaint):
    memory.add(ticket("1", "acme", complaint.format("The CSV export")))
    assert memory.customer("acme").brief(complaint.format("Voice dictation")).cases == []
    assert len(memory.customer("acme").brief("I cannot download my data as CSV.").cases) == 1


def test_one_setting_at_two_values_is_two_steps(memory):
    failed = ("Increase the timeout to 60 seconds.", "That did not help.")
    worked = ("Increase the timeout to 300 seconds.", "That fixed it.")
    memory.add(ticket("1", "acme", "Large uploads time out.", *failed, *worked))
    brief = memory.customer("acme").brief("Big uploads are timing out.")
    assert [attempt.step + "." for attempt in (*brief.failed, *brief.worked)] == [failed[0], worked[0]]


@pytest.mark.parametrize(("problem", "still_works"), [("the VPN is disconnecting", False), ("the disk is slow", True)])
def test_a_fix_that_stopped_working_is_failed_on_whichever_ticket_they_said_so(memory, problem, still_works):
    memory.add(ticket("1", "acme", "The VPN disconnects every hour.", "Lower the MTU to 1300.", "That fixed it."))
    aside = f"Also, {problem}. I tried lowering the MTU to 1300 but it did not help."
    renewal = "Please send us a quote for the renewal of our subscription for the next two years."
    memory.add(ticket("2", "acme", renewal, "Here it is.", aside, day="2026-06-01"))
    brief = memory.customer("acme").brief("The VPN disconnects every few minutes.")
    assert (len(brief.worked), len(brief.failed)) == ((1, 0) if still_works else (0, 1))


def test_another_error_code_is_another_problem(memory):
    memory.add(ticket("1", "ann", "Checkout fails with error PAY-4021.", "Re-enter the postcode.", "That worked."))
    assert memory.customer("ann").brief("I get error AUTH-4021 when I log in.").cases == []
    assert memory.customer("ann").brief("Checkout fails with error PAY-5007.").risk.level == "medium"
