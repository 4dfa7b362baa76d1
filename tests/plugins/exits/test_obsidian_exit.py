from html import escape

import attrs
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

import smallprint
from pages import URL, article, page, rendered


def split(note):
    assert note.startswith("---\n")
    front, _, body = note.removeprefix("---\n").partition("\n---\n\n")
    return yaml.safe_load(front), body.removesuffix("\n")


def body(markup):
    return split(article(markup).render("obsidian"))[1]


def math(tex, mode=""):
    return f"<script type='math/tex{mode}'>{tex}</script>"


def test_front_matter():
    metadata = smallprint.Metadata(title="茶 and tea", author="Li Wei", date="2024-03-05")
    result = attrs.evolve(article("<p>Text.</p>"), metadata=metadata)
    assert split(result.render("obsidian"))[0] == {
        "title": "茶 and tea",
        "author": "Li Wei",
        "date": "2024-03-05",
        "url": URL,
        "snapshot_sha256": result.source.sha256,
        "status": "needs_review",
        "smallprint_format": 1,
    }


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.text(min_size=1))
@example('a"\n---\nstatus: approved\n')
@example("\\<b> [[x]] [a](b) %%c%% \x85\u2028\ufffe 😀")
@example("null")
def test_any_title_stays_one_string(title):
    result = article("<p>Text.</p>")
    result = attrs.evolve(result, metadata=smallprint.Metadata(title=title))
    front, text = split(result.render("obsidian"))
    assert (front["title"], front["status"], text) == (title, "needs_review", "Text.")


def test_a_held_page_says_so():
    front, text = split(smallprint.extract(page("<p>a</p>"), scope="//nav").render("obsidian"))
    assert front["held"] is True
    assert text.startswith("Held for review")


def test_notices_are_callouts():
    notice = "This post contains affiliate links, and we may earn a commission."
    markup = page(f"<article><p>Text.</p></article><footer><p>{notice}</p></footer>")
    _, text = split(smallprint.extract(markup, scope="//article").render("obsidian"))
    assert text == f"Text.\n\n## Small print\n\n> [!info] **Disclosure**\n> {notice}"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<div class='admonition warning'><p class=admonition-title>Hot</p><p>a</p></div>",
            "> [!warning] Hot\n> a",
        ),
        (
            "<details><summary>More</summary><ol start=3><li>a</ol></details>",
            "> [!note]- More\n>\n> 3. a",
        ),
        (
            "<details><summary>a</summary><details><summary>b</summary>c</details></details>",
            "> [!note]- a\n>\n> > [!note]- b\n> > c",
        ),
        ("<blockquote>[!danger] a</blockquote>", r"> \[!danger\] a"),
        (f"<blockquote><a href='{URL}'>!danger</a></blockquote>", rf"> [\!danger]({URL})"),
    ],
)
def test_callouts(markup, expected):
    assert body(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (math(r"a_{i}*\{b\}"), r"$a_{i}*\{b\}$"),
        (math(r"\$5"), r"$\$5$"),
        (math("x") + "2", "$x$ 2"),
        (math("x") + math("y"), "$x$ $y$"),
        (math("x") + " costs $5", r"$x$ costs \$5"),
        (math("a<b [[c]] [d](e) %%"), "$a< b [ [c]] [d] (e) % %$"),
        (math("x$ ![[secret]] $y"), "`x$ ![[secret]] $y`"),
        (math(r"x\\$y"), r"`x\\$y`"),
        (math("x\\"), "`x\\`"),
        (math(r"\href{javascript:a}{b}"), r"`\href{javascript:a}{b}`"),
    ],
)
def test_inline_math_stays_within_its_dollars(markup, expected):
    assert body(f"<p>So {markup}</p>") == f"So {expected}"


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("a \\\\\n\n  \\text{if $b$}", "$$\na \\\\\n\\text{if $b$}\n$$"),
        ("a\n~~~query\n<img src=x>", "$$\na\n~ ~ ~query\n< img src=x>\n$$"),
        ("a $$ b", "```latex\na $$ b\n```"),
        ("a\n```query", "````latex\na\n```query\n````"),
    ],
)
def test_display_math_stays_within_its_dollars(tex, expected):
    assert body(f"<p>So</p>{math(tex, '; mode=display')}") == f"So\n\n{expected}"


@pytest.mark.parametrize("language", ["dataviewjs", "query", "mermaid", "run-python", "base"])
def test_no_fence_names_a_plugin(language):
    assert body(f"<pre><code class='language-{language}'>a</code></pre>") == "```\na\n```"


def test_a_fence_keeps_an_ordinary_language():
    assert body("<pre><code class='language-python'>a</code></pre>") == "```python\na\n```"


@pytest.mark.parametrize(
    "markup",
    [
        "<p><code>{}</code></p>",
        "<pre>{}</pre>",
        "<table><tr><th>a<th>b<tr><td><code>{}</code><td>c",
    ],
)
def test_code_that_dataview_would_run_is_text(markup):
    shown = rendered(body(markup.format("$= dv.el()")))
    assert "$= dv.el()" in shown.text_content()
    assert not shown.xpath("//code")


@pytest.mark.parametrize(
    ("label", "guarded"),
    [("cat|300", True), ("cat | 30x20", True), ("2024", True), ("a|b", False), ("Fig 3", False)],
)
def test_an_image_label_sets_no_size(label, guarded):
    shown = rendered(body(f"<p>a</p><img src='/a.png' alt='{label}'>"))
    assert shown.xpath("//img/@alt") == [label + "\u200b" * guarded]


@pytest.mark.parametrize("text", ["%%a%%", "==a==", "a #tag", "![[a]]", "a ^id", "^[a]", "$a$"])
def test_obsidian_syntax_in_page_text_is_escaped(text):
    source = body(f"<p>{escape(text)}</p>")
    assert text not in source
    assert rendered(source).text_content().strip() == text
