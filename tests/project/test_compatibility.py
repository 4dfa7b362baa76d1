"""What was released keeps working. Each folder's own tests open the formats that it owns."""

import json

import attrs
import pytest

import smallprint
from pages import ROOT
from smallprint import Config, Decisions, Pipeline, Result
from tools.interface import interface

STORED = ROOT / "tests/stored"


@pytest.fixture(scope="module")
def current():
    return set(interface())


@pytest.fixture(params=sorted(STORED.glob("interface-*.txt")), ids=lambda path: path.stem)
def released(request):
    return set(request.param.read_text("utf-8").splitlines())


def test_every_released_name_argument_flag_and_key_is_still_there(released, current):
    assert {line for line in released - current if " requires " not in line} == set()


def test_nothing_released_requires_a_new_argument(released, current):
    added = (line for line in current - released if " requires " in line)
    assert [line for line in added if line.partition(" ")[0] in released] == []


def covers(new, old):
    if isinstance(old, dict):
        return all(key in new and covers(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(covers, new, old))
    return new == old


def test_a_stored_result_opens_whole():
    stored = (STORED / "result-1.json").read_text("utf-8")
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


def test_a_result_keeps_its_fields_for_attrs():
    result = smallprint.extract((STORED / "decisions-1.html").read_bytes())
    assert attrs.asdict(result, recurse=False)["omitted"] == result.omitted
    assert attrs.evolve(result, review=()).review == ()
    with pytest.raises(AttributeError):
        result.review = ()
