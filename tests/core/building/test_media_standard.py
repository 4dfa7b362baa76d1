"""What HTML itself says of a medium, with no markup reader."""

import pytest

from pages import URL, left_out, page
from smallprint import Config, Pipeline, Snapshot
from smallprint.document import Media

S = "https://site.example"


def extract(markup):
    config = Config.load().override(scope="//body", markup_readers=[])
    return Pipeline(config).run(Snapshot.from_bytes(page(f"<p>Look.</p>{markup}"), URL))


def media(markup):
    blocks = extract(markup).document.blocks
    return [(x.kind, x.url, x.label) for x in blocks if isinstance(x, Media)]


@pytest.mark.parametrize(
    ("markup", "kind", "label"),
    [
        ("<img src=/a alt=a title=t>", "image", "a"),
        ("<img src=/a title=t>", "image", ""),
        ("<iframe src=/a alt=a title=t aria-label=l></iframe>", "embed", "t"),
        ("<video aria-label=l><track src=/b><source src=/a></video>", "video", "l"),
        ("<audio src=/a><source src=/b></audio>", "audio", ""),
        ("<object data=/a type=IMAGE/PNG title=t aria-label=l></object>", "image", "l"),
        ("<object data=/a src=/b.png></object>", "embed", ""),
        ("<object data=/a type=application/pdf title=t></object>", "embed", "t"),
    ],
)
def test_an_element_gives_its_own_address_and_label(markup, kind, label):
    assert media(markup) == [(kind, f"{S}/a", label)]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((f"a.{ending}", "image") for ending in ("svg", "png", "JPG", "jpeg", "gif")),
        ("a.svg?v=1?2", "image"),
        ("a.pdf#page=2#top", "embed"),
    ],
)
def test_an_object_with_no_type_is_known_by_its_ending(name, kind):
    assert media(f"<object data='/{name}'></object>") == [(kind, f"{S}/{name}", "")]


def test_an_object_that_is_no_picture_or_document_is_not_shown():
    assert media("<object data=/a.swf></object>") == []


@pytest.mark.parametrize(
    "markup", ["<video></video>", "<object data='' type=image/png></object>", "<amp-img></amp-img>"]
)
def test_an_element_with_no_address_goes_to_the_ledger(markup):
    assert left_out(extract(markup)) == [("no-address", "")]
