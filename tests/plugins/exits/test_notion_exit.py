import pytest

import smallprint
from notion_stand_in import check_tree
from pages import article, page, report
from smallprint.verification import verify


def blocks(markup, **options):
    """An article's blocks, once they have been shown to be valid and to read back."""
    result = article(markup, **options)
    children = report(result, "notion")["children"]
    check_tree(children)
    assert [difference for difference in verify(result) if difference.exit == "notion"] == []
    return children


def body(block):
    return block[block["type"]]


def words(items):
    return "".join(
        i["text"]["content"] if "text" in i else i["equation"]["expression"] for i in items
    )


def outline(children):
    return [
        (
            block["type"],
            words(body(block).get("rich_text", [])),
            *outline(body(block).get("children", [])),
        )
        for block in children
    ]


def rows(table):
    return [[words(cell) for cell in body(row)["cells"]] for row in body(table)["children"]]


def alternating(count):
    return "".join(f"<b>b{n}</b> p{n} " for n in range(count))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<h2>a</h2><h6>b</h6>", [("heading_2", "a"), ("heading_4", "b")]),
        ("<p>a<br>b</p><hr><p>c</p>", [("paragraph", "a\nb"), ("divider", ""), ("paragraph", "c")]),
        ("<p>10<sup>4</sup> CO<sub>2</sub></p>", [("paragraph", "10⁴ CO₂")]),
        ("<blockquote><p>a</p><p>b</p></blockquote>", [("quote", "a", ("paragraph", "b"))]),
        ("<details><summary>s</summary>b</details>", [("toggle", "s", ("paragraph", "b"))]),
        (
            "<ul><li>a<ol><li>b</li></ol></li></ul>",
            [("bulleted_list_item", "a", ("numbered_list_item", "b"))],
        ),
        ("<ol start=7><li>a<li>b</ol>", [("paragraph", "7. a"), ("paragraph", "8. b")]),
        (
            "<ol><li>a</ol><ol><li>b</ol>",
            [("numbered_list_item", "a"), ("paragraph", ""), ("numbered_list_item", "b")],
        ),
    ],
)
def test_forms(markup, expected):
    assert outline(blocks(markup)) == expected


def test_tasks_keep_their_state():
    tasks = blocks("<ul><li><input type=checkbox checked> a<li><input type=checkbox> b</ul>")
    assert [task["to_do"]["checked"] for task in tasks] == [True, False]


def test_styles_and_links():
    (paragraph,) = blocks("<p><a href='/x'><b><i><s><code>a</code></s></i></b></a></p>")
    assert body(paragraph)["rich_text"] == [
        {
            "type": "text",
            "text": {"content": "a", "link": {"url": "https://site.example/x"}},
            "annotations": {"bold": True, "italic": True, "strikethrough": True, "code": True},
        }
    ]


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("x" * 2000, [2000]),
        ("x" * 2001, [2000, 1]),
        ("😀" * 1001, [1000, 1]),
        ("x" + "😀" * 1000, [1000, 1]),
        ("x" * 1500 + " " + "y" * 1000, [1501, 1000]),
        ("x " + "字" * 2500, [2000, 502]),
    ],
    ids=range(6),
)
def test_text_splits_by_utf16_units_and_between_words(text, lengths):
    (paragraph,) = blocks(f"<p>{text}</p>")
    assert [len(item["text"]["content"]) for item in body(paragraph)["rich_text"]] == lengths
    assert words(body(paragraph)["rich_text"]) == text


def test_a_block_with_over_100_runs_becomes_several():
    assert [len(body(b)["rich_text"]) for b in blocks(f"<p>{alternating(101)}")] == [100, 100, 2]


def test_an_overfull_item_stays_one_item():
    first, second = blocks(f"<ol><li>{alternating(60)}<li>b</ol>")
    assert first["type"] == second["type"] == "numbered_list_item"
    assert [child["type"] for child in body(first)["children"]] == ["paragraph"]


def test_long_code_splits_at_line_ends():
    code = "\n".join(f"  line {n}  " for n in range(20_000))
    parts = [words(body(block)["rich_text"]) for block in blocks(f"<pre>{code}</pre>")]
    assert len(parts) == 2
    assert parts[0].endswith("\n")
    assert "".join(parts) == code


@pytest.mark.parametrize(
    ("name", "language"),
    [("js", "javascript"), ("cpp", "c++"), ("rust", "rust"), ("nosuch", "plain text")],
)
def test_languages(name, language):
    (code,) = blocks(f"<pre><code class='language-{name}'>x</code></pre>")
    assert code["code"]["language"] == language


def test_math_too_long_for_an_equation_is_code():
    def math(length, mode=""):
        return blocks(f"<p>a <script type='math/tex{mode}'>{'x' * length}</script></p>")[-1]

    assert body(math(1000))["rich_text"][1]["type"] == "equation"
    assert body(math(1001))["rich_text"][1]["annotations"] == {"code": True}
    assert math(1000, "; mode=display")["type"] == "equation"
    assert math(1001, "; mode=display")["code"]["language"] == "latex"


@pytest.mark.parametrize(
    ("href", "label", "shown"),
    [
        ("mailto:a@b.example", "write", "write (mailto:a@b.example)"),
        ("mailto:a@b.example", "a@b.example", "a@b.example"),
        ("../up", "up", "up (../up)"),
        ("#top", "top", "top"),
        (f"https://b.example/{'x' * 2000}", "far", f"far (https://b.example/{'x' * 2000})"),
    ],
    ids=range(5),
)
def test_an_address_that_notion_would_refuse_is_text(href, label, shown):
    (paragraph,) = blocks(f"<p>See <a href='{href}'>{label}</a></p>", url=None)
    assert words(body(paragraph)["rich_text"]) == f"See {shown}"
    assert not any("link" in item["text"] for item in body(paragraph)["rich_text"])


@pytest.mark.parametrize(
    ("markup", "kind", "caption"),
    [
        ("<img src='/a.PNG?w=1' alt='A cat'>", "image", "A cat"),
        ("<img src='/a.png'>", "image", ""),
        ("<img src='/photo/12' alt='A cat'>", "embed", "A cat"),
        ("<video src='/a.mp4'></video>", "video", "Video"),
        ("<audio src='/a.mp3'></audio>", "audio", "Audio"),
        ("<iframe src='https://b.example/map' title='Map'></iframe>", "embed", "Map"),
    ],
)
def test_media(markup, kind, caption):
    _, media = blocks(f"<p>Look.</p>{markup}")
    assert (media["type"], words(body(media)["caption"])) == (kind, caption)


def test_a_table_follows_its_caption_and_has_no_spans():
    caption, table = blocks(
        "<table><caption>c</caption><tr><th>a<th>b<tr><td colspan=2>x<tr><td>y<td>z</table>"
    )
    assert outline([caption]) == [("paragraph", "c")]
    assert body(table)["has_column_header"]
    assert rows(table) == [["a", "b"], ["x", ""], ["y", "z"]]


def test_an_overfull_cell_goes_on_in_the_next_row():
    (table,) = blocks(f"<table><tr><th>a<th>b<th>c<tr><td>x<td>{alternating(60)}<td>z</table>")
    assert [(row[0], row[1][:3], row[2]) for row in rows(table)[1:]] == [
        ("x", "b0 ", ""),
        ("", "b50", "z"),
    ]


@pytest.mark.parametrize(("width", "kinds"), [(100, ["table"]), (101, ["paragraph"] * 2)])
def test_a_table_too_wide_becomes_lines(width, kinds):
    table = f"<table><tr>{'<th>h' * width}<tr>{'<td>d' * width}</table>"
    assert [block["type"] for block in blocks(table)] == kinds


def test_footnotes_follow_the_content():
    markup = (
        "<p>Claim<sup><a href='#fn1' role=doc-noteref>1</a></sup></p>"
        "<section class=footnotes><ol><li id=fn1>Source.</li></ol></section><p>End.</p>"
    )
    assert [text for _, text in outline(blocks(markup))] == ["Claim[1]", "End.", "[1] Source."]


def test_notices_end_the_page_as_callouts():
    notice = "This post contains affiliate links, and we may earn a commission."
    markup = page(f"<article><p>Text.</p></article><footer><p>{notice}</p></footer>")
    children = report(smallprint.extract(markup, scope="//article"), "notion")["children"]
    assert outline(children)[1:] == [
        ("heading_2", "Small print"),
        ("callout", "Disclosure", ("paragraph", notice)),
    ]
