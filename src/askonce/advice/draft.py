"""A first reply to the customer. It asks for nothing that is known, and proposes nothing that failed."""

import re

from askonce.advice.phrases import Citing, as_action, as_actions, capitalised, listed, nameable, on
from askonce.advice.plan import Plan
from askonce.distil.wording import is_instruction, reads_well
from askonce.domain.brief import Case, Cited, Findings
from askonce.domain.observations import Attempt, Fact
from askonce.domain.tickets import Account
from askonce.domain.times import spoken
from askonce.domain.vocabulary import PREDICATES, Style
from askonce.intake.redaction import PLACEHOLDER

_QUESTIONS = {
    "os": "which operating system you are on",
    "product_version": "which version of the product you are using",
    "integration": "which integration is affected",
    "configuration": "how it is configured",
    "sla_tier": "which SLA tier you are on",
    "escalation_contact": "who your escalation contact is",
}
_LONGEST_SUBJECT = 80
_NEXT_ACTION = re.compile(r"(?:, and then|,? then|, and|,| and) (?=[a-z])")
_COMMAND = re.compile(r"`([^`]+)`")


def draft_reply(findings: Findings, plan: Plan) -> Cited:
    draft = _compose(findings, plan, findings.style)
    if draft == _compose(findings, plan, None):
        return draft
    [style] = [fact.id for fact in findings.facts if fact.predicate == "style"]
    return Cited(text=draft.text, cites=[*draft.cites, style])


def _compose(findings: Findings, plan: Plan, style: Style | None) -> Cited:
    draft = Citing()
    draft.add(_greeting(findings.account))
    draft.add(_opening(findings, plan, style))
    _advise(draft, plan, style)
    _warn(draft, plan)
    if findings.kind == "routing":
        _hand_over(draft, plan)
    elif plan.to_confirm:
        draft.add(_confirmation(plan.to_confirm), *plan.to_confirm)
    draft.add(questions := _questions(findings, plan))
    if not (questions or findings.guess or plan.perhaps_retried or findings.kind == "routing"):
        draft.add(_next_step(plan, style))
    return draft.joined("\n\n")


def _greeting(account: Account) -> str:
    """By the whole name: its first word may be a title, a family name or half of a company's."""
    return f"Hello {' '.join(account.name.split())}," if account.name else "Hello,"


def _opening(findings: Findings, plan: Plan, style: Style | None) -> str:
    if plan.case and plan.case.code:
        news = f"This looks like the same error, {plan.case.code}, as in {_reference(plan.case)}."
    elif plan.case:
        news = f"This {'looks' if plan.is_close else 'may be'} related to {_reference(plan.case)}."
    else:
        news = f"Is this the same problem as in {_reference(findings.guess)}?" if findings.guess else ""
    is_back = plan.is_close or findings.guess
    courtesy = "Sorry that you have had to write again." if is_back else "Thanks for getting in touch."
    return news if style == "brief" else f"{courtesy} {news}".strip()


def _reference(case: Case) -> str:
    subject = " ".join(case.subject.split())
    title = f" “{subject}”" if 0 < len(subject) <= _LONGEST_SUBJECT and PLACEHOLDER not in subject else ""
    return f"your ticket{title} from {spoken(case.opened_at)}" if case.opened_at else f"your earlier ticket{title}"


def _advise(draft: Citing, plan: Plan, style: Style | None) -> None:
    if plan.remedy:
        draft.add(_remedy(plan.remedy, plan.is_close, style), plan.remedy)
    elif step := plan.perhaps_retried:
        question = "If you have already done that this time, what happened?"
        draft.add(f"What fixed it then was to {as_action(step.step)}. {question}", step)
    elif steps := nameable(plan.to_follow_up):
        draft.add(f"Our last advice there was to {as_actions(steps)}. Did you get a chance to try that?", *steps)


def _remedy(remedy: Attempt, is_close: bool, style: Style | None) -> str:
    start = ", so let's start there" if is_close else ", so that may be worth trying"
    if style == "plain_steps":
        actions = [*_actions(remedy.step), "Check whether the problem is gone"]
        numbered = (f"{number}. {capitalised(action)}." for number, action in enumerate(actions, 1))
        return "\n".join([f"This is what fixed it then{start}:", *numbered])
    text = f"What fixed it then was to {as_action(remedy.step)}{start}."
    commands = _COMMAND.findall(remedy.step) if style == "commands" else []
    return "\n\n    ".join([text, *commands])


def _actions(step: str) -> list[str]:
    """The step, split wherever a new instruction starts."""
    if not reads_well(step):
        return [as_action(step)]
    actions, start = [], 0
    for joint in _NEXT_ACTION.finditer(step):
        before, after = step[start : joint.start()], step[joint.end() :]
        # "Remove and add the account" and "clear the cache and log files" are one action each.
        if " " in before and is_instruction(after) and re.match(r"\S+ (?:the|a|an|it|to|in|on|out)\b", after):
            actions.append(before)
            start = joint.end()
    return [*actions, step[start:]]


def _warn(draft: Citing, plan: Plan) -> None:
    if plan.just_tried:
        draft.add("Thanks for listing what you have already tried. I won't ask you to repeat it.", *plan.just_tried)
    if steps := nameable(plan.dead_ends):
        opening = "There is" if plan.is_close else "If it is the same problem, there is"
        draft.add(f"{opening} no need to {as_actions(steps, 'or')}: that did not help last time.", *steps)


def _hand_over(draft: Citing, plan: Plan) -> None:
    lines = [f"- {capitalised(PREDICATES[f.predicate].label)}: {f.value}{_since(f)}" for f in plan.to_confirm]
    if plan.account_tier:
        lines.append(f"- SLA tier: {plan.account_tier}")
    if not lines:
        draft.add("I will pass this on to the right team.")
        return
    opening = "I will pass this on to the right team, with the details that we already have:"
    draft.add("\n".join([opening, *lines]), *plan.to_confirm)
    draft.add("If any of that has changed, just let me know.")


def _since(fact: Fact) -> str:
    return f" (as of {spoken(fact.valid_from)})" if fact.valid_from else ""


def _confirmation(facts: list[Fact]) -> str:
    by_date: dict[str, list[str]] = {}
    for fact in facts:
        is_bare_number = fact.predicate == "product_version" and fact.value[0].isdigit()
        by_date.setdefault(on(fact.valid_from), []).append(f"version {fact.value}" if is_bare_number else fact.value)
    told = [f"{listed(values)}, as you told us {when}" for when, values in by_date.items()]
    return f"I take it that you are still on {', and '.join(told)}. If that has changed, just let me know."


def _questions(findings: Findings, plan: Plan) -> str:
    asked = [_QUESTIONS[predicate] for predicate in findings.missing]
    if findings.vague and not (findings.cases or findings.guess):
        asked.insert(0, "what exactly is going wrong")
    if not asked:
        return ""
    if plan.remedy and findings.kind != "routing":
        opening = "If that does not solve it, could you tell me"
    else:
        opening = "Could you also tell me" if findings.guess or plan.to_confirm else "Could you tell me"
    if len(asked) <= 2:
        return f"{opening} {listed(asked)}?"
    return "\n".join([f"{opening} the following?", *(f"- {capitalised(question)}" for question in asked)])


def _next_step(plan: Plan, style: Style | None) -> str:
    if plan.remedy:
        return "" if style == "brief" else "Let me know how it goes, and if it persists I will take it from there."
    return "I am looking into it and will come back to you."
