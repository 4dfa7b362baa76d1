"""The compiled and the plain build give the same bytes."""

import os
import subprocess
import sys
import sysconfig
import zipfile

import pytest

import hatch_build
import smallprint
from pages import ROOT, SHARED
from smallprint.page.build import describe_build

SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
PRINT_OUTPUTS = """
import sys, smallprint
from smallprint.page.build import describe_build
print(describe_build())
for file in sys.argv[1:]:
    result = smallprint.extract(open(file, "rb").read(), "https://site.example/")
    print(ascii([result.render("markdown"), result.render("json")]))
"""


def test_no_compiled_module_is_older_than_its_source():
    if not smallprint.__file__.startswith(str(ROOT / "core")):
        pytest.skip("the checkout is not what runs")
    stale = [
        name
        for name, source in hatch_build.sources().items()
        if (built := source.with_suffix(SUFFIX)).exists()
        for file in (source, source.with_suffix(".pxd"))
        if file.exists() and file.stat().st_mtime > built.stat().st_mtime
    ]
    assert stale == [], "run make compile"


def test_only_the_node_reader_is_written_in_cython():
    [reader] = [file for file in hatch_build.sources().values() if file.suffix == ".pyx"]
    assert reader.name == "_node_reader_c.pyx"
    assert len(reader.read_text().splitlines()) < 200


def test_a_wheel_builds_without_a_compiler_and_gives_the_same_output(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    done = subprocess.run(
        build, cwd=ROOT, env=os.environ | {"CC": "absent"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    [wheel] = tmp_path.glob("*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if name.endswith(SUFFIX)]
        archive.extractall(tmp_path / "installed")
    real = sorted(SHARED.glob("corpus/wcxb/dev/html/*.gz"))[::90]
    command = [sys.executable, "-c", PRINT_OUTPUTS, ROOT / "examples/article.html", *real]
    from_wheel = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    plain = subprocess.check_output(command, env=from_wheel, text=True).splitlines()
    ours = subprocess.check_output(command, text=True).splitlines()
    assert (plain[0], ours[0]) == ("plain Python", describe_build())
    assert plain[1:] == ours[1:]
