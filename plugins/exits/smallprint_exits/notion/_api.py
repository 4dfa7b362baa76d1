"""Requests to Notion, repeated only when that is safe. Importing this needs the `notion` extra."""

from __future__ import annotations

import logging
import math
import re
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from itertools import count
from typing import TypeVar

import attrs
import httpx
from notion_client import Client
from notion_client.errors import HTTPResponseError, RequestTimeoutError
from notion_client.helpers import collect_paginated_api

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
_BLOCK_LIMIT = lazy_pattern(r"block[_ ]limit", re.IGNORECASE)
_ABOUT_AN_ADDRESS = lazy_pattern(r"\b(?:url|link|image|video|audio|embed)\b", re.IGNORECASE)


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
        self._token = token
        self._base_url = base_url
        self._progress = progress
        # The client's own logger would print the server's words unchecked.
        silent = logging.Logger(__name__)
        silent.disabled = True
        self._client = Client(
            # Plain HTTP is only for this machine, and a proxy must not see its token.
            client=httpx.Client(trust_env=base_url.startswith("https:")),
            auth=token,
            base_url=base_url,
            timeout_ms=math.ceil(timeout * 1000),
            notion_version=_VERSION,
            logger=silent,
            retry=False,
        )

    def close(self) -> None:
        self._client.close()

    def read(self, path: str, *, query: Json | None = None, body: Json | None = None) -> Json:
        method = "GET" if body is None else "POST"
        return self.retry(lambda: self.send(method, path, body, query))

    def read_if_allowed(self, path: str) -> Json | None:
        try:
            return self.read(path)
        except Unavailable:
            return None

    def children(self, block_id: str) -> list[Json]:
        path = f"blocks/{block_id}/children"
        return _all_results(lambda window: self.read(path, query=window))

    def query(self, data_source_id: str, condition: Json) -> list[Json]:
        path = f"data_sources/{data_source_id}/query"
        return _all_results(lambda window: self.read(path, body={"filter": condition, **window}))

    def retry(
        self, send: Callable[[], T], find: Callable[[Failure], T | None] = lambda _: None
    ) -> T:
        """Repeat `send` until it works.

        Notion has no idempotency keys. So after a failure that leaves a doubt, `find` looks for
        what the request would have stored, and if that is there it is not sent again.
        """
        attempts = {True: count(), False: count()}
        while True:
            try:
                return send()
            except Failure as error:
                failure = error
            attempt = next(attempts[failure.busy])
            if attempt == (_RETRIES_WHEN_BUSY if failure.busy else _RETRIES):
                raise SmallprintError(f"{failure.message}, after {attempt + 1} attempts.")
            self._pause(failure, attempt)
            if failure.in_doubt and (found := find(failure)) is not None:
                return found

    def send(
        self, method: str, path: str, body: Json | None = None, query: Json | None = None
    ) -> Json:
        """One attempt. Errors are raised outside the handlers, since a cause may hold the token."""
        problem: Exception
        try:
            answer = self._client.request(path, method, query, body)
        except HTTPResponseError as error:
            problem = self._explain(error)
        except RequestTimeoutError:
            problem = Failure("Notion did not answer in time")
        except httpx.RequestError as error:
            message = self._redact(f"the connection to {self._base_url} failed ({error})")
            problem = Failure(message, in_doubt=not isinstance(error, httpx.ConnectError))
        except ValueError:
            problem = Failure(f"the answer from {self._base_url} is not JSON")
        else:
            if isinstance(answer, dict):
                return answer
            problem = Failure(f"the answer from {self._base_url} is not an object")
        raise problem

    def _explain(self, error: HTTPResponseError) -> Exception:
        status = error.status
        message = self._redact(f"Notion answered {status} ({error})")
        busy = status in _BUSY
        if status in (400, 403) and _BLOCK_LIMIT.search(error.body):
            return Refused(
                f"{message}. The workspace has reached its plan's block limit,"
                " and deleting blocks does not restore it."
            )
        if status == 400 and _ABOUT_AN_ADDRESS.search(str(error)):
            return AddressRefused(f"{message}.")
        if (status < 500 and status != 408 and not busy) or "api_request_blocked" in error.body:
            kind = Unavailable if status in _UNAVAILABLE else Refused
            return kind(f"{message}. {_ADVICE.get(status, '')}".strip())
        details = error.additional_data if isinstance(error.additional_data, dict) else {}
        return Failure(
            message,
            in_doubt=not busy,
            busy=busy,
            retry_after=_seconds(error.headers.get("Retry-After", "")),
            stored_id=details.get("committed_resource_id"),
        )

    def _pause(self, failure: Failure, attempt: int) -> None:
        seconds = failure.retry_after
        if seconds is None:
            seconds = min(_FIRST_PAUSE * 2**attempt, _LONGEST_PAUSE)
        if seconds > _LONGEST_RETRY_AFTER:
            raise SmallprintError(
                f"{failure.message}, and asks for a wait of {seconds:,.0f} seconds."
            )
        self._progress(f"{failure.message}; waiting {seconds:g} s")
        time.sleep(seconds)

    def _redact(self, message: str) -> str:
        return message.replace(self._token, "[token]")


def _all_results(fetch: Callable[[Json], Json]) -> list[Json]:
    def one_page(start_cursor: str | None) -> Json:
        cursor = {"start_cursor": start_cursor} if start_cursor else {}
        return {"results": []} | fetch({"page_size": ARRAY_ITEMS, **cursor})

    return collect_paginated_api(one_page)


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0, math.ceil(parsedate_to_datetime(retry_after).timestamp() - time.time()))
    return None
