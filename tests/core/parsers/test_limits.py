"""Past a limit a page is refused by name, with either parser. Below it, every exit works."""

import random
import tracemalloc

import pytest

from benchmarks.scaling import SENTENCE, repeated
from pages import URL
from smallprint import Config, LimitError, Limits, Pipeline, Snapshot
from smallprint.cli import main
from smallprint.parsers import _lexbor_tree, _markup
from smallprint.parsers._cost_estimate import risky_prefixes
from smallprint.parsers._markup import check_markup

EXITS = "markdown obsidian notion text json chunks review prompt audit links".split()
either_parser = pytest.mark.parametrize("parser", ["lxml", "selectolax"])


def run(raw, parser, **limits):
    config = Config.load().override(parser=parser, scope="//body", limits=Limits(**limits))
    return Pipeline(config).run(raw)


def wide(count, value="1"):
    return repeated(f" a@={value}", "<p", ">x")(count)


HEAD = "<html><head></head><body>"
# The limit's value, the largest page that fits it, and the smallest that does not.
EDGES = {
    "input_bytes": (100, "<p>" + "x" * 97, "<p>" + "x" * 98),
    "depth": (12, "<div>" * 10 + "x", "<div>" * 11 + "x"),
    "nodes": (13, HEAD + "<p>x" * 10, HEAD + "<p>x" * 11),
    "attributes": (20, wide(5) * 4, wide(5) * 4 + wide(1)),
    "element_attributes": (20, wide(20, "'>'"), wide(21, "'>'")),
    "table_cells": (
        6,
        "<table><tr><th>a<th>b" + "<tr><td>c<td>d" * 2,
        "<table>" + "<tr><th>a<th>b" * 4,
    ),
}


@either_parser
@pytest.mark.parametrize("name", EDGES)
def test_each_limit_is_exact_and_named(name, parser):
    limit, fits, too_large = EDGES[name]
    assert not run(fits, parser, **{name: limit}).held
    with pytest.raises(LimitError, match=rf"over {limit} .*\(limits\.{name}\)"):
        run(too_large, parser, **{name: limit})


def test_the_command_reads_limits_from_the_configuration(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "smallprint.toml").write_text("[limits]\ndepth = 5\n")
    (tmp_path / "a.html").write_text("<div>" * 9 + "x")
    assert main(["a.html"]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert "a.html" in err
    assert "limits.depth" in err


@pytest.fixture
def lengths_parsed(monkeypatch):
    lengths, parse = [], _lexbor_tree._parse

    def recording(text, **options):
        lengths.append(len(text))
        return parse(text, **options)

    monkeypatch.setattr(_lexbor_tree, "_parse", recording)
    return lengths


NESTING = [
    *["<div>", "<div/>", "<b>", "<ul><li>", "<table><tr><td>", "<template>", "<li><dd>", "<rt>"],
    *[
        "<div title='></div>'>",
        "<div><!--</div>-->",
        "<div><style></div></style>",
        "<span><div></span>",
    ],
    *["<svg><style>", "<b><div></b>", "<form><div></form>", "<DIV></span>", "<svg><path>"],
]


@pytest.mark.parametrize("unit", NESTING)
def test_lexbor_never_sees_most_of_a_deeply_nested_page(unit, lengths_parsed):
    with pytest.raises(LimitError, match=r"limits\.depth"):
        run(unit * 20_000, "selectolax", depth=200)
    assert max(lengths_parsed) < 1000 * len(unit)


@pytest.mark.parametrize("block", ["<p>x", "<p>x</p>", "<li>x", "<div>x</div>"])
@pytest.mark.parametrize("holder", ["", "<noscript>", "<template>"])
def test_lexbor_never_copies_formatting_tags_without_bound(holder, block, lengths_parsed):
    raw = holder + repeated("<b id=@>", "<div><li><p>", "</div>")(100) + block * 10_000
    with pytest.raises(LimitError, match=r"limits\.nodes"):
        run(raw, "selectolax", nodes=15_000)
    assert max(lengths_parsed) < len(raw) / 10


def test_lexbor_never_copies_a_long_attribute_without_bound(lengths_parsed):
    raw = f"<p><a href='{'x' * 10_000}'>" + "<p>x" * 10_000
    with pytest.raises(LimitError, match=r"limits\.repeated_characters"):
        run(raw, "selectolax", repeated_characters=1_000_000, nodes=20_000)
    assert max(lengths_parsed) < len(raw) / 3


LONG = "x" * 1000
REPEATS = {
    "a link over blocks": f"<a href=/{LONG}>" + "<p>x" * 200,
    "a link over styles": f"<a href=/{LONG}>" + "<b>x</b>y" * 100,
    "a link over pictures": f"<a href=/{LONG}>" + "<img src=a.png>" * 200,
    "a base under links": f"<base href=/{LONG}/>" + "<a href=a>x</a>" * 200,
    "a base under pictures": f"<base href=/{LONG}/>" + "<img src=a.png>" * 200,
    "nested links": "<a href=a><marquee>" * 200 + LONG,
}


@either_parser
@pytest.mark.parametrize("raw", REPEATS.values(), ids=REPEATS)
def test_what_is_written_once_and_given_often_is_counted(raw, parser):
    snapshot = Snapshot.from_bytes(raw, URL)
    assert not run(snapshot, parser).held
    with pytest.raises(LimitError, match=r"limits\.repeated_characters"):
        run(snapshot, parser, repeated_characters=100_000)


def test_long_tag_names_do_not_make_long_locators():
    parsed = Pipeline().parse(f"<{'a' * 60}>" * 90 + "<p>One<p>Two<!--c-->")
    for node in parsed.root.descendants():
        assert len(node.xpath) < 700
        assert parsed.xpath(node.xpath) == [node]


def test_attributes_spread_over_body_tags_are_refused_unparsed(lengths_parsed):
    with pytest.raises(LimitError, match=r"limits\.element_attributes"):
        run(repeated("<body a@></body>")(3000), "selectolax")
    assert lengths_parsed == []


def test_the_estimate_misses_no_pattern_that_passes_a_limit():
    names = (
        "div p li dd td tr table b a nobr svg math select option template form button h1".split()
    )
    tokens = [*(f"<{n}>" for n in names), *(f"</{n}>" for n in names), "<i id=@>", "<path/>", "x"]
    rng, refused = random.Random(0), 0
    for _ in range(400):
        raw = repeated("".join(rng.choices(tokens, k=rng.randint(1, 5))))(150)
        try:
            _lexbor_tree.build_tree(raw, Limits(depth=100, nodes=5000))
        except LimitError:
            refused += 1
            assert next(risky_prefixes(raw, Limits(depth=10, nodes=1000)), None), raw[:60]
    assert refused > 100


SLOPPY = {
    "paragraphs": "<p>Line @",
    "items": "<li>Line @",
    "cells": "<table><tr><td><font color=#@>Line<td><a href=/@>x</table>",
    "lists": "<div><ul><li>Line @<li><b>x</ul></div>",
    "spans": "<div><span>Line @</div>",
    "icons": "<p>Line<svg><image href=@ /><title>x</title></svg>",
    "scripts": "<p>Line<script>for (i = 0; i<b && i<n; i++) write('<div>')</script>",
}


@either_parser
@pytest.mark.parametrize("unit", SLOPPY.values(), ids=SLOPPY)
def test_sloppy_markup_is_not_refused(unit, parser):
    config = Config.load().override(parser=parser, limits=Limits(depth=20))
    assert Pipeline(config).parse(repeated(unit)(3000)).root.text.count("Line") == 3000


@pytest.mark.parametrize(
    "holder", ["<script>@</script>", "<!--@-->", "<textarea>@</textarea>", '<p title="@">']
)
def test_words_that_only_look_like_attributes_do_not_count(holder):
    words = "a<b " + "word " * 50
    limits = Limits(element_attributes=10, attributes=10)
    check_markup(holder.replace("@", words), limits)
    with pytest.raises(LimitError):
        check_markup(holder.replace("@", "") + words, limits)


def test_stray_end_tags_count_towards_the_nodes():
    with pytest.raises(LimitError, match=r"limits\.nodes"):
        check_markup("<p>x" + "</i>" * 300, Limits(nodes=100))


@either_parser
def test_a_huge_span_is_cut_to_the_table(parser):
    result = run("<table><tr><th>a<th>b<tr><td colspan=1000000 rowspan=1000000>c</table>", parser)
    assert result.text.split() == ["a", "b", "c"]
    assert len(result.render("markdown")) < 100


@either_parser
@pytest.mark.parametrize(
    "rows", ["<tr><td colspan=1000 rowspan=0>c" * 200, "<th>a" * 1100 + "<tr><td>b" * 1100]
)
def test_spans_and_ragged_rows_count_as_cells(rows, parser):
    with pytest.raises(LimitError, match=r"limits\.table_cells"):
        run(f"<table><tr><th>a<th>b{rows}</table>", parser)


DEEP = [
    *["<div>", "<blockquote>", "<ul><li>", "<dl><dd>", "<details>", "<figure>", "<b><i>", "<q>"],
    *["<table><tbody><tr><th>a<th>b<tr><td>c<td>", "<math><mfrac>", "<ruby>", "<pre><span>"],
]


@either_parser
@pytest.mark.parametrize("unit", DEEP)
def test_nothing_recurses_just_under_the_depth_limit(unit, parser):
    levels = min(unit.count("<"), 4)
    raw = unit * (1990 // levels) + "Innermost"
    result = run(raw, parser)
    outputs = {name: result.render(name) for name in EXITS}
    assert "Innermost" in outputs["markdown"]


def peak_per_byte(raw):
    """The most memory that Python holds while extracting, once all it needs is loaded."""
    pipeline = Pipeline(Config.load().override(scope="//main"))
    pipeline.run(raw)
    tracemalloc.start()
    try:
        pipeline.run(raw)
        return tracemalloc.get_traced_memory()[1] / len(raw)
    finally:
        tracemalloc.stop()


def test_an_embedded_picture_takes_a_few_times_its_size():
    raw = f"<main><p>Look.<img src='data:image/png;base64,{'A' * 1_000_000}'></main>"
    assert peak_per_byte(raw) < 8


def test_text_outside_the_content_takes_a_few_times_its_size():
    assert peak_per_byte("<main>Look.</main>" + f"<p>{SENTENCE * 15}</p>" * 1_000) < 10


def test_line_breaks_in_an_embedded_picture_are_no_part_of_it():
    result = run("<img alt=a src='data:image/bmp,X\ta\nb&#13;c'>", "lxml")
    assert result.document.blocks[0].data == b"Xabc"


def test_the_quick_look_misses_no_tag_with_too_many_attributes():
    pieces = [
        " a",
        " b=c",
        ' d=">"',
        " e = '>'",
        "/f",
        '"',
        "'",
        "=",
        "<p",
        ">",
        "<!--",
        "</p",
        "x",
    ]
    chance, refused = random.Random(7), 0
    for _ in range(4000):
        text = "".join(chance.choices(pieces, k=chance.randrange(60)))
        try:
            _markup._check_each_element(text, Limits(element_attributes=6))
        except LimitError:
            refused += 1
            assert _markup._may_have_too_many(text, 6), text
    assert refused > 500
    assert not _markup._may_have_too_many('<p class="a">Tea &amp; cake</p>' * 1000, 2000)
