"""How the review page behaves in Chromium on a corpus's largest pages, by bytes and by lines.

python -m benchmarks.review CORPUS [--every 10]

Times are processor time: of this process for writing the page, and of the tab's main thread for
each action, up to the frame that shows it.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import smallprint
from benchmarks import corpus

OFFLINE = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def actions(tab: Page, file: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    yield "open", lambda: tab.goto(file.as_uri())
    yield "jump to the last line", tab.locator("#text > :last-child > :last-child").click
    yield "move a line", lambda: tab.keyboard.press("ArrowUp")
    yield "mark", lambda: tab.keyboard.press("u")
    yield "filter", tab.locator("[data-filter=omitted]").click
    yield "show all again", tab.locator("[data-filter=all]").click
    yield "search for one letter", lambda: tab.locator("#search").fill("e")


def milliseconds(tab: Page, file: Path) -> Iterator[tuple[str, float]]:
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    before = 0.0
    for name, act in actions(tab, file):
        act()
        tab.evaluate(TWO_FRAMES)
        metrics = session.send("Performance.getMetrics")["metrics"]
        busy = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
        yield name, 1000 * (busy - before)
        before = busy


def largest(samples: Iterator[corpus.Sample]) -> dict[str, corpus.Sample]:
    pipeline = smallprint.Pipeline()
    best: dict[str, tuple[int, corpus.Sample]] = {}
    for sample in samples:
        sizes = {"bytes": len(sample.raw), "lines": len(pipeline.parse(sample.marked).lines)}
        for unit, size in sizes.items():
            if unit not in best or size > best[unit][0]:
                best[unit] = size, sample
    return {unit: sample for unit, (_, sample) in best.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1)
    arguments = parser.parse_args()
    chosen = largest(islice(corpus.pages(arguments.corpus), 0, None, arguments.every))
    with sync_playwright() as driver, tempfile.TemporaryDirectory() as folder:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for unit, sample in chosen.items():
            file, began = Path(folder, f"{unit}.html"), time.process_time()
            result = smallprint.extract(sample.marked, sample.url)
            file.write_text(result.render("review"), "utf-8")
            written = 1000 * (time.process_time() - began)
            print(
                f"most {unit}: {sample.corpus} {sample.id}, {len(sample.raw) / 1e6:.1f} MB,"
                f" {len(result.evidence.pieces):,} pieces; its review page is"
                f" {file.stat().st_size / 1e6:.1f} MB"
            )
            times = [("extract and write", written), *milliseconds(browser.new_page(), file)]
            for name, spent in times:
                print(f"  {name:<24}{spent:6.0f} ms")
        browser.close()


if __name__ == "__main__":
    main()
