"""`--render`, and opening a snapshot, in the real browser."""

import os
import shutil

import pytest

import smallprint
from pages import page
from web import PIXEL, PROSE, STRIKE, answer, css, offer, redirect

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")


def script(source):
    return answer(source, "text/javascript")


def test_chromium_opens_the_snapshot_with_its_sheets_and_pictures(site, run, kept):
    html = offer(f"a.css?{'long' * 40}", body="<p>首年价格</p><p><img src=p.gif alt=Chart></p>")
    site.routes = {
        "/": answer(html.encode("gbk"), "text/html; charset=gbk"),
        "/a.css": css("@import 'b.css';"),
        "/b.css": css(STRIKE),
        "/p.gif": answer(PIXEL, "image/gif"),
    }
    run("save", site.url, "--images")
    asked = len(site.requests)
    flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=CHROMIUM, args=flags).new_page()
        tab.goto(kept()[0].as_uri())
        style = "getComputedStyle(document.querySelector('.a1')).textDecorationLine"
        assert tab.evaluate(style) == "line-through"
        assert tab.evaluate("document.images[0].naturalWidth") == 1
        assert "首年价格" in tab.evaluate("document.body.innerText")
    assert len(site.requests) == asked


def test_a_page_that_scripts_build_gives_its_text(site, run, kept):
    app = """
        const reply = await fetch("/api", {method: "POST", body: "plans"});
        const main = document.querySelector("main");
        main.innerHTML = await reply.text();
        const style = document.head.appendChild(document.createElement("style"));
        style.sheet.insertRule(".b2 { text-decoration: line-through }");
        main.querySelector("div").attachShadow({mode: "open"}).innerHTML = "<p>含税价格。</p>";
    """
    prices = "<p>Was <span class=a1>$49</span> and <span class=b2>$39</span>, now $29.</p>"
    head = "<meta charset=gbk><link rel=stylesheet href=a.css><script type=module src=m></script>"
    site.routes = {
        "/": answer(page("<main></main>", head), set_cookie="visit=s3cret"),
        "/a.css": css(STRIKE),
        "/m": redirect("/app.js"),
        "/app.js": script(app),
        "/api": f"<h1>Plans</h1>{PROSE}{prices}<div></div><p hidden>Not on Sundays.</p>",
    }
    status, _, err = run(site.url)
    assert (status, "--render" in err) == (3, True)
    site.requests.clear()
    status, out, err = run(site.url, "--render")
    assert (status, "warning" in err) == (0, False)
    assert "and ~~$39~~, now $29." in out.replace("\\", "")
    assert "含税价格" in out
    assert run(kept()[-1])[1] == out
    assert "[hidden] Not on Sundays" in out
    assert f"{site.url}/a.css" in smallprint.Snapshot.from_file(kept()[-1]).style_sheets.by_key
    assert site.paths.count("/") == site.paths.count("/a.css") == 1
    (api,) = [request for request in site.requests if request.path == "/api"]
    assert (api.body, api.headers["cookie"]) == (b"plans", "visit=s3cret")
    assert api.headers["user-agent"].startswith("smallprint/")


def test_the_browser_reaches_nothing_that_is_refused(site, other, run):
    attempts = f"""
        const other = "{other.url}";
        fetch(other + "/direct"); fetch("/moved"); navigator.sendBeacon(other, "a");
        new WebSocket(other.replace("http", "ws")); new WebSocket("ws://" + location.host);
        new EventSource(other); new Image().src = other; window.open(other);
        new Worker("/worker.js"); navigator.serviceWorker.register("/service.js");
        const frame = document.body.appendChild(document.createElement("iframe")).contentWindow;
        document.body.append(`WebRTC is ${{window.RTCPeerConnection ?? frame.RTCPeerConnection}}.`);
    """
    hints = "".join(f"<link rel={rel} href={other.url}>" for rel in ("preconnect", "prefetch"))
    site.routes = {
        "/": page(f"{PROSE}{hints}<iframe src={other.url}></iframe><script>{attempts}</script>"),
        "/moved": redirect(f"{other.url}/redirected"),
        "/worker.js": script(f"fetch('{other.url}/worker'); fetch('/worker-ran')"),
    }
    _, out, err = run(site.url, "--render", "--scope", "//body")
    assert "WebRTC is undefined." in out
    assert other.connections == 0
    for path in ("direct", "redirected", "worker"):
        assert f"{other.url}/{path} (it leads to a private address" in err
    assert "/worker-ran" in site.paths
    assert "/service.js" not in site.paths
    assert not any(request.headers["upgrade"] for request in site.requests)


def test_a_script_may_lead_to_another_page_but_not_to_a_refused_one(site, other, fails):
    site.routes = {
        "/out": page(f"<script>location = '{other.url}'</script>"),
        "/in": page("<script>location = '/moved'</script>"),
        "/moved": redirect("/plan"),
        "/plan": offer(),
    }
    assert "private address" in fails(f"{site.url}/out", "--render")
    assert other.connections == 0
    snapshot = smallprint.fetch(f"{site.url}/in", render=True, allow_private=True)
    assert (snapshot.url, b"Harbour plan" in snapshot.raw) == (f"{site.url}/plan", True)


def test_a_script_that_never_ends_meets_the_deadline(site, fails, limits):
    site.routes["/"] = page("<script>while (true) {}</script>")
    limits(fetch_seconds=4)
    assert "limits.fetch_seconds" in fails(site.url, "--render")


def test_a_missing_browser_is_explained(site, run, monkeypatch):
    site.routes["/"] = offer()
    monkeypatch.setenv("SMALLPRINT_CHROMIUM", "no-such-browser")
    status, _, err = run(site.url, "--render")
    assert (status, "playwright install chromium" in err) == (2, True)


def test_a_missing_extra_is_explained(site, run, monkeypatch):
    monkeypatch.setattr("smallprint.fetching._fetcher.find_spec", lambda _: None)
    status, _, err = run(site.url, "--render")
    assert (status, "pip install '.[browser]'" in err, site.requests) == (2, True, [])


@pytest.mark.parametrize(("user", "has_sandbox"), [(0, False), (1000, True)])
def test_only_root_goes_without_the_sandbox(site, run, monkeypatch, tmp_path, user, has_sandbox):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$@" > flags\n')
    browser.chmod(0o755)
    site.routes["/"] = offer()
    monkeypatch.setenv("SMALLPRINT_CHROMIUM", str(browser))
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert "did not start" in run(site.url, "--render")[2]
    assert ("--no-sandbox" not in (tmp_path / "flags").read_text()) == has_sandbox
