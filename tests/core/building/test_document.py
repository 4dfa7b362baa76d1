"""What each kind of markup becomes. Every case also reads back from Markdown and Notion."""

import ast
import json

import attrs
import pytest

import smallprint
from pages import ROOT, article, codes, left_out, markdown, page
from smallprint import Config, Pipeline, document
from smallprint.page._rules import BLOCKS, NEVER_PROSE

EXITS = ["markdown", "obsidian", "notion", "text"]
S = "https://site.example"


def cases(*pairs):
    return pytest.mark.parametrize(("markup", "written"), pairs)


@cases(
    ("a<div></div>b<span>c<hr>d</span>", "a\n\nbc\n\n***\n\nd"),
    ("<p>\u3000 a \n\t<b> b</b> <br> \xa0c<br><br></p><p>\xa0\u200b</p>", "a **b**  \nc"),
    ("<p><br>a<code></code><code> </code><b></b> b<code>c  \nd</code></p>", "a b`c   d`"),
    ("<a href=/a><h2>t</h2><p>p</p></a>", f"## [t]({S}/a)\n\n[p]({S}/a)"),
    (
        "<a href=/a>x</a><a href=/b>y</a><button>z</button>w<label>中</label>文",
        f"[x]({S}/a) [y]({S}/b) z w中文",
    ),
    (
        "<q>a</q> <span style='font-weight: 700'>b</span> <b style='font-weight:normal'>c</b>",
        "“a” **b** c",
    ),
    (
        "<span class=line-through>a</span> <span style='text-decoration: line-through'>b</span>",
        "~~a~~ ~~b~~",
    ),
    ("<h2><b>a</b></h2><h3><a href='#a'>b</a> <b>c</b></h3><h4> </h4>", "## a\n\n### b **c**"),
    ("<h2><img src=/a.png></h2>", f"![]({S}/a.png)"),
    ("<h2>t<div>" + "long " * 70 + "</div></h2>", "## t\n\n" + ("long " * 70).strip()),
    ("<hr>a<hr>", "a"),
    ("<p><q>a</q></p><h2><q><q>b</q></q></h2><q>c<p>d</p></q>", "“a”\n\n## ““b””\n\n“c\n\nd”"),
    ("<ul><li><ruby>灯<rt>ひ</rt></ruby></ul><ruby>台<rt>だい</rt></ruby>", "- 灯(ひ)\n\n台(だい)"),
    (
        "<blockquote><p>a</p><blockquote>b</blockquote></blockquote><blockquote></blockquote>",
        "> a\n>\n> > b",
    ),
    (
        "<details><summary>s</summary>a</details><details><summary>t</summary></details>",
        "**s**\n\na\n\nt",
    ),
    ("<figure><figcaption>c</figcaption><img src=/a alt=a></figure>", f"![a]({S}/a)\n\n*c*"),
    (
        "<div class=wp-caption><img src=/a><p class=wp-caption-text>c</p></div>",
        f"![]({S}/a)\n\n*c*",
    ),
    ("<dl><dt>a<dt>b<dd>c<dd>d<dt>e<dd>f</dl>", "**a**\n\n**b**\n\nc\n\nd\n\n**e:** f"),
    (
        "<div class='admonition warning'><p class=admonition-title>Mind</p>a</div>",
        "> **Mind**\n>\n> a",
    ),
    (
        "<div class='alert alert-danger'>a</div><div class=callout>b</div>",
        "> **Danger**\n>\n> a\n\n> b",
    ),
    ("<p class=note><b>Note:</b> a</p>", "> **Note:** a"),
)
def test_blocks_and_whitespace(markup, written):
    assert markdown(markup) == written


@cases(
    ("<ul><li>a<ul><li>b</ul><li><li>c</ul>", "- a\n  - b\n- c"),
    ("<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
    ("<ul><li><p>a<p>b<li>c</ul>", "- a\n\n  b\n\n- c"),
    ("<ul><li>a</ul><ul><li>b</ul>c<ul><li>d</ul>", "- a\n\n+ b\n\nc\n\n- d"),
    ("<ol start=9><li>a<li>b<ol><li>c</ol></ol>", "9. a\n10. b\n    1. c"),
    ("<ol><li>a<ol start=3><li>b</ol></ol>", "1. a\n\n   3. b"),
    ("<ol><li>a<li value=5>b<li>c</ol>", "1. a\n\n5) b\n6) c"),
    ("<ol reversed><li>a<li>b</ol>", "2. a\n\n1) b"),
    ("<ol start=-1><li>a<li>b</ol>", "- -1. a\n\n0) b"),
    ("<li>a<li>b", "- a\n- b"),
    (
        "<ul><li><input type=checkbox checked> a<li><p>"
        "<input type=CHECKBOX>b<li>c<input type=checkbox></ul>",
        "- [x] a\n- [ ] b\n- c",
    ),
    ("<ul><li><input type=checkbox><pre>a</pre></ul>", "- [ ] \n\n  ```\n  a\n  ```"),
)
def test_lists(markup, written):
    assert markdown(markup) == written


def test_a_partly_kept_list_keeps_its_numbers():
    result = article("<ol><li>a<li id=x>b<li>c</ol>", exclude=["//*[@id='x']"])
    assert result.render("text") == "1. a\n3. c\n"


def table(*rows):
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


@cases(
    (
        "<table><caption>c</caption><tr><th>a<th>b<tr><td>1<tr><td><td></table>",
        "c\n\n" + table("ab", ["1", ""]),
    ),
    ("<table><tr><td>a<td>b<tr><td>c<td>d</table>", table(["", ""], "ab", "cd")),
    ("<table><tr><td><b>a</b><td><b>b</b><tr><td>c<td>d</table>", table(["**a**", "**b**"], "cd")),
    ("<table><tr><td><th>b<tr><th>c<td>d</table>", table(["", "b"], "cd")),
    (
        "<table><tfoot><tr><td>e<td>f</tfoot><tbody><tr>"
        "<td>c<td>d</tbody><thead><tr><td>a<td>b</table>",
        table("ab", "cd", "ef"),
    ),
    (
        "<table><tr><th colspan=2>a<th>b<tr><td rowspan=9>c<td>d<td>e<tr><td>f<td>g</table>",
        table("aab", "cde", "cfg"),
    ),
    ("<table><tr><th>a<th>b<tr><td colspan=1000000>c</table>", table("ab", ["c", ""])),
    (
        "<table><tr><th>a<th>b<tr><td><p>c<p>d<td><ol><li>e<li>f</ol></table>",
        table("ab", ["c<br>d", "1. e<br>2. f"]),
    ),
    (
        "<table><tr><th>a<th>b<tr><td><pre>c\n d</pre><td>e<hr>f</table>",
        table("ab", ["`c`<br>` d`", "e<br>---<br>f"]),
    ),
    (
        "<table><tr><th>a<th>b<tr><td>c<td><table><tr><td>d<td>e<tr><td>f<td>g</table></table>",
        table("ab", ["c", "d \\| e<br>f \\| g"]),
    ),
    (
        "<table><tr><th>a<th>b<tr><td>c<td><svg aria-label=Included></svg></table>",
        table("ab", ["c", "✓"]),
    ),
    ("<table>x<tr><th>a<th>b<tr><td>c<td>d</table>", "x\n\n" + table("ab", "cd")),
    (
        "<table><tr><td>a<td>b</table><table><tr><td>c<tr><td>d</table><table></table>",
        "a\n\nb\n\nc\n\nd",
    ),
    ("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a\n\nb\n\nc\n\nd"),
    ("<table><tr><td>a<td><h2>b</h2><tr><td>c<td>d</table>", "a\n\n## b\n\nc\n\nd"),
)
def test_tables(markup, written):
    assert markdown(markup) == written


def test_a_kept_row_keeps_its_header_caption_and_columns():
    @attrs.frozen
    class LastCell:
        def select(self, page):
            return smallprint.Scope(page.find("table")[0], [page.find("td")[-1]])

    class Plugin:
        @smallprint.hookimpl
        def smallprint_scope_selectors(self):
            return {"last": LastCell}

    pipeline = Pipeline(Config.load().override(scope_selectors=("last",)), plugins=[Plugin()])
    result = pipeline.run(
        "<table><caption>t</caption><tr><th>a<th>b<tr><td>c<td>d<tr><td>e<td>f</table>"
    )
    assert result.render("markdown") == "t\n\n" + table("ab", ["", "f"]) + "\n"
    assert [entry.text for entry in result.omitted] == ["c", "d", "e"]


@pytest.mark.parametrize(
    ("markup", "code", "language"),
    [
        ("<pre>\n\n a\t\n\nb \n</pre>", "\n a\t\n\nb ", None),
        ("<pre><code class='hljs language-C++'>a<br>```</code></pre>", "a\n```", "c++"),
        (
            "<div class='highlight-python notranslate'>"
            "<div class=highlight><pre>a</pre></div></div>",
            "a",
            "python",
        ),
        ("<pre class='brush: js; gutter: false'>a</pre>", "a", "js"),
        ("<pre class=language-none data-lang='a b'>a</pre>", "a", None),
        ("<pre><code><div>a</div><div><br></div><div>b</div></code></pre>", "a\n\nb", None),
        (
            "<pre><span class=line>a</span><span class=line></span><span class=line>b</span></pre>",
            "a\n\nb",
            None,
        ),
        (
            "<pre>"
            "<span class=line>a</span>\n<span class=line></span>\n<span class=line>b</span></pre>",
            "a\n\nb",
            None,
        ),
        ("<pre><code>a</code><code>b</code></pre>", "a\nb", None),
        (
            "<pre>"
            "<span class=lineno>1 </span>a\n<span class=ln>2</span>7<button>Run</button></pre>",
            "a\n7",
            None,
        ),
        ("<pre><code>a</code><ul class=pre-numbering><li>1</ul></pre>", "a", None),
        (
            "<figure class='highlight sh'><table><tr><td class=gutter>"
            "<pre>1</pre><td><pre>a</pre></table></figure>",
            "a",
            "sh",
        ),
        ("<table><tr><td><pre>1\n2</pre><td><pre>1\n2</pre></table>", "1\n2", None),
        (
            "<div class='syntaxhighlighter php'><table><tr><td class=gutter>1<td>"
            "<div>\xa0a</div>\n<div>b</div></table></div>",
            " a\nb",
            "php",
        ),
        ("<p><code>a<br>b</code></p>", "a\nb", None),
    ],
)
def test_code(markup, code, language):
    (block,) = article(markup).document.blocks
    assert (block.text, block.language) == (code, language)
    assert code in markdown(markup)


KATEX = (
    "<span class=katex><span class=katex-mathml><math><semantics><mi>drawn</mi>"
    "<annotation encoding=application/x-tex>{}</annotation></semantics></math></span>"
    "<span class=katex-html>drawn</span></span>"
)


@cases(
    ("a " + KATEX.format("r^2") + " b", "a $r^2$ b"),
    ("a " + KATEX.format("x_{i}\\,y"), "a $`x_{i}\\,y`$"),
    (KATEX.format("a") + "2 $3", "$`a`$2 \\$3"),
    (
        f"a<span class=katex-display>{KATEX.format('x = 1')}</span>b",
        "a\n\n```math\nx = 1\n```\n\nb",
    ),
    (
        "<span class=MathJax_Preview>x</span><span class=MathJax>x</span>"
        "<script type=math/tex>x % c\ny</script>",
        "$x y$",
    ),
    ("<script type='math/tex; mode=display'>x</script>", "```math\nx\n```"),
    (
        "<mjx-container display=true><svg></svg><math><mi>x</mi></math></mjx-container>",
        "```math\nx\n```",
    ),
    ("<math alttext='\\pi'><mi>π</mi></math>", "$\\pi$"),
    (
        "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>10</mn></msup></mfrac>"
        "<mo>≤</mo><msqrt><mi>y</mi></msqrt></math>",
        "$\\frac{1}{x^{10}}\\le \\sqrt{y}$",
    ),
    (
        "<math><mi>sin</mi><mover><mi>x</mi><mo>^</mo></mover><mtext>5%</mtext></math>",
        "$`\\sin \\hat{x}\\text{5\\%}`$",
    ),
    (
        "<span class=math>\\(a\\)</span> <span class=math>plain"
        "</span> <img class=latex alt=b src=/b>",
        "$a$ plain $b$",
    ),
    ("<div class=math><p>Prose " + KATEX.format("a") + "</p></div>", "Prose $a$"),
    (
        "<script src=/mathjax.js></script>a \\(b\\) <code>\\(c\\)</code>$$d$$",
        "a $b$ `\\(c\\)`\n\n```math\nd\n```",
    ),
    ("a \\(b\\)", "a \\\\(b\\\\)"),
    ("<pre class=language-math>a</pre>", "```latex\na\n```"),
)
def test_math(markup, written):
    assert markdown(markup) == written


def test_a_drawing_of_a_formula_goes_to_the_ledger():
    result = article(KATEX.format("r^2"))
    assert result.text == "r^2"
    assert left_out(result) == [("math-rendering", "drawn\ndrawn")]


REF = "<sup><a href='#{0}'>{1}</a></sup>"


@cases(
    (
        f"<p>a{REF.format('n2', 2)}(b){REF.format('n2', 2)}: c</p><hr><ol>"
        "<li>spare<li id=n2><p>n <a href='#r'>↩</a><p>m</ol>",
        "a[^2]\\(b)[^2]\\: c\n\n***\n\n1. spare\n\n[^2]: n\n\n    m",
    ),
    (
        "a<a href='#_ftn1'>[1]</a><p><a name=_ftn1 href='#_ftnref1'>[1]</a> n</p>",
        "a[^1]\n\n[^1]: n",
    ),
    (
        f"a{REF.format('n', '*')}<div id=n><pre>x</pre></div>",
        "a[^1]\n\n[^1]:\n    ```\n    x\n    ```",
    ),
    (f"a{REF.format('gone', 1)}", f"a[<sup>1</sup>]({S}/notes/page.html#gone)"),
    ("<a href='#two'>2</a><p id=two>b</p>", f"[2]({S}/notes/page.html#two)\n\nb"),
)
def test_footnotes(markup, written):
    assert markdown(markup) == written


PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


@cases(
    (f"<img src='{PIXEL}' data-src=/a.png alt=' a\nb '>", f"![a b]({S}/a.png)"),
    ("<img src=/blank.gif srcset='/w_1,q/a.png 1x,/w_2,q/a.png 2x'>", f"![]({S}/w_2,q/a.png)"),
    ("<picture><source srcset=/a.webp><img alt=a></picture>", f"![a]({S}/a.webp)"),
    ("<img src=/lazy.gif><noscript><img src=/a.png alt=a></noscript>", f"![a]({S}/a.png)"),
    (
        "<img data-src=/a.png><noscript><img src=/a.png></noscript><img src=/b.png>",
        f"![]({S}/a.png)\n\n![]({S}/b.png)",
    ),
    ("a <a href=/big><img src=/a alt=i></a> b", f"a [![i]({S}/a)]({S}/big) b"),
    ("a<img src=/t.gif width=1 height=1><img><iframe src=about:blank></iframe>", "a"),
    ("a <img src=/images/emoji/x/smile.png alt=:smile:> <img class=emoji alt=🙂>", "a :smile: 🙂"),
    (
        "a<video title=t><source src=/v.mp4>No video.</video>b<audio src=/s></audio>",
        f"a\n\n[t]({S}/v.mp4)\n\nb\n\n[Audio]({S}/s)",
    ),
    ("<iframe data-src=/e></iframe>", f"[Embedded content]({S}/e)"),
    (
        "<a class=attachment href=/f.pdf>f.pdf<script>x</script></a> (2 KB)",
        f"[f.pdf]({S}/f.pdf)\n\n(2 KB)",
    ),
    (
        "<div class=lightbox-wrapper><a class=lightbox href=/a.png><img src=/a.png alt=a>"
        "<div class=meta><span>a.png</span><span>12 KB</span></div></a></div>",
        f"![a]({S}/a.png)",
    ),
)
def test_media(markup, written):
    assert markdown(markup) == written


@pytest.mark.parametrize("url", [None, S])
@pytest.mark.parametrize(
    "address",
    [
        *[
            "http://localhost/a",
            "http://127.1/a",
            "//192.168.0.1/a",
            "http://[::1]/a",
            "http://nas/a",
        ],
        *["http://printer.local./a", "http://[::ffff:10.0.0.1]/a", "https://u:p@a.example/a"],
        *["file:///a.png", "data:image/png;base64,AAEC"],
    ],
)
def test_an_address_that_is_not_public_is_withheld(address, url):
    result = article(f"<img src='{address}' alt=plan>", url)
    assert (result.render("markdown"), codes(result)) == ("\\[Image: plan\\]\n", ["media-withheld"])
    assert result.document.blocks[0].data == (b"\0\1\2" if address.startswith("data") else None)


def test_a_thread_gives_each_post_its_author_and_date():
    post = (
        "<div class='topic-body crawler-post'><div>"
        "<span class=creator><a href=/u/{0}>{0}</a></span> "
        "<time>May {1}</time> <span>{1}</span></div><div class=post>{2}</div></div>"
    )
    quote = (
        "<aside class=quote><div class=title><span class=username>one</span>:</div>"
        "<blockquote>a</blockquote></aside>"
    )
    assert markdown(post.format("one", 1, "a") + post.format("two", 2, quote + "b")) == (
        f"***\n\n**[one]({S}/u/one)** · May 1\n\na\n\n***\n\n**[two]({S}"
        "/u/two)** · May 2\n\n> one:\n>\n> a\n\nb"
    )


def test_an_author_inside_a_sentence_stays_there():
    markup = (
        "<div itemtype=https://schema.org/Comment>As "
        "<span itemprop=author>one</span> said last week</div>"
    )
    assert markdown(markup) == "As one said last week"


@cases(
    (
        "<p>a</p><div hidden><p>b<p>c</div><p style='display: none'>d<p>e<p hidden>f",
        "a\n\n[hidden] b\n\nc\n\nd\n\ne\n\n[hidden] f",
    ),
    ("a<span hidden> b</span> <span aria-hidden=true>c</span>", "a c [hidden] b"),
    ("a<pre hidden>b</pre>", "a\n\n[hidden]\n\n```\nb\n```"),
    ("<div hidden>a</div>", "a"),
)
def test_hidden_text_is_kept_marked_and_flagged(markup, written):
    result = article(markup)
    assert markdown(markup) == written
    assert "hidden" not in result.text
    assert set(codes(result)) == {"hidden"}


def test_an_option_sets_hidden_text_aside():
    config = Config.load().override(scope="//p", options={"hidden": {"action": "set-aside"}})
    result = Pipeline(config).run("<p>a<i hidden>b</i></p>")
    assert (result.text, left_out(result)) == ("a", [("hidden", "b")])


def test_controls_go_to_the_ledger_under_auto():
    options = "<option>x" * 13
    result = article(
        "<h2>a<a href=#a>¶</a></h2><button>Copy</button>"
        f"<select>{options}</select><button>Why?</button>"
    )
    assert result.text == "a\n\nWhy?"
    assert [reason for reason, _ in left_out(result)] == ["permalink", "control", "control"]


@pytest.mark.parametrize("exit", EXITS)
@pytest.mark.parametrize("tag", ["script", "style", "noscript", "object", "canvas", "template"])
def test_what_is_never_prose_reaches_no_exit(exit, tag):
    inert = f"<{tag}>SOURCE</{tag}>"
    output = article(
        f"<h2>Heading{inert}</h2><a href=/a>A label of some length{inert}</a>{inert}"
    ).render(exit)
    assert ("Heading" in output, "SOURCE" in output) == (True, False)


@pytest.mark.parametrize("exit", EXITS)
@pytest.mark.parametrize(
    "tag", ["h2", "li", "dt", "dd", "blockquote", "pre", "details", "figure", "table", "code", "a"]
)
def test_an_empty_element_adds_nothing_and_a_full_one_loses_nothing(exit, tag):
    def body(markup):
        return article(f"<p>first</p>{markup}").render(exit).rpartition("\n---\n")[2]

    assert body(f"<{tag}> </{tag}>") == body("")
    assert "second" in body(f"<{tag}>second</{tag}>")


def test_deep_nesting_is_flattened_and_every_exit_copes():
    result = article("<blockquote><ul><li>x" * 600)
    assert result.text.count("x") == 600
    assert [result.render(exit).count("x") >= 600 for exit in EXITS] == [True] * 4
    assert json.loads(result.render("json"))["text"] == result.text


def test_the_text_exit():
    result = article(
        "<h1>T</h1><blockquote>q<br>r</blockquote><ul><li>"
        f"<input type=checkbox checked>a{REF.format('n', 1)}<ol><li>b</ol></ul>"
        "<table><tr><th>c<th>d<tr><td>e<td>f</table><pre> g</pre><img src=/a alt=i><p id=n>note</p>"
    )
    assert result.render("text") == (
        "T\n\n    q\n    r\n\n• ☑ a[1]\n    1. b\n\nc | d\ne | f\n\n g\n\n[Image: i]\n\n[1] note\n"
    )
    assert result.text == "T\n\nq\nr\n\na[1]\nb\n\nc\td\ne\tf\n\n g\n\nnote"


@pytest.mark.parametrize("root", ["<html lang=zh-CN>", "<html lang=en>", "<html>"])
def test_notices_are_headed_in_the_language_of_a_chinese_page(root):
    source = page(
        "<main>正文</main><footer>免责声明：本文仅供参考，不构成投资建议。</footer>"
    ).replace("<html>", root)
    assert "## 附注与声明" in smallprint.extract(source, scope="//main").render("markdown")


def test_the_shared_walker_reaches_every_block():
    blocks = article(
        "<ul><li><blockquote>a</blockquote></ul><dl><dt>t<dd><pre>b</pre></dl>"
    ).document.blocks
    names = [type(block).__name__ for block in document.walk(blocks)]
    assert names == ["ListBlock", "Quote", "Paragraph", "DefinitionList", "CodeBlock"]
    assert document.inline_text(document.fold(blocks), labels=True) == "• \na\nt\nb"


def test_no_exit_has_a_tag_table():
    tags = (BLOCKS | set(NEVER_PROSE)) - {"title", "table", "caption", "video", "audio", "style"}
    exits = ROOT / "plugins/exits/smallprint_exits"
    # The review page writes HTML of its own.
    for path in (path for path in exits.rglob("*.py") if "review" not in path.parts):
        strings = {
            node.value
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.Constant)
        }
        assert len(strings & tags) < 2, path
