"""`smallprint check` as a user runs it."""

import io
import json

import pytest

import smallprint
from pages import ROOT, page
from smallprint.cli import main

SAMPLE = str(ROOT / "examples" / "article.html")


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Checks a summary given on standard input. Gives the status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def check(summary, *words):
        raw = summary.encode() if isinstance(summary, str) else summary
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(raw)))
        return main(["check", "--summary", "-", *words]), *capsys.readouterr()

    return check


def test_the_docs_show_what_the_sample_gives(check):
    status, output, messages = check("The Team plan costs £8 a month.", SAMPLE)
    assert (status, messages) == (1, "")
    assert "dropped:  First year only" in output
    assert output in (ROOT / "docs" / "check.md").read_text("utf-8")


def test_no_finding_is_not_called_verified(check):
    status, output, _ = check("The sponsored review likes the search.", SAMPLE)
    assert status == 0
    assert "does not mean verified" in output


def test_a_summary_in_a_file_against_a_page_and_a_stored_result(check, tmp_path):
    stored = smallprint.extract(page("<main><p>Members save up to 30% on hotels.</p></main>"))
    (tmp_path / "hotels.json").write_text(stored.to_json(), "utf-8")
    (tmp_path / "summary.md").write_text("Members save 30% on hotels.", "utf-16")
    words = (SAMPLE, "hotels.json", "--summary", "summary.md")
    assert "page:     hotels.json" in check("", *words)[1]
    report = json.loads(check("", *words, "--json")[1])
    (finding,) = report["findings"]
    assert (finding["text"], report["pages"][finding["page"]]) == ("up to 30%", "hotels.json")
    assert "not verified" in report["note"]


def test_page_and_summary_text_cannot_drive_the_terminal(check, tmp_path):
    (tmp_path / "a.html").write_text(
        page("<main><p>Members save up to 30% on \u202ehotels.</p></main>"), "utf-8"
    )
    output = check("Members \x1b[2J save 30% on hotels.", "a.html")[1]
    assert "\\x1b[2J" in output
    assert not {"\x1b", "\u202e"} & set(output)


@pytest.mark.parametrize(
    ("summary", "words", "status", "message"),
    [
        ("", [SAMPLE], 1, "the summary is empty"),
        ("word " * 50_000, [SAMPLE], 1, "over 50,000 characters"),
        ("价格".encode("gbk"), [SAMPLE], 1, "not UTF-8"),
        ("团队版每月8英镑。", [SAMPLE], 1, "one language"),
        ("Search is good.", [SAMPLE, "--scope", "//video"], 3, "held for review"),
        ("Search is good.", ["gone.json"], 1, "cannot read gone.json"),
        ("Search is good.", ["-"], 2, "not both"),
        ("Search is good.", [SAMPLE, "b.html", "--url", "https://a.example/"], 2, "one page"),
        ("", [SAMPLE, "--summary", "Search is good."], 1, "--summary takes a file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(check, summary, words, status, message):
    given, output, messages = check(summary, *words)
    assert (given, output) == (status, "")
    assert message in messages
