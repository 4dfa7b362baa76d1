"""`smallprint search PATH QUERY`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from smallprint.base import ConfigError, InputError, LimitError, dump_json
from smallprint.cli._fetching import add_fetch_arguments, as_files
from smallprint.cli._input import add_page_arguments, extract_file, load_pipeline
from smallprint.cli._output import DONE, FAILED, HELD, printable, say, write_result
from smallprint.pipeline import Pipeline
from smallprint.server import RESULTS, Index, Root, SearchedChunk, chunks_of

_PAGES_BETWEEN_LOG_LINES = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="PATH", help="a URL, a saved page, a folder, or - for standard input")
    add("query", metavar="QUERY", help="a question or some words, in the pages' language")
    add("--limit", metavar="N", type=int, default=RESULTS, help="the most chunks (default: 3)")
    add("--json", action="store_true", help="print the chunks as JSON")
    add_page_arguments(parser)
    add_fetch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.limit < 1 or not arguments.query.strip():
        raise ConfigError("give a query, and a --limit of at least 1")
    pipeline = load_pipeline(arguments)
    (file,) = as_files([arguments.file], arguments, pipeline)
    if Path(file).is_dir():
        chunks = list(_folder_chunks(arguments, pipeline))
        if not chunks:
            raise InputError(f"{file} holds no page that can be read")
    elif (result := extract_file(file, arguments, pipeline)).held:
        say(f"held for review: {result.review[0].message}")
        return HELD
    else:
        chunks = chunks_of(file, result)
    found = Index(chunks).search(arguments.query, arguments.limit)
    if arguments.json:
        write_result(dump_json({"version": 1, "query": arguments.query, "results": found}))
    elif found:
        parts = (f"==> {hit['path']} at {hit['xpath']}\n\n{hit['text']}\n" for hit in found)
        write_result(printable("\n".join(parts)))
    else:
        say("nothing here shares a word with the query")
    return DONE if found else FAILED


def _folder_chunks(arguments: argparse.Namespace, pipeline: Pipeline) -> Iterator[SearchedChunk]:
    from tqdm import tqdm  # slow to import

    for flag in ("url", "decisions", "encoding"):
        if getattr(arguments, flag):
            raise ConfigError(f"--{flag} describes one page, and {arguments.file} is a folder")
    names = [str(Path(arguments.file, name)) for name in Root(Path(arguments.file)).snapshots()]
    with tqdm(names, unit=" pages", leave=False, disable=not sys.stderr.isatty()) as bar:
        for done, name in enumerate(bar, 1):
            try:
                if (result := extract_file(name, arguments, pipeline)).held:
                    raise InputError(f"{name} is held for review: {result.review[0].message}")
                yield from chunks_of(name, result)
            except (InputError, LimitError) as error:
                bar.clear()
                say(f"not searched: {error}")
            if bar.disable and done % _PAGES_BETWEEN_LOG_LINES == 0:
                say(f"read {done:,} of {len(names):,} pages")
