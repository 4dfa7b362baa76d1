"""Carries out a plan's steps, so that each block is stored exactly once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import attrs

from smallprint import SmallprintError
from smallprint_exits.notion._api import AddressRefused, Api, Failure, Refused
from smallprint_exits.notion._as_text import addresses, as_text
from smallprint_exits.notion._contents import is_same, looks_same
from smallprint_exits.notion._limits import Json
from smallprint_exits.notion._page import NewPage
from smallprint_exits.notion._plan import PAGE, Step
from smallprint_exits.notion._record import Record, RecordFile

# Each guess at which of a block's addresses is refused costs a request.
_GUESSES = 24
_EDITED = "the page was edited before its upload ended."


@attrs.define
class Upload:
    api: Api
    file: RecordFile
    steps: list[Step]
    progress: Callable[[str], None]

    def run(self, parent_id: str, title: str) -> str:
        """Returns the page's address."""
        file, page = self.file, NewPage(self.api, self.file, parent_id, title)
        if PAGE in file.record.ids and not page.exists():
            self.progress(f"the unfinished {file.record.url} is deleted or closed; starting again")
            file.record = Record()
        if not (resuming := PAGE in file.record.ids):
            page.create()
        url = file.record.url
        self.progress(f"{'continuing the interrupted upload to' if resuming else 'created'} {url}")
        try:
            self._append_all(resuming)
            self._remove(lambda: {*self._late_copies(), *page.twins()})
        except SmallprintError as error:
            advice = "Run the same command to continue it, or add --restart to begin a new page."
            if str(error) == _EDITED or not file.writable:
                advice = "Delete it, and run the command with --restart to begin a new page."
            raise SmallprintError(f"{error} {url} is incomplete. {advice}") from None
        for address in file.record.refused:
            self.progress(f"warning: Notion refused the {address}, so it was sent as text")
        for listed in map(", ".join, file.record.suspected.values()):
            self.progress(f"warning: Notion refused one or more of these, sent as text: {listed}")
        file.discard()
        return url

    def _append_all(self, resuming: bool) -> None:
        record, steps, first = self.file.record, self.steps, self.file.record.steps_done
        total, sent = sum(step.count for step in steps), sum(step.count for step in steps[:first])
        for number, step in enumerate(steps[first:], first):
            ids = self._find(step) if resuming and number == first else []
            self._append(step, ids, len(step.blocks))
            record.stored.setdefault(step.target, []).extend(ids)
            record.ids |= {name: ids[position] for position, name in step.opens.items()}
            record.steps_done = number + 1
            self.file.save()
            sent += step.count
            self.progress(f"sent {sent:,} of {total:,} blocks")

    def _append(self, step: Step, ids: list[str], stop: int) -> None:
        """A request with a refused address is halved until one block is left."""
        try:
            self._send(step, ids, stop)
        except AddressRefused:
            if stop - len(ids) > 1:
                self._append(step, ids, (len(ids) + stop) // 2)
                self._append(step, ids, stop)
            elif not self._send_as_text(step, ids, stop):
                raise

    def _send_as_text(self, step: Step, ids: list[str], stop: int) -> bool:
        """Whether the block before `stop` was taken with some of its addresses as text."""
        record, name = self.file.record, f"{step.target}.{step.offset + stop - 1}"
        found = dict.fromkeys(addresses(step.blocks[stop - 1]))
        for guess in _guesses([address for address in found if address not in record.refused]):
            record.suspected[name] = guess
            self.file.save()
            with suppress(AddressRefused):
                self._send(step, ids, stop)
                if len(guess) == 1:
                    record.refused += record.suspected.pop(name)
                break
        else:
            record.suspected.pop(name, None)
        self.file.save()
        return len(ids) >= stop

    def _send(self, step: Step, ids: list[str], stop: int) -> None:
        """Extends `ids` to the step's first `stop` blocks."""
        path = f"blocks/{self.file.record.ids[step.target]}/children"

        def send() -> list[str]:
            missing = self._blocks(step)[len(ids) : stop]
            made = self.api.send("PATCH", path, {"children": missing}).get("results", [])
            if len(made) < len(missing):
                raise Failure("Notion's answer does not name the new blocks")
            return ids + [block["id"] for block in made[-len(missing) :]]

        def find(_: Failure) -> list[str] | None:
            ids[:] = self._find(step)
            return ids if len(ids) >= stop else None

        if len(ids) < stop:
            ids[:] = self.api.retry(send, find)

    def _blocks(self, step: Step) -> list[Json]:
        """As they are sent."""
        refused, suspected = set(self.file.record.refused), self.file.record.suspected
        return [
            as_text(block, refused.union(suspected.get(f"{step.target}.{offset}", ())))
            for offset, block in enumerate(step.blocks, step.offset)
        ]

    def _find(self, step: Step) -> list[str]:
        """What is stored of a step, after a request that may or may not have been carried out."""
        record, blocks, late = self.file.record, self._blocks(step), self._resent(step.target)
        children, stored = (
            self.api.children(record.ids[step.target]),
            record.stored.get(step.target),
        )
        positions = {block["id"]: position for position, block in enumerate(children)}
        if len(children) < step.offset or not positions.keys() >= set(stored or ()):
            raise SmallprintError(_EDITED)
        ids: list[str] = []
        # Notion does not name the children that are sent inside their parent.
        for listed in children[positions[stored[-1]] + 1 if stored else step.offset :]:
            if len(ids) == len(blocks):
                break
            if self._is_block(blocks[len(ids)], listed, late):
                ids.append(listed["id"])
            elif not (late and any(looks_same(sent, listed) for sent in (*late, *blocks))):
                raise SmallprintError(_EDITED)
        # Only when there is no other doubt do the blocks found prove that this request is over.
        if late or len(ids) < len(blocks):
            record.resent[step.target] = sorted({step.offset, *record.resent.get(step.target, ())})
            self.file.save()
        return ids

    def _is_block(self, wanted: Json, listed: Json, late: list[Json]) -> bool:
        """A closer look is needed only if it could be a late copy of a different block."""
        if not looks_same(wanted, listed):
            return False
        could_be_another = any(other != wanted and looks_same(other, listed) for other in late)
        return not could_be_another or is_same(wanted, listed, self.api.children)

    def _resent(self, target: str) -> list[Json]:
        """The blocks of which a copy may arrive, because a request that seemed lost was not."""
        offsets = self.file.record.resent.get(target, ())
        return [
            block
            for step in self.steps
            if step.target == target
            if any(0 <= at - step.offset < len(step.blocks) for at in offsets)
            for block in self._blocks(step)
        ]

    def _late_copies(self) -> Iterator[str]:
        record = self.file.record
        for target in record.resent:
            last = next(step for step in reversed(self.steps) if step.target == target)
            stored, late = set(record.stored.get(target, ())), self._resent(target)
            first_named = last.offset + len(last.blocks) - len(stored)
            for block in self.api.children(record.ids[target])[first_named:]:
                if block["id"] not in stored and any(looks_same(sent, block) for sent in late):
                    yield block["id"]

    def _remove(self, find_copies: Callable[[], set[str]]) -> None:
        """Looks again after each round, since more may have arrived meanwhile."""
        tried: set[str] = set()
        reason = None
        while not (left := find_copies()) <= tried:
            for id in sorted(left - tried):
                try:
                    self.api.retry(partial(self.api.send, "DELETE", f"blocks/{id}"))
                except Refused as refusal:
                    reason = reason or refusal
            tried |= left
        # A repeated deletion is refused too, so only what is still there counts.
        if reason and left:
            self.progress(
                f"warning: cannot remove {len(left)} block(s) that arrived twice: {reason}"
            )


def _guesses(candidates: list[str]) -> Iterator[list[str]]:
    """One address at a time, or a few if there are many, and then all of them."""
    size = len(candidates) // (_GUESSES + 1) + 1
    for start in range(0, len(candidates), size):
        yield candidates[start : start + size]
    if len(candidates) > 1:
        yield candidates
