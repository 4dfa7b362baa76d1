"""The file of weights, and the features that it names."""

import json
from collections import defaultdict

import attrs
import numpy as np
import pytest

from pages import ROOT
from smallprint import Config, ConfigError, Pipeline
from smallprint_scope.learned import _features
from smallprint_scope.learned._context import GROUPS, Context, Group
from smallprint_scope.learned._features import FEATURES, Features
from smallprint_scope.learned._inputs import read_inputs
from smallprint_scope.learned._model import BUILT_IN, load_model
from smallprint_scope.learned._network import Network
from smallprint_scope.learned._outline import Outline

VERSION_1 = ROOT / "tests/stored/content-model-1.npz"
MARKUP = VERSION_1.with_suffix(".html").read_bytes()
RELEASED_CHANCES = json.loads(VERSION_1.with_suffix(".json").read_bytes())["chances"]


@pytest.fixture(scope="module")
def outline():
    page = Pipeline().parse(MARKUP)
    return Outline(page, [line for line in page.lines if line.text])


def chances(model, outline):
    return model.predict(read_inputs(outline, model.features.needs)).chances.tolist()


def with_model(path):
    return Pipeline(attrs.evolve(Config.load(), options={"learned": {"model": str(path)}}))


def test_version_1_weights_give_the_chances_that_their_release_gave(outline):
    assert chances(load_model(str(VERSION_1)), outline) == pytest.approx(RELEASED_CHANCES, abs=1e-4)
    assert "The last boat leaves the island" in with_model(VERSION_1).run(MARKUP).text


def test_a_new_feature_is_not_computed_for_weights_that_do_not_name_it(
    outline, monkeypatch, tmp_path
):
    added = Group(("added",), lambda context: pytest.fail("computed"))
    monkeypatch.setattr(_features, "GROUPS", [added, *reversed(GROUPS)])
    (tmp_path / "old.npz").write_bytes(VERSION_1.read_bytes())
    model = load_model(str(tmp_path / "old.npz"))
    assert chances(model, outline) == pytest.approx(RELEASED_CHANCES, abs=1e-4)


def test_columns_are_chosen_by_the_names_in_the_file(outline, tmp_path):
    model = load_model(str(VERSION_1))
    first, *others = model.network.weights
    attrs.evolve(
        model,
        features=Features(model.features.names[::-1]),
        network=Network((first[::-1], *others), model.network.biases),
    ).save(tmp_path / "reversed.npz")
    again = load_model(str(tmp_path / "reversed.npz"))
    assert chances(again, outline) == pytest.approx(RELEASED_CHANCES, abs=1e-4)


def test_a_feature_is_the_same_without_the_inputs_that_it_does_not_need(outline):
    whole = read_inputs(outline)
    scores = load_model(None).lexicons.score(whole)
    [table] = Features(FEATURES).tables(whole, scores)
    by_needs = defaultdict(list)
    for name in FEATURES:
        by_needs[Features([name]).needs].append(name)
    assert len(by_needs) == 4
    for needs, names in by_needs.items():
        [own] = Features(names).tables(read_inputs(outline, needs), scores)
        assert (own == table[:, list(map(FEATURES.index, names))]).all()


def test_every_column_has_a_name_of_its_own(outline):
    inputs = read_inputs(outline)
    context = Context(inputs, load_model(None).lexicons.score(inputs))
    for group in GROUPS:
        widths = [block.shape[1] if block.ndim > 1 else 1 for block in group.compute(context)]
        assert sum(widths) == len(group.names), group.names[0]
    assert len(set(FEATURES)) == len(FEATURES)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("block.pre", ["ferry --times"]),
        ("styles.time", ["Posted 3 October"]),
        ("landmarks.blockquote", ["冬季渡轮每天四班。"]),
        ("ending.question", ["When does it leave?"]),
        ("objects.img", ["The ferry at its pier"]),
        ("markup_cue.byline", ["Posted 3 October"]),
        ("jump", ["Skip"]),
    ],
)
def test_a_feature_is_what_its_name_says(outline, name, texts):
    inputs = read_inputs(outline)
    [table] = Features([name]).tables(inputs, load_model(None).lexicons.score(inputs))
    assert [outline.texts[line] for line in np.flatnonzero(table[:, 0] > 1e-6)] == texts


def test_a_page_too_long_for_one_table_of_features_gives_the_same_chances(outline, monkeypatch):
    whole = chances(load_model(None), outline)
    monkeypatch.setattr(_features, "_MOST_ROWS", 7)
    assert chances(load_model(None), outline) == pytest.approx(whole, abs=0.01)


def test_other_weights_can_be_chosen(tmp_path):
    load_model(None).save(tmp_path / "copy.npz")
    assert with_model(tmp_path / "copy.npz").run(MARKUP).text == Pipeline().run(MARKUP).text


def test_a_file_that_is_no_model_is_refused_by_name(tmp_path):
    with np.load(VERSION_1) as stored:
        arrays = dict(stored)
    (tmp_path / "notes.npz").write_text("weights")
    (tmp_path / "cut.npz").write_bytes(VERSION_1.read_bytes()[:9000])
    np.savez(tmp_path / "later.npz", **arrays | {"version": 3})
    np.savez(tmp_path / "narrow.npz", **arrays | {"version": 2, "features": ["words"]})
    np.savez(tmp_path / "pickled.npz", version=np.array([{}], object))
    with pytest.raises(ConfigError, match=r"cannot read .*absent\.npz"):
        with_model(tmp_path / "absent.npz")
    for name in ("notes", "cut", "later", "narrow", "pickled"):
        with pytest.raises(ConfigError, match=rf"{name}\.npz is not a content model"):
            with_model(tmp_path / f"{name}.npz")


def test_weights_that_need_an_unknown_feature_name_it(tmp_path):
    np.savez(tmp_path / "newer.npz", version=2, features=["words", "colour"])
    with pytest.raises(ConfigError, match="needs a feature that this release lacks: 'colour'"):
        with_model(tmp_path / "newer.npz")


def test_retrained_weights_are_seen_by_a_running_pipeline(tmp_path):
    model, path = load_model(str(VERSION_1)), tmp_path / "own.npz"
    model.save(path)
    pipeline = with_model(path)
    assert "Privacy" not in pipeline.run(MARKUP).text
    *biases, last = model.network.biases
    attrs.evolve(model, network=Network(model.network.weights, (*biases, last + 100))).save(path)
    assert "Privacy" in pipeline.run(MARKUP).text


def test_the_weights_are_small_and_hold_only_numbers_and_names():
    assert BUILT_IN.stat().st_size < 5_000_000
    with np.load(BUILT_IN, allow_pickle=False) as arrays:
        assert {array.dtype.kind for array in arrays.values()} <= set("fiuU")
