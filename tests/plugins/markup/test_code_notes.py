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


@pytest.mark.parametrize(
    ("removed", "added"),
    [
        ("class='line diffRemoved'", "class='line diffAdded'"),
        ("class='line Code_removed__x1z'", "class='line Code_added__k2'"),
        ("class=line data-diff-symbol=-", "class=line data-diff-symbol=+"),
        ("""class="line before:content-['-']" """, """class="line before:content-['+']" """),
    ],
)
def test_other_names_of_a_changed_line(removed, added):
    code = f"<pre><code><span {removed}>b()</span>\n<span {added}>c()</span></code></pre>"
    assert markdown(code) == "```diff\n-b()\n+c()\n```"


@pytest.mark.parametrize(
    "table",
    [
        "<table class=diff-table><tr><td>a()<td>a()"
        "<tr><td class=blob-code-deletion>b()<td class=blob-code-addition>c()",
        "<table class=diff-wrap-lines><tr><td>a()<tr class='line_holder old'>"
        "<td class=diff-line-num>2<td>b()<tr class='line_holder new'><td>c()",
        "<table class='diff diff-contentalign-left'><tr><td><div>a()</div><td><div>a()</div>"
        "<tr><td class=diff-deletedline><div>b()</div><td class=diff-addedline><div>c()</div>",
    ],
)
def test_the_diffs_of_forges_and_wikis_give_each_line_once(table):
    assert markdown(f"{table}</table>") == "```diff\n a()\n-b()\n+c()\n```"


def test_a_word_with_a_tooltip_stays_in_its_line():
    line = (
        "<span class=line><div class=v-popper>go</div>(<a>y<i class=annottext>Int</i></a>)</span>"
    )
    assert markdown(f"<pre><code>{line}</code></pre>") == "```\ngo(y)\n```"


def test_a_type_stands_apart_from_its_name_and_its_badge():
    markup = "<p><code>page</code><span class=propertyType>int</span><span>optional</span></p>"
    assert markdown(markup) == "`page`: int optional"


def test_the_offer_to_copy_code_is_no_paragraph():
    box = "<div><p>Code: <a href=#>Select all</a></p><pre><code>ls</code></pre></div>"
    assert markdown(f"<p>Try this.</p>{box}") == "Try this.\n\n```\nls\n```"
