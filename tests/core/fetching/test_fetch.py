"""One page from a server on loopback: what is kept, and how each failure is told."""

import asyncio
import email
import gzip
import json
import ssl
import tracemalloc
import zlib
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

import pytest
import trustme

import smallprint
from pages import codes, page
from web import PIXEL, PROSE, STRIKE, Site, answer, css, drip, offer, redirect


def fetch(url, **options):
    return smallprint.fetch(url, allow_private=True, **options)


def parts(path):
    _, *found = email.message_from_bytes(path.read_bytes()).walk()
    return {part["Content-Location"]: part.get_payload(decode=True) for part in found}


def test_a_linked_sheet_strikes_a_price_from_the_url_and_again_offline(run, kept):
    with Site() as site:
        site.routes = {"/plan": offer("site.css"), "/site.css": css(STRIKE)}
        status, online, err = run(f"{site.url}/plan")
    (file,) = kept()
    assert status == 0
    assert "~~$49~~ $29" in online.replace("\\", "")
    assert f"saved {file}\n" in err
    assert run(file)[1] == online


def test_the_snapshot_has_the_bytes_the_final_url_and_the_time(site):
    raw = offer().encode() + b"\r\n\n\r\xff\x00 "
    site.routes = {"/old": redirect("/new?size=2#top"), "/new": answer(raw)}
    snapshot = fetch(f"{site.url}/old")
    assert (snapshot.raw, snapshot.url) == (raw, f"{site.url}/new?size=2")
    assert smallprint.Snapshot.from_file(snapshot.path).sha256 == snapshot.sha256
    saved = parsedate_to_datetime(email.message_from_bytes(snapshot.path.read_bytes())["Date"])
    assert saved.date() <= datetime.now(UTC).date()
    assert smallprint.extract(snapshot).source.fetch_verified is False
    assert site.requests[0].headers["user-agent"] == f"smallprint/{smallprint.__version__}"


def test_fetch_works_inside_a_running_event_loop(site, tmp_path):
    site.routes = {"/%E4%BB%B7%E6%A0%BC": offer()}

    async def notebook():
        return fetch(f"{site.url}/价格", folder=tmp_path / "pages")

    path = asyncio.run(notebook()).path
    assert path.parent == tmp_path / "pages"
    assert "-价格-" in path.name


def test_a_charset_that_only_the_header_gives_is_kept(site, run, kept):
    text = "Первый год бесплатно."
    site.routes["/"] = answer(page(f"<p>{text}</p>").encode("koi8-r"), "text/html; charset=KOI8-R")
    assert text in run(site.url)[1]
    assert text in run(*kept())[1]


@pytest.mark.parametrize(("name", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_compression_is_undone(site, name, pack):
    site.routes["/"] = answer(pack(offer().encode()), content_encoding=name)
    assert fetch(site.url).raw == offer().encode()


@pytest.mark.parametrize("layers", [1, 2])
def test_a_bomb_stops_at_the_limit(site, fails, limits, layers):
    bomb = gzip.compress(b"<p>" + bytes(60_000_000), 1)
    bomb = gzip.compress(bomb) if layers == 2 else bomb
    site.routes["/"] = answer(bomb, content_encoding=", ".join(["gzip"] * layers))
    limits(input_bytes=1_000_000)
    fails(f"{site.url}/imports-first")
    tracemalloc.start()
    error = fails(site.url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "over 1,000,000 bytes (limits.input_bytes)" in error
    assert peak < 15_000_000


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nx-slow: ", b"HTTP/1.1 200 OK\r\n\r\n<p>"])
def test_a_slow_drip_ends_at_the_deadline(site, fails, limits, start):
    site.routes["/"] = drip(start)
    limits(fetch_seconds=1)
    assert "took over 1 s (limits.fetch_seconds)" in fails(site.url)


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (answer("<p>Gone</p>", status=404), "the server answered 404 Not Found"),
        (answer(status=429, retry_after="1"), "429 Too Many Requests, and asks for a pause of 1 s"),
        (answer(status=503), "503 Service Unavailable"),
        (answer(offer(), status=403), "403 Forbidden"),
        (answer(offer(), status=206), "206 Partial Content"),
        (answer(status=302), "302 Found"),
        (answer("%PDF-1.7", "application/pdf"), "it is application/pdf, not a web page"),
        (answer("%PDF-1.7"), "a PDF, not HTML"),
        (answer('{"a": 1}', None), "JSON, not HTML"),
        (answer(""), "empty"),
        (answer(offer(), content_length=9999), "without sending complete message body"),
        (answer(gzip.compress(offer().encode())[:-40], content_encoding="gzip"), "cut short"),
        (redirect("file:///nothing.html"), "not http or https"),
        (lambda request: request.wfile.write(b"\x1b[2J\r\n\r\n"), "the connection failed"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_no_file(site, fails, route, cause):
    site.routes["/"] = route
    assert cause in fails("save", site.url, "-o", "page.mhtml")
    assert site.paths == ["/"]


def test_a_server_that_cannot_be_reached_is_explained(fails):
    with Site() as stopped:
        pass
    assert "the connection was refused" in fails(stopped.url)
    assert "cannot be looked up" in fails("http://unknown.test/")
    assert "not an http or https URL" in fails("save", "ftp://localhost/page")
    assert "not an http or https URL" in fails("http://")


def test_ten_redirects_are_followed_and_a_loop_is_not(site, fails):
    site.routes = {f"/{n}": redirect(f"/{n - 1}") for n in range(1, 12)}
    site.routes |= {"/0": offer(), "/loop": redirect("/loop")}
    assert "over 10 redirects" in fails(f"{site.url}/11")
    assert "over 10 redirects" in fails(f"{site.url}/loop")
    assert fetch(f"{site.url}/10").url == f"{site.url}/0"


def test_no_secret_is_kept_or_shown_or_sent_elsewhere(site, other, run, kept, tmp_path):
    (tmp_path / ".netrc").write_text("default login netrc password netrc")
    echo = "<p><a href='/next?token=s3cret-token'>Next page</a></p>"
    site.routes = {
        "/in": redirect("/plan?token=s3cret-token", set_cookie="id=s3cret-cookie"),
        "/plan": offer("a.css?token=s3cret-token", f"{other.url}/b.css", body=echo),
        "/a.css": css(STRIKE),
    }
    url = site.url.replace("//", "//ann:s3cret-password@")
    _, out, err = run(f"{url}/in", "--allow-private", "--to", "json")
    (file,) = kept()
    stored = [file.name, file.read_text(), *map(bytes.decode, parts(file).values())]
    assert "s3cret" not in "".join((out, err, *stored, run(f"{url}/no?token=s3cret")[2]))
    assert json.loads(out)["source"]["url"] == f"{site.url}/plan?token="
    assert f"{site.url}/a.css?token=" in parts(file)
    assert site.requests[1].headers["cookie"] == "id=s3cret-cookie"
    assert site.requests[1].headers["authorization"].startswith("Basic YW5u")
    assert "/a.css?token=s3cret-token" in site.paths
    assert "authorization" not in other.requests[0].headers
    assert other.requests[0].headers["referer"] == f"{site.url}/"


def test_imports_are_followed_once_and_from_where_a_sheet_really_is(site):
    head = "<base href='/css/'><style>@import 'a.css' screen; p {}</style>"
    site.routes = {
        "/": page(PROSE, head + "<link rel=icon href=i.png><link rel=stylesheet href=''>"),
        "/css/a.css": redirect("/v2/a.css"),
        "/v2/a.css": css('/* @import "no.css"; */ @IMPORT url("b.css"); @import url(a.css);'),
        "/v2/b.css": css(STRIKE),
    }
    sheets = fetch(site.url).style_sheets.by_key
    assert sheets[f"{site.url}/css/a.css"].address == f"{site.url}/v2/a.css"
    assert sheets[f"{site.url}/v2/b.css"].data == STRIKE.encode()
    assert site.paths == ["/", "/css/a.css", "/v2/a.css", "/v2/b.css"]


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (answer(status=500), "500 Internal Server Error"),
        (answer("<p>Not found</p>"), "it is text/html, not a style sheet"),
        (drip(b"HTTP/1.1 200 OK\r\n\r\n"), "limits.fetch_seconds"),
        (css(" " * 200_000), "limits.input_bytes"),
    ],
)
def test_a_sheet_that_fails_is_a_review_item_also_offline(site, run, kept, limits, route, cause):
    site.routes = {"/": offer("bad.css", "good.css"), "/bad.css": route, "/good.css": css(STRIKE)}
    limits(fetch_seconds=2, input_bytes=100_000)
    status, _, err = run(site.url)
    assert status == 0
    assert f"warning: not saved: {site.url}/bad.css" in err
    review = smallprint.extract(kept()[0].read_bytes()).review
    (item,) = [item for item in review if item.code == "missing-resource"]
    assert cause in item.message
    assert f"{site.url}/good.css" in parts(*kept())


def test_resources_stop_at_their_limit(site):
    site.routes = {"/": offer(*(f"s.css?{n}" for n in range(330))), "/s.css": css("")}
    snapshot = fetch(site.url)
    assert len(site.requests) == 301
    assert "limits.fetch_resources" in snapshot.missing[0]
    assert snapshot.missing[-1] == "10 more"
    assert "missing-resource" in codes(smallprint.extract(snapshot))


def test_only_the_contents_pictures_are_saved_and_only_on_request(site):
    pictures = (
        "<p><img src='blank.gif' data-src='lazy.gif' alt='The ledger'></p>"
        f"<p><img src='small.gif' srcset='{site.url}/large.gif 900w'></p>"
        "<p><img src='soft-404.gif' alt='Lost'></p>"
    )
    html = offer(body=pictures).replace("<main>", "<nav><img src='logo.gif'></nav><main>")
    site.routes = {"/": html, "/soft-404.gif": "<p>Not found</p>"}
    for name in ("lazy", "small", "logo"):
        site.routes[f"/{name}.gif"] = answer(PIXEL + name.encode(), "application/octet-stream")
    assert not fetch(site.url).images
    snapshot = fetch(site.url, images=True)
    assert dict(snapshot.images) == {
        f"{site.url}/{name}.gif": ("image/gif", PIXEL + name.encode()) for name in ("lazy", "small")
    }
    assert snapshot.missing == (f"{site.url}/soft-404.gif (it is not a picture)",)


@pytest.fixture
def secure(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Site(tls=context) as site:
        site.routes["/"] = offer()
        yield site


def test_a_certificate_must_be_trusted_and_name_the_host(secure, fails, run, monkeypatch):
    assert "its certificate is not trusted" in fails(secure.url)
    monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")
    assert "mismatch" in fails(secure.url.replace("127.0.0.1", "localhost"))
    assert "Harbour plan" in run(secure.url)[1]
    monkeypatch.setenv("SSL_CERT_FILE", "absent.pem")
    status, _, err = run(secure.url)
    assert (status, "SSL_CERT_FILE" in err) == (2, True)


def test_a_proxy_carries_http_and_https(site, secure, other, run, monkeypatch):
    other.routes[f"{site.url}/"] = offer()
    site.routes["/"] = page("<p>Direct</p>")
    for name, value in ("http_proxy", other.url), ("HTTPS_PROXY", other.url):
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")
    assert "Harbour plan" in run(site.url)[1]
    assert "Harbour plan" in run(secure.url)[1]
    assert other.paths == [f"{site.url}/", secure.url.removeprefix("https://")]
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert "Direct" in run(site.url)[1]


@pytest.mark.parametrize(
    ("given", "call"),
    [
        ("https://localhost/plan", r"smallprint\.fetch\(url\)"),
        ("saved pages/plan.html", r"Snapshot\.from_file\(path\)"),
        (Path("plan"), r"Snapshot\.from_file\(path\)"),
    ],
)
def test_extract_says_what_to_call_for_a_url_or_a_name(given, call):
    with pytest.raises(smallprint.InputError, match=call):
        smallprint.extract(given)
