"""Drawings that are a label's only values."""

import pytest

from pages import markdown


def group(label, *names):
    logos = "".join(f"<div><span aria-label='{name}'></span></div>" for name in names)
    return markdown(f"<div>{label}<div>{logos}</div></div><p>Ships in a day.</p>")


@pytest.mark.parametrize(
    ("label", "written"), [("<p>Pay by:</p>", "Pay by:"), ("<h2>Replaces</h2>", "Replaces")]
)
def test_logos_are_named_after_their_label(label, written):
    assert f"{written} Acorn, Birch Pay\n" in group(label, "Acorn", "Birch Pay")


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("<p>We like these.</p>", ("Acorn", "Birch")),
        ("<h2>Gallery</h2>", ("Slide 1", "Slide 2")),
        ("<h2>Contents</h2>", ("Open list", "Close list")),
        ("<h2>Gallery</h2>", ("Acorn",)),
    ],
)
def test_other_drawings_stay_unnamed(label, names):
    assert names[0] not in group(label, *names)
