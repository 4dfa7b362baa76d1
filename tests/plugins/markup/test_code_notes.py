"""Diffs, tooltips, language labels and the types of parameters."""

import pytest

from pages import article, left_out, markdown


@pytest.mark.parametrize(
    "markup",
    [
        '<span class=line>a()</span>\n<span class="line diff remove">b()</span>\n'
        '<span class="line diff add">c()</span>',
        '<div>a()</div><div class="row del">b()</div><div class="row ins">c()</div>',
        "a()\n<del>b()</del>\n<ins>c()</ins>",
        "a()\n<span class=code-block-removed-line>b()\n</span><span class=line-added>c()</span>",
        'a()\n<span data-diff="-">b()</span>\n<span data-diff="+">c()</span>',
        "a()\n<del>b</del><ins>c</ins>()",
        'a()\n<span style="text-decoration:line-through">b()</span>\n<ins>c()</ins>',
    ],
)
def test_a_removed_line_never_reads_as_live_code(markup):
    code = f"<pre class=language-js><code>{markup}</code></pre>"
    assert markdown(code) == "```diff\n a()\n-b()\n+c()\n```"


def test_a_diff_drawn_as_a_table():
    rows = (
        f"<tr><td class=blob-num></td><td class='blob-code blob-code-{kind}'>{code}</td></tr>"
        for kind, code in [("context", "a()"), ("deletion", "b()"), ("addition", "c()")]
    )
    shown = markdown(f"<table class=diff-table>{''.join(rows)}</table>")
    assert shown == "```diff\n a()\n-b()\n+c()\n```"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (
            '<span class="token deleted">-b()\n</span><span class="token inserted">+c()</span>',
            "-b()\n+c()",
        ),
        ('<span class="token del">del</span> a[0]', "del a[0]"),
        ('<span class=line>a()</span>\n<span class="line add">c()</span>', "a()\nc()"),
    ],
)
def test_code_that_needs_no_signs_is_left_alone(markup, shown):
    assert article(f"<pre>{markup}</pre>").text == shown


def test_a_style_sheet_strikes_a_line():
    sheet = "<style>.old { text-decoration: line-through }</style>"
    assert article(f"{sheet}<pre>a()\n<span class=old>b()</span></pre>").text == " a()\n-b()"


def test_a_dash_of_yaml_is_no_sign():
    markup = "<pre class=language-yaml>on:\n<del>- push</del></pre>"
    assert article(markup).text == " on:\n-- push"


@pytest.mark.parametrize(
    "token",
    [
        "<span class=x-hover><span class=x-popup-container><code>let n: int</code></span>n</span>",
        "<span class=tooltip>n<span class=tooltiptext>int</span></span>",
        "<span class=v-popper><span>n</span><div class=v-popper__popper>let n: int</div></span>",
        "<span>n<span role=tooltip>int</span></span>",
        "<span class=has-tooltip title=int>n</span>",
    ],
)
def test_a_tooltip_is_not_spliced_into_its_line(token):
    assert article(f"<pre><code>let {token} = 1</code></pre>").text == "let n = 1"


@pytest.mark.parametrize(
    ("markup", "language"),
    [
        ("<div class=language-vue><span class=lang>vue</span><pre>a</pre></div>", "vue"),
        ("<div><div>JavaScript</div><pre class=language-js>a</pre></div>", "js"),
        ("<div><div><span>python</span> 复制代码</div><pre>a</pre></div>", "python"),
        ("<div><pre class=language-nim>a</pre><span>Nim</span></div>", "nim"),
        ("<div><div>Plain Text</div><pre>a</pre></div>", ""),
        ("<pre><span class=code-lang>rust</span><code>a</code></pre>", "rust"),
    ],
)
def test_a_language_label_is_not_a_paragraph(markup, language):
    assert markdown(markup) == f"```{language}\na\n```"
    assert len(left_out(article(markup))) == 1


@pytest.mark.parametrize("label", ["<h3>Python</h3>", "<div>Python</div>", "<div>setup.sh</div>"])
def test_a_label_that_says_more_than_the_fence_stays(label):
    assert len(article(f"<div>{label}<pre class=language-bash>a</pre></div>").document.blocks) == 2


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt><strong>depth</strong><span class=classifier>int</span></dt></dl>",
        "<p><span class=param-name>depth</span><span class=param-type>int</span></p>",
        "<p><code>depth</code><em class=type>int</em></p>",
        "<dl><dt>depth<span class=classifier-delimiter>: </span><span class=classifier>int</span>",
    ],
)
def test_a_name_and_its_type_are_parted(markup):
    assert article(markup).text == "depth: int"
