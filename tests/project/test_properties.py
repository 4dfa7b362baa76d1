"""Generated pages: every word has one fate, and every exit reads back."""

import html
import re
from itertools import count

import attrs
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import smallprint
from pages import URL, article, page, places, rendered
from smallprint import Config, Decision, Pipeline, Result, Span
from smallprint.document import Text
from smallprint.verification import verify

seeded = settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

FRAGMENTS = [
    *"\\`*_~[]<>&|#=-+!()$%^:.\"'1 \n\t",
    *["a", "word", "中", "：", "。", "é", "💾", "€", "\xa0", "\u3000", "\u200b", "  ", "1.", "2)"],
    *["&amp;", "&#35;", "http://a.example", "www.a.example", "a@b.example", "<b>", "<!--", "[^1]"],
    *["**", "---", "```", "%%", "==", "[ ]", "://"],
]
INLINE = [
    *["b", "i", "s", "code", "sup", "sub", "span", "span hidden", "q", "ruby", "rt", "button"],
    *["a href='/x?a=(1'", "a href='javascript:x'", "a href='mailto:a@b.example'"],
]
BLOCK = [
    *[
        "p",
        "div",
        "h2",
        "blockquote",
        "ul",
        "ol start=7",
        "li",
        "dl",
        "dt",
        "dd",
        "pre",
        "div hidden",
    ],
    *["figure", "figcaption", "details", "summary", "table", "tr", "td", "th", "td rowspan=2"],
    *["td colspan=2", "caption", "div class='admonition warning'", "li id=fn1"],
]
LEAVES = [
    *["<br>", "<hr>", "<img src=/a.png alt='a ] *b*'>", "<img alt=x>", "<!-- c -->"],
    *["<iframe src=/e title='t!'></iframe>", "<span data-math='a_{1}|b'><svg></svg></span>"],
    *["<span data-math=x><svg></svg></span>", "<sup><a href='#fn1'>1</a></sup>"],
]

texts = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=5).map("".join)


def trees(leaves, tags):
    def wrap(children):
        return st.tuples(st.sampled_from(tags), st.lists(children, max_size=4)).map(
            lambda pair: f"<{pair[0]}>{''.join(pair[1])}</{pair[0].split()[0]}>"
        )

    return st.lists(st.recursive(leaves, wrap, max_leaves=12), min_size=1, max_size=4).map("".join)


awkward = st.one_of(texts.map(html.escape), texts.map(html.escape), st.sampled_from(LEAVES))
cells = st.lists(trees(awkward, INLINE), min_size=2, max_size=2).map(
    lambda two: f"<table><tr><th>h</th><th>{two[0]}</th></tr><tr><td>{two[1]}</td></tr></table>"
)
worded = trees(
    st.sampled_from(["WORD", "WORD ", " WORD", *LEAVES]),
    [*INLINE, *BLOCK, "nav", "footer", "noscript", "template", "video", "select", "article"],
)


def number_words(markup):
    numbers = count()
    markup = re.sub("WORD", lambda _: f"w{next(numbers)}z", markup)
    return markup, re.findall(r"w\d+z", markup)


@seeded
@given(st.one_of(trees(awkward, INLINE), trees(awkward, INLINE + BLOCK), cells))
def test_markdown_and_notion_read_back(markup):
    assert verify(article(f"<p>before</p>{markup}<p>after</p>")) == []


@seeded
@given(trees(texts.map(html.escape), ["b", "i", "s", "code", "a href=/x"]))
def test_each_letter_keeps_its_emphasis(markup):
    result = article(f"<p>x{markup}x</p>")
    expected = [
        (char, run.style.bold, run.style.italic, run.style.struck)
        for run in result.document.blocks[0].inlines
        if isinstance(run, Text)
        for char in run.text
        if not char.isspace()
    ]
    shown = []
    for text in rendered(result.render("markdown")).xpath("//text()"):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        tags = {element.tag for element in (holder, *holder.iterancestors())}
        shown += [
            (c, "strong" in tags, "em" in tags, "del" in tags) for c in text if not c.isspace()
        ]
    assert shown == expected


@seeded
@given(worded, st.sampled_from(["auto", "reference"]))
def test_every_word_has_exactly_one_fate(markup, profile):
    markup, words = number_words(markup)
    result = smallprint.extract(page(f"<main>{markup}</main>"), URL, profile)
    assert [places(result, word).total() for word in words] == [1] * len(words)
    assert Result.from_json(result.render("json")) == result


@attrs.frozen
class Arbitrary:
    moves: tuple[int, ...] = ()

    def decide(self, page, scope):
        size = len(page.atoms.texts) + 1
        for index in range(0, len(self.moves) - 1, 2):
            span = Span(*sorted(move % size for move in self.moves[index : index + 2]))
            yield (Decision.keep if index % 4 else Decision.set_aside)(span, "arbitrary")


class ArbitraryPlugin:
    @smallprint.hookimpl
    def smallprint_exclusion_policies(self):
        return {"arbitrary": Arbitrary}


@settings(seeded, max_examples=60)
@given(worded, worded, st.lists(st.integers(0, 40), min_size=2, max_size=8))
def test_no_policy_can_lose_or_double_a_word(inside, outside, moves):
    markup, words = number_words(f"<div id=s>WORD{inside}</div>{outside}")
    config = Config.load().override(
        scope="//*[@id='s']",
        exclusion_policies=("arbitrary",),
        options={"arbitrary": {"moves": moves}},
    )
    result = Pipeline(config, plugins=[ArbitraryPlugin()]).run(page(markup))
    assert [places(result, word).total() for word in words] == [1] * len(words)
    assert verify(result) == []
    pieces = result.evidence.pieces
    assert [sum(word in piece.text for piece in pieces) for word in words] == [1] * len(words)


# Markup from which the builder takes something out, or which it moves. WORD is any text.
RESHAPED = [
    "<div class=lightbox><img src=/a.png><p class=meta>WORD</p></div>",
    "<pre><span class=gutter>NUMBER</span>WORD<button>WORD</button></pre>",
    "<div><span class=line-numbers>NUMBER</span><code>WORD</code></div>",
    "<table><tr><td><pre>1</pre><td><pre>WORD</pre></table>",
    "<span class=katex><math><annotation encoding=tex>x</annotation></math><b>WORD</b></span>",
    "<span data-math=x>WORD</span>",
    "<span class=MathJax>WORD</span><script type=math/tex>x</script>",
    "<p>WORD<a href=#n1>1</a></p><p id=n1>WORD <a href=#r class=backlink>WORD</a></p>",
    "<div class=topic-post><p><b class=username>WORD</b> <i>WORD</i></p><p>WORD</p></div>",
    "<ruby>WORD<rp>(</rp><rt>WORD</rt><rp>)</rp></ruby>",
    "<b role=tab>WORD</b><b role=tab>WORD</b><p role=tabpanel>WORD</p><p role=tabpanel>WORD</p>",
    "<b role=tab>WORD</b><pre><i role=tabpanel>WORD</i></pre>",
    "<ul><li><i class=material-icons>WORD</i>WORD<li><i class='fa fa-times'></i>WORD</ul>",
    "<p class=MsoListParagraph><span>NUMBER.<span>&nbsp;</span></span>WORD</p>",
    "<div><div>WORD:</div><div>WORD</div></div>",
    "<div role=table><div role=row><i role=cell>WORD</i>WORD</div></div>",
    "<div>" + 2 * "<div><p>New WORD</p><p>WORD</p><p>$5/mo</p><p>WORD</p></div>" + "</div>",
    "<dialog>WORD</dialog><p style=font-size:0>WORD</p><a class=attachment href=/f>WORD</a>",
]


@attrs.frozen
class KeepWords:
    words: tuple[str, ...] = ()
    extent: str = "atom"

    def decide(self, page, scope):
        for atom, text in enumerate(page.atoms.prose):
            if any(word in text for word in self.words):
                target = {
                    "atom": Span(atom, atom + 1),
                    "element": page.node(page.atoms.owners[atom]),
                    "line": page.lines_in(atom, atom + 1)[0],
                }[self.extent]
                yield Decision.keep(target, "wanted")


class KeepPlugin:
    @smallprint.hookimpl
    def smallprint_exclusion_policies(self):
        return {"keep-words": KeepWords}


@settings(seeded, max_examples=120, phases=[Phase.generate])
@given(
    trees(st.sampled_from(RESHAPED), ["div", "blockquote", "li", "span", "h2", "td"]),
    st.sampled_from(["atom", "element", "line"]),
    st.booleans(),
    st.integers(1, 3),
)
def test_kept_text_reaches_every_reading_exit(markup, extent, in_scope, step):
    numbers = count(7000)
    markup = re.sub("NUMBER", lambda _: str(next(numbers)), markup)
    markup, words = number_words(markup)
    kept = [*words, *re.findall(r"7\d{3}", markup)][::step]
    config = Config.load().override(
        scope="//main",
        exclusion_policies=("non-prose", "hidden", "keep-words"),
        options={"keep-words": {"words": kept, "extent": extent}},
    )
    inside, outside = (markup, "") if in_scope else ("", markup)
    body = f"<main><p>{'The content. ' * 40}</p>{inside}</main><div>{outside}</div>"
    result = Pipeline(config, plugins=[KeepPlugin()]).run(page(body))
    for name in ("markdown", "obsidian", "notion", "text"):
        shown = result.render(name)
        assert [word for word in kept if word not in shown] == [], name
