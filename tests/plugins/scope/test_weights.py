"""The file of weights, and the features that it names."""

import json

import attrs
import numpy as np
import pytest

from pages import ROOT
from smallprint import Config, ConfigError, Pipeline
from smallprint_scope.learned import _features, _network
from smallprint_scope.learned._features import FEATURES, feature_tables
from smallprint_scope.learned._inputs import read_inputs
from smallprint_scope.learned._model import BUILT_IN, load_model
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._selection import find_headline

VERSION_1 = ROOT / "tests/stored/content-model-1.npz"
VERSION_2 = VERSION_1.with_name("content-model-2.npz")
MARKUP = VERSION_1.with_suffix(".html").read_bytes()
RELEASED_CHANCES = json.loads(VERSION_1.with_suffix(".json").read_bytes())["chances"]


@pytest.fixture(scope="module")
def outline():
    return Outline(Pipeline().parse(MARKUP))


def chances(model, outline):
    return model.predict(outline, read_inputs(outline)).chances.tolist()


def with_model(path):
    return Pipeline(attrs.evolve(Config.load(), options={"learned": {"model": str(path)}}))


def test_version_1_weights_give_the_chances_that_their_release_gave(outline):
    assert chances(load_model(str(VERSION_1)), outline) == pytest.approx(RELEASED_CHANCES, abs=1e-4)
    assert "The last boat leaves the island" in with_model(VERSION_1).run(MARKUP).text


def test_version_2_weights_give_the_chances_that_their_release_gave(outline):
    released = json.loads(VERSION_2.with_suffix(".json").read_bytes())["chances"]
    assert chances(load_model(str(VERSION_2)), outline) == pytest.approx(released, abs=1e-4)


def changed(source, path, **changes):
    """A copy of the weights in which each function has changed the array of its name."""
    with np.load(source) as arrays:
        np.savez(path, **{**arrays, **{name: x(arrays[name]) for name, x in changes.items()}})
    return path


@pytest.mark.parametrize("source", [VERSION_2, BUILT_IN])
def test_columns_are_chosen_by_the_names_in_the_file(source, outline, tmp_path):
    path = changed(source, tmp_path / "reversed.npz", features=np.flipud, weights_0=np.flipud)
    expected = chances(load_model(str(source)), outline)
    assert chances(load_model(str(path)), outline) == pytest.approx(expected, abs=1e-4)


def test_a_feature_that_the_file_does_not_name_has_no_weight(outline, tmp_path):
    def rest(rows):
        return rows[1:]

    fewer = changed(BUILT_IN, tmp_path / "fewer.npz", features=rest, weights_0=rest)
    zero = changed(BUILT_IN, tmp_path / "zero.npz", weights_0=lambda x: np.insert(x[1:], 0, 0, 0))
    found = [chances(load_model(str(path)), outline) for path in (fewer, zero, BUILT_IN)]
    assert found[0] == found[1] != found[2]


def test_every_feature_has_a_name_of_its_own(outline):
    inputs = read_inputs(outline)
    [table] = feature_tables(inputs, load_model(None).lexicons.score(inputs))
    assert len(set(FEATURES)) == len(FEATURES) == len(table)


def test_a_long_page_is_scored_in_parts_with_the_same_result(outline, monkeypatch):
    whole = chances(load_model(None), outline)
    monkeypatch.setattr(_features, "MOST_LINES", 7)
    monkeypatch.setattr(_network, "MOST_LINES", 7)
    assert chances(load_model(None), outline) == pytest.approx(whole, abs=1e-4)
    assert chances(load_model(str(VERSION_1)), outline) == pytest.approx(RELEASED_CHANCES, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("block.pre", ["ferry --times"]),
        ("styles.time", ["Posted 3 October"]),
        ("landmarks.blockquote", ["冬季渡轮每天四班。"]),
        ("ending.question", ["When does it leave?"]),
        ("objects.img", ["The ferry at its pier"]),
        ("markup_cue.byline", ["Posted 3 October"]),
    ],
)
def test_a_feature_is_what_its_name_says(outline, name, texts):
    values = read_inputs(outline).fact(name)
    assert [
        text for text, value in zip(outline.texts, values, strict=True) if value > 1e-6
    ] == texts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call (555) 010-4477", True),
        ("电话：0571-88880000", True),
        ("Norbridge, NB 04477", True),
        ("Saturday 9:00–12:30", True),
        ("Posted 2024-03-01 at 10:15", False),
        ("$1,299.00, was $1,499.00", False),
    ],
)
def test_phone_numbers_postcodes_and_hours_are_contact_details(text, expected):
    assert read_inputs(Outline(Pipeline().parse(f"<p>{text}"))).fact("contact") == [expected]


def test_the_first_of_several_lines_that_look_alike_is_the_headline():
    rows = "".join(f"<tr><td>{n}.<td><a href=/{n}>{'Ferry ' * (n % 7)}</a>" for n in range(10, 70))
    outline = Outline(Pipeline().parse(f"<table>{rows}</table>"))
    assert find_headline(read_inputs(outline), np.zeros(outline.size)) == 0


def test_other_weights_can_be_chosen(tmp_path):
    load_model(None).save(tmp_path / "copy.npz")
    assert with_model(tmp_path / "copy.npz").run(MARKUP).text == Pipeline().run(MARKUP).text


def test_a_file_that_is_no_model_is_refused_by_name(tmp_path):
    with np.load(VERSION_1) as stored:
        arrays = dict(stored)
    (tmp_path / "notes.npz").write_text("weights")
    (tmp_path / "cut.npz").write_bytes(VERSION_1.read_bytes()[:9000])
    np.savez(tmp_path / "later.npz", **arrays | {"version": 4})
    np.savez(tmp_path / "narrow.npz", **arrays | {"version": 2, "features": ["words"]})
    np.savez(tmp_path / "pickled.npz", version=np.array([{}], object))
    with pytest.raises(ConfigError, match=r"cannot read .*absent\.npz"):
        with_model(tmp_path / "absent.npz")
    for name in ("notes", "cut", "later", "narrow", "pickled"):
        with pytest.raises(ConfigError, match=rf"{name}\.npz is not a content model"):
            with_model(tmp_path / f"{name}.npz")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("text_slots", lambda slots: slots + (1 << 20)),
        ("text_slots", lambda slots: slots[1:]),
        ("text_slots", lambda slots: slots / 2),
        ("text_weights", lambda weights: weights[:, :2]),
        ("text_weights", lambda weights: weights.astype("U4")),
        ("genre_bias", lambda bias: bias[:2]),
        ("weights_1", lambda weights: weights[1:]),
        ("weights_1", lambda weights: weights.ravel()),
        ("bias_0", lambda bias: bias[1:]),
        ("bias_0", lambda bias: bias * 1j),
        ("layers", lambda layers: layers - 1),
        ("layers", lambda layers: 0),
        ("layers", lambda layers: 10**15),
    ],
)
def test_weights_whose_parts_do_not_fit_are_refused_when_they_are_read(name, damage, tmp_path):
    changed(VERSION_1, tmp_path / "damaged.npz", **{name: damage})
    with pytest.raises(ConfigError, match="is not a content model"):
        with_model(tmp_path / "damaged.npz")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("rounds", lambda rounds: rounds + 1),
        ("weights_hear_0", lambda weights: weights[1:]),
        ("weights_send_1", lambda weights: weights[1:]),
        ("features", lambda names: np.append(names[1:], names[1])),
    ],
)
def test_rounds_and_names_that_do_not_fit_are_refused(name, damage, tmp_path):
    changed(BUILT_IN, tmp_path / "damaged.npz", **{name: damage})
    with pytest.raises(ConfigError, match="is not a content model"):
        with_model(tmp_path / "damaged.npz")


def test_arrays_may_be_stored_in_any_order_of_bytes_and_axes(outline, tmp_path):
    with np.load(VERSION_1) as arrays:
        swapped = {k: v.astype(v.dtype.newbyteorder(), order="F") for k, v in arrays.items()}
    np.savez(tmp_path / "swapped.npz", **swapped)
    model = load_model(str(tmp_path / "swapped.npz"))
    assert chances(model, outline) == chances(load_model(str(VERSION_1)), outline)


def test_weights_that_need_an_unknown_feature_name_it(tmp_path):
    np.savez(tmp_path / "newer.npz", version=2, features=["words", "colour"])
    with pytest.raises(ConfigError, match="needs a feature that this release lacks: 'colour'"):
        with_model(tmp_path / "newer.npz")


def test_retrained_weights_are_seen_by_a_running_pipeline(tmp_path):
    path = changed(VERSION_1, tmp_path / "own.npz")
    pipeline = with_model(path)
    assert "Skip" not in pipeline.run(MARKUP).text
    changed(VERSION_1, path, bias_2=lambda bias: bias + 100)
    assert "Skip" in pipeline.run(MARKUP).text


def test_the_weights_are_small_and_hold_only_numbers_and_names():
    assert BUILT_IN.stat().st_size < 5_000_000
    with np.load(BUILT_IN, allow_pickle=False) as arrays:
        assert {array.dtype.kind for array in arrays.values()} <= set("fiuU")
