"""The review page in headless Chromium: extract, review, save, extract with the decisions."""

import html
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from pages import page
from smallprint import Result
from smallprint.cli import main

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
DISCLOSURE = "We may earn a commission if you buy through our links."
MENU = "".join(f"<li><a href='/{name}'>{name}</a></li>" for name in ("Home", "Deals", "Login"))
PAGE = page(
    f"<nav><ul>{MENU}</ul></nav><h1>Quillbox, after a year of daily use</h1>"
    "<article><p>Search is quick.</p><aside>Buy desks</aside>Same words<div hidden>Unseen</div>"
    "Same words</article>"
    f"<footer><p>Typed on a laptop in the garden shed</p><p>{DISCLOSURE}</p></footer>"
)
SCOPED = ("--scope", "//article")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser
        browser.close()


class Desk:
    """A folder with a snapshot, and a browser tab on its review page."""

    def __init__(self, folder, tab):
        self.folder, self.tab, self.errors = folder, tab, []
        tab.on("pageerror", lambda error: self.errors.append(error))

    def open(self, markup, *flags):
        (self.folder / "page.html").write_text(markup, "utf-8")
        assert main(["page.html", "--to", "review", "-o", "review.html", *flags]) in (0, 3)
        self.tab.goto((self.folder / "review.html").as_uri())

    def row(self, text):
        return self.tab.locator("div.row", has_text=text)

    def button(self, name):
        return self.tab.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def save(self, name="A reader"):
        self.tab.locator("#reviewer").fill(name)
        with self.tab.expect_download() as download:
            self.tab.locator("#save").click()
        download.value.save_as(self.folder / "decisions.json")
        return json.loads((self.folder / "decisions.json").read_bytes())

    def apply(self, *flags):
        words = ["page.html", "--decisions", "decisions.json", "--to", "json", "-o", "result.json"]
        assert main([*words, *flags]) == 0
        return Result.from_json((self.folder / "result.json").read_bytes())


@pytest.fixture
def desk(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    desk = Desk(tmp_path, browser.new_page(locale="en-GB"))
    yield desk
    desk.tab.close()
    assert desk.errors == []


def test_the_whole_loop_by_mouse(desk):
    desk.open(PAGE, *SCOPED)
    for row in (desk.row("Buy desks"), desk.row("Same words").last):
        row.click()
        desk.button("Remove").click()
    assert "/html/body/article/div" in desk.tab.locator("#facts").inner_text()
    desk.row("after a year").click()
    desk.button("Keep").click()
    desk.tab.get_by_label("Kept as").select_option("content")
    desk.row("garden shed").click()
    desk.button("Uncertain").click()
    desk.tab.get_by_label("Note").fill("Does it matter?")
    desk.save()

    result = desk.apply(*SCOPED)
    assert result.text.split("\n\n") == [
        "Quillbox, after a year of daily use",
        "Search is quick.",
        "Same words",
        "Unseen",
    ]
    assert [n.text for n in result.notices] == ["Typed on a laptop in the garden shed", DISCLOSURE]
    assert any(item.message.endswith("Does it matter?") for item in result.review)
    assert (result.decisions.reviewer, result.status) == ("A reader", "needs_review")


def test_the_whole_loop_by_keyboard(desk):
    desk.open(PAGE, *SCOPED)
    desk.press("n", "r")  # the first item for attention is the hidden text
    desk.press("ArrowUp", "Shift+ArrowUp", "r", "u", "z")
    desk.press("ArrowUp", "r", "Delete")
    desk.press("s")
    assert "Enter your name" in desk.tab.locator("#banner").inner_text()
    desk.tab.keyboard.type("Kurus")  # each letter is a shortcut outside a field
    with desk.tab.expect_download() as download:
        desk.press("Enter")
    download.value.save_as("decisions.json")

    result = desk.apply(*SCOPED)
    assert (result.text, result.decisions.reviewer) == ("Search is quick.\n\nSame words", "Kurus")


def test_fates_differ_by_more_than_colour_and_navigation_is_folded(desk):
    desk.open(PAGE, *SCOPED)
    rows = [desk.row(text) for text in ("Search is", "commission", "garden shed")]
    assert [row.locator(".fate").inner_text() for row in rows] == ["Content", "Notice", "Left out"]
    rules = {row.evaluate("row => getComputedStyle(row).borderLeftStyle") for row in rows}
    assert len(rules) == 3
    assert "Hidden" in desk.row("Unseen").inner_text()
    assert not desk.row("Deals").is_visible()
    desk.press("ArrowDown", "Enter")
    assert desk.row("Deals").is_visible()
    desk.button("Notices 1").click()
    assert desk.tab.locator(".row .words").all_inner_texts() == [DISCLOSURE]


def test_struck_words_are_shown_struck_and_the_next_item_is_a_click_away(desk):
    prices = "🎉 £1<br> <s>£1 2</s> or <span style='text-decoration: line-through'>£9</span>£8"
    hidden = "<div hidden><script>go()</script><p>Unseen</p></div>"
    desk.open(page(f"<article><p>{prices}</p>{hidden}</article>"), "--profile", "reference")
    assert desk.tab.locator(".words s").all_inner_texts() == ["£1 2", "£9"]
    assert desk.row("£8").locator(".words").inner_text() == "🎉 £1\n£1 2 or £9£8"
    desk.button("Next").click()
    assert desk.tab.locator(".card[aria-current]").inner_text() == "Unseen"
    assert "Unseen" in desk.tab.locator(".selected .words").all_inner_texts()


def test_the_scope_of_a_held_page_can_be_chosen_and_is_carried_forward(desk):
    markup = page("<article id='a'>The teaser</article><article id='b'>The story</article>")
    flags = ("--profile", "reference")
    desk.open(markup, *flags)
    desk.tab.get_by_role("radio", name="article#b").check()
    assert desk.tab.locator(".row.content .words").all_inner_texts() == ["The story"]
    desk.save()
    assert desk.apply(*flags).text == "The story"
    desk.open(markup, *flags, "--decisions", "decisions.json")
    assert desk.save()["scope"] == "/html/body/article[2]"


def test_a_second_review_carries_the_first_forward(desk):
    desk.open(PAGE, *SCOPED)
    saved = desk.save("First")
    saved["decisions"] = [
        {"action": "remove", "xpath": "//aside", "text": "Buy desks", "note": "An ad"},
        {"action": "keep", "xpath": "//ul", "text": "Home Deals Login", "kind": "content"},
    ]
    (desk.folder / "decisions.json").write_text(json.dumps(saved))
    desk.open(PAGE, *SCOPED, "--decisions", "decisions.json")
    desk.row("Deals").click()
    desk.press("r")
    decisions = desk.save("Second")["decisions"]
    assert [(d["action"], d["text"], d.get("reviewer")) for d in decisions] == [
        ("remove", "Buy desks", "First"),
        ("keep", "Home", "First"),
        ("remove", "Deals", None),
        ("keep", "Login", "First"),
    ]
    assert decisions[0]["note"] == "An ad"
    assert desk.apply(*SCOPED).text.startswith("Home\nLogin\n\nSearch is quick.\n\nSame words")


def test_suggestions_are_shown_and_decide_nothing(desk):
    items = [{"action": "remove", "quote": quote} for quote in ("Buy desks", "Buy chairs")]
    (desk.folder / "reply.json").write_text(json.dumps({"suggestions": items}))
    desk.open(PAGE, *SCOPED, "--suggestions", "reply.json")
    real, invented = (
        desk.tab.locator(".card:not(.scope)", has_text=item["quote"]) for item in items
    )
    assert "This quote is not in the snapshot" in invented.inner_text()
    assert "This quote is not" not in real.inner_text()
    real.click()
    assert desk.tab.locator(".selected .words").inner_text() == "Buy desks"
    assert desk.save()["decisions"] == []


def test_a_chinese_page_on_a_narrow_dark_screen(desk):
    desk.tab.set_viewport_size({"width": 340, "height": 640})
    desk.tab.emulate_media(color_scheme="dark")
    desk.open(
        page(f"<article><p>免费版只保留九十天。</p><p>广告{'-' * 300}</p></article>"), *SCOPED
    )
    desk.row("广告").click()
    desk.button("移除").click()
    assert desk.tab.evaluate("document.documentElement.scrollWidth") == 340
    assert desk.tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(16, 18, 21)"
    desk.button("English").click()
    assert desk.button("Remove").get_attribute("aria-pressed") == "true"
    desk.save("审阅者")
    assert desk.apply(*SCOPED).text == "免费版只保留九十天。"


def test_the_last_line_of_a_huge_page_can_be_decided(desk):
    lines = "".join(f"<p>Line {number}.</p>" for number in range(5000))
    desk.open(page(f"<article>{lines}<p hidden>Last</p></article>"), "--profile", "reference")
    desk.press("n", "r")
    playwright.expect(desk.tab.locator(".selected")).to_be_in_viewport()
    assert [decision["text"] for decision in desk.save()["decisions"]] == ["Last"]


@pytest.fixture
def listener():
    """The address of a server of our own, and the requests that reach it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_markup_in_every_text_and_attribute_stays_inert(desk, listener):
    address, requests = listener
    attack = (
        f"'\"></script></title><!--<script>window.ran=1</script>"
        f"<img src={address}/img onerror=window.ran=1> $script ${{data}} {{n}}"
    )
    text = html.escape(attack)
    attributes = " ".join(f'{name}="{text}"' for name in ("id", "class", "title", "alt", "style"))
    markup = page(
        f"<p {attributes}>{text}</p><article {attributes}><h1>{text}</h1><pre>{text}</pre>"
        f"<p hidden>{text}</p><img src='{address}/a.png' {attributes} onload='window.ran=1'>"
        f'<p><a href="javascript:window.ran=1//{text}">{text}</a></p><!--{text}-->'
        f"<iframe src='{address}/frame'></iframe><script>window.ran=1</script></article>",
        head=f"<title>{text}</title><meta http-equiv='refresh' content='0;url={address}/go'>",
    ).replace("<html>", f'<html lang="{text}">')
    item = dict.fromkeys(("quote", "xpath", "state", "reason", "question"), attack)
    reply = {"suggestions": [item | {"action": "keep"}], "unread": [attack]}
    (desk.folder / "reply.json").write_text(json.dumps(reply))
    flags = ("--profile", "reference", "--url", f"{address}/{attack}")
    desk.open(markup, *flags, "--suggestions", "reply.json")
    desk.press(*["ArrowDown", "u"] * 8)

    tab = desk.tab
    assert tab.locator(".row.heading .words").inner_text() == attack
    assert tab.locator("img, iframe, a, form, link, [onerror], [style]").count() == 0
    assert (tab.locator("script").count(), tab.evaluate("window.ran")) == (2, None)
    assert (
        tab.evaluate(
            "url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'refused')", address
        )
        == "refused"
    )
    assert requests == []
    desk.save(attack)
    assert desk.apply(*flags).decisions.reviewer == attack
