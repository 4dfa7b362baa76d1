"""Whether the review page shows what the next extraction gives, on a corpus's pages.

python -m benchmarks.review_agreement CORPUS [--every 50] [--profile auto] [--only ID ...]

In Chromium, for each page: choose every offered scope; mark lines at random and save; reopen with
that file, clear marks and the scope, and save again. After each step, extract with the page's
decisions and compare each row's fate and kind, the counts and the status with the result.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from playwright.sync_api import Page, sync_playwright

from benchmarks import corpus
from benchmarks.review import OFFLINE
from smallprint import Config, Decisions, Pipeline, Result, Snapshot

MARKS_A_ROUND = 12

# The rows are read from the document, as a reviewer sees them.
READ = """() => ({
  rows: [...document.querySelectorAll("div.row")].map((row) => [
    row.pieces[0], row.querySelector(".fate").textContent, row.querySelector(".kind")?.textContent,
  ]),
  counts: [...document.querySelectorAll(".chip .count")].slice(1, 4).map((n) => n.textContent),
  status: document.getElementById("status").textContent,
  file: JSON.stringify(decisionsFile("A test")),
})"""
ACT = """(steps) => {
  const rows = new Map([...document.querySelectorAll("div.row")].map((r) => [r.pieces[0], r]));
  for (const [first, last, key, kind] of steps) {
    for (const [index, shiftKey] of [[first, false], [last, true]]) {
      rows.get(index).dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey }));
    }
    rows.get(last).dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, key }));
    if (kind && !document.getElementById("kind-field").hidden) {
      const field = Object.assign(document.getElementById("kind"), { value: kind });
      field.dispatchEvent(new Event("change"));
    }
  }
}"""
CHOOSE = "(at) => [...document.querySelectorAll('[name=scope]')].at(at).click()"
FATES = {"Content": "content", "Notice": "notice", "Left out": "omitted"}


class Comparison:
    """One page's round of reviews. `differences` yields a line for each disagreement."""

    def __init__(self, tab: Page, folder: Path, raw: bytes, url: str | None, profile: str) -> None:
        config = Config.load(profile).override(options={"review": {"language": "en"}})
        self._tab, self._file, self._pipeline = tab, folder / "review.html", Pipeline(config)
        self._snapshot = Snapshot.from_bytes(raw, url=url)
        self._texts = self._pipeline.parse(self._snapshot).atoms.texts
        self._random = Random(self._snapshot.sha256)
        self.steps = self.rows = 0

    def differences(self) -> Iterator[str]:
        self._open(self._pipeline.run(self._snapshot))
        scopes = self._tab.locator("[name=scope]").count()
        for at in range(scopes):  # the last is the proposal
            self._tab.evaluate(CHOOSE, at)
            yield from self._compare(f"scope {at}")
        self._mark()
        yield from self._compare("marks")
        if not scopes:
            return
        self._tab.evaluate(CHOOSE, self._random.randrange(scopes - 1))
        self._mark()
        yield from self._compare("marks under a scope")
        self._open(self._result)
        yield from self._compare("reopened")
        marked = self._tab.evaluate("[...marks.keys()]")
        some = self._random.sample(marked, min(len(marked), MARKS_A_ROUND))
        self._tab.evaluate(ACT, [(index, index, "Delete", None) for index in some])
        yield from self._compare("cleared marks")
        self._tab.evaluate(CHOOSE, -1)
        yield from self._compare("cleared scope")

    def _open(self, result: Result) -> None:
        self._pieces = result.evidence.preview.pieces
        self._file.write_text(result.render("review"), "utf-8")
        self._tab.goto(self._file.as_uri())

    def _mark(self) -> None:
        """Half of the marks fall where one could change another line: on ties and headers."""
        random, last = self._random, len(self._pieces) - 1
        near = "preview.dependencies.flatMap((each) => [each.piece, each.on[0][1] - 1])"
        linked, steps = self._tab.evaluate(near), []
        for turn in range(MARKS_A_ROUND if last >= 0 else 0):
            first = random.choice(linked) if linked and turn % 2 else random.randint(0, last)
            end = min(last, first + random.choice((0, 0, 0, 2, 8)))
            kind = random.choice((None, None, "content", "disclosure"))
            steps.append((first, end, random.choice("kkrru"), kind))
        self._tab.evaluate(ACT, steps)

    def _compare(self, step: str) -> Iterator[str]:
        shown = self._tab.evaluate(READ)
        decisions = Decisions.from_json(shown["file"])
        self._result = result = self._pipeline.run(self._snapshot, decisions=decisions)
        self.steps, self.rows = self.steps + 1, self.rows + len(shown["rows"])
        if result.held != shown["status"].startswith("Held"):
            yield f"{step}: the status is {shown['status']!r}, and held is {result.held}"
        actual = {
            position: piece
            for piece in result.evidence.pieces
            if not piece.inert
            for position in range(piece.start, piece.end)
            if not self._texts[position].isspace()
        }
        counts = Counter(FATES[fate] for _, fate, _ in shown["rows"])
        if shown["counts"] != [f"{counts[fate]:,}" for fate in FATES.values()]:
            yield f"{step}: the counts are {shown['counts']}, and the rows have {counts}"
        for index, fate, kind in shown["rows"]:
            if (piece := self._pieces[index]).inert:
                continue
            found = {actual[at] for at in range(piece.start, piece.end) if at in actual}
            expected = FATES[fate], kind.lower() if fate == "Notice" else None
            for other in found:
                given = other.fate, (other.kind or "limitation") if other.fate == "notice" else None
                # A picture among a line's words has no row of its own.
                if given != expected and other.media == piece.media:
                    words = piece.text[:50]
                    yield f"{step}: {words!r} shows {expected}, not {given} ({other.reason})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=50)
    parser.add_argument("--profile", default="auto")
    parser.add_argument("--only", nargs="+", metavar="ID")
    arguments = parser.parse_args()
    samples = corpus.pages(arguments.corpus)
    if arguments.only:
        samples = (sample for sample in samples if sample.id in arguments.only)
    else:
        samples = islice(samples, 0, None, arguments.every)
    totals: Counter[str] = Counter()
    with sync_playwright() as driver, tempfile.TemporaryDirectory() as folder:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        tab = browser.new_page()
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.on("pageerror", print)
        for sample in samples:
            run = Comparison(tab, Path(folder), sample.marked, sample.url, arguments.profile)
            found = list(run.differences())
            for line in found[:4]:
                print(f"{sample.id} ({len(found)}) {line}", flush=True)
            totals.update(pages=1, extractions=run.steps, rows=run.rows, differences=len(found))
        browser.close()
    print(", ".join(f"{count:,} {name}" for name, count in totals.items()))


if __name__ == "__main__":
    main()
