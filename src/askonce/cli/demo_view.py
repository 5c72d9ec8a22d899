"""The demo, scene by scene."""

from rich.console import Console

from askonce.cli.brief_view import show_brief, show_draft
from askonce.cli.import_view import show_report
from askonce.cli.terminal import plain
from askonce.demo import SCENES, sample_memory


def show_demo(out: Console) -> None:
    out.print("Importing a small model-written history into a temporary database.")
    with sample_memory() as (memory, report):
        show_report(out, report)
        for number, scene in enumerate(SCENES, 1):
            customer = memory.customer(scene.customer)
            out.print()
            out.rule(f"{number}. {scene.title}", align="left")
            out.print(plain(f"{scene.customer} writes: “{scene.issue}”", "italic"))
            show_draft(out, customer.brief(scene.issue, memory=False), "With memory off, the draft")
            out.print("\nWith memory on, the brief", style="bold reverse")
            show_brief(out, customer.brief(scene.issue))
    out.print()
    out.rule()
    out.print("With your own tickets: askonce import FILE, then askonce brief CUSTOMER ISSUE")
