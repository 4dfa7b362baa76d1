"""What is mutated, and the flat copy of the project in which mutmut works."""

from __future__ import annotations

import json
import os
import resource
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

MODULES = {
    "rules": [
        "smallprint/page/_rules.py",
        "smallprint/building/_roles.py",
        "smallprint/building/_media.py",
    ],
    "escaping": [
        "smallprint_exits/markdown/_escaping.py",
        "smallprint_exits/markdown/_inlines.py",
        "smallprint_exits/markdown/_tokens.py",
    ],
    "normalising": ["smallprint/building/_inlines.py"],
    "splitting": [
        "smallprint_exits/notion/_limits.py",
        "smallprint_exits/notion/_plan.py",
        "smallprint_exits/notion/_rich_text.py",
    ],
    "fates": ["smallprint/accounting/_fates.py"],
    "links": [
        "smallprint/pipeline/_links.py",
        "smallprint/base/_urls.py",
        "smallprint/page/_base.py",
        "smallprint_links/_whatwg.py",
    ],
}
# Quick, and in need of no shared folder, browser or trained model.
TESTS = [
    "tests/core/accounting/test_fates.py",
    "tests/core/building/test_inline_buffer.py",
    "tests/plugins/links/test_links.py",
    "tests/plugins/exits/test_markdown_text.py",
    "tests/core/building/test_media.py",
    "tests/plugins/exits/test_notion_splitting.py",
    "tests/core/building/test_roles.py",
]

# A cached answer would hide a mutant, and hide from mutmut which tests reach it.
_CONFTEST = """\
from smallprint.building._roles import role_of


def pytest_runtest_setup():
    role_of.cache_clear()
"""
# A mutant may loop while it fills a list.
_MEMORY_BYTES = 2 << 30


def prepare() -> None:
    """Fill the current folder. mutmut names a module by its path, so there is one source root."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    for folder in (*packages, "tests"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, Path(folder).name, ignore=ignored, dirs_exist_ok=True)
    Path("tests/conftest.py").write_text(_CONFTEST, "utf-8")
    settings = {
        "source_paths": [Path(package).name for package in packages],
        "only_mutate": [path for paths in MODULES.values() for path in paths],
        "pytest_add_cli_args_test_selection": TESTS,
        "pytest_add_cli_args": ["--assert=plain", "--tb=no", "-p", "no:cacheprovider"],
        # The limit is on the wall clock, and a busy machine must not pass for an endless loop.
        "timeout_constant": 3,
        "use_git_change_detection": False,
    }
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    Path("pyproject.toml").write_text(f"[tool.mutmut]\n{table}", "utf-8")


def run_mutmut(mutants: list[str], jobs: int) -> None:
    launch = "from mutmut.__main__ import cli; cli()"
    finished = subprocess.run(
        [sys.executable, "-c", launch, "run", f"--max-children={jobs}", *mutants],
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        stdout=sys.stderr,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES,) * 2),
    )
    if finished.returncode:
        raise SystemExit("mutmut did not finish")
