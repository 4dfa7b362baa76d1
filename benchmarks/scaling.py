"""Checks that ten times the page costs at most 13 times the time and memory.

    python -m benchmarks.scaling [SHAPE...] [--parser P] [--to EXIT]... [--size N] [--rounds N]

Time is the CPU time from bytes to output. A round runs the small page ten times and the large one
once, so that a busy machine slows both alike, and the median round counts. Memory is the peak of
Python's and Lexbor's allocations under tracemalloc; libxml2's tree is outside it.
"""

from __future__ import annotations

import argparse
import gc
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

import smallprint

MOST_GROWTH = 13
SENTENCE = "The council met on Tuesday, and agreed to repair the old bridge. "

Shape = Callable[[int], str]


def repeated(unit: str, before: str = "", after: str = "") -> Shape:
    """A shape of `unit` over and over, with each `@` standing for its number."""
    return lambda size: before + "".join(unit.replace("@", str(n)) for n in range(size)) + after


def _footnotes(size: int) -> str:
    marks = repeated(f"<p>{SENTENCE}<sup><a href='#fn@'>1</a></sup></p>")
    return marks(size) + repeated("<li id='fn@'>Note @.</li>", "<ol>", "</ol>")(size)


SHAPES: dict[str, Shape] = {
    "siblings": repeated(f"<p>@ {SENTENCE}</p>"),
    "rows": repeated("<tr><td>Item @<td>@ kg", "<table><tr><th>Name<th>Weight", "</table>"),
    "links": repeated("See <a href='/page/@'>page @</a> for more. ", "<p>"),
    "footnotes": _footnotes,
    "text": repeated(SENTENCE * 10, "<p>"),
    "chinese": repeated("市议会周二开会，同意修缮旧桥。" * 10, "<p>"),
    "columns": repeated("<td>@", "<table><tr><th>Name<th>Weight<tr>", "</table>"),
    "tables": repeated("<table><tr><th>Name<th>Weight<tr><td>Item<td>@</table>"),
    "items": repeated(f"<li>@ {SENTENCE}", "<ol>", "</ol>"),
    "terms": repeated(f"<dt>Term @<dd>{SENTENCE}", "<dl>", "</dl>"),
    "headings": repeated(f"<h2>Part @</h2><p>{SENTENCE}</p>"),
    "articles": repeated(f"<article class='post'><b class='author'>A@</b><p>{SENTENCE}</article>"),
    "breaks": repeated(f"{SENTENCE}<br>"),
    "styles": repeated("<b>bold</b><i>@</i><code>x</code> ", "<p>"),
    "alike": repeated("<span>the same words </span>", "<p>"),
    "code": repeated("<span class='line'>x = @</span>\n", "<pre>", "</pre>"),
    "pictures": repeated(f"<figure><img src='/@.png'><figcaption>{SENTENCE}</figcaption></figure>"),
    "formulas": repeated("So <math><mi>x</mi><mo>=</mo><mn>@</mn></math>. ", "<p>"),
    "hidden": repeated(f"<p>{SENTENCE}<span hidden>Secret @</span></p>"),
    "menus": repeated(f"<p>{SENTENCE}</p><nav><a href='/@'>Home</a></nav>"),
    "notices": repeated("<p>We may earn a commission from link @.</p>", "</main><footer>"),
    "options": repeated("<option>Choice @", "<select>", "</select>"),
    "comments": repeated("word <!-- @ -->", "<p>"),
    "noscripts": repeated(f"<p>{SENTENCE}</p><noscript><img src='/@.png'></noscript>"),
    "templates": repeated(f"<template><div>@</template><p>{SENTENCE}</p></div></template>"),
    "metas": repeated("<meta name='author' content='Writer @'>"),
    "markup-characters": repeated("*_[`\\&lt;!|~$#(" * 5, "<p>"),
    "one-word": repeated("a" * 500, "<p>"),
    "digits": repeated("1." * 100, "<p>"),
    "spaces": repeated(" \xa0" * 200, "<p>a<b>b", "</b>c"),
    "marks": lambda size: (
        repeated("<p>Plan @ costs £@ a month.<sup>@</sup></p>", after="</main><footer>")(size)
        + repeated("<p><sup>@</sup> For new customers only, until day @.</p>")(size)
    ),
    "posts": repeated(
        f"<div class='entry'><a href='/u/@'>user@</a> <span>2 May 2024</span><p>{SENTENCE}</div>"
    ),
    "ticks": repeated("<tr><td>Feature @<td><i class='fa fa-check'></i>", "<table>", "</table>"),
    "tabs": lambda size: (
        repeated("<button role='tab' aria-controls='t@'>Tab @</button>")(size)
        + repeated(f"<div role='tabpanel' id='t@'>{SENTENCE}</div>")(size)
    ),
    "cards": repeated("<div class='plan'><h3>Plan @</h3><p>£@ a month</p><ul><li>Seats</ul></div>"),
    "rules": repeated(f"<style>main .c@ {{ font-weight: bold }}</style><p class='c@'>{SENTENCE}"),
    "classes": repeated("name-@ ", "<p class='", f"'>{SENTENCE}"),
}


def page(body: str) -> bytes:
    opening = f"<h1>The bridge</h1><p>{SENTENCE * 5}</p>"
    return f"<meta charset=utf-8><title>The bridge</title><main>{opening}{body}</main>".encode()


def seconds(work: Callable[[], None], times: int) -> float:
    """The mean CPU time."""
    gc.collect()
    start = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - start) / times


def peak_bytes(work: Callable[[], None]) -> int:
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def convert(raw: bytes, parser: str, exits: Sequence[str]) -> None:
    result = smallprint.extract(raw, "https://site.example/", parser=parser)
    for name in exits:
        result.render(name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--parser", default="lxml")
    parser.add_argument("--to", action="append", metavar="EXIT", help="default: markdown")
    parser.add_argument("--size", type=int, default=1000, help="units in the smaller page")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for name in set(arguments.shapes) - SHAPES.keys():
        parser.error(f"unknown shape {name}")

    too_steep, exits = 0, arguments.to or ["markdown"]
    print(f"{'shape':<18}{'seconds':>8}{'growth':>8}{'MB':>8}{'growth':>8}")
    for name in arguments.shapes or SHAPES:
        small, large = (
            partial(convert, page(SHAPES[name](size)), arguments.parser, exits)
            for size in (arguments.size, 10 * arguments.size)
        )
        small()
        rounds = [(seconds(small, 10), seconds(large, 1)) for _ in range(arguments.rounds)]
        slower = median(long / short for short, long in rounds)
        time_taken, memory = median(long for _, long in rounds), peak_bytes(large)
        larger = memory / peak_bytes(small)
        steep = max(slower, larger) > MOST_GROWTH
        too_steep += steep
        figures = f"{time_taken:>8.2f}{slower:>8.1f}{memory / 1e6:>8.1f}{larger:>8.1f}"
        print(f"{name:<18}{figures}{'  too steep' * steep}", flush=True)
    return 1 if too_steep else 0


if __name__ == "__main__":
    raise SystemExit(main())
