"""Link evidence, and proof that these checks catch each likely wrong resolver."""

import ada_url
import attrs
import pytest

import smallprint
from pages import URL, article, codes, markdown, page, report
from smallprint import (
    Config,
    LimitError,
    Limits,
    Link,
    Pipeline,
    PluginError,
    Resolution,
    Snapshot,
    dump_json,
)
from smallprint.base._urls import is_private, is_url, relative_address
from smallprint.testing import run

BASES = "<base target=_top><base href='/v2/'><base href='https://mirror.example/'>"
HREFS = ["href='a.html'", "href=''", "", "href='//u:p@site.example/'", "href='ftp://site.example/'"]


def links_report(head=BASES, url=URL, hrefs=HREFS):
    body = "<main>" + "".join(f"<a {href}>x</a>" for href in hrefs) + "</main>"
    return report(smallprint.extract(page(body, head), url, "reference"), "links")


def check(found):
    links = found["links"]
    assert [(link["href_present"], link["parsed_href"]) for link in links[:3]] == [
        (True, "a.html"),
        (True, ""),
        (False, None),
    ]
    assert [(link["resolution"], link.get("resolved_url_candidate")) for link in links] == [
        ("candidate", "https://site.example/v2/a.html"),
        ("candidate", "https://site.example/v2/"),
        ("no_href", None),
        ("credentials_not_supported", None),
        ("non_http_scheme", None),
    ]
    assert found["fetch_verified"] is False


@attrs.frozen
class Flawed:
    """A second resolver, right but for the one flaw named."""

    flaw: str = ""

    def resolve(self, page, link):
        hrefs = [base.href for base in page.base.elements if base.href is not None]
        chosen = {"last base": hrefs[-1], "no base": ""}.get(self.flaw, hrefs[0])
        if link.href is None or (self.flaw == "empty is missing" and not link.href):
            return Resolution("no_href")
        url = ada_url.URL(link.href, base=ada_url.join_url(page.url, chosen))
        if url.protocol != "https:" and self.flaw != "any scheme":
            return Resolution("non_http_scheme")
        if url.username and self.flaw != "credentials":
            return Resolution("credentials_not_supported")
        return Resolution("candidate", url.href, True)

    def render(self, result):
        """No resolver can reach the evidence, so the last two flaws need the report's help."""
        found = report(result, "links")
        found["fetch_verified"] = self.flaw == "verified"
        for link in found["links"] if self.flaw == "overwrites" else ():
            link["parsed_href"] = link.get("resolved_url_candidate")
        return dump_json(found)


class FlawedPlugin:
    @smallprint.hookimpl
    def smallprint_link_resolvers(self):
        return {"flawed": Flawed}

    @smallprint.hookimpl
    def smallprint_exits(self):
        return {"flawed": Flawed}


def flawed_report(flaw):
    config = Config.load("reference").override(
        link_resolvers=("flawed",), options={"flawed": {"flaw": flaw}}
    )
    body = "<main>" + "".join(f"<a {href}>x</a>" for href in HREFS) + "</main>"
    snapshot = Snapshot.from_bytes(page(body, BASES), URL)
    return report(Pipeline(config, plugins=[FlawedPlugin()]).run(snapshot), "flawed")


def test_our_resolver_and_the_flawless_control_pass():
    check(links_report())
    check(flawed_report(""))


@pytest.mark.parametrize(
    "flaw",
    [
        "last base",
        "no base",
        "empty is missing",
        "overwrites",
        "credentials",
        "any scheme",
        "verified",
    ],
)
def test_each_wrong_resolver_fails(flaw):
    found = flawed_report(flaw)
    with pytest.raises(AssertionError):
        check(found)


def test_every_base_is_evidence_and_the_first_with_an_href_is_chosen():
    found = links_report()
    assert [base["parsed_href"] for base in found["bases"]] == [
        None,
        "/v2/",
        "https://mirror.example/",
    ]
    assert (found["chosen_base_xpath"], found["base_href_count"]) == ("/html/head/base[2]", 2)
    assert found["review_reasons"] == ["multiple_base_href"]
    assert links_report("<base href=''><base href='/v2/'>")["effective_base_candidate"] == URL


@pytest.mark.parametrize(
    ("href", "status", "url", "same_origin"),
    [
        ("\\\\other.example\\a", "candidate", "https://other.example/a", False),
        ("http://site.example/@me", "candidate", "http://site.example/@me", False),
        ("/@me/a", "candidate", "https://site.example/@me/a", True),
        ("https://site.exampl/", "candidate", "https://site.exampl/", False),
        ("HTTPS://SITE.example:443", "candidate", "https://site.example/", True),
        ("https://site.example:8443/", "candidate", "https://site.example:8443/", False),
        ("java\nscript:x", "non_http_scheme", None, None),
        ("http://[", "invalid_url", None, None),
    ],
)
def test_addresses_are_parsed_as_browsers_parse_them(href, status, url, same_origin):
    (link,) = article(f"<a href='{href}' id=i>x</a>").links
    assert (link.href, link.id, link.text) == (href, "i", "x")
    assert link.resolution == Resolution(status, url, same_origin)


@pytest.mark.parametrize("base", ["http://[", "file:///x", "https://[site/"])
def test_an_unusable_base_withholds_every_link(base):
    found = links_report(f"<base href='{base}'>")
    assert found["resolution_error"] == "unsupported_base"
    assert {link["resolution"] for link in found["links"]} == {"withheld_base"}
    result = article(f"<base href='{base}'><a href='https://a.example'>a</a> <a href='b'>b</a>")
    assert result.render("markdown") == "[a](https://a.example/) [b](b)\n"
    assert codes(result) == ["unsupported-base"]


@pytest.mark.parametrize("url", [None, "", "not a url", "file:///a.html", "https://[site/"])
def test_without_a_usable_url_links_stay_as_written(url):
    found = links_report(url=url)
    assert found["resolution_error"] == "invalid_source_url"
    assert not any("resolution" in link for link in found["links"])
    hrefs = ["../a b", "https://a.example/", " java\tscript:x", "//u:p@a.example/", "", "\1data:,x"]
    source = " ".join(f"<a href='{href}'>{index}x</a>" for index, href in enumerate(hrefs))
    assert markdown(source, url=url) == "[0x](../a%20b) [1x](https://a.example/) 2x 3x 4x 5x"


def test_only_web_and_mail_links_stay_links():
    hrefs = ["mailto:a@b.example", "javascript:x", "tel:1", "https://u:p@a.example/", "http://["]
    source = " ".join(f"<a href='{href}'>{index}x</a>" for index, href in enumerate(hrefs))
    assert markdown(source + " <a>5x</a>") == "[0x](mailto:a@b.example) 1x 2x 3x 4x 5x"


def test_links_are_those_of_the_scope_and_a_held_page_lists_its_bases():
    source = page(
        "<a href=n></a><main><a href=a></a>x<a href=b></a></main><a href=f></a>", "<base href=/>"
    )
    assert [link.href for link in smallprint.extract(source, URL, "reference").links] == ["a", "b"]
    held = report(smallprint.extract(source.replace("main", "div"), URL, "reference"), "links")
    assert (len(held["bases"]), held["links"]) == (1, [])


def test_the_root_of_the_scope_may_be_a_link_and_a_link_beside_it_is_outside():
    source = page("<a href=n></a><a href=a id=i>x<b>y</b></a><a href=f></a>")
    (link,) = smallprint.extract(source, scope="//a[2]").links
    assert link == Link("/html/body/a[2]", "a", "xy", "i")


@attrs.frozen
class Scripted:
    """Does what a link's label tells it to."""

    def resolve(self, page, link):
        if link.text == "raise":
            raise SystemExit("gave up")
        return {
            "string": "https://a.example/",
            "script": Resolution("candidate", "javascript:x"),
            "other": Resolution("candidate", "HTTPS://B.example"),
            "refuse": Resolution("refused"),
        }.get(link.text)


def test_the_first_answer_wins_and_is_shown_only_if_it_is_a_web_address():
    links = " ".join(f"<a href=/a>{label}</a>" for label in ("script", "refuse", "pass"))
    result = run(f"<main>{links}</main>", Scripted(), url=URL, profile="reference")
    assert result.render("markdown") == "script refuse [pass](https://site.example/a)\n"


def test_the_address_from_a_plugin_is_parsed_before_it_is_shown():
    result = run("<main><a href=/a>other</a></main>", Scripted(), url=URL, profile="reference")
    assert result.render("markdown") == "[other](https://b.example/)\n"


@pytest.mark.parametrize(
    ("label", "message"), [("raise", "gave up"), ("string", "it returned str, not a Resolution")]
)
def test_a_resolver_that_fails_is_named(label, message):
    with pytest.raises(PluginError, match=f"link resolver.*{message}"):
        run(f"<main><a>{label}</a></main>", Scripted(), url=URL, profile="reference")


def test_with_no_resolver_links_stay_as_written():
    config = attrs.evolve(Config.load("reference"), link_resolvers=())
    result = Pipeline(config).run(Snapshot.from_bytes("<main><a href=a>b</a></main>", URL))
    assert result.render("markdown") == "[b](a)\n"


@pytest.mark.parametrize(
    ("host", "private"),
    [
        *((host, True) for host in ["localhost", "nas1", "a.local", "a.lan.", "a.home.arpa"]),
        *((host, True) for host in ["10.0.0.1:80", "100.64.0.1", "[::1]", "[fe80::a]"]),
        *((host, True) for host in ["a.localhost", "a.internal"]),
        ("[::ffff:6440:1]", True),
        *((host, False) for host in ["a.example", "a.example.", "local.example", "a.example1"]),
        *((host, False) for host in ["1.2.3.4", "[2a00::a]", "[::ffff:102:304]"]),
    ],
)
def test_which_hosts_are_private(host, private):
    assert is_private(f"http://{host}/") == private


def test_what_is_no_web_address_is_not_public():
    assert is_private("")


def test_an_address_with_a_scheme_is_never_relative():
    assert [relative_address(href) for href in ("https://a.example/", "https:a")] == [None, None]


def test_a_relative_address_loses_its_control_characters():
    assert relative_address(" ../a\n\x1bb ") == "../ab"


@pytest.mark.parametrize("url", [None, URL])
def test_a_base_is_evidence_even_where_it_has_no_effect(url):
    assert [base["xpath"] for base in links_report("<base>", url)["bases"]] == ["/html/head/base"]


@pytest.mark.parametrize("url", [None, URL])
def test_each_link_repeats_its_label_and_the_base(url):
    def extract(limit):
        config = Config.load("reference").override(limits=Limits(repeated_characters=limit))
        return Pipeline(config).run(Snapshot.from_bytes("<main><a>ab</a><a>cde</a></main>", url))

    repeated = len("abcde") + 2 * len(url or "")
    assert len(extract(repeated).links) == 2
    with pytest.raises(LimitError):
        extract(repeated - 1)


def test_the_evidence_keeps_a_links_or_a_bases_own_password():
    shown = links_report("<base href='//b:secret@site.example/'>", hrefs=["href='//u:secret@a.b/'"])
    hrefs = [each["parsed_href"] for each in (*shown["bases"], *shown["links"])]
    assert hrefs == ["//b:secret@site.example/", "//u:secret@a.b/"]


def test_only_a_web_scheme_makes_a_url_of_what_a_user_gives():
    assert is_url("http://a.example") and is_url("HTTPS://a.example")
    assert not any(map(is_url, ["http.html", "ftp://a.example", "<a href=https://a.example>"]))
