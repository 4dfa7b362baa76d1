"""Page text stays text in Markdown, with no more escaping than it needs."""

import html

import pytest

from pages import article, markdown, rendered
from smallprint.document import Label, LineBreak, Math, Media, NoteReference, Style, Text
from smallprint_exits.markdown import MarkdownWriter, escape


@pytest.mark.parametrize(
    "text",
    [
        *[
            "snake_case and AT&T",
            "2 * 3",
            "a < b, a <= b, <5 kg, <=5 kg",
            "C:\\Users",
            "5% off, a = b",
            "$5",
        ],
        *["C# and issue #12", "2^10", "Hello! (really)", "1.5 litres", "-5 degrees", "+1", "a > b"],
        *["<返回", "note: this", "R&D, Q & A", "a.example", "中_文"],
    ],
)
def test_ordinary_text_looks_like_itself(text):
    assert markdown(f"<p>{html.escape(text)}</p>") == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("*a* _b_ `c` ~d~", r"\*a\* \_b\_ \`c\` \~d\~"),
        ("[a](b) ![c] a|b", r"\[a\](b) !\[c\] a\|b"),
        ("<b> <!-- <1@a.b>", r"\<b> \<!-- \<1@a.b>"),
        ("<=a@b.c>", r"\<=a@b.c>"),
        ("&amp; &#35; a\\*", r"\&amp; \&#35; a\\\*"),
        ("https://a.example/x_y www.a.example", r"https\://a.example/x_y www\.a.example"),
        ("http://a.example ftp://a.example", r"http\://a.example ftp\://a.example"),
        ("www.a.example", r"www\.a.example"),
        ("www.a", r"www\.a"),
        ("WWW.A.EXAMPLE", r"WWW\.A.EXAMPLE"),
        ("a *b", r"a \*b"),
        ("> a", r"\> a"),
        ("# a", r"\# a"),
        ("#", r"\#"),
        ("+", r"\+"),
        ("1.", r"1\."),
        ("--- a", r"\--- a"),
        ("## a", r"\## a"),
        ("- a", r"\- a"),
        ("+ a", r"\+ a"),
        ("* a", r"\* a"),
        ("---", r"\---"),
        (":-:", r"\:-:"),
        ("12. a", r"12\. a"),
        ("1) a", r"1\) a"),
        ("a %%b%% ==c== d", r"a \%\%b\%\% \=\=c\=\= d"),
        ("$5 or $6", r"\$5 or \$6"),
        ("a #tag #2x ^id", r"a \#tag \#2x \^id"),
    ],
)
def test_what_could_open_a_structure_is_escaped(text, written):
    assert markdown(f"<p>{html.escape(text)}</p>") == written


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ("<b>a</b><strong>b</strong> <i> c </i><s>d</s>", "**ab** *c* ~~d~~"),
        ("<b>a <i>b</i> c</b>", "**a *b* c**"),
        ("<b><i>a</i></b>, <s><b>b</b></s>", "***a***, ~~**b**~~"),
        ("un<i>believ</i>able (<b>“a”</b>)", "un*believ*able (**“a”**)"),
        ("<b>注意：</b>免费，是<b>重点</b>。", "<strong>注意：</strong>免费，是**重点**。"),
        ("是<i>“重点”</i> a<s>（x）</s>b", "是<em>“重点”</em> a<del>（x）</del>b"),
        ("<b>a</b><i>b</i>", "<strong>a</strong><em>b</em>"),
        ("<b>a<i>b</i>c</b>", "**a<em>b</em>c**"),
        ("<b>a<i>b</i> c <i>d</i>e</b>", "**a<em>b</em> c <em>d</em>e**"),
        ("x<i>a.</i> x<i>.a</i>", "x*a.* x<em>.a</em>"),
        ("x<i>1</i>y x<i>e\u0301</i>y", "x*1*y x*e\u0301*y"),
        ("“<i>(a)</i>” +<i>(b)</i>+", "“*(a)*” +*(b)*+"),
        ("a! <code>b|c</code>(d)", "a! `b|c`(d)"),
        ("only <b>$5</b>", "only **$5**"),
        ("a!<code>b</code>", "a!`b`"),
        ("<b>a (<i>b</i>) c</b>", "**a (*b*) c**"),
        ("x<b><i>a</i></b>", "x<strong><em>a</em></strong>"),
        ("<b>€</b>5 <b>a</b>€", "<strong>€</strong>5 **a**€"),
        ("x<b>\xa0a\xa0</b>y", "x\xa0**a**\xa0y"),
        ("x<b><a href=/a> </a> a<i> b</i>\xa0</b>y", "x **a *b***\xa0y"),
        ("<b>a<br><br>b</b>", "**a**\n\n**b**"),
        ("a<br>=<br>- b", "a  \n\\=  \n\\- b"),
        (
            "<code>a`b</code> <code>`</code> <code> c </code> <code>d </code>",
            "``a`b`` `` ` `` `  c  ` `d `",
        ),
        ("<b><code> a </code></b> b", "**`  a  `** b"),
        ("10<sup>4</sup> H<sub>*</sub>O", "10<sup>4</sup> H<sub>\\*</sub>O"),
        ("Wow!<a href=/a>b</a>", "Wow\\![b](https://site.example/a)"),
        (
            "a^<a href=/a>b</a> ^<a href=/b>c</a>",
            "a\\^[b](https://site.example/a) \\^[c](https://site.example/b)",
        ),
        ("a<a href=/a> [b] <code>c</code> </a>d", "a [\\[b\\] `c`](https://site.example/a) d"),
        (
            "<a href='https://a.example/x_y'>https://a.example/x_y</a>。",
            "<https://a.example/x_y>。",
        ),
        ("<a href='/a_(b)?c=1&d=2'>x</a>", "[x](https://site.example/a_(b)?c=1&d=2)"),
        ("<a href='/a('>x</a>", "[x](https://site.example/a\\()"),
        ("<a href='/?a=%%'>x</a>", "[x](https://site.example/?a=%25%25)"),
        ("<a href='/?a=)|&amp;copy;'>x</a>", "[x](https://site.example/?a=\\)%7C&amp;copy;)"),
        (
            "<a href=/a>$1</a> <img src=/i alt='$2'>",
            "[\\$1](https://site.example/a) ![\\$2](https://site.example/i)",
        ),
    ],
)
def test_inline_markup(markup, written):
    assert markdown(f"<p>{markup}</p>") == written


def written(*inlines):
    return MarkdownWriter().paragraph([Text(i) if isinstance(i, str) else i for i in inlines])


def test_no_inlines_are_no_text():
    assert written() == ""


def test_our_labels_are_text_too_but_a_bracketed_word_needs_no_escape():
    assert written(Label("[hidden] "), "a") == "[hidden] a"
    assert written("a^", Label("[hidden] "), "b") == "a\\^[hidden] b"
    assert written(Label("[x] "), "a ", Label("Note", bold=True)) == "\\[x\\] a **Note**"


@pytest.mark.parametrize("alt", ["^", "^1", "^_^", "^ up"])
def test_a_picture_whose_label_opens_with_a_caret_stays_a_picture(alt):
    source = markdown(f"<p>a <img src='/b.png' alt='{alt}'></p>")
    assert [image.get("alt") for image in rendered(source).iter("img")] == [alt]


def test_a_reference_or_a_medium_does_not_combine_with_its_neighbours():
    note = NoteReference(1)
    assert written(note, ": a", note, "(b)", note, "c") == "[^1]\\: a[^1]\\(b)[^1]c"
    assert written("a!", note) == "a\\![^1]"
    assert written("a!", Media("video", "/v")) == "a\\![Video](/v)"
    assert written("X", note, "X") == "X[^1]X"


def test_a_picture_keeps_its_link():
    assert written(Media("image", "/i.png", "a", "/b")) == "[![a](/i.png)](/b)"


@pytest.mark.parametrize(
    ("inlines", "source"),
    [
        (["1 $ a ", Math("x"), " 1"], "1 \\$ a $x$ 1"),
        (["a $", Math("x"), " b"], "a \\$$`x`$ b"),
        ([Math("x"), "2 b"], "$`x`$2 b"),
        ([Math("x"), Math("y")], "$`x`$$`y`$"),
        ([Math("x"), " a $"], "$x$ a \\$"),
    ],
)
def test_math_beside_a_dollar_sign_or_before_a_digit_takes_backticks(inlines, source):
    assert written(*inlines) == source


@pytest.mark.parametrize("text", [*"\\`[]~|*_", "<a", "&amp;", "==", "%%", "#a", "^a"])
def test_each_sign_is_escaped_when_it_is_the_only_one(text):
    assert escape(text).startswith(f"\\{text[0]}")


def test_escape_takes_dollar_signs_for_math_unless_told_otherwise():
    assert (escape("$5"), escape("$5", dollars=False)) == ("\\$5", "$5")


def test_whitespace_moves_out_of_emphasis_across_runs():
    bold, both = Style(bold=True), Style(bold=True, italic=True)
    spaces = Text("\xa0", both), Text("\u2003", bold)
    assert written("a", *spaces, "b") == "a\xa0\u2003b"
    assert written("a", *spaces, Text(" b ", Style(bold=True, link="/b")), *spaces, "c") == (
        "a\xa0\u2003 **[b](/b)** \xa0\u2003c"
    )


def test_whitespace_leaves_the_last_run_when_the_first_has_none():
    assert markdown("<p><b>a<code>b</code>c </b>d</p>") == "**a`b`c** d"
    assert markdown("<p><b><code>a</code>b </b>c</p>") == "**`a`b** c"


def test_a_heading_keeps_its_last_hash_and_stays_one_line():
    assert (
        markdown("<h2>C #</h2><h3>a<br><br>b<div>c</div></h3><h4>a ##</h4>")
        == "## C \\#\n\n### a b c\n\n#### a \\##"
    )


def test_no_page_can_write_html_a_script_link_or_front_matter():
    source = markdown(
        "<hr><p>---</p><p>title: x</p><hr><p>&lt;script>a&lt;/script> [a](javascript:b)</p>"
        "<img src='javascript:c' alt='&lt;img onerror=d>'>"
        "<pre class='language-x`y'>```\n&lt;i></pre>"
    )
    assert not source.startswith("---")
    assert {element.tag for element in rendered(source).iter()} == {"div", "p", "hr", "pre", "code"}


def test_a_table_escapes_pipes_in_code_and_math_too():
    cell = "a|b <code>c\\|d</code> <span data-math='|x|'><svg></svg></span>"
    source = markdown(f"<table><tr><th>h<th>i<tr><td>{cell}<td>j</table>")
    assert [td.text_content() for td in rendered(source).iter("td")] == ["a|b c\\|d $|x|$", "j"]
    assert "| a\\|b `c" in source


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>-4</sup> CO<sub>2</sub> 1<sup>st</sup> a<sup>®</sup>", "10⁻⁴ CO₂ 1st a®"),
        ("x<sup>n+1 </sup>v<sub>max</sub>", "x^(n+1) v₍max₎"),
        ("was<s> £4<b>8</b> </s>now", "was ~~£48~~ now"),
        ("<ruby>灯台<rp>（</rp><rt>とうだい</rt><rp>）</rp></ruby>の", "灯台(とうだい)の"),
    ],
)
def test_plain_text_keeps_what_a_style_meant(markup, text):
    result = article(f"<p>{markup}</p>")
    assert (result.text, result.render("text")) == (text, text + "\n")


def test_repeated_line_breaks_in_a_stored_document_stay_in_their_paragraph():
    assert written("a", LineBreak(), LineBreak(), "b") == "a  \n\\\nb"
