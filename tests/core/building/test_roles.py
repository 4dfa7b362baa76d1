"""What an element's tag and classes make it."""

import pytest

import smallprint
from pages import article, left_out, markdown
from smallprint import AtomKind
from smallprint.document import (
    Callout,
    CodeBlock,
    DefinitionList,
    Details,
    Figure,
    Heading,
    ListBlock,
    Paragraph,
    Post,
    Quote,
    Table,
)
from smallprint.page._rules import collapse
from smallprint.testing import parse


def only_block(markup):
    (block,) = article(markup).document.blocks
    return block


@pytest.mark.parametrize(
    ("tag", "classes", "kind"),
    [
        *((tag, "x topic-post", Post) for tag in ("div", "article", "li")),
        ("section", "topic-post", Paragraph),
        ("aside", "quote", Quote),
        ("aside", "onebox", Quote),
        ("aside", "x", Paragraph),
        ("section", "quote", Paragraph),
        ("div", "wp-caption", Figure),
        ("section", "wp-caption", Paragraph),
        ("section", "warning", Callout),
        ("footer", "warning", Paragraph),
        ("blockquote", "x", Quote),
        ("div", "x", Paragraph),
    ],
)
def test_a_container_needs_both_its_tag_and_its_class(tag, classes, kind):
    inside = "<p><span class=username>one</span></p><p>a</p><p class=wp-caption-text>b</p>"
    markup = f"<{tag} class='{classes}'>{inside}</{tag}>"
    result = smallprint.extract(f"<main>{markup}</main>", scope="//main")
    assert type(result.document.blocks[0]) is kind


@pytest.mark.parametrize(
    ("classes", "kind", "title"),
    [
        ("callout", "note", ""),
        ("alert alert-info", "note", "Info"),
        ("admonition admonition--hint", "tip", "Hint"),
        ("callout is_deprecated", "warning", "Deprecated"),
        ("note danger", "danger", "Danger"),
    ],
)
def test_a_callout_takes_the_gravest_kind_that_its_classes_name(classes, kind, title):
    callout = only_block(f"<div class='{classes}'>a</div>")
    assert (callout.kind, "".join(label.text for label in callout.title)) == (kind, title)
    assert callout.xpath == "/html/body/article/div"


@pytest.mark.parametrize(("atoms", "kind"), [(300, Callout), (301, Paragraph)])
def test_a_class_on_a_whole_page_makes_no_callout(atoms, kind):
    blocks = article(f"<p>a</p><div class=note>{'<i>a</i>' * atoms}</div>").document.blocks
    assert type(blocks[1]) is kind


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("<p class=title>Mind</p>", "Mind"),
        ("<p class=title></p><p class=title>Mind</p>", "Mind"),
        ("<span class=title>Mind</span>", "Tip"),
        (f"<p class=title>{'<span>a</span>' * 12}</p>", "a" * 12),
        (f"<p class=title>{'<span>a</span>' * 13}</p>", "Tip"),
    ],
)
def test_a_callout_takes_its_title_from_a_short_block(markup, title):
    callout = article(f"<p>a</p><div class=tip>{markup}<p>b</p></div>").document.blocks[1]
    assert "".join(label.text for label in callout.title) == title


def test_an_attribute_becomes_one_line_without_control_characters():
    assert collapse(" a\x1b\x00b \n\tc\x9d ") == "ab c"


def test_an_attribute_loses_invisible_characters_that_carry_a_message():
    assert collapse("a\U000e0041b") == "ab"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("we\x92ll pay \x808", "we’ll pay €8"),
        ("L'HA\x9f", "L'HAŸ"),
        ("a\x7fb", "ab"),
        ("itâ\x80\x99s", "itâs"),
    ],
)
def test_a_lone_control_is_read_as_windows_1252(text, shown):
    assert collapse(text) == shown


@pytest.mark.parametrize(
    "tag",
    """address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li listing main menu nav ol optgroup
    option p pre search section summary textarea ul xmp""".split(),
)
def test_a_block_parts_the_words_around_it(tag):
    result = smallprint.extract(f"<body><div>a<{tag} open>b</{tag}>c</div>", scope="//body")
    assert result.text.split() == ["a", "b", "c"]


def test_a_rule_parts_words_even_inside_an_inline_element():
    assert [line.text for line in parse("<span>a<hr>b</span>").lines if line.text] == ["a", "b"]


@pytest.mark.parametrize("tag", ["caption", "thead", "tbody", "tfoot", "tr", "th", "td"])
def test_each_part_of_a_table_holds_its_own_line(tag):
    page = parse(f"<table><{tag}>a</{tag}></table>")
    assert [page.node(line.block).tag for line in page.lines] == [tag]


def test_loose_text_belongs_to_the_body():
    assert (
        smallprint.extract("<body>a</body>", scope="//body").document.blocks[0].xpath
        == "/html/body"
    )


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        *((f"<h{level}>a</h{level}>", Heading) for level in range(1, 7)),
        *((f"<{tag}>a", CodeBlock) for tag in ("pre", "listing", "xmp", "plaintext")),
        ("<li>a</li>", ListBlock),
        ("<dl><dt>a</dl>", DefinitionList),
        ("<dl><dd>a</dl>", DefinitionList),
        ("<details><summary>a</summary>b</details>", Details),
        ("<figure>a<figcaption>b</figcaption></figure>", Figure),
        ("<table><tr><td>a<td>b<tr><td>c<td>d</table>", Table),
        *((f"<{tag} class=note>a</{tag}>", Callout) for tag in ("aside", "blockquote", "p")),
    ],
)
def test_the_block_that_a_tag_makes(markup, kind):
    assert type(only_block(markup)) is kind


def test_neighbouring_lists_stay_apart_and_keep_their_numbers():
    blocks = article("<dl><dt>a</dl><dl><dt>b</dl><ol start=2><li>c</ol>").document.blocks
    assert [type(block) for block in blocks] == [DefinitionList, DefinitionList, ListBlock]
    assert blocks[2].items[0].number == 2


@pytest.mark.parametrize(
    "name",
    """admonition admonitionblock theme-admonition callout alert markdown-alert notecard
    custom-block starlight-aside note tip important warning caution danger""".split(),
)
def test_the_classes_that_make_a_callout(name):
    assert type(only_block(f"<div class={name}>a</div>")) is Callout


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("note", "note info seealso"),
        ("tip", "tip hint"),
        ("important", "important attention"),
        ("warning", "warning caution deprecated"),
        ("danger", "danger error"),
    ],
)
def test_the_words_that_name_a_kind_of_callout(kind, words):
    for word in words.split():
        callout = only_block(f"<div class='callout callout-{word}'>a</div>")
        assert (callout.kind, callout.title[0].text) == (kind, word.capitalize())


@pytest.mark.parametrize(
    ("tag", "reason"),
    [
        *((tag, tag) for tag in ("title", "noscript", "template")),
        ("datalist", "template"),
        *((tag, "fallback") for tag in "desc object canvas noembed noframes".split()),
        *((tag, "fallback") for tag in ("iframe", "video", "audio")),
    ],
)
def test_what_is_never_prose_goes_to_the_ledger(tag, reason):
    result = article(f"<p>The words to read.</p><{tag} src=/a>b</{tag}>")
    assert (result.text, left_out(result)) == ("The words to read.", [(reason, "b")])


@pytest.mark.parametrize("tag", ["script", "style"])
def test_the_ledger_gives_the_size_of_source_code(tag):
    assert left_out(article(f"<p>a</p><{tag}>b = c</{tag}>")) == [(tag, "(5 B)")]


@pytest.mark.parametrize(
    ("style", "shown"),
    [
        ("display:none", "[hidden] b"),
        ("color: red; VISIBILITY : hidden", "[hidden] b"),
        ("visibility:collapse", "[hidden] b"),
        ("--display:none", "b"),
        ("overflow:hidden", "b"),
    ],
)
def test_the_inline_styles_that_hide(style, shown):
    assert article(f"<p>a</p><p style='{style}'>b</p>").render("text") == f"a\n\n{shown}\n"


def test_a_break_a_rule_and_a_drawing_are_seen_without_words():
    page = parse("<p>a<br>b</p><hr>c<svg></svg>d")
    kinds = [page.atoms.kinds[node.start] for node in page.find("br", "hr", "svg")]
    assert kinds == [AtomKind.BREAK, AtomKind.SHAPE, AtomKind.SHAPE]


@pytest.mark.parametrize(
    ("tag", "classes", "kind"),
    [
        ("p", "x MsoNormal", ListBlock),
        ("p", "ListParagraph", ListBlock),
        ("p", "x", Paragraph),
        ("div", "MsoNormal", Paragraph),
    ],
)
def test_only_a_word_processors_paragraph_can_be_a_list_item(tag, classes, kind):
    markup = f"<{tag} class='{classes}' style='mso-list:l0 level1 lfo1'>a</{tag}>"
    assert type(only_block(markup)) is kind


def test_a_tooltip_in_a_heading_follows_it():
    tip = "The handle is made of ash, which bends a little before it breaks."
    assert markdown(f"<h3>Handle<div>{tip}</div></h3>") == f"### Handle\n\n{tip}"
