"""No password or token in a page's address is recorded, however the address arrives."""

import json

import pytest

import batches
import smallprint
from archives import http
from smallprint import Config, Pipeline, Snapshot, clean_address
from smallprint.integrations._documents import DocumentSource

ADDRESS = "https://maria:pw-s3cr3t@ferry.example/pass?token=tk-s3cr3t&zone=2"
CLEAN = "https://ferry.example/pass?token=&zone=2"
EXITS = ("markdown", "obsidian", "notion", "json", "audit", "links", "chunks", "review", "prompt")
BODY = (
    "<article><h1>Ferry passes</h1><p>A monthly pass covers every crossing that you make, with or"
    " without a bicycle, on <a href='#terms'>these terms</a>.</p>{}</article>"
)
# A browser that saves a page writes its links in full, and a sharing link holds the address.
SAVED = BODY.format(
    "<p>See <a href='https://maria:pw-s3cr3t@ferry.example/pass?token=tk-s3cr3t&amp;zone=2#fares'>"
    "the fares</a>, or <a href='https://share.example/?u=%2Fpass%3Ftoken%3Dtk-s3cr3t'>share</a>.</p>"
)
COMMENT = f"<!-- saved from url=(0066){ADDRESS} -->"
MHTML = (
    f"Snapshot-Content-Location: {ADDRESS}\r\nMIME-Version: 1.0\r\n"
    'Content-Type: multipart/related; type="text/html"; boundary="b"\r\n\r\n'
    f"--b\r\nContent-Type: text/html\r\nContent-Location: {ADDRESS}\r\n\r\n{SAVED}\r\n--b--\r\n"
)
BLOCK = http(SAVED.encode())
WARC = (
    f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <x:1>\r\nWARC-Target-URI: {ADDRESS}\r\n"
    f"Content-Type: application/http\r\nContent-Length: {len(BLOCK)}\r\n\r\n"
).encode() + (BLOCK + b"\r\n\r\n")


def leaking_exits(result):
    return [name for name in EXITS if "s3cr3t" in result.render(name)]


@pytest.mark.parametrize(
    ("given", "cleaned"),
    [
        (ADDRESS, CLEAN),
        ("https://maria@a.example/", "https://a.example/"),
        ("https://maria:p@ss@a.example/x@y", "https://a.example/x@y"),
        ("https://maria:p/w#1@a.example/", "https://a.example/"),
        ("maria:pw@a.example/", "a.example/"),
        ("https://a.example/#access_token=x&state=1", "https://a.example/#access_token=&state=1"),
        ("https://a.example/p;jsessionid=x?q=1", "https://a.example/p;jsessionid=?q=1"),
        ("/?X-Amz-Signature=x&X-Amz-Credential=y/z", "/?X-Amz-Signature=&X-Amz-Credential="),
        ("/?apiKey=x&client_secret=y&Password=z&sig=1", "/?apiKey=&client_secret=&Password=&sig="),
        ("/?key=order_8fJ2kQ9zL0pX4m&t=eyJhb.eyJzd.x", "/?key=&t="),
        ("/in?next=%2Fp%3Ftoken%3Dx", "/in?next=%2Fp%3Ftoken%3D"),
        ("https://a.example/view/eyJhbGc.eyJzdWI.c2ln?a=1", "https://a.example/view/REDACTED?a=1"),
        ("/reset-password/8fJ2kQ9zL0pX4mN7/step-2", "/reset-password/REDACTED/step-2"),
        ("/password/reset/MTI/c3x9-8f02a9c1d0e4b7a6", "/password/reset/MTI/REDACTED"),
        ("/unsubscribe/0b9f6c1e-52aa-4d0e-9c57-7be1d2a4f3c8", "/unsubscribe/REDACTED"),
        ("/(S(lit3py55t21z5v55vlm25s55))/cart.aspx", "/REDACTED/cart.aspx"),
        ("/in?next=%2Fmagic-link%2F8fJ2kQ9zL0pX4mN7", "/in?next=%2Fmagic-link%2FREDACTED"),
        ("/in?next=/p?token=x", "/in?next=%2Fp%3Ftoken%3D"),
    ],
)
def test_secrets_are_removed(given, cleaned):
    assert clean_address(given) == cleaned == clean_address(cleaned)


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/@maria?mail=m@b.example",
        "https://a.example:8443/@maria",
        "https://a.example/?key=minor&code=SUMMER&sid=12&author=li&design=2&secretary=wu",
        "https://a.example/?pageToken=CAoQAA&q=token&next=%2Fp%3Fid%3D1",
        "https://a.example/browse?key=Ferries%20of%201920%20--%20Timetables",
        "https://a.example/reset-password/how-to-do-it-in-windows-11",
        "https://a.example/commit/8f02a9c1d0e4b7a68f02a9c1d0e4b7a6",
        "https://a.example/token/0x8f02a9c1d0e4b7a68f02a9c1d0e4b7a6",
        "file:///C:/pages/me@home.html",
    ],
)
def test_an_address_without_secrets_stays_as_written(address):
    assert clean_address(address) == address


@pytest.mark.parametrize(
    "snapshot",
    [
        lambda: Snapshot.from_bytes(SAVED, ADDRESS),
        lambda: Snapshot(SAVED.encode(), ADDRESS),
        lambda: Snapshot.from_bytes(COMMENT + SAVED),
        lambda: Snapshot.from_bytes(COMMENT + SAVED, CLEAN),
        lambda: Snapshot.from_bytes(MHTML),
        lambda: Snapshot.from_bytes(WARC),
    ],
    ids=["argument", "constructor", "comment", "comment and argument", "MHTML", "WARC"],
)
def test_nothing_records_a_secret(snapshot):
    result = Pipeline().run(snapshot())
    assert result.source.url == CLEAN
    assert f"({CLEAN}#terms)" in result.render()
    assert leaking_exits(result) == []
    documents = list(DocumentSource(None, False, {}).documents(snapshot()))
    assert documents[0].metadata["url"] == CLEAN
    assert "s3cr3t" not in repr((documents, snapshot()))


@pytest.mark.parametrize(
    ("head", "url"),
    [
        (f"<link rel=canonical href='{ADDRESS}'>", None),
        (f"<meta property=og:url content='{ADDRESS}'>", None),
        ("<base href='/pass?token=tk-s3cr3t&amp;zone=2'>", "https://ferry.example/"),
    ],
)
def test_an_address_that_the_page_gives_loses_its_secrets(head, url):
    result = smallprint.extract(f"<head>{head}</head>{BODY}", url)
    assert f"({CLEAN}#terms)" in result.render()
    assert leaking_exits(result) == []


def test_a_secret_in_the_path_also_goes_where_the_page_repeats_it():
    path = "/reset-password/8fJ2kQ9zs3cr3t4mN7"
    html = BODY.format(f"<p>You may <a href='{path}/again'>start again</a> at any time.</p>")
    result = smallprint.extract(html, f"https://ferry.example{path}")
    assert "(https://ferry.example/reset-password/REDACTED/again)" in result.render()
    assert leaking_exits(result) == []


@pytest.mark.parametrize("head", ["", "<base href='https://li:pw-s3cr3t@files.example/'>"])
def test_a_password_that_is_a_links_own_stays_only_in_its_evidence(head):
    link = "<p>Print <a href='ftp://li:pw-s3cr3t@files.example/a@b'>the map</a> before you go.</p>"
    result = smallprint.extract(head + BODY.format(link), "https://ferry.example/")
    assert result.links[-1].href == "ftp://li:pw-s3cr3t@files.example/a@b"
    assert set(leaking_exits(result)) <= {"json", "links", "audit"}


def test_a_link_keeps_a_signature_of_its_own():
    link = "https://files.example/map.pdf?token=tk-s3cr3t-other"
    html = BODY.format(f"<p>Print <a href='{link}'>the map</a> before you sail.</p>")
    assert link in smallprint.extract(html, ADDRESS).render()


def test_a_batch_records_no_secret(tmp_path):
    (tmp_path / "a.html").write_text(SAVED)
    (tmp_path / "b.warc").write_bytes(WARC)
    (tmp_path / "list.csv").write_text(f"file,url\na.html,{ADDRESS}\ngone.html,{ADDRESS}\n")
    batches.run([tmp_path / "list.csv", tmp_path / "b.warc"], out := tmp_path / "out")
    entries = [json.loads(line) for line in (out / "manifest.jsonl").read_text().splitlines()]
    assert [entry["url"] for entry in entries if entry["status"] == "done"] == [CLEAN] * 2
    assert [p.name for p in out.rglob("*") if p.is_file() and b"s3cr3t" in p.read_bytes()] == []


@pytest.mark.parametrize(
    "pattern", ["ferry.example/pass", "*.example?token=*", "*?token=tk-s3cr3t"]
)
def test_site_rules_still_match(pattern, tmp_path):
    rule = f"[[options.site-rules.rules]]\nurl = '{pattern}'\nset_aside = ['h1']\n"
    (path := tmp_path / "rules.toml").write_text(rule)
    result = Pipeline(Config.load(path)).run(Snapshot.from_bytes(BODY, ADDRESS))
    assert [entry.text for entry in result.omitted if entry.reason == "site-rule"] == [
        "Ferry passes"
    ]
