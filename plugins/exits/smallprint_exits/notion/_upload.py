"""An upload from the page's creation to the removal of what arrived twice."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import attrs

from smallprint import SmallprintError
from smallprint_exits.notion._api import Api, Failure, Refused, Unavailable
from smallprint_exits.notion._append import Appender, Diverged
from smallprint_exits.notion._limits import Json
from smallprint_exits.notion._parent import Parent, possible_parents
from smallprint_exits.notion._plan import PAGE, Step
from smallprint_exits.notion._record import Record, RecordFile


@attrs.define
class Upload:
    api: Api
    file: RecordFile
    record: Record
    progress: Callable[[str], None]

    def run(self, parent_id: str, title: str, steps: list[Step]) -> str:
        """Returns the page's address."""
        resuming = PAGE in self.record.ids and self._page_exists()
        if resuming:
            self.progress(f"continuing the interrupted upload to {self.record.url}")
        else:
            self._create_page(parent_id, title)
            self.progress(f"created {self.record.url}")
        appender = Appender(self.api, steps, self.record, partial(self.file.save, self.record))
        try:
            self._append_all(appender, resuming)
            self._remove_copies(lambda: [*appender.late_copies(), *self._twins(parent_id, title)])
        except SmallprintError as error:
            advice = "Run the same command to continue it, or add --restart to begin a new page."
            if isinstance(error, Diverged) or not self.file.writable:
                advice = "Delete it, and run the command with --restart to begin a new page."
            raise SmallprintError(f"{error} {self.record.url} is incomplete. {advice}") from None
        self._report_addresses()
        self.file.discard()
        return self.record.url

    def _page_exists(self) -> bool:
        page_id = self.record.ids[PAGE]
        if (page := self.api.read_if_allowed(f"pages/{page_id}")) is not None:
            exists = not (page.get("in_trash") or page.get("archived"))
        else:
            exists = self.api.read_if_allowed(f"blocks/{page_id}/children") is not None
        if not exists:
            self.progress(f"the unfinished {self.record.url} is deleted or closed; starting again")
            self.record = Record()
        return exists

    def _create_page(self, parent_id: str, title: str) -> None:
        refusals = []
        for parent in possible_parents(self.api, parent_id):
            try:
                page = self._create_under(parent, title)
            except Unavailable as refusal:
                refusals.append(refusal)
                self.record = Record()
                self.file.discard()
            else:
                url = page.get("url") or f"https://www.notion.so/{page['id'].replace('-', '')}"
                self.record.url, self.record.ids = url, {PAGE: page["id"]}
                self.file.save(self.record)
                return
        raise SmallprintError(f"cannot create a page under {parent_id}: {refusals[0]}")

    def _create_under(self, parent: Parent, title: str) -> Json:
        """The page starts empty, so that whether it exists is the only thing left to doubt."""
        if self.record.namesakes is not None:
            if page := self._find_page(parent, title):
                return page
        elif (namesakes := parent.pages_titled(self.api, title)) is not None:
            self.record.namesakes = [page["id"] for page in namesakes]
            self.file.save(self.record)
        send = partial(self.api.send, "POST", "pages", parent.new_page(title))
        return self.api.retry(send, partial(self._find_page, parent, title))

    def _find_page(self, parent: Parent, title: str, failure: Failure | None = None) -> Json | None:
        if failure and failure.stored_id:
            return {"id": failure.stored_id}
        if self.record.namesakes is None or (pages := parent.pages_titled(self.api, title)) is None:
            self.file.discard()
            raise SmallprintError(
                "Notion may have created the page, but does not let this connection look."
                " Delete any empty page with its title, and run the command again."
            )
        if page := next(self._new_and_empty(pages), None):
            return page
        self.record.page_resent = True
        self.file.save(self.record)
        return None

    def _new_and_empty(self, pages: list[Json]) -> Iterator[Json]:
        known = {*(self.record.namesakes or ()), self.record.ids.get(PAGE)}
        return (p for p in pages if p["id"] not in known and not self.api.children(p["id"]))

    def _twins(self, parent_id: str, title: str) -> Iterator[str]:
        """The pages made by requests that seemed lost."""
        if self.record.page_resent:
            for parent in possible_parents(self.api, parent_id):
                pages = parent.pages_titled(self.api, title) or []
                yield from (page["id"] for page in self._new_and_empty(pages))

    def _append_all(self, appender: Appender, resuming: bool) -> None:
        record, steps, first = self.record, appender.steps, self.record.steps_done
        total, sent = sum(step.count for step in steps), sum(step.count for step in steps[:first])
        for number, step in enumerate(steps[first:], first):
            ids = appender.append(step, in_doubt=resuming and number == first)
            record.stored.setdefault(step.target, []).extend(ids)
            record.ids |= {name: ids[position] for position, name in step.opens.items()}
            record.steps_done = number + 1
            self.file.save(record)
            sent += step.count
            self.progress(f"sent {sent:,} of {total:,} blocks")

    def _remove_copies(self, find_copies: Callable[[], list[str]]) -> None:
        """Looks again after each round, since more may have arrived meanwhile."""
        refusals: dict[str, Refused | None] = {}
        while new := [id for id in find_copies() if id not in refusals]:
            for id in new:
                refusals[id] = self._delete(id)
        # A repeated deletion is refused too, so only what is still there counts.
        if any(refusals.values()) and (left := find_copies()):
            reason = next(filter(None, refusals.values()))
            self.progress(
                f"warning: cannot remove {len(left)} block(s) that arrived twice: {reason}"
            )

    def _delete(self, block_id: str) -> Refused | None:
        try:
            self.api.retry(partial(self.api.send, "DELETE", f"blocks/{block_id}"))
        except Refused as refusal:
            return refusal
        return None

    def _report_addresses(self) -> None:
        for address in self.record.refused:
            self.progress(f"warning: Notion refused the {address}, so it was sent as text")
        for group in self.record.suspected.values():
            listed = ", ".join(group)
            self.progress(f"warning: Notion refused one or more of these, sent as text: {listed}")
