"""What a medium takes from the media around it and from the pictures saved with the page."""

import pytest

from pages import URL, article, codes, left_out, page
from smallprint import Config, Pipeline, Snapshot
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
