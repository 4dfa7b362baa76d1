import gzip
import io
import random
import subprocess
import sys
import zlib

import brotli
import pytest
from fastwarc.stream_io import ZstdWriter

import smallprint
from archives import as_a_whole, by_record, http, page, record, request, response, uncompressed
from smallprint import InputError, LimitError, Limits, Snapshot
from smallprint.sources.warc import read_records

HTML = page("calm", 200_000)
PACKINGS = [uncompressed, by_record, as_a_whole]


def records(data, **limits):
    return list(read_records(io.BytesIO(data), Limits(**limits)))


def chunked(body):
    chunks = [body[start : start + 5000] for start in range(0, len(body), 5000)]
    return b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])


def zstd(body):
    data = io.BytesIO()
    writer = ZstdWriter(data)
    writer.write(body)
    writer.finish()
    writer.flush()
    return data.getvalue()


CODINGS = {
    "gzip": (gzip.compress, ["Content-Encoding: GZIP"]),
    "deflate": (zlib.compress, ["Content-Encoding: deflate"]),
    "bare deflate": (lambda body: zlib.compress(body, wbits=-15), ["Content-Encoding: deflate"]),
    "br": (lambda body: brotli.compress(body, quality=1), ["Content-Encoding: br"]),
    "zstd": (zstd, ["content-encoding: zstd"]),
    "chunked": (chunked, ["Transfer-Encoding: chunked"]),
    "both": (
        lambda body: chunked(gzip.compress(body)),
        ["Transfer-Encoding: chunked", "Content-Encoding: gzip"],
    ),
}
each_coding = pytest.mark.parametrize(("encode", "headers"), CODINGS.values(), ids=CODINGS)


@pytest.mark.parametrize("pack", PACKINGS)
def test_a_warc_of_one_page_is_that_page(pack):
    body = "<article><p>港口今日照常开放。</p></article>".encode("gbk")
    archive = [
        request(1),
        response(1, body, content_type="text/html; charset=gb2312"),
        response(2, b"\x89PNG", content_type="image/png"),
    ]
    result = smallprint.extract(pack(archive))
    assert result.text == "港口今日照常开放。"
    assert result.source.url == "https://example.org/1"
    offset = {} if pack is as_a_whole else {"warc_offset": len(pack(archive[:1]))}
    assert result.source.origin == {"warc_record_id": "<urn:test:response:1>"} | offset
    assert "truncated" not in [item.code for item in result.review]


def test_other_warcs_point_to_batch_or_say_they_are_empty(tmp_path):
    file = tmp_path / "crawl.warc.gz"
    file.write_bytes(by_record([response(1), response(2)]))
    with pytest.raises(InputError, match="smallprint batch"):
        Snapshot.from_file(file)
    with pytest.raises(LimitError, match="smallprint batch"):
        Snapshot.from_file(file, limits=Limits(input_bytes=100))
    with pytest.raises(InputError, match="no HTML page"):
        Snapshot.from_bytes(request(1))


@each_coding
def test_codings_are_undone(encode, headers):
    snapshot = Snapshot.from_bytes(response(1, encode(HTML), *headers))
    assert (snapshot.raw, snapshot.defects) == (HTML, ())


@each_coding
def test_a_body_stored_decoded_under_its_old_headers_is_read(encode, headers):
    snapshot = Snapshot.from_bytes(response(1, HTML, *headers))
    assert (snapshot.raw, snapshot.defects) == (HTML, ())


@each_coding
def test_a_cut_coding_is_reported(encode, headers):
    snapshot = Snapshot.from_bytes(response(1, encode(HTML)[:-5], *headers))
    assert HTML.startswith(snapshot.raw)
    assert "cut short" in snapshot.defects[0]


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "chunked", "both"])
@pytest.mark.parametrize("content_type", ["text/html", ""])
def test_a_response_cut_inside_its_first_chunk_gives_what_survives(coding, content_type):
    encode, headers = CODINGS[coding]
    data = response(1, encode(HTML)[:2000], *headers, content_type=content_type)
    snapshot = Snapshot.from_bytes(data)
    assert HTML.startswith(snapshot.raw)
    assert len(snapshot.raw) > 1900
    assert "cut short" in snapshot.defects[0]


@each_coding
def test_a_coding_cannot_pass_the_limit(encode, headers):
    with pytest.raises(LimitError, match="decompressed_bytes"):
        Snapshot.from_bytes(
            response(1, encode(b"<p>" * 100_000), *headers), limits=Limits(decompressed_bytes=9999)
        )


def test_an_unknown_coding_is_named():
    with pytest.raises(InputError, match="'compress' encoding is not supported"):
        Snapshot.from_bytes(response(1, b"\x1f\x9d\x90", "Content-Encoding: compress"))


def test_a_record_past_the_limit_is_not_loaded_and_costs_no_other():
    large, small = records(by_record([response(1, HTML), response(2)]), input_bytes=5000)
    assert large.body == b""
    with pytest.raises(LimitError, match="input_bytes"):
        large.open(Limits(input_bytes=5000))
    assert b"page-2" in small.body


@pytest.mark.parametrize(
    "data",
    [
        record(1, http(HTML), "response", "Content-Type: application/http", "WARC-Truncated: time"),
        response(1, HTML, f"Content-Length: {len(HTML) + 1}"),
        response(1, HTML, status="206 Partial Content"),
        response(1, HTML)[:-100],
        by_record([response(1, HTML)])[:-100],
    ],
    ids=["by the crawler", "by the server", "partial", "file", "gzip file"],
)
def test_a_truncated_record_is_reported(data):
    assert len(Snapshot.from_bytes(data).defects) == 1


@pytest.mark.parametrize("pack", PACKINGS)
def test_an_archive_cut_anywhere_inside_a_record_is_never_passed_as_whole(pack):
    archive = [response(1), request(2), response(2)]
    data = pack(archive)
    ends = [len(pack(archive[:count])) for count in (1, 2, 3)]
    for cut in range(10, len(data), 3):
        # An uncompressed record is whole without the blank lines that follow it.
        if not any(end - 4 <= cut <= end for end in ends):
            assert any(found.damage or found.defects for found in records(data[:cut])), cut


@pytest.mark.parametrize("pack", [uncompressed, by_record])
@pytest.mark.parametrize("victim", [0, 1, 2])
def test_damage_costs_only_its_record(pack, victim):
    parts = [pack([response(number)]) for number in range(4)]
    start = 300 if pack is by_record else 0
    parts[victim] = parts[victim][:start] + b"\xff" * 20 + parts[victim][start + 20 :]
    found = records(b"".join(parts))
    assert [one.url for one in found if not one.damage] == [
        f"https://example.org/{number}" for number in range(4) if number != victim
    ]
    assert [one.damage is not None for one in found] == [n == victim for n in range(4)]


def test_a_record_that_understates_its_length_is_not_passed_as_whole():
    stretched = response(1).replace(b"<body>", b"<body>" + b" " * 50)
    first, damage, second = records(stretched + response(2))
    assert (bool(first.defects), bool(damage.damage), second.defects) == (True, True, ())


def test_a_compressed_record_cannot_pass_the_limit():
    bomb = by_record([response(1, b" " * 100_000, content_type="image/png"), response(2, HTML)])
    limits = Limits(decompressed_bytes=5000)
    with pytest.raises(LimitError, match=r"decompressed_bytes.*smallprint batch"):
        Snapshot.from_bytes(bomb, limits=limits)
    _, large = records(bomb, decompressed_bytes=5000)
    assert large.body == b""
    with pytest.raises(LimitError, match="decompressed_bytes"):
        large.open(limits)


@pytest.mark.parametrize("pack", PACKINGS)
def test_a_garbled_archive_gives_a_page_or_a_clear_error(pack):
    chance = random.Random(7)
    encode, headers = CODINGS["both"]
    archive = [request(1), response(1, encode(page("calm")), *headers)]
    pages = 0
    for _ in range(300):
        garbled = [bytearray(one) for one in archive]
        for one in garbled:
            one[chance.randrange(len(one))] = chance.randrange(256)
        try:
            pages += bool(Snapshot.from_bytes(pack(garbled)).decode())
        except InputError as error:
            assert str(error)
    assert pages > 50


def test_what_is_no_page_is_skipped_with_the_reason():
    found = records(
        uncompressed(
            [
                response(1, status="404 Not Found"),
                response(2, b"{}", content_type="application/json"),
                response(3, b"\0\1\2", content_type=None),
                record(4, http(b""), "revisit"),
                response(5, content_type=None),
                response(6, content_type="Application/XHTML+XML"),
                record(7, HTML, "resource", "Content-Type: text/html"),
            ]
        )
    )
    assert [one.skipped for one in found] == [
        "HTTP status 404",
        "the content is application/json",
        "the content is not HTML",
        "a revisit record holds no page of its own",
        *[None] * 3,
    ]


def test_a_missing_extra_is_named():
    program = "import sys; sys.modules['fastwarc'] = None"
    program += "; from smallprint.cli import main; sys.exit(main())"
    run = subprocess.run(
        [sys.executable, "-c", program, "-"], input=response(1), capture_output=True
    )
    assert run.returncode == 2
    assert b"pip install '.[warc]'" in run.stderr


@pytest.mark.parametrize("pack", PACKINGS)
@pytest.mark.parametrize(
    "stored",
    [
        record(1, b"HTTP/1.1 100 Continue\r\n\r\n" + http(page("calm"))),
        record(
            1,
            b"HTTP/1.1 100 Continue\n\nHTTP/1.1 103 Early Hints\r\nContent-Type: a/b\r\n\r\n"
            + http(gzip.compress(page("calm")), "Content-Encoding:\r\n gzip"),
        ),
        record(1, http(page("calm")), "response", "WARC-Date: 2026-01-01T00:00:00Z"),
        record(1, page("calm"), "response", "WARC-Date: 2026-01-01T00:00:00Z"),
        response(1, b"<script>1</script>" + page("calm"), content_type=None),
    ],
    ids=["100", "100 and 103", "untyped record", "no HTTP head", "untyped response"],
)
def test_a_response_is_a_page_whatever_precedes_it_or_lacks_a_type(stored, pack):
    result = smallprint.extract(pack([stored, request(1)]))
    assert result.text.count("says calm") == 1
    assert "HTTP" not in result.text
    assert "truncated" not in [item.code for item in result.review]


def test_an_interim_response_alone_or_before_an_error_is_no_page():
    interim = b"HTTP/1.1 100 Continue\r\n\r\n"
    archive = record(1, interim) + record(2, interim + http(b"<p>Gone", status="404 Not Found"))
    assert [found.skipped for found in records(archive)] == ["HTTP status 100", "HTTP status 404"]
