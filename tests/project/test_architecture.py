"""The rules of the layout that import-linter cannot state."""

import ast
import importlib
import re
import subprocess
import sys

import pytest

from pages import ROOT

CORE = ROOT / "core/smallprint"


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_folder_imports_the_private_modules_of_another():
    assert [
        f"{path.relative_to(CORE)} imports {module}"
        for path in CORE.rglob("*.py")
        for module in imported_modules(path)
        if (private := re.match(r"smallprint\.(\w+)\._[a-z]", module))
        and private[1] != path.relative_to(CORE).parts[0]
    ] == []


@pytest.mark.parametrize(
    "module",
    [
        "smallprint",
        "smallprint.document",
        "smallprint.markup",
        "smallprint.text",
        "smallprint.testing",
    ],
)
def test_every_exported_name_is_in_the_reference(module):
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    documented = set(re.findall(r"`(\w+)[`(]", reference))
    assert set(importlib.import_module(module).__all__) - documented == set()


def test_extracting_a_page_imports_nothing_that_only_other_jobs_need():
    code = (
        "import sys, smallprint;"
        "smallprint.extract(open('examples/article.html', 'rb').read()).render();"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    late = {"cattrs", "rapidfuzz", "selectolax", "smallprint.checking", "smallprint.result.pieces"}
    assert late.isdisjoint(loaded)


def test_the_command_loads_no_network_code_for_a_file():
    code = (
        "import sys; from smallprint.cli import main;"
        "main(['examples/article.html']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert {"smallprint.fetching", "asyncio", "httpx2", "ssl", "tqdm"}.isdisjoint(loaded)
