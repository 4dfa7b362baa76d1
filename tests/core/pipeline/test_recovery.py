"""Text that only JSON or a frame's `srcdoc` holds."""

import html
import json
import unicodedata

import pytest
from lxml import etree

import smallprint
from pages import URL, codes, page, places, rendered
from smallprint import Config, Decisions, Pipeline, Result, Verdict
from smallprint.verification import verify

FIRST = "The ferry leaves the north pier at seven, and calls at both islands before it turns back."
SECOND = "Bicycles travel free on weekdays, but there is room for only twelve of them on the deck."
THIRD = "In a gale the captain may cancel a sailing, and tickets are then good for the next one."
HEADLINE = "Crossing to the islands"
MENU = "<nav><a href='/'>Home</a> <a href='/fares'>Fares</a></nav>"
SHELL = MENU + "<div id=root></div>"
FULL = f"<main><h1>{HEADLINE}</h1><p>{FIRST}</p><p>{SECOND}</p><p>{THIRD}</p></main>"
either_parser = pytest.mark.parametrize("parser", ["lxml", "selectolax"])


def script(value, kind="application/ld+json"):
    source = json.dumps(value).replace("</", "<\\/")
    return f'<script type="{kind}">{source}</script>'


def story(body):
    return script({"@graph": [{"@type": "Article", "headline": HEADLINE, "articleBody": body}]})


def extract(body, head="", **options):
    return smallprint.extract(page(body, f"<title>{HEADLINE}</title>{head}"), URL, **options)


def paragraphs(result):
    return [part for part in result.text.split("\n\n") if part != HEADLINE]


MARKUP = f"<p>{FIRST}</p><p>{SECOND}</p><p>{THIRD}</p>"
POST = {"title": HEADLINE, "content": MARKUP}
RUNS = [
    {"nodeType": "paragraph", "content": [{"value": text[:9]}, {"content": [{"value": text[9:]}]}]}
    for text in (FIRST, SECOND, THIRD)
]
NOISE = {
    "messages": {"text": "Something went wrong on our side, so please try again in a moment."},
    "latest": [{"title": "Winter fares", "text": "Fares fall in winter, when fewer people cross."}],
}
HOLDERS = {
    "plain JSON-LD": story(f"{FIRST}\n{SECOND}\r\n\r\n{THIRD}"),
    "HTML in JSON-LD": story(MARKUP),
    "a JSON script": script({"props": {"post": POST, **NOISE}}, "application/json"),
    "rich text": script({"post": {"title": HEADLINE, "doc": RUNS}, **NOISE}, "application/json"),
    "an assignment": f"<script>var a = 1; window.__STATE__ = {json.dumps(POST)};</script>",
    "JSON.parse": f"<script>state = JSON.parse({json.dumps(json.dumps(POST))})</script>",
    "a stream": f"<script>self.__next_f.push([1,{json.dumps('5:' + json.dumps(POST))}])</script>",
}


@either_parser
@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_a_shell_gives_its_embedded_article_located_and_flagged(holder, parser):
    result = extract(SHELL, holder, parser=parser)
    assert paragraphs(result) == [FIRST, SECOND, THIRD]
    assert places(result, "Bicycles") == {"content": 1}
    [item] = [item for item in result.review if item.code == "recovered-text"]
    assert item.xpath == "/html/head/script"
    tree = etree.HTML(page(SHELL, holder))
    assert tree.xpath(result.document.blocks[-1].xpath) == tree.xpath("//script")
    assert verify(result) == []
    assert Result.from_json(result.to_json()) == result


@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_text_that_the_markup_has_is_not_repeated(holder):
    result = extract(FULL, holder)
    assert paragraphs(result) == [FIRST, SECOND, THIRD]
    assert "recovered-text" not in codes(result)


@pytest.mark.parametrize("body", [f"{FIRST} {SECOND}\n{THIRD}", MARKUP])
def test_the_rest_of_an_article_follows_its_opening(body):
    result = extract(f"<main><h1>{HEADLINE}</h1><p>{FIRST}</p></main>", story(body))
    assert paragraphs(result) == [FIRST, SECOND, THIRD]


def test_an_answer_goes_under_its_question():
    pairs = {"Can I get a refund?": "Only within 14 days of paying.", "Who asks this?": THIRD * 2}
    questions = [{"name": q, "acceptedAnswer": {"text": a}} for q, a in pairs.items()]
    body = f"<main>{f'<p>{FIRST}</p>' * 8}<h2>Can I get a refund?</h2><h2>Contact</h2></main>"
    result = extract(body, script({"@type": "FAQPage", "mainEntity": questions}), scope="//main")
    assert result.text.endswith("refund?\n\nOnly within 14 days of paying.\n\nContact")
    assert places(result, "gale") == {}


@pytest.mark.parametrize(
    ("following", "is_recovered"),
    [(FIRST, True), ("A refund is only given within two weeks of paying for the ticket.", False)],
)
def test_an_answer_is_recovered_unless_the_page_rewords_it(following, is_recovered):
    answer = {"text": "Refunds are given only within 14 days of paying for a ticket."}
    head = script({"name": "Can I get a refund?", "acceptedAnswer": answer})
    result = extract(f"<main><h2>Can I get a refund?</h2><p>{following}</p></main>", head)
    assert ("recovered-text" in codes(result)) == is_recovered


def test_a_recipe_keeps_its_lists():
    steps = [{"@type": "HowToStep", "text": text} for text in (FIRST, SECOND)]
    recipe = {"@type": "Recipe", "recipeIngredient": ["2 eggs"], "recipeInstructions": steps}
    markdown = extract(SHELL, script(recipe), scope="//body").render("markdown")
    assert [item.text_content() for item in rendered(markdown).xpath("//ul/li")] == ["2 eggs"]
    assert [item.text_content() for item in rendered(markdown).xpath("//ol/li")] == [FIRST, SECOND]


@either_parser
def test_a_frames_srcdoc_is_read_in_its_place(parser):
    inner = f"<title>Inner</title><style>p{{display:none}}</style><p>{SECOND}<script>x()</script>"
    frame = f'<iframe srcdoc="{html.escape(inner)}"></iframe>'
    result = extract(f"<main><p>{FIRST}</p>{frame}<p>{THIRD}</p></main>", parser=parser)
    assert paragraphs(result) == [FIRST, SECOND, THIRD]
    assert "[hidden]" not in result.render("markdown")
    assert ("recovered-text", "/html/body/main/iframe") in [
        (i.code, i.xpath) for i in result.review
    ]


@pytest.mark.parametrize(
    "holder",
    [
        script({"@type": "WebPage", "description": FIRST + SECOND}),
        script({"i18n": {"body": FIRST + SECOND + THIRD}}, "application/json"),
        script({"articleBody": 3, "acceptedAnswer": [None], "@type": [{}], "@graph": 1}),
        '<script type="application/ld+json">{"articleBody": "cut</script>',
        '<script type="application/json">' + "[" * 100_000 + "</script>",
    ],
    ids=["a summary", "interface strings", "wrong types", "broken", "deep"],
)
def test_a_shell_with_no_article_is_still_held(holder):
    assert codes(extract("<div id=root></div>", holder))[0] == "script-shell"


@either_parser
def test_characters_that_only_json_can_spell_do_no_harm(parser):
    post = {"title": "\ud800" + HEADLINE, "body": f"{FIRST}\0\ud800 {SECOND}"}
    result = extract(SHELL, script(post, "application/json"), parser=parser)
    assert f"{FIRST}? {SECOND}" in result.text


def test_plain_text_stays_text():
    result = extract(SHELL, story(f"{FIRST} Type <img src=x> or *this*. {SECOND}"))
    assert "Type <img src=x> or *this*." in result.text


def test_recovery_can_be_turned_off_and_reference_has_none():
    raw = page("<div id=root></div>", story(MARKUP))
    assert Pipeline(Config.load().override(recover_text=False)).run(raw).held
    assert smallprint.extract(raw, profile="reference").held


def test_a_reviewer_can_remove_one_recovered_paragraph():
    result = extract(SHELL, story(MARKUP))
    verdict = Verdict(action="remove", xpath=result.document.blocks[-1].xpath, text=THIRD)
    decisions = Decisions(
        sha256=result.source.sha256, parser="lxml", reviewer="R", decisions=(verdict,)
    )
    again = extract(SHELL, story(MARKUP), decisions=decisions)
    assert paragraphs(again) == [FIRST, SECOND]
    assert places(again, "gale") == {"ledger": 1}


def test_the_same_text_in_another_normal_form_is_not_repeated():
    shown = "Die Fähre läuft täglich größere Häfen an, wenn das Wetter es überhaupt zulässt."
    body = f"<main><p>{unicodedata.normalize('NFD', shown)}</p></main>"
    assert places(extract(body, story(f"{shown} {SECOND} {THIRD}")), "Wetter") == {"content": 1}


def test_beside_a_busy_page_only_a_long_article_is_taken_from_its_state():
    busy = "<main>" + "".join(f"<div>Sailing number {n} is on time</div>" for n in range(40))
    long = "".join(f"<p>Stop {n}: {FIRST}</p>" for n in range(20))
    for content, is_taken in ((long, True), (MARKUP, False)):
        result = extract(busy, script({"content": content}, "application/json"))
        assert ("recovered-text" in codes(result)) == is_taken


PRIVATE = "The spare key is under the third flowerpot, and the alarm's code is my birthday. " * 6


@pytest.mark.parametrize(
    "state",
    [
        {"user": {"privateNotes": PRIVATE}, "post": {"body": MARKUP}},
        {"viewer": {"drafts": [{"body": PRIVATE}]}, "post": POST},
        {"queries": [{"email": "a@b.example", "text": PRIVATE}, {"body": MARKUP}]},
        {"scribbles": PRIVATE, "post": {"body": MARKUP}},
        {"greeting": {"text": PRIVATE[:90]}, "post": {"body": MARKUP}},
        {"post": POST | {"editorNotes": PRIVATE, "reminder": PRIVATE}},
        {"name": "Crossing", "diary": {"text": PRIVATE}, "post": POST},
    ],
)
def test_only_the_pages_own_body_is_taken_from_its_state(state):
    result = extract(SHELL, script(state, "application/json"))
    assert paragraphs(result) == [FIRST, SECOND, THIRD]
    assert "flowerpot" not in result.to_json()


def test_only_one_script_gives_a_body():
    scripts = script({"text": PRIVATE}, "application/json") + script(POST, "application/json")
    assert paragraphs(extract(SHELL, scripts)) == [FIRST, SECOND, THIRD]


def test_a_state_with_several_like_bodies_gives_none():
    state = {"feed": [{"body": text * 3} for text in (FIRST, SECOND, THIRD)]}
    assert extract("<div id=root></div>", script(state, "application/json")).held


def test_a_state_is_found_after_many_assignments():
    others = "".join(f'a{number} = {{"b": 1}};' for number in range(50))
    result = extract(SHELL, f"<script>{others} state = {json.dumps(POST)}</script>")
    assert paragraphs(result) == [FIRST, SECOND, THIRD]


def many_texts(holder):
    answers = [f"Only on day {number} of the year." for number in range(130)]
    if holder == "frames":
        body, head = "".join(f'<iframe srcdoc="<p>{text}"></iframe>' for text in answers), ""
    else:
        entries = [
            {"name": f"Sail {n}?", "acceptedAnswer": {"text": a}} for n, a in enumerate(answers)
        ]
        body, head = "".join(f"<h2>{entry['name']}</h2>" for entry in entries), script(entries)
    result = extract(f"<main><p>{FIRST}</p>{body}</main>", head, scope="//main")
    return result, sum(text in result.text for text in answers)


@pytest.mark.parametrize("holder", ["frames", "answers"])
def test_texts_after_the_hundredth_are_recovered(holder):
    result, count = many_texts(holder)
    assert count == 130
    assert "recovery-limit" not in codes(result)


@pytest.mark.parametrize("holder", ["frames", "answers"])
def test_texts_past_the_limit_are_flagged(holder, monkeypatch):
    monkeypatch.setattr("smallprint.pipeline._recovery._MOST_TRIES", 110)
    result, count = many_texts(holder)
    [item] = [item for item in result.review if item.code == "recovery-limit"]
    assert count == 110
    assert "20 were not read" in item.message


def test_a_frame_of_a_few_letters_is_recovered():
    result = extract(
        f'<main><p>{FIRST}</p><iframe srcdoc="Sold out"></iframe></main>', scope="//main"
    )
    assert paragraphs(result) == [FIRST, "Sold out"]


def test_a_videos_play_sign_is_not_recovered():
    frame = '<iframe src="https://video.example/v/1" title="Tides" srcdoc="<span>▶</span>">'
    result = extract(f"<main><p>{FIRST}</p>{frame}</iframe></main>", scope="//main")
    assert "▶" not in result.text
    assert "[Tides](https://video.example/v/1)" in result.render("markdown")


def test_a_closed_dialog_in_a_state_is_not_recovered():
    help_ = {"contentType": "informationModal", "text": "A season ticket needs a photograph too."}
    state = {"title": HEADLINE, "help": help_, "body": f"{FIRST} {SECOND} {THIRD}"}
    result = extract(SHELL + script(state, "application/json"))
    assert FIRST in result.text
    assert "photograph" not in result.text
