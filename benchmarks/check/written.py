"""Small generated pages of plans and prices, which the labelled summaries have too few of."""

from __future__ import annotations

import random
from collections.abc import Iterator

import smallprint
from benchmarks.check.labels import Row

_PAGES = 36
_ENGLISH = {
    "names": ("Starter", "Family", "Studio", "Harbour 100", "Harbour 500", "Plus", "Campus"),
    "price": ("${}", "${} a month", "£{}/month"),
    "source": ("{} costs {}", "{} is {}", "Get {} for {}"),
    "claim": ("{} costs {}", "The {} plan is {}", "You pay {1} for {0}"),
    "joint": (", and ", ". ", "."),
    "note": "* For new customers, then {} from the second year.",
    "prose": "Lodestar keeps your notes in step on every device, and works without a connection.",
}
_CHINESE = {
    "names": ("入门版", "家庭版", "团队版", "校园套餐", "旗舰套餐"),
    "price": ("{}元", "每月{}元"),
    "source": ("{}{}", "{}售价{}"),
    "claim": ("{}{}", "{}的价格是{}"),
    "joint": ("，", "。", "。"),
    "note": "* 仅限新客户，第二年起{}。",
    "prose": "北辰笔记可以在所有设备之间同步内容，没有网络的时候也能正常使用。",
}


def written_pages() -> Iterator[tuple[str, smallprint.Result, list[Row]]]:
    """Each has faithful summaries, spoiled by giving a plan the price of another."""
    for number in range(_PAGES):
        draw, words = random.Random(number), _CHINESE if number % 3 == 0 else _ENGLISH
        names, form = draw.sample(words["names"], 3), draw.choice(words["price"])
        *prices, later = (form.format(n) for n in sorted(draw.sample(range(4, 90), 4)))
        joint, stop, end = words["joint"]
        plans = list(zip(names, prices, strict=True))
        lines = [draw.choice(words["source"]).format(*plan) for plan in plans]
        rows = "".join(f"<tr><td>{name}<td>{price}" for name, price in plans)
        layouts = (
            f"<p>{joint.join(lines)}{end}</p>",
            f"<p>{stop.join(lines)}{end}</p>",
            f"<table><tr><th>Plan<th>Price{rows}</table>",
            "".join(f"<h2>{name}</h2><p>{price}</p>" for name, price in plans)
            + f"<p>{str(words['note']).format(later)}</p>",
        )
        html = f"<main><h1>Lodestar</h1><p>{words['prose']}</p>{layouts[number % 4]}</main>"
        summaries = []
        for name, price in plans[1:]:
            claim = draw.choice(words["claim"]) + end
            true, wrong = claim.format(name, price), claim.format(name, prices[0])
            summaries.append(
                {"faithful": true, "kind": "figure", "sentence": true, "sloppy_sentence": wrong}
            )
        yield f"written/{number}", smallprint.extract(html), summaries
