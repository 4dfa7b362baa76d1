"""The README's examples give what it shows."""

import io
import re
import shlex

from pages import ROOT
from smallprint.cli import main

README = (ROOT / "README.md").read_text("utf-8")


def test_the_offer_page_gives_what_is_shown(capsys):
    pattern = r"```console\n\$ smallprint \S+/(\S+)\n(.*?)```"
    ((name, shown),) = re.findall(pattern, README, re.S)
    assert main([str(ROOT / "examples" / name)]) == 0
    assert capsys.readouterr().out == shown


def test_check_prints_what_is_shown(monkeypatch, capsys):
    pattern = r'```sh\necho "(.*?)" \| \S*smallprint (.*?)\n```\n\n```text\n(.*?)```'
    ((summary, words, shown),) = re.findall(pattern, README, re.S)
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(summary.encode())))
    assert main(shlex.split(words)) == 1
    assert capsys.readouterr().out == shown
    assert shown.startswith("dropped-caveat")


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    (source,) = re.findall(r"```python\n(.*?)```", README, re.S)
    names = {}
    exec(source, names)
    assert any(caveat.claims for caveat in names["result"].caveats)
