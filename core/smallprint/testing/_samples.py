"""Small pages that hold every kind of block, and the shapes that trip components up."""

from collections.abc import Mapping
from types import MappingProxyType

from smallprint.sources import Snapshot

URL = "https://example.com/guides/kettles?page=1"

_ARTICLE = """<!doctype html><html lang="en"><title>Kettles</title><body>
<nav><a href="/">Home</a> <a href="/guides">Guides</a></nav>
<article><h1>Choosing a kettle</h1>
<p>Steel is <b>sturdy</b>, glass is <i>pretty</i> and plastic costs <s>thirty</s> twenty.<sup><a
href="#fn1" role="doc-noteref">1</a></sup> Press <code>boil</code> and wait.<br>Limescale
is CaCO<sub>3</sub>, and <math><mi>x</mi></math> marks the <a href="../spout">spout</a>.</p>
<ol start="3"><li>Fill<ul><li>Filtered water</li></ul></li><li>Listen</li></ol>
<table><caption>Capacities</caption><tr><th>Model</th><th>Litres</th></tr>
<tr><td>Gooseneck</td><td>Small</td></tr></table>
<blockquote><p>Watched pots dawdle.</p></blockquote>
<pre><code class="language-python">kettle.simmer(minutes)</code></pre>
<math display="block"><mi>y</mi><mo>=</mo><mn>2</mn></math><hr>
<div class="admonition warning"><p class="admonition-title">Caution</p><p>Steam scalds.</p></div>
<details><summary>Descaling</summary><p>Vinegar works overnight.</p></details>
<figure><img src="/k.png" alt="Copper pot"><figcaption>Polished finish</figcaption></figure>
<dl><dt>Element</dt><dd>Concealed heater</dd></dl>
<p hidden>Discontinued colours</p><script>track()</script><!-- draft -->
<section role="doc-endnotes"><ol><li id="fn1">Prices exclude delivery.</li></ol></section>
</article>
<footer><p>We may earn a commission when you buy through affiliate links.</p></footer></html>"""

_POST = """<div class="post" itemscope itemtype="https://schema.org/Comment">
<span class="author" itemprop="author">{}</span> <time datetime="2024-03-01">1 March 2024</time>
<div class="post-content" itemprop="text"><p>{}</p></div></div>"""
_THREAD = "<title>Leaks</title><body><main><h1>Leaking lid</h1>{}{}</main>".format(
    _POST.format("tinker", "Mine drips from the hinge whenever it pours."),
    _POST.format("solder", "Replace the gasket and it should stop."),
)

_CHINESE = """<html lang="zh-CN"><meta charset="utf-8"><title>水壶</title><body>
<article><h1>如何挑选水壶</h1><p>不锈钢的<b>耐用</b>，玻璃的好看，塑料的最便宜。</p></article>
<footer>免责声明：本文仅供参考，不构成购买建议。</footer></html>"""

_OFFER = """<title>Plans</title><body><main><h1>Plans</h1>
<p>Pay $30 a month<sup>1,2</sup> and get a gift card†. Offer for new customers only.</p>
<p>Covers 90 m² indoors.‡</p><table><tr><th>Plan</th><th>Setup</th></tr>
<tr><td>Family</td><td>Free*</td></tr></table></main>
<footer><ol class="legal"><li>For twelve months.</li><li>Taxes apply.</li></ol>
<p>† Expires after ninety days. * Subject to availability.</p>
<p>Family plan prices may change without notice.</p></footer>"""

_LINKS = """<main><p>Awkward links: <a>bare</a> <a href="">empty</a> <a href="#top">fragment</a>
<a href="//example.org/x?a=1&amp;b">schemeless</a> <a href="java&#10;script:go()">script</a>
<a href="mailto:a@example.com">mail</a> <a href="https://user:pw@example.com/">credentials</a>
<a href="http://[broken">malformed</a> <a href="/中文?q=%zz">unicode</a>
<a href="/i"></a></p></main>"""

_BROKEN = """Loose text<main><p>Unclosed <b>bold<p>and <i>misnested</b> tags</i>
<p>&lt;script&gt; *stars* [brackets] `ticks` "quotes" \\ 🫖</p><ul></ul><table></table><h2></h2>
<div class="" id=""><img></div></main></html>Afterword"""

SAMPLES: Mapping[str, Snapshot] = MappingProxyType(
    {
        "article": Snapshot.from_bytes(_ARTICLE, URL),
        "thread": Snapshot.from_bytes(_THREAD, URL),
        "chinese": Snapshot.from_bytes(_CHINESE, URL),
        "offer": Snapshot.from_bytes(_OFFER, URL),
        "links": Snapshot.from_bytes(_LINKS, URL),
        "links without a URL": Snapshot.from_bytes(_LINKS),
        "broken markup": Snapshot.from_bytes(_BROKEN, URL),
        # Deeper than Python recurses.
        "deep": Snapshot.from_bytes(f"<main>{'<div>' * 1100}Bottom{'</div>' * 1100}</main>", URL),
        "no landmarks": Snapshot.from_bytes("<p>Just one line.</p>", URL),
        "no text": Snapshot.from_bytes("<html><body></body></html>", URL),
    }
)
