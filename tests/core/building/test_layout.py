"""Meaning that lies in the layout: spacing, prices, icons, tabs, tables, pairs, cards and lists."""

import attrs
import pytest

import smallprint
from pages import article, codes, left_out, markdown, page
from smallprint import Config, Pipeline, Scope
from smallprint.building import is_struck, separator
from smallprint.testing import parse

S = "https://site.example"


def cases(*pairs):
    return pytest.mark.parametrize(("markup", "written"), pairs)


def spans(*texts, around="x"):
    inside = "".join(f"<span class=n{'abc'[i]}>{text}</span>" for i, text in enumerate(texts))
    return f"<div class='{around}'>{inside}</div>"


@cases(
    (spans("214", "tools", around="flex flex-col"), "214 tools"),
    (spans("原价", "现价", around="d-flex"), "原价 现价"),
    (spans("F", "l", "y", around="flex"), "Fly"),
    (spans("$", "13", "/mo", around="flex"), "$13/mo"),
    (spans("3 beds", "2 baths", "900 sq ft"), "3 beds 2 baths 900 sq ft"),
    (spans("Ada Byron", "Student"), "Ada Byron Student"),
    (spans("$116.97", "$145", "19% off"), r"\$116.97 \$145 19% off"),
    (
        "<span class=qty>200</span><span class=unit>g</span><span class=name>oats</span>",
        "200g oats",
    ),
    ("<li><span>1</span><span>cup</span><span>sugar</span>", "- 1 cup sugar"),
    (spans("9.5", "x"), "9.5x"),
    (spans("249", "€"), "249€"),
    (spans("os.", "Path"), "os.Path"),
    (spans("第", "3", "章"), "第3章"),
    (spans("Software for", "small teams"), "Software for small teams"),
    ("<p>aa<span class=ml-2>b </span>cc<span style='float:right'>dd</span></p>", "aa b cc dd"),
    ("<p><span style='float:left'>T</span>he end</p>", "The end"),
    (
        "<p><span class=c1>20</span><span class=c2>25</span> <b>Java</b>Script",
        "2025 **Java**Script",
    ),
    ("<p>Java<span class=highlight>Script</span></p>", "JavaScript"),
    ("<p>4<svg></svg>120 and 4<i class=dot></i>120 and 4<!-- -->120", "4 120 and 4 120 and 4120"),
    (
        "<p>Hours<span class=block>Friday</span><span class=d-block>six</span>",
        "Hours  \nFriday  \nsix",
    ),
    ("<p>See <u>it<span class=block>(new)</span></u>, then go.</p>", "See it (new), then go."),
    ("<code><span class=a>x</span><span class=b>Y</span></code>", "`xY`"),
    ("a<br>b<br> <br>c<br><br><br>d", "a  \nb\n\nc\n\nd"),
    ("<p>先交押\n金，\n<b>当场</b>\n退回</p>", "先交押金，**当场**退回"),
)
def test_words_that_the_layout_parts_never_fuse_and_others_never_part(markup, written):
    assert markdown(markup) == written


@cases(
    ("<p>Now $13<sup>27</sup> each</p>", "Now $13.27 each"),
    ("<p><sup>$</sup>1,299\n <sup>00</sup></p>", "$1,299.00"),
    ("<p>$13.<sup>27</sup> or £4<sup>.50</sup></p>", "$13.27 or £4.50"),
    ("<p>1.299<sup>95</sup> €</p>", "1.299,95 €"),
    ("<p>13<span class=price-cents>27</span></p>", "13.27"),
    ("<p>$13<small>27</small></p>", "$13.27"),
    (spans("$", "13", "27"), "$13.27"),
    ("<div><div>$</div><div>13</div><div class=cents>27</div><div>/mo</div></div>", "$13.27 /mo"),
    (
        "<p>It costs $15<span class=c2>00</span> in all, as the letter says.",
        "It costs $1500 in all, as the letter says.",
    ),
    ("<p>$13.50<sup>27</sup> 10<sup>27</sup></p>", "$13.50<sup>27</sup> 10<sup>27</sup>"),
    ("<p>$13<sup class=footnote>27</sup></p>", "$13<sup>27</sup>"),
    ("<p>IP68<span class=footnote-number>2</span></p>", "IP68<sup>2</sup>"),
    ("<p>IP68<span class=sup>2</span></p>", "IP68<sup>2</sup>"),
    ("<p>IP68<a href=#terms>2</a></p>", f"IP68[<sup>2</sup>]({S}/notes/page.html#terms)"),
)
def test_cents_are_cents_and_a_mark_is_no_digit(markup, written):
    assert markdown(markup) == written


def test_other_readers_can_ask_what_parts_two_atoms_and_what_is_struck():
    parsed = parse(spans("$13", "27") + "<p><i class=line-through><b>a</b></i>b</p>")
    assert (separator(parsed, 0, 1), separator(parsed, 2, 3)) == (".", "")
    assert [is_struck(parsed, atom) for atom in (2, 3)] == [True, False]


TICKS_AND_CROSSES = [
    ("<i class='fa fa-check fa-2x'></i>", "<i class='fa fa-times'></i>"),
    ("<svg class='lucide lucide-circle-check'></svg>", "<svg class='lucide lucide-x'></svg>"),
    ("<svg><use href='#icon-tick'></use></svg>", "<svg><use href='/i.svg#close'></use></svg>"),
    ("<svg aria-label=Included></svg>", "<svg><title>Not included</title></svg>"),
    ("<svg data-testid=CheckIcon></svg>", "<svg data-icon=xmark></svg>"),
    ("<svg><path d='M5 13l4 4L19 7'/></svg>", "<svg><path d='M6 18L18 6M6 6l12 12'/></svg>"),
    ("<img src=/green-check.svg>", "<img src=/a.png alt=No>"),
    ("<i class=material-icons>done</i>", "<i class=material-icons>close</i>"),
    ("<span class=plan__check></span>", "<span class='check plan--not-included'></span>"),
    ("<span title=支持 class=a></span>", "<span title=不支持 class=b></span>"),
]


@pytest.mark.parametrize(("tick", "cross"), TICKS_AND_CROSSES)
def test_ticks_and_crosses_are_read_in_lists_rows_and_cells(tick, cross):
    assert markdown(f"<ul><li>{tick}a<li>{cross} <p>b</p></ul>") == "- ✓ a\n- ✗ b"
    assert markdown(f"<div>a{tick}</div><div><div>{cross}</div>b</div>") == "a ✓\n\n✗ b"
    table = f"<table><tr><th>a<th>b<th>c<tr><td>d<td>{tick}<td> <div>{cross}</div></table>"
    assert markdown(table).endswith("| d | ✓ | ✗ |")
    assert article(table).text.endswith("d\t✓\t✗")


@cases(
    ("<ul><li class=not-included>a<li class=tick>b<li class=no>c</ul>", "- ✗ a\n- ✓ b\n- c"),
    ("<ul><li><i class='fa fa-minus'></i>a</ul>", "- a"),
    ("<ul><li><i class='fa fa-minus'></i>a<li><i class='fa fa-check'></i>b</ul>", "- – a\n- ✓ b"),
    ("<ul><li><i class='fab fa-x-twitter gap-x-2'></i>a<div class=clear></div></ul>", "- a"),
    ("<ul><li>a<button><i class='fa fa-times'></i></button></ul>", "- a"),
    ("<ul><li><i class='fa fa-check hidden'></i><i class='fa fa-times'></i>a</ul>", "- ✗ a"),
    ("<ul class=plan><li>a<li class=disabled>b</ul>", "- a\n- ✗ b"),
    ("<ul class=pages><li>a<li class=disabled>b</ul>", "- a\n- b"),
    ("<ul><li><i class='fa fa-calendar-check'></i>a</ul>", "- a"),
    ("<p>Sale <i class='icon-close'></i></p>", "Sale"),
    ("<p><i class=material-icons>star</i><i class=material-icons>east</i>a</p>", "★ a"),
    ("<ul><li>a <img src=/clear.png></ul>", "- a"),
    ("<ul><li><img src=/cross.jpg>a</ul>", f"- ![]({S}/cross.jpg)a"),
)
def test_other_icons_are_not_taken_for_them(markup, written):
    assert markdown(markup) == written


def test_an_icon_that_cannot_be_read_leaves_a_sign_and_a_review_item():
    one, two, three = (f"<svg><path d='M{n} 0'/></svg>" for n in range(3))
    table = f"<table><tr><th>a<th>b<th>c<th>d<tr><td>{one}<td>{two}<td>{one}<td>e</table>"
    assert markdown(table).endswith(r"| \[icon 1\] | \[icon 2\] | \[icon 1\] | e |")
    mixed = f"<ul><li>{one}a<li>{two}b<li>{two}c</ul>"
    assert markdown(mixed) == "- \\[icon 1\\] a\n- \\[icon 2\\] b\n- \\[icon 2\\] c"
    assert codes(article(table)) == codes(article(mixed)) == ["unread-icon"]
    decorated = f"<ul><li>{one}a<li>{two}b<li>{three}c</ul>"
    assert (markdown(decorated), codes(article(decorated))) == ("- a\n- b\n- c", [])
    locked = "<ul><li><i class='fa fa-check'></i>a<li><i class='fa fa-lock'></i>b</ul>"
    assert markdown(locked) == "- ✓ a\n- \\[icon 1\\] b"
    assert codes(article(locked)) == ["unread-icon"]
    drawn = "<table><tr><th>a<th>b<th>c<tr><td>d<td><span class=p></span><td><span class={}></span>"
    assert markdown(drawn.format("q")).endswith(r"| d | \[icon 1\] | \[icon 2\] |")
    assert markdown(drawn.format("p")).endswith("| d |  |  |")
    named = "<table><tr><th>a<th>b<tr><td>c<td><svg aria-label=Partly></svg></table>"
    assert markdown(named).endswith(r"| c | \[Partly\] |")


@pytest.mark.parametrize(
    "markup",
    [
        "<ul><li role=tab>One<li role=tab>Two</ul><p role=tabpanel>a<p role=tabpanel hidden>b",
        "<b role=tab id=b>Two</b><b role=tab id=a>One</b>"
        "<p role=tabpanel aria-labelledby=a>a<p role=tabpanel aria-labelledby=b>b",
        "<ul class=nav-tabs><li><a href=#b>Two</a><li><a href=#a>One</a></ul>"
        "<div class=tab-content><p class=tab-pane id=a>a<p class='tab-pane hide' id=b>b</div>",
        "<div class=tabbed-labels><label>One</label><label>Two</label></div>"
        "<div><p class=tabbed-block>a<p class=tabbed-block>b</div>",
    ],
)
def test_each_label_heads_its_panel(markup):
    assert markdown(markup) == "**One**\n\na\n\n**Two**\n\nb"
    assert codes(article(markup)) == []


@cases(
    ("<b role=tab>Use</b><div role=tabpanel><h2>Use</h2>a</div>", "## Use\n\na"),
    ("<p role=tab>npm</p><pre role=tabpanel><b>npm</b> i</pre>", "**npm**\n\n```\nnpm i\n```"),
    ("<p role=tab>One<p role=tab aria-selected=true>Two<p role=tabpanel>b", "One\n\n**Two**\n\nb"),
    (
        "<p role=tab>One<p role=tab>Two<p role=tab>C<p role=tabpanel>a<p role=tabpanel>b",
        "One\n\nTwo\n\nC\n\na\n\nb",
    ),
)
def test_a_label_is_neither_doubled_nor_guessed(markup, written):
    assert markdown(markup) == written


def rows(cell, header="columnheader"):
    head = f"<span role={header}>a</span><span role={header}>b</span>"
    return f"<div role=row>{head}</div><div role=row><div {cell}>c</div><div {cell}>d</div></div>"


@cases(
    (f"<div role=table>{rows('role=cell')}</div>", "| a | b |\n| --- | --- |\n| c | d |"),
    (
        f"<div role=grid><div role=rowgroup>{rows('')}</div></div>",
        "| a | b |\n| --- | --- |\n| c | d |",
    ),
    ("<div role=row><p role=cell>a<p role=cell>b</div>", "a\n\nb"),
    ("<div role=heading aria-level=3>a</div><div role=heading>b</div>", "### a\n\nb"),
)
def test_aria_tables_grids_and_headings(markup, written):
    assert markdown(markup) == written


def divs(*texts):
    return "<div>" + "".join(f"<div>{text}</div>" for text in texts) + "</div>"


@cases(
    (divs("Baking time:", "30 min"), "Baking time: 30 min"),
    (divs("Baking time", "30 min"), "Baking time: 30 min"),
    (divs("烘烤时间：", "半小时"), "烘烤时间： 半小时"),
    (divs("A:", "b", "C:", "d"), "A: b\n\nC: d"),
    (divs("Dough:", "flour", "water"), "Dough:\n\nflour\n\nwater"),
    (divs("200 g", "flour"), "200 g flour"),
    (divs("1½", "cups", "flour"), "1½ cups flour"),
    (divs("1,900", "2025 loans"), "1,900\n\n2025 loans"),
    (divs("Ada", "2 days ago"), "Ada\n\n2 days ago"),
    (divs("It ended.", "3 left"), "It ended.\n\n3 left"),
    ("<div><p class=spec-label>Colour<p class=spec-value>Red</div>", "Colour: Red"),
    (
        "<dl><dt>Baking time<dd>30 min<dt>Serves:<dd>4</dl>",
        "**Baking time:** 30 min\n\n**Serves:** 4",
    ),
)
def test_a_label_keeps_its_value_and_a_quantity_its_ingredient(markup, written):
    assert markdown(markup) == written


class WithoutGone:
    """A selector that judges line by line, and leaves out each element of the class `gone`."""

    @smallprint.hookimpl
    def smallprint_scope_selectors(self):
        @attrs.frozen
        class Lines:
            def select(self, page):
                lines = [line for line in page.lines if page.nodes.classes[line.block] != "gone"]
                return Scope(page.root, lines)

        return {"lines": Lines}


def partly(markup):
    config = Config.load().override(scope_selectors=("lines",))
    return Pipeline(config, plugins=[WithoutGone()]).run(page(markup)).render("markdown").strip()


def test_half_of_a_pair_brings_the_other_half():
    markup = "<div><p class=gone>1/4<p>cup butter</div><div><p>Serves:<p class=gone>4</div>"
    assert partly(f"{markup}<p class=gone>Share") == "- 1/4 cup butter\n- Serves: 4"


def test_a_pricing_card_stays_one_unit_under_its_name():
    cards = """<h2>Plans</h2><div>
    <div class=plan><p class=gone>Basic</p><h4>$5</h4><p class=gone>per month<p>Tools</div>
    <div class=plan><p>Most popular<p>Full<p class=gone>$9/month<p class=gone><a>Buy</a></div>
    <div class=plan><p>Club<p class=gone>Ask us<p>All of it</div></div>"""
    assert partly(cards).split("\n\n") == [
        "## Plans",
        *("### Basic", "$5 per month", "Tools"),
        *("### Full", "Most popular", "$9/month"),
        *("### Club", "Ask us", "All of it"),
    ]
    shop = "<div class=item><p class=gone>{}<p>$5<p class=gone>In stock</div>"
    assert (
        partly(shop.format("Spade") + shop.format("Fork"))
        == "- **Spade**\n\n  $5\n\n- **Fork**\n\n  $5"
    )


def word(marker, text, level=1):
    mark = f"<span style='mso-list:Ignore'>{marker}<span>&nbsp;&nbsp; </span></span>"
    return f"<p class=MsoListParagraph style='mso-list:l0 level{level} lfo1'>{mark}{text}</p>"


def docs(tag, level, items):
    return f"<{tag} class='c1 lst-kix_ab1-{level} start'>{items}</{tag.split()[0]}>"


@cases(
    (
        word("·", "a") + word("o", "b", 2) + word("§", "c", 3) + word("·", "d"),
        "- a\n  - b\n    - c\n- d",
    ),
    (word("3.", "a") + word("(b)", "b", 2) + word("4.", "c"), "3. a\n   - (b) b\n4. c"),
    (
        "<p class=MsoListParagraph><span>·<span>&nbsp;</span></span>a"
        "<p class=MsoListParagraph style='margin-left:1.0in'><span>o<span>&nbsp;</span></span>b",
        "- a\n  - b",
    ),
    ("<p class=MsoListParagraph>No marker</p>", "No marker"),
    (
        docs("ol", 0, "<li>a") + docs("ul", 1, "<li>b<li>c") + docs("ol start=2", 0, "<li>d"),
        "1. a\n   - b\n   - c\n2. d",
    ),
    ("<ul><li>a<li class=ql-indent-1>b</ul>", "- a\n  - b"),
    ("<ul><li><b>#1</b> Spades<li><b>#2</b> Rakes</ul>", "1. Spades\n2. Rakes"),
    ("<ol><li><b>1.</b> Stir<li><b>2</b> eggs</ol>", "1. Stir\n2. **2** eggs"),
)
def test_the_lists_that_editors_write(markup, written):
    assert markdown(markup) == written


def test_a_marker_goes_to_the_ledger():
    assert left_out(article(word("§", "a"))) == [("list-marker", "§")]


def test_a_notice_keeps_the_number_of_its_item():
    notes = "<ol start=3><li>Home<li>This post contains affiliate links.</ol>"
    result = smallprint.extract(page(f"<main>a</main><footer>{notes}</footer>"), scope="//main")
    assert [notice.text for notice in result.notices] == ["This post contains affiliate links."]
    assert "4. This post contains" in result.render("text")


def test_a_keep_is_never_overruled():
    sentence = "This review was sponsored by Acme."
    result = article(f"<div class=lightbox><img src=/a.png><p class=meta>{sentence}</p></div>")
    assert result.text == sentence


def test_a_date_stands_apart_from_a_chinese_source():
    markup = "<div class=info><span>晚报</span><span>2024-04-23 12:27:25</span></div>"
    assert markdown(markup) == "晚报 2024-04-23 12:27:25"


def test_a_callout_may_name_its_kind_in_capitals():
    assert markdown("<div class=TIP><p>Oil it.</p></div>").startswith("> **Tip**")


@pytest.mark.parametrize(
    "name", ["el-icon-close", "van-icon van-icon-close", "iconfont icon-cuowu"]
)
def test_the_crosses_of_chinese_icon_sets_are_read(name):
    assert markdown(f"<ul><li><i class='{name}'></i>单点登录</li></ul>") == "- ✗ 单点登录"


def test_an_icons_long_label_is_given_whole():
    label = "Included for the first twelve months only, and then at five pounds a month"
    cell = f"<td><i aria-label='{label}'></i></td>"
    table = f"<table><tr><th>Feature</th><th>Team</th></tr><tr><td>Backups</td>{cell}</tr></table>"
    assert label in article(table).render("text")


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("Now $13<sup>27</sup>", "Now $13.27"),
        ("<span class=whole>€8</span> <span class=cents>50</span>", "€8.50"),
        ("<span class=was>$49</span><span class=now>$29</span>", "$49 $29"),
        ("Room <b>12</b>", "Room 12"),
    ],
)
def test_the_ledger_spells_a_price_as_the_page_shows_it(markup, shown):
    result = article(f"<p>Kept.</p><aside><p>{markup}</p></aside>", exclude=["//aside"])
    assert [entry.text for entry in result.omitted] == [shown]
