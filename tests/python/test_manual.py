"""The examples of the docstrings and of the manual give what they show."""

import doctest
import pkgutil
import re
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

import nimbit

ROOT = Path(__file__).parents[2]


def test_docstrings():
    names = ["nimbit", *(each.name for each in pkgutil.iter_modules(nimbit.__path__, "nimbit."))]
    results = [
        doctest.testmod(import_module(name), extraglobs={"nimbit": nimbit}) for name in names
    ]
    assert sum(each.failed for each in results) == 0
    assert sum(each.attempted for each in results) > 25


def test_every_command_has_a_function_with_an_example():
    usage = subprocess.run(["nimbit", "--help"], check=True, capture_output=True, text=True).stdout
    commands = set(re.findall(r"^  nimbit (\w+)", usage, re.MULTILINE))
    assert len(commands) > 15
    assert {name for name in commands if ">>> " in getattr(nimbit, name).__doc__} == commands


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_pages(page, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    text = (ROOT / page).read_text()
    blocks = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(blocks, {}, page, page, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.failed == 0
    assert result.attempted > 0
    for script in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(script, {})
        assert Path("artin.png").stat().st_size > 10_000


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_page_and_a_heading():
    links = [
        (page, *link)
        for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
        for link in re.findall(r"\]\(([^)#: ]*)#?([^): ]*)\)", page.read_text())
    ]
    assert len(links) > 50
    for page, name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), (page.name, name)
        assert not anchor or anchor in anchors_of(target), (page.name, name, anchor)
