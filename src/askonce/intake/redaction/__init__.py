"""Removes secrets from text before it is stored, logged, embedded or sent to a model."""

from askonce.intake.redaction.redactor import PLACEHOLDER, Redacted, redact

__all__ = ["PLACEHOLDER", "Redacted", "redact"]
