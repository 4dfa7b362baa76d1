"""The outline, sections and search, by which an agent reads only a part of a page."""

import json

import pytest

from pages import page
from smallprint import Config, InputError, extract
from smallprint.cli import main
from smallprint.server import Library
from smallprint.server._sections import outline

FILLER = "".join(
    f"<h3>Stop {n}</h3><p>{f'The ferry calls at pier {n}. ' * 20}</p>" for n in range(30)
)
NOTE = "For the first three months only."
FERRY = page(
    f"<article><h1>Ferries</h1><h2>Routes</h2>{FILLER}<h2>Fares</h2>"
    "<h3>Passes</h3><p>A <a href=https://ferry.example/pass>monthly pass</a> costs £40*.</p>"
    "<h3>Bikes</h3><p>Bicycles travel free†.</p><p>† Not at peak hours.</p>"
    f"<h2>Pets</h2><p>Dogs must be on a lead.</p></article><footer><p>* {NOTE}</p></footer>"
)
TEA = page("<article><h1>茶馆</h1><h2>退款</h2><p>会员卡七天内可以全额退款。</p></article>")


@pytest.fixture
def folder(tmp_path):
    for name, text in {"ferry.html": FERRY, "tea.html": TEA, "empty.html": ""}.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


@pytest.fixture
def library(folder):
    return Library(folder, Config.load().override(scope="//article"), 6000)


def test_only_the_first_answer_of_a_long_page_has_its_outline(library):
    lines = library.read("ferry.html", 1, None)["outline"]
    assert lines[:3] == ["[1] # Ferries", "[2] ## Routes", "[3] ### Stop 0"]
    assert lines[-1] == "[36] ## Pets"
    assert library.read("ferry.html", 2, None)["outline"] == []
    assert library.read("tea.html", 1, None)["outline"] == []


def test_an_outline_with_little_room_keeps_the_highest_headings():
    lines = outline(extract(FERRY, scope="//article"), 140)
    assert lines == ["[1] # Ferries", "[2] ## Routes", "[33] ## Fares", "[36] ## Pets"]


@pytest.mark.parametrize("section", ["33", "[33]", "## fares"])
def test_a_section_comes_with_its_subsections_and_each_caveat_once(library, section):
    answer = library.read("ferry.html", 1, None, section)
    assert answer["markdown"].startswith("# Ferries\n\n## Fares\n\n### Passes")
    assert "Bicycles" in answer["markdown"]
    assert "Dogs" not in answer["markdown"]
    assert [json.dumps(answer).count(note) for note in (NOTE, "Not at peak hours")] == [1, 1]


def test_a_section_that_is_not_there(library):
    with pytest.raises(InputError, match="no section has that heading"):
        library.read("ferry.html", 1, None, "37")


def test_addresses_can_be_left_out(library):
    for addresses in (True, False):
        markdown = library.read("ferry.html", 1, None, "Passes", addresses=addresses)["markdown"]
        assert ("ferry.example" in markdown, "monthly pass" in markdown) == (addresses, True)


def test_search_gives_the_chunk_with_its_caveat_and_locator(library):
    best, *_ = library.search("How much do monthly passes cost?", "ferry.html")["results"]
    assert "£40" in best["text"]
    assert NOTE in best["text"]
    assert (best["path"], best["xpath"][:18]) == ("ferry.html", "/html/body/article")
    assert len(best["text"]) < len(FERRY) / 10
    assert library.search("first three months", "ferry.html")["results"][0]["text"] == best["text"]
    assert library.search("zebra", "ferry.html")["results"] == []


def test_a_folder_is_searched_with_progress_and_again_when_it_changes(library, folder):
    steps = []
    answer = library.search("能退款吗？", ".", progress=lambda *step: steps.append(step))
    assert [hit["path"] for hit in answer["results"]] == ["tea.html"]
    assert (answer["searched"], answer["failed_count"]) == (2, 1)
    assert steps == [(1, 3), (2, 3), (3, 3)]
    (folder / "tea.html").write_text(TEA.replace("七天", "三天"), "utf-8")
    assert "三天" in library.search("退款", ".")["results"][0]["text"]


def test_the_command(folder, capsys):
    assert main(["search", str(folder), "Can I bring a dog?", "--scope", "//article"]) == 0
    output, messages = capsys.readouterr()
    assert output.startswith(f"==> {folder / 'ferry.html'} at /html/body/article/")
    assert "on a lead" in output
    assert "not searched" in messages
    assert main(["search", str(folder / "ferry.html"), "pier", "--json", "--limit", "2"]) == 0
    assert len(json.loads(capsys.readouterr().out)["results"]) == 2
    assert main(["search", str(folder / "ferry.html"), "zebra"]) == 1
    assert main(["search", str(folder), " "]) == 2
