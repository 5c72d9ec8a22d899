"""The manual's examples run, and its tables agree with the code."""

import doctest
import json
import re
from pathlib import Path

import pytest

from askonce import Brief
from askonce.domain import limits
from askonce.domain.vocabulary import PREDICATES

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["library.md", "redaction.md"])
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```python\n(.*?)```", page(name), re.DOTALL))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, name, name, 0))
    assert result.attempted
    assert not result.failed


def test_the_example_ticket_goes_in(memory):
    [example] = re.findall(r"```json\n(.*?)```", page("importing.md"), re.DOTALL)
    assert memory.add(json.loads(example)).worked == 1


def test_every_field_predicate_and_limit_is_stated():
    assert [name for name in (*Brief.model_fields, *PREDICATES) if f"`{name}`" not in page("briefs.md")] == []
    stated = {int(number.replace(",", "")) for number in re.findall(r"\| (\d[\d,]*)", page("importing.md"))}
    assert stated == {value for name, value in vars(limits).items() if name.isupper()}
