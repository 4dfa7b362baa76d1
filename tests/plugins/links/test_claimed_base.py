"""With no declared URL, links are relative to the address that the page claims for itself."""

import pytest

import smallprint
from pages import page
from smallprint import Base, Resolution

A, B = "https://a.example/x/", "https://b.example/y/"


def extract(head):
    return smallprint.extract(page("<p><a href=z>z</a></p>", head), scope="//p")


def canonical(address):
    return f"<link rel=canonical href='{address}'>"


def test_the_claim_is_recorded_and_nothing_counts_as_declared():
    result = extract(canonical(A))
    assert result.base == Base(url=A, claimed=A, claimed_by="/html/head/link")
    assert [link.resolution for link in result.links] == [Resolution("candidate", A + "z", None)]


@pytest.mark.parametrize(
    ("head", "claimed"),
    [
        (f"<link rel='shortlink CANONICAL' href='{A}'>", A),
        (f"<meta property=og:url content='{A}'>", A),
        (f"<meta name=og:url content='{A}'>", A),
        (f"<meta name=og:url content='{B}'>" + canonical(A), A),
        (f"<link href='{A}'><link rel=next href='{A}'><meta name=url content='{A}'>", None),
        ("<link rel=canonical><meta name=og:url>", None),
        (canonical("//a.example/x/"), A),
        (canonical("/x/") + canonical(B), B),
        (canonical("http://localhost/") + canonical(B), B),
        (canonical(A.ljust(2000, "a")), A.ljust(2000, "a")),
        (canonical(A.ljust(2001, "a")), None),
    ],
    ids=range(11),
)
def test_the_first_public_web_address_is_taken(head, claimed):
    assert extract(head).base.claimed == claimed


def test_a_base_element_is_relative_to_the_claim():
    base = extract("<base href=../w/>" + canonical(A)).base
    assert (base.claimed, base.url) == (A, "https://a.example/w/")


@pytest.mark.parametrize("href", ["file:///w/", "http://localhost/"])
def test_a_base_element_that_is_no_public_web_address_voids_the_claim(href):
    base = extract(f"<base href='{href}'>" + canonical(A)).base
    assert (base.claimed, base.url, base.error) == (None, None, "invalid_source_url")
