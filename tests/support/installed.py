"""Plugins that look installed, and the command run in this process."""

import sys
from textwrap import dedent
from typing import NamedTuple

import pytest

from smallprint.cli import main

PRELUDE = "import sys, attrs, smallprint\n"
PAGE = """<html><body><article><h1>Tea</h1>
<p>Green tea wants <a href="/water">water</a> well below the boil.</p>
<p hidden>Concealed</p></article></body></html>"""


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds page.html."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.html").write_text(PAGE)
    return tmp_path


@pytest.fixture
def command(folder, capsys):
    def run(*words):
        status = main(words)
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out a package as pip would, in a folder that only this test imports from."""
    site, modules = tmp_path / "site", []
    site.mkdir()

    def install(package, source, group="smallprint", target=""):
        module = package.replace("-", "_")
        (site / f"{module}.py").write_text(PRELUDE + dedent(source))
        info = site / f"{module}-1.2.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text(f"[{group}]\nplugin = {module}{target}\n")
        monkeypatch.syspath_prepend(site)
        modules.append(module)

    yield install
    for module in modules:
        sys.modules.pop(module, None)
