"""MHTML files that the real browser saves from a page on loopback."""

import base64
import http.server
import threading

import pytest

import smallprint
from chromium import CHROMIUM, OFFLINE
from pages import codes, page
from smallprint.document import Media, walk

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


class Site(http.server.BaseHTTPRequestHandler):
    """Serves the page at `/`, and anywhere else a picture that ends with its own path."""

    def do_GET(self):
        is_page = self.path == "/"
        picture = "image/gif" if self.path.endswith(".gif") else "application/octet-stream"
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if is_page else picture)
        self.end_headers()
        self.wfile.write(self.server.page if is_page else PIXEL + self.path.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def saved():
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site) as server,
        playwright.sync_playwright() as driver,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        tab = browser.new_page()

        def save(body, encoding="utf-8"):
            server.page = f"\ufeff{page(f'<article>{body}</article>')}".encode(encoding)
            tab.goto(f"http://127.0.0.1:{server.server_port}/")
            archive = tab.context.new_cdp_session(tab).send("Page.captureSnapshot")["data"]
            return smallprint.extract(archive.encode(), scope="//article")

        yield save
        browser.close()
        server.shutdown()


def test_a_price_stays_in_its_sentence(saved):
    result = saved(
        "<x-price><span slot=p>£8 a month</span></x-price><script>"
        "document.querySelector('x-price').attachShadow({mode: 'open'}).innerHTML ="
        "'<p>The plan costs <slot name=p></slot> for the first year.</p>'</script>"
    )
    assert result.text == "The plan costs £8 a month for the first year."


def test_each_picture_is_the_one_that_the_browser_showed(saved):
    size = "width=300 height=200"
    result = saved(
        f"<picture><source srcset='a/one.gif 1x, a/two.gif 3x'><img src=old.gif {size} alt=A>"
        f"</picture><img src=/untyped {size} alt=B>"
    )
    pictures = [node for node in walk(result.document.blocks) if isinstance(node, Media)]
    assert [(picture.media_type, picture.data) for picture in pictures] == [
        ("image/gif", PIXEL + b"/a/one.gif"),
        ("image/gif", PIXEL + b"/untyped"),
    ]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_utf16_page_is_read_past_its_line_ends(saved, encoding):
    result = saved("<p>Café</p>\n<pre>港口\n开放</pre>\n<p>End</p>", encoding)
    assert result.text == "Café\n\n港口\n开放\n\nEnd"
    assert codes(result) == []


def test_characters_that_the_browser_saves_alike_are_not_guessed(saved):
    result = saved("<p>上船，不退款</p>", "utf-16-le")
    assert result.text == "\ufffd船，\ufffd退款"
    assert "damaged 2 character(s)" in result.review[0].message
