"""The model's compiled primitives give what their numpy twins give."""

import importlib.util
import operator
import random
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from smallprint_scope.learned import _vectors, _weights, _words
from smallprint_scope.learned._stored import stored

pytestmark = pytest.mark.skipif(_vectors.__file__.endswith(".py"), reason="this is the plain build")


def plain_twin(compiled):
    path = Path(compiled.__file__).with_name(compiled.__name__.rpartition(".")[2] + ".py")
    spec = importlib.util.spec_from_file_location("plain", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


vectors = plain_twin(_vectors)
with mock.patch.dict(sys.modules, {_vectors.__name__: vectors}):
    words, weights = plain_twin(_words), plain_twin(_weights)

SIZES = (1, 2, 7, 33, 300)
PIECES = [
    *"a B cD é İ ß 字 文 の 한 ก ा 7 ٣ . 。 : ? € | - \0 \ud800 \U0001f4be \uffff".split(" "),
    " ",
]


def compiled(value):
    """The same value, with compiled vectors in the place of numpy's."""
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        return type(value)(map(compiled, value))
    if not isinstance(value, np.ndarray):
        return value
    make = {"b": _vectors.flags, "i": _vectors.integers, "f": _vectors.floats}
    return make[value.dtype.kind](value.tolist())


def assert_alike(found, expected):
    if isinstance(expected, list | tuple):
        for pair in zip(found, expected, strict=True):
            assert_alike(*pair)
        return
    found, expected = np.asarray(found), np.asarray(expected)
    assert found.shape == expected.shape
    assert found.dtype.kind == expected.dtype.kind or not found.size
    np.testing.assert_allclose(found * 1.0, expected * 1.0, rtol=1e-14, atol=1e-14)


def check(name, *arguments, twins=(_vectors, vectors)):
    found = getattr(twins[0], name)(*compiled(arguments))
    assert_alike(found, getattr(twins[1], name)(*arguments))


def samples(size):
    """Flags, integers and floats, with repeats among them."""
    chance = np.random.default_rng(size)
    reals = chance.choice(chance.normal(size=size // 2 + 1), size)
    return chance.random(size) < 0.4, chance.integers(-size, size, size), reals


def strings(seed):
    chance = random.Random(seed)
    lengths = chance.choices((0, 1, 2, 5, 40), k=chance.choice((1, 3, 30)))
    return ["".join(chance.choices([*PIECES, "word", "\u3000"], k=length)) for length in lengths]


def test_both_builds_offer_the_same_names():
    assert [name for name in vectors.__all__ if not hasattr(_vectors, name)] == []


@pytest.mark.parametrize("name", "add sub mul truediv lt le gt ge eq ne".split())
@pytest.mark.parametrize("size", SIZES)
def test_arithmetic_and_comparisons(name, size):
    operands = [*samples(size), 3, -0.5]
    for left in operands:
        for right in operands[: 5 if isinstance(left, np.ndarray) else 3]:
            if name in ("add", "sub") and left is right is operands[0]:
                with pytest.raises(TypeError):
                    getattr(operator, name)(compiled(left), compiled(right))
                continue
            with np.errstate(all="ignore"):
                check(name, left, right, twins=(operator, operator))


@pytest.mark.parametrize("size", SIZES)
def test_logic_and_operations_in_place(size):
    flags, integers, floats = samples(size)
    hashes = abs(integers) * 0x9E3779B1
    for name, *operands in [
        *((name, flags, integers > 0) for name in ("and_", "or_", "iand", "ior")),
        *((name, hashes, 9) for name in ("and_", "xor", "rshift")),
        *((name, floats, integers) for name in ("iadd", "isub", "imul")),
        ("invert", flags),
        ("abs", integers),
        ("abs", floats),
    ]:
        ours = compiled(operands)
        assert_alike(getattr(operator, name)(*ours), getattr(operator, name)(*operands))
        assert_alike(ours, operands)


@pytest.mark.parametrize("size", SIZES)
def test_reading_and_writing_places(size):
    flags, integers, _ = samples(size)
    slices = slice(1, None), slice(None, 0, -1), slice(-3, 900), slice(5, 2)
    for values in samples(size):
        assert_alike(
            compiled(values).take(compiled(integers * 2), mode="clip"),
            values.take(integers * 2, mode="clip"),
        )
        for key in (flags, integers, integers[:0], 0, -1, *slices):
            ours, theirs = compiled(values), values.copy()
            assert_alike(ours[compiled(key)], theirs[key])
            for written in (np.flip(values[key]) if np.ndim(values[key]) else False, True):
                ours[compiled(key)], theirs[key] = compiled(written), written
                assert_alike(ours, theirs)


@pytest.mark.parametrize("size", SIZES)
def test_functions_and_methods(size):
    flags, integers, floats = samples(size)
    for values in (flags, integers, floats):
        for method in "tolist copy cumsum sum any argmax max".split():
            assert_alike(getattr(compiled(values), method)(), getattr(values, method)())
        check("nonzero", values)
        check("prefix_sums", values)
        check("bincount", abs(integers), values, size + 1)
        check("concatenate", [values, flags, [False], values[:0]])
        for other in (floats, 1):
            check("minimum", values, other)
            check("maximum", values, other)
            check("where", flags, other, values)
    for name in ("log", "log1p", "sqrt", "tanh"):
        check(name, abs(floats))
    check("bincount", abs(integers), None, size + 1)
    check("first_alike", integers << 32)
    check("descending_order", floats)
    check("nearest_ancestor", abs(integers) % np.maximum(np.arange(size), 1), flags)
    check("grouped_range_sums", abs(integers) // 2, abs(integers), size, floats, flags * 2, 4)
    check("isin", integers, integers[: size // 3])
    check("arange", size)
    check("flags", flags.tobytes())
    for kind in (bool, int, float):
        check("zeros", size, kind)


@pytest.mark.parametrize("place", [3, -4, 2**40, -(2**62)])
def test_no_place_outside_a_vector_is_read_or_written(place):
    values, places = _vectors.arange(3), _vectors.integers([0, place])
    table = stored(np.zeros((3, 2)))
    for attempt in (
        lambda: values[place],
        lambda: values[places],
        lambda: values.__setitem__(place, 1),
        lambda: values.__setitem__(places, 1),
        lambda: _vectors.bincount(places, None, 3),
        lambda: _vectors.grouped_range_sums(places, places, 2, places, places * 0, 1),
        lambda: _vectors.grouped_range_sums(places * 0, places * 0, 2, places, places, 3),
        lambda: _vectors.nearest_ancestor(places, places > 0),
        lambda: _weights.read_rows(table, places),
        lambda: _weights.SlotTable(3, places),
        lambda: _weights.SlotTable(3, values).find(places),
    ):
        with pytest.raises(IndexError):
            attempt()


def test_vectors_of_different_sizes_are_refused():
    short, long = _vectors.arange(2), _vectors.arange(3)
    layers = _weights.Layers([stored([[1.0]])], [stored([0.0])])
    for attempt in (
        lambda: short + long,
        lambda: long[short > 0],
        lambda: long.__setitem__(long, short),
        lambda: _vectors.where(long > 0, short, 0),
        lambda: _vectors.bincount(long, short, 3),
        lambda: _vectors.grouped_range_sums(long, short, 3, long, long, 3),
        lambda: layers.logits([short], 3),
        lambda: layers.logits([(long, short)], 3),
    ):
        with pytest.raises(ValueError, match=r"differ in size|each"):
            attempt()


@pytest.mark.parametrize("seed", range(40))
def test_strings_and_their_words(seed):
    texts, twins = strings(seed), (_words, words)
    check("lengths", texts)
    check("lengths", texts, True)
    check("first_alike", texts)
    check("split_words", texts, False, twins=twins)
    check("split_words", texts, True, twins=twins)
    check("count_kinds", texts, twins=twins)
    check("hash32", samples(seed + 1)[1] * 0x9E3779B1, twins=twins)


@pytest.mark.parametrize("kind", ["f2", "f4", "f8", "i4", "i8"])
def test_stored_numbers(kind):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    with np.errstate(invalid="ignore"):
        numbers = halves.astype(kind) if kind[0] == "f" else np.arange(-999, 1001, dtype=kind) << 20
        table, twins = stored(numbers.reshape(-1, 4)), (_weights, weights)
        check("read_numbers", table, twins=twins)
        check("read_rows", table, samples(300)[1], twins=twins)


@pytest.mark.parametrize("size", SIZES)
def test_tables_of_slots(size):
    shuffled, asked = abs(samples(size)[1]), np.arange(size + 1)
    for slots in (shuffled, np.unique(shuffled), shuffled[:0]):
        found = _weights.SlotTable(size + 1, compiled(slots)).find(compiled(asked))
        assert_alike(found, weights.SlotTable(size + 1, slots).find(asked))


@pytest.mark.parametrize("hidden", [(), (5,), (96, 32), (33, 70, 2)])
@pytest.mark.parametrize("size", [*SIZES, 5000])
def test_the_network(hidden, size):
    chance, (flags, integers, floats) = np.random.default_rng(0), samples(size)
    columns = [
        0.5,
        True,
        flags,
        floats,
        floats * 0,
        (floats, integers),
        (floats, np.sort(integers)),
    ]
    widths = len(columns), *hidden, 1
    tables = [stored(chance.normal(size=widths[n : n + 2]) / 3) for n in range(len(widths) - 1)]
    biases = [stored(chance.normal(size=width)) for width in widths[1:]]
    found = _weights.Layers(tables, biases).logits(compiled(columns), size)
    expected = weights.Layers(tables, biases).logits(columns, size)
    assert found.tolist() == pytest.approx(expected.tolist(), abs=1e-4)
