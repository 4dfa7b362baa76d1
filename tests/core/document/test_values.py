"""The model's classes compare, hash and print by their fields."""

import pickle

import attrs
import pytest

from smallprint import document
from smallprint.document import Details, LineBreak, Math, Media, Paragraph, Rule, Text


def test_values_are_equal_by_class_and_by_every_field():
    one, same = (Paragraph((Text("a"), LineBreak()), "/p", "/b") for _ in range(2))
    assert one == same == pickle.loads(pickle.dumps(one))
    assert len({one, same}) == 1
    for field in attrs.fields(Paragraph):
        assert one != attrs.evolve(one, **{field.name: "other"})
    assert Math("a") != Rule("a")
    assert Math("a") != "a"


def test_every_field_of_every_class_counts():
    classes = filter(attrs.has, (kind for kind in vars(document).values() if type(kind) is type))
    by_identity = {document.ContentPassage, document.Enclosure}
    for kind in set(classes) - by_identity:
        fields = {field.alias: 1 for field in attrs.fields(kind)}
        assert kind(**fields) == kind(**fields)
        assert all(kind(**fields) != kind(**{**fields, name: 2}) for name in fields)


def test_a_value_prints_its_fields_without_a_pictures_bytes():
    assert (
        repr(Details((Math("x"),), ())) == "Details(summary=(Math(tex='x'),), blocks=(), xpath='')"
    )
    assert "data" not in repr(Media("image", data=b"1"))


def test_a_value_cannot_be_changed():
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        Rule().xpath = "/hr"
