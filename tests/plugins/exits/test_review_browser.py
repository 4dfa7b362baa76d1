"""The review page in headless Chromium: extract, review, save, extract with the decisions."""

import gzip
import html
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import attrs
import pytest

import smallprint
from pages import SHARED, needs_shared, page
from review_page import ReviewTab
from smallprint import ReviewItem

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


@pytest.fixture
def review(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    review = ReviewTab(tmp_path, browser.new_page(locale="en-GB"))
    review.tab.set_default_timeout(15_000)
    yield review
    review.tab.close()
    assert review.errors == []


def test_the_whole_loop_by_mouse(review):
    review.open(PAGE, *SCOPED)
    for row in (review.row("Buy desks"), review.row("Same words").last):
        row.click()
        review.button("Remove").click()
    assert "/html/body/article/div" in review.tab.locator("#facts").inner_text()
    review.row("after a year").click()
    review.button("Keep").click()
    review.tab.get_by_label("Kept as").select_option("content")
    review.row("garden shed").click()
    review.button("Uncertain").click()
    review.tab.get_by_label("Note").fill("Does it matter?")
    review.save()

    result = review.apply(*SCOPED)
    assert result.text.split("\n\n") == [
        "Quillbox, after a year of daily use",
        "Search is quick.",
        "Same words",
        "Unseen",
    ]
    assert [n.text for n in result.notices] == ["Typed on a laptop in the garden shed", DISCLOSURE]
    assert any(item.message.endswith("Does it matter?") for item in result.review)
    assert (result.decisions.reviewer, result.status) == ("A reader", "needs_review")


def test_the_whole_loop_by_keyboard(review):
    review.open(PAGE, *SCOPED)
    review.press("n", "r")  # the first item for attention is the hidden text
    review.press("ArrowUp", "Shift+ArrowUp", "r", "u", "z")
    review.press("ArrowUp", "r", "Delete")
    review.press("s")
    assert "Enter your name" in review.tab.locator("#banner").inner_text()
    review.tab.keyboard.type("Kurus")  # each letter is a shortcut outside a field
    with review.tab.expect_download() as download:
        review.press("Enter")
    download.value.save_as("decisions.json")

    result = review.apply(*SCOPED)
    assert (result.text, result.decisions.reviewer) == ("Search is quick.\n\nSame words", "Kurus")


def test_fates_differ_by_more_than_colour_and_navigation_is_folded(review):
    review.open(PAGE, *SCOPED)
    rows = [review.row(text) for text in ("Search is", "commission", "garden shed")]
    assert [row.locator(".fate").inner_text() for row in rows] == ["Content", "Notice", "Left out"]
    rules = {row.evaluate("row => getComputedStyle(row).borderLeftStyle") for row in rows}
    assert len(rules) == 3
    assert "Hidden" in review.row("Unseen").inner_text()
    assert not review.row("Deals").is_visible()
    review.press("ArrowDown", "Enter")
    assert review.row("Deals").is_visible()
    review.button("Notices 1").click()
    assert review.tab.locator(".row .words").all_inner_texts() == [DISCLOSURE]


def test_struck_words_are_shown_struck_and_the_next_item_is_a_click_away(review):
    prices = "🎉 £1<br> <s>£1 2</s> or <span style='text-decoration: line-through'>£9</span>£8"
    hidden = "<div hidden><script>go()</script><p>Unseen</p></div>"
    review.open(page(f"<article><p>{prices}</p>{hidden}</article>"), "--profile", "reference")
    assert review.tab.locator(".words s").all_inner_texts() == ["£1 2", "£9"]
    assert review.row("£8").locator(".words").inner_text() == "🎉 £1\n£1 2 or £9£8"
    review.button("Next").click()
    assert review.tab.locator(".card[aria-current]").inner_text() == "Unseen"
    assert "Unseen" in review.tab.locator(".selected .words").all_inner_texts()


def test_the_scope_of_a_held_page_can_be_chosen_and_is_carried_forward(review):
    markup = page("<article id='a'>The teaser</article><article id='b'>The story</article>")
    flags = ("--profile", "reference")
    review.open(markup, *flags)
    review.tab.get_by_role("radio", name="article#b").check()
    assert review.tab.locator(".row.content .words").all_inner_texts() == ["The story"]
    review.save()
    assert review.apply(*flags).text == "The story"
    review.open(markup, *flags, "--decisions", "decisions.json")
    assert review.save()["scope"] == "/html/body/article[2]"


def test_a_second_review_carries_the_first_forward(review):
    review.open(PAGE, *SCOPED)
    saved = review.save("First")
    saved["decisions"] = [
        {"action": "remove", "xpath": "//aside", "text": "Buy desks", "note": "An ad"},
        {"action": "keep", "xpath": "//ul", "text": "Home Deals Login", "kind": "content"},
    ]
    (review.folder / "decisions.json").write_text(json.dumps(saved))
    review.open(PAGE, *SCOPED, "--decisions", "decisions.json")
    review.row("Deals").click()
    review.press("r")
    decisions = review.save("Second")["decisions"]
    assert [(d["action"], d["text"], d.get("reviewer")) for d in decisions] == [
        ("remove", "Buy desks", "First"),
        ("keep", "Home", "First"),
        ("remove", "Deals", None),
        ("keep", "Login", "First"),
    ]
    assert decisions[0]["note"] == "An ad"
    assert review.apply(*SCOPED).text.startswith("Home\nLogin\n\nSearch is quick.\n\nSame words")


def test_suggestions_are_shown_and_decide_nothing(review):
    items = [{"action": "remove", "quote": quote} for quote in ("Buy desks", "Buy chairs")]
    (review.folder / "reply.json").write_text(json.dumps({"suggestions": items}))
    review.open(PAGE, *SCOPED, "--suggestions", "reply.json")
    real, invented = (
        review.tab.locator(".card:not(.scope)", has_text=item["quote"]) for item in items
    )
    assert "This quote is not in the snapshot" in invented.inner_text()
    assert "This quote is not" not in real.inner_text()
    real.click()
    assert review.tab.locator(".selected .words").inner_text() == "Buy desks"
    assert review.save()["decisions"] == []


def test_a_chinese_page_on_a_narrow_dark_screen(review):
    review.tab.set_viewport_size({"width": 340, "height": 640})
    review.tab.emulate_media(color_scheme="dark")
    review.open(
        page(f"<article><p>免费版只保留九十天。</p><p>广告{'-' * 300}</p></article>"), *SCOPED
    )
    review.row("广告").click()
    review.button("移除").click()
    assert review.tab.evaluate("document.documentElement.scrollWidth") == 340
    assert (
        review.tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(16, 18, 21)"
    )
    review.button("English").click()
    assert review.button("Remove").get_attribute("aria-pressed") == "true"
    review.save("审阅者")
    assert review.apply(*SCOPED).text == "免费版只保留九十天。"


def test_the_last_line_of_a_huge_page_can_be_decided(review):
    lines = "".join(f"<p>Line {number}.</p>" for number in range(5000))
    review.open(page(f"<article>{lines}<p hidden>Last</p></article>"), "--profile", "reference")
    review.press("n", "r")
    playwright.expect(review.tab.locator(".selected")).to_be_in_viewport()
    assert [decision["text"] for decision in review.save()["decisions"]] == ["Last"]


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


def test_markup_in_every_text_and_attribute_stays_inert(review, listener):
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
    (review.folder / "reply.json").write_text(json.dumps(reply))
    flags = ("--profile", "reference", "--url", f"{address}/{attack}")
    review.open(markup, *flags, "--suggestions", "reply.json")
    review.press(*["ArrowDown", "u"] * 8)

    tab = review.tab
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
    review.save(attack)
    assert review.apply(*flags).decisions.reviewer == attack


REFERENCE = ("--profile", "reference")
AGAIN = ("--decisions", "decisions.json")
OFFER = page(
    "<article><h1>Fibre 500</h1><p>Fibre 500 costs $30 a month.*</p><p>The router is included.</p>"
    "</article><section><p>Calls abroad are free.†</p><table><tr><th>Speed</th><th>Upload</th></tr>"
    "<tr><td>Quick</td><td>Slow</td></tr></table></section>"
    "<footer><p>* For the first year, then $65 a month.</p><p>† To landlines in ten countries.</p>"
    "</footer>"
)


@needs_shared
@pytest.mark.parametrize(
    ("name", "profile"),
    [("0257", "reference"), ("0099", "reference"), ("0362", "auto"), ("0251", "auto")],
)
def test_the_page_shows_what_the_next_extraction_gives_on_real_pages(review, name, profile):
    from benchmarks.review_agreement import Comparison

    raw = gzip.decompress((SHARED / f"corpus/wcxb/dev/html/{name}.html.gz").read_bytes())
    comparison = Comparison(review.tab, review.folder, raw, "https://site.example/", profile)
    assert list(comparison.differences()) == []
    assert comparison.steps > 7


@pytest.mark.parametrize("seed", range(3))
def test_it_does_so_where_one_mark_changes_other_lines(review, seed):
    from benchmarks.review_agreement import Comparison

    raw = f"{OFFER}<!--{seed}-->".encode()
    assert list(Comparison(review.tab, review.folder, raw, None, "auto").differences()) == []


def test_a_kept_line_is_shown_to_bring_its_note_and_its_header(review):
    review.open(OFFER, *SCOPED)
    assert review.fate("Upload") == "Left out"
    for text in ("Calls abroad", "Slow"):
        review.row(text).click()
        review.press("k")
        review.tab.get_by_label("Kept as").select_option("content")
    assert (review.fate("To landlines"), review.fate("Upload")) == ("Notice", "Content")
    review.save()
    result = review.apply(*SCOPED)
    assert "Upload" in result.text
    assert any("To landlines" in notice.text for notice in result.notices)


def test_a_scope_that_stays_held_says_so(review):
    flags = (*REFERENCE, "--exclude", "//aside")
    review.open(page("<article id=a>One<aside>Ad</aside></article><article id=b>Two"), *flags)
    review.tab.get_by_role("radio", name="article#b").check()
    assert review.tab.locator("#status").inner_text() == "Held: Unusable exclusion"
    assert review.fate("Two") == "Left out"
    review.save()
    assert "will be held" in review.tab.locator("#banner").inner_text()
    assert review.apply(*flags, status=3).held


def test_a_typed_scope_is_called_unchecked_until_it_has_been_run(review):
    review.open(PAGE, *SCOPED)
    review.tab.get_by_text("Choose the scope").click()
    for xpath, said in (("//footer[", "not a valid XPath"), ("//footer", "is unchecked")):
        review.tab.get_by_label("XPath of another").fill(xpath)
        review.press("Enter")
        assert said in review.tab.locator("#scope-warning").inner_text()
    assert review.fate("garden shed") == "Not known"
    review.save()
    assert "is unchecked" in review.tab.locator("#banner").inner_text()
    review.open(PAGE, *SCOPED, *AGAIN)
    assert review.fate("garden shed") == "Content"
    assert review.tab.get_by_role("radio", name="From the decisions file").is_checked()


def test_a_cleared_mark_and_a_restored_disclosure_get_their_first_fate_back(review):
    review.open(PAGE, *SCOPED)
    for text in ("Buy desks", "commission"):
        review.row(text).click()
        review.press("r")
    review.save()
    review.open(PAGE, *SCOPED, *AGAIN)
    review.row("Buy desks").click()
    review.button("Clear").click()
    review.row("commission").click()
    review.press("k")
    assert (review.fate("Buy desks"), review.fate("commission")) == ("Content", "Notice")
    assert review.button("Notices 1").is_visible()
    review.save()
    result = review.apply(*SCOPED)
    assert "Buy desks" in result.text
    assert [notice.kind for notice in result.notices] == ["disclosure"]


def test_a_decision_without_effect_can_be_cleared(review):
    markup = page("<article><p>Words.</p><img alt=''><p id=e></p></article>")
    review.open(markup, *SCOPED)
    saved = review.save()
    saved["decisions"] = [{"action": "keep", "xpath": x, "text": ""} for x in ("//img", "//p[2]")]
    (review.folder / "decisions.json").write_text(json.dumps(saved))
    review.open(markup, *SCOPED, *AGAIN)
    assert len(review.save()["decisions"]) == 2
    review.tab.locator("#attention").get_by_role("button", name="Clear").click()
    review.row("Picture").click()
    review.press("Delete")
    assert review.save()["decisions"] == []
    review.press("z", "z")
    assert len(review.save()["decisions"]) == 2


def test_a_content_line_can_be_kept_as_a_notice(review):
    review.open(PAGE, *SCOPED)
    review.row("Buy desks").click()
    review.press("k")
    review.tab.get_by_label("Kept as").select_option("disclosure")
    assert review.fate("Buy desks") == "Notice"
    review.save()
    result = review.apply(*SCOPED)
    assert ("disclosure", "Buy desks") in [(notice.kind, notice.text) for notice in result.notices]
    assert "Buy desks" not in result.text


def test_a_note_stays_on_its_line_through_a_shift_click_and_is_one_step_to_undo(review):
    review.open(PAGE, *SCOPED)
    for text, note in (("Buy desks", "First"), ("Search is", "Second")):
        review.row(text).click()
        review.press("u")
        review.tab.get_by_label("Note").press_sequentially(note)
    review.row("Buy desks").click(modifiers=["Shift"])
    assert [decision["note"] for decision in review.save()["decisions"]] == ["Second", "First"]
    review.press("z")
    assert [decision.get("note") for decision in review.save()["decisions"]] == [None, "First"]


def test_each_save_has_its_own_name_and_the_banner_goes_when_it_is_outdated(review):
    review.open(PAGE, *SCOPED)
    banner = review.tab.locator("#banner")
    review.save()
    first = review.saved_as
    assert f"--decisions {first}" in banner.inner_text()
    review.row("Buy desks").click()
    review.press("r")
    assert banner.inner_text().startswith("Changed since the last save")
    review.save()
    assert review.saved_as > first
    assert f"--decisions {review.saved_as}" in banner.inner_text()


@pytest.mark.parametrize("width", [1280, 390])
def test_clearing_a_search_keeps_the_place(review, width):
    review.tab.set_viewport_size({"width": width, "height": 700})
    lines = "".join(f"<p>Line {number}.</p>" for number in range(600))
    review.open(page(f"<article>{lines}</article>"), *REFERENCE)
    search = review.tab.get_by_label("Search")
    search.fill("Line 45")
    review.row("Line 455.").click()
    search.fill("")
    playwright.expect(review.row("Line 455.")).to_be_in_viewport()
    assert review.selected() == ["Line 455."]
    if width > 900:  # a phone must scroll to the top to search
        review.row("Line 100.").scroll_into_view_if_needed()
        search.fill("Line 2")
        search.fill("")
        playwright.expect(review.row("Line 100.")).to_be_in_viewport()


@pytest.mark.parametrize("words", [1, 60])
@pytest.mark.parametrize("line", [299, 300, 325])
def test_the_place_is_kept_among_rows_that_are_not_laid_out_yet(review, line, words):
    review.tab.set_viewport_size({"width": 1280, "height": 700})
    lines = "".join(f"<p>Line {number}. {'Word ' * words}</p>" for number in range(600))
    review.open(page(f"<article>{lines}</article>"), *REFERENCE)
    # In one task, so that no frame replaces the batches' guessed heights with their real ones.
    review.row(f"Line {line}.").evaluate(
        """row => {
          row.scrollIntoView({ block: "center" });
          const search = document.getElementById("search");
          search.value = "Line 2";
          search.dispatchEvent(new Event("input"));
        }"""
    )
    review.tab.get_by_label("Search").fill("")
    playwright.expect(review.row(f"Line {line}.")).to_be_in_viewport()


def test_several_lines_can_be_selected_without_a_keyboard(review):
    review.tab.set_viewport_size({"width": 390, "height": 800})
    review.open(PAGE, *SCOPED)
    review.row("after a year").click()
    review.button("Select several").click()
    review.row("Buy desks").click()
    assert len(review.selected()) == 3
    review.button("Remove").click()
    review.row("garden shed").click()
    assert len(review.selected()) == 1
    assert [decision["action"] for decision in review.save()["decisions"]] == ["remove"] * 3


def test_a_fold_says_that_it_has_prices(review):
    cards = "".join(
        f"<li><a href='/{n}'>Lamp</a><p>£{n}9.00</p><p><a href=/b>Buy</a>" for n in "123"
    )
    review.open(
        page(f"<nav><ul>{MENU}</ul></nav><article>Words</article><ul>{cards}</ul>"), *REFERENCE
    )
    assert review.tab.locator(".fold .tags").all_inner_texts() == ["Links", "Has 3 prices"]


def test_the_card_of_an_uncertain_scope_leads_to_what_was_left_out(review):
    result = smallprint.extract(PAGE, scope="//article")
    doubt = ReviewItem(
        "uncertain-scope", "Left out: Typed on a laptop in the garden shed", "/html/body"
    )
    file = review.folder / "review.html"
    file.write_text(attrs.evolve(result, review=(doubt,)).render("review"), "utf-8")
    review.tab.goto(file.as_uri())
    review.button("中文").click()
    assert review.tab.locator("#attention h2").first.inner_text() == "正文范围不确定 1"
    review.press("n")
    assert "garden shed" in review.tab.locator(".row:focus").inner_text()
    assert review.tab.locator(".selected:not(.omitted)").count() == 0


def test_a_code_without_words_is_spelt_out_with_its_message(review):
    doubt = ReviewItem("paywall-ahead", "The rest needs a login.")
    file = review.folder / "review.html"
    file.write_text(
        attrs.evolve(smallprint.extract(PAGE), review=(doubt,)).render("review"), "utf-8"
    )
    review.tab.goto(file.as_uri())
    review.button("中文").click()
    shown = review.tab.locator("#attention section").first.inner_text()
    assert shown.split("\n") == ["Paywall ahead 1", "The rest needs a login."]


def test_keys_pressed_during_a_composition_mark_and_save_nothing(review):
    review.open(PAGE, *SCOPED)
    review.row("Buy desks").click()
    for how in ({"isComposing": True}, {"keyCode": 229}):
        for key in ("k", "r", "u", "s"):
            review.row("Buy desks").dispatch_event("keydown", {"key": key, **how})
    assert review.tab.locator(".tag.mark").count() == 0
    session = review.tab.context.new_cdp_session(review.tab)
    review.press("u")
    for field in ("#note", "#reviewer"):
        review.tab.locator(field).focus()
        session.send(
            "Input.imeSetComposition", {"text": "ru", "selectionStart": 2, "selectionEnd": 2}
        )
        for key in ("r", "Enter", "Escape"):
            session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})
        session.send("Input.insertText", {"text": "如"})
        playwright.expect(review.tab.locator(field)).to_be_focused()
    assert review.tab.locator("#banner").inner_text() == ""
    assert [(d["action"], d["note"]) for d in review.save()["decisions"]] == [("uncertain", "如")]


def test_a_claim_leads_to_its_caveat_and_back(review):
    review.open(OFFER, *SCOPED)
    review.row("$30").get_by_role("button", name="Caveat").click()
    assert review.selected() == ["* For the first year, then $65 a month."]
    assert "The page marks this tie" in review.tab.locator("#facts").inner_text()
    review.tab.locator(".tie-link").click()
    assert review.selected() == ["Fibre 500 costs $30 a month.*"]
    review.press("c", "r", "c")
    assert review.selected() == ["Fibre 500 costs $30 a month.*"]
    assert review.row("$30").locator(".tie").inner_text() == "Caveat left out"


def test_an_inferred_tie_is_shown_as_one(review):
    body = "<p>Fibre 500 costs $30 a month.</p><p>Offer for new customers only. Terms apply.</p>"
    review.open(page(f"<article>{body}</article>"), *SCOPED)
    assert review.row("$30").locator(".tie").inner_text() == "Caveat, inferred"
    review.row("$30").locator(".words").click()
    assert "Inferred from the wording" in review.tab.locator("#facts").inner_text()


def cards(review):
    return " ".join(review.tab.locator("#attention section").all_text_contents())


def test_undo_takes_back_a_choice_of_scope_in_its_turn(review):
    review.open(
        page("<div id=a><p>Tide tables</p><p>High water</p></div><p>Other words</p>"), *REFERENCE
    )
    held = cards(review)
    review.row("Other words").click()
    review.press("r")
    review.tab.locator("label.scope", has_text="div#a").click()
    assert review.fate("Tide tables") == "Content"
    assert held
    assert not cards(review)
    review.press("z")
    assert (review.fate("Tide tables"), cards(review)) == ("Left out", held)
    assert review.tab.locator("label.scope input").last.is_checked()
    saved = review.save()
    assert ("scope" in saved, len(saved["decisions"])) == (False, 1)


def test_the_card_of_a_cleared_mark_goes_and_comes_back_with_undo(review):
    review.open(PAGE, *SCOPED)
    review.row("Search is").click()
    review.press("u")
    review.save()
    review.open(PAGE, *SCOPED, *AGAIN)
    assert "Search is quick" in cards(review)
    review.row("Search is").click()
    review.press("Delete")
    assert "Search is quick" not in cards(review)
    review.press("z")
    assert "Search is quick" in cards(review)


def test_the_cards_follow_the_chosen_scope(review):
    prose = "<p>The tide tables are printed each spring, and sold at the harbour office.</p>"
    review.open(page(f"<article>Hello<p hidden>Unseen</p></article><main>{prose}</main>"), *SCOPED)
    assert "Unseen" in cards(review)
    review.tab.locator(".scopes summary").click()
    review.tab.locator("label.scope", has_text="/html/body/main").click()
    assert "Unseen" not in cards(review)
