"""The compiled node reader gives what the plain one gives."""

import gzip
import random

import pytest
from lxml import etree

from pages import SHARED, needs_shared
from smallprint import LimitError, Limits
from smallprint.page import _node_reader
from smallprint.page._flatten import flatten

compiled = _node_reader.compiled_reader()
needs_compiled = pytest.mark.skipif(compiled is None, reason="this is the plain build")

PIECES = [
    *"<p> </p> <div> </div> <pre> </pre> <b> </b> <br> <hr> <li> <td> <table> </table>".split(),
    *"<svg> </svg> <video> <script> </script> </html> <o:p> <!--note--> <?pi?> &amp;".split(),
    *(
        "<a href='' class='x y' CLASS=z>",
        "<img src=a {x}y=1 hidden>",
        "<i class='é'>",
        "<div data-video-id=1>",
    ),
    *(" ", "\n  ", "word", "字", "\x01", "\x0c", "\x85", "\xa0", "\uffff", "\ufffd", "long " * 30),
]


def roots_of(markup):
    root = etree.fromstring(markup, etree.HTMLParser(encoding="utf-8", huge_tree=True))
    return [] if root is None else [root, *root.itersiblings(etree.Element)]


def assert_alike(roots):
    assert compiled(roots, Limits()) == _node_reader.read_with_lxml(roots, Limits())


@needs_compiled
def test_on_generated_markup():
    chance = random.Random(1)
    for _ in range(1500):
        assert_alike(roots_of("".join(chance.choices(PIECES, k=chance.randint(1, 40))).encode()))


@needs_compiled
def test_on_trees_that_only_another_parser_builds():
    source = b"""<!DOCTYPE r [<!ENTITY e "x">]><r xmlns:n="urn:n" n:class="a" class="b&e;c">
        one<![CDATA[two]]>three&e;four<n:p n:id="1">five</n:p><?pi six?>seven<p/></r>"""
    root = etree.fromstring(source, etree.XMLParser(strip_cdata=False, resolve_entities=False))
    root[-1].text = root[-1].tail = ""
    assert_alike([root])
    assert_alike([])


@needs_shared
@needs_compiled
def test_on_real_pages():
    for file in sorted(SHARED.glob("corpus/wcxb/dev/html/*.gz"))[::100]:
        assert_alike(roots_of(gzip.decompress(file.read_bytes())))


def test_attributes_outlive_the_tree_and_rows_are_checked():
    roots = roots_of(b"<p id=first>")
    attributes = flatten(roots, Limits()).attributes
    roots.pop().clear()
    assert attributes.get(3, "id") == attributes.get(-1, "id") == "first"
    with pytest.raises(IndexError):
        attributes.names(4)


@needs_compiled
def test_what_is_no_element_is_not_read_as_one():
    with pytest.raises(TypeError):
        compiled(["<p>"], Limits())


@pytest.mark.parametrize("limit", ["nodes", "depth"])
def test_the_limits_hold(limit):
    assert flatten(roots_of(b"<p><b>x"), Limits(**{limit: 4})).nodes.depths[-1] == 4
    with pytest.raises(LimitError, match=limit):
        flatten(roots_of(b"<p><b>x"), Limits(**{limit: 3}))


def test_under_another_lxml_the_plain_reader_runs(monkeypatch):
    monkeypatch.setattr(etree, "__version__", "99.0.0")
    assert _node_reader.compiled_reader() is None
