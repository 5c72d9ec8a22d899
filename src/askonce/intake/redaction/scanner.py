"""The long tail of providers' key formats, from Betterleaks. It scans in process and contacts nobody."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec

from askonce.intake.redaction.rule import Span

# The scanner's time grows with length times findings, so a long text goes in overlapping windows.
_WINDOW = 8_000
_OVERLAP = 1_000
_LONG_ENOUGH = re.compile(r"\S{16}")


@cache
def is_installed() -> bool:
    """Betterleaks has no wheel for some platforms. There, the formats in `tokens` are the only ones known."""
    return find_spec("betterleaks") is not None


def find(text: str) -> Iterator[Span]:
    if not is_installed():
        return
    for offset in range(0, len(text), _WINDOW - _OVERLAP):
        window = text[offset : offset + _WINDOW]
        if _LONG_ENOUGH.search(window):
            for key in _keys(window):
                start = window.find(key)
                while start >= 0:
                    yield offset + start, offset + start + len(key)
                    start = window.find(key, start + len(key))


def _keys(window: str) -> set[str]:
    import betterleaks  # loads a large library, which most commands never need

    # The text crosses as a C string: a zero byte would end it, and a lone surrogate cannot be encoded.
    printable = window.replace("\0", " ").encode(errors="replace").decode()
    return {
        finding.secret
        for finding in betterleaks.scan_string(printable)
        # Its less confident findings are mostly wrong on tickets. It reports key blocks and URLs whole,
        # where our rules keep the parts that are no secret.
        if finding.confidence == "high" and re.fullmatch(r"(?!.*://)\S{8,}", finding.secret)
    }
