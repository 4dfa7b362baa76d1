"""Carries out a plan's steps, so that each block is stored exactly once."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import attrs

from smallprint import SmallprintError
from smallprint_exits.notion._api import AddressRefused, Api, Failure
from smallprint_exits.notion._as_text import addresses, as_text
from smallprint_exits.notion._limits import Json
from smallprint_exits.notion._plan import Step
from smallprint_exits.notion._record import Record
from smallprint_exits.notion._stored import exactly_same, same_block

# Each guess at which of a block's addresses is refused costs a request.
_GUESSES = 24


class Diverged(SmallprintError):
    """The page no longer holds what was sent to it."""


@attrs.define
class Appender:
    api: Api
    steps: list[Step]
    record: Record
    save: Callable[[], None]

    def append(self, step: Step, *, in_doubt: bool) -> list[str]:
        """Returns the IDs of the step's blocks."""
        ids = self._find(step, 0) if in_doubt else []
        self._send_until(step, ids, len(step.blocks))
        return ids

    def late_copies(self) -> Iterator[str]:
        """A request that seemed lost may still have been carried out after we looked for it."""
        for target in self.record.resent:
            steps = [step for step in self.steps if step.target == target]
            stored = set(self.record.stored.get(target, ()))
            known_from = steps[-1].offset + len(steps[-1].blocks) - len(stored)
            sent = self._resent(target)
            for block in self.api.children(self.record.ids[target])[known_from:]:
                if block["id"] not in stored and any(same_block(one, block) for one in sent):
                    yield block["id"]

    def _blocks(self, step: Step) -> list[Json]:
        """As they are sent."""
        refused, suspected = set(self.record.refused), self.record.suspected
        return [
            as_text(block, refused.union(suspected.get(f"{step.target}.{offset}", ())))
            for offset, block in enumerate(step.blocks, step.offset)
        ]

    def _resent(self, target: str) -> list[Json]:
        """The blocks of which a copy may arrive."""
        offsets, blocks = self.record.resent.get(target, ()), []
        for step in self.steps:
            starts = [
                at - step.offset for at in offsets if 0 <= at - step.offset < len(step.blocks)
            ]
            if starts and step.target == target:
                blocks += self._blocks(step)[min(starts) :]
        return blocks

    def _send_until(self, step: Step, ids: list[str], stop: int) -> None:
        """A refused request is halved until one block is left."""
        try:
            self._send(step, ids, stop)
            return
        except AddressRefused as error:
            refusal = error
        if stop - len(ids) > 1:
            self._send_until(step, ids, (len(ids) + stop) // 2)
            self._send_until(step, ids, stop)
        elif not self._send_as_text(step, ids, stop):
            raise refusal

    def _send_as_text(self, step: Step, ids: list[str], stop: int) -> bool:
        """Whether the block before `stop` was taken with some of its addresses as text."""
        record, name = self.record, f"{step.target}.{step.offset + stop - 1}"
        found = dict.fromkeys(addresses(step.blocks[stop - 1]))
        for guess in _guesses([address for address in found if address not in record.refused]):
            record.suspected[name] = guess
            self.save()
            try:
                self._send(step, ids, stop)
            except AddressRefused:
                continue
            if len(guess) == 1:
                record.refused += record.suspected.pop(name)
                self.save()
            return True
        record.suspected.pop(name, None)
        self.save()
        return False

    def _send(self, step: Step, ids: list[str], stop: int) -> None:
        """Extends `ids` to the step's first `stop` blocks."""
        path = f"blocks/{self.record.ids[step.target]}/children"

        def send() -> list[str]:
            missing = self._blocks(step)[len(ids) : stop]
            made = self.api.send("PATCH", path, {"children": missing}).get("results", [])
            if len(made) < len(missing):
                raise Failure("Notion's answer does not name the new blocks")
            return ids + [block["id"] for block in made[-len(missing) :]]

        def find(_: Failure) -> list[str] | None:
            ids[:] = self._find(step, len(ids))
            return ids if len(ids) >= stop else None

        if len(ids) < stop:
            ids[:] = self.api.retry(send, find)

    def _find(self, step: Step, start: int) -> list[str]:
        """What is stored of a step, after a doubtful request that began at its block `start`."""
        blocks, others = self._blocks(step), self._resent(step.target)
        ids: list[str] = []
        for listed in self._listed_after(step):
            if len(ids) == len(blocks):
                break
            if self._is_block(blocks[len(ids)], listed, others):
                ids.append(listed["id"])
            elif not (others and any(same_block(sent, listed) for sent in (*others, *blocks))):
                raise Diverged("the page was edited before its upload ended.")
        # Only when there is no other doubt do the blocks found prove that this request is over.
        if others or len(ids) < len(blocks):
            offsets = {step.offset + at for at in (start, len(ids)) if at < len(blocks)}
            resent = self.record.resent
            resent[step.target] = sorted(offsets.union(resent.get(step.target, ())))
            self.save()
        return ids

    def _is_block(self, wanted: Json, listed: Json, others: list[Json]) -> bool:
        """A closer look is needed only if it could be a late copy of a different block."""
        if not same_block(wanted, listed):
            return False
        could_be_another = any(other != wanted and same_block(other, listed) for other in others)
        return not could_be_another or exactly_same(wanted, listed, self.api.children)

    def _listed_after(self, step: Step) -> list[Json]:
        """The target's children that follow those of the steps before this one."""
        listed = self.api.children(self.record.ids[step.target])
        stored = self.record.stored.get(step.target, [])
        positions = {block["id"]: position for position, block in enumerate(listed)}
        if len(listed) < step.offset or not positions.keys() >= set(stored):
            raise Diverged("the page was edited before its upload ended.")
        # Notion does not name the children that are sent inside their parent.
        return listed[positions[stored[-1]] + 1 if stored else step.offset :]


def _guesses(candidates: list[str]) -> Iterator[list[str]]:
    """One address at a time, or a few if there are many, and then all of them."""
    size = len(candidates) // (_GUESSES + 1) + 1
    for start in range(0, len(candidates), size):
        yield candidates[start : start + size]
    if len(candidates) > 1:
        yield candidates
