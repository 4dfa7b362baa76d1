"""What was released keeps working. Each folder's own tests open the formats that it owns."""

import json

import attrs
import pytest

import smallprint
from pages import ROOT
from smallprint import Config, Decisions, Pipeline, Result
from smallprint.cli import main
from tools.interface import interface, json_keys

STORED = ROOT / "tests/stored"
OFFER = (STORED / "offer-7219d9a.html").read_text("utf-8")


def test_every_name_flag_and_key_that_the_release_documented_is_still_there():
    released = set((STORED / "interface-7219d9a.txt").read_text("utf-8").splitlines())
    assert released - set(interface()) == set()


def covers(new, old):
    if isinstance(old, dict):
        return all(key in new and covers(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(covers, new, old))
    return new == old


@pytest.mark.parametrize("name", ["result-1.json", "result-7219d9a.json"])
def test_a_stored_result_opens_whole(name):
    stored = (STORED / name).read_text("utf-8")
    assert covers(json.loads(Result.from_json(stored).to_json()), json.loads(stored))


def test_stored_decisions_still_apply():
    decisions = Decisions.load(STORED / "decisions-1.json")
    result = smallprint.extract((STORED / "decisions-1.html").read_bytes(), decisions=decisions)
    assert "Tickets cost" in result.text and "The ferry runs" not in result.text
    assert [(n.kind, n.text) for n in result.notices] == [("attribution", "Harbour notes")]


def test_a_stored_configuration_still_applies():
    pipeline = Pipeline(Config.load(STORED / "config-1.toml"))
    result = pipeline.run((STORED / "decisions-1.html").read_bytes())
    assert pipeline.problems == () and result.parser == "selectolax"
    assert [(n.kind, n.text) for n in result.notices] == [("disclosure", "Harbour notes")]
    assert "Tickets cost" not in result.text


def test_a_stored_result_can_still_be_checked_and_compared():
    stored = Result.from_json((STORED / "result-7219d9a.json").read_text("utf-8"))
    findings = stored.check("The Anytime pass costs £40 a month.").findings
    assert [finding.code for finding in findings] == ["dropped-caveat", "undisclosed"]
    assert stored.diff(smallprint.extract(OFFER, stored.source.url)).changes == ()


def test_stored_small_print_weights_find_what_they_were_trained_on():
    line = "The gulls return to the harbour each spring."
    html = (
        f"<main><p>The council will repair the old bridge.</p></main><aside><p>{line}</p></aside>"
    )
    config = attrs.evolve(Config.load(), scope="//main")
    assert Pipeline(config).run(html).notices == ()
    options = {"small-print": {"model": str(STORED / "small-print-2.npz")}}
    notices = Pipeline(attrs.evolve(config, options=options)).run(html).notices
    assert [notice.text for notice in notices] == [line]


def test_stored_content_weights_still_choose_the_content():
    options = {"learned": {"model": str(STORED / "content-model-2.npz")}}
    pipeline = Pipeline(attrs.evolve(Config.load(), options=options))
    result = pipeline.run((STORED / "content-model-1.html").read_bytes())
    assert "The last boat leaves the island" in result.text
    assert "furniture" in {entry.reason for entry in result.omitted}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("check-1.json", "check old.html --summary summary.txt --json"),
        ("diff-1.json", "diff old.html new.html --json"),
        ("caveats-1.jsonl", "caveats old.html --format jsonl"),
    ],
)
def test_a_command_still_writes_the_json_that_programs_read(
    name, command, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    files = {
        "old.html": OFFER,
        "new.html": OFFER.replace("three months", "two months").replace("£30", "£32"),
        "summary.txt": "The Anytime pass costs £40 a month. The Weekday pass costs £35 a month.",
    }
    for file, text in files.items():
        (tmp_path / file).write_text(text, "utf-8")
    main(command.split())
    texts = capsys.readouterr().out, (STORED / name).read_text("utf-8")
    new, old = (json.JSONDecoder().raw_decode(text)[0] for text in texts)
    assert new["version"] == old["version"]
    assert set(json_keys("", old)) <= set(json_keys("", new))
