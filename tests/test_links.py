"""Link evidence, and proof that these checks catch each likely wrong resolver."""

import ada_url
import attrs
import pytest

import smallprint
from pages import URL, article, codes, markdown, page, report
from smallprint import Config, Pipeline, Resolution, Snapshot, dump_json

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


@pytest.mark.parametrize("base", ["http://[", "file:///x", "https://u:p@site.example/"])
def test_an_unusable_base_withholds_every_link(base):
    found = links_report(f"<base href='{base}'>")
    assert found["resolution_error"] == "unsupported_base"
    assert {link["resolution"] for link in found["links"]} == {"withheld_base"}
    result = article(f"<base href='{base}'><a href='https://a.example'>a</a> <a href='b'>b</a>")
    assert result.render("markdown") == "[a](https://a.example/) [b](b)\n"
    assert codes(result) == ["unsupported-base"]


@pytest.mark.parametrize(
    "url", [None, "", "not a url", "file:///a.html", "https://u:p@site.example/"]
)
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
