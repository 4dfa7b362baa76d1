"""The `diff` and `caveats` commands as a user runs them."""

import csv
import io
import json
from pathlib import Path

import pytest
from lxml import html

import smallprint
from pages import page
from smallprint.cli import main

PLANS = page(
    "<main><h1>Plans</h1><p>Every plan comes with a router and with help around the clock.</p>"
    "<h2>Basic</h2><p>The whole household is online for $30 a month*.</p>"
    "<p>* For the first year, then $65 a month.</p></main>",
    '<link rel="canonical" href="https://tel.example/plans">',
)
CHINESE = page(
    "<main><h1>宽带套餐</h1><p>全家畅享千兆宽带，每月只需三十元*。</p>"
    "<p>* 仅限新用户首年办理，合约期内提前解约须支付违约金，次年起恢复为每月六十五元。</p></main>"
)
SHELL = page("<script>start()</script>")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Writes the files, runs the command, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(command, files):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, "utf-8")
        return main(command.split()), *capsys.readouterr()

    return run


def diff(run, new, flags=""):
    return run(f"diff a.html b.html {flags}", {"a.html": PLANS, "b.html": new})


def test_diff_shows_the_plan_the_claim_and_the_words(run):
    assert diff(run, PLANS) == (0, "No changes.\n", "")
    assert diff(run, PLANS.replace("$65", "$80")) == (
        1,
        "reworded caveat: Plans › Basic\n"
        "  about “The whole household is online for $30 a month.”\n"
        "  For the first year, then [-$65-]{+$80+} a month.\n"
        "  at /html/body/main/p[3]\n\n"
        "1 change, 1 in caveats.\n",
        "",
    )


def test_diff_names_each_plan_that_shares_a_note(run):
    plans = "".join(f"<h2>{name}</h2><p>Unlimited storage†</p>" for name in ("Plus", "Business"))
    old = page(f"<main>{plans}<p>† Subject to a fair use limit of 5 TB.</p></main>")
    files = {"a.html": old, "b.html": old.replace("5 TB", "2 TB")}
    assert "about “Unlimited storage” in Business\n" in run("diff a.html b.html", files)[1]


def test_diff_of_caveats_only(run):
    status, output, _ = diff(run, PLANS.replace("router", "modem"), "--caveats-only")
    assert (status, output) == (0, "No changes in caveats, and 1 elsewhere.\n")


def test_diff_counts_what_differs_outside_the_content(run):
    new = PLANS.replace("<main>", "<nav><a href=/sale>Sale</a></nav><main>")
    status, output, _ = diff(run, new, "--scope //main")
    assert (status, output.partition(". ")[0]) == (0, "No changes in the content")
    status, output, _ = diff(run, new, "--scope //main --all")
    assert (status, output.split("\n")[:2]) == (1, ["added outside", "  {+Sale+}"])


def test_diff_writes_a_file_but_never_over_an_input(run):
    assert diff(run, PLANS.replace("$65", "$80"), "--html -o out.html")[:2] == (1, "")
    assert "<ins>$80</ins>" in Path("out.html").read_text("utf-8")
    assert diff(run, PLANS, "-o b.html")[0] == 2


def test_diff_as_json_and_html_from_a_stored_result(run):
    files = {"a.json": smallprint.extract(PLANS).to_json(), "b.html": PLANS.replace("$65", "$80")}
    report = json.loads(run("diff a.json b.html --json", files)[1])
    assert (report["version"], report["old"], len(report["changes"])) == (1, "a.json", 1)
    assert report["changes"][0]["claims"][0]["tie"] == "mark"
    status, output, _ = run("diff a.json b.html --html", {})
    assert (status, html.fromstring(output).xpath("//main//ins/text()")) == (1, ["$80"])


def test_diff_spells_out_terminal_controls(run):
    output = diff(run, PLANS.replace("router", "\u202erouter"))[1]
    assert "\u202e" not in output
    assert "\\u202e" in output


def test_diff_refuses_bad_input(run):
    status, output, message = diff(run, SHELL)
    assert (status, output) == (3, "")
    assert "b.html is held for review" in message
    assert "unrelated pages" in diff(run, CHINESE)[2]
    assert diff(run, CHINESE, "--url https://tel.example/")[1].startswith(("added", "removed"))
    assert "c.json: not a stored result" in run("diff a.html c.json", {"c.json": "[]"})[2]
    assert "cannot read d.json" in run("diff a.html d.json", {})[2]
    assert run("diff - -", {})[0] == run("diff a.html a.html --decisions d", {})[0] == 2


def test_caveats_of_pages_and_stored_results(run):
    stored = smallprint.extract(PLANS).to_json()
    files = {"in/a.html": PLANS, "in/b.json": stored, "in/other.json": "{}", "c.json": stored}
    status, output, message = run("caveats in c.json --format jsonl --jobs 1", files)
    rows = [row for row in map(json.loads, output.splitlines()) if row["tie"]]
    assert [row.pop("page") for row in rows] == ["in/a.html", "in/b.json", "c.json"]
    assert rows == 3 * [
        {
            "version": 1,
            "url": "https://tel.example/plans",
            "context": "Plans › Basic",
            "claim": "The whole household is online for $30 a month.",
            "caveat": "For the first year, then $65 a month.",
            "kind": "limitation",
            "tie": "mark",
            "mark": "*",
            "place": "content",
            "claim_xpath": "/html/body/main/p[2]",
            "caveat_xpath": "/html/body/main/p[3]",
        }
    ]
    assert (status, message.endswith("from 3 pages\n")) == (0, True)


@pytest.mark.parametrize("sign", "=+-@")
def test_caveats_as_csv_stay_text(run, sign):
    stored = smallprint.extract(CHINESE).to_json().replace("全家", sign + "全家")
    output = run("caveats a.json --format csv", {"a.json": stored})[1]
    assert output.startswith("\ufeffpage,url,")
    assert next(csv.DictReader(io.StringIO(output)))["claim"].startswith(f"'{sign}全家畅享")


@pytest.mark.parametrize("before", [";", "; ", ';"', "\t", "\n", ";\u200b"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_however_the_csv_is_split(run, before, delimiter):
    formula = json.dumps(f"{before}=2+5")[1:-1]
    stored = smallprint.extract(CHINESE).to_json().replace("首年办理", formula)
    output = run("caveats a.json --format csv", {"a.json": stored})[1]
    cells = [cell for row in csv.reader(io.StringIO(output), delimiter=delimiter) for cell in row]
    assert "=2+5" in output
    assert not [cell for cell in cells if cell.lstrip(' "\u200b').startswith("=")]


def test_caveats_read_standard_input(run, monkeypatch):
    for text, status in ((PLANS, 0), (smallprint.extract(PLANS).to_json(), 0), ("", 1)):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        found, output, message = run("caveats - --format jsonl", {})
        assert found == status
        assert "then $65" in output if text else "standard input: the input is empty" in message


def test_the_table_lines_up_in_chinese(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    output = run("caveats a.json", {"a.json": smallprint.extract(CHINESE).to_json()})[1]
    lines = [line.encode("gbk", "replace") for line in output.splitlines()]
    column = lines[1].index(b"caveat")
    assert max(map(len, lines)) <= 70
    caveat = "".join(line[column:].decode("gbk") for line in lines[3:])
    assert "仅限新用户首年办理，合约期内提前解约须支付违约金，次年起恢复为每月六十五元。" in caveat


def test_caveats_go_on_past_pages_that_cannot_be_read(run):
    files = {"a.html": SHELL, "b.json": '{"schema_version": 9}', "c.html": PLANS}
    status, output, message = run("caveats a.html gone.html c.html b.json --jobs 1", files)
    assert (status, "then $65" in output) == (1, True)
    assert "held: a.html" in message
    assert "failed: gone.html" in message
    assert message.endswith("from 1 page; 1 held and 2 failed\n")
    assert run("caveats a.html --jobs 1", {})[0] == 3
    assert "hold no page" in run("caveats notes --jobs 1", {"notes/a.txt": "Hello"})[2]


@pytest.mark.parametrize("command", ["caveats a.json", "check a.json --summary s.txt"])
def test_a_result_stored_without_caveats_is_not_taken_to_have_none(run, command):
    stored = json.loads(smallprint.extract(PLANS).render("json"))
    files = {"s.txt": "The whole household is online for $30 a month."}
    assert "warning" not in run(command, files | {"a.json": json.dumps(stored)})[2]
    del stored["caveats"]
    assert "stored without caveats" in run(command, files | {"a.json": json.dumps(stored)})[2]
