from html import escape
from urllib.parse import unquote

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
@pytest.mark.parametrize("query", ["$= dv.el()", "= this.file.name", "=SUM(A1|*B*)"])
def test_code_that_dataview_would_run_is_in_no_code_element(markup, query):
    shown = rendered(body(markup.format(query)))
    assert query in shown.text_content()
    assert not shown.xpath("//code")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>{}</p>",
        "<h2>{}</h2>",
        "<p>Type <b><code>{}</code></b> here</p>",
        "<pre>{}</pre>",
        "<blockquote><ul><li>Type<pre>{}</pre></li></ul></blockquote>",
        "<table><tr><th>a<th>b<tr><td><code>{}</code><td>c",
        "<p><a href='/a'>{}</a></p>",
    ],
)
@pytest.mark.parametrize(
    "command", ["<%* run(`a`, *b* | c) &lt; %>", "x \\<% y %>", "<%+ now() %>", "<%-* + now() %>"]
)
def test_templater_finds_no_command(markup, command):
    source = body(markup.format(escape(command)))
    shown = rendered(source)
    assert "<%" not in source
    assert command in shown.text_content()
    assert "+" not in command or not any("<%" in text for text in shown.itertext())


@pytest.mark.parametrize("outer", ["{}", "<ol><li>Type{}</li></ol>", "<blockquote>{}</blockquote>"])
def test_a_block_with_a_command_keeps_every_character(outer):
    code = "<% if a %>\n\n\t  # b </pre>\n```\n \n<% end %>"
    shown = rendered(body(outer.format(f"<pre>{escape(code)}</pre>") + "<p>After</p>"))
    assert [block.text_content() for block in shown.xpath("//pre")] == [code]
    assert shown.xpath("//p")[-1].text == "After"


@pytest.mark.parametrize("markup", ["<p>{}</p>", "<ul><li>{}</li></ul>", "<p><code>{}</code></p>"])
@pytest.mark.parametrize("text", ["due:: today", "Pay [due::today] now", "a::: b"])
def test_dataview_finds_no_field(markup, text):
    source = body(markup.format(text))
    assert "::" not in source
    assert rendered(source).text_content().strip() == text


def test_other_code_stays_markdown():
    source = body("<p><code>std::vec</code> and <code>=</code></p><pre>f :: a = b</pre>")
    assert source == "`std::vec` and `=`\n\n```\nf :: a = b\n```"


@pytest.mark.parametrize(
    ("label", "guarded"),
    [("cat|300", True), ("cat | 30x20", True), ("2024", True), ("a|b", False), ("Fig 3", False)],
)
def test_an_image_label_sets_no_size(label, guarded):
    shown = rendered(body(f"<p>a</p><img src='/a.png' alt='{label}'>"))
    assert shown.xpath("//img/@alt") == [label + "." * guarded]


@pytest.mark.parametrize("text", ["%%a%%", "==a==", "a #tag", "![[a]]", "a ^id", "^[a]", "$a$"])
def test_obsidian_syntax_in_page_text_is_escaped(text):
    source = body(f"<p>{escape(text)}</p>")
    assert text not in source
    assert rendered(source).text_content().strip() == text


@pytest.mark.parametrize(
    ("text", "is_tag"),
    [
        *((text, True) for text in ("#1-rated", "#2024-25", "#12/13", "#1🎉", "#话题")),
        *((text, False) for text in ("#12", "#1.", "C#")),
    ],
)
def test_only_what_would_be_a_tag_is_escaped(text, is_tag):
    assert body(f"<p>See {text}</p>") == ("See \\" if is_tag else "See ") + text


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("P(A|B)", r"$P(A\vert B)$"),
        (r"\|x\|", r"$\Vert x\Vert$"),
        (r"\left|x\right|", r"$\left\vert x\right\vert$"),
        (r"\text{a|b}", r"`\text{a\|b}`"),
    ],
)
def test_a_bar_in_the_math_of_a_cell_keeps_its_meaning(tex, expected):
    assert body(f"<table><tr><th>a<th>b<tr><td>{math(tex)}<td>c").endswith(f"| {expected} | c |")


@pytest.mark.parametrize("url", [URL, None])
def test_links_to_the_pages_headings_lead_to_the_notes(url):
    targets = ["costs", "%E8%8C%B6", "first", "second", "line"]
    markup = (
        "".join(f"<p>See <a href='#{target}'>this</a>.</p>" for target in targets)
        + "<section id=costs><h2>Costs: 5% [net]</h2><p id=line>a</p></section>"
        + "<h3 id=first>Terms</h3><p>b</p>"
        + "<h2><a name=茶></a>绿茶</h2><h3 id=second>Terms</h3><p>c</p>"
    )
    result = smallprint.extract(page(f"<article>{markup}</article>"), url, scope="//article")
    links = rendered(split(result.render("obsidian"))[1]).xpath("//a/@href")
    within = ["#Costs 5 net", "#绿茶", "#Terms", "#绿茶#Terms"]
    assert list(map(unquote, links)) == within + ([f"{URL}#line"] if url else [])


@pytest.mark.parametrize(
    ("source", "embedded"),
    [
        ("https://cdn.example/picture?id=1", True),
        ("chart.png", True),
        ("https://cdn.example/scan.tiff", False),
        ("https://www.youtube.com/watch?v=x", False),
        ("Diary.md", False),
    ],
)
def test_only_a_picture_is_embedded(source, embedded):
    markup = page(f"<article><p>a</p><img src='{source}' alt=Chart></article>")
    text = split(smallprint.extract(markup, scope="//article").render("obsidian"))[1]
    assert text == f"a\n\n{'!' if embedded else ''}[Chart]({source})"


def test_without_a_url_the_note_has_the_address_that_the_page_claims():
    markup = page("<article><p>Text.</p></article>", f"<link rel=canonical href='{URL}'>")
    front, _ = split(smallprint.extract(markup, scope="//article").render("obsidian"))
    assert (front["url"], front["url_claimed_by_page"]) == (URL, True)
