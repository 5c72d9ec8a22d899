"""What the specialist should do, why, and how far to rely on it."""

from askonce.advice.phrases import Citing, as_action, as_actions, counted, listed, nameable, on
from askonce.advice.plan import Plan
from askonce.domain.brief import Case, Cited, Findings, Risk
from askonce.domain.vocabulary import PREDICATES

_MOST_NAMED = 3
_WITHOUT_HISTORY = {
    "off": "Memory is off, so this rests on the issue alone.",
    "unavailable": "Memory could not be read, so this rests on the issue alone.",
}


def recommend(findings: Findings, plan: Plan) -> Cited:
    text = Citing()
    if plan.remedy:
        start = "Start" if plan.is_close else "If it is the same problem, start"
        text.add(f"{start} with what worked before: {as_action(plan.remedy.step)}.", plan.remedy)
    elif step := plan.perhaps_retried:
        text.add(f"Check whether they have already repeated what worked before: {as_action(step.step)}.", step)
    elif findings.unanswered:
        steps = nameable(findings.unanswered)
        advice = f"advice to {as_actions(steps)}" if steps else "last advice"
        text.add(f"Find out what came of the {advice}.", *(steps or findings.unanswered))
    elif plan.case:
        text.add(f"Read ticket {plan.case.ticket} first: no fix for this is known.")
    elif findings.guess:
        text.add(f"Ask whether this is the problem of ticket {findings.guess.ticket}.")
    elif findings.kind != "routing":
        text.add(_with_no_case(findings))
    if named := nameable(findings.failed):
        more = len(findings.failed) - len(named)
        rest = f", nor the {counted(more, 'other step')} that failed" if more else ""
        text.add(f"Do not ask them to {as_actions(named, 'or')}{rest}.", *named)
    elif findings.failed:
        text.add(f"Do not repeat the {counted(len(findings.failed), 'step')} that failed.", *findings.failed)
    if findings.kind == "routing":
        on_record = bool(plan.to_confirm or plan.account_tier)
        text.add("Route it with the details on record." if on_record else "Route it.", *plan.to_confirm)
    if findings.missing:
        text.add(f"Ask for the {listed([PREDICATES[predicate].label for predicate in findings.missing])}.")
    if limits := [fact for fact in findings.facts if fact.predicate == "constraint"][:_MOST_NAMED]:
        text.add(f"Keep in mind: {listed([f'“{fact.value}”' for fact in limits])}.", *limits)
    return text.joined(" ")


def _with_no_case(findings: Findings) -> str:
    if findings.vague:
        return "Ask what is going wrong."
    if findings.memory in _WITHOUT_HISTORY:
        return "Look for earlier tickets in the helpdesk."
    return "Treat this as a new problem."


def explain(findings: Findings, plan: Plan) -> str:
    reasons = [_WITHOUT_HISTORY.get(findings.memory) or _connection(findings, plan.case)]
    if fix := plan.remedy or plan.perhaps_retried:
        reasons.append(f"The customer reported {on(fix.last_word.at)} that the step worked.")
    if plan.perhaps_retried:
        reasons.append("The issue hints that it has been tried again.")
    if plan.dead_ends:
        reasons.append(f"By their account {counted(len(plan.dead_ends), 'step')} failed before.")
    if plan.just_tried:
        reasons.append(f"The issue itself rules out {counted(len(plan.just_tried), 'step')}.")
    return " ".join(reasons)


def _connection(findings: Findings, case: Case | None) -> str:
    if case:
        link = f"has the same error code, {case.code}" if case.code else "describes a similar problem"
        return f"Ticket {case.ticket} {link}."
    if findings.guess:
        return f"The issue does not say what is wrong; ticket {findings.guess.ticket} is the likeliest."
    return "No earlier ticket is related."


def assess(findings: Findings, plan: Plan) -> Risk:
    """The risk that a reply along these lines wastes the customer's time."""
    if findings.memory == "unavailable":
        return Risk(level="high", reason="The reply may repeat a question or a step that failed.")
    if findings.memory == "off":
        return Risk(level="medium", reason="Earlier tickets were not consulted.")
    if findings.pending:
        return Risk(level="medium", reason=f"Memory lacks {counted(findings.pending, 'ticket')} not yet read.")
    if findings.guess:
        return Risk(level="medium", reason="The earlier ticket is only a guess.")
    if not plan.case:
        return Risk(level="low", reason="No earlier advice is relied on.")
    if plan.remedy and (words := plan.case.last_words) and words.position > plan.remedy.last_word.position:
        return Risk(level="medium", reason="They wrote again after reporting this fix: check that it held.")
    if plan.remedy and plan.is_close:
        return Risk(level="low", reason="The customer confirmed this fix on a closely matching ticket.")
    if plan.remedy:
        return Risk(level="medium", reason="The match is loose, so the cause may differ this time.")
    if findings.failed and plan.is_close and not plan.perhaps_retried:
        return Risk(level="high", reason="They are back, steps have failed, and no known fix is left.")
    return Risk(level="medium", reason="They have raised something like this before, and no fix is certain.")
