"""Tracing a quote to its place in the page."""

import json

import pytest

import smallprint
from pages import article, page
from smallprint import ConfigError, Result, SmallprintError
from smallprint.cli import main

ARTICLE = "/html/body/article"
DISCLOSURE = "We may earn a commission if you buy through our links."
PAGE = page(
    "<nav><a href='/pricing'>Free plan</a></nav>"
    "<article><p>Search is quick.</p><aside>Buy desks</aside>"
    "It is cheap. The free plan keeps notes for 90 days. Then they go.</article>"
    f"<footer><p>{DISCLOSURE}</p></footer>",
    head="<title>The Desk Drawer</title><script>secret()</script>",
)
OPTIONS = {"scope": "//article", "exclude": ["//aside"]}


def locate(quote):
    return smallprint.locate(PAGE, quote, **OPTIONS)


def only(markup, quote, **options):
    [match] = article(markup, **options).locate(quote).matches
    return match


def test_text_after_a_removed_ad_is_that_ads_tail():
    location = locate("free plan")
    kept, menu = location.matches
    assert (kept.fate, kept.xpath, kept.tail_of) == ("content", ARTICLE, f"{ARTICLE}/aside")
    assert (kept.text, kept.sentence) == ("free plan", "The free plan keeps notes for 90 days.")
    assert (menu.fate, menu.reason, menu.xpath) == ("omitted", "outside-scope", "/html/body/nav/a")
    assert [(notice.kind, notice.text) for notice in location.notices] == [
        ("disclosure", DISCLOSURE)
    ]


@pytest.mark.parametrize(
    ("quote", "fate", "reason"),
    [
        ("Buy desks", "omitted", "confirmed-xpath"),
        ("earn a commission", "notice", "small-print"),
        ("Desk Drawer", "omitted", "title"),
        ("quick. Buy desks", "mixed", "confirmed-xpath"),
        ("Search is quick. It is cheap.", "content", "in-scope"),
    ],
)
def test_the_fate_is_given_with_its_reason(quote, fate, reason):
    assert [(match.fate, match.reason) for match in locate(quote).matches] == [(fate, reason)]


@pytest.mark.parametrize(
    ("markup", "quote"),
    [
        ("the free\n   <b>pl</b>an&nbsp;ends", "the  free plan\tends"),
        ("It’s “free” – for now…", 'it\'s "free" - for now...'),
        ("It is free for now", "“It is free.”"),
        ("He said <q>never</q> twice", "said “never” twice"),
        ("un\u00adlim\u200bited ﬁles", "unlimited files"),
        ("caf\u00e9 au lait", "cafe\u0301 au lait"),
        ("免费版只保留 90 天（含附件），「过期」即删。", "只保留90天(含附件),“过期”即删"),
        ("the <b>free</b> <a href='/p'>plan</a>", "the **free** [plan](https://site.example/p)"),
        ("the <b>free</b> plan &amp; more", "the <b>free</b> plan &amp; more"),
        ("run <code>a_b</code> for $5 [sic]", r"- run `a_b` for \$5 \[sic\]"),
        ("about 10<sup>4</sup> notes", "10⁴ notes"),
        ("<img src='/c.png' alt='Sales by year'> Words", "sales by year"),
        ("<img src='/c.png' alt='Sales by year'> Words", "[![Sales by year](/c.png)](/big.png)"),
        ("<img src='/c.png' alt='Sales by year'> Words", "[Image: Sales by year]"),
        ("Made by <img src='/c.png' alt='A face'>Kim", "Made by [Image: A face]Kim"),
        ("<ul><li>Set __DIR__ first*</ul>", "• Set __DIR__ first*"),
        ("<table><tr><td>Team<td><s>£12</s> £8*</table>", "Team | ~~£12~~ £8* |"),
        ("<a href='/'>Home</a> &gt; Notes", "[Home](https://site.example/) > Notes"),
        ("<blockquote><ul><li>Free plan</ul></blockquote>", "> - Free plan"),
        ("<table><tr><td>Free<td>£0<tr><td>Team<td>£8</table>", "| Team | £8 |"),
    ],
)
def test_a_quote_is_found_however_it_was_typed_or_copied(markup, quote):
    assert only(f"<div>{markup}</div>", quote).fate == "content"


def test_a_quote_from_the_output_is_found_across_a_removed_ad():
    match = only("<p>The plan <i>Buy desks.</i> is free.</p>", "plan is free", exclude=["//i"])
    assert (match.fate, match.sentence) == ("content", "The plan is free.")


@pytest.mark.parametrize("quote", ["5% off", "costs $10", "$100", "000 seats", "secret()"])
def test_part_of_a_number_or_a_script_is_no_quote(quote):
    markup = "<p>With 25% off it costs $100.50 for 1,000 seats.</p><script>secret()</script>"
    assert not article(markup).locate(quote)


def test_whole_words_are_preferred_and_parts_of_words_are_marked():
    both = article("<p>You cannot export.</p><p>You can import.</p>").locate("you can")
    assert [match.sentence for match in both.matches] == ["You can import."]
    part = article("<p>You cannot export.</p>").locate("you can")
    assert (both.whole_words, part.found, part.whole_words) == (True, True, False)


@pytest.mark.parametrize(
    ("text", "quote", "sentence"),
    [
        (
            "One. Ask Dr. Who, e.g. about v2.1 now. Two.",
            "v2.1",
            "Ask Dr. Who, e.g. about v2.1 now.",
        ),
        ("很快。免费版只保留九十天！之后删除。", "免费版", "免费版只保留九十天！"),
        ("One. Two ends. Three starts. Four.", "ends. Three", "Two ends. Three starts."),
    ],
)
def test_the_sentence_surrounds_the_quote(text, quote, sentence):
    assert only(f"<p>{text}</p>", quote).sentence == sentence


NOTED = (
    "<p>Export is free<sup><a href='#fn1'>1</a></sup> for all.<sup><a href='#fn2'>2</a></sup>"
    " Import is too.</p><ol><li id='fn1'>Once a month.</li><li id='fn2'>Except guests.</li></ol>"
)


@pytest.mark.parametrize("quote", ["free for all", "free1 for", "free[^1] for", "free[1] for"])
def test_footnotes_qualify_their_own_sentence(quote):
    assert [note.text for note in only(NOTED, quote).notes] == ["Once a month.", "Except guests."]
    assert only(NOTED, "Import").notes == ()


@pytest.mark.parametrize(
    ("markup", "notes"),
    [
        ("<p>Only £8* now.</p><p>** Other.<br>* First year.</p>", ["* First year."]),
        ("<p>Only £8<sup>1</sup> now.</p><p><sup>1</sup> First year.</p>", ["1 First year."]),
        ("<p>Only £8 a m<sup>2</sup>.</p><p>2 people agree.</p>", []),
        ("<table><caption>Before tax</caption><tr><td>£8<td>£9</table>", ["Before tax"]),
    ],
)
def test_unlinked_marks_and_captions_qualify_too(markup, notes):
    assert [note.text for note in only(markup, "£8").notes] == notes


def test_small_print_in_the_content_counts_as_a_notice():
    location = article(f"<p>{DISCLOSURE}</p><p>Search is quick.</p>").locate("quick")
    assert [notice.text for notice in location.notices] == [DISCLOSURE]


def test_hidden_and_struck_words_are_marked():
    markup = "<p><s>£12</s> £8 <span hidden>£3</span></p>"
    marks = [(m.struck, m.hidden) for m in (only(markup, price) for price in ("£12", "£8", "£3"))]
    assert marks == [(True, False), (False, False), (False, True)]


@pytest.mark.parametrize(
    ("quote", "nearest"), [("keeps notes for 30 days", "for 90 days"), ("serch is quik", "Search")]
)
def test_an_absent_quote_gives_the_nearest_passage(quote, nearest):
    location = locate(quote)
    assert (location.found, location.matches) == (False, ())
    assert nearest in location.nearest.sentence


def test_a_common_quote_is_counted_and_its_list_is_bounded():
    location = article("<p>same</p>" * 100).locate("same")
    assert (location.count, len(location.matches)) == (100, 20)


def test_an_empty_quote_and_a_reloaded_result_are_errors():
    result = article("<p>Words</p>")
    with pytest.raises(ConfigError, match="empty"):
        result.locate(" “” ")
    with pytest.raises(SmallprintError, match="reloaded"):
        Result.from_json(result.to_json()).locate("Words")


@pytest.fixture
def run(tmp_path, capsys):
    def run(*words, markup=PAGE, flags=("--scope", "//article", "--exclude", "//aside")):
        (tmp_path / "page.html").write_text(markup, "utf-8")
        return main(["locate", str(tmp_path / "page.html"), *words, *flags]), *capsys.readouterr()

    return run


def test_the_command_prints_the_place_and_what_qualifies_it(run):
    assert run("plan keeps") == (
        0,
        "found:       The free plan keeps notes for 90 days.\n"
        "fate:        content\n"
        f"xpath:       {ARTICLE}\n"
        f"tail of:     {ARTICLE}/aside\n\n"
        f"disclosure:  {DISCLOSURE}\n",
        "",
    )


def test_the_command_fails_on_an_absent_quote(run):
    status, output, messages = run("keeps notes for ever", "--json")
    answer = json.loads(output)
    assert (status, answer["found"]) == (1, False)
    assert answer["nearest"]["sentence"] == "The free plan keeps notes for 90 days."
    assert "not in this snapshot" in messages


def test_the_command_finds_a_quote_on_a_held_page_and_says_so(run):
    status, output, messages = run("quick", flags=["--scope", "//nothing"])
    assert status == 3
    assert "omitted (held)" in output
    assert "held for review" in messages


def test_page_text_cannot_steer_the_terminal(run):
    markup = page("<article>Price \x1b[2J\u202e here</article>")
    _, output, _ = run("price", markup=markup, flags=["--scope", "//article"])
    assert "here" in output
    assert not {"\x1b", "\u202e"} & set(output)


OFFER = page(
    "<article><p>Pay $50 a month† and get a gift card‡</p><p>† With AutoPay.</p>"
    f"<p>‡ Expires in May.</p></article><footer><p>{DISCLOSURE}</p></footer>"
)


def test_a_quote_has_its_own_caveats_apart_from_the_pages():
    location = smallprint.locate(OFFER, "gift card", scope="//article")
    [match] = location.matches
    assert [(caveat.mark, caveat.text) for caveat in match.caveats] == [("‡", "Expires in May.")]
    assert [note.text for note in match.notes] == ["‡ Expires in May."]
    assert [notice.text for notice in location.notices] == [DISCLOSURE]


def test_the_command_says_how_a_caveat_is_tied(run):
    _, output, _ = run("$50", markup=OFFER, flags=["--scope", "//article"])
    assert "caveat:      With AutoPay. (marked †)\n\ndisclosure:" in output


@pytest.mark.parametrize("gap", ["…", " ... ", " […] ", "……", " . . . "])
def test_a_shortened_quote_gives_the_whole_passage(gap):
    location = locate(f"The free plan{gap}90 days.")
    assert location.shortened
    assert [match.text for match in location.matches] == ["The free plan keeps notes for 90 days."]


@pytest.mark.parametrize("quote", ["90 days … free plan", "free plan … 30 days", "plan … 0 days"])
def test_the_parts_of_a_shortened_quote_stand_whole_and_in_order(quote):
    assert not locate(quote)


def test_an_ellipsis_stands_for_a_passage_and_not_a_page():
    markup = f"<p>Tea is free.</p>{'<p>Words in between.</p>' * 200}<p>Cake is dear.</p>"
    assert not article(markup).locate("Tea is … dear")
    assert not article("<p>Wait… then go.</p>").locate("Wait… then").shortened


def test_a_price_is_found_as_our_output_spells_it():
    assert only("<p>Now <span>$13</span><sup>27</sup> each</p>", "$13.27 each").fate == "content"


def test_the_command_searches_a_folder(tmp_path, capsys):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "offer.html").write_text(OFFER, "utf-8")
    (tmp_path / "other.html").write_text(PAGE, "utf-8")
    (tmp_path / "empty.html").write_text("", "utf-8")
    assert main(["locate", str(tmp_path), "gift card"]) == 0
    output, messages = capsys.readouterr()
    assert output.startswith("page:        old/offer.html\nfound:") and "other" not in output
    assert "empty.html: not searched" in messages and "in 1 of 2 pages" in messages
    assert main(["locate", str(tmp_path), "gift horse", "--json"]) == 1
    answer = json.loads(capsys.readouterr().out)
    assert (answer["found"], answer["searched"], answer["pages"]) == (False, 2, [])
    assert main(["locate", str(tmp_path), "gift", "--url", "https://site.example/"]) == 2


@pytest.mark.parametrize(
    ("markup", "sentence"),
    [
        ("Rated IP68<sup><a href=#n>2</a></sup> now.<p id=n>2 Fresh water.", "Rated IP68² now."),
        ("Rated for 10<sup>4</sup> cycles.", "Rated for 10⁴ cycles."),
        ("Rated 防水IP68<sup>2</sup>。", "Rated 防水IP68²。"),
        ("Rated at $13<sup>27</sup> each.", "Rated at $13.27 each."),
        ("<b style=display:flex><i>Rated 4</i><i>12 votes</i></b>", "Rated 4 12 votes"),
    ],
)
def test_figures_that_the_page_sets_apart_do_not_fuse(markup, sentence):
    assert only(f"<p>{markup}</p>", "Rated").sentence == sentence
