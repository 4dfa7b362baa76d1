"""Whatever the model's chances are, the chosen lines must not mislead."""

import numpy as np
import pytest

from smallprint import Pipeline
from smallprint_scope.learned._inputs import read_inputs
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._selection import Prediction, Selection

MENU = "<nav>" + "".join(f"<p><a href='/{n}'>Department {n}</a>" for n in range(40)) + "</nav>"


def chosen(body, chances):
    """`chances` are by how a line begins. Any other line has next to none."""
    outline = Outline(Pipeline().parse(MENU + body))
    scores = [
        next((chance for start, chance in chances.items() if text.startswith(start)), 0.001)
        for text in outline.texts
    ]
    kept = Selection(outline, read_inputs(outline), Prediction(np.array(scores), 0.0)).complete()
    return [text for text, is_kept in zip(outline.texts, kept, strict=True) if is_kept]


def test_other_products_keep_the_heading_that_says_so():
    cards = "".join(f"<div class=card><h3>Rake {n}</h3><p>£1{n}</p></div>" for n in range(3))
    body = f"<h1>Spade</h1><p>Forged.</p><div><h2>Others also viewed</h2><p>Help</p>{cards}</div>"
    lines = chosen(body, {"Spade": 0.9, "Forged": 0.9, "Rake": 0.8, "£": 0.8})
    assert lines[:4] == ["Spade", "Forged.", "Others also viewed", "Rake 0"]


def test_a_field_that_most_cards_keep_is_kept_in_all():
    cards = "".join(
        f"<div class=card><h3>Rake {n}</h3><p>Ash handle</p><div>Ships in {n} days</div></div>"
        for n in range(2, 6)
    )
    chances = {"Rake": 0.9, "Ash": 0.9, "Ships in 5": 0.1, "Ships": 0.8}
    assert chosen(f"<div>{cards}</div>", chances)[-1] == "Ships in 5 days"


def thread(chances):
    posts = "".join(
        f"<div class=comment><p><a class=author href='/u/{n}'>gardener{n}</a>"
        f" <time>2026-03-0{n + 1}</time></p><div><p>Reply {n} is about the beans.</p></div></div>"
        for n in range(6)
    )
    lines = chosen(f"<h1>Beans</h1><div>{posts}</div>", {"Beans": 0.9, **chances, "Reply": 0.1})
    return sum(line.startswith("Reply") for line in lines)


def test_a_thread_that_is_partly_kept_is_kept_whole():
    assert thread({"Reply 0": 0.8, "Reply 1": 0.8, "Reply 2": 0.8}) == 6


def test_one_kept_comment_does_not_bring_the_others():
    assert thread({"Reply 0": 0.8}) == 1


@pytest.mark.parametrize("mark", ["Sponsored", "赞助商品"])
def test_a_kept_entry_keeps_the_mark_that_says_it_was_paid_for(mark):
    cards = "".join(
        f"<div class=card>{f'<p>{mark}</p>' * (n % 2)}<h3><a href=/{n}>Rake {n}</a></h3>"
        f"<p>£1{n}</p></div>"
        for n in range(4)
    )
    lines = chosen(f"<div>{cards}</div>", {"Rake 3": 0.001, "£13": 0.001, "Rake": 0.9, "£": 0.9})
    assert lines == ["Rake 0", "£10", mark, "Rake 1", "£11", "Rake 2", "£12"]


def test_reviews_in_a_closed_tab_all_keep_their_byline():
    reviews = "".join(
        f"<div class=review><div>By buyer {n}</div><p>Sturdy {n}.</p></div>" for n in range(5)
    )
    body = f"<h1>Spade</h1><p>Forged.</p><div hidden>{reviews}</div>"
    chances = {"Spade": 0.9, "Sturdy": 0.9, "By buyer 0": 0.85, "By buyer 1": 0.85, "By": 0.2}
    assert sum(line.startswith("By") for line in chosen(body, chances)) == 5


def test_an_author_stays_without_the_counts_in_the_same_list():
    posts = "".join(
        f"<div class=post><dl><dt>gardener{n}<dd>Posts written so far: {n}<dd>Joined in May 202{n}"
        f"</dl><p>Reply {n} is about the beans.</p></div>"
        for n in range(4)
    )
    lines = chosen(f"<div>{posts}</div>", {"gardener": 0.9, "Reply": 0.9})
    assert lines[:3] == ["gardener0", "Reply 0 is about the beans.", "gardener1"]


@pytest.mark.parametrize(
    ("opening", "stays"), [("<h1>Beans", False), ("<h2>Beans", False), ("<h2>Sources", True)]
)
def test_links_that_end_the_content_stay_only_as_sources(opening, stays):
    links = "<ul><li><a href=/a>Peas</a><li><a href=/b>Leeks</a></ul>"
    body = f"<p>Sow in May.</p><div>{opening}</div>{links}"
    assert ("Peas" in chosen(body, {"Sow": 0.9, "Beans": 0.9, "Sources": 0.9})) == stays


def links(count):
    return "".join(f"<p><a href=/more/{n}>More {n}</a></p>" for n in range(count))


@pytest.mark.parametrize(("chance", "stays"), [(0.4, False), (0.6, True)])
def test_a_doubtful_price_far_from_the_content_is_another_products(chance, stays):
    body = f"<div><h3>Rake</h3><p>£12</p></div>{links(4)}<h1>Spade</h1><p>£30</p>"
    lines = chosen(body, {"Rake": chance, "£12": 0.35, "Spade": 0.9, "£30": 0.4})
    assert lines == ["Rake", "£12"] * stays + ["Spade", "£30"]


def test_a_passage_is_not_cut_where_the_chances_dip_a_little():
    told = [f"Part {n} tells how the spade was forged and fitted." for n in range(4)]
    body = "<div>" + "".join(f"<p>{text}</p>" for text in told) + "</div>"
    body += "<div><p>Part of the proceeds of our other shop goes to charity.</p><p>Shop</p></div>"
    assert chosen(body, {"Part 0": 0.9, "Part 1": 0.9, "Part": 0.27}) == told


def test_a_heading_keeps_the_doubtful_sentence_below_it():
    body = "<div><h1>Spades</h1><p>Each is forged by hand from one piece of steel.</p></div>"
    assert len(chosen(body, {"Spades": 0.9, "Each": 0.2})) == 2


def test_a_text_does_not_pass_to_the_linked_heading_before_its_own():
    shows = "".join(f"<h3><a href=/{n}>Show {n}</a></h3><p>Hosted by {n}.</p>" for n in range(4))
    assert "Show 3" in chosen(f"<div>{shows}</div>", {"Show 3": 0.1, "Show": 0.4, "Hosted": 0.9})


def test_other_products_keep_a_heading_that_is_a_plain_block():
    cards = "".join(f"<div class=card><h3>Rake {n}</h3><p>£1{n}</p></div>" for n in range(3))
    body = f"<h1>Spade</h1><p>Forged.</p><div><div>Similar tools</div><div>{cards}</div></div>"
    lines = chosen(body, {"Spade": 0.9, "Forged": 0.9, "Rake": 0.8, "£": 0.8})
    assert lines[2:4] == ["Similar tools", "Rake 0"]


def test_a_flavour_of_cookies_is_no_request_for_consent():
    body = "<h1>Shakes</h1><div id=cookies-cream><p><a href=/c>Cookies & Cream</a><p>£4</div>"
    assert "Cookies & Cream" in chosen(body, {"Shakes": 0.9, "Cookies": 0.8, "£": 0.8})


def test_a_kept_table_has_no_cell_blanked():
    rows = "".join(f"<tr><td>Extra {n}<td>Yes {n}<td>No {n}" for n in range(4))
    lines = chosen(f"<table>{rows}</table>", {"Extra": 0.9, "Yes 0": 0.8, "Yes 1": 0.8})
    assert len(lines) == 12


def test_a_menu_of_prices_is_not_cut_short():
    options = "".join(f"<option>{n} kg for £{n}9" for n in range(1, 7))
    lines = chosen(f"<h1>Beans</h1><select>{options}</select>", {"Beans": 0.9, "1": 0.5, "2": 0.5})
    assert lines[-1] == "6 kg for £69"


def test_a_heading_above_another_price_keeps_its_own():
    sellers = "<div><h2>Other sellers</h2><p>From £28</p></div>"
    body = f"<h1>Spade</h1><p>Forged.</p><div>{sellers}<div><h3>Rake</h3><p>£12</p></div></div>"
    lines = chosen(body, {"Spade": 0.9, "Forged": 0.9, "Rake": 0.8, "£": 0.8})
    assert lines[2:] == ["Other sellers", "From £28", "Rake", "£12"]
