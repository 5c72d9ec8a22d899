"""The long-term memory of a customer-support team."""

from askonce.domain.brief import Brief, Case
from askonce.domain.errors import AskonceError, InvalidInput, ModelUnavailable, StoreUnavailable
from askonce.domain.observations import Attempt, Fact, Source
from askonce.intake.jsonl import Rejection
from askonce.memory import CustomerMemory, Memory
from askonce.pipeline.report import ImportReport, Progress

__all__ = [
    "AskonceError",
    "Attempt",
    "Brief",
    "Case",
    "CustomerMemory",
    "Fact",
    "ImportReport",
    "InvalidInput",
    "Memory",
    "ModelUnavailable",
    "Progress",
    "Rejection",
    "Source",
    "StoreUnavailable",
]
