"""The manual's examples give what they show, and its links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A command in a `console` block that needs no file, and the output under it.
COMMANDS = [
    pytest.param(command, shown, id=f"{page.stem}: {command[:40]}")
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for command, shown in re.findall(r"^\$ kalamos (.*--text .*)\n((?:(?!\$ ).*\n)+)", block, re.MULTILINE)
]


@pytest.mark.parametrize(("command", "shown"), COMMANDS)
def test_commands(cli, command, shown):
    status, out, _ = cli(*shlex.split(command))
    assert (status, out.split()) == (0, shown.split())


def test_python_examples():
    failed, tried = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert tried > 5
    assert not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
