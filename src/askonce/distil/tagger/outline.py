"""A ticket as the linker reads it: its sentences and step mentions in order, and how pairs of them relate.

Each mention is compared with a bounded number of others, so the cost grows linearly with the ticket.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from askonce.distil.tagger.passage import Passage, Span

REPLIES_PER_MENTION = 64
EARLIER_PER_MENTION = 32
ITEM_FEATURES = 7
_DISTANCES = (-4, -2, -1, 0, 1, 2, 3, 5, 8, 14)
_COUNTS = (1, 2, 3, 5)
PAIR_FEATURES = len(_DISTANCES) + 3 * len(_COUNTS) + 2
_FIRST_CONTENT_ID = 2100  # WordPiece ids follow frequency: below this are letters and function words


@dataclass(frozen=True, order=True)
class Item:
    passage: int
    span: Span
    is_mention: bool


@dataclass(frozen=True)
class Outline:
    items: list[Item]
    inputs: dict[str, NDArray[np.generic]]
    mentions: list[Item]
    replies: list[list[Item]]
    """For each mention, the customer's sentences that could report its outcome."""
    earlier: list[list[Item]]
    """For each mention, the mentions before it that could state the same step."""


def outline(passages: Sequence[Passage], mentions: Sequence[Item]) -> Outline:
    sentences = [Item(i, span, False) for i, p in enumerate(passages) for span in p.sentences]
    items = sorted([*sentences, *mentions], key=lambda item: (item.passage, item.span[0], item.is_mention))
    place = {item: position for position, item in enumerate(items)}
    ordered = [item for item in items if item.is_mention]
    # Only the customer's words can give an outcome: no other sentence is ever a candidate.
    said = [item for item in sentences if passages[item.passage].by_customer]
    replies = []
    for mention in ordered:
        first = bisect_left(said, mention.passage, key=lambda item: item.passage)
        first = max(first, bisect_right(said, mention) - REPLIES_PER_MENTION // 4)
        replies.append(said[first : first + REPLIES_PER_MENTION])
    earlier = [ordered[max(i - EARLIER_PER_MENTION, 0) : i] for i in range(len(ordered))]

    relations = _Relations(passages, items)
    inputs: dict[str, NDArray[np.generic]] = {
        "item_features": _item_features(passages, items),
        "mentions": np.array([place[mention] for mention in ordered], dtype=np.int64),
    }
    for name, candidates in (("replies", replies), ("earlier", earlier)):
        table = np.full((len(ordered), max([1, *map(len, candidates)])), -1, dtype=np.int64)
        for row, others in zip(table, candidates, strict=True):
            row[: len(others)] = [place[other] for other in others]
        inputs[name] = table
        inputs[f"{name}_features"] = relations.between([place[mention] for mention in ordered], table)
    return Outline(items, inputs, ordered, replies, earlier)


def _item_features(passages: Sequence[Passage], items: Sequence[Item]) -> NDArray[np.float32]:
    last_reply = max((i for i, passage in enumerate(passages) if passage.by_customer), default=-1)
    rows = [
        (
            item.is_mention,
            passages[item.passage].by_customer,
            item.span[0] == 0,
            item.passage == 0,
            item.passage == last_reply,
            item.passage > last_reply,
            passages[item.passage].quote(item.span).endswith("?"),
        )
        for item in items
    ]
    return np.array(rows, dtype=np.float32)


class _Relations:
    """How far apart two items are, in sentences, messages, turns and other steps, and the words they share."""

    def __init__(self, passages: Sequence[Passage], items: Sequence[Item]) -> None:
        speakers = np.array([passages[item.passage].by_customer for item in items])
        is_mention = np.array([item.is_mention for item in items])
        self._sentence = np.cumsum(~is_mention)
        self._counters = (
            np.array([item.passage for item in items]),
            np.cumsum(np.diff(speakers, prepend=speakers[:1])),
            np.cumsum(is_mention),
        )
        self._words = [
            {t for t in passages[item.passage].ids[slice(*item.span)].tolist() if t >= _FIRST_CONTENT_ID}
            for item in items
        ]

    def between(self, mentions: list[int], others: NDArray[np.int64]) -> NDArray[np.float32]:
        own = np.array(mentions, dtype=np.int64)[:, None]
        columns = [(self._sentence[others] - self._sentence[own])[..., None] >= _DISTANCES]
        columns += [abs(counter[others] - counter[own])[..., None] >= _COUNTS for counter in self._counters]
        shared = np.zeros((*others.shape, 2))
        for row, mention in enumerate(mentions):
            for column, other in enumerate(others[row].tolist()):
                ours, theirs = self._words[mention], self._words[other]
                if common := len(ours & theirs):
                    shared[row, column] = common / min(len(ours), len(theirs)), common / len(ours | theirs)
        return np.concatenate([*columns, shared], axis=-1, dtype=np.float32)
