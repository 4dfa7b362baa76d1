"""The line labels that the content model is trained on."""

from benchmarks.content import corrections
from benchmarks.content.corrections import Corrected
from smallprint_scope.learned._inputs import KINDS

TEXTS = ["Home", "Spade", "£18", "Also bought", "Rake", "£18", "Contact", "Terms"]
LABELS = Corrected.of("product", TEXTS, "-++---??")


def test_labels_are_stored_without_their_text_and_read_back(tmp_path):
    corrections.save({"shops/spade": LABELS}, tmp_path / "labels.txt")
    assert corrections.load(tmp_path / "labels.txt") == {"shops/spade": LABELS}
    assert "Spade" not in (tmp_path / "labels.txt").read_text()


def test_a_new_line_counts_for_nothing_and_each_copy_keeps_its_own_label():
    assert LABELS.signs_of([*TEXTS[:3], "In stock", *TEXTS[3:]]) == "-++?---??"
    assert LABELS.signs_of(TEXTS[3:]) == "---??"


def test_each_stored_page_has_a_kind_and_a_sign_for_each_line():
    pages = corrections.load().values()
    assert len(pages) >= 400
    assert all(page.kind in KINDS and len(page.signs) == len(page.digests) for page in pages)
