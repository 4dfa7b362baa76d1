"""The conservative profile: its scope, exclusions, review items and flat report."""

import hashlib

import pytest
from lxml import html

import smallprint
from pages import URL, codes, left_out, page, report
from smallprint import Config, Pipeline

MULTIPLE = "multiple main/article candidates; human scope required"
NESTED = "nested figure/table unsupported; human scope required"
SPANNED = "spanned table cells unsupported; human review required"
INVALID = "invalid manual exclusion"

REVIEW = page("""<nav>Shop</nav><main><article>
<p class="advice">Try it on a copy first.</p>
<p class="sponsored">The maker paid for this review.</p>
<aside id="slot">Buy socks</aside>The trial cannot export.
<aside>These timings hold for one user only.</aside>
<footer>Figures from the harbour board.</footer>
</article></main>""")
SMALL_PRINT = [
    "Try it on a copy first.",
    "The maker paid for this review.",
    "The trial cannot export.",
    "These timings hold for one user only.",
    "Figures from the harbour board.",
]


def run(body, *exclude):
    return smallprint.extract(page(body), URL, "reference", exclude=exclude)


def audit(body, *exclude):
    return report(run(body, *exclude), "audit")


def blocks(markup, *exclude):
    found = audit(f"<article>{markup}</article>", *exclude)["blocks"]
    return [block | {"xpath": block["xpath"].removeprefix("/html/body/article")} for block in found]


@pytest.mark.parametrize(
    ("body", "selected"),
    [
        ("<article>a</article>", "/html/body/article"),
        ("<main>b<article>a</article></main>", "/html/body/main/article"),
        ("<div>b</div><main>a</main>", "/html/body/main"),
    ],
)
def test_scope_is_the_one_semantic_element(body, selected):
    result = run(body)
    assert (result.scope, result.text) == (selected, "a")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<article>a</article><article>" + "long " * 200 + "</article>", MULTIPLE),
        ("<article>a<article>b</article></article>", MULTIPLE),
        ("<main><article>a</article></main><main>b</main>", MULTIPLE),
        ("<article><main>a</main></article>", "article/main conflict; human scope required"),
        ("<div>" + "long " * 200 + "</div>", "no unique semantic candidate"),
    ],
)
def test_an_unclear_scope_is_held(body, reason):
    held = audit(body)
    assert (held["selected"], held["review"], held["blocks"]) == (None, [reason], [])


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("<div id=x><figure>a</figure></div>", NESTED),
        ("<figure><table><tr><td colspan=2>a</table></figure>", NESTED),
        ("<table id=x><tr><td colspan=1>a</table>", SPANNED),
        ("<table><tr rowspan><td>a</table>", SPANNED),
    ],
)
def test_structure_holds_before_any_exclusion(markup, reason):
    held = audit(f"<article>{markup}</article>", "//*[@id='x']", "//*[")
    assert held["selected"] == "/html/body/article"
    assert (held["review"], held["excluded"], held["blocks"]) == ([reason], [], [])


def test_the_structure_holds_can_be_left_out():
    config = Config.load("reference").override(exclusion_policies=("hidden",))
    assert Pipeline(config).run(page("<main><div><figure>a</figure></div></main>")).text == "a"


@pytest.mark.parametrize(
    ("expressions", "reason"),
    [
        (["//p["], "invalid manual exclusion XPath"),
        ([""], "invalid manual exclusion XPath"),
        (["//x:p"], "invalid manual exclusion XPath"),
        *(([bad], INVALID) for bad in ["1", "//b/@id", "//b/text()", "//comment()", "//em", "//p"]),
        *(([outside], INVALID) for outside in ["//article", "//nav", "//body"]),
        (["//b", "//p[1]"], "overlapping manual exclusions; human review required"),
    ],
)
def test_an_unusable_exclusion_holds_the_page(expressions, reason):
    body = "<nav>n</nav><article><p><b id=b>a</b></p><p>b</p><!--c--></article>"
    assert audit(body, *expressions)["review"] == [reason]
    result = run(body, *expressions)
    assert result.held
    assert (result.text, left_out(result)) == ("", [("held", "n"), ("held", "a"), ("held", "b")])


def test_excluded_lists_confirmed_elements_and_source_code_in_order():
    body = (
        "<article><style>s</style><div>ad<script>x</script></div>kept</article><script>y</script>"
    )
    excluded = audit(body, "//div", "//div")["excluded"]
    assert [(entry["xpath"], entry["text"], entry["reason"][:9]) for entry in excluded] == [
        ("/html/body/article/style", "s", "non-prose"),
        ("/html/body/article/div", "adx", "fixture r"),
        ("/html/body/article/div/script", "x", "non-prose"),
    ]


def test_comments_and_hidden_elements_are_listed_even_inside_an_exclusion():
    body = "<article><div hidden><!--c--><i hidden>i</i></div><p hidden=until-found>p</p></article>"
    review = audit(body, "//div")["review"]
    assert [(item["xpath"], item.get("parsed_text")) for item in review] == [
        ("/html/body/article/div/comment()", "c"),
        ("/html/body/article/div/i", None),
        ("/html/body/article/p", None),
    ]


def test_a_comment_is_reviewed_and_never_prose():
    result = run("<article>a<!-- secret -->b</article>")
    assert (result.text, codes(result)) == ("ab", ["comment"])
    assert "secret" in result.review[0].message


def test_blocks_keep_raw_text_and_inert_children():
    assert blocks(
        " lead <p> a\n<noscript>n</noscript><template>t</template></p> tail <nav>b</nav>\n"
    ) == [
        {"xpath": "", "tag": "#text", "source_field": "text", "text": " lead "},
        {"xpath": "/p", "tag": "p", "text": " a\nnt", "tail_text": " tail "},
        {"xpath": "/nav", "tag": "nav", "text": "b"},
    ]


def test_tables_give_rows_in_source_order_and_figures_their_alternative_text():
    table, figure = blocks(
        "<table><tfoot><tr><td>f</td></tr></tfoot><tr><th>a</th>"
        "<td>b<i>x</i></td><td id=x>c</td></tr></table>"
        "<figure><img alt=one><img></figure>",
        "//i",
        "//*[@id='x']",
    )
    assert (table["rows"], figure["image_alt"]) == ([["f"], ["a", "b"]], ["one", ""])


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("a<i>x</i>b", {"xpath": "", "tag": "#text", "source_field": "text", "text": "ab"}),
        ("<p>p</p>a<i>x</i>b", {"xpath": "/p", "tag": "p", "text": "p", "tail_text": "ab"}),
        (
            "<!---->a<i>x</i>b",
            {"xpath": "/comment()", "tag": "#text", "source_field": "tail", "text": "ab"},
        ),
    ],
)
def test_text_after_an_exclusion_joins_the_text_before_it(markup, expected):
    assert blocks(markup, "//i") == [expected]


def test_the_report_declares_and_does_not_verify():
    raw = b"\xef\xbb\xbf" + REVIEW.encode()
    found = report(smallprint.extract(raw, URL, "reference"), "audit")
    assert found["raw_sha256"] == hashlib.sha256(raw).hexdigest()
    assert (found["status"], found["fetch_verified"]) == ("needs_review", False)


def test_small_print_outside_the_scope_stays_in_the_ledger():
    result = run("<main>a</main><footer>We may earn a commission from these links.</footer>")
    assert result.notices == ()
    assert left_out(result) == [("outside-scope", "We may earn a commission from these links.")]


def test_the_crude_rule_destroys_the_small_print():
    tree = html.fromstring(REVIEW)
    for element in tree.xpath(
        "//aside|//footer|//*[contains(@class,'ad') or contains(@class,'sponsor')]"
    ):
        element.getparent().remove(element)
    assert [line for line in SMALL_PRINT if line in tree.text_content()] == []


@pytest.mark.parametrize("profile", ["reference", "auto"])
def test_both_profiles_keep_what_the_crude_rule_destroys(profile):
    result = smallprint.extract(REVIEW, URL, profile, exclude=["//*[@id='slot']"])
    text = result.render("text")
    assert [line for line in SMALL_PRINT if line not in text] == []
    assert "Buy socks" not in text
    assert ("confirmed-xpath", "Buy socks") in left_out(result)
