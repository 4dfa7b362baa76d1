"""The examples of `docs/usage.md`, `docs/small-print.md` and `docs/content.md` are true."""

import re

import pytest

import smallprint
from pages import ROOT, page

ARTICLE = (
    "<article><h1>The bridge</h1><p>The council agreed to repair the old bridge.</p></article>"
)


def manual(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", manual(name), re.S)


def kinds(footer, profile="auto"):
    raw = page(f"{ARTICLE}<footer><p>{footer}</p></footer>")
    return [
        notice.kind for notice in smallprint.extract(raw, None, profile, scope="//article").notices
    ]


@pytest.mark.parametrize("name", ["usage.md", "small-print.md"])
def test_the_python_example_prints_what_is_shown(name, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(examples(name, "python")[0], {})
    assert capsys.readouterr().out == examples(name, "text")[0]


def test_each_kind_is_found_in_its_example():
    rows = re.findall(
        r"^\| `(\w+)` \| (.*) \|$", manual("small-print.md").partition("\n## ")[0], re.M
    )
    assert len(rows) == 5
    assert [kinds(text) for _, text in rows] == [[kind] for kind, _ in rows]


def test_the_added_phrases_apply(tmp_path):
    (file := tmp_path / "smallprint.toml").write_text(examples("small-print.md", "toml")[0])
    footers = ["Het brood komt van onze bakker.", "Prices include VAT and may change."]
    assert [kinds(footer) for footer in footers] == [[], ["limitation"]]
    assert [kinds(footer, file) for footer in footers] == [["disclosure"], []]


def test_a_conflict_reads_as_shown():
    result = smallprint.extract(
        '<script type="application/ld+json">{"@type": "Article", "datePublished": "2026-03-09"}'
        f'</script><meta property="article:published_time" content="2025-11-02">{ARTICLE}',
        scope="//article",
    )
    assert [item.message + "\n" for item in result.review] == examples("content.md", "text")
