"""The examples of `docs/review.md` and `docs/agents.md` work on the sample."""

import json
import re
from pathlib import Path

import pytest
from lxml import html

from smallprint.cli import main

ROOT = Path(__file__).parents[3]
SAMPLE = str(ROOT / "examples/article.html")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.S)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, file=""):
        Path("file").write_text(file, "utf-8")
        assert main([*words, "--scope", "//article"]) == 0
        return capsys.readouterr().out

    return run


def test_the_decisions_apply(run):
    output = run(SAMPLE, "--decisions", "file", file=examples("review.md", "json")[0])
    assert "Standing desks" not in output
    assert "Get our newsletter" in output


def test_the_suggestion_has_no_fault(run):
    answer = examples("review.md", "json")[1]
    output = run(SAMPLE, "--to", "review", "--suggestions", "file", file=answer)
    reply = json.loads(html.fromstring(output).get_element_by_id("data").text)["reply"]
    assert [item["faults"] for item in reply["suggestions"]] == [[]]


def test_locate_prints_what_is_shown(run):
    assert [run("locate", SAMPLE, "free plan")] == examples("agents.md", "text")


def test_the_python_examples_run(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    names = {}
    for source in (*examples("review.md", "python"), *examples("agents.md", "python")):
        exec(source, names)
    assert "reviewer-removed" in [entry.reason for entry in names["reviewed"].omitted]
    printed = capsys.readouterr().out
    assert printed.startswith(examples("agents.md", "console")[0])
    assert "\n* First year only" in printed
