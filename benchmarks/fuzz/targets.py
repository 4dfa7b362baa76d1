"""Each target takes any bytes, and raises only on a fault of ours. They run without atheris."""

from __future__ import annotations

import html
import json
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import smallprint
from smallprint import Config, ConfigError, Decisions, InputError, LimitError, Pipeline, Result
from smallprint.verification import verify

URL = "https://site.example/notes/page.html"
EXITS = ("obsidian", "text", "chunks", "review", "prompt", "audit", "links")

_ELEMENTS = """p div h2 blockquote ul ol li dl dt dd pre code table tr td th caption thead b i s sup
    ruby rt q details summary figure figcaption nav footer article select option button noscript
    template svg math mfrac msup mi video""".split()
_MARKUP = [
    *(f"<{slash}{name}>" for name in _ELEMENTS for slash in ("", "/")),
    *("<a href=/x>", "<a href=#fn1>", "</a>", "<li id=fn1>", "<ol start=-2 reversed>", "<br>"),
    *("<td colspan=2>", "<td rowspan=0>", "<span hidden>", "</span>", "<img src=a alt=b>", "<hr>"),
    *("<div class='admonition note'>", "<span class=lineno>", "<!--c-->", "</html>", "<o:p>", "1"),
    *["WORD", "WORD ", " WORD"] * 8,
]
_SYNTAX = [
    *("**", "```", "---", "[^1]", "[a]: b", "&amp;", "&#35;", "http://a.example", "www.a.example"),
    *(
        "a@b.example",
        "%%",
        "==",
        "1.",
        "\n",
        "  ",
        "中",
        "：",
        "“",
        "\xa0",
        "\u200b",
        "\u2028",
        "💾",
    ),
]
# Each `@` takes a part of the input as text, and each quoted one as an attribute.
_PLACES = (
    "<p>@<b>@</b>@<i>@</i></p>",
    "<h2>@</h2><p>@<br>@</p>",
    "<p>@<a href='/@'>@</a>@</p>",
    "<p>@<code>@</code><s>@</s>@</p>",
    "<ul><li>@<ol><li>@</ol><li>@</ul>",
    "<table><tr><th>@<th>h<tr><td><code>@</code><td>@</table>",
    "<blockquote>@<pre>@</pre></blockquote>",
    "<p>@<img src='/@' alt='@'>@</p>",
    "<details><summary>@</summary>@</details>",
    "<p>@<sup><a href='#fn1'>1</a></sup>@</p><ol><li id=fn1>@</ol>",
)
_REVIEWED = b"<main><p>First <b>words</b> here.</p><p>Second.<img src=a></p></main><p>Outside.</p>"


def _spell(data: bytes, vocabulary: Sequence[str]) -> str:
    """ASCII stands for itself, and a higher byte for a token, so one mutation adds a whole tag."""
    return "".join(chr(b) if b < 128 else vocabulary[(b - 128) % len(vocabulary)] for b in data)


def page_markup(data: bytes) -> str:
    return "<body>" + _spell(data, _MARKUP)


def page(data: bytes) -> None:
    """The page pass and the builder: any markup, with each word accounted for once."""
    markup = page_markup(data)
    for parser in ("lxml", "selectolax"):
        with suppress(InputError, LimitError):
            check_page(markup, parser)


def check_page(markup: str, parser: str) -> None:
    result = smallprint.extract(markup, URL, parser=parser, scope="/html[1]")
    assert verify(result) == [] if not result.held else result.review
    assert Result.from_json(result.render("json")) == result
    for name in EXITS:
        result.render(name)
    given = [result.text, *(part.text for part in (*result.notices, *result.omitted))]
    parsed = "".join(piece.text for piece in result.evidence.pieces)
    assert Counter("".join(given))["W"] == parsed.count("W"), "a word was lost or doubled"


def escaping_markup(data: bytes) -> str:
    texts = iter(_spell(data[1:], _SYNTAX).split("\t"))
    first, *rest = _PLACES[data[0] % len(_PLACES) if data else 0].split("@")
    return first + "".join(html.escape(next(texts, "x")) + markup for markup in rest)


def escaping(data: bytes) -> None:
    """Any text, in any place, reads back from Markdown and Notion as the same text."""
    result = smallprint.extract(f"<main>{escaping_markup(data)}</main>", URL, scope="//main")
    assert result.held or verify(result) == []


def decisions(data: bytes) -> None:
    """Any decisions file is applied, or refused with a message."""
    with tempfile.TemporaryDirectory() as folder, suppress(ConfigError, InputError):
        (file := Path(folder, "decisions.json")).write_bytes(data)
        result = smallprint.extract(_REVIEWED, URL, scope="//main", decisions=Decisions.load(file))
        assert Result.from_json(result.render("json")) == result


def configuration(data: bytes) -> None:
    """Any configuration file runs, or is refused with a message."""
    with tempfile.TemporaryDirectory() as folder, suppress(ConfigError, LimitError):
        (file := Path(folder, "smallprint.toml")).write_bytes(data)
        Pipeline(Config.load(file)).run(smallprint.Snapshot(_REVIEWED, URL)).render("json")


def _decisions_seed() -> bytes:
    verdicts = [
        {"action": "remove", "xpath": "//main/p[2]", "text": "Second."},
        {"action": "keep", "xpath": "/html/body/p", "text": "Outside.", "kind": "licence"},
        {"action": "uncertain", "xpath": "//p[b]", "text": "First", "first": "//p[b]/text()[1]"},
    ]
    head = {"format": "smallprint-decisions", "version": 1, "parser": "lxml", "reviewer": "A"}
    sha256 = smallprint.Snapshot(_REVIEWED).sha256
    return json.dumps(head | {"sha256": sha256, "scope": "//main", "decisions": verdicts}).encode()


_CONFIGURATION_SEEDS = (
    b'version = 1\nextends = "reference"\nparser = "selectolax"\nexits = ["json", "chunks"]\n',
    b'scope = "//main"\nexclude = ["//p[2]"]\nexclude_anywhere = true\n[limits]\ndepth = 9\n',
    b'scope_selectors = ["semantic"]\n[options.chunks]\n[batch]\ninputs = ["a"]\nout = "~/b"\n',
)


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: Sequence[bytes]
    longest: int


TARGETS = {
    "page": Target(page, [bytes(range(start, 256, 7)) for start in range(128, 135)], 48),
    "escaping": Target(escaping, [bytes([n]) + b"*\t_\t[" for n in range(len(_PLACES))], 24),
    "decisions": Target(decisions, [_decisions_seed()], 1024),
    "configuration": Target(configuration, _CONFIGURATION_SEEDS, 256),
}
