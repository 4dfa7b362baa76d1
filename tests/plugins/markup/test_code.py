"""Code without its line numbers and with its language, drawn formulas, and masked addresses."""

import pytest

from pages import article, left_out, markdown
from smallprint.document import CodeBlock


def code(markup):
    (block,) = (b for b in article(markup).document.blocks if isinstance(b, CodeBlock))
    return block.text, block.language


@pytest.mark.parametrize(
    ("markup", "language"),
    [
        ("<pre language=tsx>a</pre>", "tsx"),
        ("<pre data-enlighter-language=php>a</pre>", "php"),
        ("<pre data-syntaxhighlighter-params='brush: java; gutter: false'>a</pre>", "java"),
        ("<pre class='src src-emacs-lisp'>a</pre>", "emacs-lisp"),
        ("<div class='mw-highlight mw-highlight-lang-c'><pre>a</pre></div>", "c"),
        ("<pre class='rust example'>a</pre>", "rust"),
        ("<pre class=gatsby-code-jsx>a</pre>", "jsx"),
        ("<div>Python <button>Copy</button></div><pre>a</pre>", "python"),
        ("<p>Java</p><p>Kotlin</p><pre>a</pre>", None),
        ("<p>Python</p><p>This sentence stands between them.</p><pre>a</pre>", None),
        ("<pre class='c r go'>a</pre>", None),
        ("<div class=markdown><pre>a</pre></div>", None),
    ],
)
def test_the_language_that_the_page_names(markup, language):
    assert code(markup) == ("a", language)


def test_a_bar_inside_the_code_names_its_language():
    bar = "<div><span>python</span><button>Copy code</button></div>"
    assert code(f"<pre><div>{bar}<div><code>a = 1</code></div></div></pre>") == ("a = 1", "python")


def test_numbers_that_count_the_lines_go_whatever_their_class():
    line = "<div><span class=x>{}</span><div>{}</div></div>"
    markup = f"<pre>{line.format(9, 'a')}{line.format(10, '  b')}</pre>"
    assert code(markup) == ("a\n  b", None)
    assert {reason for reason, _ in left_out(article(markup))} == {"line-numbers"}


@pytest.mark.parametrize(("numbers", "rest"), [((1, 2), ",a"), ((1, 3), "a")])
def test_numbers_that_are_part_of_the_code_stay(numbers, rest):
    lines = "\n".join(f"<span><span>{number}</span>{rest}</span>" for number in numbers)
    assert code(f"<pre>{lines}</pre>")[0] == "\n".join(f"{number}{rest}" for number in numbers)


def test_code_that_is_called_a_block_is_one():
    assert code("<code class='lean block'>\n    def a :=\n      1\n  </code>") == (
        "def a :=\n  1",
        "lean",
    )


def box(tag, *inside):
    return f"<mjx-{tag}>{''.join(inside)}</mjx-{tag}>"


X, N, SIGMA = (box("mi", box("c", letter)) for letter in "𝑥𝑛𝜎")
LOWER = box("munder", box("row", box("base", box("mo", "∑"))), box("row", box("under", X)))


@pytest.mark.parametrize(
    ("drawing", "tex"),
    [
        (box("mfrac", box("frac", box("num", X), box("dbox", box("den", N)))), r"\frac{x}{n}"),
        (box("msub", SIGMA, box("script", N)), r"\sigma_n"),
        (box("msubsup", X, box("script", N, box("spacer"), X)), "x_x^n"),
        (box("munderover", box("over", N), box("box", LOWER)), r"\sum_x^n"),
        (box("msqrt", box("sqrt", box("surd", "√"), box("box", N))), r"\sqrt{n}"),
    ],
)
def test_a_formula_that_is_only_drawn_becomes_tex(drawing, tex):
    assert article(box("container", box("math", drawing))).text == tex


def masked(text, key=0x5B):
    return bytes([key, *(byte ^ key for byte in text.encode())]).hex()


MASK = "<a href=/cdn-cgi/l/email-protection class=__cf_email__ data-cfemail={}>[hidden]</a>"


def test_a_masked_address_is_read_in_prose_and_in_code():
    mask = MASK.format(masked("pkg@1.2"))
    result = article(f"<p>Use {mask} now.</p><pre>npm i {mask} -g</pre>")
    assert result.text == "Use pkg@1.2 now.\n\nnpm i pkg@1.2 -g"
    assert {reason for reason, _ in left_out(result)} == {"email-mask"}


def test_a_masked_link_is_a_mailto():
    href = f"/cdn-cgi/l/email-protection#{masked('a@b.example')}"
    assert markdown(f"<a href='{href}'>Write</a>") == "[Write](mailto:a@b.example)"


@pytest.mark.parametrize("written", ["zz", "5b", "00ff"])
def test_a_broken_mask_stays_as_it_is(written):
    assert article(MASK.format(written)).text == "[hidden]"
