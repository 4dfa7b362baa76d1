import base64
import bz2
import gzip
import hashlib
import io
import lzma
import quopri
import random
import tarfile
import tracemalloc
from email.message import EmailMessage

import pytest

import smallprint
from archives import page
from smallprint import InputError, LimitError, Limits, Snapshot

URL = "https://example.org/news/harbour"
CHINESE = "<html><body><article><p>港口今日照常开放，渡轮按时刻表运行。</p></article></body></html>"
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(200))


def mhtml(html, *, charset="", top=f"Snapshot-Content-Location: {URL}\r\n", location=URL):
    return (
        f"From: <Saved by Blink>\r\n{top}MIME-Version: 1.0\r\n"
        'Content-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="--B--"\r\n\r\n'
        f"----B--\r\nContent-Type: text/html{charset}\r\n"
        f"Content-Transfer-Encoding: quoted-printable\r\nContent-Location: {location}\r\n\r\n"
        f"{quopri.encodestring(html).decode()}\r\n"
        "----B--\r\nContent-Type: text/html\r\nContent-ID: <frame@mhtml>\r\n\r\n<p>A frame</p>\r\n"
        "----B--\r\nContent-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n"
        "Content-ID: <chart@mhtml>\r\n"
        "Content-Location: https://example.org/news/\r\n chart.png\r\n\r\n"
        f"{base64.encodebytes(PICTURE).decode()}\r\n----B----\r\n"
    ).encode()


def truncations(result):
    return [item.message for item in result.review if item.code == "truncated"]


WRAPPINGS = {
    "gzip": gzip.compress,
    "gzip twice": lambda html: gzip.compress(gzip.compress(html)),
    "gzip members": lambda html: gzip.compress(html[:50]) + gzip.compress(html[50:]) + bytes(9),
    "mhtml": mhtml,
    "mhtml with unix line ends": lambda html: mhtml(html).replace(b"\r\n", b"\n"),
    "mhtml after a mark and a blank line": lambda html: b"\xef\xbb\xbf\r\n" + mhtml(html),
    "mhtml in gzip": lambda html: gzip.compress(mhtml(html)),
    "mhtml of one part": lambda html: b"MIME-Version: 1.0\nContent-Type: text/html\n\n" + html,
}


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
def test_a_wrapped_page_reads_like_the_page_and_is_hashed_as_received(wrap, tmp_path):
    data = wrap(CHINESE.encode())
    result = smallprint.extract(data)
    assert result.text == "港口今日照常开放，渡轮按时刻表运行。"
    assert result.source.sha256 == hashlib.sha256(data).hexdigest()
    assert not truncations(result)
    (tmp_path / "misnamed.txt").write_bytes(data)
    assert Snapshot.from_file(tmp_path / "misnamed.txt") == Snapshot.from_bytes(data)


def test_cut_gzip_gives_what_there_is_and_says_so():
    result = smallprint.extract(gzip.compress(page("calm", 5000))[:-2000])
    assert "says calm" in result.text
    assert truncations(result) == [
        "The gzip data is cut short or damaged, so the page is truncated."
    ]


def test_gzip_with_a_wrong_checksum_is_not_passed_as_whole():
    data = gzip.compress(page("calm"))
    assert Snapshot.from_bytes(data[:-8] + bytes(4) + data[-4:]).defects


def test_gzip_with_nothing_readable_is_an_error():
    with pytest.raises(InputError, match="gzip data is cut short"):
        Snapshot.from_bytes(gzip.compress(page("calm"))[:12])


@pytest.mark.parametrize("layers", [1, 2])
def test_a_gzip_bomb_is_refused_before_it_is_unpacked(layers):
    bomb = gzip.compress(b" " * 10_000_000) * 50
    bomb = gzip.compress(bomb) if layers == 2 else bomb
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match=r"limits\.decompressed_bytes"):
            Snapshot.from_bytes(bomb, limits=Limits(decompressed_bytes=1_000_000))
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


def test_a_page_at_the_limits_is_read_and_one_byte_more_is_not(tmp_path):
    html = page("calm")
    file = tmp_path / "page.html.gz"
    size = file.write_bytes(gzip.compress(html))
    exact = {"input_bytes": size, "decompressed_bytes": len(html)}
    assert Snapshot.from_file(file, limits=Limits(**exact)).raw == html
    for name, amount in exact.items():
        with pytest.raises(LimitError, match=name):
            Snapshot.from_file(file, limits=Limits(**{name: amount - 1}))


def test_mhtml_gives_its_address_and_images():
    snapshot = Snapshot.from_bytes(mhtml(page("calm")))
    assert snapshot.url == URL
    assert snapshot.images == {
        "https://example.org/news/chart.png": ("image/png", PICTURE),
        "cid:chart@mhtml": ("image/png", PICTURE),
    }


@pytest.mark.parametrize(
    ("location", "url"),
    [
        (URL, URL),
        ("https://example.org/港口", "https://example.org/港口"),
        ("=?utf-8?Q?https://example.org/=E6=B8=AF?=", "https://example.org/港"),
        ("file:///C:/page.htm", None),
    ],
)
def test_mhtml_without_a_snapshot_address_takes_that_of_its_page(location, url):
    assert Snapshot.from_bytes(mhtml(page("calm"), top="", location=location)).url == url


def test_mhtml_names_its_page_with_start():
    data = mhtml(page("calm")).replace(b'type="text/html"', b'start="<frame@mhtml>"')
    assert Snapshot.from_bytes(data).raw == b"<p>A frame</p>"


def mail(plain=None, html=None, attached=None):
    message = EmailMessage()
    if plain:
        message.set_content(plain)
    if html:
        (message.add_alternative if plain else message.set_content)(html, subtype="html")
    if isinstance(attached, EmailMessage):
        message.add_attachment(attached, disposition="inline")
    elif attached:
        message.add_attachment(attached, subtype="html", filename="old.html")
    return message


@pytest.mark.parametrize("attached", [None, "<p>Old fares", mail(html="<p>Old fares")])
def test_an_e_mail_is_its_body_and_never_its_attachment(attached):
    for plain in (None, "New fares"):
        snapshot = Snapshot.from_bytes(bytes(mail(plain, "<p>New fares", attached)))
        assert (snapshot.raw.strip(), snapshot.defects) == (b"<p>New fares", ())
    with pytest.raises(InputError, match="an e-mail in plain text"):
        Snapshot.from_bytes(bytes(mail("New fares", None, attached)))


def test_an_e_mail_whose_body_has_further_parts_says_so():
    message = mail(html="<p>New fares")
    message.add_attachment("Fares may change.", disposition="inline")
    assert "1 more part" in Snapshot.from_bytes(bytes(message)).defects[0]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_page_that_declares_gb2312_is_read_in_either_encoding(encoding):
    result = smallprint.extract(f"<meta charset=gb2312>{CHINESE}".encode(encoding))
    assert "港口今日" in result.text
    assert result.source.encoding == encoding
    assert "guessed-encoding" not in {item.code for item in result.review}


def test_a_guess_that_contradicts_the_declaration_is_flagged():
    data = b"<meta charset=utf-8><article><p>Caf\xe9 cr\xe8me, \xa38 a cup.</p></article>"
    result = smallprint.extract(data)
    assert result.text == "Café crème, £8 a cup."
    assert "guessed-encoding" in {item.code for item in result.review}


def test_the_charset_of_an_mhtml_part_counts_unless_one_is_given():
    data = mhtml(CHINESE.encode("gbk"), charset='; charset="gb2312"')
    assert "港口今日" in smallprint.extract(data).text
    assert "港口今日" in smallprint.extract(data.decode("ascii")).text
    wrong = mhtml(CHINESE.encode("gbk"), charset="; charset=utf-8")
    assert "港口今日" in smallprint.extract(wrong, encoding="gbk").text


@pytest.mark.parametrize("name", ["'gbk'", '"gbk"', " gbk", "iso_8859-1:1987", "klingon"])
def test_an_encoding_that_would_be_ignored_is_refused(name):
    with pytest.raises(smallprint.ConfigError, match="unknown encoding"):
        smallprint.extract(CHINESE.encode("gbk"), encoding=name)


def test_cut_mhtml_says_where_and_keeps_no_half_image():
    data = mhtml(page("calm"))
    (inside,) = Snapshot.from_bytes(data[: data.index(b"ferry")]).defects
    assert "inside the page" in inside
    after = Snapshot.from_bytes(data[:-60])
    assert "after the page" in after.defects[0]
    assert not after.images


def test_mhtml_cut_anywhere_is_never_passed_as_whole():
    data = mhtml(page("calm"))
    for end in range(data.index(b"Content-Type"), len(data) - 3, 7):
        try:
            assert Snapshot.from_bytes(data[:end]).defects
        except InputError as error:
            assert "MHTML" in str(error)


def test_garbled_containers_give_a_page_or_a_clear_error():
    chance = random.Random(7)
    pages = 0
    for data in (mhtml(page("calm")), gzip.compress(page("calm"))) * 200:
        garbled = bytearray(data)
        for _ in range(3):
            garbled[chance.randrange(len(data))] = chance.randrange(256)
        try:
            pages += bool(Snapshot.from_bytes(garbled).decode())
        except InputError as error:
            assert str(error)
    assert pages > 100


SAVED = {
    "chrome": f"<!DOCTYPE html>\n<!-- saved from url=(0032){URL} -->\n<html><p>Text",
    "no space": f"<!-- saved from url=(0032){URL}--><p>Text",
    "singlefile": "<!DOCTYPE html> <html lang=en><!--\n Page saved with SingleFile \n"
    f" url: {URL} \n saved date: Mon Mar 02 2026\n--><meta charset=utf-8><p>Text",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("html", SAVED.values(), ids=SAVED)
def test_a_saved_page_declares_its_address(html, encoding):
    data = html.replace("\n", "\r\n").encode(encoding)
    assert Snapshot.from_bytes(data).url == URL
    assert Snapshot.from_bytes(gzip.compress(data)).url == URL


@pytest.mark.parametrize("data", [SAVED["chrome"], mhtml(page("calm"))], ids=["saved", "mhtml"])
def test_a_given_address_wins(data):
    assert Snapshot.from_bytes(data, "https://example.com/").url == "https://example.com/"


@pytest.mark.parametrize(
    "html",
    [
        "<!-- saved from url=(0014)about:internet --><p>Text",
        "<!-- saved from url=(0019)javascript:alert(1) --><p>Text",
        f"<body><p>A comment: <!-- saved from url=(0032){URL} -->",
    ],
)
def test_other_comments_declare_nothing(html):
    assert Snapshot.from_bytes(html).url is None


def test_images_beside_a_saved_page_are_read_but_no_link_is_followed(tmp_path):
    folder = tmp_path / "My page_files"
    folder.mkdir()
    (folder / "chart.png").write_bytes(PICTURE)
    (folder / "script.js").write_text("run()")
    (tmp_path / "private.png").write_bytes(b"private")
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    (tmp_path / "Other_files").symlink_to(folder)
    for name in ("My page.html", "Other.html"):
        (tmp_path / name).write_bytes(page("calm"))
    images = Snapshot.from_file(tmp_path / "My page.html").images
    assert {"./My page_files/chart.png", "My%20page_files/chart.png"} <= images.keys()
    assert set(images.values()) == {("image/png", PICTURE)}
    assert not Snapshot.from_file(tmp_path / "Other.html").images
    tight = Limits(input_bytes=len(page("calm")) + 10)
    assert not Snapshot.from_file(tmp_path / "My page.html", limits=tight).images


def tar(html):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        member = tarfile.TarInfo("page.html")
        member.size = len(html)
        archive.addfile(member, io.BytesIO(html))
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b""), "empty"),
        (gzip.compress(b"%PDF-1.7 <x>"), "a PDF"),
        (bz2.compress(page("calm")), "bzip2"),
        (lzma.compress(page("calm")), "xz"),
        (tar(page("calm")), "tar archive"),
        (b"<!DOCTYPE html><html data-sfz><body hidden>PK\x03\x04", "unzip it"),
        (b"MIME-Version: 1.0\nContent-Type: text/plain\n\nHello <b>", "in plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        smallprint.extract(data)


ARC = b"filedesc://crawl.arc 0.0.0.0 20260101000000 text/plain 76\n1 0 Test\n\n" + page("calm")
PROPERTY_LIST = (
    b'<?xml version="1.0"?>\n<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "a.dtd">\n'
    b'<plist version="1.0"><dict><key>WebMainResource</key><data>PHA+</data></dict></plist>'
)


@pytest.mark.parametrize(
    ("raw", "name"),
    [
        (ARC, "an ARC archive"),
        (gzip.compress(ARC), "an ARC archive"),
        (PROPERTY_LIST, "a Safari web archive"),
        (b"PK\x03\x04archive/data.warc.gz\0datapackage.json", "a WACZ"),
        (b"\x5d\x2a\x4d\x18\x04\0\0\0<p>x", "Zstandard"),
    ],
    ids=["ARC", "gzipped ARC", "XML web archive", "WACZ", "WARC with a dictionary"],
)
def test_other_archives_are_refused_by_name(raw, name):
    with pytest.raises(InputError, match=name):
        smallprint.extract(raw)


def test_a_limit_too_large_to_allocate_reads_a_file(tmp_path):
    (file := tmp_path / "a.html").write_bytes(page("calm"))
    for limit in (2**63 - 1, 2**80):
        assert Snapshot.from_file(file, limits=Limits(input_bytes=limit)).raw == page("calm")


def test_a_url_or_a_path_that_cannot_be_one_is_a_clear_error():
    with pytest.raises(smallprint.ConfigError, match="not UTF-8"):
        smallprint.extract(page("calm"), "https://example.org/\udcff")
    with pytest.raises(InputError, match="no file has such a name"):
        Snapshot.from_file("a\0.html")


def test_singlefiles_infobar_is_neither_content_nor_the_date():
    bar = (
        "<single-file-infobar><template shadowrootmode=open><div>"
        "Sat Dec 26 2026 08:36:00 GMT+0000</div></template></single-file-infobar>"
    )
    result = smallprint.extract(page("calm").replace(b"</body>", bar.encode() + b"</body>"))
    assert result.metadata.date is None
    assert "2026" not in result.text
    assert any("Dec 26 2026" in entry.text for entry in result.omitted)


@pytest.mark.parametrize("line_end", ["\n", "\r", "  \r\n"])
def test_an_mhtml_file_whose_line_ends_were_altered_reads_the_same(line_end):
    lines = (
        "Snapshot-Content-Location: https://cafe.example/",
        'Content-Type: multipart/related; boundary="b"',
        *("", "--b", "Content-Type: text/html; charset=utf-8"),
        *("Content-Transfer-Encoding: quoted-printable", "", "<p>Caf=C3=A9 pri=", "ces", "--b--"),
    )
    snapshot = Snapshot.from_bytes(line_end.join(lines).encode())
    assert (snapshot.url, snapshot.decode()[1]) == ("https://cafe.example/", "<p>Café prices")
