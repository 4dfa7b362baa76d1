"""Each kind of limit, dropped and then kept in other words. The sentences are model-written."""

import pytest

from pages import article, page
from smallprint import extract


def found(source, summary):
    findings = article(f"<p>{source}</p>").check(summary).findings
    return [finding.text for finding in findings]


@pytest.mark.parametrize(
    ("source", "limit", "dropped", "kept"),
    [
        (
            "Ferry tickets are half price when you book online.",
            "when you book online",
            "Ferry tickets are half price.",
            "Ferry tickets are half price if reserved ahead.",
        ),
        (
            "Kayak hire is refunded on bookings over $80.",
            "on bookings over $80",
            "Kayak hire is refunded.",
            "Kayak hire is refunded above $80.",
        ),
        (
            "The orchard doubled its harvest within six years.",
            "within six years",
            "The orchard doubled its harvest.",
            "The orchard doubled its harvest in 72 months.",
        ),
        (
            "The museum waives admission for students who live nearby.",
            "for students who live nearby",
            "The museum waives admission.",
            "The museum waives admission for some visitors.",
        ),
        (
            "Barley exports are projected to reach 900 tonnes.",
            "projected to reach 900 tonnes",
            "Barley exports reach 900 tonnes.",
            "Barley exports are forecast at 900 tonnes.",
        ),
        (
            "Skis can be returned within 30 days of delivery, subject to inspection.",
            "subject to inspection",
            "Skis can be returned within 30 days of delivery.",
            "Skis can be returned within 30 days of delivery, if they pass a check.",
        ),
        (
            "The van has a heater and the option of a tow bar.",
            "the option of a tow bar",
            "The van has a heater and a tow bar.",
            "The van has a heater, and a tow bar can be added.",
        ),
    ],
)
def test_english(source, limit, dropped, kept):
    assert found(source, dropped) == [limit]
    assert found(source, kept) == []


def chinese(source, summary):

    result = extract(page(f"<main><h1>本周消息</h1><p>{source}</p><p>{FILLER}</p></main>"))
    return [finding.text for finding in result.check(summary).findings]


FILLER = "山间的小路两旁种满了桂树，秋天到来的时候，整个村子都能闻到花香，游人往来不绝。"


@pytest.mark.parametrize(
    ("source", "limit", "dropped", "kept"),
    [
        ("电池续航最长可达30小时。", "最长可达30小时", "电池续航30小时。", "电池续航最多30小时。"),
        ("茶叶产量预计增长两成。", "预计增长两成", "茶叶产量增长两成。", "茶叶产量有望增长两成。"),
        ("一旦河水上涨，渡轮就会停航。", "一旦河水上涨", "渡轮会停航。", "若发洪灾，渡轮会停航。"),
    ],
)
def test_chinese(source, limit, dropped, kept):
    assert chinese(source, dropped) == [limit]
    assert chinese(source, kept) == []


def test_unlimited_is_no_limit():
    assert chinese("千兆宽带每月99元，全家畅享不限量流量。", "千兆宽带每月99元。") == []


@pytest.mark.parametrize(
    ("source", "summary"),
    [
        ("The lamp is solid brass, and you can return it if it flickers.", "The lamp is brass."),
        (
            "The bakery sells rye. With a card, you get rye at no extra cost.",
            "The bakery sells rye.",
        ),
        (
            "Cider made $7 million in 2021, and sales hit $9 million in 2023.",
            "Cider: $9 million in 2023.",
        ),
        ("Honey sales rose sharply, but profits may fall.", "Honey sales rose sharply."),
        ("The shelf holds up to 40 kg of books.", "The shelf holds 40 kg of books."),
        ("Home\xadown\xaders paint their shut\xadters green.", "Homeowners have green shutters."),
    ],
)
def test_no_limit_on_what_is_said(source, summary):
    assert found(source, summary) == []
