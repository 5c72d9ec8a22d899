"""The command line."""

import sys

from askonce.cli.commands import app
from askonce.cli.terminal import complain
from askonce.domain.errors import AskonceError, InvalidInput


def main() -> None:
    try:
        app(prog_name="askonce")
    except AskonceError as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, InvalidInput) else 1)
