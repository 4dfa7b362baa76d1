"""Runs a page's scripts in Chromium, and reads the document that they made.

The browser cannot reach the network. Each request is paused and answered by our own client, so the
guard and the limits hold for it too. Playwright's routes would miss a redirect's second request,
so this uses the DevTools protocol.
"""

import asyncio
import os
import shutil
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserType, CDPSession, Error, Page, async_playwright

from smallprint.base import ConfigError, InputError, LimitError
from smallprint.fetching._archive import Part
from smallprint.fetching._client import USER_AGENT, Answer, Client, Kind, check_status

_SETTING = "SMALLPRINT_CHROMIUM"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLAGS = (
    # No name or IP address resolves, which also stops WebSockets and prefetching.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    # WebRTC and QUIC would send UDP without asking the resolver.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    # A picture that failed could make a script remove it, so none is asked for.
    "--blink-settings=imagesEnabled=false",
)
_WITHOUT_WEBRTC = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection"
_KINDS: dict[str, Kind] = {"Document": "page", "Stylesheet": "sheet"}
# If one of these fails, content may be missing. `Other` is a worker's script or the site's icon.
_MAKES_CONTENT = ("Script", "XHR", "Fetch")
_ALLOWED = (*_KINDS, *_MAKES_CONTENT, "Preflight", "Other")
# Our client chooses its own compression, and hands the browser a plain body.
_TRANSPORT_HEADERS = ("accept-encoding", "content-encoding", "content-length", "transfer-encoding")
_POLL_SECONDS = 0.1
_QUIET_SECONDS = 1  # With no request and no change in its text for so long, a page is finished.
_QUIET_SECONDS_IF_BARE = 3  # A page with next to no text is probably waiting for a timer.
_BARE_CHARACTERS = 100
_LONGEST_SETTLING = 15  # seconds; a page with a ticker is never quiet
_SERIALISER = Path(__file__).with_name("serialise.js")


async def render(client: Client, first: Answer, missing: list[tuple[str, str]]) -> Part:
    """The document, once it has settled. The scripts and data that failed join `missing`."""
    async with async_playwright() as playwright:
        browser = await _launch(playwright.chromium)
        try:
            async with client.in_time():
                return await _Visit(client, first, missing).run(browser)
        except Error as error:
            raise InputError(f"Chromium failed: {error.message.splitlines()[0]}") from None
        finally:
            await browser.close()


async def _launch(chromium: BrowserType) -> Browser:
    named = os.environ.get(_SETTING)
    places = (named,) if named else (*_PROGRAMS, chromium.executable_path)
    if not (program := next(filter(None, map(shutil.which, places)), None)):
        raise ConfigError(
            f"--render needs Chromium, and {f'{named} is no program' if named else 'found none'}."
            " Install Chromium or Chrome, or run `python -m playwright install chromium`."
            f" {_SETTING} can name one that is not on the PATH"
        )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    try:
        return await chromium.launch(
            executable_path=program,
            args=_FLAGS,
            chromium_sandbox=not is_root,
        )
    except Error as error:
        is_sandbox = "sandboxing failed" in error.message
        cause = "this system gives it no sandbox" if is_sandbox else error.message.splitlines()[0]
        raise ConfigError(f"{program} did not start: {cause}") from None


class _Visit:
    def __init__(self, client: Client, first: Answer, missing: list[tuple[str, str]]) -> None:
        self._client, self._first, self._missing = client, first, missing
        self._main_frame: str | None = None
        self._redirects = 0
        self._failure: Exception | None = None
        self._pending: dict[asyncio.Task[None], dict[str, Any]] = {}
        self._last_change = time.monotonic()

    async def run(self, browser: Browser) -> Part:
        context = await browser.new_context(
            user_agent=USER_AGENT, accept_downloads=False, service_workers="block"
        )
        await context.add_init_script(_WITHOUT_WEBRTC)
        page = await context.new_page()
        # The browser's own session sees the requests of every frame and worker.
        session = await browser.new_browser_cdp_session()
        session.on("Fetch.requestPaused", lambda event: self._start(session, event))
        await session.send("Fetch.enable")
        try:
            await page.goto(self._first.url, wait_until="commit", timeout=0)
            await self._settle(page)
            if self._failure:
                raise self._failure
            html = str(await page.evaluate(_SERIALISER.read_text("utf-8")))
            self._missing += (
                (event["request"]["url"], "it was still loading")
                for event in self._pending.values()
                if event["resourceType"] in _MAKES_CONTENT
            )
        finally:
            for task in self._pending:
                task.cancel()
        if not page.url.startswith(("http://", "https://")):
            raise InputError("its scripts lead to an address that is not http or https")
        return Part(page.url, "text/html", "utf-8", html.encode("utf-8", "replace"), page.url)

    async def _settle(self, page: Page) -> None:
        end = time.monotonic() + min(_LONGEST_SETTLING, self._client.seconds_left / 2)
        size = 0
        while time.monotonic() < end and not self._failure:
            await asyncio.sleep(_POLL_SECONDS)
            earlier = size
            with suppress(Error):  # The page may be on its way to another.
                size = await page.evaluate("document.body?.innerText.length ?? 0")
            if self._pending or size != earlier:
                self._last_change = time.monotonic()
            quiet = _QUIET_SECONDS_IF_BARE if size < _BARE_CHARACTERS else _QUIET_SECONDS
            if time.monotonic() - self._last_change > quiet:
                return

    def _start(self, session: CDPSession, event: dict[str, Any]) -> None:
        self._last_change = time.monotonic()
        task = asyncio.create_task(self._reply(session, event))
        self._pending[task] = event
        task.add_done_callback(self._pending.pop)

    async def _reply(self, session: CDPSession, event: dict[str, Any]) -> None:
        answer, reply = None, {"requestId": event["requestId"]}
        try:
            answer = await self._answer(event)
            if answer and answer.location is None:
                check_status(answer.response)
        except (InputError, LimitError) as error:
            if event["resourceType"] == "Document":
                self._failure = error
            elif event["resourceType"] in _MAKES_CONTENT:
                self._missing.append((event["request"]["url"], str(error)))
        with suppress(Error):  # The page may have dropped the request meanwhile.
            if answer:
                await session.send("Fetch.fulfillRequest", reply | _fulfilment(answer))
            else:
                await session.send("Fetch.failRequest", reply | {"errorReason": "Aborted"})

    async def _answer(self, event: dict[str, Any]) -> Answer | None:
        """`None` for what the snapshot has no use for, such as a frame, a font or a video."""
        kind, request = event["resourceType"], event["request"]
        if kind == "Document" and self._main_frame is None:
            self._main_frame = event["frameId"]
            return self._first
        if kind == "Document" and event["frameId"] == self._main_frame:
            self._redirects += 1
            self._client.limits.check("fetch_redirects", self._redirects)
        elif kind == "Document" or kind not in _ALLOWED:
            return None
        else:
            self._client.count_resource()
        headers = {name.lower(): value for name, value in request["headers"].items()}
        body = (b64decode(entry.get("bytes", "")) for entry in request.get("postDataEntries", ()))
        return await self._client.send(
            request["url"],
            _KINDS.get(kind, "other"),
            request["method"],
            {name: value for name, value in headers.items() if name not in _TRANSPORT_HEADERS},
            b"".join(body) or None,
        )


def _fulfilment(answer: Answer) -> dict[str, Any]:
    return {
        "responseCode": answer.response.status_code,
        "responsePhrase": answer.response.reason_phrase or "Unknown",
        "responseHeaders": [
            {"name": name, "value": value}
            for name, value in answer.response.headers.multi_items()
            if name not in _TRANSPORT_HEADERS
        ],
        "body": b64encode(answer.body).decode(),
    }
