"""Users' text on a terminal. It is never read as markup, and cannot move the cursor or reorder a line."""

import re

from rich.console import Console
from rich.text import Text

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub("\ufffd", text), style)


def one_line(text: str, style: str = "") -> Text:
    return plain(" ".join(text.split()), style)


def complain(message: str) -> None:
    console(stderr=True).print(Text("askonce: ", "bold red").append(plain(message, "not bold default")), soft_wrap=True)
