"""Putting Cutline's newest code into the last build. Under Wine, finding the libraries again takes minutes."""

import ast
import hashlib
import py_compile
import shutil
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from launch import ROOT

OWN = {path.name: path for folder in ("core", "gui", "resources") for path in (ROOT / folder).glob("cutline*")}
DECIDING = (
    *(f"packaging/{name}" for name in ("cutline.spec", "entry.py", "requirements-build.txt")),
    "resources/cutline_resources/icon.svg",
)


def needs() -> set[str]:
    """All that decides the rest of a build: the version, some files, and each module that Cutline imports."""
    sources = (path for package in OWN.values() for path in package.rglob("*.py"))
    modules = {name for path in sources for name in _imported(ast.parse(path.read_bytes()))}
    return modules | {version("cutline"), *(hashlib.sha256((ROOT / one).read_bytes()).hexdigest() for one in DECIDING)}


def _imported(source: ast.Module) -> Iterator[str]:
    for node in ast.walk(source):
        if isinstance(node, ast.Import):
            yield from (one.name for one in node.names if one.name.partition(".")[0] not in OWN)
        elif isinstance(node, ast.ImportFrom) and node.module and node.module.partition(".")[0] not in OWN:
            yield node.module
            inside = getattr(find_spec(node.module), "submodule_search_locations", None) or []
            names = (f"{node.module}.{one.name}" for one in node.names)
            yield from (name for name in names if PathFinder.find_spec(name, inside))


def replace_own_code(libraries: Path) -> None:
    for name, package in OWN.items():
        shutil.rmtree(libraries / name)
        shutil.copytree(package, libraries / name, ignore=shutil.ignore_patterns("__pycache__"))
        for source in list((libraries / name).rglob("*.py")):
            py_compile.compile(str(source), f"{source}c", str(source.relative_to(libraries)), doraise=True)
            source.unlink()
