"""Runs Defuddle, a JavaScript extractor, in a folder that has its npm package and linkedom."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lxml import html

# With `useAsync` it would ask other hosts for the content of some pages.
_SCRIPT = """
import { createInterface } from "node:readline";
import { parseHTML } from "linkedom";
import { Defuddle } from "defuddle/node";

console.log = console.warn = console.error = () => {};
for await (const line of createInterface({ input: process.stdin })) {
  const [markup, url, markdown] = JSON.parse(line);
  const options = { useAsync: false, markdown };
  const found = await Defuddle(parseHTML(markup).document, url ?? undefined, options)
    .catch(() => ({}));
  process.stdout.write(JSON.stringify(found.content ?? "") + "\\n");
}
"""


@contextmanager
def defuddle(folder: Path, *, markdown: bool = False) -> Iterator[Callable[[str, str | None], str]]:
    """Gives a function from a page's markup and URL to its content, as text or as Markdown."""
    command, pipe = ["node", "--input-type=module", "--eval", _SCRIPT], subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe) as node:

        def extract(markup: str, url: str | None) -> str:
            assert node.stdin and node.stdout
            node.stdin.write(json.dumps([markup, url, markdown]).encode() + b"\n")
            node.stdin.flush()
            content = json.loads(node.stdout.readline())
            if markdown:
                return content
            return " ".join(html.fromstring(f"<div>{content}</div>").itertext())

        yield extract
