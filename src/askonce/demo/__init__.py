"""A model-written history, and new issues from its customers. They go through the same code as any other."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce.memory import Memory
from askonce.pipeline.report import ImportReport

HISTORY = Path(__file__).with_name("history.jsonl")


@dataclass(frozen=True)
class Scene:
    title: str
    customer: str
    issue: str


SCENES = (
    Scene(
        "A dead end: the problem returns in other words",
        "harbour-books",
        "Our parcel labels are coming out of the printer completely white this morning.",
    ),
    Scene("A vague request", "northgate", "It is failing again, please route this."),
    Scene("The same error code", "imani", "I can't finish my purchase, the last page just shows PAY-4031."),
    Scene("Another problem from that customer", "imani", "I am locked out, the site will not let me sign in."),
)


@contextmanager
def sample_memory() -> Iterator[tuple[Memory, ImportReport]]:
    with TemporaryDirectory(prefix="askonce-demo-") as folder, Memory(Path(folder) / "memory.db") as memory:
        yield memory, memory.import_files(HISTORY)
