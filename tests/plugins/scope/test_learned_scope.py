"""The trained selector, on pages of our own with a site's worth of clutter around them."""

from itertools import pairwise

import numpy as np
import pytest

import smallprint
from pages import URL, codes, page
from smallprint import Pipeline
from smallprint_scope.learned._choice import choose_scope
from smallprint_scope.learned._selection import Prediction

PROSE = [
    "The allotment society met on Thursday to settle who looks after the shared water tank, which"
    " has leaked since the frost in February and now empties itself within a week.",
    "Members heard that a new liner would cost about as much as three years of rent, and that the"
    " council, which owns the land, has no money set aside for repairs of this kind.",
    "After an hour of talk it was agreed that every plot will pay an equal share, and that anyone"
    " who gives a Saturday to the work can have that share taken off next year's bill.",
    "The secretary will order the liner once half of the money is in, and hopes to have the tank"
    " filled again before the first of the beans need watering in May.",
]
CHINESE = [
    "本周四，社区菜园的成员开会讨论了公用水箱的维修问题。水箱自二月霜冻以来一直漏水，如今不到一周就会流干。",
    "会上有人介绍，更换内衬的费用大约相当于三年的租金，而土地所有方表示，今年没有用于此类维修的预算。",
    "经过一个小时的讨论，大家同意由各地块平均分摊费用，参加周六义务劳动的成员可以抵扣明年的租金。",
]
TITLE = "Growers agree to mend the water tank"
TOPICS = "News Sport Weather Culture Travel Money Health Science Letters Puzzles Jobs Shop".split()


def links(label):
    items = "".join(f"<li><a href='/{topic}'>{label.format(topic)}</a></li>" for topic in TOPICS)
    return f"<ul>{items}</ul>"


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def site(content, title=TITLE, after=""):
    return page(
        f"<header class='masthead'><nav>{links('{}')}</nav></header>"
        f"<div class='layout'><div class='post'><h1>{title}</h1>"
        f"<div class='entry-content'>{content}</div></div>{after}"
        f"<div class='sidebar'><h3>Most read</h3>{links('Ten things to know about {} today')}</div>"
        f"</div><footer>{links('More {}')}{links('{} archive')}</footer>",
        head=f"<title>{title} | The Parish Post</title>",
    )


def amid(markup, **options):
    """The result for an article with this markup in its middle."""
    content = paragraphs(PROSE[:2]) + markup + paragraphs(PROSE[2:])
    return smallprint.extract(site(content, **options), URL)


def lines(result):
    return [line for line in result.text.splitlines() if line]


@pytest.mark.parametrize("parser", ["lxml", "selectolax"])
@pytest.mark.parametrize(("title", "texts"), [(TITLE, PROSE), ("菜园成员同意维修水箱", CHINESE)])
def test_an_article_is_its_headline_and_paragraphs(parser, title, texts):
    result = smallprint.extract(site(paragraphs(texts), title), URL, parser=parser)
    assert lines(result) == [title, *texts]
    assert {entry.reason for entry in result.omitted if "Sport" in entry.text} == {"furniture"}
    assert "uncertain-scope" not in codes(result)


@pytest.mark.parametrize("sentence", ["Nobody objected.", "Not on Sundays!", "但不含周日。"])
@pytest.mark.parametrize("form", ["<p>{}</p>", "<div class='x'>{}</div>", "{}"])
def test_a_short_sentence_in_the_middle_of_prose_stays(form, sentence):
    assert sentence in lines(amid(form.format(sentence)))


def test_a_linked_advertisement_goes_and_the_text_after_it_stays():
    advert = "<div class='ad'><a href='https://ads.example/'>Sheds, half price today</a></div>"
    result = amid(advert + "The offer excludes corner plots.")
    assert "Sheds" not in result.text
    assert "The offer excludes corner plots." in lines(result)


def test_a_table_and_a_list_are_whole():
    table = "<table><tr><th>Plot<th>Share<tr><td>1<td>£40<tr><td><a href='/2'>2</a><td>–</table>"
    items = f"<ul><li>{PROSE[0][:90]}<li><a href='/tank'>Tank</a><li>{PROSE[1][:90]}</ul>"
    shown = amid(table + items).render("markdown")
    assert "| 1 | £40 |\n| [2](https://site.example/2) | – |" in shown
    assert "\n- [Tank](https://site.example/tank)\n" in shown


def test_code_and_a_heading_stay_with_their_section():
    shown = amid("<h2>Sums</h2><p>The treasurer worked it out like this:</p><pre>x = 1</pre>")
    assert "## Sums\n\nThe treasurer worked it out like this:\n\n```\nx = 1\n```" in shown.render()


def test_a_card_keeps_the_title_of_its_excerpt():
    cards = "".join(
        f"<div class='card'><h3><a href='/{n}'>Report {n}</a></h3><p>{text}</p></div>"
        for n, text in enumerate(PROSE)
    )
    assert lines(smallprint.extract(site(cards), URL))[1:3] == ["Report 0", PROSE[0]]


@pytest.mark.parametrize("heading", ["Sources", "References:", "参考资料"])
def test_a_list_of_sources_stays(heading):
    sources = "<ul><li><a href='https://a.example/'>Minutes</a><li><a href='/rent'>Rents</a></ul>"
    result = smallprint.extract(site(f"{paragraphs(PROSE)}<h2>{heading}</h2>{sources}"), URL)
    assert lines(result)[-3:] == [heading, "Minutes", "Rents"]


def test_pictures_in_the_flow_stay_and_those_of_furniture_go():
    result = amid(
        "<p><img src='/tank.jpg' alt='The tank'></p>"
        "<div class='share-tools'><img src='/icon.png' alt='An icon'></div>"
    )
    assert "![The tank](https://site.example/tank.jpg)" in result.render("markdown")
    assert ("furniture", "An icon") in [(entry.reason, entry.text) for entry in result.omitted]


def test_a_reference_brings_its_footnote_from_outside_the_content():
    result = amid(
        "<p>The tank holds a thousand litres.<sup><a href='#fn1'>1</a></sup></p>",
        after="<div class='widget'><ol><li id='fn1'>When level.</li></ol></div>",
    )
    assert "[^1]: When level." in result.render("markdown")


def test_a_passage_written_for_two_widths_of_screen_is_given_once():
    copy = PROSE[0].replace("Thursday", "Monday")
    result = amid(f"<p class='wide'>{copy}</p><p class='narrow'>{copy}</p>")
    assert lines(result).count(copy) == 1


@pytest.mark.parametrize(
    "body", ["Closed.", "<nav><a href='/'>Home</a></nav>", "<footer>©</footer>", "<h2>?</h2><p>!"]
)
def test_every_page_with_text_gives_content(body):
    result = smallprint.extract(page(body))
    assert not result.held
    assert result.text


class Undecided:
    """A model that leans a little towards the first of two regions."""

    def predict(self, outline, inputs):
        chances = np.full(len(inputs.words), 0.01)
        chances[np.flatnonzero(inputs.words > 20)] = 0.5, 0.5, 0.15, 0.15
        return Prediction(np.array(chances, float), article=1)


def test_a_model_that_is_unsure_names_the_alternative():
    markup = site(paragraphs(PROSE[:2]), after=f"<section>{paragraphs(PROSE[2:])}</section>")
    [doubt] = choose_scope(Pipeline().parse(markup), Undecided()).review
    assert (doubt.code, doubt.xpath) == ("uncertain-scope", "/html/body/div/section")
    assert f"among them: {PROSE[2][:80]}…" in doubt.message


def headed(header, head="", title=TITLE):
    """The result for an article whose `h1` is replaced by this markup."""
    markup = site(paragraphs(PROSE), title).replace(f"<h1>{title}</h1>", header.format(title))
    return smallprint.extract(markup.replace("</head>", f"{head}</head>"), URL)


SUBTITLE = "Every plot will pay an equal share"


@pytest.mark.parametrize(
    ("header", "head"),
    [
        ("<h1>{}</h1><div class='standfirst'>%s</div>", ""),
        ("<hgroup><h1>{}</h1><h2>%s</h2></hgroup>", ""),
        ("<h1>{}</h1><div>%s</div>", f"<meta name='description' content='{SUBTITLE}'>"),
    ],
)
def test_the_subtitle_stays(header, head):
    assert lines(headed(header % SUBTITLE, head))[:3] == [TITLE, SUBTITLE, PROSE[0]]


@pytest.mark.parametrize("title", [TITLE, "菜园成员同意维修公用水箱"])
def test_a_headline_in_a_plain_block_stays(title):
    assert lines(headed("<div class='t'>{}</div>", title=title)) == [title, *PROSE]


def test_a_headline_is_given_once():
    result = headed("<div class='sticky'>{0}</div><h1>{0}</h1><p>{0}</p>")
    assert result.text.count(TITLE) == 1


def test_the_lead_picture_stays_with_its_caption():
    shown = headed(
        "<h1>{}</h1><div><img src='/logo.png'></div><div class='meta'>3 May</div>"
        "<figure><img src='/tank.jpg' width='800'><figcaption>Photo: A. Reed</figcaption></figure>"
    ).render("markdown")
    assert "/tank.jpg" in shown and "Photo: A. Reed" in shown


@pytest.mark.parametrize(("old", "new"), [("$45.00", "$39.50"), ("1.245,00 €", "1.139,50 €")])
def test_a_product_keeps_its_price_and_the_struck_one(old, new):
    units = new.strip("$ €")[:-3].replace(".", "")
    result = headed(
        f"<h1>{{}}</h1><div class='buy'><div><s>{old}</s></div><div>{new}</div></div>",
        f'<script type="application/ld+json">{{"offers": {{"price": "{units}.50"}}}}</script>',
        title="Steel watering can",
    )
    assert lines(result)[:3] == ["Steel watering can", f"~~{old}~~", new]


def test_each_pricing_card_keeps_its_price():
    cards = "".join(
        f"<div><h3>{name}</h3><div>£{price}</div><p>{text}</p></div>"
        for name, price, text in [("Half plot", 20, PROSE[0][:99]), ("Full", 35, PROSE[1][:99])]
    )
    assert {"£20", "£35"} <= set(lines(amid(cards)))


COOKIES = [
    "We store cookies on your device so that the site can remember your choices and count visits.",
    "Our partners may also set cookies, which they use to show you offers on other sites as well.",
]


def test_a_consent_panel_goes_even_if_it_is_the_longest_text():
    panel = f"<div id='cookie-banner'>{paragraphs(COOKIES * 2)}<button>Accept all</button></div>"
    result = smallprint.extract(page(f"{panel}<main><h1>Closed</h1><p>No water today.</p></main>"))
    assert lines(result) == ["Closed", "No water today."]


def test_a_policy_on_cookies_is_content():
    policy = f"<div class='cookie-notice'>{paragraphs(COOKIES)}</div>"
    assert lines(smallprint.extract(site(policy, "Cookie policy"))) == ["Cookie policy", *COOKIES]


@pytest.mark.parametrize(
    "prompt",
    [
        "<p><a href='/share'>Share this post</a></p>",
        "<div class='box'><p>Sign up for our newsletter!</p></div>",
        "<p>Read also: <a href='/hose'>Council lifts the hosepipe ban after a wet June</a></p>",
        "<p>Lea también: <a href='/agua'>El ayuntamiento levanta la prohibición de regar</a></p>",
        "<p>相关阅读：<a href='/shui'>六月多雨，浇水禁令解除</a></p>",
        "<h3>Mehr zum Thema</h3><p><a href='/wasser'>Die Stadt hebt das Gießverbot auf</a></p>",
    ],
)
def test_a_prompt_or_a_link_to_another_story_goes(prompt):
    assert lines(amid(prompt)) == [TITLE, *PROSE]


@pytest.mark.parametrize(
    "sentence", ["Read more slowly than you think you need to.", "Related: the tank also rusts."]
)
def test_a_sentence_that_begins_like_a_prompt_stays(sentence):
    assert sentence in lines(amid(f"<p>{sentence}</p>"))


def test_the_cutoff_rises_gradually_with_the_clutter():
    """Each further line of clutter costs a few doubtful lines, never all of them."""

    class Graded:
        def predict(self, outline, inputs):
            chances = np.zeros(len(inputs.words))
            chances[:21] = 1, *np.geomspace(0.5, 1e-5, 20)
            return Prediction(np.array(chances, float), article=1)

    def kept(clutter):
        notes = "".join(f"<p>Note {letter}</p>" for letter in "abcdefghijklmnopqrst")
        body = f"<main><p>{PROSE[0]}</p>{notes}</main>{'<p><a href=/>Home</a></p>' * clutter}"
        parsed = Pipeline().parse(page(body))
        scope = choose_scope(parsed, Graded())
        return sum(map(scope.overlaps, parsed.find("p")))

    counts = [kept(clutter) for clutter in range(1, 45)]
    assert (counts[0], counts[-1]) == (21, 1)
    assert all(0 <= more - fewer <= 5 for more, fewer in pairwise(counts))


class Scripted:
    """A model that wants these lines, somewhat, and the paragraphs, for certain."""

    def __init__(self, outline_texts, wanted):
        self.chances = np.array([(t in PROSE) or 0.8 * (t in wanted) for t in outline_texts], float)

    def predict(self, outline, inputs):
        return Prediction(np.array(self.chances, float), article=1)


def chosen(markup, *wanted):
    """The text and the pictures in the scope, given the lines that the model wants."""
    parsed = Pipeline().parse(markup)
    texts = [line for line in parsed.lines if line.text]
    scope = choose_scope(parsed, Scripted([line.text for line in texts], wanted))
    pictures = [image.get("src") for image in parsed.find("img") if scope.overlaps(image)]
    return [line.text for line in texts if scope.overlaps(line)], pictures


def test_a_last_heading_goes_with_what_it_introduced():
    markup = site(f"{paragraphs(PROSE)}<h2>Join in</h2><nav>{links('{} this week')}</nav>")
    assert chosen(markup, "Join in")[0] == [TITLE, *PROSE]


@pytest.mark.parametrize(("heading", "stays"), [("Recently viewed", False), ("Is it free?", True)])
def test_a_label_goes_with_its_section_and_a_question_stays(heading, stays):
    empty = f"<h2>{heading}</h2><div><a href='/a'>Spade</a></div><div>Loading</div>"
    markup = site(f"{paragraphs(PROSE[:2])}{empty}<h2>Costs</h2>{paragraphs(PROSE[2:])}")
    assert (heading in chosen(markup, heading, "Costs")[0]) == stays


def test_a_value_keeps_its_label():
    cards = "".join(
        f"<div class='card'><p>Waterproof</p><p>{answer}</p><p>Weight:</p><p>{weight}</p></div>"
        for answer, weight in [("Yes", "200 g"), ("No", "250 g")]
    )
    parsed = Pipeline().parse(site(paragraphs(PROSE) + cards))
    texts = [line.text for line in parsed.lines if line.text]
    model = Scripted(texts, ["Yes", "No", "200 g", "250 g"])
    model.chances[texts.index("Waterproof")] = 0.8
    scope = choose_scope(parsed, model)
    assert all(map(scope.overlaps, parsed.css(".card p")))


def test_a_table_that_lays_out_the_whole_page_is_not_kept_whole():
    cells = [" | ".join(f"<a href='/{x}'>{x}</a>" for x in TOPICS), *PROSE]
    rows = "".join(f"<tr><td class='{'menu' * (x not in PROSE)}'>{x}" for x in cells)
    assert chosen(page(f"<table>{rows}</table>"))[0] == PROSE


@pytest.mark.parametrize(("tag", "text"), [("h2", "Suppliers"), ("p", "We asked these firms:")])
def test_a_list_of_links_stays_under_the_line_that_announces_it(tag, text):
    firms = "<ul><li><a href='/a'>Acme</a><li><a href='/b'>Brook</a></ul>"
    markup = site(f"{paragraphs(PROSE[:2])}<{tag}>{text}</{tag}>{firms}{paragraphs(PROSE[2:])}")
    assert chosen(markup, text)[0][3:6] == [text, "Acme", "Brook"]
    assert "Acme" not in chosen(markup)[0]


def test_a_quotation_stays_after_the_line_that_announces_it():
    quoted = "<p>Ann said:</p><blockquote><a href='/tank'>The tank</a></blockquote>"
    markup = site(paragraphs(PROSE) + quoted)
    assert chosen(markup, "Ann said:")[0][-2:] == ["Ann said:", "The tank"]


def test_a_doubtful_heading_stays_with_its_section():
    box = "<div><h2>Ingredients</h2><ul><li>Beans<li>Salt</ul></div>"
    parsed = Pipeline().parse(site(box + paragraphs(PROSE)))
    texts = [line.text for line in parsed.lines if line.text]
    model = Scripted(texts, ["Beans", "Salt"])
    model.chances[texts.index("Ingredients")] = 0.1
    scope = choose_scope(parsed, model)
    assert scope.overlaps(parsed.find("h2")[0])


@pytest.mark.parametrize(
    ("picture", "stays"),
    [
        ("<img src='/tank.jpg'>", True),
        ("<a href='/tank-large.jpg'><img src='/tank.jpg'></a>", True),
        ("<a href='/other-story'><img src='/tank.jpg'></a>", False),
        ("<img src='/tank.jpg' width='48'>", False),
        ("<img src='/tank.jpg' class='site-logo'>", False),
    ],
)
def test_a_photograph_before_a_paragraph_stays_without_its_credit(picture, stays):
    box = f"<div>{picture}<div><a href='/reed'>A. Reed</a></div></div>"
    markup = site(paragraphs(PROSE[:2]) + box + paragraphs(PROSE[2:]))
    assert chosen(markup) == ([TITLE, *PROSE], ["/tank.jpg"] if stays else [])


@pytest.mark.parametrize(("name", "stays"), [("photo", True), ("author-bio", False)])
def test_a_lead_picture_that_shares_a_line_with_its_caption_stays(name, stays):
    lead = f"<div class='{name}'><img src='/tank.jpg'><span>The tank in May</span></div>"
    texts, pictures = chosen(site(lead + paragraphs(PROSE)))
    assert ("The tank in May" in texts, pictures == ["/tank.jpg"]) == (stays, stays)


@pytest.mark.parametrize(("tag", "kept"), [("article", 2), ("section", 4)])
def test_a_second_article_goes_and_a_further_section_stays(tag, kept):
    first = f"<article><h1 class='title'>{TITLE}</h1>{paragraphs(PROSE[:2])}</article>"
    second = f"<{tag}><h1 class='title'>Bees swarm early</h1>{paragraphs(PROSE[2:])}</{tag}>"
    markup = page(f"<nav>{links('{}') * 3}</nav>{first}{second}", head=f"<title>{TITLE}</title>")
    assert chosen(markup)[0] == [TITLE, *PROSE[:kept]]


def test_a_forum_icon_between_paragraphs_goes():
    icon = "<div><img src='/images/statusicon/post_old.png'></div>"
    assert chosen(site(paragraphs(PROSE[:2]) + icon + paragraphs(PROSE[2:])))[1] == []


def test_a_small_pages_footer_is_not_its_content():
    main = "<h1>Island passes</h1><p>A pass covers every crossing for a whole month.</p>"
    footer = "<p>We have sailed to the island since 1921.</p><p>Come and work on our boats.</p>"
    result = smallprint.extract(f"<main>{main}</main><footer>{footer}</footer>")
    assert result.text == "Island passes\n\nA pass covers every crossing for a whole month."


def test_a_picture_in_a_button_that_enlarges_it_stays():
    button = "<button><span>View fullsize</span><div><img src='/tank.jpg'></div></button>"
    parts = paragraphs(PROSE[:2]), f"<figure>{button}</figure>", paragraphs(PROSE[2:])
    markup = site("".join(f"<div><div><div>{part}</div></div></div>" for part in parts))
    assert chosen(markup) == ([TITLE, *PROSE], ["/tank.jpg"])
