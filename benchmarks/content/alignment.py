"""Finds a page's reference text among its lines."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from benchmarks.corpus import words
from smallprint_scope.learned._arrays import Array, prefix_sums

_SEED = 3  # words that must agree for a passage to be tried
_MOST_OCCURRENCES = 30


def align(lines: Sequence[str], reference: str) -> Array:
    """The share of each line's words that the reference has.

    Each word of the reference is used once, on the longest passage that matches it, so a menu
    entry that repeats a heading gets no credit.
    """
    split = [words(line) for line in lines]
    page, wanted = list(chain.from_iterable(split)), words(reference)
    matched, used_up = bytearray(len(page)), bytearray(len(wanted))
    _tile(page, wanted, matched, used_up)
    bounds = prefix_sums(np.array([len(line) for line in split]))
    shares = np.diff(prefix_sums(np.frombuffer(matched, np.uint8))[bounds])
    shares = shares / np.maximum(np.diff(bounds), 1)
    _match_short_lines(split, shares, wanted, used_up)
    return shares


def _passages(page: list[str], wanted: list[str]) -> list[tuple[int, int, int]]:
    """Every maximal common passage, as its negated length and its start in each text."""
    starts = defaultdict(list)
    for place in range(len(wanted) - _SEED + 1):
        starts[tuple(wanted[place : place + _SEED])].append(place)
    found, reached = [], dict[int, int]()
    for here in range(len(page) - _SEED + 1):
        for there in starts.get(tuple(page[here : here + _SEED]), [])[:_MOST_OCCURRENCES]:
            if reached.get(here - there, 0) > here:
                continue
            length, most = _SEED, min(len(page) - here, len(wanted) - there)
            while length < most and page[here + length] == wanted[there + length]:
                length += 1
            reached[here - there] = here + length
            found.append((-length, here, there))
    return found


def _tile(page: list[str], wanted: list[str], matched: bytearray, used_up: bytearray) -> None:
    queue = _passages(page, wanted)
    heapq.heapify(queue)
    while queue:
        negated, here, there = heapq.heappop(queue)
        length = -negated
        ours, theirs = matched[here : here + length], used_up[there : there + length]
        if 1 not in ours and 1 not in theirs:
            matched[here : here + length] = used_up[there : there + length] = b"\1" * length
        elif 0 in ours and 0 in theirs:
            offset = 0
            for free in bytes(map(max, ours, theirs)).split(b"\1"):
                if len(free) >= _SEED:
                    heapq.heappush(queue, (-len(free), here + offset, there + offset))
                offset += len(free) + 1


def _match_short_lines(
    split: list[list[str]], shares: Array, wanted: list[str], used_up: bytearray
) -> None:
    """Give the words left over to the lines that have them, those nearest the content first."""
    content = np.flatnonzero(shares > 0.5)
    if not len(content):
        return
    spare: dict[str, int] = defaultdict(int)
    for word, used in zip(wanted, used_up, strict=True):
        spare[word] += not used
    distances = np.abs(np.arange(len(split))[:, None] - content).min(axis=1)
    for line in np.argsort(distances, kind="stable"):
        own = split[line]
        if shares[line] or not own or distances[line] > 10:
            continue
        found = [word for word in set(own) if spare[word] > 0]
        if len(found) >= 0.75 * len(own):
            shares[line] = len(found) / len(own)
            for word in found:
                spare[word] -= 1
