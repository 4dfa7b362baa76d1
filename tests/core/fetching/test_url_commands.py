"""A URL wherever a command takes a page, and in the MCP server."""

import asyncio
import json
import os
import sys
from pathlib import Path

import pytest

from web import PIXEL, STRIKE, answer, css, offer


@pytest.fixture
def url(site):
    site.routes = {
        "/plan": offer("site.css", body="<p><img src='ledger.gif' alt='The ledger'></p>"),
        "/site.css": css(STRIKE),
        "/ledger.gif": answer(PIXEL, "image/gif"),
    }
    return f"{site.url}/plan"


def test_save_writes_where_it_is_told_and_replaces_nothing(url, site, run, tmp_path):
    assert run("save", url, "-o", "a.mhtml") == (0, "a.mhtml\n", "smallprint: saved a.mhtml\n")
    first, asked = Path("a.mhtml").read_bytes(), len(site.requests)
    for words in (["-o", "a.mhtml"], [f"{url}2", "-o", "b.mhtml"]):
        assert run("save", url, *words)[0] == 2
    assert (Path("a.mhtml").read_bytes(), len(site.requests)) == (first, asked)
    paths = [run("save", url, "--out", "new/pages")[1].strip() for _ in range(3)]
    assert sorted(map(str, Path("new/pages").iterdir())) == paths
    assert "cannot write a.mhtml/x" in run("save", url, "--out", "a.mhtml/x")[2]


@pytest.mark.parametrize("words", [("obsidian", "--vault", "nowhere"), ("notion",)])
def test_a_wrong_destination_is_refused_before_anything_is_fetched(url, site, run, words):
    assert run("publish", words[0], url, *words[1:])[0] == 2
    assert not site.requests


def test_a_full_disk_leaves_no_file(url, run, kept, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    status, _, err = run("save", url)
    assert (status, "No space left" in err, kept()) == (1, True, [])


def test_wrong_usage_is_found_before_anything_is_fetched(url, site, run):
    assert run(url, "--to", "nothing")[0] == 2
    assert "goes with a URL" in run("page.html", "--render")[2]
    assert "smallprint save" in run("verify", url)[2]
    assert run("mcp", "--root", ".", "--allow-private")[0] == 2
    assert site.requests == []


def test_check_locate_and_caveats_take_a_url(url, site, run, kept):
    Path("summary.txt").write_text("The plan costs $29 a month.")
    assert "dropped-caveat" in run("check", url, "--summary", "summary.txt")[1]
    assert "first year only" in run("locate", url, "$29")[1]
    status, out, err = run("caveats", url, f"{site.url}/gone", "--format", "jsonl")
    (row,) = [json.loads(line) for line in out.splitlines() if "first year" in line]
    assert (status, row["url"]) == (1, url)
    assert "404 Not Found" in err
    assert len(kept()) == 3


def test_diff_compares_a_snapshot_with_the_live_page(url, site, run):
    run("save", url, "-o", "old.mhtml")
    assert run("diff", "old.mhtml", url)[:2] == (0, "No changes.\n")
    site.routes["/plan"] = site.routes["/plan"].replace("first year", "first month")
    assert "[-year-]{+month+}" in run("diff", "old.mhtml", url)[1].replace("] {", "]{")


def test_publish_obsidian_saves_the_pictures_in_the_vault(url, site, run, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    status, out, _ = run("publish", "obsidian", url, "--vault", vault, "--no-images")
    assert (status, "![" in Path(out.strip()).read_text()) == (0, False)
    assert "/ledger.gif" not in site.paths
    note = Path(run("publish", "obsidian", url, "--vault", vault)[1].strip()).read_text()
    (picture,) = (vault / "attachments").iterdir()
    assert picture.read_bytes() == PIXEL
    assert f"![The ledger](attachments/{picture.name})" in note
    assert f'url: "{url}"' in note


def with_server(root, flags, talk):
    """Run `talk` with a real client of a server in another process."""
    mcp = pytest.importorskip("mcp")
    words = ["-m", "smallprint", "mcp", "--root", str(root), *flags]

    async def session():
        process = mcp.StdioServerParameters(command=sys.executable, args=words)
        async with mcp.Client(process, read_timeout_seconds=60) as client:
            await talk(client)

    asyncio.run(session())


def test_an_agent_goes_from_a_url_to_a_checked_summary(url, site, tmp_path):
    site.routes["/robots.txt"] = answer("User-agent: *\nDisallow: /shut", "text/plain")

    async def talk(client):
        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        async def findings(summary):
            report = await call("check_summary", paths=[page["path"]], summary=summary)
            return [finding["code"] for finding in report["findings"]]

        page = await call("fetch_page", url=url)
        assert "$29" in page["markdown"]
        assert page == await call("read_snapshot", path=page["path"])
        assert (await call("list_snapshots"))["snapshots"] == [page["path"]]
        assert (tmp_path / page["path"]).is_file()
        assert await findings("The plan costs $29 a month.") == ["dropped-caveat"]
        careful = "The plan costs $29 a month for the first year only, and renews at full price."
        assert await findings(careful) == []
        refused = await client.call_tool("fetch_page", {"url": f"{site.url}/shut"})
        assert refused.is_error
        assert "robots.txt" in refused.content[0].text

    with_server(tmp_path, ["--allow-fetch", "--allow-private"], talk)


def test_an_agent_reaches_no_private_address_by_default(url, site, tmp_path):
    async def talk(client):
        refused = await client.call_tool("fetch_page", {"url": url})
        assert "private address" in refused.content[0].text

    with_server(tmp_path, ["--allow-fetch"], talk)
    assert site.connections == 0
