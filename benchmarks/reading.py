"""Judges the output as a reader would, with the scorers in the `tools` folder beside the corpus."""

from __future__ import annotations

import importlib
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks import corpus
from smallprint import Pipeline, Result, Snapshot

CHECKS = ("facts", "shops", "recipes", "news", "clips")


def has_scorers(folder: Path) -> bool:
    return (folder.resolve().parent / "tools" / "measure.py").exists()


def figures(
    folder: Path, pipelines: Sequence[Pipeline], checks: Sequence[str] = CHECKS
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each check's figures, with each page read by the pipeline of its fold."""
    sys.path.append(str(folder.resolve().parent / "tools"))
    tools = importlib.import_module("measure")
    # These two sets have no addresses, so their pages' folds are known by their bytes.
    addresses = {clip.raw: corpus.clip_address(clip.name) for clip in tools.clips.clips()}
    for labels, raw in tools.labelled.pages(corpus.RECIPES):
        addresses[raw] = corpus.recipe_address(labels["file"])

    @cache
    def extract(raw: bytes, url: str | None = None) -> Result:
        return pipelines[corpus.fold(addresses.get(raw, url))].run(Snapshot.from_bytes(raw, url))

    for check in checks:
        with mock.patch("smallprint.extract", extract):
            found = _scorer(tools, folder, check)()
        extract.cache_clear()
        yield check, found


def _scorer(tools: Any, folder: Path, check: str) -> Callable[[], dict[str, Any]]:
    if check == "clips":
        return lambda: {"all": tools.clipping(tools.clips.clips())}
    if check != "facts":
        return lambda: tools.in_thirds(getattr(tools.labelled, check), tools.labelled.pages(check))
    rows = map(json.loads, (folder / "facts.jsonl").read_bytes().splitlines())
    pages = list(tools.corpus.pages())
    return lambda: tools.in_thirds(lambda part: tools.reader(part, pages), rows)
