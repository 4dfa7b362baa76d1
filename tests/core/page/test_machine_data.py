import json

from smallprint import Limits
from smallprint.parsers import LxmlParser


def parse(head):
    return LxmlParser().parse(f"<head>{head}</head><p>Text", None, Limits())


def script(value, wrapper="{}"):
    return f'<script type="application/LD+json">{wrapper.format(json.dumps(value))}</script>'


def test_entities_are_found_in_lists_and_graphs_and_parts_are_told_apart():
    questions = {"@type": "FAQPage", "mainEntity": {"@type": "Question"}}
    item = {"@type": "https://schema.org/ItemPage", "mainEntity": {"@type": ["Product", 3]}}
    page = parse(script([{"@graph": [item, questions]}, 5], "//<![CDATA[\n{};//]]>"))
    assert [(entity.types, entity.is_part) for entity in page.json_ld] == [
        ((), False),
        (("ItemPage",), False),
        (("FAQPage",), False),
        (("Product",), False),
        (("Question",), True),
    ]


def test_a_broken_script_has_a_source_but_no_entity():
    page = parse(script({}, "{{oops {}") + "<script>{}</script>")
    assert page.json_ld == ()
    assert list(page.json_ld_sources.values()) == ["{oops {}"]


def test_a_meta_tag_is_found_by_name_or_property():
    page = parse('<meta property="OG:Type" content="Product"><meta itemprop="price" content="3">')
    assert (page.meta("og:type"), page.meta("itemprop:price"), page.meta("x")) == (
        "Product",
        "3",
        "",
    )
