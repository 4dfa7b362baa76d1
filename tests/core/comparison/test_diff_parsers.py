"""`smallprint diff-parsers`, and the comparison under it."""

import gzip
import json
import random

import attrs
import pytest

import smallprint
from pages import URL, page
from smallprint import Config, Decision, Limits, Pipeline, Snapshot
from smallprint.cli import main
from smallprint.comparison import compare, gaps_between
from smallprint.parsers import LxmlParser

SAME = page("<main><p>The same words.</p></main>")
HARMLESS = page("<main><p>Words.</p><table><tr><td>A cell</table></main>")
LOST = page("<main><p>Before it.</p><script src=s /><p>Terms apply.</p></main>")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(files, *flags):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return main(["diff-parsers", *(flags or files)]), *capsys.readouterr()

    return run


def test_agreement_prints_only_a_summary(run):
    status, out, err = run({"a.html": SAME})
    assert (status, out) == (0, "")
    assert "1 the same" in err


def test_a_structural_difference_is_shown_and_passes(run):
    status, out, _ = run({"a.html": HARMLESS})
    assert status == 0
    assert "structure (harmless)" in out
    assert "/html/body/main/table/tbody" in out


def test_lost_text_fails_and_is_shown_in_context(run):
    status, out, _ = run({"a.html": LOST})
    assert status == 1
    assert "lost: selectolax lacks this text" in out
    assert "Before it. ⟦Terms apply.⟧" in out
    assert "at /html/body/main/p[2]" in out


def test_json_covers_a_folder_in_order_and_survives_a_bad_file(run):
    files = {"d/c.HTM": LOST, "d/a.html": "", "d/e/b.html.gz": gzip.compress(SAME.encode())}
    status, out, err = run(files | {"d/style.css": "p {}"}, "d", "--json")
    report = json.loads(out)
    assert (status, report["version"], report["parsers"]) == (1, 1, ["lxml", "selectolax"])
    assert [entry["verdict"] for entry in report["pages"]] == ["failed", "different", "same"]
    assert "a.html" in err
    lost = report["pages"][1]["differences"][0]
    assert (lost["kind"], lost["harmless"]) == ("lost", False)
    assert [excerpt["text"] for excerpt in lost["excerpts"]] == ["Terms apply.", ""]


def test_either_parser_can_come_first(run):
    assert "selectolax against lxml" in run({"a.html": SAME}, "a.html", "--parser", "selectolax")[2]


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["a.html", "--against", "selectolx"], 2, "selectolax"),
        (["a.html", "--against", "lxml"], 2, "two different parsers"),
        (["a.html", "--decisions", "d.json"], 2, "one parser"),
        (["missing.html"], 1, "missing.html"),
        (["empty"], 1, "holds no page"),
    ],
)
def test_mistakes_are_named(run, flags, status, words):
    outcome = run({"a.html": SAME, "empty/notes.txt": "x"}, *flags)
    assert outcome[0] == status
    assert words in outcome[2]


def test_page_text_cannot_steer_the_terminal(run):
    _, out, _ = run({"a.html": page("<main><p><a href='/\x1b[2J\u202e'>a<p>b\u202e</p>c</main>")})
    assert "link" in out
    assert not {"\x1b", "\u202e"} & set(out)


def test_many_differences_are_cut_short(run):
    body = "".join(
        f"<p>Line{n}</p><video><div></video><p>Gone{n}</p></div></video>" for n in range(9)
    )
    assert "lost: 4 more" in run({"a.html": page(f"<main>{body}</main>")})[1]


def against_edited(body, old, new):
    """Compare lxml with a third party's parser, which reads `old` as `new`."""

    @attrs.frozen
    class Editing:
        def parse(self, text, url, limits):
            return LxmlParser().parse(text.replace(old, new), url, limits)

    class Plugin:
        @smallprint.hookimpl
        def smallprint_parsers(self):
            return {"editing": Editing}

        @smallprint.hookimpl
        def smallprint_exclusion_policies(self):
            return {"no-asides": NoAsides}

    config = Config.load().override(scope="//main", exclusion_policies=("no-asides",))
    pipelines = (
        Pipeline(config.override(parser=p), plugins=[Plugin()]) for p in ("lxml", "editing")
    )
    found = compare(Snapshot.from_bytes(page(body), URL), *pipelines).differences
    return [(each.kind, *(excerpt.text for excerpt in each.excerpts)) for each in found]


@attrs.frozen
class NoAsides:
    def decide(self, page, scope):
        return [Decision.set_aside(node, "aside") for node in page.find("aside")]


def test_a_loss_inside_chinese_text_is_found_exactly():
    found = against_edited("<main><p>本文不构成投资建议。</p></main>", "不", "")
    assert found[0] == ("lost", "不", "")


def test_a_lost_repeat_is_not_taken_for_a_move():
    found = against_edited("<main><p>a b</p><p>c</p><p id=x>a b</p></main>", "<p id=x>a b</p>", "")
    assert found[0] == ("lost", "a b", "")


def test_a_move_and_a_loss_are_told_apart():
    found = against_edited("<main>a b c d e f g</main>", "a b c d e f g", "b c a d e g")
    assert found[:3] == [("moved", "a", ""), ("moved", "", "a"), ("lost", "f", "")]


def test_a_changed_scope_and_its_fates_are_reported():
    found = against_edited("<main><p>In</p></main><p>Out</p>", "</main>", "")
    assert found[:2] == [("scope", "In", "In Out"), ("fate", "Out", "Out")]


def test_a_changed_fate_is_reported_alone():
    found = against_edited("<main><p>Kept</p><aside>Aside</aside></main>", "aside", "div")
    assert found[0] == ("fate", "Aside", "Aside")


def test_a_changed_address_is_reported():
    found = against_edited("<main><a href=/a>Label</a></main>", "=/a", "=/b")
    assert found[:2] == [("link", "Label", ""), ("link", "", "Label")]


def test_a_limit_that_only_one_parser_passes_is_a_difference():
    config = Config.load().override(limits=Limits(nodes=60))
    raw = "<p><b id=1><i id=2><u id=3></p>" + "<p>x</p>" * 20
    pipelines = [Pipeline(config.override(parser=name)) for name in ("lxml", "selectolax")]
    [difference] = compare(Snapshot.from_bytes(raw), *pipelines).differences
    assert difference.message.startswith("selectolax refused")
    with pytest.raises(smallprint.LimitError):
        compare(Snapshot.from_bytes(raw * 9), *pipelines)


def test_the_gaps_turn_one_sequence_into_the_other():
    rng = random.Random(0)
    for _ in range(500):
        first, second = (rng.choices("abcdefghij", k=rng.randrange(15)) for _ in range(2))
        patched = list(first)
        for ours, theirs in reversed(list(gaps_between(first, second))):
            patched[ours] = second[theirs]
        assert patched == second
