"""Findings in, a brief out."""

from uuid import uuid4

from askonce.advice.draft import draft_reply
from askonce.advice.plan import plan_for
from askonce.advice.recommendation import assess, explain, recommend
from askonce.domain.brief import Brief, Findings


def write_brief(findings: Findings) -> Brief:
    plan = plan_for(findings)
    return Brief(
        **dict(findings),
        id=f"brief_{uuid4().hex}",
        providers={"local": findings.memory, "llm": "not_configured", "hindsight": "not_configured"},
        recommendation=recommend(findings, plan),
        reasoning=explain(findings, plan),
        risk=assess(findings, plan),
        draft=draft_reply(findings, plan),
    )
