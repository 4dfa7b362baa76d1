"""Requests to Notion, repeated only when that is safe."""

import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

import attrs
import httpx2

from smallprint import SmallprintError, lazy_pattern
from smallprint_exits.notion._limits import ARRAY_ITEMS, Json

T = TypeVar("T")

_VERSION = "2026-03-11"
_RETRIES = 4
_RETRIES_WHEN_BUSY = 12
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 30
_LONGEST_RETRY_AFTER = 3600
# Conflict, rate limit and overload: nothing was stored.
_BUSY = (409, 429, 529)
_UNAVAILABLE = (400, 403, 404, 405)
_ADVICE = {
    401: "Check NOTION_TOKEN.",
    403: "The connection needs the capabilities to read and to insert content.",
    404: "Check the ID, and that the page is shared with the connection.",
}
_BLOCK_LIMIT = lazy_pattern(r"(?i)block[_ ]limit")
_ABOUT_AN_ADDRESS = lazy_pattern(r"(?i)\b(?:url|link|image|video|audio|embed)\b")


class Refused(SmallprintError):
    """A final answer: nothing was stored, and asking again would change nothing."""


class Unavailable(Refused):
    """The thing asked for is missing, of another kind, or closed to this connection."""


class AddressRefused(Unavailable):
    """One bad address fails a whole request, and Notion does not say which it is."""


@attrs.define(auto_exc=True)
class Failure(Exception):
    """A request may succeed if it is repeated."""

    message: str
    in_doubt: bool = True
    """Whether Notion may have carried it out all the same."""
    busy: bool = False
    retry_after: float | None = None
    stored_id: str | None = None
    """What it stored, if the error says."""


class Api:
    def __init__(
        self, token: str, base_url: str, timeout: float, progress: Callable[[str], None]
    ) -> None:
        self._token, self._base_url, self._progress = token, base_url, progress
        self._client = httpx2.Client(
            base_url=f"{base_url}/v1/",
            headers={"Authorization": f"Bearer {token}", "Notion-Version": _VERSION},
            timeout=timeout,
            # Plain HTTP is only for this machine, and a proxy must not see its token.
            trust_env=base_url.startswith("https:"),
        )
        self.close = self._client.close

    def read_if_allowed(self, path: str) -> Json | None:
        with suppress(Unavailable):
            return self.retry(lambda: self.send("GET", path))
        return None

    def children(self, block_id: str) -> list[Json]:
        return self.listing("GET", f"blocks/{block_id}/children", {})

    def listing(self, method: str, path: str, query: Json) -> list[Json]:
        """The results of all the pages of an answer."""
        results, query = [], query | {"page_size": ARRAY_ITEMS}
        while True:
            answer = self.retry(lambda: self.send(method, path, query))
            results += answer.get("results", [])
            if not (answer.get("has_more") and answer.get("next_cursor")):
                return results
            query["start_cursor"] = answer["next_cursor"]

    def retry(
        self, send: Callable[[], T], find: Callable[[Failure], T | None] = lambda _: None
    ) -> T:
        """Repeat `send` until it works.

        Notion has no idempotency keys. So after a failure that leaves a doubt, `find` looks for
        what the request would have stored, and if that is there it is not sent again.
        """
        failures = Counter[bool]()
        while True:
            try:
                return send()
            except Failure as error:
                failure = error
            message, seconds, earlier = failure.message, failure.retry_after, failures[failure.busy]
            failures[failure.busy] += 1
            if earlier == (_RETRIES_WHEN_BUSY if failure.busy else _RETRIES):
                raise SmallprintError(f"{message}, after {earlier + 1} attempts.")
            if seconds is None:
                seconds = min(_FIRST_PAUSE * 2**earlier, _LONGEST_PAUSE)
            if seconds > _LONGEST_RETRY_AFTER:
                raise SmallprintError(f"{message}, and asks for a wait of {seconds:,.0f} seconds.")
            self._progress(f"{message}; waiting {seconds:g} s")
            time.sleep(seconds)
            if failure.in_doubt and (found := find(failure)) is not None:
                return found

    def send(self, method: str, path: str, data: Json | None = None) -> Json:
        """One attempt. Errors are raised outside the handlers, since a cause may hold the token."""
        query, body = (data, None) if method == "GET" else (None, data)
        problem: Exception
        try:
            response = self._client.request(method, path, params=query, json=body)
        except httpx2.TimeoutException:
            problem = Failure("Notion did not answer in time")
        except httpx2.RequestError as error:
            message = self._redact(f"the connection to {self._base_url} failed ({error})")
            problem = Failure(message, in_doubt=not isinstance(error, httpx2.ConnectError))
        else:
            answer = _json_object(response)
            if not response.is_success:
                problem = self._explain(response, answer or {})
            elif answer is None:
                problem = Failure(f"the answer from {self._base_url} is not a JSON object")
            else:
                return answer
        raise problem

    def _explain(self, response: httpx2.Response, answer: Json) -> Exception:
        status, reason = response.status_code, str(answer.get("message", response.reason_phrase))
        message, busy = self._redact(f"Notion answered {status} ({reason})"), status in _BUSY
        if status in (400, 403) and _BLOCK_LIMIT.search(response.text):
            return Refused(
                f"{message}. The workspace has reached its plan's block limit,"
                " and deleting blocks does not restore it."
            )
        if status == 400 and _ABOUT_AN_ADDRESS.search(reason):
            return AddressRefused(f"{message}.")
        if (status < 500 and status != 408 and not busy) or "api_request_blocked" in response.text:
            kind = Unavailable if status in _UNAVAILABLE else Refused
            return kind(f"{message}. {_ADVICE.get(status, '')}".strip())
        details, wait = answer.get("additional_data"), response.headers.get("Retry-After", "")
        stored_id = details.get("committed_resource_id") if isinstance(details, dict) else None
        return Failure(message, not busy, busy, _seconds(wait), stored_id)

    def _redact(self, message: str) -> str:
        return message.replace(self._token, "[token]")


def _json_object(response: httpx2.Response) -> Json | None:
    with suppress(ValueError):
        return answer if isinstance(answer := response.json(), dict) else None
    return None


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0, math.ceil(parsedate_to_datetime(retry_after).timestamp() - time.time()))
    return None
