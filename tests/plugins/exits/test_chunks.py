"""The `chunks` exit: a budget that always holds, and chunks that stand on their own."""

import json
import re
from itertools import count

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import smallprint
from pages import article, page, rendered
from smallprint import Config, ConfigError, Pipeline, Result

BUDGET = 400


def chunks(markup, max_bytes=BUDGET, after="", **options):
    options = {"chunks": {"max_bytes": max_bytes, **options}}
    pipeline = Pipeline(Config.load().override(scope="//article", options=options))
    output = pipeline.run(page(f"<article>{markup}</article>{after}")).render("chunks")
    records = [json.loads(line) for line in output.splitlines()]
    assert max(len(record["text"].encode()) for record in records) <= max_bytes
    return records


def texts(markup, **options):
    return [chunk["text"] for chunk in chunks(markup, **options)]


def words(number, stem="w"):
    return " ".join(f"{stem}{index}" for index in range(number))


def shown(parts):
    return "".join("".join(rendered(part).text_content().split()) for part in parts)


def test_sections_become_chunks_with_their_heading_path_and_locators():
    markup = "<h1>Guide</h1><h2>Price</h2><p>a</p><h3>Team</h3><div>b</div>c<h2>Speed</h2><p>d</p>"
    records = chunks(markup, min_bytes=0)
    assert [(chunk["headings"], chunk["text"]) for chunk in records] == [
        (["Guide", "Price"], "# Guide\n\n## Price\n\na"),
        (["Guide", "Price", "Team"], "### Team\n\nb\n\nc"),
        (["Guide", "Speed"], "## Speed\n\nd"),
    ]
    root = "/html/body/article"
    assert records[1]["locators"][1:] == [
        {"xpath": f"{root}/div", "tail_of": None},
        {"xpath": root, "tail_of": f"{root}/div"},
    ]
    assert [(chunk["index"], chunk["count"]) for chunk in records] == [(0, 3), (1, 3), (2, 3)]
    assert len(chunks(markup, heading_level=2, min_bytes=0)) == 2
    assert len(chunks(markup, heading_level=0, min_bytes=0)) == 1


def test_every_chunk_has_the_notices_and_the_hash():
    notice = "We may earn a commission if you buy through our links."
    records = chunks(f"<p>{words(300)}</p>", after=f"<footer><p>{notice}</p></footer>")
    assert len(records) > 2
    for chunk in records:
        assert [(n["kind"], n["text"]) for n in chunk["notices"]] == [("disclosure", notice)]
        assert re.fullmatch("[0-9a-f]{64}", chunk["sha256"])
        assert (chunk["schema_version"], chunk["status"]) == (1, "needs_review")


@pytest.mark.parametrize("level", [0, 6])
def test_a_heading_is_never_left_at_the_end_of_a_chunk(level):
    parts = texts(f"<p>{words(90)}</p><h2>Next</h2><p>{words(300)}</p>", heading_level=level)
    assert parts[1].startswith("## Next\n\nw0 w1")


@pytest.mark.parametrize(
    ("sentence", "stop"), [("The free plan keeps notes. ", "."), ("免费版只保留九十天。", "。")]
)
def test_a_long_paragraph_splits_between_sentences(sentence, stop):
    parts = texts(f"<p>{sentence * 100}</p>")
    assert all(part.endswith(stop) for part in parts)
    assert all(len(part.encode()) > 0.8 * BUDGET for part in parts[:-1])
    assert shown(parts) == sentence.replace(" ", "") * 100


@pytest.mark.parametrize(
    "markup",
    [
        f"<p>{'字' * 1000}</p>",
        f"<p>{'x' * 2000}</p>",
        f"<p>{'*[]_`' * 300}</p>",
        f"<p>{'💾' * 500}</p>",
        f"<p><b><a href='/x'>{words(300)}</a></b></p>",
        f"<h2>{words(300)}</h2>",
        f"<pre>{'`' * 30}{'y' * 2000}</pre>",
        f"<ul><li>{words(300)}</li></ul>",
        f"{'<blockquote><ul><li>' * 20}{words(300)}",
    ],
    ids=lambda markup: markup[:12],
)
def test_one_giant_block_is_split_and_nothing_is_lost(markup):
    assert shown(texts(markup)) == "".join(article(markup).text.split())


def test_an_address_longer_than_the_budget_is_written_out():
    address = f"https://site.example/{'a' * 1000}"
    assert shown(texts(f"<p><a href='{address}'>Terms</a></p>")) == f"Terms({address})"


def test_split_code_is_fenced_in_every_chunk():
    lines = [f"    line_{index} = {index}" for index in range(100)]
    code = "\n".join(lines)
    parts = [part.split("\n") for part in texts(f"<pre class='language-python'>{code}</pre>")]
    assert {(part[0], part[-1]) for part in parts} == {("```python", "```")}
    assert [line for part in parts for line in part[1:-1]] == lines


def test_a_split_list_keeps_its_numbers():
    parts = texts(f"<ol start=5>{'<li>An item of the list</li>' * 60}</ol>")
    assert len(parts) > 1
    assert re.findall(r"(?m)^\d+", "\n".join(parts)) == [str(number) for number in range(5, 65)]


HEAD = "<caption>Prices before tax</caption><tr><th>Plan</th><th>Price</th><th>Terms</th></tr>"


def test_a_split_table_repeats_its_header_and_caption():
    rows = "".join(f"<tr><td>p{n}</td><td>£{n}</td><td>yearly</td></tr>" for n in range(80))
    parts = texts(f"<table>{HEAD}{rows}</table>")
    assert len(parts) > 2
    assert all(part.startswith("Prices before tax\n\n| Plan | Price | Terms |\n") for part in parts)
    assert re.findall(r"\| p(\d+) ", "".join(parts)) == [str(n) for n in range(80)]


def test_a_cell_that_spans_rows_stands_in_every_part():
    rows = "<tr><td>£1</td><td>yearly, paid in advance</td></tr>" * 39
    table = f"<table>{HEAD}<tr><td rowspan=40>Team</td><td>£0</td><td>-</td></tr>{rows}</table>"
    assert "| Team | £1 |" in texts(table)[-1]


def test_a_giant_row_goes_by_columns_under_its_name():
    row = f"<tr><td>Team</td><td>£8</td><td>{words(300)}</td></tr>"
    first, *rest = texts(f"<table>{HEAD}{row}</table>")
    assert first == "Prices before tax\n\n| Plan | Price |\n| --- | --- |\n| Team | £8 |"
    assert all("| Plan | Terms |\n| --- | --- |\n| Team | w" in part for part in rest)
    assert re.findall(r"w\d+", "".join(rest)) == words(300).split()


def noted(note):
    mark = "<sup><a href='#fn1'>1</a></sup>"
    filler = f"<p>{words(80)}</p>"
    return f"<p>Free.{mark}</p>{filler * 2}<p>Again.{mark}</p><ol><li id='fn1'>{note}</li></ol>"


def test_a_footnote_travels_with_each_of_its_references():
    records = chunks(noted("For a year."))
    referring = [chunk for chunk in records if "[^1]" in chunk["text"]]
    assert len(referring) == 2 < len(records) + 1
    for chunk in referring:
        assert chunk["text"].endswith("\n\n[^1]: For a year.")
        assert [note["text"] for note in chunk["footnotes"]] == ["For a year."]


def test_a_footnote_too_long_for_the_text_follows_it_and_travels_beside_it():
    note = words(200, "n")
    records = chunks(noted(note))
    assert records[0]["footnotes"][0]["text"] == records[-1]["footnotes"][0]["text"] == note
    assert records[1]["text"].startswith("[^1]: n0 n1")
    assert re.findall(r"n\d+", "".join(chunk["text"] for chunk in records)) == note.split()


WRAPPERS = [
    *("<p>{}</p>", "<h2>{}</h2>", "<pre>{}</pre>", "<blockquote>{}</blockquote>", "<b>{}</b>"),
    *("<ol><li>{}</li><li>{}</li></ol>", "<dl><dt>{}</dt><dd>{}</dd></dl>", "{}<br>{}", "{}<hr>{}"),
    "<details><summary>{}</summary>{}</details>",
    "<figure>{}<figcaption>{}</figcaption></figure>",
    "<table><caption>{}</caption><tr><th>{}</th><th>{}</th></tr><tr><td>{}</td><td>{}</td></tr></table>",
    "<p>{}<sup><a href='#fn@'>1</a></sup></p><ol><li id='fn@'>{}</li></ol>",
    "<a href='/a/long/address/of/some/page/or/other'>{}</a>",
]
MARKUP = st.recursive(
    st.sampled_from([1, 3, 12, 60]).map(lambda size: "¤ " * size),
    lambda inner: st.sampled_from(WRAPPERS).flatmap(
        lambda wrapper: st.tuples(*[inner] * wrapper.count("{}")).map(lambda p: wrapper.format(*p))
    ),
    max_leaves=12,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(MARKUP, min_size=1, max_size=3), st.sampled_from([200, 350]))
def test_any_content_fits_and_the_chunks_hold_all_of_it(parts, max_bytes):
    numbers, ids = count(), count()
    markup = re.sub("¤", lambda _: f"w{next(numbers)}z", "".join(parts))
    markup = re.sub("@", lambda _: str(next(ids) // 2), markup)
    together = re.sub(r"[^wz0-9]", "", "".join(texts(markup, max_bytes=max_bytes)))
    assert [w for w in re.findall(r"w\d+z", article(markup).text) if w not in together] == []


def test_a_reloaded_result_gives_the_same_chunks():
    result = article(noted("For a year."))
    assert Result.from_json(result.to_json()).render("chunks") == result.render("chunks")


def test_a_held_page_gives_one_chunk_that_says_so():
    chunk = json.loads(
        smallprint.extract(page("<p>Words</p>"), profile="reference").render("chunks")
    )
    assert chunk["held"]
    assert chunk["text"].startswith("Held for review")


def test_a_budget_too_small_to_hold_is_refused():
    with pytest.raises(ConfigError, match="max_bytes"):
        chunks("<p>Words</p>", max_bytes=10)


def test_a_small_section_joins_its_own_subsection_or_else_the_chunk_before():
    body = f"<p>{words(75)}</p>"
    markup = (
        f"<h1>Guide</h1><h2>Speed</h2>{body}<h3>Aside</h3><p>Brief.</p>"
        f"<h2>Price</h2><p>Low.</p><h3>Team</h3>{body}<h2>Empty</h2><h2>Help</h2>{body}"
    )
    records = chunks(markup, max_bytes=2000)
    assert [(c["headings"], re.findall(r"#+ (\w+)", c["text"])) for c in records] == [
        (["Guide", "Speed"], ["Guide", "Speed", "Aside"]),
        (["Guide", "Price"], ["Price", "Team"]),
        (["Guide"], ["Empty", "Help"]),
    ]


FILLER = f"<p>{words(90)}</p>"
SPONSORED = "This review was sponsored by Acme."


def caveats_by_chunk(records):
    return [[caveat["text"] for caveat in chunk["caveats"]] for chunk in records]


def test_a_chunk_has_the_caveats_of_its_own_claims_and_the_disclosures():
    records = chunks(
        f"<p>Fibre costs $30 a month.*</p>{FILLER}<h2>Calls</h2><p>Calls are free.†</p>{FILLER}"
        f"<p>* Then $65 after the first year.</p><p>{SPONSORED}</p>",
        after="<footer><p>† Evenings and weekends only.</p></footer>",
    )
    found = dict(
        zip((chunk["text"][:8] for chunk in records), caveats_by_chunk(records), strict=True)
    )
    assert found["Fibre co"] == ["Then $65 after the first year.", SPONSORED]
    assert found["## Calls"] == ["Evenings and weekends only.", SPONSORED]
    assert caveats_by_chunk(records)[-1] == [SPONSORED]
    [claim] = records[0]["caveats"][0]["claims"]
    assert (claim["text"], claim["tie"]) == ("Fibre costs $30 a month.", "mark")


@pytest.mark.parametrize(
    "markup",
    [
        f"<p>{'Plain words go here. ' * 300}Calls are <b>free</b>.† {'More words here. ' * 60}</p>",
        f"<p>{'这是普通的一句话。' * 99}通话free。†{'这是另外一句话。' * 60}</p>",
        f"<table>{HEAD}{'<tr><td>a</td><td>£1</td><td>yearly</td></tr>' * 40}"
        "<tr><td>b</td><td>free†</td><td>yearly</td></tr></table>",
        f"<ul>{'<li>An item of the list</li>' * 40}<li><span>Calls are free†</span></li></ul>",
    ],
    ids=["paragraph", "chinese", "table", "list"],
)
def test_only_the_part_of_a_split_block_that_makes_the_claim_has_its_caveat(markup):
    records = chunks(markup, after="<footer><p>† Evenings and weekends only.</p></footer>")
    assert len(records) > 2
    assert [bool(chunk["caveats"]) for chunk in records] == ["free" in c["text"] for c in records]


def test_a_claim_in_a_heading_is_made_by_every_chunk_under_it():
    markup = f"<h2>Free calls†</h2>{FILLER * 3}<h2>Help</h2>{FILLER}"
    records = chunks(markup, after="<footer><p>† Evenings and weekends only.</p></footer>")
    assert [bool(chunk["caveats"]) for chunk in records] == [True, True, True, False]


def test_ids_follow_the_snapshot_and_its_url():
    raw = page(f"<article>{FILLER * 20}</article>")

    def ids(raw, url=None):
        output = smallprint.extract(raw, url, scope="//article").render("chunks")
        return [json.loads(line)["id"] for line in output.splitlines()]

    assert (
        ids(raw) == ids(raw) == [c.id for c in smallprint.extract(raw, scope="//article").chunks()]
    )
    together = ids(raw) + ids(raw + " ") + ids(raw, "https://site.example/")
    assert len(set(together)) == len(together) > 6


def test_the_date_is_given_and_the_notices_can_be_left_out():
    dated = "<time itemprop=datePublished datetime=2024-03-05>5 March 2024</time><p>Words</p>"
    [chunk] = chunks(dated, after=f"<footer><p>{SPONSORED}</p></footer>", notices=False)
    assert "notices" not in chunk
    assert (chunk["date"], caveats_by_chunk([chunk])) == ("2024-03-05", [[SPONSORED]])


def test_addresses_can_be_left_out():
    markup = (
        "<p>See <a href='https://a.example/t'>the <b>terms</b></a>.</p>"
        "<ul><li><a href='https://a.example/'><img src='https://a.example/1.png'></a></li></ul>"
        "<table><tr><th><img src='https://a.example/2.png'></th><th>Plan</th></tr>"
        "<tr><td><img src='https://a.example/3.png' alt=Logo></td><td>Team</td></tr></table>"
    )
    assert texts(markup, link_addresses=False) == [
        "See the **terms**.\n\n|  | Plan |\n| --- | --- |\n| \\[Image: Logo\\] | Team |"
    ]


def test_the_size_can_be_counted_in_tokens():
    parts = article(f"<p>{words(500)}</p>").chunks(
        max_tokens=50, count_tokens=lambda text: len(text.split())
    )
    assert [len(chunk.text.split()) for chunk in parts] == [50] * 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_tokens": 50}, "go together"),
        ({"max_tokens": 5, "count_tokens": len}, "at least 32"),
        ({"max_tokens": 50, "count_tokens": str.split}, "as an int"),
        ({"max_tokens": 50, "count_tokens": len, "max_bytes": 500}, "not both"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(ConfigError, match=message):
        article("<p>Words</p>").chunks(**options)


def test_a_model_sees_the_headings_and_caveats_as_text_and_no_notice_is_lost():
    markup = (
        f"<article><h1>Fibre</h1>{FILLER}<p>Now <s>$40</s> $30 a month for all.*</p></article>"
        "<footer><p>* Then $65 &lt;b&gt;after&lt;/b&gt; a year.</p>"
        "<p>Text is available under the CC BY-SA 4.0 licence.</p></footer>"
    )
    result = smallprint.extract(page(markup), scope="//article")
    _, offer, *notices = result.chunks(max_bytes=370)
    assert offer.text_with_caveats.startswith("# Fibre\n\nNow ~~")
    shown = rendered(offer.text_with_caveats)
    assert (
        shown.text_content()
        .strip()
        .endswith("* Then $65 <b>after</b> a year. (About: “Now $40 $30 a month for all.”)")
    )
    assert [node.text for node in shown.iter("del")] == ["$40", "$40"]
    assert "CC BY-SA" in "".join(chunk.text for chunk in notices)
    assert len(result.chunks(max_bytes=370, notices=False)) == 2


def test_what_every_chunk_repeats_counts_against_the_limit():
    body = "".join(f"<h2>Plan {n}</h2><p>{words(70)} <sup>{n}</sup></p>" for n in range(1, 60))
    notes = "".join(
        f"<p><sup>{n}</sup> Offer {n} is for new customers only.</p>" for n in range(1, 60)
    )
    raw = page(f"<article>{body}</article><footer>{notes}</footer>")
    config = Config.load().override(scope="//article", limits={"repeated_characters": 100_000})
    with pytest.raises(smallprint.LimitError, match=r"repeated_characters.*--no-notices"):
        Pipeline(config).run(raw).render("chunks")
    lean = Pipeline(config.override(options={"chunks": {"notices": False}}))
    assert lean.run(raw).render("chunks").count("new customers only") == 59


def test_a_configured_exit_can_make_the_chunks():
    @attrs.frozen
    class Whole:
        def render(self, result):
            return result.text

        def split(self, result, options):
            yield smallprint.Chunk(id="1", text=result.text)

    class Plugin:
        @smallprint.hookimpl
        def smallprint_exits(self):
            return {"whole": Whole}

    def first_chunk(**settings):
        pipeline = Pipeline(Config.load().override(scope="//p", **settings), plugins=[Plugin()])
        return pipeline.run(page("<p><b>Words</b></p>")).chunks()[0].text_with_caveats

    assert (first_chunk(), first_chunk(exits=["whole"])) == ("**Words**", "Words")
