"""Hidden text that is prose stays and is marked. What is not goes to the ledger."""

import pytest

import smallprint
from pages import article, codes, left_out, page

PROSE = "<p>" + "The shed opens on Friday evenings. " * 8 + "</p>"


@pytest.mark.parametrize(
    ("markup", "reason", "text"),
    [
        ("<dialog>Sign up</dialog>", "closed-dialog", "Sign up"),
        ("<div role=dialog aria-hidden=true>Sign up</div>", "closed-dialog", "Sign up"),
        ("<div role=dialog class='modal fade'>Sign up</div>", "closed-dialog", "Sign up"),
        ("<div aria-modal=true :aria-hidden='!isOpen'>Sign up</div>", "closed-dialog", "Sign up"),
        ("<div class=size-popup hidden>Sign up</div>", "closed-dialog", "Sign up"),
        ("<div class=w-form-done>Thank you</div>", "form-message", "Thank you"),
        ("<form><p hidden>Enter a name</p></form>", "form-message", "Enter a name"),
        ("<p>Spades</p><div hidden><p>Spades</div>", "hidden-copy", "Spades"),
        ("<p>Only £8 now <span hidden>£8</span></p>", "hidden-copy", "£8"),
        (
            "<p><span class=sr-only>$13.27</span><span aria-hidden=true>$13<b>27</b></span>",
            "hidden-copy",
            "$1327",
        ),
        (
            "<p><span class=sr-only>£ 9</span><s aria-hidden=true>£9</s></p>",
            "hidden-copy",
            "£ 9",
        ),
        ("<p><b>Spades<span class=clipped>Spades</span></b></p>", "hidden-copy", "Spades"),
        (
            "<h2 class=md:hidden>Spades</h2><h2 class='hidden md:block'>Spades</h2>",
            "hidden-copy",
            "Spades",
        ),
        (
            "<style>@media (width>600px){.a{display:none}}</style><p class=a>Spades<p>Spades</p>",
            "hidden-copy",
            "Spades",
        ),
        (
            "<div class=a><p>Spades are sharpened free of charge.</p></div>"
            "<div class=b><p>Spades are sharpened free of charge.</p></div>",
            "hidden-copy",
            "Spades are sharpened free of charge.",
        ),
        ("<style>.a{font-size:0}</style><div class=a><p>marker</p></div>", "zero-size", "marker"),
        ("<div style='font-size:0'><span>marker</span></div>", "zero-size", "marker"),
        ("<p style='width:0;height:0;overflow:hidden'>marker</p>", "zero-size", "marker"),
        ("<h2>Spades</h2><div><h3>Spades</h3></div>", "repeated-heading", "Spades"),
        ("<p><a href=/web>View in your browser</a></p>", "control", "View in your browser"),
    ],
)
def test_what_is_not_prose_goes_to_the_ledger(markup, reason, text):
    result = article(markup + PROSE)
    assert [entry for entry in left_out(result) if entry[0] != "style"] == [(reason, text)]
    assert codes(result) == (["zero-size"] if reason == "zero-size" else [])


@pytest.mark.parametrize(
    "markup",
    [
        "<dialog open>Rakes</dialog>",
        "<p aria-hidden=true>Rakes</p>",
        "<p>Spades <span class=sr-only>Rakes</span></p>",
        "<p class=md:hidden>Rakes</p>",
        "<p style='opacity:0'>Rakes</p>",
        "<div style='font-size:0'><span style='font-size:14px'>Rakes</span></div>",
        "<div style='font-size:0'><span class=column>Rakes</span></div>",
        "<p hidden=until-found>Rakes</p>",
        "<button aria-controls=a>More</button><p id=a hidden>Rakes</p>",
        "<div class=faq-item><h3>What?</h3><div style='display:none'>Rakes</div></div>",
        "<h3><button aria-expanded=false>Tools</button></h3><p class=hidden>Rakes</p>",
        "<dl><dt>Which tools?</dt><dd hidden>Rakes</dd></dl>",
        2 * "<div class=chorus><p>Rakes and spades, and rakes and spades again</p></div>",
        "<div class='accordionBody d-none'>Rakes</div>",
    ],
)
def test_what_a_reader_sees_or_can_open_stays_unmarked(markup):
    result = article(PROSE + markup)
    assert ("Rakes" in result.text, left_out(result), codes(result)) == (True, [], [])
    assert "[hidden]" not in result.render("text")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Only £80 <span hidden>£8</span></p>",
        "<p>Only $8 <span hidden>£8</span></p>",
        "<p>Spades</p><div hidden><p>Spades<p>£8</div>",
        "<form><p hidden>£8</p></form>",
    ],
)
def test_other_hidden_text_is_marked_and_flagged(markup):
    result = article(PROSE + markup)
    assert (left_out(result), codes(result)) == ([], ["hidden"])
    assert "[hidden] " in result.render("text")


def test_small_print_in_a_closed_dialog_stays():
    result = article(f"{PROSE}<dialog><p>Sign up<p>This post contains affiliate links.</dialog>")
    assert "[hidden] This post contains affiliate links." in result.render("text")
    assert left_out(result) == [("closed-dialog", "Sign up")]


def test_a_dialog_that_is_the_content_stays():
    assert article(f"<p>a</p><dialog>{PROSE}</dialog>").text.count("The shed") == 8


def test_the_reference_profile_keeps_it_all():
    markup = page(f"<article>{PROSE}<dialog>Sign up</dialog></article>")
    result = smallprint.extract(markup, profile="reference")
    assert (left_out(result), codes(result)) == ([], ["hidden"])
