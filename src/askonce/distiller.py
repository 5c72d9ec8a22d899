"""The local models, loaded on first use. Stored tickets and new issues are read in the same way."""

from functools import cached_property

from askonce.distil.tagger.tagger import Tagger
from askonce.distil.validation import validate
from askonce.domain.observations import Observations
from askonce.domain.search import Gist
from askonce.domain.tickets import Ticket
from askonce.inference.embedder import Embedder
from askonce.recall.gist import gist_of

_RULES = 1
"""Raise this when the code around the models changes its results: stored tickets are then read again."""


class Distiller:
    def __init__(self, embedding_model: str) -> None:
        self._embedding_model = embedding_model

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger()

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self._embedding_model)

    @property
    def signature(self) -> str:
        return f"{_RULES}:{self.tagger.signature}:{self.embedder.signature}"

    def observe(self, ticket: Ticket, *, is_issue: bool = False) -> Observations:
        return validate(ticket, self.tagger.tag(ticket, is_issue=is_issue), is_issue=is_issue)

    def gist(self, ticket: Ticket, observed: Observations) -> Gist:
        return gist_of(ticket, observed, self.embedder)
