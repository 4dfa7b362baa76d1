"""Judge the Markdown of trafilatura and Defuddle by the reader's tests and the shops' prices.

    python -m benchmarks.peers CORPUS [--defuddle DIR]
    python -m benchmarks.peers PAGE.html [--defuddle DIR]

The scorers are those that judge smallprint, in the `tools` folder beside the corpus. Given one
page, the command prints each extractor's Markdown instead.
"""

from __future__ import annotations

import argparse
import importlib
import io
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import smallprint
from benchmarks.defuddle import defuddle

Extractor = Callable[[str, str | None], str]


def with_trafilatura(markup: str, url: str | None) -> str:
    import trafilatura

    return trafilatura.extract(markup, url=url, output_format="markdown") or ""


def readers_tests(tools: Any, folder: Path, extract: Extractor) -> dict[str, float]:
    pages = {f"{page.corpus}/{page.id}": page for page in tools.corpus.pages()}
    rows = map(json.loads, (folder / "facts.jsonl").read_bytes().splitlines())
    return tools.facts.score(rows, lambda name: extract(_text(pages[name].raw), pages[name].url))


def prices_shown(tools: Any, extract: Extractor) -> float:
    """The share of shop pages whose Markdown has the price, among those whose text has it."""

    def as_result(raw: bytes, url: str) -> SimpleNamespace:
        markdown = extract(_text(raw), url)
        return SimpleNamespace(text=_all_text(raw, url), omitted=(), render=lambda _: markdown)

    with mock.patch.object(tools.labelled, "smallprint", SimpleNamespace(extract=as_result)):
        return tools.labelled.shops(tools.labelled.pages("shops"))["shown"]


@cache
def _all_text(raw: bytes, url: str) -> str:
    """The text that the scorer reads for smallprint, so that all are judged on the same pages."""
    result = smallprint.extract(raw, url=url)
    return " ".join([result.text, *(piece.text for piece in result.omitted)])


def _text(raw: bytes) -> str:
    return raw.decode("utf-8-sig", "replace")


def main() -> None:
    parser = argparse.ArgumentParser(description="Judge other extractors as a reader would.")
    parser.add_argument("input", type=Path, help="the corpus, or one page")
    parser.add_argument("--defuddle", type=Path, help="where npm installed defuddle and linkedom")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        extractors: dict[str, Extractor] = {"trafilatura": with_trafilatura}
        if arguments.defuddle:
            extractors["Defuddle"] = stack.enter_context(
                defuddle(arguments.defuddle, markdown=True)
            )
        if arguments.input.is_file():
            for name, extract in extractors.items():
                print(f"==> {name}\n{extract(_text(arguments.input.read_bytes()), None)}\n")
            return
        sys.path.append(str(arguments.input.resolve().parent / "tools"))
        tools = importlib.import_module("measure")
        for name, extract in extractors.items():
            # The scorers print each miss, and a third of the pages must stay unread.
            with redirect_stdout(io.StringIO()):
                tests = readers_tests(tools, arguments.input, extract)
                shown = prices_shown(tools, extract)
            print(f"{name}, facts: {tests}\n{name}, shops: shown {shown}", flush=True)


if __name__ == "__main__":
    main()
