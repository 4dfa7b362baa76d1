"""Creates a page and carries out a plan, so that each block is stored exactly once."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import attrs

from smallprint import SmallprintError
from smallprint_exits.notion._api import Api, Failure, Refused, is_unavailable
from smallprint_exits.notion._limits import Json
from smallprint_exits.notion._parent import Parent, possible_parents
from smallprint_exits.notion._plan import PAGE, Step
from smallprint_exits.notion._record import Record, RecordFile
from smallprint_exits.notion._stored import same_block


class _Diverged(SmallprintError):
    """The page no longer holds what was sent to it."""


@attrs.define
class Upload:
    api: Api
    file: RecordFile
    record: Record
    progress: Callable[[str], None]
    _stored: set[str] = attrs.field(factory=set, init=False)
    """The IDs of the first-tier blocks that this run has accounted for."""
    _resent: list[Step] = attrs.field(factory=list, init=False)

    def run(self, parent_id: str, title: str, steps: list[Step]) -> str:
        """Returns the page's address."""
        resuming = PAGE in self.record.ids and self._page_exists()
        if resuming:
            self.progress(f"continuing the interrupted upload to {self.record.url}")
        else:
            self._create_page(parent_id, title)
            self.progress(f"created {self.record.url}")
        try:
            self._append_all(steps, resuming)
        except SmallprintError as error:
            advice = "Run the same command to continue it, or add --restart to begin a new page."
            if isinstance(error, _Diverged) or not self.file.writable:
                advice = "Delete it, and run the command with --restart to begin a new page."
            raise SmallprintError(f"{error} {self.record.url} is incomplete. {advice}") from None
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
            except Refused as refusal:
                if not is_unavailable(refusal):
                    raise
                refusals.append(refusal)
                self.record = Record()
                self.file.discard()
            else:
                url = page.get("url") or f"https://www.notion.so/{page['id'].replace('-', '')}"
                self.record = Record(url=url, ids={PAGE: page["id"]})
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
        earlier = self.record.namesakes
        if earlier is None or (pages := parent.pages_titled(self.api, title)) is None:
            self.file.discard()
            raise SmallprintError(
                "Notion may have created the page, but does not let this connection look."
                " Delete any empty page with its title, and run the command again."
            )
        new = (page for page in pages if page["id"] not in earlier)
        return next((page for page in new if not self.api.children(page["id"])), None)

    def _append_all(self, steps: list[Step], resuming: bool) -> None:
        record, first = self.record, self.record.steps_done
        total, sent = sum(step.count for step in steps), sum(step.count for step in steps[:first])
        for number, step in enumerate(steps[first:], first):
            ids = self._append(step, in_doubt=resuming and number == first)
            self._stored.update(ids)
            record.ids |= {name: ids[position] for position, name in step.opens.items()}
            record.steps_done = number + 1
            self.file.save(record)
            sent += step.count
            self.progress(f"sent {sent:,} of {total:,} blocks")
        for step in self._resent:
            self._remove_late_copies(step)

    def _append(self, step: Step, *, in_doubt: bool) -> list[str]:
        """Returns the IDs of the step's blocks."""
        ids: list[str] = []

        def find(_: Failure | None = None) -> list[str] | None:
            ids[:] = self._already_stored(step)
            if len(ids) == len(step.blocks):
                return ids
            if not self._resent or self._resent[-1] is not step:
                self._resent.append(step)
            return None

        def send() -> list[str]:
            missing = step.blocks[len(ids) :]
            path = f"blocks/{self.record.ids[step.target]}/children"
            made = self.api.send("PATCH", path, {"children": missing}).get("results", [])
            if len(made) < len(missing):
                raise Failure("Notion's answer does not name the new blocks", in_doubt=True)
            return ids + [block["id"] for block in made[-len(missing) :]]

        return (in_doubt and find()) or self.api.retry(send, find)

    def _already_stored(self, step: Step) -> list[str]:
        listed = self.api.children(self.record.ids[step.target])
        found = listed[step.offset : step.offset + len(step.blocks)]
        if len(listed) < step.offset or not all(map(same_block, step.blocks, found)):
            raise _Diverged("the page was edited before its upload ended.")
        return [block["id"] for block in found]

    def _remove_late_copies(self, step: Step) -> None:
        """A request that seemed lost may still have been carried out after we looked for it."""
        for block in self.api.children(self.record.ids[step.target])[step.offset :]:
            if block["id"] not in self._stored and any(same_block(b, block) for b in step.blocks):
                try:
                    self.api.retry(partial(self.api.send, "DELETE", f"blocks/{block['id']}"))
                except Refused as refusal:
                    self.progress(f"warning: cannot remove a block that arrived twice: {refusal}")
