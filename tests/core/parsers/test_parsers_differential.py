"""selectolax against lxml, on samples and on seeded markup. Each known divergence has a name."""

import random
import re
from itertools import count

import pytest

from pages import ROOT, URL, page
from smallprint import Config, Pipeline, Snapshot
from smallprint.comparison import compare

PIPELINES = [
    Pipeline(Config.load().override(parser=name, scope="/html[1]"))
    for name in ("lxml", "selectolax")
]


def differences(raw, pipelines=PIPELINES):
    return compare(Snapshot.from_bytes(raw, URL), *pipelines).differences


SAMPLES = {
    "article": """<header><nav><a href=/>Home</a></nav></header><main><h1>The bridge</h1>
        <p>The council <em>agreed</em> to <a href="/plan?a=1&amp;b=2">repair it</a>.<sup><a
        href="#fn1">1</a></sup></p><figure><img src=b.png alt="The bridge"><figcaption>In 1910
        </figcaption></figure><ol><li id=fn1>By four votes.</ol></main><footer>We may earn a
        commission when you buy through our links.</footer>""",
    "chinese": """<article><h1>旧桥</h1><p>市议会<strong>同意</strong>修缮旧桥。
        <p>本文不构成投资建议。""",
    "manual": """<main><h2>Use</h2><pre class=language-python>\n\nx = 1\n</pre><dl><dt>x<dd>A number
        </dl><table><caption>Sizes</caption><tr><th>Name<th>Size<tr><td>a<td rowspan=2>1<tr><td>b
        </table><details><summary>More</summary><math><mi>x</mi></math></details></main>""",
    "lazy": """<main><p>A picture follows.</p><picture><source srcset=a.webp><img src=a.png alt=A>
        </picture><noscript><img src=b.png alt=B></noscript><template><p>Later</template></main>""",
}


@pytest.mark.parametrize("body", SAMPLES.values(), ids=SAMPLES)
def test_samples_render_alike(body):
    automatic = [Pipeline(Config.load().override(parser=p.config.parser)) for p in PIPELINES]
    for pipelines in (PIPELINES, automatic):
        assert {each.kind for each in differences(page(body), pipelines)} <= {"structure"}


BLOCKS = [
    *["<div>@</div>", "<section>@</section>", "<blockquote>@</blockquote>", "<nav>@</nav>"],
    *["<ul><li>@</li><li>@</li></ul>", "<dl><dt>%</dt><dd>@</dd></dl>", "<div hidden>@</div>"],
    "<table><tbody><tr><th>%</th><th>%</th></tr><tr><td>@</td><td>%</td></tr></tbody></table>",
    *["<details><summary>%</summary>@</details>", "<template>@</template>", "@<!-- c -->@"],
]
LINES = [
    "<p>%</p>",
    "<h2>%</h2>",
    "<pre>\n%\n</pre>",
    "<p>%</p><hr>",
    "<p>%<script>a<b</script></p>",
]
INLINES = ["<b>%</b>", "<em>%</em> %", "<code>%</code>", "<span>%</span>", "%<br>%", "% &amp; 中%"]


def well_formed(rng):
    words = count()

    def inline(depth):
        if depth == 0 or rng.random() < 0.4:
            return rng.choice(["w{}x", " w{}x ", "<a href=/p>w{}x</a>"]).format(next(words))
        return re.sub("%", lambda _: inline(depth - 1), rng.choice(INLINES))

    def block(depth):
        shape = rng.choice(BLOCKS if depth and rng.random() < 0.7 else LINES)
        return re.sub("[@%]", lambda at: block(depth - 1) if at[0] == "@" else inline(2), shape)

    return "".join(block(3) for _ in range(3))


def broken(rng):
    """Tags dropped, doubled and swapped. Containers of inert text have their own tests."""
    parts = re.split("(<[^>]*>)", re.sub("<script>.*?</script>|</?template>", "", well_formed(rng)))
    tags = range(1, len(parts), 2)
    for _ in range(6):
        one, other = rng.choice(tags), rng.choice(tags)
        parts[one] = rng.choice(["", parts[one] * 2, parts[other]])
    return "".join(parts)


@pytest.mark.parametrize("seed", range(40))
def test_well_formed_markup_gives_the_same_tree_and_output(seed):
    assert differences(page(well_formed(random.Random(seed)))) == ()


@pytest.mark.parametrize("seed", range(80))
def test_broken_markup_loses_no_word_with_either_parser(seed):
    raw = page(broken(random.Random(seed)))
    comparison = compare(Snapshot.from_bytes(raw, URL), *PIPELINES)
    assert "lost" not in {difference.kind for difference in comparison.differences}
    for result in comparison.results:
        given = " ".join(part.text for part in (result, *result.notices, *result.omitted))
        assert sorted(re.findall(r"w\d+x", given)) == sorted(re.findall(r"w\d+x", raw))


# The markup, and the first kind of difference that it gives.
DIVERGENCES = {
    "Implied `tbody`": ("<table><tr><td>a</table>", "structure"),
    "Void elements": ("<p>a<wbr>b<i>c</i></p>", "structure"),
    "Content in `head`": ("<head><title>t</title><main>a</main>", "structure"),
    "Late `body` tag": ("<p>a</p><body class=post>", "structure"),
    "Misnested formatting": ("<p><b>a <i>b</b> c</i></p>", "formatting"),
    "Paragraph in a heading": ("<h2><p>a</p></h2><p>b</p>", "formatting"),
    "`</br>`": ("<p>a</br>b</p>", "formatting"),
    "Stray `</p>`": ("<div>a</p>b</div>", "rendering"),
    "Unclosed link": ("<div><a href=/x>a</div><div>b</div>", "link"),
    "Content after `</html>`": ("<p>a</p></body></html><p>b</p>", "scope"),
    "Text loose in a table": ("<table><tr><td>a</td></tr>b</table>", "moved"),
    "Text in a `frameset`": ("<frameset><frame src=a></frameset><p>a</p>", "refusal"),
    "Self-closed `script`": ("<p>a</p><script src=s /><p>b</p>", "lost"),
    "Unclosed `div` in `video`": ("<p>a</p><video><div>b</video><p>c</p>", "lost"),
    "Text touching a missed end tag": ("<p>a</p><template><div>b</template>c", "lost"),
    "Unclosed `noscript` before another": ("<p>Words.<noscript>a<noscript></noscript>b", "lost"),
    "Unclosed `iframe` in `noscript`": ("<p>a<noscript><iframe></noscript>b", "refusal"),
}


@pytest.mark.parametrize(("raw", "kind"), DIVERGENCES.values(), ids=DIVERGENCES)
def test_known_divergence(raw, kind):
    assert differences(raw)[0].kind == kind


def test_a_class_that_one_tree_lacks_is_shown():
    [difference] = differences(DIVERGENCES["Late `body` tag"][0])
    assert [each.text for each in difference.excerpts] == ["<body>a", '<body class="post">a']


def test_each_known_divergence_is_a_row_in_the_docs():
    manual = (ROOT / "docs" / "development.md").read_text(encoding="utf-8")
    assert [name for name in DIVERGENCES if f"| {name} |" not in manual] == []
