"""The encoder's reading of one message: where it mentions steps and facts, and what it asks for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from askonce.distil.tagger.passage import Passage, Span
from askonce.distil.tagger.spans import find_spans
from askonce.inference.onnx import Network


@dataclass(frozen=True)
class FactMark:
    tag: int
    span: Span
    confidence: float


@dataclass(frozen=True)
class Marks:
    passage: Passage
    mentions: dict[Span, float]
    facts: list[FactMark]
    states: dict[Span, NDArray[np.float32]]
    """What the linker reads of each sentence and mention."""
    request: NDArray[np.float32] | None
    """A logit for each kind of request, and one for vagueness. None for a message without words."""


def mark(encoder: Network, passage: Passage, step_threshold: float, fact_threshold: float) -> Marks:
    # One window a call: a quantized model's result would otherwise depend on the rest of the batch.
    windows = [encoder({"ids": ids, "hints": hints}) for ids, hints in passage.windows()]
    if not windows:
        return Marks(passage, {}, [], {}, None)
    tokens = {name: np.concatenate([window[name][1:-1] for window in windows]) for name in windows[0]}
    mentions = dict(find_spans(passage, tokens["step"], step_threshold))
    facts = []
    for span, confidence in find_spans(passage, tokens["fact"], fact_threshold) if passage.by_customer else []:
        tags = tokens["predicate"][slice(*span)].mean(axis=0)
        facts.append(FactMark(int(tags.argmax()), span, confidence * float(tags.max())))
    pieces = {span: tokens["state"][slice(*span)] for span in [*passage.sentences, *mentions]}
    states = {span: np.concatenate([piece.mean(axis=0), piece.max(axis=0)]) for span, piece in pieces.items()}
    return Marks(passage, mentions, facts, states, tokens["request"].mean(axis=0))
