"""How alike two problems are: the mean of a dense and a lexical cosine, each with the team's background taken out."""

import math
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from askonce.domain.search import Background, Gist

# A team with few tickets is scored as if it had this many more, all with nothing in common.
IMAGINED_TICKETS = 40


def term_hash(term: str) -> str:
    return f"{zlib.crc32(term.encode()):x}"


def similarities(these: Sequence[Gist], those: Sequence[Gist], background: Background) -> NDArray[np.float64]:
    """A row for each of `these`, a column for each of `those`."""
    dense = _centred(these, background) @ _centred(those, background).T
    holders: dict[str, list[tuple[int, float]]] = {}
    for row, gist in enumerate(these):
        for term, weight in _weights(gist, background).items():
            holders.setdefault(term, []).append((row, weight))
    lexical = np.zeros(dense.shape)
    for column, gist in enumerate(those):
        for term, weight in _weights(gist, background).items():
            for row, other in holders.get(term, ()):
                lexical[row, column] += weight * other
    return (dense + lexical) / 2


def share_of_tickets(term: str, background: Background) -> float:
    return background.frequencies.get(term_hash(term), 1) / (background.sampled + IMAGINED_TICKETS)


def _centred(gists: Sequence[Gist], background: Background) -> NDArray[np.float64]:
    vectors = np.array([gist.vector for gist in gists], dtype=np.float64) - background.centre
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)  # type: ignore[no-any-return]


def _weights(gist: Gist, background: Background) -> dict[str, float]:
    weights = {
        term: (1 + math.log(count)) * (1 - math.log(share_of_tickets(term, background)))
        for term, count in gist.terms.items()
    }
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}
