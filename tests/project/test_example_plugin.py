"""The example plugin and the tutorial's, installed with pip into an environment of their own."""

import os
import re
import shutil
import site
import subprocess
import venv

import pytest

import smallprint
from pages import ROOT
from smallprint import testing

EXAMPLE = ROOT / "examples" / "smallprint-clipper"
FENCE = re.compile(r"(.*?)```(\w+)\n(.*?)```", re.DOTALL)
URL = "https://example.com/tea"
BODY = "<p>Green tea wants water well below the boil, and no more than two minutes.</p>" * 3
PAGE = f"""<body><article><p>Trending now</p><div itemprop="articleBody">{BODY}
<p data-nosnippet>Join our newsletter</p><p>Try <a href="/pot?utm_source=x">this pot</a>.</p>
</div></article></body>"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands are for a POSIX shell")


@pytest.fixture
def shell(tmp_path):
    """Runs commands in an empty folder, in a fresh venv that borrows our libraries. No index."""
    home, folder = tmp_path / "venv", tmp_path / "work"
    folder.mkdir()
    venv.create(home, symlinks=True)
    borrowed = "".join(f"import site; site.addsitedir({p!r})\n" for p in site.getsitepackages())
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(borrowed)
    script = home / "bin" / "smallprint"
    script.write_text('#!/bin/sh\nexec python -P -m smallprint "$@"\n')
    script.chmod(0o755)
    environment = os.environ | {
        "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        # pip reads this variable as the value of "build isolation".
        "PIP_NO_BUILD_ISOLATION": "0",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }

    def run(commands):
        done = subprocess.run(
            ["sh", "-ec", commands],
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert "smallprint: warning" not in done.stderr
        return done.stdout

    run.folder = folder
    return run


def test_the_example_installs_and_works_only_once_chosen(shell):
    shutil.copytree(EXAMPLE, shell.folder / "clipper")
    (shell.folder / "page.html").write_text(PAGE)
    extract = f"smallprint page.html --url {URL}"
    before = smallprint.extract(PAGE.encode(), URL).render("json")

    shell("python -m pip install --quiet --no-compile ./clipper")
    assert shell(f"{extract} --to json") == before
    by_flag = shell(f"{extract} --profile reference --to html")
    by_file = shell(f"{extract} --config clipper/smallprint.toml")
    for clutter in ("Trending", "newsletter", "utm_source"):
        assert clutter in by_flag
        assert clutter not in by_file
    assert '<a href="https://example.com/pot">this pot</a>' in by_file
    assert "passed" in shell("python -m pytest --quiet clipper/tests")


def test_the_tutorial_works_as_written(shell):
    """Each block is a file to save, commands to run, or part of the last commands' output."""
    _set_up, *steps = FENCE.findall((ROOT / "docs" / "plugin-tutorial.md").read_text("utf-8"))
    output = ""
    for prose, language, block in steps:
        if language == "sh":
            output = shell(block)
        elif language == "text":
            assert " ".join(block.split()) in " ".join(output.split())
        else:
            verb, name = re.findall(r"(Save|Add)\s[^`]*`([\w.]+)`:\s*$", prose)[-1]
            with (shell.folder / name).open(
                "a" if verb == "Add" else "w", encoding="utf-8"
            ) as file:
                file.write(block)
    assert "2 passed" in output


def test_the_exit_in_the_reference_keeps_its_contract():
    blocks = FENCE.findall((ROOT / "docs" / "hooks.md").read_text("utf-8"))
    (source,) = [block for _, _, block in blocks if "class Plain" in block]
    names = {"__name__": "reference"}
    exec(source, names)
    testing.check_exit(names["Plain"]())
