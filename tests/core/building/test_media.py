"""The one chain that chooses a medium's address, and the media that show nothing."""

import pytest

from pages import URL, article, left_out, markdown, page
from smallprint import Config, Decisions, LimitError, Limits, Pipeline, Snapshot, Verdict
from smallprint.document import Math, Media, Text

S = "https://site.example"
PNG = "data:image/png;base64,AAEC"
PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


def media(markup, url=URL):
    blocks = article(f"<p>Look.</p>{markup}", url).document.blocks
    return [block for block in blocks if isinstance(block, Media)]


def addresses(markup, url=URL):
    return [medium.url and medium.url.removeprefix(S) for medium in media(markup, url)]


@pytest.mark.parametrize(
    ("markup", "address"),
    [
        ("<img src=' a '>", "/notes/a"),
        ("<img src=/a data-src=/b>", "/b"),
        ("<img src=/a data-original=b.png>", "/notes/b.png"),
        ("<img src=/a data-lazy=true>", "/a"),
        ("<img src=/a data-src>", "/a"),
        ("<img src=/a srcset='/b 2x'>", "/a"),
        ("<img data-src=/spacer.gif src=/a>", "/a"),
        ("<img data-src=http://localhost/b src=/a>", "/a"),
        (f"<img data-src='{PNG}' src=/spacer.gif srcset=/a>", "/a"),
        ("<img data-src=http://localhost/b src=/grey-sofa.gif>", "/grey-sofa.gif"),
        ("<img src=/grey-sofa.gif>", "/grey-sofa.gif"),
        ("<img src=/blank.gif data-src-desktop=/a>", "/a"),
        ("<img srcset='/a 90w, /b 100w, /c 20w'>", "/b"),
        ("<img srcset='/a, /b 1.5x'>", "/b"),
        ("<img srcset='/a 0.5x, /b'>", "/b"),
        ("<img srcset='/a 900h, /b 2x'>", "/b"),
        ("<img srcset='/a 90h 200w, /b 100w'>", "/a"),
        ("<img srcset='/a 3.0.1x, /b 3ax, /X 2x'>", "/X"),
        ("<img data-srcset='http://localhost/a 2x, /b 1x' srcset=/c>", "/c"),
        ("<img srcset='/a,'>", "/a"),
        ("<img srcset=', /a 0.5x, ,'>", "/a"),
        ("<picture><source><source srcset=/a><source><img></picture>", "/a"),
        ("<picture><source srcset=/a><img src=''></picture>", "/a"),
        ("<audio><source src=/a></audio><video></video>", "/a"),
        ("<picture><source srcset=/a><img src=/b></picture>", "/b"),
        ("<video><track src=/a.vtt><source src=/a></video>", "/a"),
        ("<video></video><div><source src=/a></div><img src=/b>", "/b"),
    ],
)
def test_a_real_picture_beats_a_placeholder(markup, address):
    assert addresses(markup) == [address]


@pytest.mark.parametrize(
    "attribute",
    """data-src data-lazy-src data-original data-actualsrc data-lazy data-orig-src data-echo
    data-lazyload data-original-src nitro-lazy-src zoomfile file data-srcset
    data-lazy-srcset""".split(),
)
def test_where_lazy_loaders_keep_the_address(attribute):
    assert addresses(f"<img src=/spacer.gif {attribute}=/a>") == ["/a"]


@pytest.mark.parametrize(
    "name",
    """placeholder.svg blank.png transparent.webp pixel.jpg 1x1.jpeg lazy.gif loading-2.gif
    loader.gif grey.gif gray.gif none.gif?v=2""".split(),
)
def test_the_names_of_placeholders(name):
    assert addresses(f"<img src='/{name}' srcset=/a>") == ["/a"]


def test_without_a_base_an_address_stays_as_written():
    written = ["../a", "//b.example/a", "https://b.example/a", "//localhost/a", "javascript:a"]
    markup = "".join(f"<img src='{address}' alt=x>" for address in written)
    assert addresses(markup, None) == [*written[:3], None, None]


@pytest.mark.parametrize(
    ("markup", "found"),
    [
        ("<img src=/spacer.gif> <noscript><img src=/a></noscript>", ["/a"]),
        ("<img><noscript><img srcset='/a 1x, /b 2x'></noscript>", ["/b"]),
        ("<img src=/a><noscript><img src=/b></noscript>", ["/a"]),
        ("<img src=/a><img src=/b><noscript><img src=/c></noscript>", ["/a", "/b"]),
        ("<img src=/a><br><noscript><img src=/b></noscript>", ["/a"]),
        ("<noscript><img src=/a><img src=/b></noscript>", ["/a", "/b"]),
    ],
)
def test_a_lazy_image_and_its_noscript_copy_are_one_picture(markup, found):
    assert addresses(markup) == found


@pytest.mark.parametrize(
    ("markup", "filler", "most", "near", "far"),
    [
        ("<video>{}<source src=/a></video>", "<i></i>", 19, ["/a"], []),
        ("<img src=/a>{}<noscript><img src=/b></noscript>", "<br>", 5, ["/a"], ["/a", "/b"]),
        ("<img src=/a><noscript>{}<img src=/b></noscript>", "<i>", 3, ["/a"], ["/a", "/b"]),
    ],
)
def test_the_search_for_a_source_or_a_copy_is_bounded(markup, filler, most, near, far):
    assert addresses(markup.format(filler * most)) == near
    assert addresses(markup.format(filler * (most + 1))) == far


def test_only_the_last_200_characters_of_an_address_can_name_a_placeholder():
    named, buried = ("/" + "spacer.gif?".ljust(length, "x") for length in (200, 201))
    assert addresses(f"<img src='{named}' srcset=/a>") == ["/a"]
    assert addresses(f"<img src='{buried}' srcset=/a>") == [buried]


def test_each_remote_picture_repeats_the_base():
    def extract(markup):
        limits = Limits(repeated_characters=2 * len(URL))
        config = Config.load().override(scope="//body", limits=limits)
        return Pipeline(config).run(Snapshot.from_bytes(page(f"Look.{markup}"), URL))

    assert not extract(f"<img src=/a><img src='{PNG}'>" * 2).held
    with pytest.raises(LimitError):
        extract("<img src=/a>" * 3)


def test_without_a_base_nothing_is_repeated():
    config = Config.load().override(scope="//body", limits=Limits(repeated_characters=1))
    assert Pipeline(config).run(page("<img src=/a>")).render() == "![](/a)\n"


def test_words_between_two_pictures_make_them_two():
    output = article("<img src=/a>Some words<noscript><img src=/b></noscript>").render("markdown")
    assert output == f"![]({S}/a)Some words![]({S}/b)\n"


@pytest.mark.parametrize(
    ("markup", "label"),
    [
        ("<img src=/a alt=' a\nb' title=t>", "a b"),
        ("<img src=/a title=t>", ""),
        ("<iframe src=/a title=t aria-label=l alt=a></iframe>", "t"),
        ("<video src=/a title='' aria-label=l></video>", "l"),
        ("<img src=/a alt=a><noscript><img src=/a alt=b></noscript>", "a"),
        ("<img src=/a><noscript><img src=/a alt=b></noscript>", "b"),
        ("<img src=/a><noscript><img src=/a></noscript>", ""),
    ],
)
def test_labels(markup, label):
    assert [medium.label for medium in media(markup)] == [label]


def test_a_picture_keeps_its_locator_and_any_link_that_leads_elsewhere():
    assert media("<a href=/b><img src=/a></a><a href=/c><img src=/c></a>") == [
        Media("image", f"{S}/a", link=f"{S}/b", xpath="/html/body/article/a[1]/img"),
        Media("image", f"{S}/c", xpath="/html/body/article/a[2]/img"),
    ]


@pytest.mark.parametrize(
    ("attributes", "inline"),
    [
        ("class=emoji alt=a title=t", Text("a")),
        ("src=/images/emoji/a.png title=' t '", Text("t")),
        *(
            (f"class='x {name}' alt=a", Text("a"))
            for name in "wp-smiley smilie smiley emoticon twemoji".split()
        ),
        *(
            (f"src=/{folder}/a.png alt=a", Text("a"))
            for folder in "twemoji smilies smiley emoticons".split()
        ),
        ("class=latex alt=a", Math("a")),
        *(
            (f"class='x {name} y' alt=a", Math("a"))
            for name in "tex math equation mwe-math-fallback-image-inline".split()
        ),
        ("eeimg=1 alt=a", Math("a")),
    ],
)
def test_emoji_are_text_and_formulas_are_math(attributes, inline):
    assert article(f"<img {attributes}>").document.blocks[0].inlines == (inline,)


@pytest.mark.parametrize(
    "markup",
    [
        "<img src=/a class=latex>",
        "<img src=/a srcset=/emoji/a.png alt=a>",
        "<video src=/a class=emoji></video>",
        "<img src=/a width=1 height=10>",
        "<img data-src=/a width=1 height=1>",
    ],
)
def test_what_only_resembles_an_emoji_a_formula_or_a_pixel_is_media(markup):
    assert addresses(markup) == ["/a"]


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("<img src=/a width=0 height=1>", "tracking-pixel"),
        ("<img src=/a width=1px height=0px>", "tracking-pixel"),
        ("<img src=/a class=emoji>", "decoration"),
        ("<img srcset=,>", "no-address"),
        ("<div data-video-id=1></div>", "no-address"),
        (f"<img src='{PIXEL}'>", "no-address"),
        ("<iframe src=about:blank></iframe>", "no-address"),
        (f"<iframe src='{PNG}'></iframe>", "no-address"),
    ],
)
def test_media_that_show_nothing_go_to_the_ledger(markup, reason):
    result = article(f"<p>Look.</p>{markup}")
    assert (result.render("text"), left_out(result)) == ("Look.\n", [(reason, "")])
    assert result.review == ()


def test_the_copy_of_a_lazy_image_goes_to_the_ledger():
    result = article("<p>Look.</p><img src=/a><noscript><img src=/a alt=b></noscript>")
    assert left_out(result) == [("duplicate-image", "b")]


@pytest.mark.parametrize(
    ("address", "why"),
    [(PNG, "is embedded in the page"), ("http://nas/a", "has a private or unusable address")],
)
def test_the_review_says_why_an_address_is_withheld(address, why):
    (item,) = article(f"<p>Look.</p><img src='{address}'>").review
    assert (item.code, item.xpath) == ("media-withheld", "/html/body/article/img")
    assert item.message == f"This image {why}, so only its description is shown."


@pytest.mark.parametrize(
    ("attributes", "kept"),
    [
        (f"src='{PNG}'", (None, "image/png", b"\0\1\2")),
        (f"data-src=/spacer.gif src='{PNG}'", (None, "image/png", b"\0\1\2")),
        (f"data-src='data:image/png;base64,A' src='{PNG}'", (None, "image/png", b"\0\1\2")),
        (f"data-src=/a src='{PNG}'", (f"{S}/a", None, None)),
        ("src='data:image/png,W\nX\tY&#13;Z'", (None, "image/png", b"WXYZ")),
        ("src='data:text/html,a'", (None, None, None)),
    ],
)
def test_an_embedded_image_keeps_its_bytes_unless_it_is_a_preview(attributes, kept):
    (image,) = media(f"<img alt=a {attributes}>")
    assert (image.url, image.media_type, image.data) == kept


@pytest.mark.parametrize(
    ("start", "length", "kept"),
    [
        ("data:image/gif,", 199, False),
        ("data:image/gif,", 200, True),
        ("data:image/svg+xml,", 399, False),
        ("data:image/svg+xml,", 400, True),
    ],
)
def test_a_tiny_gif_or_svg_only_holds_a_place(start, length, kept):
    assert len(media(f"<img src='{start.ljust(length, 'a')}'>")) == kept


@pytest.mark.parametrize(
    ("saved_as", "written", "url"), [(f"{S}/a", "/a", f"{S}/a"), ("cid:a", "cid:a", None)]
)
def test_an_image_saved_with_the_page_is_found_by_either_address(saved_as, written, url):
    source = page(f"<p>Look.</p><img src='{written}'>").encode()
    snapshot = Snapshot(source, URL, images={saved_as: ("image/png", b"png")})
    image = Pipeline(Config.load().override(scope="//body")).run(snapshot).document.blocks[1]
    assert (image.url, image.media_type, image.data) == (url, "image/png", b"png")


def test_a_saved_picture_is_found_by_any_candidate_of_a_relative_source_set():
    source = page("<p>Look.</p><picture><source srcset='/a 1x, /b 2x'><img></picture>").encode()
    snapshot = Snapshot(source, URL, images={f"{S}/a": ("image/png", b"png")})
    image = Pipeline(Config.load().override(scope="//body")).run(snapshot).document.blocks[1]
    assert (image.url, image.data) == (f"{S}/b", b"png")


def test_a_saved_picture_needs_no_public_host():
    source = page("<p>Look.</p><img src=/a>").encode()
    snapshot = Snapshot(source, "http://nas/", images={"http://nas/a": ("image/png", b"png")})
    image = Pipeline(Config.load().override(scope="//body")).run(snapshot).document.blocks[1]
    assert (image.url, image.data) == (None, b"png")


def test_singlefile_keeps_a_picture_that_is_used_twice_in_its_style_sheet():
    canvas = "data:image/svg+xml,<svg/>"
    image = f"<img src='{canvas}' style='background-image:var(--sf-img-{{}})!important'><p>a</p>"
    sheet = f'<style>:root{{--sf-img-1: url("{PNG}")}}</style>'
    found = media(sheet + image.format(1) + image.format(2) + image.format(1))
    assert [(medium.media_type, medium.data) for medium in found] == [("image/png", b"\0\1\2")] * 2


def test_each_use_of_a_shared_picture_counts_against_the_limit():
    def extract(uses):
        config = Config.load().override(scope="//body", limits=Limits(repeated_characters=len(PNG)))
        body = f"<style>--sf-img-1:url({PNG})</style>a" + "<img style=var(--sf-img-1)>" * uses
        return Pipeline(config).run(Snapshot.from_bytes(page(body), URL))

    assert not extract(1).held
    with pytest.raises(LimitError):
        extract(2)


@pytest.mark.parametrize(
    ("first", "between", "second", "count"),
    [
        ("src=/a", "", "src=/a", 1),
        ("src=/a.jpg", "", "src=/a-300x200.jpg", 1),
        ("src='/a.jpg?w=1&id=2'", "", "src='/a.jpg?id=2&w=9'", 1),
        ("src='/a.jpg?id=1'", "", "src='/a.jpg?id=2'", 2),
        ("src=/a.jpg alt=x", "Words", "src=/a.jpg alt=x", 1),
        ("src=/a.jpg alt=x", "Words", "src=/a.jpg", 1),
        ("src=/a.jpg alt=x", "Words", "src=/a.jpg alt=y", 2),
        ("src='/a.jpg?u=b?c'", "Words", "src='/a.jpg?u=b?c'", 1),
        (f"src='{PNG}'", "", f"src='{PNG}'", 2),
        ("src=/a.png", "Words", "src=/a.png width=200", 1),
        ("src=/a.png", "Words", "src=/a.png width=199", 2),
        ("src=/a.png", "", "src=/a.png width=49", 2),
        ("src='/a.png?v=1'", "", "src='/a.png?v=2'", 1),
        ("src='/a?v=1'", "", "src='/a?v=2'", 2),
        ("src=/star.png", "", "src=/star.png", 2),
    ],
)
def test_a_picture_is_shown_once_unless_it_may_be_an_icon(first, between, second, count):
    markup = f"<p><img {first}></p><p>{between}</p><p><img {second}></p>"
    assert len(media(markup)) == count
    assert left_out(article(f"<p>Look.</p>{markup}")) == (
        [] if count == 2 else [("duplicate-image", "x" if "alt" in second else "")]
    )


@pytest.mark.parametrize("markup", ["<p>{0}{0}{0}</p>", "<p>{0} a {0} b {0}</p>"])
def test_stars_and_pictures_in_a_sentence_all_count(markup):
    assert article(markup.format("<img src=/a.jpg>")).render().count("a.jpg") == 3


def test_a_strip_that_scrolls_for_ever_shows_each_picture_once():
    assert addresses("<img src=/a><img src=/b><img src=/c>" * 2) == ["/a", "/b", "/c"]


PHOTO = "<p><img src=/a.jpg></p>"
LAZY = "<p><img src=/spacer.gif><noscript><img src=/a.jpg></noscript></p>"


@pytest.mark.parametrize(
    ("first", "second", "removed", "shown"),
    [
        (PHOTO, PHOTO, "//p[2]", []),
        (PHOTO, PHOTO, "//p[4]", ["/a.jpg"]),
        (LAZY, PHOTO, "//p[2]", []),
        (LAZY, "", "//p[2]/img", []),
        (LAZY.replace("a.jpg", "a.png"), "", "//p[2]/img", []),
        (LAZY.replace("spacer.gif", "c.jpg"), PHOTO.replace("a.jpg", "c.jpg"), "//p[2]", []),
    ],
)
def test_nothing_takes_the_place_of_a_picture_that_a_reviewer_removed(
    first, second, removed, shown
):
    source = page(f"<p>a</p>{first}<p>b</p>{second}<p><img src=/b></p>")
    snapshot = Snapshot.from_bytes(source.encode(), URL)
    removal = Verdict(action="remove", xpath=removed, text="")
    decisions = Decisions(sha256=snapshot.sha256, parser="lxml", reviewer="A", decisions=(removal,))
    result = Pipeline(Config.load().override(scope="//body")).run(snapshot, decisions=decisions)
    urls = [block.url for block in result.document.blocks if isinstance(block, Media)]
    assert urls == [S + address for address in (*shown, "/b")]


VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"


@pytest.mark.parametrize(
    ("markup", "link"),
    [
        ("<img src=https://i.ytimg.com/vi/abcdefghijk/0.jpg>", VIDEO),
        ("<img src=/a data-youtube-id=abcdefghijk>", VIDEO),
        ("<p data-video-id=abcdefghijk><a href=#><i><img src=/a></i></a></p>", VIDEO),
        ("<p data-video-id=abcdefghijk><i><i><i><img src=/a></i></i></i></p>", None),
        ("<p data-video-id=abcdefghijk><a href=/b><img src=/a></a></p>", f"{S}/b"),
        ("<p data-vimeo-id=12345678><img src=/a></p>", "https://vimeo.com/12345678"),
        ("<p data-video-id=12345678901><img src=/a></p>", None),
        ("<p id=abcdefghijk data-video-id=1><img src=/a></p>", None),
        ("<p data-video-id=films/1 data-video-url=none><img src=/a></p>", None),
        ("<p data-video-url=/film.mp4><img src=/a></p>", f"{S}/film.mp4"),
        ("<p data-video-url=http://localhost/a><img src=/a></p>", None),
    ],
)
def test_a_thumbnail_links_to_its_video(markup, link):
    assert [medium.link for medium in media(markup)] == [link]


def test_a_picture_after_the_end_of_a_player_is_no_thumbnail():
    source = "<html data-video-id=abcdefghijk><body>a</body></html><img src=/a>"
    result = Pipeline(Config.load().override(scope="//img")).run(source)
    assert result.render() == "![](/a)\n"


@pytest.mark.parametrize(
    ("markup", "label"),
    [
        ("<lite-youtube videoid=abcdefghijk playlabel=' a  b'></lite-youtube>", "a b"),
        *(
            (f"<div data-youtube-id=abcdefghijk {name}=a></div>", "a")
            for name in ("title", "aria-label", "data-title")
        ),
        ("<button data-video-id=abcdefghijk></button>", ""),
    ],
)
def test_an_empty_player_is_its_video(markup, label):
    assert [(m.kind, m.url, m.label) for m in media(markup)] == [("embed", VIDEO, label)]


def test_a_player_that_holds_its_video_adds_no_second():
    assert addresses("<div data-video-id=abcdefghijk><iframe src=/a></iframe></div>") == ["/a"]
    result = article("Look.<div data-video-id=abcdefghijk><iframe src=/a></iframe></div>")
    assert left_out(result) == [("no-address", "")]


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ("<a data-draft-type=link-card data-text=List href=/a></a>", f"\n\n[List]({S}/a)"),
        ("<a data-draft-type=link-card data-text=List href=/a>Own</a>", f"\n\n[Own]({S}/a)"),
        ("<a data-draft-type=link-card data-text=List href=/a> </a>", f"\n\n[List]({S}/a)"),
        ("<a data-draft-type=link-card data-text=List></a>", ""),
        ("<div data-draft-type=x data-text=List href=/a></div>", ""),
    ],
)
def test_an_empty_link_card_keeps_its_address(markup, written):
    assert article(f"<p>Look.</p>{markup}").render() == f"Look.{written}\n"


def test_a_link_card_with_no_title_shows_its_address():
    assert article("See <a data-draft-type=link-card href=/a></a>").text == f"See {S}/a"


def test_an_amp_image_is_a_picture():
    assert addresses("<amp-img src=/a></amp-img>") == ["/a"]


def test_a_transparent_picture_gives_only_its_description():
    assert media("<img src=/img/spacer.gif>") == []
    assert [(m.url, m.label) for m in media("<img src=/blank.png alt=Spade>")] == [(None, "Spade")]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<object type=image/svg+xml data=/p>No SVG.</object>", "![](https://site.example/p)"),
        ("<object data=/a.svg title=A><img src=/b></object>", "![A](https://site.example/a.svg)"),
        ("<embed src=/a.svg>", "![](https://site.example/a.svg)"),
        ("<object data=/a.pdf title=Act></object>", "[Act](https://site.example/a.pdf)"),
    ],
)
def test_a_figure_in_an_object_keeps_its_address(markup, shown):
    figure = f"<figure>{markup}<figcaption>Flow</figcaption></figure>"
    assert markdown(figure) == f"{shown}\n\n*Flow*"


def test_a_file_s_name_does_not_stand_for_a_missing_picture():
    result = article("<p>Look.</p><a href=/jug><img alt=IMG_5511.JPG></a>")
    assert (result.render("text"), left_out(result)) == (
        "Look.\n",
        [("no-address", "IMG_5511.JPG")],
    )
