"""Shares a tree of blocks out among requests that each keep within Notion's limits."""

from collections import deque

import attrs

from smallprint_exits.notion._contents import children_of, walk
from smallprint_exits.notion._limits import ARRAY_ITEMS, REQUEST_BLOCKS, REQUEST_BYTES, Json, size

PAGE = "page"


@attrs.define
class Step:
    """One request, which appends blocks to the page or to a block that an earlier step made."""

    target: str
    offset: int
    """How many children the target has before this step."""
    blocks: list[Json] = attrs.Factory(list)
    opens: dict[int, str] = attrs.Factory(dict)
    """For each of `blocks` with more children to come, its position and its name as a target."""
    count: int = 0
    """Blocks in all tiers."""
    size: int = 0


def plan(blocks: list[Json]) -> list[Step]:
    """Notion's answer names only a request's first tier, so only those blocks are left open."""
    steps: list[Step] = []
    waiting = deque([(PAGE, 0, blocks)])
    while waiting:
        target, start, siblings = waiting.popleft()
        step = None
        for offset, block in enumerate(siblings, start):
            head, rest = _divide(block)
            count, needed = _count(head), size(head)
            if step is None or not _fits(
                len(step.blocks) + 1, step.count + count, step.size + needed
            ):
                steps.append(step := Step(target, offset))
            if rest:
                name = step.opens[len(step.blocks)] = f"{target}.{offset}"
                waiting.append((name, len(children_of(head)), rest))
            step.blocks.append(head)
            step.count += count
            step.size += needed
    return steps


def _divide(block: Json) -> tuple[Json, list[Json]]:
    """The block with the leading children that one request can hold whole, and the others."""
    children, kind = children_of(block), block["type"]
    if not children:
        return block, []
    body = {key: value for key, value in block[kind].items() if key != "children"}
    taken, count, used = 0, 1, size(block | {kind: body})
    for child in children:
        # A request has three tiers, so a grandchild can have no children, nor be a table.
        grandchildren = children_of(child)
        if len(grandchildren) > ARRAY_ITEMS or any(map(children_of, grandchildren)):
            break
        count, used = count + _count(child), used + size(child)
        if not _fits(taken + 1, count, used):
            break
        taken += 1
    if taken:
        body["children"] = children[:taken]
    return block | {kind: body}, children[taken:]


def _fits(siblings: int, count: int, used: int) -> bool:
    return siblings <= ARRAY_ITEMS and count <= REQUEST_BLOCKS and used <= REQUEST_BYTES


def _count(block: Json) -> int:
    return sum(1 for _ in walk([block]))
