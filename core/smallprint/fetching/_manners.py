"""What sites have asked of an unattended program, in `robots.txt` and in `Retry-After`."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from email.utils import mktime_tz, parsedate_tz

from ada_url import URL
from protego import Protego

from smallprint.base import InputError

ROBOT_NAME = "smallprint"
_ROBOTS_BYTES = 512_000  # RFC 9309 asks that at least so much be read.
_ROBOTS_SECONDS = 3600  # An MCP server runs for days, and should notice new rules.


class Manners:
    """Outlives a page, so that what a host asked for also holds for its next page."""

    def __init__(self) -> None:
        self._robots: dict[str, tuple[Protego, float]] = {}
        self._last_page: dict[str, float] = {}
        self._paused_until: dict[str, float] = {}

    async def obey_robots(
        self, url: str, read: Callable[[str], Awaitable[bytes]], deadline: float
    ) -> None:
        """Raise `InputError` if `robots.txt` disallows the page, and wait for its `Crawl-delay`."""
        origin = URL(url).origin
        rules, expiry = self._robots.get(origin, (None, 0.0))
        if rules is None or expiry < time.monotonic():
            data = await read(f"{origin}/robots.txt")
            rules = Protego.parse(data[:_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
            self._robots[origin] = rules, time.monotonic() + _ROBOTS_SECONDS
        if not rules.can_fetch(url, ROBOT_NAME):
            raise InputError("the site's robots.txt disallows it")
        if origin in self._last_page:
            delay = rules.crawl_delay(ROBOT_NAME) or 0
            await _sleep_until(self._last_page[origin] + delay, deadline)
        self._last_page[origin] = time.monotonic()

    def pause(self, url: str, seconds: float) -> None:
        """Note that this URL's server wants no request for so long."""
        self._paused_until[URL(url).origin] = time.monotonic() + seconds

    async def wait(self, url: str, deadline: float) -> None:
        await _sleep_until(self._paused_until.get(URL(url).origin, 0), deadline)


async def _sleep_until(moment: float, deadline: float) -> None:
    """A pause that would outlast the page's deadline fails at once."""
    if (seconds := moment - time.monotonic()) <= 0:
        return
    if moment > deadline:
        raise InputError(f"the site has asked for a pause, which lasts another {seconds:,.0f} s")
    await asyncio.sleep(seconds)


def retry_after(header: str) -> float | None:
    """The seconds that a `Retry-After` header asks for, as a number or as a date."""
    try:
        date = parsedate_tz(header)
        return max(mktime_tz(date) - time.time() if date else float(int(header)), 0)
    except (ValueError, OverflowError):
        return None
