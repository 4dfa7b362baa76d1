"""The MCP server, through the SDK's client and a real process."""

import os
import re
import sys

import pytest

from pages import page
from smallprint.cli import main
from smallprint.server._root import Root

mcp = pytest.importorskip("mcp")
from_thread = pytest.importorskip("anyio.from_thread")

DISCLOSURE = "We may earn a commission if you buy through our links."
MENU = "".join(f"<li><a href='/{n}'>menu{n}</a></li>" for n in range(40))
BODY = "".join(f"<h2>Part {n}</h2><p>第{n}段 word{n} {'and so on ' * 20}</p>" for n in range(30))
LONG = page(
    f"<nav><ul>{MENU}</ul></nav><article>{BODY}<p><a href='next'>Next</a></p></article>"
    f"<aside>{'长' * 3000}</aside><footer><p>{DISCLOSURE}</p></footer>"
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    outside = tmp_path_factory.mktemp("served")
    root = outside / "root"
    (root / "笔记").mkdir(parents=True)
    (outside / "root-private").mkdir()
    for path in (outside / "secret.html", outside / "root-private" / "secret.html"):
        path.write_text(page("<article>Secret</article>"), "utf-8")
    (root / "笔记" / "long.html").write_text(LONG, "utf-8")
    (root / "held.html").write_text(page("<p>No article here</p>"), "utf-8")
    (root / "empty.txt").touch()
    (root / "alias.html").symlink_to("笔记/long.html")
    (root / "escape.html").symlink_to(outside / "secret.html")
    (root / "door").symlink_to(outside)
    (root / "loop.html").symlink_to("loop.html")
    if hasattr(os, "mkfifo"):
        os.mkfifo(root / "pipe.html")
    return root


@pytest.fixture(scope="module")
def client(root):
    flags = ["--root", str(root), "--page-bytes", "2000", "--scope", "//article"]
    process = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "smallprint", "mcp", *flags]
    )
    with (
        from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(process, read_timeout_seconds=60)) as client,
    ):
        yield lambda method, *arguments: portal.call(getattr(client, method), *arguments)


@pytest.fixture
def call(client):
    def call(tool, **arguments):
        result = client("call_tool", tool, arguments)
        assert not result.is_error, result.content
        assert len(result.content[0].text.encode()) <= 2000
        return result.structured_content

    return call


@pytest.fixture
def error(client):
    def error(tool, **arguments):
        result = client("call_tool", tool, arguments)
        assert result.is_error
        return result.content[0].text

    return error


def every_page(call, tool, **arguments):
    pages = call(tool, **arguments)["pages"]
    assert pages > 1
    return [call(tool, page=number, **arguments) for number in range(1, pages + 1)]


def test_the_tools_only_read(client):
    tools = client("list_tools").tools
    assert {tool.name: set(tool.input_schema["properties"]) for tool in tools} == {
        "list_snapshots": {"page"},
        "read_snapshot": {"path", "page", "url", "section", "link_addresses"},
        "search_snapshots": {"query", "path", "limit", "page"},
        "list_omissions": {"path", "page"},
        "locate_quote": {"path", "quote", "page"},
        "list_caveats": {"path", "page"},
        "check_summary": {"paths", "summary", "page"},
        "compare_snapshots": {"old", "new", "caveats_only", "same_page", "page"},
    }
    assert all(t.annotations.read_only_hint and not t.annotations.open_world_hint for t in tools)


def test_only_pages_that_can_be_read_are_listed(call):
    assert call("list_snapshots")["snapshots"] == ["alias.html", "held.html", "笔记/long.html"]


def test_the_frames_of_a_saved_page_are_not_listed(tmp_path):
    for name in ("a.html", "a_files/frame.html", "old_files/b.html"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("<p>Text")
    assert list(Root(tmp_path).snapshots()) == ["a.html", "old_files/b.html"]


def test_a_long_snapshot_is_paged_with_its_notices_on_every_page(call):
    pages = every_page(call, "read_snapshot", path="笔记/long.html", url="https://site.example/a/")
    together = "".join(answer["markdown"] for answer in pages)
    assert re.findall(r"word(\d+)", together) == [str(n) for n in range(30)]
    assert "(https://site.example/a/next)" in together
    for answer in pages:
        assert len(answer["markdown"].encode()) <= 2000
        assert [notice["text"] for notice in answer["notices"]] == [DISCLOSURE]
        assert (answer["status"], answer["fetch_verified"]) == ("needs_review", False)


def test_omissions_are_paged_and_whole(call):
    pages = every_page(call, "list_omissions", path="alias.html")
    entries = [entry for answer in pages for entry in answer["omissions"]]
    assert (
        "".join(e["text"] for e in entries) == "".join(f"menu{n}" for n in range(40)) + "长" * 3000
    )
    assert (entries[-1]["xpath"], entries[-1]["reason"]) == ("/html/body/aside", "outside-scope")


def test_a_quote_is_located(call):
    [match] = call("locate_quote", path="alias.html", quote="第 7 段")["matches"]
    assert (match["fate"], match["xpath"]) == ("content", "/html/body/article/p[8]")
    absent = call("locate_quote", path="alias.html", quote="we never earn a commission")
    assert (absent["found"], absent["nearest"]["sentence"]) == (False, DISCLOSURE)


def test_an_agent_searches_and_then_reads_one_section(call):
    [hit] = call("search_snapshots", query="word17", path="笔记", limit=1)["results"]
    assert "## Part 17" in hit["text"]
    assert DISCLOSURE in hit["text"]
    answer = call("read_snapshot", path=hit["path"], section=18)
    assert re.findall(r"word\d+", answer["markdown"]) == ["word17"]


def test_a_held_page_says_why(call):
    answer = call("read_snapshot", path="held.html")
    assert (answer["held"], answer["review"][0]["code"]) == (True, "invalid-scope")


def test_a_page_saved_again_is_read_again(call, root):
    for text in ("Before", "After"):
        (root / "changing.txt").write_text(page(f"<article>{text}</article>"), "utf-8")
        assert call("read_snapshot", path=str(root / "changing.txt"))["markdown"] == text


@pytest.mark.parametrize(
    "path",
    [
        *("../secret.html", "{outside}/secret.html", "../root-private/secret.html", "../absent"),
        *("escape.html", "door/secret.html", "loop.html", "pipe.html", "笔记", "", "a\0b"),
    ],
)
def test_nothing_but_a_file_under_the_root_is_read(error, root, path):
    path = path.format(outside=root.parent)
    assert "not a file under the root" in error("read_snapshot", path=path)
    assert "not a file under the root" in error("list_omissions", path=path)
    assert "not a file under the root" in error("list_caveats", path=path)
    assert "not a file under the root" in error("check_summary", paths=[path], summary="Secret")
    assert "not a file under the root" in error("compare_snapshots", old="alias.html", new=path)
    if path not in ("笔记", ""):
        assert "not a file under the root" in error("locate_quote", path=path, quote="Secret")


def test_a_folder_is_searched_without_leaving_the_root(call, error):
    answer = call("locate_quote", path="笔记", quote="第7段 … and so on")
    assert [(m["path"], m["shortened"]) for m in answer["matches"]] == [("笔记/long.html", True)]
    answer = call("locate_quote", path=".", quote="Secret")
    assert (answer["found"], answer["searched"]) == (False, 3)
    for folder in ("..", "door"):
        assert "not a file under the root" in error("locate_quote", path=folder, quote="Secret")


def test_caveats_are_listed_checked_and_compared(call, error, root):
    for name, price in (("old.txt", 65), ("new.txt", 80)):
        note = f"<footer><p>* For the first year only, then ${price} a month.</p></footer>"
        offer = "<article><h1>Fibre</h1><p>Fibre 500 costs $30 a month.*</p></article>"
        (root / name).write_text(page(offer + note), "utf-8")
    [caveat] = call("list_caveats", path="old.txt")["caveats"]
    assert [(c["text"], c["tie"]) for c in caveat["claims"]] == [
        ("Fibre 500 costs $30 a month.", "mark")
    ]
    report = call("check_summary", paths=["new.txt"], summary="Fibre 500 costs $30 a month.")
    [finding] = report["findings"]
    assert (finding["code"], finding["path"]) == ("dropped-caveat", "new.txt")
    assert "$80" in finding["text"] and "not verified" in report["note"]
    [[source]] = (found["passages"] for found in report["sources"])
    assert (source["path"], source["caveats"][0]["text"]) == ("new.txt", finding["text"])
    [change] = call("compare_snapshots", old="old.txt", new="new.txt", caveats_only=True)["changes"]
    assert "$65" in change["before"] and "$80" in change["after"]
    assert "empty" in error("check_summary", paths=["new.txt"], summary=" ")
    assert "from 1 to 50" in error("check_summary", paths=[], summary="Words.")
    assert "held.html is held" in error("check_summary", paths=["held.html"], summary="Words.")
    assert "held.html is held" in error("compare_snapshots", old="held.html", new="new.txt")
    assert "held.html is held" in error("list_caveats", path="held.html")


def test_errors_reach_the_agent_with_their_cause(error):
    assert "fetches nothing" in error("read_snapshot", path="https://site.example/page.html")
    assert "empty" in error("read_snapshot", path="empty.txt")
    assert "no page 0" in error("read_snapshot", path="held.html", page=0)
    assert "from 1 to 1" in error("list_omissions", path="held.html", page=2)
    assert "quote is empty" in error("locate_quote", path="held.html", quote=" ")


def test_a_missing_root_or_extra_is_explained(tmp_path, monkeypatch, capsys):
    assert main(["mcp", "--root", str(tmp_path / "absent")]) == 2
    assert "is not a folder" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main(["mcp", "--root", str(tmp_path)]) == 2
    assert "needs the mcp extra" in capsys.readouterr().err
