"""The closed vocabulary of facts, and which of them each kind of request needs."""

from dataclasses import dataclass
from typing import Literal, get_args

RequestKind = Literal["technical", "routing", "general"]
Style = Literal["commands", "plain_steps", "brief"]


@dataclass(frozen=True)
class Predicate:
    label: str
    many: bool = False
    """Whether several values hold at once. Otherwise a newer one replaces the older."""
    values: tuple[str, ...] = ()
    """The only values allowed. If there are none, the value is in the customer's own words."""


PREDICATES = {
    "os": Predicate("operating system"),
    "product_version": Predicate("product version"),
    "device": Predicate("device", many=True),
    "browser": Predicate("browser"),
    "integration": Predicate("integration", many=True),
    "configuration": Predicate("configuration", many=True),
    "deployment": Predicate("deployment", many=True),
    "plan": Predicate("plan"),
    "sla_tier": Predicate("SLA tier"),
    "escalation_contact": Predicate("escalation contact"),
    "constraint": Predicate("constraint", many=True),
    "billing": Predicate("billing arrangement", many=True),
    "timezone": Predicate("time zone"),
    "language": Predicate("language"),
    "skill": Predicate("skill", values=("beginner", "expert")),
    "style": Predicate("answer style", values=get_args(Style)),
}

NEEDED: dict[RequestKind, tuple[str, ...]] = {
    "technical": ("os", "product_version"),
    "routing": ("integration", "configuration", "sla_tier", "escalation_contact"),
    "general": (),
}
