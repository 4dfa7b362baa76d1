"""Several URLs obey `robots.txt` and `Retry-After`."""

import time
from email.utils import formatdate

import pytest

from smallprint.fetching._manners import retry_after
from web import answer, in_turn, offer, redirect


@pytest.fixture
def save(site, run):
    site.routes = {"/a": offer(), "/b": offer()}
    return lambda: run("save", f"{site.url}/a", f"{site.url}/b")


def robots(text):
    return answer(text, "text/plain")


def test_robots_is_read_once_and_holds_for_several_urls_but_not_for_one(site, save, run, kept):
    site.routes["/robots.txt"] = robots("\ufeffUser-agent: smallprint\nDisallow: /a\n")
    status, out, err = save()
    assert (status, out) == (1, f"{kept()[0]}\n")
    assert f"{site.url}/a: the site's robots.txt disallows it" in err
    assert site.paths == ["/robots.txt", "/b"]
    assert run("save", f"{site.url}/a")[0] == 0


def test_robots_holds_after_a_redirect(site, save):
    site.routes |= {"/a": redirect("/shut"), "/robots.txt": robots("User-agent: *\nDisallow: /s")}
    assert "disallows" in save()[2]
    assert "/shut" not in site.paths


@pytest.mark.parametrize(("status", "saved"), [(404, 2), (403, 2), (500, 0), (429, 0)])
def test_a_missing_robots_allows_all_and_a_failing_one_nothing(site, save, kept, status, saved):
    site.routes["/robots.txt"] = answer("User-agent: *\nDisallow: /", status=status)
    save()
    assert len(kept()) == saved


def test_the_crawl_delay_parts_two_pages(site, save):
    site.routes["/robots.txt"] = robots("User-agent: *\nCrawl-delay: 1")
    started = time.monotonic()
    assert save()[0] == 0
    assert site.requests[-1].time - started >= 1


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_pause_is_waited_out(site, save, status):
    site.routes["/a"] = in_turn(answer(status=status, retry_after="1"), answer(offer()))
    assert save()[0] == 0
    assert site.paths == ["/robots.txt", "/a", "/a", "/b"]
    assert site.requests[2].time - site.requests[1].time >= 1


def test_a_long_pause_fails_the_hosts_pages_at_once_and_no_others(site, other, run):
    site.routes["/a"], other.routes["/"] = answer(status=429, retry_after="3600"), offer()
    _, _, err = run("save", f"{site.url}/a", f"{site.url}/b", other.url)
    assert "asks for a pause of 3,600 s" in err
    assert "/b: the site has asked for a pause" in err
    assert "1 saved and 2 failed" in err
    assert site.paths == ["/robots.txt", "/a"]


def test_a_server_that_stays_busy_is_asked_three_times(site, save):
    site.routes["/a"] = answer(status=503, retry_after="0")
    assert "503" in save()[2]
    assert site.paths.count("/a") == 3


def test_retry_after_is_a_number_or_a_date():
    assert retry_after(formatdate(time.time() + 600, usegmt=True)) == pytest.approx(600, abs=60)
    values = ["7", "-7", "", "soon", "nan", "9" * 400]
    assert list(map(retry_after, values)) == [7, 0, None, None, None, None]
