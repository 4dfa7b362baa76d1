"""The style sheets that are saved with a page: in an MHTML file, or in a folder beside it."""

import hashlib
import os
from email.message import EmailMessage

import pytest

import smallprint
from smallprint import Snapshot
from smallprint.cli import main

ADDRESS = "https://shop.example/plans/team.html"
STRIKE = b".a{text-decoration:line-through}"


def page(head):
    return f"<html><head>{head}</head><body><article><p>It costs <span class=a>$49</span> $29.</p>"


def archive(head, *sheets):
    """Each sheet is its bytes, and the headers of its part."""
    message = EmailMessage()
    message.add_related(page(head), subtype="html", headers=[f"Content-Location: {ADDRESS}"])
    for data, *headers in sheets:
        message.add_related(data, "text", "css", headers=headers, disposition="inline")
    return message.as_bytes()


def text_of(snapshot, written, importer=None, **page_facts):
    found = snapshot.style_sheets.find(written, importer, **page_facts)
    return found and found[1]


@pytest.mark.parametrize(
    ("written", "header"),
    [
        ("../a.css", "Content-Location: https://shop.example/a.css"),
        ("/a b.css?v=2#top", "Content-Location: https://shop.example/a%20b.css?v=2"),
        ("//cdn.example/a.css", "Content-Location: https://CDN.example:443/a.css"),
        ("a.css", "Content-Location: a.css"),
        ("cid:css-1@mhtml.blink", "Content-Location: cid:css-1@mhtml.blink"),
        ("cid:one@mail.example", "Content-ID: <one@mail.example>"),
    ],
)
def test_a_part_is_found_by_any_spelling_of_its_address(written, header):
    snapshot = Snapshot.from_bytes(archive("", (STRIKE, header)), "https://other.example/")
    assert text_of(snapshot, written) == STRIKE.decode()
    assert text_of(snapshot, "/a.css?v=3") is None


def test_an_import_starts_from_the_address_that_answered():
    moved = b"", "Content-Location: /a.css", "Content-Base: https://cdn.example/v2/a.css"
    inner = STRIKE, "Content-Location: https://cdn.example/v2/b.css"
    snapshot = Snapshot.from_bytes(archive("", moved, inner))
    importer, _ = snapshot.style_sheets.find("/a.css", None)
    assert text_of(snapshot, "b.css", importer) == STRIKE.decode()
    assert text_of(snapshot, "b.css", base="//cdn.example/v2/") == STRIKE.decode()


def test_a_sheet_with_no_charset_has_the_encoding_of_its_page():
    snapshot = Snapshot.from_bytes(archive("", (".原价{}".encode("gbk"), "Content-Location: a")))
    assert text_of(snapshot, "a", encoding="gbk") == ".原价{}"


def test_a_sheet_that_is_cut_short_is_left_out():
    whole = archive("", (50 * STRIKE, "Content-Location: a.css"))
    snapshot = Snapshot.from_bytes(whole[:-300])
    assert text_of(snapshot, "a.css") is None
    assert "cut short" in snapshot.defects[0]


@pytest.mark.parametrize(
    ("head", "struck"),
    [
        ("<link rel=stylesheet href=/strike.css>", True),
        ("<link rel=stylesheet href=/strike.css><link rel=stylesheet href=/plain.css>", False),
        ("<link rel=stylesheet href=/plain.css><link rel=stylesheet href=/css/outer.css>", True),
        (
            "<style>@import '/strike.css' layer(a);</style><link rel=stylesheet href=/low.css>",
            False,
        ),
        ("<style>@import url(/strike.css) (min-width: 600px);</style>", True),
        ("<style>@import url(/strike.css) print;</style>", False),
        ("<style>p{margin:0} @import '/strike.css';</style>", False),
        ("<link rel=stylesheet href=/strike.css media=print>", False),
        ("<link rel=stylesheet href=/strike.css media=print onload='this.media=\"all\"'>", True),
        ("<link rel='alternate stylesheet' href=/strike.css>", False),
        ("<link rel=stylesheet href=/strike.css disabled>", False),
    ],
)
def test_sheets_apply_in_link_order_and_through_imports(head, struck):
    sheets = {
        "/plain.css": b".a{text-decoration:none}",
        "/low.css": b"span{text-decoration:none}",
        "/css/outer.css": b"@charset 'utf-8'; @import 'outer.css'; @import url(../strike.css);",
        "/strike.css": STRIKE,
    }
    parts = ((data, f"Content-Location: {address}") for address, data in sheets.items())
    result = smallprint.extract(archive(head, *parts), scope="//article")
    assert ("~~" in result.render("markdown")) is struck
    assert result.source.style_sheets == tuple(
        hashlib.sha256(s).hexdigest() for s in sheets.values()
    )


def test_a_part_with_two_addresses_has_one_digest():
    snapshot = Snapshot.from_bytes(archive("", (STRIKE, "Content-Location: a", "Content-ID: <b>")))
    assert snapshot.style_sheets.digests() == (hashlib.sha256(STRIKE).hexdigest(),)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "套餐 100%_files").mkdir()
    return tmp_path / "套餐 100%_files"


def saved(folder, href):
    path = folder.with_name("套餐 100%.html")
    path.write_text(page(f'<link rel=stylesheet href="{href}">'), "utf-8")
    return Snapshot.from_file(path)


@pytest.mark.parametrize("name", ["a.css", "a(1).css", "load.php", "css2"])
@pytest.mark.parametrize("start", ["./套餐 100%_files/", "%E5%A5%97%E9%A4%90%20100%25_files/"])
def test_a_sheet_in_the_folder_is_found(folder, name, start):
    (folder / name).write_bytes(STRIKE)
    (folder / "tracker").write_bytes(b"no sheet")
    snapshot = saved(folder, start + name)
    assert text_of(snapshot, start + name, base="https://shop.example/") == STRIKE.decode()
    assert len(snapshot.style_sheets.digests()) == 1


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")
def test_a_page_reaches_no_other_file(folder):
    outside = folder.with_name("a.css")
    outside.write_bytes(STRIKE)
    (folder / "link.css").symlink_to(outside)
    (folder / "inner").mkdir()
    (folder / "inner/a.css").write_bytes(STRIKE)
    os.mkfifo(folder / "pipe.css")
    inside = (
        f"{folder.name}/{name}" for name in ("../a.css", "link.css", "inner/a.css", "pipe.css")
    )
    for href in ("a.css", str(outside), outside.as_uri(), *inside):
        assert saved(folder, href).style_sheets.digests() == ()


def test_a_batch_notices_a_changed_sheet(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    saved(folder, f"{folder.name}/a.css")
    for css in (b".a{color:red}", STRIKE):
        (folder / "a.css").write_bytes(css)
        assert main(["batch", str(folder.parent), "--out", str(out), "--jobs", "1"]) == 0
        (written,) = out.rglob("*.md")
        assert ("~~" in written.read_text("utf-8")) is (css == STRIKE)
