"""A message as the encoder reads it. Training uses the same code, so the two cannot drift."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

WINDOW_TOKENS = 190
SENTENCE_TOKENS = 60
# The vocabulary is uncased and drops line breaks; a hint per token gives both back, with the speaker.
HINTS = 3 * 3 * 2
_CLS, _SEP = 101, 102
_FULL_STOP = re.compile(r"[.!?][\"')\]]?$")
# "64-bit", "I've" and "128.4" are one word each.
_WITHIN_A_WORD = re.compile(r"(?<=[^\W_])[^\W_]|(?<=\w)[-'’]\w|(?<=\w[-'’])\w|(?<=\d)\.\d|(?<=\d\.)\d")
_LIST_ITEM = re.compile(r"(?:(?<=[.;] )|(?<=\n))\d\d?[.)]\s")
_LINK_TAIL = re.compile(r"(?:(?<=http)|(?<=https))://\S*[\w/]")

Span = tuple[int, int]
"""Token positions: the first, and one past the last."""


@dataclass(frozen=True)
class Passage:
    text: str
    by_customer: bool
    ids: NDArray[np.int64]
    hints: NDArray[np.int64]
    offsets: list[tuple[int, int]]
    sentences: list[Span]

    def characters(self, span: Span) -> tuple[int, int]:
        return self.offsets[span[0]][0], self.offsets[span[1] - 1][1]

    def quote(self, span: Span) -> str:
        return self.text[slice(*self.characters(span))]

    def starts_word(self, token: int) -> bool:
        """Whether cutting before this token leaves every word whole."""
        if not 0 < token < len(self.offsets):
            return True
        start = self.offsets[token][0]
        return not _WITHIN_A_WORD.match(self.text, start)

    def starts_list_item(self, token: int) -> bool:
        return bool(_LIST_ITEM.match(self.text, self.offsets[token][0]))

    def windows(self) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
        """Ids and hints for the whole text, cut between sentences, each framed by [CLS] and [SEP]."""
        cuts = [0]
        for start, end in self.sentences:
            if end - cuts[-1] > WINDOW_TOKENS:
                cuts.append(start)
        for start, end in zip(cuts, [*cuts[1:], len(self.ids)], strict=True):
            if end > start:
                ids = np.concatenate([[_CLS], self.ids[start:end], [_SEP]])
                yield ids, np.pad(self.hints[start:end], 1, mode="edge")


class PassageReader:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def read(self, text: str, *, by_customer: bool, opening: bool) -> Passage:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        ids, offsets = _shorten_links(text, encoding.ids, encoding.offsets)
        speaker = 0 if not by_customer else 1 if opening else 2
        hints, starts, previous_end = [], [0], 0
        for token, (start, end) in enumerate(offsets):
            word, gap = text[start:end], text[previous_end:start]
            case = 2 if word.isupper() and len(word) > 1 else int(word[:1].isupper())
            hints.append((speaker * 3 + case) * 2 + ("\n" in gap))
            length = token - starts[-1]
            stopped = "\n" in gap or _FULL_STOP.search(text[max(previous_end - 2, 0) : previous_end])
            overlong = length >= (SENTENCE_TOKENS if gap else WINDOW_TOKENS)
            if length and ((gap and stopped) or overlong):
                starts.append(token)
            previous_end = end
        sentences = list(zip(starts, [*starts[1:], len(offsets)], strict=True)) if offsets else []
        columns = np.array([ids, hints], dtype=np.int64)
        return Passage(text, by_customer, columns[0], columns[1], offsets, sentences)


def _shorten_links(
    text: str, ids: list[int], offsets: list[tuple[int, int]]
) -> tuple[list[int], list[tuple[int, int]]]:
    """Let one token stand for all of a link after its scheme: dozens would cost time and say nothing."""
    tails = [link.span() for link in _LINK_TAIL.finditer(text)][::-1]
    kept_ids: list[int] = []
    kept: list[tuple[int, int]] = []
    for token, (start, end) in zip(ids, offsets, strict=True):
        while tails and start >= tails[-1][1]:
            tails.pop()
        if tails and start > tails[-1][0]:
            kept[-1] = kept[-1][0], end
        else:
            kept_ids.append(token)
            kept.append((start, end))
    return kept_ids, kept
