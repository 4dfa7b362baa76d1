import json

import attrs
import numpy as np
import pytest

import smallprint
from pages import ROOT
from smallprint import ConfigError
from smallprint_exclusion.small_print import SmallPrint
from smallprint_exclusion.small_print._model import BUILT_IN, Regression, load_model
from smallprint_exclusion.small_print._ngrams import weigh

GULLS = "The gulls come back every spring."
AFFILIATE = "We may earn a commission when you buy through our links."


def run(model, *lines):
    options = {"small-print": {"model": str(model)}}
    config = attrs.evolve(smallprint.Config.load("auto"), scope="//main", options=options)
    aside = "".join(f"<p>{line}</p>" for line in lines)
    html = f"<main><p>The council agreed to repair the old bridge.</p></main><aside>{aside}</aside>"
    return [notice.text for notice in smallprint.Pipeline(config).run(html).notices]


def scores(texts):
    return [load_model(None).score(text).whole for text in texts]


def test_the_sums_are_those_of_the_stated_hash():
    numbers = np.random.default_rng(0)
    text = "".join(map(chr, numbers.integers(0, 1 << 16, 200)))
    weights = numbers.integers(-128, 128, 1 << 10).astype(np.int8)
    hashes, totals = [1] * 5, []
    for code in map(ord, f" \t\t\t\n {text} \t\t\t"):
        hashes = [(before + code) * 0x9E3779B1 % 2**32 for before in [1, *hashes[:-1]]]
        totals.append(sum(int(weights[value >> 22]) for value in hashes))
    alphabet, table = "".join(map(chr, range(1 << 16))), Regression.of(weights, 1, 0).weights
    assert weigh(text, alphabet, table)[0] == sum(totals[4:])


def test_one_sentence_makes_a_suspect_of_a_long_paragraph():
    prose = f"{GULLS} " * 30
    assert load_model(None).suspects([prose.strip(), f"{prose}{AFFILIATE} {GULLS}"], 0) == [1]


def test_any_text_has_a_score():
    assert np.isfinite(scores(["", "🫖 水壶。仅限新用户。", "\ud83d"])).all()


def test_case_digits_and_traditional_characters_are_folded():
    plain = scores(["ends 30 june, €12 fee", "优惠仅限新用户"])
    assert scores(["Ends 19 JUNE, $45 fee", "優惠僅限新用戶"]) == plain


def test_the_model_tells_the_kinds_apart():
    texts = {
        "disclosure": "The shop pays us a share when readers order.",
        "limitation": "Prices differ between branches.",
        "correction": "We first gave the wrong name for the mayor, and have corrected it.",
        "licence": "Nobody may copy these photographs without our permission.",
        "attribution": "First published in the Quay Gazette.",
    }
    assert list(map(load_model(None).kind, texts.values())) == list(texts)


def test_stored_weights_of_version_1_add_to_what_is_found():
    lines = [GULLS, "每年春天海鸥都会回到港口。", "Our readers met by the river.", AFFILIATE]
    assert run(BUILT_IN, *lines) == [AFFILIATE]
    assert run(ROOT / "tests/stored/small-print-1.json", *lines) == [*lines[:2], AFFILIATE]


def test_weights_are_read_again_when_their_file_changes(tmp_path):
    path, built_in = tmp_path / "weights.npz", load_model(None)
    built_in.save(path)
    assert run(path, GULLS) == []
    attrs.evolve(built_in, detector=built_in.detector._replace(bias=20.0)).save(path)
    assert run(path, GULLS) == [GULLS]


def test_weights_with_none_for_the_signs_take_the_built_in_ones(tmp_path):
    with np.load(BUILT_IN) as stored:
        np.savez(tmp_path / "old.npz", **{k: v for k, v in stored.items() if "sign" not in k})
    assert run(tmp_path / "old.npz", GULLS, AFFILIATE) == [AFFILIATE]


@pytest.mark.parametrize(
    "stored",
    [
        None,
        b"{",
        b"[]",
        json.dumps({"version": 2, "bias": 0, "weights": {}}).encode(),
        json.dumps({"version": 1, "bias": 10**400, "weights": {}}).encode(),
        BUILT_IN.read_bytes()[:5000],
    ],
    ids=range(6),
)
def test_an_unusable_file_is_named(tmp_path, stored):
    path = tmp_path / "words.json"
    if stored is not None:
        path.write_bytes(stored)
    with pytest.raises(ConfigError, match=r"words\.json"):
        SmallPrint(model=str(path))


@pytest.mark.parametrize(
    "change",
    [
        {"version": 3},
        {"detector": np.zeros(1000, np.int8)},
        {"detector": np.zeros(1024)},
        {"alphabet": np.zeros(10, np.uint16)},
        {"classifiers": np.int8(0)},
        {"sign_weights": np.zeros(2)},
        {"scales": np.full((6, 2), np.nan)},
    ],
)
def test_unusable_arrays_are_refused(tmp_path, change):
    with np.load(BUILT_IN) as stored:
        np.savez(tmp_path / "weights.npz", **{**stored, **change})
    with pytest.raises(ConfigError, match="not a small-print model"):
        SmallPrint(model=str(tmp_path / "weights.npz"))


@pytest.mark.parametrize(
    ("sentence", "is_caveat"),
    [
        ("The Team plan costs £8 a month.", False),
        ("Gold membership is $30 a month.", False),
        ("After that it costs $12 a month.", True),
    ],
)
def test_a_plain_price_is_a_claim_and_a_later_one_a_caveat(sentence, is_caveat):
    html = f"<main><p>{GULLS}</p><p>{sentence}</p></main>"
    caveats = smallprint.extract(html, scope="//main").caveats
    assert [caveat.text for caveat in caveats] == [sentence] * is_caveat
