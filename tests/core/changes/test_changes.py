"""What counts as a change between two snapshots, and how it is told."""

import json
import subprocess
import sys

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

import smallprint
from pages import ROOT, SHARED, article, needs_shared, page
from smallprint import InputError, Result
from smallprint.changes import Change, _pairing

OPENING = "<h1>Plans</h1><p>Every plan comes with a router and with help around the clock.</p>"


def changes(old, new):
    return article(OPENING + old).diff(article(OPENING + new)).changes


def told(old, new):
    return [(c.context.removeprefix("Plans › "), c.before, c.after) for c in changes(old, new)]


def table(*rows):
    head, *body = (row.split() for row in rows)
    lines = ["<th>" + "<th>".join(head), *("<td>" + "<td>".join(row) for row in body)]
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def offer(first, second, notes):
    body = (
        f"<article>{OPENING}<h2>Basic</h2><p>Only $30 a month{first} for the household.</p>"
        f"<h2>Plus</h2><p>Get unlimited data{second} on every device.</p></article>"
        f"<footer>{notes}</footer>"
    )
    return smallprint.extract(page(body), scope="//article")


YEAR, SPEED = "For the first 12 months, then $65 a month.", "Speeds are reduced after 1 TB."
ONE, TWO = "<sup>1</sup>", "<sup>2</sup>"
NOTES = f"<p>{ONE} {YEAR}</p><p>{TWO} {SPEED}</p>"
SWAPPED = f"<p>{ONE} {SPEED}</p><p>{TWO} {YEAR}</p>"


@needs_shared
def test_the_pricing_pages_differ_in_three_caveats():
    old, new = (
        smallprint.extract((SHARED / "faults" / f"pricing-v{n}.html").read_bytes()) for n in (1, 2)
    )
    found = [(c.context.split(" › ")[-1], c.place, len(c.claims)) for c in old.diff(new).changes]
    assert found == [("Fibre 500", "caveat", 1)] * 2 + [("Fibre 1000", "caveat", 1)]


def test_a_reworded_note_stands_under_its_plan_and_claim():
    old, new = offer(ONE, TWO, NOTES), offer(ONE, TWO, NOTES.replace("$65", "$80"))
    [change] = old.diff(new).changes
    assert attrs.evolve(change, claims=()) == Change(
        action="reworded",
        place="caveat",
        before=YEAR,
        after=YEAR.replace("$65", "$80"),
        old_xpath="/html/body/footer/p[1]",
        new_xpath="/html/body/footer/p[1]",
        context="Plans › Basic",
        kind="limitation",
        figures=True,
    )
    assert [claim.text for claim in change.claims] == ["Only $30 a month for the household."]
    assert change.segments()[2:4] == [("removed", "$65"), ("added", "$80")]
    stored = [Result.from_json(result.to_json()) for result in (old, new)]
    assert stored[0].diff(stored[1]) == stored[0].diff(new) == old.diff(new)


def test_renumbered_marks_are_no_change():
    old = offer(ONE, TWO, NOTES)
    assert old.diff(offer(TWO, ONE, SWAPPED)).changes == ()
    assert old.diff(offer("*", "†", f"<p>* {YEAR}</p><p>† {SPEED}</p>")).changes == ()
    assert old.diff(offer(ONE, TWO, f"<p>1. {YEAR}</p><p>2. {SPEED}</p>")).changes == ()
    assert old.diff(offer(TWO, ONE, f"<ol><li>{SPEED}<li>{YEAR}</ol>")).changes == ()


def test_a_mark_that_leads_to_another_note_is_a_change():
    found = offer(ONE, TWO, NOTES).diff(offer(ONE, TWO, SWAPPED)).changes
    assert [(c.context, c.before, c.after) for c in found] == [
        ("Plans › Basic", YEAR, SPEED),
        ("Plans › Plus", SPEED, YEAR),
    ]


def test_a_claim_that_gains_a_note_which_was_there_before():
    note = f"<p>* {YEAR}</p>"
    old, new = offer("*", "", note), offer("*", "*", note)
    [change] = old.diff(new).changes
    assert (change.action, change.context, change.after) == ("added", "Plans › Plus", YEAR)
    assert [c.action for c in new.diff(old).changes] == ["removed"]


def test_a_new_note_is_one_change():
    [change] = offer(ONE, "", f"<p>{ONE} {YEAR}</p>").diff(offer(TWO, ONE, SWAPPED)).changes
    assert (change.action, change.context, change.after) == ("added", "Plans › Plus", SPEED)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('<p>We call it "fair" and it\'s so.</p>', "<p>We call it “fair” and it’s so.</p>"),
        ("<p>称为“会员”,价格 30 元。</p>", "<p>称为「会员」，价格30元。</p>"),
        ("<p>See <a href=/a>the terms</a>.</p>", "<p>See <a href=/b><b>the</b> terms</a>.</p>"),
        ("<p><img src=/a.png alt=Map></p>", "<p><img src=/b.png alt=Map></p>"),
        ("<h2>A</h2><p>It costs $5.</p><h2>B</h2>", "<h2>B</h2><h2>A</h2><p>It costs $5.</p>"),
        ("<p>We ship.</p><p>You pay.</p>", "<p>You pay.</p><p>We ship.</p>"),
        ("<ul><li>Tea<li>Cake<li>Jam</ul>", "<ul><li>Jam<li>Tea<li>Cake</ul>"),
        ("<p>We ship. You pay.</p>", "<ul><li>We ship.<li>You pay.</ul>"),
        ("<p>Write to Acme<br>London office</p>", "<p>Write to<br>Acme London office</p>"),
        ("<p>We ship today.</p>", "<p>We ship today.</p><p>We ship today.</p>"),
        ("<p>It is known.[3] So it is.</p>", "<p>It is known.[4] So it is.</p>"),
        (
            "<p>It is known.<sup>3,4</sup> So it is.</p>",
            "<p>It is known.<sup>5</sup> So it is.</p>",
        ),
        (
            table("Plan A B", "Price $1 $2", "Chat No Yes"),
            table("Plan B A", "Chat Yes No", "Price $2 $1"),
        ),
    ],
)
def test_no_change(old, new):
    assert told(old, new) == told(new, old) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("You can not cancel.", "You cannot cancel."),
        ("It has 40 m<sup>2</sup>.", "It has 40 m<sup>3</sup>."),
        ("About 10<sup>4</sup> cells.", "About 10<sup>5</sup> cells."),
        ("Now $9<sup>49</sup> each.", "Now $9<sup>99</sup> each."),
        ("It costs $1.50 a day.", "It costs $150 a day."),
        ("It costs $5 a day.", "It costs <s>$5</s> a day."),
        ("Free", "$5"),
        ("首年每月三十元。", "首年每月五十元。"),
        ("<code>items[0]</code> is read.", "<code>items[1]</code> is read."),
    ],
)
def test_a_small_edit_is_one_rewording(old, new):
    assert [c.action for c in changes(f"<p>{old}</p>", f"<p>{new}</p>")] == ["reworded"]


def test_quotes_and_indentation_count_in_code():
    assert told("<pre>if a:\n  b\n  c</pre>", "<pre>if a:\n  b\nc</pre>") == [("Plans", "  c", "c")]


@pytest.mark.parametrize("card", ["<h2>{}</h2><p>{}</p>", "<p>{}</p><p>{}</p>"])
def test_plans_that_swap_their_prices(card):
    old = card.format("Basic", "$10") + card.format("Plus", "$20")
    new = card.format("Basic", "$20") + card.format("Plus", "$10")
    assert told(old, new) == [("Basic", "$10", "$20"), ("Plus", "$20", "$10")]


def test_cells_go_by_their_headers():
    old = table("Plan A B", "Chat No Yes", "Phone Yes Yes", "Fax No No")
    assert told(old, table("Plan A B", "Chat Yes No", "Phone Yes Yes", "Fax No No")) == [
        ("Chat › A", "No", "Yes"),
        ("Chat › B", "Yes", "No"),
    ]
    assert told(old, table("Plan A B", "Mail No No", "Chat No Yes", "Phone Yes Yes")) == [
        ("Plans", None, "Mail | No | No"),
        ("Plans", "Fax | No | No", None),
    ]
    renamed = table("Plan A C", "Chat No Yes", "Phone Yes Yes", "Fax No No")
    assert told(old, renamed) == [("Plans", "B", "C")]


def test_a_renamed_heading_changes_nothing_under_it():
    section = "<p>$10</p>" + table("Plan A B", "Chat No Yes")
    assert told(f"<h2>Basic</h2>{section}", f"<h2>Lite</h2>{section}") == [
        ("Plans", "Basic", "Lite")
    ]


def test_a_sentence_that_one_plan_loses_and_another_keeps():
    plans = "<h2>A</h2><p>Cancel any time.</p><h2>B</h2>"
    assert told(plans + "<p>Cancel any time.</p>", plans) == [("B", "Cancel any time.", None)]


def grouped_rows(*groups):
    rows = (f"<tr><th colspan=2>{name}<tr><td>Cards<td>{fee}" for name, fee in groups)
    return f"<table><tr><th>Item<th>Fee{''.join(rows)}</table>"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "<table><tr><td>Fax<td>✓<td><tr><td>Mail<td>✓<td>✓</table>",
            "<table><tr><td>Fax<td><td>✓<tr><td>Mail<td>✓<td>✓</table>",
            [("Fax", "✓", None), ("Fax", None, "✓")],
        ),
        (
            grouped_rows(("Home", "1%"), ("Abroad", "3%")),
            grouped_rows(("Home", "3%"), ("Abroad", "1%")),
            [("Home › Cards › Fee", "1%", "3%"), ("Abroad › Cards › Fee", "3%", "1%")],
        ),
        (
            table("Land Item Fee", "UK Cards 1%", "UK Cash 3%"),
            table("Land Item Fee", "UK Cash 4%", "UK Cards 1%"),
            [("UK › Cash › Fee", "3%", "4%")],
        ),
        (
            "<h2>In</h2><h3>Fire</h3><h3>Hail</h3><p>Any size.</p><h2>Out</h2>",
            "<h2>In</h2><h3>Fire</h3><h2>Out</h2><h3>Hail</h3><p>Any size.</p>",
            [("In", "Hail", None), ("Out", None, "Hail")],
        ),
        (
            "<ol><li>Open.<li>Wipe.<li>Unplug.</ol>",
            "<ol><li>Unplug.<li>Open.<li>Wipe.</ol>",
            [("Plans", "3. Unplug.", "1. Unplug.")],
        ),
        (
            "<ol type=a><li>Open.<li>Wipe.<li>Unplug.</ol>",
            "<ol type=a><li>Unplug.<li>Open.<li>Wipe.</ol>",
            [("Plans", "c. Unplug.", "a. Unplug.")],
        ),
        (
            "<ol><li>Open.<li>Wipe.</ol>",
            "<ol><li>Unplug.<li>Open.<li>Wipe.</ol>",
            [("Plans", None, "Unplug.")],
        ),
        (
            "<ul><li><input type=checkbox checked> Fax</ul>",
            "<ul><li><input type=checkbox> Fax</ul>",
            [("Plans", "☑ Fax", "☐ Fax")],
        ),
        (
            "<p>Solo is small. It has chat. It is cheap.</p><p>Duo is large.</p>",
            "<p>Solo is small. It is cheap.</p><p>Duo is large. It has chat.</p>",
            [("Plans", "It has chat.", None), ("Plans", None, "It has chat.")],
        ),
        (
            "<p>Take Solo.</p><p>It costs $5.</p><p>Or take Duo.</p><p>It costs $9.</p>",
            "<p>Take Solo.</p><p>It costs $9.</p><p>Or take Duo.</p><p>It costs $5.</p>",
            [("Plans", "It costs $5.", "It costs $9."), ("Plans", "It costs $9.", "It costs $5.")],
        ),
        (
            "<p>We refund you.</p>",
            "<p hidden>We refund you.</p>",
            [("Plans", "We refund you.", "[hidden] We refund you.")],
        ),
        (
            table("Plan A B", "Chat No Yes"),
            "<h2>Compare</h2>" + table("Plan A B", "Chat No Yes"),
            [("Plans", None, "Compare")],
        ),
    ],
)
def test_where_words_stand_is_part_of_their_meaning(old, new, expected):
    assert told(old, new) == expected


def test_closing_words_stay_when_sections_change_places():
    first, second = "<h2>A</h2><p>Tea.</p>", "<h2>B</h2><p>Cake.</p>"
    assert told(first + second + OPENING[14:], second + first + OPENING[14:]) == []


def test_marks_that_change_places_in_one_sentence():
    old, new = offer(f"{ONE} with data{TWO}", "", NOTES), offer(f"{TWO} with data{ONE}", "", NOTES)
    assert [(c.before, c.after) for c in old.diff(new).changes] == [(YEAR, SPEED), (SPEED, YEAR)]


def test_a_sentence_that_moved_and_was_reworded():
    rest = "".join(f"<p>Paragraph {letter} stays.</p>" for letter in "abcdefghijkl")
    sentence = "<p>Our engineer sets up your wireless network {}.</p>"
    [change] = changes(sentence.format("today") + rest, rest + sentence.format("tomorrow"))
    assert (change.old_xpath, change.new_xpath) == (
        "/html/body/article/p[2]",
        "/html/body/article/p[14]",
    )


def test_caveats_and_figures_come_first():
    body = "<p>Our staff are {}.</p><p>We have {} shops.</p><p>It is free*.</p><p>* Only in {}.</p>"
    diff = article(body.format("kind", 4, "May")).diff(article(body.format("quick", 5, "June")))
    assert [c.after for c in diff.changes] == [
        "Only in June.",
        "We have 5 shops.",
        "Our staff are quick.",
    ]
    assert diff.caveats_only().changes == diff.changes[:1]


def test_an_unlike_sentence_in_the_same_place_is_no_rewording():
    old = "<p>Equipment that is not returned within two weeks is charged for.</p>"
    assert {c.action for c in changes(old, "<p>We now serve Leeds.</p>")} == {"added", "removed"}


def test_a_new_paragraph_is_one_change():
    assert told("", "<p>We moved. Come and visit.</p>") == [
        ("Plans", None, "We moved. Come and visit.")
    ]


def sided(words, *, kept, menu="Home"):
    body = f"<nav>{menu}</nav><article>{OPENING}<div>{words}</div></article>"
    return smallprint.extract(page(body), scope="//article", exclude=() if kept else ["//div"])


def test_text_that_both_have_and_one_kept_is_no_change():
    words = "<p>Rooms of 40 m<sup>2</sup>.<sup>1</sup> Now <s>$9</s> $5.</p><p>Book today.</p>"
    old, new = sided(words, kept=True), sided(words, kept=False, menu="Shop")
    assert old.diff(new).changes == new.diff(old).changes == ()


def test_text_that_changed_as_it_left_the_content_is_reworded():
    old = sided("<p>A room costs $5 a night.</p>", kept=True)
    [change] = old.diff(sided("<p>A room costs $6 a night.</p>", kept=False)).changes
    assert (change.action, change.after) == ("reworded", "A room costs $6 a night.")


def test_part_of_a_line_that_one_kept_is_no_change():
    line = OPENING + "<p>Read it in five minutes <a href=/share>Share now</a></p>"
    old, new = article(line), article(line, exclude=["//a"])
    assert old.text != new.text
    assert old.diff(new).changes == new.diff(old).changes == ()


def test_text_that_is_hidden_as_it_leaves_the_content():
    old = sided("<p>We refund you.</p>", kept=True)
    [change] = old.diff(sided("<p hidden>We refund you.</p>", kept=False)).changes
    assert change.after == "[hidden] We refund you."


def test_what_is_not_listed_is_counted_in_html_too():
    old = sided("<p>We ship.</p>", kept=True, menu="Post is $5")
    diff = old.diff(sided("<p>We ship.</p>", kept=True, menu="Post is $6"))
    heading = html.fromstring(diff.to_html()).findtext(".//h1")
    assert heading == "No changes in the content. 1 outside the content is not shown."
    [change] = diff.with_outside().changes
    assert (change.place, change.after, diff.changes) == ("outside", "Post is $6", ())
    filtered = old.diff(sided("<p>We fly.</p>", kept=True, menu="Post is $5")).caveats_only()
    assert "<h1>No changes in caveats, and 1 elsewhere.</h1>" in filtered.to_html()


def test_the_html_strikes_only_what_the_page_strikes():
    old, new = (article(f"<p>Now <s>{was}</s> $5.</p>") for was in ("$8", "$9"))
    tree = html.fromstring(old.diff(new).to_html())
    assert tree.xpath("//del/s/text() | //ins/s/text()") == ["$8", "$9"]
    assert "~~" not in tree.text_content()


def test_a_menu_does_not_excuse_what_the_content_lost():
    old, new = (sided(words, kept=True, menu="Free returns") for words in ("Free returns", ""))
    assert [change.before for change in old.diff(new).changes] == ["Free returns"]


def test_a_result_stored_without_caveats():
    stored = (ROOT / "tests/stored/result-1.json").read_text("utf-8")
    assert "caveats" not in json.loads(stored)
    old = Result.from_json(stored)
    assert old.diff(smallprint.extract((ROOT / "examples/article.html").read_bytes())).changes == ()
    [change] = old.diff(Result.from_json(stored.replace("annually", "monthly"))).changes
    assert (change.place, change.after) == ("caveat", "First year only, billed monthly.")


def test_held_and_unrelated_pages_are_refused():
    plans = article(OPENING, url=None)
    soup = article("<h1>Soup</h1><p>Simmer two leeks for an hour.</p>", url=None)
    with pytest.raises(InputError, match="the new page is held for review"):
        plans.diff(smallprint.extract(page("<script>start()</script>")))
    with pytest.raises(InputError, match="unrelated pages"):
        plans.diff(soup)
    with pytest.raises(TypeError, match="extract the page first"):
        plans.diff(OPENING)
    assert plans.diff(soup, same_page=True).changes
    assert article(OPENING).diff(article("<p>This offer has ended.</p>")).changes


def test_work_grows_linearly_when_everything_is_reworded(monkeypatch):
    calls, real = [], _pairing.likeness
    monkeypatch.setattr(_pairing, "likeness", lambda *pair: calls.append(1) or real(*pair))
    old, new = (
        "".join(f"<p>Item {n} is {word} today.</p>" for n in range(500)) for word in ("in", "out")
    )
    assert [(c.before.split()[1], c.after.split()[1]) for c in changes(old, new)] == [
        (str(n), str(n)) for n in range(500)
    ]
    assert len(calls) < 25 * 500


def test_an_edit_to_endless_text_stays_local():
    words = " ".join(f"w{n}" for n in range(5000))
    found = changes(f"<p>{words}</p>", f"<p>{words.replace(' w70 ', ' w70 and more ')}</p>")
    assert 0 < sum(len(change.after or "") for change in found) < 3000


SENTENCES = st.lists(st.sampled_from(["We ship", "Pay $5", "Save $6", "免费试用", "Call us now"]))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(SENTENCES, SENTENCES)
def test_pages_differ_exactly_when_their_sentences_do(old, new):
    found = changes(*("".join(f"<p>{words}.</p>" for words in side) for side in (old, new)))
    assert bool(found) == (set(old) != set(new))


def test_chinese_is_marked_by_the_character():
    change = Change(action="reworded", place="content", before="可随时退订。", after="不可退订。")
    assert change.segments() == [("removed", "可随时"), ("added", "不可"), ("same", "退订。")]


def test_the_html_is_inert():
    attack = '&lt;script&gt;alert(1)&lt;/script&gt; "&gt;&lt;img src=x&gt;'
    old, new = (article(f"<h2>{attack}</h2><p>{attack} costs {n}.</p>") for n in ("$5", "$6"))
    tree = html.fromstring(old.diff(new).to_html("<b>.html", language='"><img>'))
    assert tree.xpath("//script | //img | //b | //a | //*[@src]") == []
    assert tree.xpath("//main//del/text() | //main//ins/text()") == ["$5", "$6"]
    assert tree.findtext(".//h3").startswith("<script>alert(1)")
    assert tree.xpath("//meta[@http-equiv]/@content")[0].startswith("default-src 'none'")


def test_importing_smallprint_leaves_the_workings_alone():
    code = (
        "import sys, smallprint; print({'rapidfuzz', 'smallprint.changes._words'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
