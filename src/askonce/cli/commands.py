"""Each command turns its arguments into a call on Memory, and the result into text."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from askonce.cli.brief_view import show_brief
from askonce.cli.demo_view import show_demo
from askonce.cli.import_view import ImportBars, show_report
from askonce.cli.terminal import complain, console
from askonce.domain import limits
from askonce.domain.errors import InvalidInput
from askonce.domain.tickets import DEFAULT_ORIGIN
from askonce.memory import Memory

# A traceback that shows local variables would show text that is not yet redacted.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="PATH_OR_URL",
        help="A SQLite file or a postgresql:// URL. Default: ASKONCE_DB, or a file in your data folder.",
    ),
]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"askonce {version('askonce')}")
        raise typer.Exit


@app.callback()
def _shared(
    context: typer.Context,
    db: Db = None,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """The long-term memory of a customer-support team."""
    context.obj = db


@app.command("import")
def import_files(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="JSON Lines, plain or gzipped.")],
    origin: Annotated[
        str, typer.Option(help="Names the helpdesk, where two of them use the same ticket ids.")
    ] = DEFAULT_ORIGIN,
    db: Db = None,
) -> None:
    """Store tickets and learn from them. Running it again is safe, and finishes an interrupted import."""
    try:
        with Memory(db or context.obj) as memory, ImportBars() as bars:
            report = memory.import_files(*files, origin=origin, progress=bars)
    except KeyboardInterrupt:
        complain("interrupted. What was stored is kept: run the same command again to finish")
        raise typer.Exit(130) from None
    show_report(console(), report)
    for cause in report.stuck:
        complain(f"stored, but could not be learned from: {cause}")
    raise typer.Exit(1 if report.rejected or report.stuck else 0)


@app.command()
def brief(
    context: typer.Context,
    customer: Annotated[str, typer.Argument(help="The customer's id.")],
    issue: Annotated[str, typer.Argument(help="What they have just written, or - for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole brief as JSON.")] = False,
    as_of: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Hide later messages. A date includes its whole day, in UTC."),
    ] = None,
    no_memory: Annotated[bool, typer.Option("--no-memory", help="Answer from the issue alone.")] = False,
    db: Db = None,
) -> None:
    """Show what to know before answering a customer, and a draft reply."""
    if issue == "-":
        issue = _standard_input()
    with Memory(db or context.obj) as memory:
        written = memory.customer(customer).brief(issue, as_of=as_of, memory=not no_memory)
    if as_json:
        print(json.dumps(written.model_dump(mode="json")))
    else:
        show_brief(console(), written)


def _standard_input() -> str:
    try:
        return typer.get_text_stream("stdin", "utf-8-sig").read(limits.MESSAGE_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InvalidInput("the issue is not UTF-8 text") from None


@app.command()
def export(
    context: typer.Context,
    customer: Annotated[str | None, typer.Option(metavar="ID", help="Only this customer's records.")] = None,
    db: Db = None,
) -> None:
    """Print every record as JSON Lines."""
    with Memory(db or context.obj) as memory:
        for record in (memory if customer is None else memory.customer(customer)).export():
            print(json.dumps(record))


@app.command()
def demo() -> None:
    """Show briefs on a small sample history, with memory off and on. Your own database is not touched."""
    show_demo(console())
