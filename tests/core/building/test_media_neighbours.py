"""What a medium takes from the media around it and from the pictures saved with the page."""

import pytest

from pages import URL, article, codes, left_out, page, paragraphs_alone
from smallprint import Config, Decisions, Pipeline, Snapshot, Verdict
from smallprint.document import Media

S = "https://site.example"
PNG = "data:image/png;base64,AAEC"


def media(result):
    return [block for block in result.document.blocks if isinstance(block, Media)]


def look(markup, url=URL, **options):
    return article(f"<p>Look.</p>{markup}", url, **options)


@pytest.mark.parametrize(
    "markup",
    [
        "<p><img src=/a.jpg id=x></p><p>Words</p><p><img src=/a.jpg></p>",
        "<p><img src=/a.jpg id=x><noscript><img src=/b.jpg></noscript></p>",
    ],
)
def test_no_copy_takes_the_place_of_an_excluded_picture(markup):
    result = look(markup, exclude=["//img[@id='x']"])
    assert left_out(result) == [("confirmed-xpath", ""), ("duplicate-image", "")]


@pytest.mark.parametrize(
    "markup",
    [
        "<img src=/a.jpg><p>Words</p><p><img src=/a.jpg></p>",
        "<img src=/b.jpg><p><noscript><img src=/a.jpg></noscript>Words</p>",
    ],
)
def test_a_copy_stays_if_the_scope_leaves_out_the_first(markup):
    assert "![](/a.jpg)" in paragraphs_alone(markup).render()


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("<img src=/b width=1 height=1>", "tracking-pixel"),
        ("<img src=/b><noscript><img src=/c></noscript>", "duplicate-image"),
        ("<img src=/a.jpg>", "duplicate-image"),
    ],
)
def test_a_keep_of_a_whole_section_brings_back_no_pixel_or_copy(markup, reason):
    source = page(f"<div><p>Look.</p><p><img src=/a.jpg></p><p>{markup}</p></div>")
    snapshot = Snapshot.from_bytes(source, URL)
    keep = Verdict(action="keep", xpath="//div", text="Look.")
    decisions = Decisions(sha256=snapshot.sha256, parser="lxml", reviewer="A", decisions=(keep,))
    result = Pipeline(Config.load().override(scope="//body")).run(snapshot, decisions=decisions)
    assert left_out(result) == [(reason, "")]


@pytest.mark.parametrize(
    ("markup", "addresses"),
    [
        ("<video src=/a></video><noscript><img src=/b></noscript>", ["/a", "/b"]),
        ("<img src=/a><noscript><iframe src=/b></iframe><p>{}</p></noscript>", ["/a", "/b"]),
        (
            "<img src=/a><noscript><img src=/b.jpg></noscript><p>a</p><img src=/b.jpg>",
            ["/a", "/b.jpg"],
        ),
    ],
)
def test_a_noscript_copy_pairs_only_two_pictures(markup, addresses):
    result = article(markup.format("The kettle boils a litre in three minutes. " * 20))
    assert [medium.url.removeprefix(S) for medium in media(result)] == addresses


def test_a_pixel_does_not_take_the_words_inside_it():
    result = look("<amp-img src=/a width=1 height=1>Words</amp-img>")
    assert (result.render(), left_out(result)) == ("Look.\n\nWords\n", [("tracking-pixel", "")])


def test_a_picture_with_no_address_is_left_out_by_its_markup():
    result = look("<img>")
    assert [(x.xpath, x.component) for x in result.omitted] == [("/html/body/article/img", "core")]
    assert [piece.by_markup for piece in result.evidence.pieces] == [False, True]


def test_an_empty_player_between_two_pictures_is_its_video():
    result = look("<img src=/a><div data-vimeo-id=12345678></div><img src=/b>")
    urls = [f"{S}/a", "https://vimeo.com/12345678", f"{S}/b"]
    assert [medium.url for medium in media(result)] == urls


def test_a_video_does_not_take_the_source_of_the_one_before():
    result = look("<video><source src=/a></video><video></video>")
    assert left_out(result) == [("no-address", "")]


def test_a_smaller_candidate_stands_in_for_one_that_cannot_be_shown():
    (image,) = media(look("<img alt=a srcset='http://localhost/a 2x, /b 1x'>"))
    assert image.url == "https://site.example/b"


def test_an_embedded_picture_replaces_a_placeholder():
    result = look(f"<img data-src=/loading.gif src='{PNG}'>")
    assert [(image.url, image.data) for image in media(result)] == [(None, b"\0\1\2")]
    assert codes(result) == ["media-withheld"]


@pytest.mark.parametrize(("written", "saved_as", "url"), [("a", "a", URL), ("a\nb", "ab", None)])
def test_a_saved_picture_is_found_by_its_address_as_written_or_as_shown(written, saved_as, url):
    source = page(f"<p>Look.</p><img src='{written}'>").encode()
    snapshot = Snapshot(source, url, images={saved_as: ("image/png", b"png")})
    (image,) = media(Pipeline(Config.load().override(scope="//body")).run(snapshot))
    assert image.data == b"png"


@pytest.mark.parametrize("attribute", ["data-src-desktop", "data-lazy-src-mobile"])
def test_an_address_for_one_width_of_screen_is_used(attribute):
    assert [image.url for image in media(look(f"<img {attribute}=/a>"))] == [f"{S}/a"]
