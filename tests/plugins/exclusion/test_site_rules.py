"""Site rules: which pages they apply to, what they do, and what they flag."""

import pytest

from pages import codes, left_out, places
from smallprint import Config, ConfigError, Pipeline, Snapshot
from smallprint_exclusion.site_rules._pattern import matches

URL = "https://www.site.example/blog/tea"
DISCLOSURE = "We may earn a commission when you buy through affiliate links on this page."
PAGE = f"""<html><body><nav><a href="/">Home</a></nav>
<article><div class="post"><p>Green tea wants water well below the boil, and two minutes.</p>
<p class="promo">Join our newsletter</p> Tail text.</div>
<div class="box"><p>Buy a teapot</p><p class="paid">{DISCLOSURE}</p></div>
<div class="post"><p>Black tea takes boiling water, and twice as long in the pot.</p></div>
</article><footer><p class="terms">Ask at the counter</p></footer></body></html>"""


def extract(*rules, profile="auto", url=URL, **flags):
    options = Config.load(profile).options.get("site-rules", {})
    tables = [{"url": "site.example/blog"} | rule for rule in rules]
    config = Config.load(profile).override(options={"site-rules": options | {"rules": tables}})
    return Pipeline(config.override(**flags)).run(Snapshot.from_bytes(PAGE, url))


def messages(result, code):
    return [item.message for item in result.review if item.code == code]


both_profiles = pytest.mark.parametrize("profile", ["auto", "reference"])


@both_profiles
@pytest.mark.parametrize("parser", ["lxml", "selectolax"])
def test_rules_in_a_file_simply_work(tmp_path, profile, parser):
    path = tmp_path / "smallprint.toml"
    path.write_text(f"""extends = "{profile}"
        parser = "{parser}"
        [[options.site-rules.rules]]
        url = "site.example"
        scope = "article"
        set_aside = [".promo"]
        keep = ["//p[@class='terms']"]""")
    result = Pipeline.from_config(path).run(Snapshot.from_bytes(PAGE, URL))
    assert ("site-rule", "Join our newsletter") in left_out(result)
    assert "Tail text." in result.text
    assert [(n.text, n.component) for n in result.notices] == [("Ask at the counter", "site-rules")]
    assert not [code for code in codes(result) if "rule" in code or "remove" in code]


@both_profiles
def test_a_rule_for_another_site_changes_nothing(profile):
    ruled = extract({"url": "other.example", "scope": ".box"}, profile=profile)
    plain = extract(profile=profile)
    assert (ruled.document, ruled.omitted, ruled.review) == (
        plain.document,
        plain.omitted,
        plain.review,
    )


def test_a_scope_may_match_several_elements():
    result = extract({"scope": ".post"})
    assert result.scope == "/html/body/article"
    assert places(result, "Green") == places(result, "Black") == {"content": 1}
    assert ("site-rule", "Buy a teapot") in left_out(result)


def test_every_matching_rule_applies_and_the_first_scope_that_is_found_wins():
    result = extract(
        {"scope": ".old"}, {"scope": ".post"}, {"scope": "nav", "set_aside": [".promo"]}
    )
    assert result.scope == "/html/body/article"
    assert places(result, "newsletter") == {"ledger": 1}
    assert len(messages(result, "site-rule-unmatched")) == 1


def test_the_scope_flag_beats_a_rule():
    assert extract({"scope": ".post"}, scope="//footer").text == "Ask at the counter"


@both_profiles
@pytest.mark.parametrize(
    "rule", [{"scope": ".gone"}, {"keep": [".gone"]}, {"set_aside": ["//p/text()", ".promo"]}]
)
def test_a_selector_that_matches_nothing_is_a_review_item(profile, rule):
    result = extract(rule, profile=profile)
    (message,) = messages(result, "site-rule-unmatched")
    assert "site.example/blog" in message
    assert f"the {next(iter(rule))} selector" in message
    assert result.held == (profile == "reference" and "scope" in rule)


@both_profiles
def test_setting_aside_small_print_is_a_review_item(profile):
    result = extract({"scope": "article", "set_aside": [".box"]}, profile=profile)
    (message,) = messages(result, "would-remove-small-print")
    assert DISCLOSURE in message
    assert places(result, "teapot") == {"ledger": 1}
    assert places(result, "commission") == {"content" if profile == "auto" else "ledger": 1}


@both_profiles
def test_a_scope_that_leaves_out_small_print_is_a_review_item(profile):
    result = extract({"scope": ".post"}, profile=profile)
    (message,) = messages(result, "would-remove-small-print")
    assert DISCLOSURE in message
    assert places(result, "commission") == {"notices" if profile == "auto" else "ledger": 1}


@both_profiles
@pytest.mark.parametrize("rule", [{"scope": ".post"}, {"scope": "article", "set_aside": [".box"]}])
def test_keeping_the_small_print_settles_the_doubt(profile, rule):
    result = extract(rule | {"keep": [".paid"]}, profile=profile)
    assert messages(result, "would-remove-small-print") == []
    assert "ledger" not in places(result, "commission")


def test_a_keep_takes_the_rules_kind_or_else_the_one_that_was_detected():
    kept = {"scope": ".post", "keep": [".paid"]}
    assert [notice.kind for notice in extract(kept).notices] == ["disclosure"]
    assert [notice.kind for notice in extract(kept | {"kind": "licence"}).notices] == ["licence"]


def test_a_page_without_a_url_says_that_rules_were_skipped():
    assert "site-rule-no-url" in codes(extract({"scope": ".box"}, url=None))
    result = extract({"url": "*", "scope": "footer"}, url=None)
    assert result.text == "Ask at the counter"
    assert "site-rule-no-url" not in codes(result)


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("a.example", "http://www.a.example:81/x", "https://nota.example/a.example"),
        ("a.example", "https://A.EXAMPLE./", "https://a.example.evil.example/"),
        ("*.a.example", "https://a.example/", "https://b.example/x.a.example/"),
        ("https://a.example/blog/", "http://a.example/blog", "https://a.example/blogger"),
        ("a.example/blog/*", "https://a.example/blog/1/2?x#y", "https://a.example/x/blog/1"),
        ("a.example/*.html", "https://a.example/x/y.html?z", "https://a.example/y.htm"),
        ("a.example:8080", "http://a.example:8080/", "http://a.example/"),
        ("a.example/v?id=*", "https://a.example/v?p=2&id=7", "https://a.example/v?uid=7"),
        ("a.example/[x]", "https://a.example/[x]", "https://a.example/x"),
        (
            "例子.example/新闻",
            "https://xn--fsqu00a.example/%E6%96%B0%E9%97%BB/1",
            "https://例子.example/",
        ),
        ("*/print", "https://b.example/print/1", "https://b.example/"),
    ],
)
def test_url_patterns(pattern, yes, no):
    assert (matches(pattern, yes), matches(pattern, no)) == (True, False)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({}, "rules[0]: a rule needs a scope, a keep or a set_aside"),
        ({"set-aside": ["p"]}, "rules[0].set-aside: unknown key; did you mean 'set_aside'?"),
        ({"keep": "p"}, "rules[0].keep: expected a list"),
        ({"scope": "p >"}, "rules[0]: scope: 'p >' is not a valid CSS selector"),
        ({"keep": ["//p["]}, "rules[0]: keep: '//p[' is not a valid XPath"),
        ({"scope": "p", "url": r"^https://a\.example/.*"}, "is not a URL pattern"),
        ({"scope": "p", "url": "/blog"}, "is not a URL pattern"),
        ({"scope": "p", "url": ""}, "is not a URL pattern"),
    ],
)
def test_a_wrong_rule_is_refused_before_any_page_is_read(rule, message):
    with pytest.raises(ConfigError) as raised:
        extract(rule, url="https://other.example/")
    assert str(raised.value).startswith("options.site-rules.rules[0]")
    assert message in str(raised.value)
