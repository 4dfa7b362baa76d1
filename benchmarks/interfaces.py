"""Times every feature through each interface, on a small page, a usual one and a large one.

python -m benchmarks.interfaces CORPUS/news/html [--only WORD ...]

The folder holds pages as `.html.gz`. The small page is its smallest, the usual page its median, and
the large page is the usual one with its body ten times. A figure is the least processor time of a
few runs, each from a new file, so it includes the extraction unless the row says "again". Only the
command's figures include starting Python. MCP is called through the SDK's client, in this process.
"""

from __future__ import annotations

import argparse
import gc
import gzip
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple
from uuid import uuid4

import mcp
from anyio.from_thread import start_blocking_portal

import smallprint
from smallprint.integrations.datatrove import SmallprintExtractor
from smallprint.integrations.langchain import SmallprintLoader
from smallprint.integrations.llama_index import SmallprintReader
from smallprint.server import Library
from smallprint.server.tools import build_server

_EXITS = ("markdown", "text", "obsidian", "notion", "json", "links", "audit", "prompt")
_EXITS += ("chunks", "review")
_GROWTH = 10  # how many times the large page has the usual one's body
_MOST_GROWTH = 13  # which leaves room for noise in linear work
_FOLDER_PAGES = 4
_MOST_RUNS = 9
_ENOUGH_SECONDS = 0.3  # after which a figure gets no further run
_QUOTED_CHARACTERS = 120
# Fetching would follow these to other hosts, so each becomes "meta", which loads nothing.
_LOADS_SHEETS = re.compile(rb"(?i)(?<=<)link|(?<=@)import")


class Case(NamedTuple):
    """The files of one run. No other run has their names or their bytes, so no cache helps."""

    page: Path
    changed: Path
    """The same page with one word changed."""
    folder: Path
    url: str
    quote: str
    """Some of the page's words. They also serve as a summary and as a query."""
    summary: Path


class Job(NamedTuple):
    name: str
    run: Callable[[Case], object]
    again: bool = False
    """Whether to time a second run on the same files."""


def choose_pages(folder: Path) -> dict[str, bytes]:
    pages = sorted((gzip.decompress(f.read_bytes()) for f in folder.glob("*.html.gz")), key=len)
    if not pages:
        raise SystemExit(f"{folder} has no .html.gz files")
    usual = pages[len(pages) // 2]
    large = re.sub(rb"(?is)(<body[^>]*>)(.*)(?=</body)", lambda m: m[1] + m[2] * _GROWTH, usual)
    sizes = {"Small": pages[0], "Usual": usual, "Large": large}
    return {name: BOM_UTF8 + _LOADS_SHEETS.sub(b"meta", page) for name, page in sizes.items()}


def choose_quote(page: bytes) -> str:
    longest = max(smallprint.extract(page).text.splitlines(), key=len)
    return longest[:_QUOTED_CHARACTERS].rpartition(" ")[0]


def write_case(root: Path, address: str, page: bytes, quote: str) -> Case:
    place = root / uuid4().hex
    (place / "folder").mkdir(parents=True)
    word = max(re.findall(r"\w+", quote), key=len).encode()
    files = {"page.html": page, "changed.html": page.replace(word, b"changed")}
    files |= {f"folder/{number}.html": page for number in range(_FOLDER_PAGES)}
    for name, content in files.items():
        (place / name).write_bytes(content + f"<!-- {place.name} {name} -->".encode())
    (summary := place / "summary.md").write_text(quote, "utf-8")
    url = f"{address}/{place.name}/page.html"
    return Case(place / "page.html", place / "changed.html", place / "folder", url, quote, summary)


def _command(*words: object, program: str = "smallprint", page: Path | None = None) -> None:
    script = f"import sys; from {program}.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, *map(str, words)]
    given = page.read_bytes() if page else b""
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    # `diff` and `check` end with status 1 when they have something to report.
    if done.returncode and not (words[0] in ("diff", "check") and done.stdout):
        raise SystemExit(f"{command} failed: {done.stderr.decode()}")


def command_jobs() -> Iterator[Job]:
    yield Job(
        "trafilatura's, to Markdown",
        lambda c: _command("--markdown", "--links", program="trafilatura", page=c.page),
    )
    for name in _EXITS:
        yield Job(name, lambda c, name=name: _command(c.page, "--to", name))
    yield Job("check", lambda c: _command("check", c.page, "--summary", c.summary))
    yield Job("diff", lambda c: _command("diff", c.page, c.changed))
    yield Job("locate", lambda c: _command("locate", c.page, c.quote))
    yield Job("search", lambda c: _command("search", c.page, c.quote))
    yield Job("caveats", lambda c: _command("caveats", c.page, "--jobs", 1))
    yield Job("fetch", lambda c: _command(c.url))


def batch_jobs() -> Iterator[Job]:
    def batch(case: Case, exit: str) -> None:
        _command(
            "batch", case.folder, "--out", case.folder.with_name("out"), "--to", exit, "--jobs=1"
        )

    for name in ("markdown", "chunks"):
        yield Job(f"{name}, {_FOLDER_PAGES} pages", partial(batch, exit=name))


def python_jobs() -> Iterator[Job]:
    def read(file: Path) -> smallprint.Result:
        return smallprint.extract(file.read_bytes())

    def fetch(case: Case) -> str:
        return smallprint.extract(smallprint.fetch(case.url, allow_private=True)).render()

    for name in _EXITS:
        yield Job(name, lambda c, name=name: read(c.page).render(name))
    yield Job("check", lambda c: read(c.page).check(c.quote))
    yield Job("diff", lambda c: read(c.page).diff(read(c.changed)))
    yield Job("locate", lambda c: read(c.page).locate(c.quote))
    yield Job("caveats", lambda c: read(c.page).caveats)
    yield Job("fetch", fetch)


def loader_jobs() -> Iterator[Job]:
    extractor = SmallprintExtractor()
    yield Job("LangChain", lambda c: SmallprintLoader(c.page).load())
    yield Job("LlamaIndex", lambda c: SmallprintReader().load_data(c.page))
    yield Job("datatrove", lambda c: extractor.extract(c.page.read_text("utf-8-sig")))


@contextmanager
def mcp_jobs(root: Path) -> Iterator[list[Job]]:
    library = Library(root, smallprint.Config.load())
    library.allow_fetching(allow_private=True)
    arguments: dict[str, Callable[[Case], dict[str, Any]]] = {
        "read_snapshot": lambda c: {"path": str(c.page)},
        "search_snapshots": lambda c: {"path": str(c.page), "query": c.quote},
        "check_summary": lambda c: {"paths": [str(c.page)], "summary": c.quote},
        "locate_quote": lambda c: {"path": str(c.page), "quote": c.quote},
        "compare_snapshots": lambda c: {"old": str(c.page), "new": str(c.changed)},
        "list_caveats": lambda c: {"path": str(c.page)},
        "list_omissions": lambda c: {"path": str(c.page)},
        "fetch_page": lambda c: {"url": c.url},
    }
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(build_server(library))) as client,
    ):

        def call(tool: str, case: Case) -> None:
            if (answer := portal.call(client.call_tool, tool, arguments[tool](case))).is_error:
                raise SystemExit(f"{tool} failed: {answer.content}")

        jobs = [Job(tool, partial(call, tool)) for tool in arguments]
        yield [*jobs, Job("read_snapshot again", partial(call, "read_snapshot"), again=True)]


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(root: Path) -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=root)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _processor_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least_seconds(job: Job, new_case: Callable[[], Case]) -> float:
    times: list[float] = []
    began = _processor_seconds()
    while len(times) < _MOST_RUNS and _processor_seconds() - began < _ENOUGH_SECONDS:
        case = new_case()
        if job.again:
            job.run(case)
        start = _processor_seconds()
        job.run(case)
        times.append(_processor_seconds() - start)
        shutil.rmtree(case.page.parent)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="of a row's name")
    arguments = parser.parse_args()
    pages = choose_pages(arguments.folder)
    gc.freeze()  # No figure should pay for collecting among all the frameworks' objects.
    sizes = " | ".join(f"{name}, {len(page) / 1000:,.0f} kB" for name, page in pages.items())
    print(f"| Interface | Feature, in ms | {sizes} | Large ÷ usual |\n|---|---|--:|--:|--:|--:|")
    steep = []
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(root := Path(scratch).resolve()) as address,
        mcp_jobs(root) as tools,
    ):
        # Fetched snapshots go to the scratch folder, and no request goes to a proxy.
        os.environ.update(XDG_DATA_HOME=scratch, NO_PROXY="127.0.0.1", no_proxy="127.0.0.1")
        cases = [partial(write_case, root, address, p, choose_quote(p)) for p in pages.values()]
        interfaces = {"Python": python_jobs(), "Command": command_jobs(), "Batch": batch_jobs()}
        for interface, jobs in (interfaces | {"MCP": tools, "Loader": loader_jobs()}).items():
            for job in jobs:
                if not any(word in f"{interface} {job.name}" for word in arguments.only):
                    continue
                if interface not in ("Command", "Batch"):
                    job.run(cases[0]())  # so that its imports are not counted
                _, usual, large = times = [least_seconds(job, case) for case in cases]
                figures = " | ".join(f"{1000 * seconds:,.0f}" for seconds in times)
                print(f"| {interface} | {job.name} | {figures} | {large / usual:.1f} |", flush=True)
                if large > _MOST_GROWTH * usual:
                    steep.append(f"{interface} {job.name}")
    if steep:
        raise SystemExit(f"These grow faster than the page: {', '.join(steep)}")


if __name__ == "__main__":
    main()
