"""From the encoder's per-token probabilities to spans of whole words."""

import numpy as np
from numpy.typing import NDArray

from askonce.distil.tagger.passage import Passage, Span

OUTSIDE, BEGIN, INSIDE = range(3)


def find_spans(passage: Passage, tags: NDArray[np.float32], threshold: float) -> list[tuple[Span, float]]:
    """Each run of words likelier than `threshold` to be in a span, with its mean probability."""
    within = 1 - tags[:, OUTSIDE]
    spans: list[list[int]] = []
    for token in np.flatnonzero(within > threshold).tolist():
        if (spans and token < spans[-1][1]) or not passage.starts_word(token):
            continue
        end = token + 1
        while not passage.starts_word(end):
            end += 1
        goes_on = tags[token, INSIDE] >= tags[token, BEGIN] and not passage.starts_list_item(token)
        if spans and spans[-1][1] == token and goes_on:
            spans[-1][1] = end
        else:
            spans.append([token, end])
    return [
        ((start, end), float(within[start:end].mean()))
        for start, end in spans
        if any(map(str.isalnum, passage.quote((start, end))))
    ]
