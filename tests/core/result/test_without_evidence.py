"""A result that no longer pins its page."""

import gc
import weakref

import attrs
import pytest

import smallprint
from pages import ROOT
from smallprint import Pipeline, Result, SmallprintError

SAMPLE = (ROOT / "examples" / "article.html").read_bytes()


@attrs.frozen
class Shout:
    def render(self, result):
        return result.text.upper()


class Plugin:
    @smallprint.hookimpl
    def smallprint_exits(self):
        return {"shout": Shout}


def test_the_page_is_freed_and_the_result_stays_whole():
    pipeline = Pipeline(plugins=[Plugin()])
    result = pipeline.run(SAMPLE)
    page = weakref.ref(result.evidence._page)
    light = result.without_evidence()
    assert light == result
    assert page() is not None
    del result
    gc.collect()
    assert page() is None
    assert light == pipeline.run(SAMPLE)
    assert light.render("shout") == light.text.upper()
    with pytest.raises(SmallprintError, match="detached from its page"):
        light.locate("Quillbox")


def test_a_reloaded_result_has_nothing_to_lose():
    stored = Result.from_json(smallprint.extract(SAMPLE).to_json())
    assert stored.without_evidence().render() == stored.render()
