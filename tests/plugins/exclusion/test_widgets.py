"""The words of widgets go to the ledger, and the same words stay where an author meant them."""

import pytest

from pages import article, left_out, markdown

PROSE = "<p>" + "The shed opens on Friday evenings. " * 8 + "</p>"
PRICE = (
    "<div class='price {}'><div><div class=price__regular>Price $9</div>"
    "<div class=price__sale>Sale $9 <s>{}</s></div></div></div>"
)


@pytest.mark.parametrize(
    ("markup", "reason", "text"),
    [
        ("<div>READ MORE</div>", "control", "READ MORE"),
        ("<div><a href=#>展开全文</a></div>", "control", "展开全文"),
        (
            "<p>Prevent your screen from going dark",
            "control",
            "Prevent your screen from going dark",
        ),
        ("<div><b>3</b> people like this.</div>", "control", "3 people like this."),
        (
            "<p><a href=/a>Map<i class=sr-only>(opens in new tab)</i></a>",
            "control",
            "(opens in new tab)",
        ),
        ("<p><label><span class=sr-only>▢</span></label>1 egg</p>", "control", "▢"),
        ("<p><button hidden>Replay</button></p>", "control", "Replay"),
        ("<div id=feedback-yes hidden>Thank you</div>", "form-message", "Thank you"),
        ("<input><div>This field is required</div>", "form-message", "This field is required"),
        ("<input><div>此项为必填项</div>", "form-message", "此项为必填项"),
        ("<div class=cart-error>An error occurred.</div>", "form-message", "An error occurred."),
        ("<p class=error>It could not be added.</p>", "form-message", "It could not be added."),
        ("<p class=error>Das konnte nicht sein.</p>", "form-message", "Das konnte nicht sein."),
        ("<p class=error>无法加入购物车</p>", "form-message", "无法加入购物车"),
        ("<p role=alert>加载失败，请重试</p>", "form-message", "加载失败，请重试"),
        ("<div role=navigation class=navbox>Tools</div>", "navigation", "Tools"),
        ("<nav><h2>On this page</h2></nav>", "navigation", "On this page"),
        ("<div><script/>var a = 1;</script></div>", "script-text", "var a = 1;"),
        (
            "<p><b>2<i class=sr-only> hours</i></b> <i aria-hidden=true>hrs</i></p>",
            "hidden-copy",
            "hours",
        ),
        (
            "<p>£4<i aria-hidden=true>/month</i> <i class=sr-only>per month</i></p>",
            "hidden-copy",
            "per month",
        ),
        (PRICE.format("", "$9.00"), "dormant-state", "Sale $9 $9.00"),
        (PRICE.format("price--on-sale", "$12"), "dormant-state", "Price $9"),
    ],
)
def test_a_widget_s_words_go_to_the_ledger(markup, reason, text):
    assert (reason, text) in left_out(article(PROSE + markup))


@pytest.mark.parametrize(
    "markup",
    [
        "<p><a href=/story>Read more</a></p>",
        "<h2>Cook mode</h2><p><code>show more</code></p>",
        "<h3>name</h3><p>This field is required.</p>",
        "<p>Only 3 people like this kind of spade.</p>",
        "<p><a href=/2><span class=sr-only>Next</span></a></p>",
        "<p><button hidden>Large, £12</button></p>",
        "<nav><h2>Parts</h2><a href=/a>Handle</a></nav>",
        "<p><script src=a.js></script>Let us begin.</p>",
        "<p>4<i aria-hidden=true>kg</i><i class=sr-only>in stock</i></p>",
        PRICE.format("", "$12"),
    ],
)
def test_what_only_resembles_them_stays(markup):
    assert [entry for entry in left_out(article(PROSE + markup)) if entry[0] != "script"] == []


def test_an_address_that_is_cut_to_fit_is_not_marked_as_hidden():
    link = "<a href=https://a.example/b><span class=invisible>https://</span>a.example/b</a>"
    assert markdown(f"<p>See {link}</p>") == "See <https://a.example/b>"


@pytest.mark.parametrize(
    "markup",
    [
        "<p>An error occurred.</p>",
        "<section id=an-error><h2 id=error>An error occurred.</h2><p>Restart it.</p></section>",
        "<pre class=error>An error occurred.</pre>",
        "<p>It says <span class=error>An error occurred.</span> and stops.</p>",
    ],
)
def test_an_error_that_an_author_tells_of_stays(markup):
    assert "An error occurred." in article(PROSE + markup).text
