"""What a run puts off to save time, and that nobody can tell."""

import gc
import pickle

import attrs

import smallprint
from pages import ROOT, page
from smallprint import Pipeline


def test_fields_that_wait_to_be_read_survive_pickling_and_copying():
    markup = page("<nav>Home</nav><p>Closed for the winter.</p>", head="<title>Hours</title>")
    pickled = pickle.loads(pickle.dumps(smallprint.extract(markup)))
    assert pickled.metadata.title == "Hours"
    assert pickled == attrs.evolve(smallprint.extract(markup)) == smallprint.extract(markup)
    assert not hasattr(smallprint.extract(markup), "omited")


def test_the_library_leaves_the_cycle_collector_to_its_host(monkeypatch):
    calls = []
    for name in ("disable", "enable", "freeze", "set_threshold", "collect"):
        monkeypatch.setattr(gc, name, lambda *_, name=name: calls.append(name))
    assert Pipeline().run(page("Closed.")).render("markdown") == "Closed.\n"
    assert calls == []


def test_a_page_is_freed_without_the_cycle_collector():
    markup = (ROOT / "examples/article.html").read_text("utf-8").replace("<td>", "<td hidden>")
    smallprint.extract(markup).render("markdown")
    gc.collect()
    result = smallprint.extract(markup)
    assert result.render("markdown") and result.omitted and result.review
    del result
    assert gc.collect() == 0
