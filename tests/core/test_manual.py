"""The commands, examples and links in the README and the docs."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from cutline import cli
from cutline.options import Options, flag
from cutline_gui.screen import LIBRARIES
from cutline_resources import samples

ROOT = Path(__file__).parents[2]
PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


LINES = [line for block in blocks("sh") for line in block.replace("\\\n", "").splitlines()]
COMMANDS = [
    shlex.split(found[1])
    for line in LINES
    if (found := re.match(r"(?:cutline|.*launch.py) ((evaluate|report|figure).*)", line))
]


@pytest.fixture
def among_the_samples(tmp_path, monkeypatch):
    for sample in samples():
        shutil.copy(sample.path, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: " ".join(command[:2]))
def test_each_command_runs(among_the_samples, capsys, command):
    arguments = [str(ROOT / word) if word.startswith("resources/") else word for word in command[1:]]
    assert cli.main(command[0], arguments) == 0
    if command[0] != "evaluate":
        assert Path(arguments[arguments.index("-o") + 1]).stat().st_size > 10_000
    else:
        assert re.search(r"\d\.\d", capsys.readouterr().out)


def test_the_python_example_runs(among_the_samples, capsys):
    (example,) = blocks("python")
    exec(example, {})
    assert "roc_auc" in capsys.readouterr().out
    assert Path("biopsies.docx").exists()


def test_the_scripts_that_are_named_exist():
    named = {name for text in PAGES.values() for name in re.findall(r"\b(?:packaging|tests|core)/[\w/.-]+\w", text)}
    assert len(named) > 5
    assert len(COMMANDS) > 3
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / name).resolve() if name else page
        headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
        anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
        if not target.exists() or anchor not in {"", *anchors}:
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_every_option_is_described():
    page = PAGES[ROOT / "docs" / "command-line.md"]
    assert [name for name in Options.declared() if f"`{flag(name)}" not in page] == []


def test_the_list_of_debian_packages_has_all_that_the_window_asks_for():
    assert set(LIBRARIES.values()) <= set((ROOT / "packaging" / "debian-packages.txt").read_text().split())
