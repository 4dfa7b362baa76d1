"""No answer passes `--page-bytes`, and paging loses nothing."""

import json
import re

import pytest

from pages import page
from smallprint import Config, InputError
from smallprint.server import Library

NOTES = 40
LONG_NOTE = "仅限新用户，" + '"条件"适用。' * 300


def shop(price):
    plans = "".join(
        f"<h2>Plan {n} {'标题' * 40}</h2><p>Plan{n} costs ${price + n} a month<sup>{n}</sup>.</p>"
        f"<p>Calls on line{n} are free.*</p>"
        for n in range(1, NOTES + 1)
    )
    notes = "".join(
        f"<p><sup>{n}</sup> Offer{n} is for new customers only.</p>" for n in range(1, NOTES + 1)
    )
    return (
        f"<html><title>{'题' * 900}</title><article>{plans}"
        f"<p>{'Endless words ' * 300}</p></article>"
        f"{'<div>' * 150}{'旁' * 900}{'</div>' * 150}<footer>{notes}<p>* {LONG_NOTE}</p></footer>"
    )


@pytest.fixture(scope="module", params=[1000, 6000])
def every_page(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for name, price in (("old.html", 10), ("new.html", 500)):
        (root / name).write_text(shop(price), "utf-8")
    (root / "empty.html").touch()
    library = Library(root, Config.load().override(scope="//article"), request.param)

    def every_page(ask):
        answers = [ask(library, n) for n in range(1, ask(library, 1)["pages"] + 1)]
        sizes = (len(json.dumps(a, ensure_ascii=False, indent=2).encode()) for a in answers)
        assert max(sizes) <= request.param
        return answers

    return every_page


def items(answers, name):
    return [item for answer in answers for item in answer[name]]


def test_notices_too_many_for_every_page_follow_the_content(every_page):
    answers = every_page(lambda library, n: library.read("old.html", n, None))
    content = "".join(answer["markdown"] for answer in answers)
    assert re.findall(r"Plan(\d+)", content) == [str(n) for n in range(1, NOTES + 1)]
    assert not any(answer["all_notices"] for answer in answers)
    listed = "".join(n["text"] for n in items([a for a in answers if not a["markdown"]], "notices"))
    assert listed.count("new customers only") == NOTES and LONG_NOTE in listed


def test_a_page_keeps_its_own_caveats_when_there_is_no_room_for_all(tmp_path):
    (tmp_path / "a.html").write_text(shop(10), "utf-8")
    answer = Library(tmp_path, Config.load().override(scope="//article"), 6000).read(
        "a.html", 2, None
    )
    own = re.findall(r"Offer(\d+)", str(answer["notices"]))
    assert own and own == re.findall(r"Plan(\d+)", answer["markdown"])


def test_a_long_caveat_and_its_many_claims_come_in_parts(every_page):
    caveats = items(every_page(lambda library, n: library.caveats("old.html", n)), "caveats")
    assert LONG_NOTE in "".join(caveat["text"] for caveat in caveats)
    assert len(items(caveats, "claims")) == 2 * NOTES


def test_omissions_with_long_locators_keep_their_text(every_page):
    entries = items(every_page(lambda library, n: library.omissions("old.html", n)), "omissions")
    assert "旁" * 900 in "".join(entry["text"] for entry in entries)


@pytest.mark.parametrize(
    ("path", "quote", "matches"),
    [
        ("old.html", "are free", 20),
        ("old.html", "Endless words " * 100, 20),
        ("old.html", "Endless words that are absent", 0),
        (".", "Plan7 costs", 2),
    ],
    ids=["many", "long", "absent", "folder"],
)
def test_matches_are_paged(every_page, path, quote, matches):
    answers = every_page(lambda library, n: library.locate(path, quote, n))
    assert len(items(answers, "matches")) == min(answers[0]["count"], matches)
    assert answers[0]["found"] == bool(matches)
    if path == ".":
        assert [failure["path"] for failure in items(answers, "failed")] == ["empty.html"]


def test_findings_are_paged(every_page):
    summary = " ".join(f"Calls on line{n} are free." for n in range(1, 5))
    answers = every_page(lambda library, n: library.check(["old.html"], summary, n))
    assert len(items(answers, "findings")) == answers[0]["finding_count"] >= 4


def test_changes_are_paged(every_page):
    answers = every_page(lambda library, n: library.compare("old.html", "new.html", n))
    assert len(items(answers, "changes")) == answers[0]["change_count"] == NOTES


def test_a_folder_is_searched_again_when_a_page_changes(tmp_path):
    library = Library(tmp_path, Config.load())
    with pytest.raises(InputError, match="holds no saved page"):
        library.locate(".", "Words")
    for text, found in (("Before", False), ("Afterwards", True)):
        (tmp_path / "a.html").write_text(page(f"<p>{text}</p>"), "utf-8")
        assert library.locate(".", "Afterwards")["found"] is found


def test_the_answer_gives_the_offer_with_its_price_as_a_string(tmp_path):
    box = "<h1>Brook kettle</h1><p>£64.10</p><button>Add to cart</button><p>Spun from copper.</p>"
    (tmp_path / "kettle.html").write_text(f"<title>Brook kettle</title>{box}", encoding="utf-8")
    offer = json.loads(
        json.dumps(Library(tmp_path, Config.load(), 6000).read("kettle.html", 1, None))
    )["offer"]
    assert (offer["price"], offer["currency"], offer["old_price"]) == ("64.10", "GBP", None)
