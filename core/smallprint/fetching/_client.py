"""Makes every request for one page, within that page's limits and its guard."""

import asyncio
import socket
import ssl
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from http.client import responses
from typing import Any, Literal
from urllib.parse import unquote
from urllib.request import getproxies

import attrs

# Unlike httpx, httpx2 decompresses in bounded pieces, so a bomb stops at the limit.
import httpx2
from ada_url import URL

from smallprint.base import (
    ConfigError,
    InputError,
    LimitError,
    Limits,
    __version__,
    lazy_pattern,
    parse_address,
)
from smallprint.fetching._archive import Part, stored_size
from smallprint.fetching._guard import Guard
from smallprint.fetching._manners import ROBOT_NAME, Manners, retry_after
from smallprint.sources import HTML_TYPES

USER_AGENT = f"{ROBOT_NAME}/{__version__}"

Kind = Literal["page", "sheet", "picture", "other"]
_ACCEPT = {
    "page": "text/html,application/xhtml+xml,*/*;q=0.8",
    "sheet": "text/css,*/*;q=0.1",
    "picture": "image/webp,image/*,*/*;q=0.8",
    "other": "*/*",
}
_BUSY = (429, 503)
_MOST_RETRIES = 2  # A server that is still busy after that is unlikely to recover in time.
_AT_ONCE = 6  # A browser opens so many connections to one host.
_LONGEST_CAUSE = 200  # The library's message may quote whatever the server sent.
_MEDIA_TYPE = lazy_pattern(r"[a-z]{1,20}/[a-z\d.+-]{1,100}")


@attrs.frozen
class Answer:
    url: str
    response: httpx2.Response
    """Only its status and its headers are read."""
    body: bytes

    @property
    def location(self) -> str | None:
        response = self.response
        return response.headers["location"] if response.has_redirect_location else None

    def as_part(self, address: str) -> Part:
        response = self.response
        return Part(address, _media_type(response), response.charset_encoding, self.body, self.url)


class Client:
    """Its cookies last for one page. With no guard any address is allowed."""

    def __init__(self, url: str, limits: Limits, guard: Guard | None, manners: Manners | None):
        self.limits, self._guard, self._manners = limits, guard, manners
        self._deadline = time.monotonic() + limits.fetch_seconds
        self._bytes = self._resources = 0
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._checked: set[tuple[str, int]] = set()
        self._sheets: dict[str, Answer] = {}
        typed = URL(url)
        # A password in the URL goes to that origin alone, wherever the page leads.
        user = unquote(typed.username), unquote(typed.password)
        self._users = {typed.origin: user} if any(user) else {}
        try:
            self._http = httpx2.AsyncClient(timeout=None)
        except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
            raise ConfigError(
                "the proxy or certificate settings (HTTPS_PROXY, SSL_CERT_FILE and their like)"
                f" cannot be used: {getattr(error, 'strerror', None) or type(error).__name__}"
            ) from None

    async def aclose(self) -> None:
        await self._http.aclose()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.seconds_left):
                yield
        except TimeoutError:
            seconds = self.limits.fetch_seconds
            raise LimitError(f"the page took over {seconds} s (limits.fetch_seconds)") from None

    def count_resource(self) -> None:
        self._resources += 1
        self.limits.check("fetch_resources", self._resources)

    async def get(self, url: str, kind: Kind, headers: Mapping[str, str] | None = None) -> Answer:
        """The answer at the end of any redirects. Raises `InputError` or `LimitError`."""
        redirects = 0
        while True:
            answer = await self.send(url, kind, headers=headers)
            if answer.location is None:
                return answer
            redirects += 1
            self.limits.check("fetch_redirects", redirects)
            url = parse_address(answer.location, url) or ""

    def has_sheet(self, url: str) -> bool:
        return url in self._sheets

    async def send(
        self,
        url: str,
        kind: Kind,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
    ) -> Answer:
        """One request. Unless its kind is `other`, an error status or a wrong type raises."""
        if not url.startswith(("http://", "https://")):
            raise InputError("it leads to an address that is not http or https")
        if kind == "sheet" and url in self._sheets:
            return self._sheets[url]
        manners = self._manners
        if manners and kind == "page":
            await manners.obey_robots(url, self._read_robots, self._deadline)
        for _ in range(1 + _MOST_RETRIES):
            if manners:
                await manners.wait(url, self._deadline)
            async with self.in_time(), _explained():
                answer = await self._exchange(url, kind, method, headers or {}, content)
            if not manners or (pause := _pause(answer.response)) is None:
                break
            manners.pause(url, pause)
            if pause > self.seconds_left:
                break
        if kind != "other" and answer.location is None:
            check_status(answer.response)
        if kind == "sheet":
            self._sheets[url] = answer
        return answer

    async def _read_robots(self, url: str) -> bytes:
        """By RFC 9309, a missing file allows everything and a server's error allows nothing."""
        answer = await self.get(url, "other")
        if (status := answer.response.status_code) >= 500 or status in _BUSY:
            raise InputError(f"the site's robots.txt cannot be read: {_describe(answer.response)}")
        return answer.body if answer.response.is_success else b""

    async def _exchange(
        self, url: str, kind: Kind, method: str, headers: Mapping[str, str], content: bytes | None
    ) -> Answer:
        target = URL(url)
        target.username = target.password = ""
        request = self._http.build_request(
            method,
            target.href,
            headers={"accept": _ACCEPT[kind], **headers, "user-agent": USER_AGENT},
            content=content,
        )
        async with self._slots:
            if self._guard:
                await self._watch(request, self._guard)
            user = self._users.get(target.origin)
            response = await self._http.send(request, auth=user, stream=True)
            try:
                if response.is_success:
                    _check_type(_media_type(response), kind)
                is_wanted = response.is_success or kind == "other"
                body = await self._read(response) if is_wanted else b""
                return Answer(target.href, response, body)
            finally:
                await response.aclose()

    async def _watch(self, request: httpx2.Request, guard: Guard) -> None:
        """Check the name's addresses now, which is all that can be done behind a proxy.

        A name may resolve differently a moment later, so a direct connection is checked again as
        it opens, before anything is sent.
        """
        host, port = destination = host_and_port(str(request.url))
        if destination not in self._checked:
            loop = asyncio.get_running_loop()
            for *_, address in await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM):
                guard.check(str(address[0]), port)
            self._checked.add(destination)
        is_direct = True

        async def trace(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event.endswith("connect_tcp.started"):
                is_direct = (details["host"], details["port"]) == destination
            elif event.endswith("connect_tcp.complete") and is_direct:
                stream = details["return_value"]
                try:
                    guard.check(*stream.get_extra_info("server_addr")[:2])
                except InputError:
                    await stream.aclose()
                    raise

        request.extensions["trace"] = trace

    async def _read(self, response: httpx2.Response) -> bytes:
        """The page and its resources share one limit, since they are read again as one file."""
        body = bytearray()
        try:
            async for piece in response.aiter_bytes():
                body += piece
                self._bytes += len(piece)
                self.limits.check("input_bytes", stored_size(self._bytes))
        except BaseException:
            self._bytes -= len(body)
            raise
        return bytes(body)


def host_and_port(url: str) -> tuple[str, int]:
    parsed = URL(url)
    default = 443 if parsed.protocol == "https:" else 80
    return parsed.hostname.strip("[]"), int(parsed.port or default)


def check_status(response: httpx2.Response) -> None:
    # We ask for no range, so a 206 is a page with a part missing.
    if not response.is_success or response.status_code == 206:
        raise InputError(_describe(response))


def _describe(response: httpx2.Response) -> str:
    """The server's own wording of the status is untrusted, so the standard one is given."""
    status = f"{response.status_code} {responses.get(response.status_code, '')}".strip()
    if (pause := _pause(response)) is not None:
        return f"the server answered {status}, and asks for a pause of {pause:,.0f} s"
    return f"the server answered {status}"


def _pause(response: httpx2.Response) -> float | None:
    is_busy = response.status_code in _BUSY
    return retry_after(response.headers.get("retry-after", "")) if is_busy else None


def _media_type(response: httpx2.Response) -> str:
    found = _MEDIA_TYPE.match(response.headers.get("content-type", "").lower())
    return found[0] if found else ""


def _check_type(media_type: str, kind: Kind) -> None:
    """What comes with no type is judged by its content later."""
    if media_type and kind == "page" and media_type not in HTML_TYPES:
        raise InputError(f"it is {media_type}, not a web page")
    if media_type and kind == "sheet" and media_type != "text/css":
        raise InputError(f"it is {media_type}, not a style sheet")


@asynccontextmanager
async def _explained() -> AsyncIterator[None]:
    """Turns the network's errors into ours."""
    try:
        yield
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        root: BaseException = error
        while deeper := root.__cause__ or root.__context__:
            root = deeper.exceptions[0] if isinstance(deeper, ExceptionGroup) else deeper
        has_proxy = not {"http", "https", "all"}.isdisjoint(getproxies())
        raise InputError(_cause(error, root) + "; a proxy is configured" * has_proxy) from None


def _cause(error: Exception, root: BaseException) -> str:
    if isinstance(root, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({root.verify_message});"
            " SSL_CERT_FILE can name an authority of your own"
        )
    if isinstance(root, socket.gaierror):
        return f"the host's name cannot be looked up ({root.strerror})"
    if isinstance(root, ConnectionRefusedError):
        return "the connection was refused"
    if isinstance(error, httpx2.DecodingError):
        return "its compressed data is cut short or damaged"
    party = "proxy" if isinstance(error, httpx2.ProxyError) else "connection"
    detail = str(error) or str(root) or type(root).__name__
    return f"the {party} failed: {detail[:_LONGEST_CAUSE]}"
