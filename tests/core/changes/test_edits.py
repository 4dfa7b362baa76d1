"""One edit of meaning is reported under its unit, and nothing else is."""

import copy
import gzip
import random
import re

import pytest
from lxml import html

import smallprint
from pages import SHARED, article, needs_shared
from smallprint.document import read_passages

WORDS = {
    "en": {
        "headlines": ["Our plans", "Prices for every team"],
        "names": ["Solo", "Family", "Studio", "Campus"],
        "other_name": "Workshop",
        "facts": ["{} users", "{} GB of storage", "We keep your files for {} days."],
        "promises": ["Calls are included.", "Backups are included.", "Repairs are included."],
        "negation": ("are", "are not"),
        "price": "${} a month",
    },
    "zh": {
        "headlines": ["套餐一览", "适合每个团队的价格"],
        "names": ["个人版", "家庭版", "工作室版", "校园版"],
        "other_name": "车间版",
        "facts": ["{}个账号", "{}GB存储空间", "文件保留{}天。"],
        "promises": ["包含电话支持。", "包含每日备份。", "包含上门维修。"],
        "negation": ("包含", "不包含"),
        "price": "每月{}元",
    },
}
CHINESE = "magic-html/article/htmls/d997d758*.html"
NAMES = ["wcxb/dev/html/0097.html.gz", "terms/changed-29.new.html.gz", CHINESE]
# How a unit is written, and how each of its lines is.
LAYOUTS = {
    "sections": ("<h2>{}</h2>{}", "<p>{}</p>"),
    "cards": ("<div class=plan><h3>{}</h3><ul>{}</ul></div>", "<li>{}</li>"),
    "bold lines": ("<p><b>{}</b></p><ul>{}</ul>", "<li>{}</li>"),
    "bold paragraphs": ("<p><b>{}</b></p>{}", "<p>{}</p>"),
    "lead-ins": ("<p>{}:</p><ul>{}</ul>", "<li>{}</li>"),
    "questions": ("<p>{}?</p>{}", "<p>{}</p>"),
    "details": ("<details><summary>{}</summary>{}</details>", "<p>{}</p>"),
    "terms": ("<dl><dt>{}</dt>{}</dl>", "<dd>{}</dd>"),
    "nested lists": ("<ul><li>{}<ul>{}</ul></li></ul>", "<li>{}</li>"),
}


def write(headline, units, layout):
    if layout in LAYOUTS:
        unit, line = LAYOUTS[layout]
        body = "".join(unit.format(n, "".join(line.format(x) for x in u if x)) for n, u in units)
    else:
        rows = [
            [f"#{at}", *cells] for at, cells in enumerate(zip(*(u for _, u in units), strict=True))
        ]
        rows = [["#", *(name for name, _ in units)], *rows]
        head, *rows = rows if layout == "columns" else zip(*rows, strict=True)
        lines = ["<th>" + "<th>".join(head), *("<td>" + "<td>".join(row) for row in rows)]
        body = f"<table><tr>{'<tr>'.join(lines)}</table>"
    return article(f"<h1>{headline}</h1>{body}")


def edit(kind, words, first, second, rng):
    """Edits two units, and gives what should be reported as (unit, before, after)."""
    (name, lines), (other, others) = first, second
    at = rng.randrange(4)
    old = lines[at]
    if kind == "figure":
        lines[at] = re.sub(r"\d+", "99", old)
        return [(name, old, lines[at])]
    if kind == "swap":
        lines[at], others[at] = others[at], old
        return [(name, old, lines[at]), (other, lines[at], old)]
    if kind == "not":
        old, lines[4] = lines[4], lines[4].replace(*words["negation"])
        return [(name, old, lines[4])]
    if kind == "tick":
        old, lines[5] = lines[5], lines[5].replace("✓", "✗")
        return [(name, old, lines[5])]
    lines[6], others[6] = "", lines[6]
    return [(name, others[6], None), (other, None, others[6])]


@pytest.mark.parametrize("layout", [*LAYOUTS, "rows", "columns"])
@pytest.mark.parametrize("kind", ["figure", "swap", "not", "tick", "move"])
def test_one_edit_to_a_generated_page(kind, layout):
    rng = random.Random(kind + layout)
    words = WORDS[rng.choice(list(WORDS))]
    figures = iter(rng.sample(range(2, 90), 16))
    patterns = [words["price"], *words["facts"]]
    units = [
        (name, [*(p.format(next(figures)) for p in patterns), words["promises"][0], "✓ API", ""])
        for name in words["names"]
    ]
    first, second = rng.sample(range(4), 2)
    units[first][1][6] = rng.choice(words["promises"][1:])
    old = write(words["headlines"][0], units, layout)
    edited = copy.deepcopy(units)
    expected = edit(kind, words, edited[first], edited[second], rng)
    assert_reported(old.diff(write(words["headlines"][0], edited, layout)), expected)
    moved = rng.sample(edited, 4)
    reworded = [*expected, ("", *words["headlines"])]
    assert_reported(old.diff(write(words["headlines"][1], moved, layout)), reworded)
    name, lines = edited[first]
    edited[first] = words["other_name"], lines
    renamed = old.diff(write(words["headlines"][0], edited, layout))
    [title] = [c for c in renamed.changes if words["other_name"] in (c.after or "")]
    assert name in title.before
    assert len(renamed.changes) == len(expected) + 1


def assert_reported(diff, expected):
    assert len(diff.changes) == len(expected), diff.changes
    for unit, before, after in expected:
        [context] = [c.context for c in diff.changes if (c.before, c.after) == (before, after)]
        assert unit in context


def corpus_page(name):
    [path] = (SHARED / "corpus").glob(name)
    return (
        gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    ).decode()


def edit_figures(raw, count):
    """Changes one figure at a time, every other time with a heading, and yields the report."""
    parser = html.HTMLParser(encoding="utf-8")
    tree = html.document_fromstring(raw.encode(), parser)

    def extract():
        return smallprint.extract(html.tostring(tree, encoding="unicode"))

    rng, old = random.Random(count), extract()
    passages = {p.text: p for p in read_passages(old.document.blocks)}
    lines = [e for e in tree.iter("p", "li", "td", "h2", "h3") if len(e) == 0 and e.text]
    lines = [e for e in lines if e.text.strip() in passages and raw.count(e.text.strip()) == 1]
    headings = [e for e in lines if e.tag in ("h2", "h3")]
    figures = [e for e in lines if e not in headings and re.search(r"\d", e.text)]
    for turn, line in enumerate(rng.sample(figures, min(count, len(figures)))):
        edited = [line, *rng.sample(headings, min(turn % 2, len(headings)))]
        texts = [element.text for element in edited]
        line.text = re.sub(r"\d+", "7531", line.text, count=1)
        for heading in edited[1:]:
            heading.text += " revised"
        changes = old.diff(extract(), same_page=True).changes
        yield changes, passages[texts[0].strip()].context, len(edited)
        for element, text in zip(edited, texts, strict=True):
            element.text = text


@needs_shared
@pytest.mark.parametrize("name", NAMES)
def test_one_edit_to_a_real_page(name):
    reports = list(edit_figures(corpus_page(name), 2))
    assert reports
    for changes, context, count in reports:
        assert [change.action for change in changes] == ["reworded"] * count
        [change] = [change for change in changes if "7531" in change.after]
        assert all(unit in change.context for unit in context[-1:])
