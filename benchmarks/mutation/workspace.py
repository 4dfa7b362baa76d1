"""What is mutated, and the flat copy of the project in which mutmut works."""

from __future__ import annotations

import json
import os
import re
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
        "smallprint/building/_media.py",
        "smallprint_markup/_callouts.py",
        "smallprint_markup/_pictures.py",
        "smallprint_markup/_repeats.py",
        "smallprint_markup/_videos.py",
    ],
    "escaping": [
        "smallprint_exits/markdown/_escaping.py",
        "smallprint_exits/markdown/_inlines.py",
    ],
    "normalising": ["smallprint/building/_inlines.py"],
    "splitting": [
        "smallprint_exits/notion/_limits.py",
        "smallprint_exits/notion/_plan.py",
        "smallprint_exits/notion/_rich_text.py",
    ],
    "fates": [
        "smallprint/accounting/_fates.py",
        "smallprint/accounting/_settlement.py",
        "smallprint/accounting/_runs.py",
    ],
    "links": [
        "smallprint/pipeline/_links.py",
        "smallprint/base/_urls.py",
        "smallprint/page/_base.py",
        "smallprint/page/_claimed.py",
        "smallprint_links/_whatwg.py",
    ],
}
# Quick, and in need of no shared folder, browser or trained model.
TESTS = [
    "tests/core/accounting/test_fates.py",
    "tests/core/building/test_inline_buffer.py",
    "tests/core/building/test_inline_edges.py",
    "tests/plugins/links/test_claimed_base.py",
    "tests/plugins/links/test_links.py",
    "tests/plugins/exits/test_markdown_text.py",
    "tests/core/building/test_media.py",
    "tests/core/building/test_media_neighbours.py",
    "tests/core/building/test_media_standard.py",
    "tests/plugins/markup/test_picture_repeats.py",
    "tests/plugins/exits/test_notion_splitting.py",
    "tests/core/building/test_roles.py",
]

# A compiled module would be imported in place of the mutated source beside it.
_NOT_SOURCE = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
# mutmut skips a decorated function, and a cached answer would hide the mutants of what it calls.
_CACHE = re.compile(r"^@(?:cache|lru_cache\(.*\))\n", re.MULTILINE)
# mutmut's own limit lets an endless loop run for most of a minute. No test needs a second of
# processor time, however busy the machine. To mutmut, status 36 is a timeout.
_CONFTEST = """\
import os
import signal


def pytest_runtest_setup():
    signal.signal(signal.SIGVTALRM, lambda *_: os._exit(36))
    signal.setitimer(signal.ITIMER_VIRTUAL, 5)


def pytest_runtest_teardown():
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
"""
# A mutant may loop while it fills a list.
_MEMORY_BYTES = 2 << 30


def module_name(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def select(names: list[str]) -> list[str]:
    """Patterns of mutants, with each area spelt out as its modules. No name means every area."""
    patterns = []
    for name in names or MODULES:
        patterns += [f"{module_name(path)}.*" for path in MODULES.get(name, ())] or [name]
    return patterns


def paths_for(patterns: list[str]) -> dict[str, str]:
    """The area of each module in which a pattern could match. Only these need mutating."""
    starts = [re.split(r"[*?[]", pattern)[0] for pattern in patterns]
    return {
        path: area
        for area, paths in MODULES.items()
        for path in paths
        for module in [f"{module_name(path)}."]
        if any(module.startswith(start) or start.startswith(module) for start in starts)
    }


def prepare(patterns: list[str]) -> None:
    """Fill the current folder. mutmut names a module by its path, so there is one source root."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    for folder in (*packages, "tests"):
        shutil.copytree(ROOT / folder, Path(folder).name, ignore=_NOT_SOURCE, dirs_exist_ok=True)
    Path("tests/conftest.py").write_text(_CONFTEST, "utf-8")
    mutated = list(paths_for(patterns))
    for file in map(Path, mutated):
        file.write_text(_CACHE.sub("", file.read_text("utf-8")), "utf-8")
    settings = {
        "source_paths": [Path(package).name for package in packages],
        "only_mutate": mutated,
        "pytest_add_cli_args_test_selection": TESTS,
        "pytest_add_cli_args": ["--assert=plain", "--tb=no", "-p", "no:cacheprovider"],
        # The limit is on the wall clock, and a busy machine must not pass for an endless loop.
        "timeout_constant": 3,
        "use_git_change_detection": False,
    }
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    support = '[tool.pytest.ini_options]\npythonpath = ["tests/support"]\n'
    Path("pyproject.toml").write_text(f"{support}[tool.mutmut]\n{table}", "utf-8")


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
